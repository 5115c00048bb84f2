package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A box is a block that is one element: its class names its kind, or its title has a line of its own.

// byBox returns the block of an element whose markup names a kind. Its title may know better.
func (p *Page) byBox(n *dom.Node, box *markup.Box) *Block {
	b := &Block{Node: n, Kind: box.Kind, Class: box.Class, sign: byBox, certain: !box.Callout, Generated: box.Generated, Head: p.boxHead(n)}
	var title markup.Title
	var text string
	named := false
	if b.Head != nil {
		text = p.headText(b.Head, 120)
		title, named = markup.ReadTitle(text)
		b.Generated = b.Generated || p.Is(b.Head, markup.OwnTitle) || b.Head.HasClass(box.Class) // bookdown repeats the class.
		firstWord, _ := markup.TitleKind(text)
		setAsTitle := !b.Head.IsInline() || p.Is(b.Head, markup.BlockTitle) || b.Head.HasClass(box.Class) || b.Head.IsEmphasis() && (b.Generated || firstWord != "")
		if !named && !setAsTitle || named && b.Head.IsInline() && startsPart(title.Kind, b.Kind) {
			b.Head = nil
			named = false
			text = ""
		}
	}
	const titleWords = 3 // A longer line says something itself, as a declaration in Lean does.
	b.allTitle = b.Head != nil && !b.Head.IsInline() && (strings.Count(text, " ") >= titleWords || !named && strings.Contains(text, " "))
	b.setID(p.ownID(b))
	sure := b.certain && b.ID != ""
	if !sure && !named && p.isListing(n, box) {
		return nil
	}

	kind, certain := markup.TitleKind(text)
	switch word, _ := lex.Cut(text); {
	case named && title.Kind == "example" && p.Is(n, markup.Captioned):
	case named && !sure:
		b.proofByBox = b.certain && b.Kind == markup.Proof
		b.Kind = title.Kind
	case box.Callout:
	case box.NamedByTitle && kind != "", b.Kind == "theorem" && certain && markup.IsStatement(kind): // One style may serve every statement.
		b.Kind = kind
	case box.NamedByTitle && b.Kind == markup.Statement && word != "":
		b.Kind = word
	}
	return b
}

// startsPart reports whether a run-in title at the start of a box is that of a part of it.
func startsPart(titleKind, boxKind string) bool {
	if markup.IsStep(titleKind) {
		return !markup.IsStep(boxKind)
	}
	return titleKind == "claim" && boxKind == markup.Proof
}

// isListing reports whether a box holds a program and no sentence, as most of the class "example" do.
func (p *Page) isListing(n *dom.Node, box *markup.Box) bool {
	if n.DataAtom == atom.Pre {
		return true
	}
	if box.Kind != "example" {
		return false
	}
	code := false
	within := p.Within(n)
	for i := range within {
		inner := &within[i]
		if inner.Is(atom.P, atom.Li) && !p.Is(inner, markup.BlockTitle) {
			return false
		}
		code = code || inner.DataAtom == atom.Pre
	}
	return code
}

// byOwnTitle returns the block of an element that only its title makes one, or nil.
func (p *Page) byOwnTitle(n *dom.Node) *Block {
	switch head := p.head(n, false); {
	case head == nil:
		return p.byPlainTitle(n)
	case head.Rank() > 0 && head.Parent == n: // The heading starts a block itself.
		return nil
	case head.IsInline():
		return p.byRunInTitle(n, head)
	default:
		return p.byTitleLine(n, head)
	}
}

// byTitleLine returns the block of a box whose title has a line of its own: a callout, a <details>, a figure.
func (p *Page) byTitleLine(n, head *dom.Node) *Block {
	text := p.opening(head)
	title, ok := markup.ReadTitle(text)
	if !ok && head.DataAtom == atom.Summary && markup.NamesSolution(text) {
		return &Block{Kind: markup.Solution, Head: head}
	}
	label, kind, _ := strings.Cut(text, " ")
	isBadge := label == title.Number && label != "" && lex.IsLetter(label[0]) && markup.GoesOn(kind) // A card shows "Q1" and "question".
	describesFigure := title.Named && head.DataAtom == atom.Figcaption                               // "Examples of stars"
	isField := head.DataAtom == atom.Dt && markup.GoesOn(text) && title.Number == ""                 // "key example", in a list of facts about a page
	if !ok || isBadge || isField || describesFigure || p.isReference(head, n) {
		return nil
	}
	b := &Block{Kind: title.Kind, Head: head, runIn: p.Is(n, markup.Paragraph)}
	if head == n {
		return b
	}
	line := n.ChildAround(head)
	onlyTitle := !p.saysBetween(head.End, line.End) || p.Is(line, markup.BlockTitle)
	ownHeading := head.Rank() > 0 && line.DataAtom != atom.Summary
	if !onlyTitle || ownHeading || p.holdsPeer(n, head, title.Kind) {
		return nil
	}
	return b
}
