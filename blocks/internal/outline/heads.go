package outline

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A head is the element that holds a block's title.

// boxHead is head for an element that is known to be a block.
func (p *Page) boxHead(n *dom.Node) *dom.Node { return p.head(n, true) }

// head returns the element with which n starts, if that is set as a title.
func (p *Page) head(n *dom.Node, known bool) *dom.Node {
	if n.DataAtom == atom.Dt || n.Rank() > 0 {
		return n
	}
	if n.DataAtom == atom.Figure {
		for child := range n.Children() {
			if child.DataAtom == atom.Figcaption {
				return child
			}
		}
	}
	const deepest = 6
	for range deepest {
		n = p.firstSaid(n)
		switch {
		case n == nil, n.IsText(), n.Is(atom.Pre, atom.Code), p.Is(n, markup.Formula):
			return nil
		case n.Is(atom.Ul, atom.Ol, atom.Dl, atom.Table) && !known:
			return nil
		case n.IsInline() && (p.Is(n, markup.BlockTitle) || p.Box(n) != nil):
			return n
		case n.IsInline() && p.isStyled(n):
			return p.innerTitle(n)
		case n.IsInline():
		case p.Box(n) != nil, p.Is(n, markup.Marked): // What is in it is another block's.
			return nil
		case n.Rank() > 0, n.Is(atom.Summary, atom.Legend):
			return n
		case n.DataAtom == atom.Header, p.Is(n, markup.BlockTitle|markup.Bold):
			if inner := n.FirstShown(); inner != nil && inner.Rank() > 0 {
				return inner
			}
			return n
		case n.ID != "" && !known && n.FirstShown() != nil && !p.Is(n, markup.Paragraph):
			return nil
		}
	}
	return nil
}

// innerTitle tells the title from a statement that is all in italics: <em><b>Lemma.</b> …</em>.
func (p *Page) innerTitle(n *dom.Node) *dom.Node {
	first := n.FirstShown()
	if first != nil && !n.Is(atom.B, atom.Strong) && (first.Is(atom.B, atom.Strong) || n.DataAtom == atom.Span && first.IsEmphasis()) {
		return first
	}
	return n
}

// isPlainlyHead reports whether a head is one by its tag or class, and stands at the very start of its block.
func (p *Page) isPlainlyHead(head, block *dom.Node) bool {
	if head == block {
		return !head.IsInline()
	}
	byMarkup := head.Rank() > 0 || head.IsEmphasis() || head.Is(atom.Summary, atom.Legend, atom.Header) || p.Is(head, markup.BlockTitle) || p.Box(head) != nil
	if !byMarkup || p.saysBetween(block.Pos, head.Pos) {
		return false
	}
	for n := head.Parent; n != block; n = n.Parent {
		wraps := n.DataAtom == atom.P && n.ID == "" || n.IsInline() || n.Is(atom.Hgroup, atom.Header) || p.Is(n, markup.BlockTitle)
		if !wraps {
			return false
		}
	}
	return true
}

// firstSaid returns the first child that has some of the page's text, and is no icon or ornament.
func (p *Page) firstSaid(n *dom.Node) *dom.Node {
	for child := n.FirstShown(); child != nil; child = child.NextShown() {
		switch {
		case p.Visibility(child) != p.Visibility(n), isOrnament(child):
		case child.IsText(), child.Rank() > 0, p.saysIn(child) && (!p.Is(child, markup.Inert) || child.DataAtom == atom.Pre):
			return child
		}
	}
	return nil
}

// isOrnament recognises what may stand before a title: an emoji, a bullet, a number.
func isOrnament(n *dom.Node) bool {
	const longest = 16 // bytes
	text := n.Data
	if n.IsInline() {
		text, _ = n.OnlyText()
	} else if !n.IsText() {
		return false
	}
	text = strings.TrimSpace(text)
	if text == "" || len(text) > longest {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	opens := unicode.In(last, unicode.Ps, unicode.Pi) || last == '"'
	return !opens && !strings.Contains(text, "$") && !strings.ContainsFunc(text, unicode.IsLetter)
}

// isStyled reports whether an inline element stands out from the text around it.
func (p *Page) isStyled(n *dom.Node) bool {
	if n.DataAtom == atom.Span {
		return (n.Styled || n.Class != "") && !p.Is(n, markup.Formula|markup.Display)
	}
	return n.IsEmphasis() || n.Is(atom.U, atom.Font, atom.Mark)
}

// isReference reports whether a title is a link to another place, as in a list of theorems.
func (p *Page) isReference(head, block *dom.Node) bool {
	link := leadingLink(head)
	if link == nil || link.Get("href") == "" || !p.saysIn(link) || p.startsWithTag(head) {
		return false
	}
	_, id, _ := strings.Cut(link.Get("href"), "#")
	target, _ := p.WithID(id)
	return target == nil || !overlap(block, target)
}

// leadingLink returns the link in which the first thing that n shows lies, or nil.
func leadingLink(n *dom.Node) *dom.Node {
	for n.DataAtom != atom.A && n.FirstShown() != nil {
		n = n.FirstShown()
	}
	return n.Closest(func(n *dom.Node) bool { return n.DataAtom == atom.A })
}

var permanentTag = regexp.MustCompile(`^\[[0-9A-Z]{3,6}\]$`)

// startsWithTag reports whether a title starts with a link to its block's own page, as in "[00A3] Lemma".
func (p *Page) startsWithTag(head *dom.Node) bool {
	link := leadingLink(head)
	return link != nil && permanentTag.MatchString(p.opening(link))
}

func overlap(a, b *dom.Node) bool { return a.Holds(b) || b.Holds(a) }

// titles reports whether a head is the title of the whole element, and not just of the first of several things in it.
func (p *Page) titles(head, n *dom.Node) bool {
	if head == n {
		return true
	}
	first := n.ChildAround(head)
	runIn := head.Rank() == 0 && first.DataAtom == atom.P
	for next := first.NextSibling; next != nil; next = next.NextSibling {
		succeeds := next.Rank() > 0 && (runIn || next.Rank() <= head.Rank())
		if succeeds && !p.mayHeadPartOf(next, n) {
			return false
		}
		if next.DataAtom == atom.P && first.DataAtom == atom.P && p.startsStatement(next) {
			return false
		}
	}
	onlyHeading := head.Rank() > 0 && first.NextShown() == nil
	return !onlyHeading && !layoutIDs[n.ID]
}

// mayHeadPartOf reports whether a heading starts the proof or a step of a block with an id.
func (p *Page) mayHeadPartOf(heading, block *dom.Node) bool {
	kind, _ := markup.TitleKind(p.opening(heading))
	return block.ID != "" && (kind == markup.Proof || markup.IsStep(kind))
}

func (p *Page) startsStatement(paragraph *dom.Node) bool {
	head := p.head(paragraph, false)
	if head == nil {
		return false
	}
	kind, certain := markup.TitleKind(p.opening(head))
	return certain && markup.IsStatement(kind)
}

// holdsPeer reports whether something after the line of a box's title starts a block that is no part of one of the kind.
func (p *Page) holdsPeer(box, title *dom.Node, kind string) bool {
	for n := box.ChildAround(title).NextShown(); n != nil; n = n.NextShown() {
		head := p.headOfLine(n)
		if head == nil {
			continue
		}
		if alike := head.IsInline() == title.IsInline(); !alike && head.Rank() == 0 {
			continue
		}
		other, isTitle := markup.ReadTitle(p.opening(head))
		startsPeer := isTitle && !isPart(other.Kind, kind)
		startsSection := !isTitle && head.Rank() > 0 && title.IsInline()
		if startsPeer || startsSection {
			return true
		}
	}
	return false
}

// headOfLine is head for a node that may itself be the title.
func (p *Page) headOfLine(n *dom.Node) *dom.Node {
	switch {
	case !n.IsElement():
		return nil
	case n.IsInline():
		if !p.isStyled(n) || p.IsInline(n.PreviousShown()) {
			return nil
		}
		return n
	case p.Is(n, markup.BlockTitle):
		return n
	}
	return p.head(n, false)
}

// isPart reports whether a block of one kind can be a part of one of another.
func isPart(inner, outer string) bool {
	switch outer {
	case markup.Case:
		return false
	case markup.Step:
		return inner == markup.Case
	case markup.Proof:
		return markup.IsStep(inner) || inner == "claim"
	}
	solves := inner == markup.Solution && outer != inner
	return solves || !markup.IsStatement(inner)
}
