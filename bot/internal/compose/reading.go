package compose

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A reading is what one prompt has taken from the pages so far. Its methods add more to the material.
type reading struct {
	*Composer
	m      *material
	thread Thread
	block  *blocks.Block // nil if the thread has none on today's pages
	warn   func(format string, args ...any)

	given map[string]bool // the keys and pages that are in the material
	basis []*blocks.Block // the block and what is named: the answer will turn on what these use
	read  []string        // the pages that parts are from, the block's first

	macroGiven map[string]bool // by name
}

// reading tells the model if the thread has no block.
func (c *Composer) reading(m *material, t Thread) *reading {
	r := &reading{Composer: c, m: m, thread: t, given: map[string]bool{}, macroGiven: map[string]bool{}}
	if t.Key == "" {
		r.addFact("No block is known for this thread.")
	} else if r.block = c.blockOf(t); r.block == nil {
		r.addFact("The block that this thread names is not on today's pages, so no block is known.")
	} else {
		r.basis = append(r.basis, r.block)
	}
	return r
}

// blockOf trusts the key, since the mirror has followed the thread's block to it. The hash that
// the reader saw could lead to a twin.
func (c *Composer) blockOf(t Thread) *blocks.Block {
	if b := c.pages.Block(t.Key); b != nil {
		return b
	}
	return c.pages.Find(t.Key, t.Hash)
}

func (r *reading) addFact(text string) {
	r.m.add(part{rank: aboutBlock, name: "fact", text: text}, blockBytes)
}

func (r *reading) warnf(format string, args ...any) {
	if r.warn != nil {
		r.warn(format, args...)
	}
}

// here returns the page that the thread is about, or "".
func (r *reading) here() string {
	if r.block == nil {
		return ""
	}
	return r.block.Page
}

// page returns a page from which a part is taken.
func (r *reading) page(path string) *blocks.Page {
	if !slices.Contains(r.read, path) {
		r.read = append(r.read, path)
	}
	return r.pages.Page(path)
}

func (r *reading) textOf(b *blocks.Block) string { return r.page(b.Page).TextOf(b) }

// take returns a block as a part, and counts it as given.
func (r *reading) take(at rank, name, why string, b *blocks.Block) part {
	r.given[b.Key] = true
	return part{rank: at, name: name, why: why, facts: facts{"key", b.Key, "kind", b.Kind, "title", b.Title, "address", r.pages.URL(b)}, text: r.textOf(b)}
}

func (r *reading) pagePart(name, why string, page *blocks.Page) part {
	r.given[page.Path] = true
	return part{rank: background, name: name, why: why, facts: facts{"path", page.Path, "title", page.Title, "address", r.cfg.Site.URL + page.Href()}, text: r.page(page.Path).Text}
}

// An allowance is the room that one kind of part has left.
type allowance struct {
	*reading
	room int
}

func (r *reading) allow(bytes int) *allowance { return &allowance{r, min(bytes, r.m.room)} }

func (a *allowance) spent() bool { return a.room < 2*leastBytes }

func (a *allowance) add(p part, most int) { a.room -= a.m.add(p, min(most, a.room)) }

// addOnce adds a block unless it is given. If its text is, as part of a page, it adds just its address.
func (a *allowance) addOnce(name, why string, b *blocks.Block) {
	if b == nil || a.given[b.Key] || a.spent() {
		return
	}
	p := a.take(background, name, why, b)
	if a.m.holds(p.text) {
		p.text = "Its text is elsewhere in the material."
	}
	a.add(p, excerptBytes)
}
