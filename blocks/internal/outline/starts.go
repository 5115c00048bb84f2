package outline

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A place is what the rules have to know of the elements around one.
type place struct {
	box      *Block // the innermost start whose element holds it, sections aside
	inert    bool   // in a listing or its like
	equation bool
	margin   bool // in the page's own header or footer
}

// findStarts is the pass over the page. It returns what may be a block, and the outermost hidden
// elements that may be a block's folded part, both in the order of the page.
func (p *Page) findStarts() (starts []*Block, folds []*dom.Node) {
	var inert, equation, margin, title *dom.Node // the last of each
	var boxes []*Block
	for pos := 0; pos < len(p.Nodes) && len(starts) <= MaxBlocks; pos++ {
		n := &p.Nodes[pos]
		if !n.IsElement() || !p.IsText(n) {
			continue
		}
		for len(boxes) > 0 && boxes[len(boxes)-1].Node.End <= pos {
			boxes = boxes[:len(boxes)-1]
		}
		if p.Visibility(n) == markup.Folded && p.Visibility(n.Parent) != markup.Folded {
			folds = append(folds, n)
		}
		if !inert.Holds(n) && !n.IsInline() && (p.Is(n, markup.Inert) || namesColumns(n)) {
			inert = n
		}
		if !equation.Holds(n) && p.Is(n, markup.Equation) {
			equation = n
		}
		if !margin.Holds(n) && len(boxes) == 0 && (isMargin(n) || n == p.siteName && n.ID == "") {
			margin = n
		}
		isTitle := title.Holds(n) || title != nil && n.IsInline() && n.Holds(title)
		if isTitle && !p.Is(n, markup.Marked) {
			continue
		}
		at := place{inert: inert.Holds(n), equation: equation.Holds(n), margin: margin.Holds(n)}
		if len(boxes) > 0 {
			at.box = boxes[len(boxes)-1]
		}
		b := p.recognise(n, at)
		if b == nil {
			continue
		}
		starts = append(starts, b)
		title = cmp.Or(b.Head, title)
		if !b.IsSection() && b.sign != byItem {
			boxes = append(boxes, b)
		}
	}
	return starts, folds
}

// isMargin reports whether an element is the header or the footer of the page, and not of a text in it.
func isMargin(n *dom.Node) bool {
	return n.Is(atom.Header, atom.Footer) && n.Closest(isMainText) == nil
}

func isMainText(n *dom.Node) bool { return n.Is(atom.Main, atom.Article, atom.Section) }

// namesColumns reports whether n is the row of a table's headings, of which the first may be "Algorithm".
func namesColumns(n *dom.Node) bool {
	if n.DataAtom == atom.Thead && n.FirstShown() != nil {
		n = n.FirstShown()
	}
	isHeading := func(cell *dom.Node) bool { return cell != nil && cell.DataAtom == atom.Th }
	return n.DataAtom == atom.Tr && isHeading(n.FirstShown()) && isHeading(n.FirstShown().NextShown())
}

// recognise returns the block that an element may start, or nil.
func (p *Page) recognise(n *dom.Node, at place) *Block {
	b := p.bySigns(n, at)
	if b == nil {
		return nil
	}
	b.Node, b.End = n, n.End
	inGenerated := at.box != nil && at.box.Generated
	b.certain = b.certain || !inGenerated && p.hasCertainTitle(b)
	if b.IDNode == nil {
		b.setID(p.ownID(b))
	}
	b.Sure = b.certain && (b.ID != "" || b.PinnedKey() != "")
	if (at.inert || at.equation) && !b.Sure && b.sign != byMark && b.sign != bySection {
		return nil
	}
	b.runIn = b.runIn || n.DataAtom == atom.P && !b.IsSection()
	return b
}

// bySigns tries the surest signs first: the author's mark, a class, an id, and last a title.
func (p *Page) bySigns(n *dom.Node, at place) *Block {
	box := p.Box(n)
	switch {
	case p.Is(n, markup.Marked):
		return p.byMark(n)
	case n.Get("data-cg-key") != "":
		if section := p.byName(n, at); box == nil && !n.IsInline() && section.IsSection() {
			return section
		}
		return p.byMark(n)
	case !canBeBlock(n), p.Is(n, markup.Formula):
		return nil
	case n.IsInline():
		if b := p.inRunningText(n, at); b != nil {
			return b
		}
		if b := p.byBareTitle(n, at); b != nil {
			return b
		}
		return p.inlineSolution(n, at)
	case box != nil && !box.Callout:
		return p.byBox(n, box)
	case at.margin, at.equation:
		return nil
	}
	if b := p.byName(n, at); b != nil && (box == nil || !b.IsSection()) {
		return b
	}
	switch {
	case box != nil:
		return p.byBox(n, box)
	case n.Namespace != "", at.inert, at.box != nil && at.box.Head != nil && n.Holds(at.box.Head):
		return nil
	}
	return p.byOwnTitle(n)
}

func canBeBlock(n *dom.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Head, atom.Body, atom.Main, atom.Title, atom.Meta, atom.Link, atom.Br, atom.Hr, atom.Img, atom.Input,
		atom.Header, atom.Summary, atom.Label, atom.Math, atom.Script, atom.Canvas, atom.Iframe:
		return false
	}
	return n.Namespace == "" || n.FirstChild != nil
}

// hasCertainTitle reports whether a title names its kind, and the markup leaves no doubt that it is one.
func (p *Page) hasCertainTitle(b *Block) bool {
	if b.Head == nil || b.sign == bySection || !p.isPlainlyHead(b.Head, b.Node) {
		return false
	}
	kind, certain := markup.TitleKind(p.opening(b.Head))
	return certain && (!markup.IsStep(kind) || b.Node.ID != "" || b.Head.ID != "")
}

func (p *Page) byMark(n *dom.Node) *Block {
	b := &Block{sign: byMark, certain: true, Head: p.boxHead(n)}
	word := strings.ToLower(strings.TrimSpace(n.Get("data-cg-block")))
	if word != "true" {
		b.Kind = cmp.Or(markup.CodeKind(word), word)
	}
	if box := p.Box(n); box != nil {
		b.Kind = cmp.Or(b.Kind, box.Kind)
	}
	if b.Kind == "" && b.Head != nil {
		b.Kind, _ = markup.TitleKind(p.opening(b.Head))
	}
	fallback := "block"
	if n.Rank() > 0 {
		fallback = markup.Section
	}
	b.Kind = cmp.Or(b.Kind, markup.IDKind(n.ID), fallback)
	b.runIn = b.Head == n && n.IsEmphasis()
	return b
}

// inRunningText recognises <dfn id="def-thick">, and <b id="thm-a">Theorem 1.</b> in no paragraph.
func (p *Page) inRunningText(n *dom.Node, at place) *Block {
	if n.ID == "" || n.IsBlank() || n.DataAtom == atom.A || at.box != nil || at.margin {
		return nil
	}
	b := &Block{Kind: markup.IDKind(n.ID), sign: byTerm, certain: true}
	if box := p.Box(n); box != nil && !box.Callout {
		b.Kind = box.Kind
	}
	if b.Kind == "" {
		return nil
	}
	if _, certain := markup.TitleKind(p.opening(n)); certain && n.IsEmphasis() {
		b.Head = n
		b.sign = byID
		b.runIn = true
	}
	return b
}

// inlineSolution recognises <span class="answer">, which a style sheet may hide in the middle of a line.
func (p *Page) inlineSolution(n *dom.Node, at place) *Block {
	box := p.Box(n)
	if box == nil || n.DataAtom != atom.Span || at.box.isSolution() {
		return nil
	}
	b := &Block{Kind: box.Kind, Class: box.Class, sign: byBox}
	if _, isTitle := markup.ReadTitle(p.opening(n)); !b.isSolution() || isTitle && isOneWord(p.TitleOf(n)) {
		return nil
	}
	return b
}
