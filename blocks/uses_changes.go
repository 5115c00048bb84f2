package blocks

import (
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A Change is something that a block rested on, and that is not as it was.
type Change struct {
	Was Use
	Now *Use     // nil if it went
	Via []string // the titles of what lies between the block and it

	Relinked  bool // it is as it was, and the reference to it now leads to Now or nowhere
	Undefined bool // it is a term or a macro, and has no definition any more
}

// Before returns the text of what has changed as it was, or "" if that was not kept.
func (c Change) Before() string { return c.Was.text }

// BrokenPins returns the pins of a block that do not hold. The block itself must be as it was.
func (x *Index) BrokenPins(b *Block, pins Pins) []Change {
	then := make([]Use, 0, len(pins))
	for _, name := range slices.Sorted(maps.Keys(pins)) {
		then = append(then, pinned(name, pins[name]))
	}
	return x.changesOf(b, then, x.usage.indirect.Of)
}

// UseChanges returns those of a block's uses in an earlier version that are not as they were.
func (x *Index) UseChanges(b *Block, then []Use) []Change { return x.changesOf(b, then, nil) }

// changesOf compares digests and not names, since an equation or a block may have been renumbered.
// It passes over the kinds of use that only a later cg knows.
func (x *Index) changesOf(b *Block, then []Use, citationDigest func(*Block) string) (list []Change) {
	for _, kind := range [...]UseKind{Citation, Equation, Macro, Figure} {
		was := ofKind(then, kind)
		if len(was) == 0 {
			continue
		}
		var is []Use
		if kind == Citation {
			is = x.citations(b, citationDigest)
		} else {
			is = ofKind(x.Notation(b), kind)
		}
		lost, fresh := withoutDigestsOf(was, is), withoutDigestsOf(is, was)
		for n := range lost {
			if c := x.replacement(lost, fresh, n); !c.Undefined || x.isInUse(b, c.Was) {
				list = append(list, c)
			}
		}
	}
	for _, was := range then {
		if was.Kind != Term {
			continue
		}
		if c, holds := x.redefinition(b, was); !holds {
			list = append(list, c)
		}
	}
	return list
}

func ofKind(list []Use, kind UseKind) (found []Use) {
	for _, u := range list {
		if u.Kind == kind {
			found = append(found, u)
		}
	}
	return found
}

func withoutDigestsOf(list, others []Use) []Use {
	return slices.DeleteFunc(slices.Clone(list), func(u Use) bool {
		return slices.ContainsFunc(others, func(other Use) bool { return other.digest == u.digest })
	})
}

// replacement says what became of the nth of the uses that a block has lost, given those of the kind that it has gained.
func (x *Index) replacement(lost, fresh []Use, n int) Change {
	c := Change{Was: lost[n]}
	at := slices.IndexFunc(fresh, func(u Use) bool { return u.Name == c.Was.Name })
	switch c.Was.Kind {
	case Macro:
		c.Undefined = at < 0
	case Citation:
		if labelled := at >= 0 && !x.isCounted(x.Block(c.Was.Key)); !labelled && x.Holds(c.Was.digest) {
			if c.Relinked, at = true, -1; len(fresh) == 1 {
				at = 0
			}
			break
		}
		var keys []string
		for _, u := range fresh {
			keys = append(keys, u.Key)
		}
		edited := x.among(keys, c.Was)
		at = slices.IndexFunc(keys, func(key string) bool { return x.Block(key) == edited })
	default:
		if len(lost) == len(fresh) { // the block's text is as it was, so they come in the same order
			at = n
		}
		c.Relinked = c.Was.Kind == Equation && x.usage.equations()[c.Was.digest]
	}
	if at >= 0 {
		c.Now = &fresh[at]
	}
	return c
}

func (x *Index) equationDigests() map[string]bool {
	digests := map[string]bool{}
	for _, p := range x.pages {
		for _, e := range p.Facts.Equations {
			digests[e.Digest()] = true
		}
	}
	return digests
}

// isInUse is false for a macro that a block no longer reaches, since what led to it has changed.
func (x *Index) isInUse(b *Block, macro Use) bool {
	sources := x.mentioned(b, depend.Commands)
	for _, u := range x.Notation(b) {
		sources = append(sources, u.text)
	}
	return slices.Contains(slices.Collect(tex.Commands(strings.Join(sources, " "))), strings.TrimPrefix(macro.Name, `\`))
}

// redefinition reports whether a term's definition says what it said, and else what became of it.
func (x *Index) redefinition(b *Block, was Use) (c Change, holds bool) {
	hash, wording, _ := strings.Cut(was.digest, " ")
	p, atKey := x.byPath[b.Page], x.Block(x.alias(was.Key))
	if p.NoTerms || atKey != nil && atKey.Hash == hash {
		return c, true
	}
	// Where the reader's definition has the old key, the old text elsewhere is that of a twin.
	t := x.term(p, was.Name)
	if renumbered := x.Holds(hash) && (!x.defines(atKey, t) || x.definition(t, x.placeOf(b)) != atKey); renumbered {
		return c, true
	}
	var nearest *Block
	if t != nil {
		nearest = x.definition(t, x.placeOf(b))
	}
	var keys []string
	for _, d := range [...]*Block{nearest, atKey} {
		if d == nil {
			continue
		}
		if keys = append(keys, d.Key); x.Wording(d) == wording {
			return c, true
		}
	}
	c = Change{Was: was, Undefined: nearest == nil}
	if edited := x.among(keys, was); edited != nil {
		c.Now = new(termUse(was.Name, edited))
	} else if nearest != nil && was.text == "" {
		c.Now = new(termUse(was.Name, nearest))
	}
	return c, false
}
