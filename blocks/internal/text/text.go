// Package text writes what a page says as Markdown with TeX, and makes the hashes of that.
//
// There is one text for the whole page, and a block is a stretch of it. The writer also notes
// which stretches are volatile: they can change while the mathematics stays, and no hash covers them.
package text

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// A Text is what a page says.
type Text struct {
	Markdown string
	Volatile []Span // in order, and apart from one another
	SetOff   []Span // what is bold or italic outside the titles, in order
	Breaks   []int  // where each paragraph, display, item, table, listing and heading starts

	// By the position of a node: where the text from it on starts, and where that before it ends.
	from, to []int32
	// By the position of an element within a cell or between two signs: where it ends, since to may count what closes those.
	ends map[int]int
}

// Write returns the text of a page.
func Write(page *outline.Page) *Text {
	w := newWriter(page)
	w.children(page.Root())
	w.finish()
	w.Markdown = string(w.out)
	w.leaveOutNumbering()
	return w.Text
}

// Between returns the stretch that the nodes from one position up to another make.
func (t *Text) Between(from, to int) Span {
	start := int(t.from[from])
	return Span{start, max(start, int(t.to[to]))}
}

// Of returns the stretch that a node makes.
func (t *Text) Of(n *dom.Node) Span { return t.Between(n.Pos, n.End) }

// Words is Of without the marks of emphasis at either end.
func (t *Text) Words(n *dom.Node) Span {
	s := t.Of(n)
	if end, known := t.ends[n.Pos]; known {
		s.End = max(s.Start, min(s.End, end))
	}
	s.Start = s.End - len(strings.TrimLeft(t.Markdown[s.Start:s.End], "*"))
	s.End = s.Start + len(strings.TrimRight(t.Markdown[s.Start:s.End], "*"))
	return s
}

// A Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// IsEmpty reports whether there is nothing in s.
func (s Span) IsEmpty() bool { return s.End <= s.Start }

// Without returns what is left of s around some stretches, which are in the order of their starts.
func (s Span) Without(holes []Span) []Span {
	left := make([]Span, 0, len(holes)+1)
	for _, hole := range holes {
		if hole.IsEmpty() || hole.End <= s.Start || hole.Start >= s.End {
			continue
		}
		if hole.Start > s.Start {
			left = append(left, Span{s.Start, hole.Start})
		}
		s.Start = min(hole.End, s.End)
	}
	return append(left, s)
}

// merged sorts some stretches, and joins those that touch.
func merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	joined := spans[:0]
	for _, s := range spans {
		switch last := len(joined) - 1; {
		case s.IsEmpty():
		case last >= 0 && s.Start <= joined[last].End:
			joined[last].End = max(joined[last].End, s.End)
		default:
			joined = append(joined, s)
		}
	}
	return joined
}
