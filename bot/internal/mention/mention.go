// Package mention finds the blocks and pages that a text names in words: "Theorem 9.3",
// "thm 7.2", "Chapman–Kolmogorov", "Sheet 4, Question 3". It goes by titles, and reads no page.
package mention

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
)

// A Mention is a block or a whole page, and the words that name it.
type Mention struct {
	Words string
	Page  *blocks.Page
	Block *blocks.Block // nil for the whole page
}

// mostMeant is how many things one mention may stand for. Words that fit more name nothing.
const mostMeant = 3

// A Finder knows the titles of one site.
type Finder struct {
	site     *blocks.Index
	byNumber map[string][]numbered
	byName   map[string][]named   // by the first stem of the name
	byLabel  map[string][]Mention // by what the site itself calls them, such as def:leaf
}

// NewFinder reads the titles of a site.
func NewFinder(site *blocks.Index) *Finder {
	f := &Finder{site: site, byNumber: map[string][]numbered{}, byName: map[string][]named{}, byLabel: map[string][]Mention{}}
	var names memo.Map[string, []name] // by title, since many repeat
	for _, p := range site.Pages() {
		f.addPageNumbers(p)
		if b := site.About(p); b != nil && b.Page == p.Path { // where each has a page, its name is the page's title
			f.addNames(p, b, namesIn(site.PageTitle(p.Path)))
		}
		for _, b := range p.Blocks {
			if b.SameAs != "" {
				continue
			}
			for _, own := range b.SiteLabels {
				f.byLabel[own] = append(f.byLabel[own], Mention{own, p, b})
			}
			l, rest := cutLabel(b.Title)
			if l.number != "" {
				f.byNumber[l.number] = append(f.byNumber[l.number], numbered{Mention{Page: p, Block: b}, l.word})
			}
			f.addNames(p, b, names.Get(rest, func() []name { return namesIn(rest) }))
		}
	}
	return f
}

// In returns what a text names, those named by key or number first. Where words fit several
// blocks, the nearest to the page from is meant; from may be "".
func (f *Finder) In(text, from string) []Mention {
	var list []Mention
	for _, m := range slices.Concat(f.keysIn(text, from), f.numbersIn(text, from), f.namesIn(text, from)) {
		if !slices.ContainsFunc(list, func(other Mention) bool { return other.Page == m.Page && other.Block == m.Block }) {
			list = append(list, m)
		}
	}
	return list
}

// keysIn returns the blocks that a text calls by their key, or by the site's own label.
func (f *Finder) keysIn(text, from string) (list []Mention) {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, "`[]()<>\"',.;:?!")
		if b := f.site.Block(word); b != nil {
			list = append(list, Mention{b.Key, f.site.Page(b.Page), b})
		} else if labelled := nearest(f.byLabel[word], from); len(labelled) <= mostMeant {
			list = append(list, labelled...)
		}
	}
	return list
}

// nearest keeps those on the page from, or else those that share the most folders with it.
func nearest(list []Mention, from string) []Mention {
	here := strings.Split(from, "/")
	nearness := func(m Mention) (shared int) {
		for part := range strings.SplitSeq(m.Page.Path, "/") {
			if shared == len(here) || part != here[shared] {
				break
			}
			shared++
		}
		return shared
	}
	best := 0
	for _, m := range list {
		best = max(best, nearness(m))
	}
	return slices.DeleteFunc(slices.Clone(list), func(m Mention) bool { return nearness(m) < best })
}
