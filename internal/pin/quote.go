package pin

import (
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// PassageWith returns the passage of a block in which a quote starts. A nil b stands for the whole page.
// The quote may have the page's macros as the author wrote them, or spelt out as in a reader's selection.
func (s *Site) PassageWith(page *blocks.Page, b *blocks.Block, quote string) (blocks.Passage, error) {
	asWritten, err := page.PassageWith(b, quote)
	speltOut, other := passageSpeltOut(page.Passages(b), s.Macros(page.Path), quote)
	switch {
	case errors.Is(other, blocks.ErrQuoteAbsent):
		return asWritten, err
	case errors.Is(err, blocks.ErrQuoteAbsent):
		return speltOut, other
	case err != nil, other != nil, asWritten != speltOut:
		return blocks.Passage{}, blocks.ErrQuoteRepeated
	}
	return asWritten, nil
}

// passageSpeltOut looks for a quote on a page that is made of the passages, with their macros expanded.
func passageSpeltOut(all []blocks.Passage, macros tex.Macros, quote string) (blocks.Passage, error) {
	var text strings.Builder
	var starts []int
	for _, p := range all {
		starts = append(starts, text.Len())
		text.WriteString(portable(expanded(p.Text, macros)) + "\n\n")
	}
	page := blocks.Page{Text: text.String(), Breaks: starts}
	found, err := page.PassageWith(nil, portable(quote))
	if err != nil {
		return found, err
	}
	next, _ := slices.BinarySearch(starts, found.Span.Start+1)
	return all[next-1], nil
}

func expanded(text string, macros tex.Macros) string {
	var out strings.Builder
	for piece := range tex.Pieces(text) {
		if piece.Formula {
			if formula, err := macros.Expand(piece.TeX()); err == nil {
				piece.Text = `\(` + formula + `\)`
			}
		}
		out.WriteString(piece.Text)
	}
	return out.String()
}

// GitHub refuses \operatorname, so a selection has other commands in its place.
var operatorNames = strings.NewReplacer(`\mathop{\mathrm`, `\operatorname{`, `\nolimits`, "")

// portable gives a text the same letters whether or not it was written for GitHub.
func portable(text string) string { return operatorNames.Replace(tex.WithoutLabels(text)) }
