package compose

import (
	"cmp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A gatherer takes from the pages what one prompt needs. Each of its methods that adds a kind
// of part does nothing where the thread has no block to go by.
type gatherer struct {
	*Composer
	m      *material
	thread Thread
	block  *blocks.Block // nil if the thread has none on today's pages
	warn   func(format string, args ...any)

	companions []*blocks.Page // the pages that belong with the thread's statement

	given     map[string]bool // the home keys of the blocks that have a part
	sent      map[*blocks.Page][]hole
	read      []string        // the pages that parts are from, the block's first
	named     []*blocks.Block // The answer may turn on what these use.
	macroRoom int             // It is set aside, since the macros are known last and matter most.
}

// gatherer tells the model if the thread has no block.
func (c *Composer) gatherer(m *material, t Thread) *gatherer {
	g := &gatherer{Composer: c, m: m, thread: t, given: map[string]bool{}, sent: map[*blocks.Page][]hole{}}
	g.macroRoom = min(macrosBytes, m.room/10)
	m.room -= g.macroRoom
	// The mirror has followed the thread's block to this key.
	g.block = cmp.Or(c.pages.Block(t.Key), c.pages.Named(t.Key, t.Hash))
	g.companions = g.companionsOf(g.statement())
	switch {
	case t.Key == "":
		m.addFact("No block is known for this thread.")
	case g.block == nil:
		m.addFact("The block that this thread names is not on today's pages, so no block is known.")
	}
	return g
}

func (g *gatherer) warnf(format string, args ...any) {
	if g.warn != nil {
		g.warn(format, args...)
	}
}

// here returns the page that the thread is about, or "".
func (g *gatherer) here() string {
	if g.block == nil {
		return ""
	}
	return g.block.Page
}

// statement returns the statement that the thread is about: the block, the one that it proves,
// or the one that its page belongs with. It may be nil.
func (g *gatherer) statement() *blocks.Block {
	switch {
	case g.block == nil:
		return nil
	case g.block.IsStatement():
		return g.pages.Home(g.block)
	case g.pages.Block(g.block.Statement) != nil:
		return g.pages.Home(g.pages.Block(g.block.Statement))
	}
	return g.pages.Subject(g.pages.Page(g.block.Page))
}

// proofsOf returns those of a statement, under whichever of its copies they stand.
func (g *gatherer) proofsOf(statement *blocks.Block) []*blocks.Block {
	if statement == nil || !statement.IsStatement() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.pages.CitedBy(statement)), func(b *blocks.Block) bool {
		return b.Kind != blocks.Proof || !g.proves(b, statement)
	})
}

// proves reports whether a block is a proof of a statement, or a step of one.
func (g *gatherer) proves(b, statement *blocks.Block) bool {
	own := g.pages.Block(b.Statement)
	return own != nil && g.pages.Home(own) == g.pages.Home(statement)
}

// An allowance is the room that one kind of part has left.
type allowance struct {
	*gatherer
	room int
}

func (g *gatherer) allow(most int) *allowance { return &allowance{g, g.m.share(most)} }

func (a *allowance) spent() bool { return a.room < 2*leastBytes }
