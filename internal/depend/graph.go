// Package depend says what each block of a site rests on, and what rests on it: the statements
// that it cites, and the equations, macros, terms and figures that it uses.
//
// It works from an index alone, and knows nothing of notes or of other versions of the site.
package depend

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A Graph is an index with the dependencies of its blocks. It works each answer out when it is
// first asked for, and may be used by several goroutines. Callers must not change the lists that it returns.
type Graph struct {
	*blocks.Index

	statements memo.Map[*blocks.Block, *Thing]
	things     memo.Map[thingID, *Thing]
	mentions   memo.Map[*blocks.Page, [][]blocks.Mention]
	notations  memo.Map[*blocks.Block, []*Thing]
	terms      memo.Map[*blocks.Block, []*Thing]
	defining   memo.Map[*blocks.Block, map[string]bool]
	preambles  preambles
	digests    digests

	order    func() *order
	labelled func() map[string]*blocks.Page
	glossary func() glossary
	common   func() map[*term]bool
	citers   func() map[*blocks.Block][]*blocks.Block
	users    func() map[*Thing][]*blocks.Block
	waiting  func() map[*blocks.Block]string

	blocksByHash func() map[string][]*blocks.Block
	othersByHash func() map[string][]*Thing
}

// New returns the graph of a site. scripts gives the macros that one of its Scripts defines, and may be nil.
func New(index *blocks.Index, scripts func(path string) []tex.Macro) *Graph {
	g := &Graph{Index: index}
	g.preambles.script = scripts
	g.order = sync.OnceValue(g.findOrder)
	g.labelled = sync.OnceValue(g.labelledPages)
	g.glossary = sync.OnceValue(g.collectTerms)
	g.common = sync.OnceValue(g.commonTerms)
	g.citers = sync.OnceValue(g.collectCiters)
	g.users = sync.OnceValue(func() map[*Thing][]*blocks.Block { return usersAmong(slices.Collect(g.All()), g.allNotation) })
	g.blocksByHash = sync.OnceValue(g.collectBlockHashes)
	g.othersByHash = sync.OnceValue(g.collectOtherHashes)
	g.waiting = sync.OnceValue(g.findWaiting)
	return g
}

// Cited returns the blocks that b rests on directly, each at its home: the statement of a proof
// or a step, and then those that it cites. A proof under a copy that has drifted rests on both texts.
func (g *Graph) Cited(b *blocks.Block) []*blocks.Block {
	list := g.statementsOf(b)
	own := len(list)
	for _, key := range b.Cites {
		if cited := g.Block(key); cited != nil && !slices.Contains(list[:own], cited) {
			list = append(list, cited)
		}
	}
	return list
}

func (g *Graph) statementsOf(b *blocks.Block) []*blocks.Block {
	switch own := g.Block(b.Statement); {
	case own == nil:
		return nil
	case own.Differs:
		return []*blocks.Block{g.Home(own), own}
	default:
		return []*blocks.Block{g.Home(own)}
	}
}

// original returns the block whose text b has: its home, unless it has drifted from that.
func (g *Graph) original(b *blocks.Block) *blocks.Block {
	if b.Differs {
		return b
	}
	return g.Home(b)
}

// Direct returns what b itself cites and uses. For a section that is what stands outside the blocks in it.
func (g *Graph) Direct(b *blocks.Block) []*Thing { return append(g.citations(b), g.Uses(b)...) }

// Uses returns the equations, figures, macros and terms in b's own text.
func (g *Graph) Uses(b *blocks.Block) []*Thing { return slices.Concat(g.notation(b), g.termsOf(b)) }

// Behind returns what a thing passes on to all that rests on it. A statement does not rest on its
// proof, so dependence never passes through the proof of a cited theorem. A term counts for one
// step alone, or a single edit would reach the whole of a book.
func (g *Graph) Behind(t *Thing) []*Thing {
	switch t.Kind {
	case Statement:
		return append(g.citations(t.block), g.notation(t.block)...)
	case Equation, Macro:
		return slices.DeleteFunc(g.macrosIn(t.scope, t.expansion), func(m *Thing) bool { return m == t })
	default:
		return nil
	}
}

func (g *Graph) citations(b *blocks.Block) (list []*Thing) {
	for _, cited := range g.Cited(b) {
		list = append(list, g.Of(cited))
	}
	return list
}

// A Dependency is a thing that a block rests on, however far down.
type Dependency struct {
	*Thing
	Via int // the position in the same sequence of the thing that it is behind, or -1 if the block itself cites or uses it
}

// RestsOn yields all that b rests on, the nearest first. It goes no further than it is asked to.
func (g *Graph) RestsOn(b *blocks.Block) iter.Seq[Dependency] { return g.closure(g.Direct(b), g.Of(b)) }

// closure yields some things and all that is behind them, but for self.
func (g *Graph) closure(start []*Thing, self *Thing) iter.Seq[Dependency] {
	return func(yield func(Dependency) bool) {
		var list []Dependency
		seen := map[*Thing]bool{self: true}
		add := func(things []*Thing, via int) {
			for _, t := range things {
				if !seen[t] {
					seen[t] = true
					list = append(list, Dependency{t, via})
				}
			}
		}
		add(start, -1)
		for i := 0; i < len(list) && yield(list[i]); i++ {
			add(g.Behind(list[i].Thing), i)
		}
	}
}

// Within is Direct for one stretch of b's text, such as a paragraph.
func (g *Graph) Within(b *blocks.Block, span blocks.Span) (list []*Thing) {
	p := g.Page(b.Page)
	for _, statement := range g.statementsOf(b) {
		list = append(list, g.Of(statement))
	}
	text := p.Text[span.Start:span.End]
	_, references := tex.Labels(text)
	for _, l := range p.Links {
		if l.Span.IsEmpty() || l.Span.Start < span.Start || l.Span.Start >= span.End {
			continue
		}
		references = append(references, l.ID)
		if cited := g.CitedByLink(p, l); cited != nil && slices.Contains(b.Cites, cited.Key) {
			list = append(list, g.Of(cited))
		}
	}
	for _, t := range g.notation(b) {
		names := func(label string) bool {
			e := g.Page(t.Page).Facts.Equation(label)
			return e != nil && e.Name == t.Label
		}
		if t.Kind == Equation && slices.ContainsFunc(references, names) || t.Kind == Figure && strings.Contains(text, path.Base(t.Label)) {
			list = append(list, t)
		}
	}
	return distinct(slices.Concat(list, g.macrosIn(g.scopeAt(p, b.Position), text), g.termsAt(b, text)))
}
