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
		return g.termUsers([]*Thing{t})[t]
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
	terms := slices.DeleteFunc(slices.Clone(things), func(t *Thing) bool { return t.Kind != Term })
	users := g.termUsers(terms)
	for _, t := range terms {
		add(users[t], t)
	}
	return reached
}

// termUsers returns the users of some terms, and perhaps some users of others. Reading a block's words costs
// as much as finding the definitions of many terms there, so for a few it reads only where one would be meant.
func (g *Graph) termUsers(terms []*Thing) map[*Thing][]*blocks.Block {
	const few = 64
	return usersAmong(slices.Collect(g.All()), func(b *blocks.Block) []*Thing {
		if len(terms) <= few && !slices.ContainsFunc(terms, func(t *Thing) bool { return g.definition(t.term, b) == t.block }) {
			return nil
		}
		return g.termsOf(b)
	})
}

// Notation returns each equation, macro and figure that some block uses, sorted by ID.
func (g *Graph) Notation() []*Thing { return slices.SortedFunc(maps.Keys(g.users()), compareThings) }

// WithHash returns the things that have a hash, whatever they are called today.
func (g *Graph) WithHash(hash string) (list []*Thing) {
	for _, b := range g.blocksByHash()[hash] {
		if b.Hash == hash {
			list = append(list, g.Of(b))
		} else {
			list = append(list, g.Defined(b)...)
		}
	}
	if list != nil {
		return list
	}
	return g.othersByHash()[hash]
}

func compareThings(a, b *Thing) int {
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.href, b.href))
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

func usersAmong(all []*blocks.Block, uses func(*blocks.Block) []*Thing) map[*Thing][]*blocks.Block {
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
	for d := range g.closure(g.notation(b), nil) {
		list = append(list, d.Thing)
	}
	return list
}

// collectBlockHashes returns the blocks by their hash, and by that of their terms. They become things only when they are asked for.
func (g *Graph) collectBlockHashes() map[string][]*blocks.Block {
	all := make(map[string][]*blocks.Block, g.Len())
	for b := range g.All() {
		if g.original(b) != b {
			continue
		}
		all[b.Hash] = append(all[b.Hash], b)
		if b.TermHash != "" {
			all[b.TermHash] = append(all[b.TermHash], b)
		}
	}
	return all
}

// collectOtherHashes returns the equations, macros and figures by their hash.
func (g *Graph) collectOtherHashes() map[string][]*Thing {
	others := slices.Collect(maps.Keys(g.users()))
	for _, p := range g.Pages() {
		for i := range p.Facts.Equations {
			others = append(others, g.equationThing(p, &p.Facts.Equations[i]))
		}
	}
	slices.SortFunc(others, compareThings)
	all := map[string][]*Thing{}
	for _, t := range slices.Compact(others) {
		all[t.Hash] = append(all[t.Hash], t)
	}
	return all
}
