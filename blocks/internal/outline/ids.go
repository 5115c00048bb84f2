package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

func (b *Block) setID(n *dom.Node) {
	b.ID, b.IDNode = "", n
	if n != nil {
		b.ID = n.ID
	}
}

// ownID returns the element whose id is plainly meant for a block, or nil: the block's own, one in
// its title or at its start, or an empty anchor just before it.
func (p *Page) ownID(b *Block) (found *dom.Node) {
	if b.Node.ID != "" {
		return b.Node
	}
	for pos := b.Node.Pos + 1; pos < b.Node.End; pos++ {
		n := &p.Nodes[pos]
		switch {
		case p.Box(n) != nil && !n.IsInline() && p.Box(n).Kind != b.Kind:
			pos = n.End - 1
		case n.ID == "" || !p.namesBlock(n, b, found == nil):
		case found == nil, markup.IsSerial(found.ID) && !markup.IsSerial(n.ID):
			found = n
		}
	}
	if found != nil {
		return found
	}
	n := previousElement(b.Node)
	if n == nil || n.ID == "" || markup.IsSerial(n.ID) {
		return nil
	}
	bareBox := n.DataAtom == atom.Div && n.FirstShown() == nil && n.Class == "" && !n.Styled && !p.Is(n, markup.Marked)
	if n.IsBlank() || bareBox && markup.IDKind(n.ID) != "" {
		return n
	}
	return nil
}

// namesBlock reports whether the id of an element within a block is meant for the block.
func (p *Page) namesBlock(n *dom.Node, b *Block, isFirst bool) bool {
	inTitle := b.Head.Holds(n)
	offered := p.IsText(n) || inTitle && p.Visibility(n) != markup.Unread && n.DataAtom == atom.A
	if !offered || strings.HasPrefix(n.ID, "fn") || n.Namespace != "" || p.isInFigure(n, b) {
		return false
	}
	if inTitle || b.IsSection() {
		return inTitle
	}
	start := b.Node.Pos
	if b.Head != nil && b.Head.End <= n.Pos {
		start = b.Head.End
	}
	atStart := !p.saysBetween(start, n.Pos)
	wrapsTitle := b.Head != nil && b.Head.Parent == n
	// Pandoc leaves an empty span wherever the \label stood.
	isLabel := isFirst && n.DataAtom == atom.Span && (n.Get("label") != "" || markup.IDKind(n.ID) != "")
	return atStart && wrapsTitle || n.IsBlank() && (atStart || isLabel)
}

// previousElement returns what stands just before n, white space and comments aside.
func previousElement(n *dom.Node) *dom.Node {
	n = n.PrevSibling
	for n != nil && !n.IsElement() && n.IsBlank() {
		n = n.PrevSibling
	}
	return n
}

// guessID gives a block that is not sure the nearest id that no other element or block has.
func (p *Page) guessID(b *Block, taken map[*dom.Node]bool) {
	own := b.IDNode
	b.setID(nil)
	for _, n := range [...]*dom.Node{own, p.wrapper(b), anchorBefore(b.Node)} {
		if n == nil || n.ID == "" || taken[n] {
			continue
		}
		if _, repeated := p.WithID(n.ID); !repeated {
			b.setID(n)
			taken[n] = true
			return
		}
	}
}

// wrapper returns the nearest element with an id that holds a block and nothing else.
func (p *Page) wrapper(b *Block) *dom.Node {
	for n := b.Node.Parent; n != nil && canBeBlock(n) && n.IsElement() && n.End >= b.End; n = n.Parent {
		if p.saysBetween(n.Pos, b.Node.Pos) || p.saysBetween(b.End, n.End) || layoutIDs[n.ID] {
			break
		}
		if n.ID != "" {
			return n
		}
	}
	return nil
}

// anchorBefore returns the empty anchor just before n, which Markdown may have put in a paragraph of its own.
func anchorBefore(n *dom.Node) *dom.Node {
	n = previousElement(n)
	if n != nil && n.DataAtom == atom.P && n.FirstShown() == nil {
		for anchor := range n.Children() {
			if anchor.ID != "" {
				return anchor
			}
		}
	}
	if n != nil && n.IsBlank() {
		return n
	}
	return nil
}

// isInFigure reports whether an element lies in a figure within a block, so that its id is the figure's.
func (p *Page) isInFigure(n *dom.Node, b *Block) bool {
	for ; n.Pos > b.Node.Pos; n = n.Parent {
		if p.Is(n, markup.Figure) {
			return true
		}
	}
	return false
}

// figureID returns the id of the first figure in a block, or "".
func (p *Page) figureID(b *Block) string {
	for pos := b.Node.Pos; pos < b.End; pos++ {
		if n := &p.Nodes[pos]; n.ID != "" && n.IsBlank() && p.isInFigure(n, b) && p.Innermost(n) == b {
			return n.ID
		}
	}
	return ""
}
