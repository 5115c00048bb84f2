package impact

import (
	"regexp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A comparison is two versions of the site. It is made as a note's mark is: each block of the
// earlier version is pinned, and the pin is placed in the later one. So the two cannot disagree.
// Copies are left out, since their homes speak for them.
type comparison struct {
	then, now    *pin.Site
	pairings     []*pairing // in the order of the earlier version
	ofOld, ofNew map[*blocks.Block]*pairing
	added        []*blocks.Block
}

// A pairing is a block of the earlier version, and what became of it.
type pairing struct {
	old, block *blocks.Block // block is nil if it was removed
	placed     pin.Pin
}

func (p *pairing) changed() bool  { return p.block != nil && p.placed.Stale == pin.Changed }
func (p *pairing) affected() bool { return p.block != nil && p.placed.Stale == pin.Upstream }

// counter matches the numbers in an id, such as those of S2.Thmtheorem3 or sec-rings-4-2.
var counter = regexp.MustCompile(`(?:[-._:]?[0-9]+)+`)

// moved tells a renamed id or another page from a counter that shifted.
func (p *pairing) moved() bool {
	renamed := func(was, is string) bool {
		return was != is && counter.ReplaceAllString(was, "") != counter.ReplaceAllString(is, "")
	}
	old, b := p.old, p.block
	return b != nil && (old.Page != b.Page || renamed(old.Key, b.Key) || b.Kind != blocks.Proof && renamed(old.ID, b.ID))
}

// compare passes over the pages that are unread in either version, whose blocks are not known to have come or gone.
func compare(then, now *pin.Site) *comparison {
	c := &comparison{then: then, now: now, ofOld: map[*blocks.Block]*pairing{}, ofNew: map[*blocks.Block]*pairing{}}
	earlier := c.homesIn(then)
	usesEditedTerm := c.usersOfEditedTerms(earlier)
	parallel.All([]*pin.Site{then, now}, makeDigests)
	pairings := parallel.Map(earlier, func(old *blocks.Block) *pairing {
		if b := c.untouched(old); b != nil && usesEditedTerm[old] == nil {
			return &pairing{old: old, block: b, placed: pin.Known(b.Key, b.Hash)}
		}
		p := &pairing{old: old, placed: now.Place(then.Pin(old))}
		if p.placed.Stale != pin.Orphaned {
			p.block = now.Block(p.placed.Key)
		}
		return p
	})
	// Where two blocks would become one, that whose text has stayed comes first.
	for _, p := range pairings {
		if rival := c.ofNew[p.block]; p.block != nil && (rival == nil || rival.changed() && !p.changed()) {
			c.ofNew[p.block] = p
		}
	}
	for _, p := range pairings {
		if p.block != nil && c.ofNew[p.block] != p {
			if copied := now.Block(p.old.Key); copied != nil && now.Home(copied) == p.block {
				continue
			}
			p.block = nil
		}
		c.pairings = append(c.pairings, p)
		c.ofOld[p.old] = p
	}
	c.added = slices.DeleteFunc(c.homesIn(now), func(b *blocks.Block) bool { return c.ofNew[b] != nil })
	return c
}

// makeDigests asks for those of all blocks. A site makes them one by one, so the two sites do it side by side.
func makeDigests(site *pin.Site) {
	for b := range site.All() {
		site.Digest(site.Of(b))
	}
}

// untouched returns the block that old still is, if its page says what it said and nothing that it
// rests on has changed, terms aside. It spares most blocks a pin, which takes reading their words.
func (c *comparison) untouched(old *blocks.Block) *blocks.Block {
	b := c.now.Block(old.Key)
	if b == nil || b.SameAs != "" || b.Page != old.Page || b.Hash != old.Hash || c.now.Page(b.Page).Hash != c.then.Page(old.Page).Hash {
		return nil
	}
	if c.now.Digest(c.now.Of(b)) != c.then.Digest(c.then.Of(old)) {
		return nil
	}
	return b
}

// usersOfEditedTerms returns the earlier blocks that use a term whose definition is not under its key as it was.
func (c *comparison) usersOfEditedTerms(earlier []*blocks.Block) map[*blocks.Block]*depend.Thing {
	var terms []*depend.Thing
	for _, old := range earlier {
		if b := c.now.Block(old.Key); b == nil || b.Hash != old.Hash {
			terms = append(terms, c.then.Defined(old)...)
		}
	}
	return c.then.Reach(terms...)
}

func (c *comparison) homesIn(version *pin.Site) (list []*blocks.Block) {
	for _, p := range version.Pages() {
		if c.isUnread(p.Path) {
			continue
		}
		for _, b := range p.Blocks {
			if b.SameAs == "" {
				list = append(list, b)
			}
		}
	}
	return list
}

func (c *comparison) isUnread(page string) bool {
	was := c.then.Page(page)
	is := c.now.Page(page)
	return was != nil && was.Unread || is != nil && is.Unread
}

// successor returns what became of a block of the earlier version, or nil.
func (c *comparison) successor(old *blocks.Block) *blocks.Block {
	if p := c.ofOld[c.then.Home(old)]; p != nil {
		return p.block
	}
	return nil
}

// A dependant says what it said, and rests on something that does not. Dependants share the
// tails of their chains, so that a long chain takes linear space.
type dependant struct {
	*blocks.Block
	edit  pin.Edit
	cause pin.Cause
	depth int        // the citations between the block and its cause
	next  *dependant // nil at depth 1
}

// dependants returns the affected blocks, the nearest first, each with its shortest way to a cause.
func (c *comparison) dependants() (list []*dependant) {
	causes := c.causes()
	listed := map[*blocks.Block]bool{}
	add := func(d *dependant) {
		if p := c.ofNew[d.Block]; p != nil && p.affected() && !listed[d.Block] {
			list = append(list, d)
			listed[d.Block] = true
		}
	}
	start := func(picks func(*dependant) bool) {
		for _, d := range causes {
			if picks(d) {
				add(d)
			}
		}
	}
	done := 0
	spread := func() {
		for ; done < len(list); done++ {
			d := list[done]
			for _, user := range c.now.CitedBy(d.Block) {
				add(&dependant{Block: user, edit: d.edit, cause: d.cause, depth: d.depth + 1, next: d})
			}
		}
	}
	start(func(d *dependant) bool { return len(d.edit.Via) == 0 && d.cause.Kind != depend.Term })
	spread()
	// What is left uses a macro within a macro, or a term, which counts for one step alone.
	start(func(d *dependant) bool { return len(d.edit.Via) == 1 && d.cause.Kind == depend.Macro })
	spread()
	start(func(*dependant) bool { return true })
	return list
}

// causes returns each affected block once for each edit that marks it.
func (c *comparison) causes() (list []*dependant) {
	for _, p := range c.pairings {
		if !p.affected() {
			continue
		}
		for i, e := range p.placed.Edits() {
			cause := p.placed.Because[i]
			cites := func(cited *blocks.Block) bool { return cited.Key == cause.Key }
			if cause.Kind == depend.Term && (slices.ContainsFunc(c.now.Cited(p.block), cites) || slices.ContainsFunc(c.then.Cited(p.old), cites)) {
				cause.Kind = "" // A citation of a definition says more than the use of its term.
			}
			list = append(list, &dependant{Block: p.block, edit: e, cause: cause, depth: 1})
		}
	}
	return list
}

// chain returns the first blocks on the way to the cause, from the dependant itself.
func (d *dependant) chain(limit int) (list []*blocks.Block) {
	for at := d; at != nil && len(list) < limit; at = at.next {
		list = append(list, at.Block)
	}
	return list
}
