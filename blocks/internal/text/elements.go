package text

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

func (w *writer) children(parent *dom.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		w.node(n)
	}
}

func (w *writer) node(n *dom.Node) {
	w.reach(n.Pos)
	switch {
	case w.page.Visibility(n) == markup.Unread:
	case !w.page.IsText(n):
		w.children(n) // The author may have marked a block in it.
	case n.IsText():
		w.prose(n.Data)
	case !n.IsElement():
	case w.page.Is(n, markup.Formula):
		w.formula(n)
	default:
		inTitle := w.inTitle
		if b := w.page.Innermost(n); b != nil && b.Head == n || n.DataAtom == atom.Figcaption {
			w.inTitle = true
		}
		w.withEmphasis(n)
		w.inTitle = inTitle
		if w.oneLine && n.IsInline() {
			w.ends[n.Pos] = len(w.out)
		}
	}
}

func (w *writer) withEmphasis(n *dom.Node) {
	depth := len(w.wanted)
	if w.page.Is(n, markup.Bold) && !w.inCode {
		w.wanted = append(w.wanted, "**")
	}
	if w.page.Is(n, markup.Italic) && !w.inCode {
		w.wanted = append(w.wanted, "*")
	}
	if len(w.wanted) > depth && !w.inTitle {
		w.setOff = append(w.setOff, n)
	}
	if w.page.Is(n, markup.Numbering|markup.Caption) || n.Rank() > 0 {
		w.numbered = append(w.numbered, n)
	}
	switch {
	case w.page.Is(n, markup.NoteMark):
		w.noteMark(n)
	case w.page.Is(n, markup.Counted):
		w.counted(n)
	case w.page.Is(n, markup.InlineNote):
		w.part(space)
		w.enclosed("[footnote: ", func() { w.children(n) }, "]")
	case n.IsImage(), n.Is(atom.Svg, atom.Canvas, atom.Video):
		w.figure(n)
	case n.IsInline() && w.page.Is(n, markup.SetApart):
		w.part(space)
		w.inline(n)
		w.part(space)
	case n.IsInline():
		w.inline(n)
	default:
		w.block(n)
	}
	w.wanted = w.wanted[:depth]
}

// inline writes an element that is a part of a line.
func (w *writer) inline(n *dom.Node) {
	content := func() { w.children(n) }
	switch {
	case n.DataAtom == atom.Script, n.FirstChild == nil:
	case n.DataAtom == atom.A:
		w.link(n)
	case n.IsBlank(), w.inCode:
		content()
	case n.DataAtom == atom.Sub:
		w.enclosed("_{", content, "}")
	case n.DataAtom == atom.Sup && isLinkedNumber(n):
		w.noteMark(n)
	case n.DataAtom == atom.Sup:
		w.enclosed("^{", content, "}")
	case n.DataAtom == atom.Q:
		w.enclosed("“", content, "”")
	case n.Is(atom.S, atom.Del, atom.Strike):
		w.styled("~~", content)
	case n.Is(atom.Code, atom.Kbd, atom.Samp, atom.Tt):
		w.inCode = true
		w.enclosed("`", content, "`")
		w.inCode = false
	case n.Styled && strings.Contains(n.Get("style"), "overline"), n.HasClass("overline"):
		w.enclosed(`\(\overline{`, content, `}\)`)
	default:
		content()
	}
}

// isLinkedNumber recognises a footnote's mark that only its shape gives away: <sup><a href="#…">1</a></sup>.
func isLinkedNumber(sup *dom.Node) bool {
	link := sup.FirstShown()
	if link == nil || link.DataAtom != atom.A || link.NextShown() != nil || !strings.HasPrefix(link.Get("href"), "#") {
		return false
	}
	return strings.Trim(link.AllText(), "0123456789[]*† ") == ""
}

// link writes the address of another site, which is part of what a block says. That of a
// cross-reference is a citation instead.
func (w *writer) link(n *dom.Node) {
	address := strings.TrimSpace(n.Get("href"))
	first := n.FirstShown()
	switch {
	case address == "" || n.IsBlank():
		w.children(n)
	case address[0] == '#' && first != nil && first.DataAtom == atom.Sup && first.NextShown() == nil:
		w.noteMark(n)
	case !strings.Contains(address, ":") && !strings.HasPrefix(address, "//"), !w.page.Addresses.Resolve(address).External:
		w.links = append(w.links, n)
		w.children(n)
	case w.inCode || w.holdsBlock(n):
		w.children(n)
	default:
		w.enclosed("[", func() { w.children(n) }, "]("+address+")")
	}
}

func (w *writer) noteMark(n *dom.Node) {
	w.write("[^")
	w.appendVolatile(strings.Trim(strings.Join(strings.Fields(lex.Normalize(n.AllText())), " "), "[]"))
	w.out = append(w.out, ']')
}

// counted writes the number of an equation, or the marker that a generator gives an item.
func (w *writer) counted(n *dom.Node) {
	number := w.page.Line(n, 40)
	if number == "" {
		return
	}
	if next := n.NextShown(); next != nil && (n.PreviousShown() == nil || w.glued) {
		w.marker(number + " ")
		return
	}
	if !w.oneLine && len(w.out) > 0 {
		w.gap = space // The number stays on the line of its display.
	}
	w.marker(number)
	w.glued = false
	w.part(space)
}

// block writes an element that has lines of its own.
func (w *writer) block(n *dom.Node) {
	switch n.DataAtom {
	case atom.Br:
		w.lineBreak()
		return
	case atom.Ol, atom.Ul:
		w.list(n)
		return
	}
	w.part(newParagraph)
	switch {
	case w.page.Is(n, markup.Listing):
		w.listing(n)
	case n.DataAtom == atom.Table:
		w.table(n)
	case n.Rank() > 0 && w.holdsText(n) && !w.oneLine:
		w.marker(strings.Repeat("#", n.Rank()) + " ")
		w.onOneLine(func() { w.children(n) })
	case w.page.Is(n, markup.BlockTitle) && w.inTitle && w.holdsText(n):
		w.writeGap()
		w.glued = true
		w.onOneLine(func() { w.children(n) })
	case n.DataAtom == atom.Blockquote && !w.oneLine && w.holdsText(n) && !w.holdsBlock(n):
		w.marker("> ")
		w.indented("> ", func() { w.children(n) })
	default:
		w.children(n)
	}
	if w.isPlainFooter(n) || n.DataAtom == atom.Summary && markup.IsFoldLabel(w.page.Line(n, 80)) {
		w.layout = append(w.layout, n)
	}
	w.part(newParagraph)
}

func (w *writer) lineBreak() {
	if w.inDisplay {
		w.part(space)
	} else {
		w.part(newLine)
	}
}

func (w *writer) onOneLine(write func()) {
	oneLine := w.oneLine
	w.oneLine = true
	write()
	w.oneLine, w.glued = oneLine, false
}

func (w *writer) indented(prefix string, write func()) {
	outer := w.prefix
	w.prefix += prefix
	write()
	w.prefix, w.glued = outer, false
}

func (w *writer) holdsText(n *dom.Node) bool { return w.page.Line(n, 1) != "" }

// isPlainFooter reports whether n is the footer of a page or a section, with no mathematics of its own.
func (w *writer) isPlainFooter(n *dom.Node) bool {
	return n.DataAtom == atom.Footer && w.page.Innermost(n).IsSection() &&
		!slices.ContainsFunc(w.page.Blocks, func(b *outline.Block) bool { return !b.IsSection() && n.Holds(b.Node) })
}

// holdsBlock reports whether a block starts with n or within it.
func (w *writer) holdsBlock(n *dom.Node) bool {
	blocks := w.page.Blocks
	i, _ := slices.BinarySearchFunc(blocks, n.Pos, func(b *outline.Block, pos int) int { return b.Node.Pos - pos })
	return i < len(blocks) && blocks[i].Node.Pos < n.End
}

// listing writes code with its lines and its indents.
func (w *writer) listing(n *dom.Node) {
	var code strings.Builder
	for pos := n.Pos; pos < n.End; pos++ {
		switch inner := &w.page.Nodes[pos]; {
		case !w.page.IsText(inner):
		case w.page.Is(inner, markup.Formula) && inner.DataAtom == atom.Code && inner.Parent == n:
			w.node(inner)
			return
		case w.page.Is(inner, markup.Formula):
			code.WriteString(outline.Delimited(w.page.Formula(inner).TeX, false))
		case inner.IsText():
			code.WriteString(inner.Data)
		case inner.DataAtom == atom.Br, inner.DataAtom == atom.Div && !strings.HasSuffix(code.String(), "\n"):
			code.WriteByte('\n')
		}
	}
	text := strings.TrimRight(strings.TrimLeft(lex.Normalize(code.String()), "\n"), " \t\n")
	if text == "" {
		return
	}
	fence, wanted := "```", w.wanted
	for strings.Contains(text, fence) {
		fence += "`"
	}
	w.wanted = nil
	w.write(fence)
	for line := range strings.SplitSeq(text+"\n"+fence, "\n") {
		w.out = append(w.out, '\n')
		w.appendVolatile(w.prefix)
		w.out = append(w.out, strings.TrimRight(line, " \t")...)
	}
	w.wanted = wanted
}
