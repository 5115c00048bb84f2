package depend

import (
	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A Kind says what sort of thing a block rests on.
type Kind string

// The kinds of thing. Any block that is cited counts as a statement, even a step.
const (
	Statement Kind = "statement"
	Equation  Kind = "equation"
	Macro     Kind = "macro"
	Term      Kind = "term"
	Figure    Kind = "figure"
)

// A Thing is something that blocks rest on. A graph has one value for each, so things can be
// compared as pointers. Two may have one ID, since pages may define a macro differently.
type Thing struct {
	Kind  Kind
	ID    string // statement:KEY, equation:PAGE#LABEL, macro:\K, term:leaf@KEY or figure:star.svg
	Label string // a key, an equation's label, a command, a term or a file
	Name  string // for people
	Key   string // of the block that is, holds or defines it; may be ""
	Page  string // "" for a macro or a figure, which many pages may share
	Hash  string // of what it says; for a term, of the wording of its definition

	block     *blocks.Block // the one that Key names
	term      *term
	href      string // of an equation or a figure
	source    string // the text of an equation, a macro or a figure
	scope     *scope // the macros in force where an equation or a macro stands
	expansion string // the TeX in which it may use those
	node      node
}

// Href returns the thing's address relative to the site's root. A macro has none.
func (t *Thing) Href() string {
	if t.Kind == Statement || t.Kind == Term {
		return t.block.Href()
	}
	return t.href
}

// ThingText returns the text of a thing. That of a term is its definition.
func (g *Graph) ThingText(t *Thing) string {
	if t.Kind == Statement || t.Kind == Term {
		return g.TextOf(t.block)
	}
	return t.source
}

// A thingID tells a thing that is no block from all others of its graph.
type thingID struct {
	kind          Kind
	label, detail string
}

// Of returns a block as a thing. For a copy that is its home, unless it has drifted.
func (g *Graph) Of(b *blocks.Block) *Thing {
	b = g.original(b)
	return g.statements.Get(b, func() *Thing {
		return &Thing{Kind: Statement, ID: "statement:" + b.Key, Label: b.Key, Name: b.Name, Key: b.Key, Page: b.Page, Hash: b.Hash, block: b}
	})
}

func (g *Graph) equationThing(p *blocks.Page, e *blocks.Display) *Thing {
	return g.things.Get(thingID{Equation, e.Name, p.Path}, func() *Thing {
		t := &Thing{
			Kind: Equation, ID: "equation:" + p.Path + "#" + e.Name, Label: e.Name, Name: "the equation " + e.Name,
			Page: p.Path, Hash: e.Digest(), href: p.Href(), source: e.TeX, scope: g.scopeAt(p, e.After-1), expansion: e.TeX,
		}
		if e.Number != "" {
			t.Name = "equation (" + e.Number + ")"
		}
		if e.Block >= 0 {
			holder := p.Blocks[e.Block]
			t.block = g.Home(holder)
			t.Key = t.block.Key
			t.href = holder.Href()
			if holder.IsStatement() {
				t.Name += " in " + t.block.Name
			}
		}
		if e.IsID {
			t.href = (&blocks.Block{Page: p.Path, Anchor: e.Name}).Href()
		}
		return t
	})
}

func (g *Graph) figureThing(m blocks.Mention) *Thing {
	return g.things.Get(thingID{Figure, m.Name, m.Path}, func() *Thing {
		return &Thing{
			Kind: Figure, ID: "figure:" + m.Name, Label: m.Name, Name: "the figure " + m.Name,
			Hash: blocks.Digest(m.Name), href: (&blocks.Page{Path: m.Path}).Href(), source: m.Name,
		}
	})
}

func (g *Graph) termThing(t *term, definition *blocks.Block) *Thing {
	return g.things.Get(thingID{Term, t.Name, definition.Key}, func() *Thing {
		return &Thing{
			Kind: Term, ID: "term:" + t.Name + "@" + definition.Key, Label: t.Name, Name: definition.Name,
			Key: definition.Key, Page: definition.Page, Hash: definition.TermHash, block: definition, term: t,
		}
	})
}
