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

// passage is for the words of a page. Its lines become paragraphs of the one that it stands in.
func passage(text string) template.HTML {
	var html strings.Builder
	for piece := range tex.Pieces(tex.WithoutLabels(text)) {
		if piece.Formula {
			html.WriteString(notes.PlainHTML(delimited(piece)))
		} else {
			html.WriteString(strings.ReplaceAll(template.HTMLEscapeString(piece.Text), "\n", `<span class="break"> </span>`))
		}
	}
	return template.HTML(html.String())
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

// firstWords returns as much of a passage as one line can show.
func firstWords(text string) string {
	var line strings.Builder
	for piece := range tex.Pieces(text) {
		if piece.Display || line.Len() > lineWidth {
			break
		}
		line.WriteString(piece.Text)
	}
	return strings.Join(strings.Fields(line.String()), " ")
}

// lineWidth is more than any line of a list has room for, in bytes.
const lineWidth = 200
