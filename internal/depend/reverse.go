package depend

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// CitedBy returns the blocks that rest directly on b or on a copy of it, in the order of the
// site. A statement's own proofs and their steps are among them.
func (g *Graph) CitedBy(b *blocks.Block) []*blocks.Block { return g.citers()[g.original(b)] }

// Users returns the blocks that cite or use a thing, in the order of the site. A block also uses
// the macros in the equations and macros that it uses.
func (g *Graph) Users(t *Thing) []*blocks.Block {
	switch t.Kind {
	case Statement:
		return g.CitedBy(t.block)
	case Term:
		return g.termUsers()[t]
	default:
		return g.users()[t]
	}
}

// Reach returns each block that rests on one of some things, however far down, with the nearest of them.
func (g *Graph) Reach(things ...*Thing) map[*blocks.Block]*Thing {
	reached := map[*blocks.Block]*Thing{}
	var queue []*blocks.Block
	add := func(list []*blocks.Block, t *Thing) {
		for _, b := range list {
			if reached[b] == nil && b != t.block {
				reached[b] = t
				queue = append(queue, b)
			}
		}
	}
	for _, t := range things {
		if t.Kind != Term {
			add(g.Users(t), t)
		}
	}
	for i := 0; i < len(queue); i++ {
		add(g.citers()[queue[i]], reached[queue[i]])
	}
	for _, t := range things {
		if t.Kind == Term {
			add(g.Users(t), t)
		}
	}
	return reached
}

// Notation returns each equation, macro and figure that some block uses, sorted by ID.
func (g *Graph) Notation() []*Thing { return slices.SortedFunc(maps.Keys(g.users()), compareThings) }

// WithHash returns the things that have a hash, whatever they are called today.
func (g *Graph) WithHash(hash string) (list []*Thing) {
	for _, b := range g.blocksByHash()[hash] {
		list = append(list, g.Of(b))
	}
	if list != nil {
		return list
	}
	return g.othersByHash()[hash]
}

func compareThings(a, b *Thing) int {
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Href, b.Href))
}

func (g *Graph) collectCiters() map[*blocks.Block][]*blocks.Block {
	citers := map[*blocks.Block][]*blocks.Block{}
	for b := range g.All() {
		for _, cited := range g.Cited(b) {
			citers[cited] = append(citers[cited], b)
		}
	}
	return citers
}

func (g *Graph) collectUsers(uses func(*blocks.Block) []*Thing) map[*Thing][]*blocks.Block {
	all := slices.Collect(g.All())
	users := map[*Thing][]*blocks.Block{}
	for i, things := range parallel.Map(all, uses) {
		for _, t := range things {
			users[t] = append(users[t], all[i])
		}
	}
	return users
}

// allNotation returns a block's notation, and the macros behind that.
func (g *Graph) allNotation(b *blocks.Block) (list []*Thing) {
	for _, d := range g.closure(g.notation(b), nil) {
		list = append(list, d.Thing)
	}
	return list
}

// collectBlockHashes returns the blocks by their hash. They become things only when they are asked for.
func (g *Graph) collectBlockHashes() map[string][]*blocks.Block {
	all := map[string][]*blocks.Block{}
	for b := range g.All() {
		if g.original(b) == b {
			all[b.Hash] = append(all[b.Hash], b)
		}
	}
	return all
}

// collectOtherHashes returns the things that are no blocks, by their hash.
func (g *Graph) collectOtherHashes() map[string][]*Thing {
	others := slices.Collect(maps.Keys(g.users()))
	for _, p := range g.Pages() {
		for i := range p.Facts.Equations {
			others = append(others, g.equationThing(p, &p.Facts.Equations[i]))
		}
		for _, b := range p.Blocks {
			if g.original(b) == b {
				others = append(others, g.Defined(b)...)
			}
		}
	}
	slices.SortFunc(others, compareThings)
	all := map[string][]*Thing{}
	for _, t := range slices.Compact(others) {
		all[t.Hash] = append(all[t.Hash], t)
	}
	return all
}
