package blocks

import (
	"iter"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/locate"
)

// A packed is a list that stays as the codec wrote it, and is read each time that it is walked.
// A site has more links and mentions than blocks, and nothing needs them but in order.
type packed string

func pack[T any](list []T, code func(*codec, *T)) packed {
	const usualSize = 48
	c := codec{out: make([]byte, 0, usualSize*len(list))}
	for i := range list {
		code(&c, &list[i])
	}
	return packed(c.out)
}

func unpack[T any](list packed, code func(*codec, *T)) iter.Seq[T] {
	return func(yield func(T) bool) {
		var item T
		for c := (&codec{reading: true, in: string(list)}); c.in != ""; {
			if code(c, &item); c.short || !yield(item) {
				return
			}
		}
	}
}

// whereabouts tell the script where a block is. Only the page's index needs them.
type whereabouts struct {
	locate.Locator
	More int `json:"more,omitempty"` // how many elements after its own are part of it, so that its notes go after those
}

func (b *Block) setWhereabouts(w whereabouts) {
	if w != (whereabouts{}) {
		b.whereabouts = pack([]whereabouts{w}, codeWhereabouts)
	}
}

func (b *Block) getWhereabouts() (w whereabouts) {
	if b.whereabouts != "" {
		codeWhereabouts(&codec{reading: true, in: string(b.whereabouts)}, &w)
	}
	return w
}

func codeWhereabouts(c *codec, w *whereabouts) {
	c.strings(&w.At.Selector, &w.Find.Selector, &w.Find.Words)
	c.ints(&w.Find.N, &w.More)
	c.bool(&w.Find.Common)
}

// allLinks yields the page's links within the site, in order.
func (p *Page) allLinks() iter.Seq[link] { return unpack(p.links, p.codeLink) }

func (p *Page) codeLink(c *codec, l *link) {
	c.usually(&l.path, p.Path)
	c.strings(&l.id)
	c.ints(&l.line, &l.block, &l.blockInH1)
}

// allMentions yields what the page's blocks name or define.
func (p *Page) allMentions() iter.Seq[depend.Mention] { return unpack(p.mentions, codeMention) }

func codeMention(c *codec, m *depend.Mention) {
	c.strings(&m.Name, &m.Path)
	c.ints(&m.Block, (*int)(&m.Kind))
}
