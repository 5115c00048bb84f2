package text

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// prose writes a text of the page, which may have TeX in it. A display gets a paragraph of its own.
func (w *writer) prose(s string) {
	s = lex.Normalize(s)
	plain := !strings.Contains(s, "%") && !strings.Contains(s, "$$") && !strings.Contains(s, `\[`) && !strings.Contains(s, `\begin`)
	switch {
	case w.inCode, plain && !w.inDisplay:
		w.words(s)
	case w.inDisplay:
		w.linesWithComments(s)
		w.inDisplay = !strings.Contains(s, "$$") && !strings.Contains(s, `\]`)
	default:
		for piece := range tex.Pieces(s) {
			w.piece(piece)
		}
	}
}

func (w *writer) piece(piece tex.Piece) {
	switch {
	case piece.Display && !w.inDisplay:
		w.display(withoutComments(piece.Text))
	case strings.HasPrefix(piece.Text, `\(`) && piece.Formula:
		w.words(withoutComments(piece.Text))
	case piece.Formula, w.inDisplay:
		w.linesWithComments(piece.Text) // Two prices look like a formula too, so nothing is cut.
	case strings.Contains(piece.Text, "$$"), strings.Contains(piece.Text, `\[`):
		w.linesWithComments(piece.Text)
		w.inDisplay = true
	default:
		w.words(piece.Text)
	}
}

// linesWithComments is words for what may be TeX. It keeps the end of each line that may have a comment.
func (w *writer) linesWithComments(s string) {
	for line := range strings.Lines(s) {
		w.words(line)
		if commentIn(line) >= 0 && strings.HasSuffix(line, "\n") {
			w.part(newLine)
		}
	}
}

// withoutComments returns a formula as TeX reads it. A % on the last line stays, since pages write "50%" there.
func withoutComments(formula string) string {
	if !strings.Contains(formula, "%") {
		return formula
	}
	var out strings.Builder
	for line := range strings.Lines(formula) {
		at := commentIn(line)
		if at < 0 || !strings.HasSuffix(line, "\n") {
			out.WriteString(line)
			continue
		}
		out.WriteString(line[:at])
		if name := strings.TrimRightFunc(line[:at], isLetter); len(name) < at && strings.HasSuffix(name, `\`) {
			out.WriteByte(' ') // The comment ended the name of a command.
		}
	}
	return out.String()
}

func isLetter(r rune) bool { return r < 128 && lex.IsLetter(byte(r)) }

func commentIn(line string) int {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '%':
			return i
		}
	}
	return -1
}

func (w *writer) display(formula string) {
	wanted := w.wanted
	w.wanted = nil
	w.part(newParagraph)
	w.words(formula)
	w.part(newParagraph)
	w.wanted = wanted
}

// formula writes an element that stands for one.
func (w *writer) formula(n *dom.Node) {
	f := w.page.Formula(n)
	text := outline.Delimited(strings.TrimSpace(withoutComments(lex.Normalize(f.TeX))), f.Display)
	if f.TeX == "" {
		if n.FirstShown() == nil {
			return
		}
		text = "[unreadable formula " + w.fingerprint(n) + "]"
	}
	if f.Display {
		w.display(text)
	} else {
		w.words(text)
	}
}

// shapeAttributes are those that decide what a drawing or a rendered formula looks like.
var shapeAttributes = words.Set("d points x y x1 y1 x2 y2 cx cy r rx ry transform data-c data-mml-node mathvariant notation")

// fingerprint stands in the text for an element that cannot be read, so that a change to it changes the hash.
func (w *writer) fingerprint(n *dom.Node) string {
	var shape []byte
	for pos := n.Pos + 1; pos < n.End; pos++ {
		inner := &w.page.Nodes[pos]
		if inner.IsText() || inner.IsElement() {
			shape = append(append(shape, strings.TrimSpace(inner.Data)...), 0)
		}
		if inner.Namespace == "" {
			shape = append(shape, inner.Class...)
		}
		for _, a := range inner.Attr {
			if shapeAttributes[a.Key] {
				shape = append(shape, a.Key+"="+strings.Join(strings.Fields(a.Val), " ")...)
			}
		}
	}
	return shortSum(shape)
}

// figure writes a mark for a picture: ![what it shows](its file).
func (w *writer) figure(n *dom.Node) {
	if w.holdsBlock(n) {
		w.children(n)
		return
	}
	description := cmp.Or(n.Get("alt"), n.Get("aria-label"), n.Get("title"))
	file := strings.TrimSpace(cmp.Or(n.Get("src"), n.Get("data")))
	switch {
	case n.DataAtom == atom.Svg && (w.inTitle || isIcon(n)):
		return
	case n.DataAtom == atom.Svg:
		description = cmp.Or(description, w.labelsIn(n))
		file = "drawing:" + w.fingerprint(n)
	case strings.HasPrefix(file, "data:"):
		file = "data:" + shortSum([]byte(file))
	case !strings.Contains(file, "//"):
		// Without its leading dots the name survives a move of the page, and on a static site a query only defeats caches.
		file, _, _ = strings.Cut(strings.TrimLeft(file, "./"), "?")
	}
	w.write("![")
	w.appendVolatile(strings.Join(strings.Fields(cmp.Or(description, "figure")), " "))
	before, counted, after := markup.CutCountedFile(file)
	w.out = append(w.out, "]("+before...)
	w.appendVolatile(counted)
	w.out = append(w.out, after+")"...)
}

func isIcon(svg *dom.Node) bool {
	first := svg.FirstShown()
	return first == nil || first.Data == "use" && first.NextShown() == nil || strings.Contains(svg.Class, "icon") || svg.Get("width") == "0"
}

// labelsIn returns the words and formulas of a drawing.
func (w *writer) labelsIn(svg *dom.Node) string {
	const enough = 600
	if labels := w.page.Line(svg, enough); labels != "" {
		return "figure: " + labels
	}
	return ""
}
