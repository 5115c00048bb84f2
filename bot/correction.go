package bot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// longestChange is how many bytes of the old and the new text a notice gives. The link has the rest.
const longestChange = 6_000

// tellCorrection says what changed: the author's words, and then the sentences that differ.
func tellCorrection(c *site.Correction, explanation string) string {
	parts := []string{fmt.Sprintf("The error is corrected in %s ([see the page](%s)). Thank you for reporting it.", c.Name, c.URL)}
	if c.URL == "" {
		parts[0] = fmt.Sprintf("The error is gone, since the author has withdrawn or replaced %s. Thank you for reporting it.", c.Name)
	}
	if explanation != "" {
		parts = append(parts, explanation)
	}
	room := longestChange
	for _, e := range c.Edits {
		before := onlyIn(e.Before, e.After)
		after := onlyIn(e.After, e.Before)
		room -= len(e.Name) + len(before) + len(after)
		if room < 0 {
			break
		}
		if !e.Own {
			parts = append(parts, "It rests on "+e.Name+", which has changed.")
		}
		if before != "" {
			parts = append(parts, "**Before:**", before)
		}
		if after != "" {
			parts = append(parts, "**Now:**", after)
		}
	}
	return strings.Join(parts, "\n\n")
}

// onlyIn returns the sentences of a text that another lacks.
func onlyIn(text, other string) string {
	others := sentences(other)
	own := slices.DeleteFunc(sentences(text), func(s string) bool { return slices.Contains(others, s) })
	return strings.Join(own, "\n\n")
}

// sentenceBreak matches a blank line, or the space between two sentences. An initial or an item's number ends none.
var sentenceBreak = regexp.MustCompile(`(\n\n)|(?:^|\p{Ll}{3}|\))[.?!]( )\p{Lu}`)

// sentences cuts Markdown between its sentences, and never within a formula or code.
func sentences(markdown string) []string {
	list := []string{""}
	for _, segment := range notes.Segments(markdown) {
		from := 0
		if segment.Kind == notes.Prose {
			for _, m := range sentenceBreak.FindAllStringSubmatchIndex(segment.Source, -1) {
				to := max(m[2], m[4])
				list[len(list)-1] += segment.Source[from:to]
				list = append(list, "")
				from = to
			}
		}
		list[len(list)-1] += segment.Source[from:]
	}
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return slices.DeleteFunc(list, func(s string) bool { return s == "" })
}
