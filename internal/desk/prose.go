package desk

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// Text becomes HTML in this file alone. Each function shows tags as text, and loads nothing.

// markdown is for a comment or a note.
func markdown(text string) template.HTML {
	// A comment keeps its line ends, as on GitHub, but a displayed formula has ended its line already.
	return template.HTML(strings.ReplaceAll(notes.HTML(text), "\\]</span>\n", `\]</span>`))
}

// plain is for a title or a subject.
func plain(text string) template.HTML { return template.HTML(notes.PlainHTML(text)) }

var backticked = regexp.MustCompile("`([^`]+)`")

// advice is for a message of cg's, whose commands it sets as code.
func advice(text string) template.HTML {
	return template.HTML(backticked.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}

// passage is for the words of a page, whose formulas may be delimited in ways that a note's may not.
func passage(text string) template.HTML { return template.HTML(notes.HTML(asNote(text))) }

func asNote(text string) string {
	var out strings.Builder
	for piece := range tex.Pieces(tex.WithoutLabels(text)) {
		if piece.Formula {
			out.WriteString(delimited(piece))
		} else {
			out.WriteString(piece.Text)
		}
	}
	return out.String()
}

// diff is for a passage that has changed.
func diff(c notes.Change) template.HTML { return template.HTML(c.HTML()) }

// delimited writes a page's formula as a note would have it, where an environment alone is prose.
func delimited(formula tex.Piece) string {
	if formula.Display {
		return `\[` + formula.TeX() + `\]`
	}
	return `\(` + formula.TeX() + `\)`
}
