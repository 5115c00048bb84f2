package markdown

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/notes"
)

// WithDollars returns a comment with GitHub's forms of a formula written as people write them,
// for the author to edit. If that would read differently, it returns the comment as it is.
func WithDollars(markdown string) string {
	var out strings.Builder
	for _, s := range notes.Segments(markdown) {
		fenced, isFence := strings.CutPrefix(s.Source, "```math")
		switch {
		case s.Kind == notes.InlineFormula && strings.HasPrefix(s.Source, "$`"):
			out.WriteString("$" + s.TeX + "$")
		case s.Kind == notes.DisplayFormula && isFence:
			out.WriteString("$$" + strings.TrimSuffix(fenced, "```") + "$$")
		default:
			out.WriteString(s.Source)
		}
	}
	same := func(a, b notes.Segment) bool {
		return a.Kind == b.Kind && strings.TrimSpace(a.TeX) == strings.TrimSpace(b.TeX)
	}
	if slices.EqualFunc(notes.Segments(markdown), notes.Segments(out.String()), same) {
		return out.String()
	}
	return markdown
}
