package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// reach returns the position after a heading's section, a term's descriptions or a box. Later are the starts that follow b's.
func (p *Page) reach(b *Block, later []*Block) int {
	n, end := b.Node, b.Node.End
	switch next := n.NextShown(); {
	case n.Rank() > 0:
		return p.sectionEnd(b, later)
	case n.DataAtom == atom.Dt:
		for ; next != nil && next.DataAtom == atom.Dd; next = next.NextShown() {
			end = next.End
		}
	case b.Generated && b.ID != "" && next != nil && p.Is(next, markup.Continuation) && strings.HasSuffix(next.ID, "-"+b.ID):
		return next.End
	case b.sign == byTitle && b.IsStatement() && b.Head != nil && b.Head.IsInline():
		for child := range n.Children() {
			if p.isRecord(child) { // The element holds a whole entry, of which the statement is the first part.
				return child.Pos
			}
		}
	}
	return end
}

// sectionEnd returns the position of the next heading of b's rank, or of the end of the element whose text b heads.
func (p *Page) sectionEnd(b *Block, later []*Block) int {
	heading, within := b.Node, b.Node.Parent
	for within.Parent != nil && (!p.saysBetween(heading.End, within.End) || within.Is(atom.Header, atom.Hgroup)) {
		within = within.Parent
	}
	end := min(within.End, b.Around.End)
	boxEnd := 0
	for _, next := range later {
		if next.Node.Pos >= end {
			break
		}
		if next.Node.Pos < boxEnd || p.Visibility(next.Node) != p.Visibility(heading) {
			continue
		}
		if next.Node.Rank() == 0 {
			boxEnd = next.Node.End
		}
		isHeaded := next.Head != nil && next.Head.Rank() > 0 && (next.Node == next.Head || next.sign == bySection)
		if isHeaded && next.Head.Rank() <= heading.Rank() {
			end = next.Node.Pos
		}
	}
	for n := within.ChildAround(heading); n != nil && n.Pos < end; n = n.NextSibling {
		if n.DataAtom == atom.Footer && n.Pos > heading.Pos { // It says when the page was last updated.
			return n.Pos
		}
	}
	return max(end, heading.End)
}

// fitPage makes the page's block its <main>, if that holds all the other blocks, and else its body.
func (p *Page) fitPage(page *Block) {
	holdsAll := func(n *dom.Node) bool {
		return len(page.Inner) == 0 || n.Holds(page.Inner[0].Node) && page.Inner[len(page.Inner)-1].Node.Pos < n.End
	}
	for pos := range p.Nodes {
		n := &p.Nodes[pos]
		isMain := n.DataAtom == atom.Main || n.Styled && n.Get("role") == "main"
		if (n.DataAtom == atom.Body || isMain && p.IsText(n)) && holdsAll(n) {
			page.Node, page.End = n, n.End
			if isMain {
				break
			}
		}
	}
	for _, b := range p.Blocks {
		b.End = min(b.End, page.End)
	}
}

// countMore returns how many elements after a block's own hold its text, up to a proof of it, and in all if it goes on after that.
func (p *Page) countMore(b *Block) (more, all int) {
	end := b.End
	if proof := b.firstProof(); b.IsStatement() && proof != nil && proof.Node.Pos >= b.Node.End {
		end = proof.Node.Pos
	}
	elements := 0
	for n := b.Node.NextSibling; n != nil && n.End <= b.End; n = n.NextSibling {
		if !n.IsElement() {
			continue
		}
		elements++
		switch says := p.saysIn(n) || p.IsText(n) && p.opening(n) != ""; {
		case says && n.End <= end:
			more = elements
		case says && p.Innermost(n) == b:
			all = elements
		}
	}
	return more, all
}
