// Package guess names the blocks that a key which matches none may have meant. Its answers
// are suggestions for a person to confirm: nothing is ever placed by them.
package guess

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// How alike two names are, from 0 to 1.
const (
	identical = 1.0
	extended  = 0.8  // one is the other and some more words, or the other cut short
	retitled  = 0.7  // the old id's words are in the block's title
	plausible = 0.6  // the least that is worth a suggestion
	sameKind  = 0.45 // enough only on the right page
)

// What it adds that a block lies where the key says.
const (
	rightPage      = 0.2
	rightWorkspace = 0.05
)

// Keys returns the keys that fit best, which are several if they fit equally well. pages
// are the pages that were written down with the old key, in any spelling.
func Keys(index *blocks.Index, old string, pages []string) (keys []string) {
	cut := strings.LastIndexAny(old, "/#")
	scope := old[:max(cut, 0)]
	id := parts(old[cut+1:])
	workspace, under, _ := strings.Cut(strings.ToLower(scope), "/")
	if len(id) == 0 {
		return nil
	}
	named := map[*blocks.Page]bool{}
	for _, name := range append([]string{scope, under}, pages...) {
		// The end of a path, such as index.html, does not name a page whose folder is gone.
		if p := index.PageNamed(name); p != nil && (strings.Contains(p.Path, "/") || !strings.Contains(name, "/") || strings.Contains(name, "://") || !isCommon(id)) {
			named[p] = true
		}
	}
	known := slices.ContainsFunc(index.Pages(), func(p *blocks.Page) bool { return strings.EqualFold(p.Workspace, workspace) })

	best := plausible
	for _, p := range index.Pages() {
		// A tool may have used the folder's name for the workspace's.
		home := strings.EqualFold(p.Workspace, workspace) || !known && strings.Contains("/"+strings.ToLower(p.Path), "/"+workspace+"/")
		for _, b := range p.Blocks {
			score := likeness(id, b)
			if !home && !named[p] && score < identical {
				continue
			}
			if under != "" && !named[p] && !mayHaveMoved(under, id, b) {
				continue
			}
			if named[p] {
				score += rightPage
			}
			if home {
				score += rightWorkspace
			}
			if score > best {
				best, keys = score, nil
			}
			if score == best {
				keys = append(keys, b.Key)
			}
		}
	}
	return keys
}

// mayHaveMoved reports whether a block on another page may be the one with an id under a page's name.
// Most pages have a step-1, and each folder of a proof graph has the same pages with the same headings.
func mayHaveMoved(page string, id []string, b *blocks.Block) bool {
	folder, name := path.Split(page)
	if folder == "" {
		return !isCommon(id)
	}
	return strings.HasSuffix(strings.ToLower(path.Dir(b.Key)), "/"+path.Base(folder)+"/"+name) || b.HasWorkspaceKey() && !isCommon(id)
}

// isCommon reports whether an id says no more than a kind and a number.
func isCommon(id []string) bool {
	return !slices.ContainsFunc(id, func(word string) bool { return blocks.KindNamed(word) == "" && strings.Trim(word, "0123456789") != "" })
}

func likeness(id []string, b *blocks.Block) float64 {
	name := parts(b.Key[strings.LastIndexByte(b.Key, '/')+1:])
	old := strings.Join(id, "")
	today := strings.Join(name, "")
	switch {
	case old == today:
		return identical
	case len(name) == 0, strings.TrimFunc(old, unicode.IsDigit) == strings.TrimFunc(today, unicode.IsDigit):
		return 0 // step-7 is no misspelling of step-1
	case strings.Contains(b.Key, ".proof") && !slices.Contains(id, "proof"):
		return 0 // it would tie with its statement
	case len(id) > 1 && len(name) > 1 && (strings.HasPrefix(today, old) || within(id, name) || within(name, id)):
		return extended
	}
	// The first word is mostly the kind, which says little about which one is meant.
	kind := 0.0
	if len(id) > 1 && len(name) > 1 && id[0] == name[0] {
		if within(id[1:], parts(b.Title)) {
			return retitled
		}
		kind = sameKind
		old = strings.Join(id[1:], "")
		today = strings.Join(name[1:], "")
	}
	return max(kind, 1-float64(levenshtein.ComputeDistance(old, today))/float64(max(len([]rune(old)), len([]rune(today)))))
}

// separators part the words of an id, and would not part those of a sentence.
var separators = strings.NewReplacer(":", " ", ".", " ")

// parts returns the words of an id or a title.
func parts(text string) []string { return words.Split(separators.Replace(text)) }

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}
