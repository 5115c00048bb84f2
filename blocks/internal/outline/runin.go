package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A run-in title shares its line with the text, as in "Lemma 2. A path has two ends."

// byRunInTitle returns the block of a paragraph that starts with a title, or of the frame around it.
func (p *Page) byRunInTitle(n, head *dom.Node) *Block {
	b := p.runIn(n, head)
	if b == nil {
		return nil
	}
	isParagraph := n.ChildAround(head).IsInline() || p.wrapsParagraph(n)
	b.framed = p.isFrame(n)
	if !isParagraph && !b.framed {
		return nil
	}
	if n.DataAtom != atom.P && p.holdsPeer(n, head, b.Kind) {
		return nil
	}
	b.runIn = !n.Is(atom.Li, atom.Dd, atom.Td)
	return b
}

// byPlainTitle returns the block of a paragraph whose title only its punctuation sets off, or nil.
func (p *Page) byPlainTitle(n *dom.Node) *Block {
	text := n.FirstShown()
	if n.DataAtom != atom.P || text == nil || !text.IsText() {
		return nil
	}
	kind, title, rest := markup.CutPlainTitle(text.Data)
	if kind == "" {
		return nil
	}
	b := &Block{Node: n, End: n.End, Kind: kind, Title: title, Head: text, runIn: true, titleSays: rest != ""}
	endsSentence := !argues(b) && !p.hasBody(b) // A display has interrupted one: "… by", "Theorem 3."
	if endsSentence {
		return nil
	}
	return b
}

// byBareTitle returns the block of a run-in title that starts a line or a sentence, and no element.
func (p *Page) byBareTitle(n *dom.Node, at place) *Block {
	if n.Parent.IsInline() || !p.isStyled(n) || isTeX(n) {
		return nil
	}
	before := n.PreviousShown()
	afterDisplay := before != nil && before.IsElement() && p.isDisplay(before)
	startsLine := before == nil || !p.IsInline(before) || afterDisplay
	if !startsLine && !endsStatement(before) && (!n.Is(atom.B, atom.Strong) || p.opening(n) != "Proof.") {
		return nil
	}
	if !p.Is(n, markup.Bold|markup.Italic|markup.BlockTitle) && at.box.IsStatement() && isOneWord(p.opening(n)) {
		return nil // Within a statement, a span round one word is too little for a title.
	}
	b := p.runIn(n, n)
	if b == nil || startsLine {
		return b
	}
	// Markdown joins lines into one paragraph. Within a line, a longer title is a reference or a work's.
	ownSourceLine := strings.HasSuffix(strings.TrimRight(before.Data, " \t"), "\n")
	bareProof := argues(b) && strings.Count(p.opening(n), " ") <= 1
	if !bareProof && !ownSourceLine {
		return nil
	}
	return b
}

// isTeX recognises the span around a formula, which most spans are.
func isTeX(n *dom.Node) bool {
	text, _ := n.OnlyText()
	return strings.HasPrefix(text, `\`) || strings.HasPrefix(text, "$")
}

// endsStatement reports whether n is a text that ends with a sentence or a displayed formula.
func endsStatement(n *dom.Node) bool {
	if !n.IsText() {
		return false
	}
	text := strings.TrimRightFunc(n.Data, unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(text)
	endsEnvironment := last == '}' && strings.HasSuffix(text[:strings.LastIndexByte(text, '{')+1], `\end{`)
	return isFullStop(last) || endsEnvironment || strings.HasSuffix(text, "$$") || strings.HasSuffix(text, `\]`)
}

// runIn returns the block that starts with n, if head is a title and not the start of a sentence.
func (p *Page) runIn(n, head *dom.Node) *Block {
	text := p.headText(head, 120)
	title, ok := markup.ReadTitle(text)
	if first, _, longer := strings.Cut(text, ", and "); !ok && longer && strings.HasPrefix(p.textAfter(head), " (") {
		title, ok = markup.ReadTitle(first) // "Definition, and a warning (source)."
	}
	if !ok || p.isReference(head, n) {
		return nil
	}
	isField := markup.GoesOn(text) && head.IsEmphasis() && title.Kind != markup.Proof // "role:", "notation:"
	name, rest := markup.CutName(text)
	isCitation := name != "" && rest == "" && markup.IsStatement(title.Kind) // "(Lemma 2)"
	if isField || isCitation || startsSentence(title, p.textAfter(p.lastOfHead(head))) {
		return nil
	}
	b := &Block{Node: n, End: n.End, Kind: title.Kind, Head: head, runIn: true}
	b.titleSays = markup.IsStep(b.Kind) && strings.TrimFunc(title.Rest, isPunctuation) != ""
	b.allTitle = title.IsSentence()
	return b
}

// startsSentence reports whether what looks like a title is only the first words of what follows it.
func startsSentence(title markup.Title, after string) bool {
	if title.IsClosed() {
		return false
	}
	first, _ := utf8.DecodeRuneInString(after)
	sameWord := unicode.IsLetter(first)
	name, after := markup.CutName(after)
	if title.Named { // a name is at home in a sentence, so it takes a sign to make it a title
		return !markup.SetsOff(after)
	}
	item := len(name) <= len("(iii)") && name != "" // "(a) if …"
	goesOn := markup.GoesOn(after) && !item
	return sameWord || goesOn
}

// textAfter returns the start of what follows an inline element on its line.
func (p *Page) textAfter(n *dom.Node) string {
	for n.NextSibling == nil && n.Parent.IsInline() {
		n = n.Parent
	}
	if next := n.NextSibling; next != nil && next.IsText() && !next.IsBlank() {
		return next.Data
	}
	if next := n.NextShown(); next != nil && p.IsInline(next) {
		return " " + p.opening(next)
	}
	return ""
}

// wrapsParagraph reports whether n is one of the wrappers that some generators give every paragraph.
func (p *Page) wrapsParagraph(n *dom.Node) bool {
	if p.Is(n, markup.Paragraph) {
		return true
	}
	wraps := func(n *dom.Node) bool {
		return n != nil && isBareDiv(n) && n.FirstShown() != nil && n.FirstShown().NextShown() == nil
	}
	return wraps(n) && wraps(n.NextShown())
}

func isBareDiv(n *dom.Node) bool { return n.DataAtom == atom.Div && n.Class == "" && !n.Styled }

// isFrame reports whether an element sets its paragraphs off from the running text.
func (p *Page) isFrame(n *dom.Node) bool {
	if n.Is(atom.Blockquote, atom.Aside, atom.Figure, atom.Fieldset, atom.Li, atom.Dd) {
		return true
	}
	if !n.Is(atom.Div, atom.Section) || p.Is(n, markup.Layout|markup.Paragraph) || layoutIDs[n.ID] {
		return false
	}
	const most = 12 // paragraphs; more are a chapter's
	paragraphs := 0
	for child := range n.Children() {
		if !child.IsBlank() && !p.IsInline(child) {
			paragraphs++
		}
	}
	groupsSome := paragraphs > 1 && n.PreviousShown() != nil // of the text, and not all of it
	setOff := n.Class != "" || n.Styled || groupsSome
	return setOff && paragraphs <= most
}
