package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// All text of the pages enters a prompt through this file. So here it is seen to that each
// text is sent once, and that no solution is sent but the one that the thread is about.

// An excerpt is a stretch of a page that is to become a part.
type excerpt struct {
	part
	page  *blocks.Page
	span  blocks.Span
	block *blocks.Block // whose span it is; may be nil
	focus int           // the place in the page's text to keep if the stretch is too long
}

// A hole is a stretch of a page that is left out of an excerpt, and what stands in its place.
type hole struct {
	blocks.Span
	remark string
}

const (
	withheldSolution = "[A solution is left out here.]"
	sentElsewhere    = "[This text is elsewhere in the material.]"
)

func (g *gatherer) blockExcerpt(at rank, name, why string, b *blocks.Block) excerpt {
	about := facts{"key", b.Key, "kind", b.Kind, "name", b.Name, "address", g.cfg.Site.URL + b.Link()}
	return excerpt{part: part{rank: at, name: name, why: why, facts: about}, page: g.pages.Page(b.Page), span: b.Span, block: b}
}

func (g *gatherer) pageExcerpt(name, why string, page *blocks.Page) excerpt {
	about := facts{"path", page.Path, "title", page.Title, "address", g.cfg.Site.URL + page.Href()}
	return excerpt{part: part{rank: background, name: name, why: why, facts: about}, page: page, span: blocks.Span{End: len(page.Text)}}
}

// addOnce adds a block, or its home if it is a copy. b may be nil.
func (a *allowance) addOnce(name, why string, b *blocks.Block) {
	if b != nil {
		a.add(a.blockExcerpt(background, name, why, a.pages.Home(b)), excerptBytes)
	}
}

// add adds at most so many bytes of what is new in an excerpt. A block whose text has all been
// sent gets a part all the same, for its name and address. Anything else then gets none.
func (a *allowance) add(e excerpt, most int) {
	if a.spent() || e.page.Unread {
		return
	}
	if e.block != nil && (a.given[a.pages.Home(e.block).Key] || a.isWithheld(e.page, e.block)) {
		return
	}
	most = min(most, a.room)
	holes := a.holesIn(e)
	span := e.shortened(holes, most-e.size())
	text, isNew := splice(e.page.Text, span, holes)
	if !isNew && e.block == nil {
		return
	}
	if span.Start > e.span.Start {
		text = gap + text
	}
	if span.End < e.span.End {
		text += gap
	}
	e.text = text
	used := a.m.add(e.part, most)
	if used == 0 {
		return
	}
	a.room -= used
	a.noteSent(e, span, holes)
}

func (g *gatherer) noteSent(e excerpt, span blocks.Span, holes []hole) {
	remark := sentElsewhere
	if e.block != nil {
		remark = standsHere(e.block)
		g.given[g.pages.Home(e.block).Key] = span == e.span
	}
	for _, sent := range outside(span, holes) {
		g.sent[e.page] = append(g.sent[e.page], hole{sent, remark})
	}
	if !slices.Contains(g.read, e.page.Path) {
		g.read = append(g.read, e.page.Path)
	}
}

func standsHere(b *blocks.Block) string { return "[" + b.Name + ": see its own part.]" }

// holesIn returns what is left out of an excerpt, in order.
func (g *gatherer) holesIn(e excerpt) []hole {
	holes := slices.Clone(g.sent[e.page])
	for _, b := range e.page.Blocks {
		switch {
		case b == e.block || b.Span.End <= e.span.Start || b.Span.Start >= e.span.End:
		case b.Solution && !g.isAskedAbout(b):
			holes = append(holes, hole{b.Span, withheldSolution})
		case e.block != nil && b.Position < e.block.Position: // It lies around the block.
		case e.block != nil && e.block.IsStatement() && b.Kind == blocks.Proof:
			holes = append(holes, hole{b.Span, ""})
		case b.IsStatement() && g.given[g.pages.Home(b).Key]:
			holes = append(holes, hole{ownSpan(e.page, b), standsHere(b)})
		}
	}
	slices.SortFunc(holes, func(a, b hole) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return holes
}

// ownSpan returns the span of a statement up to the first proof inside it.
func ownSpan(page *blocks.Page, statement *blocks.Block) blocks.Span {
	span := statement.Span
	for _, b := range page.Blocks[statement.Position+1:] {
		if b.Span.Start >= span.End {
			break
		}
		if b.Kind == blocks.Proof {
			span.End = b.Span.Start
		}
	}
	return span
}

// isWithheld reports whether a block is a solution, or lies in one, that the thread is not about.
// Authors hide solutions with one line of CSS, so readers may not be meant to have them.
func (g *gatherer) isWithheld(page *blocks.Page, b *blocks.Block) bool {
	solution := solutionAround(page, b)
	return solution != nil && !g.isAskedAbout(solution)
}

func (g *gatherer) isAskedAbout(solution *blocks.Block) bool {
	if g.block == nil {
		return false
	}
	page := g.pages.Page(g.block.Page)
	for b := g.block; b != nil; b = blockAround(page, b) {
		if b == solution {
			return true
		}
	}
	return false
}

// solutionAround returns the innermost solution that a block is or lies in, or nil.
func solutionAround(page *blocks.Page, b *blocks.Block) *blocks.Block {
	for b != nil && !b.Solution {
		b = blockAround(page, b)
	}
	return b
}

func blockAround(page *blocks.Page, b *blocks.Block) *blocks.Block {
	if b.Around < 0 {
		return nil
	}
	return page.Blocks[b.Around]
}

// shortened returns as much of the excerpt's span, around its focus, as comes to about so many bytes without the holes.
func (e excerpt) shortened(holes []hole, most int) blocks.Span {
	left := outside(e.span, holes)
	var text strings.Builder
	focus := 0
	for _, s := range left {
		focus += max(0, min(e.focus, s.End)-s.Start)
		text.WriteString(e.page.Text[s.Start:s.End])
	}
	if text.Len() <= most {
		return e.span
	}
	start, end := around(text.String(), focus, most*9/10) // The rest is for the holes' remarks.
	return blocks.Span{Start: offsetIn(left, start), End: offsetIn(left, end)}
}

// offsetIn returns where in a page's text the byte at an offset of some joined spans stands.
func offsetIn(spans []blocks.Span, offset int) (at int) {
	for _, s := range spans {
		at = min(s.Start+offset, s.End)
		offset -= s.End - s.Start
		if offset <= 0 {
			break
		}
	}
	return at
}

// outside returns the pieces of a span that lie in no hole. The holes are in order, and may overlap.
func outside(span blocks.Span, holes []hole) (pieces []blocks.Span) {
	at := span.Start
	for _, h := range holes {
		if end := min(h.Start, span.End); end > at {
			pieces = append(pieces, blocks.Span{Start: at, End: end})
		}
		at = max(at, h.End)
	}
	if at < span.End {
		pieces = append(pieces, blocks.Span{Start: at, End: span.End})
	}
	return pieces
}

// splice returns a span of a text with remarks in place of its holes, and whether anything else is left.
func splice(text string, span blocks.Span, holes []hole) (spliced string, isNew bool) {
	var pieces []string
	keep := func(start, end int) {
		if start < end && strings.TrimSpace(text[start:end]) != "" {
			pieces = append(pieces, strings.TrimSpace(text[start:end]))
			isNew = true
		}
	}
	at := span.Start
	for _, h := range holes {
		if h.End <= at || h.Start >= span.End {
			continue
		}
		keep(at, h.Start)
		if h.remark != "" {
			pieces = append(pieces, h.remark)
		}
		at = h.End
	}
	keep(at, span.End)
	return strings.Join(slices.Compact(pieces), "\n\n"), isNew
}

// textOf returns a block's text for cg to look for names and terms in. It is not sent.
func (g *gatherer) textOf(b *blocks.Block) string {
	return g.pages.Page(b.Page).TextWithout(b, func(inner *blocks.Block) bool { return inner.Solution })
}
