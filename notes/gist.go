package notes

import (
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// gistLength is more than any row of a list has room for, in bytes.
const gistLength = 300

// Gist returns the start of a Markdown text on one line, without its markup and without what it
// quotes. Formulas stay as TeX, and none is cut in two. PlainHTML and Plain show the result.
func Gist(markdown string) string {
	page, err := goquery.NewDocumentFromReader(strings.NewReader(HTML(markdown)))
	if err != nil {
		return ""
	}
	page.Find("blockquote").Remove()
	var line strings.Builder
	for _, s := range Segments(page.Text()) {
		if line.Len() > gistLength {
			return phrase.Line(line.String(), line.Len()) + " …"
		}
		if s.IsFormula() {
			line.WriteString(`\(` + strings.TrimSpace(s.TeX) + `\)`)
			continue
		}
		line.WriteString(s.Source)
		if len(s.Source) > gistLength {
			return phrase.Line(line.String(), line.Len()-len(s.Source)+gistLength)
		}
	}
	return phrase.Line(line.String(), line.Len())
}

// Plain spells the formulas of a title or a gist in ordinary characters, for where nothing is typeset.
func Plain(text string) string {
	var out strings.Builder
	for _, s := range Segments(text) {
		if s.IsFormula() {
			out.WriteString(tex.Unicode(s.TeX))
		} else {
			out.WriteString(s.Source)
		}
	}
	return out.String()
}
