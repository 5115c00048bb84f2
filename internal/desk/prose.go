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

var editMarks = strings.NewReplacer("[-", "<del>", "-]", "</del>", "{+", "<ins>", "+}", "</ins>")

// diffMarks matches a deletion or an insertion in a diff of one line.
var diffMarks = regexp.MustCompile(`\[-.*?-\]|\{\+.*?\+\}`)

// diffLine is for a diff of one line. It starts a few words before the first mark, so that a row has room for that.
func diffLine(line string) template.HTML {
	const lead = 4
	if first := diffMarks.FindStringIndex(line); first != nil {
		if words := strings.SplitAfter(line[:first[0]], " "); len(words) > lead+1 {
			line = "… " + strings.Join(words[len(words)-lead:], "") + line[first[0]:]
		}
	}
	return template.HTML(diffMarks.ReplaceAllStringFunc(template.HTMLEscapeString(line), func(mark string) string {
		return editMarks.Replace(mark[:2]) + mark[2:len(mark)-2] + editMarks.Replace(mark[len(mark)-2:])
	}))
}

// delimited writes a page's formula as a note would have it, where an environment alone is prose.
func delimited(formula tex.Piece) string {
	if formula.Display {
		return `\[` + formula.TeX() + `\]`
	}
	return `\(` + formula.TeX() + `\)`
}
