package notes

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/worddiff"
)

// A Change is the difference between a text that a note was written for and today's: that of
// its block, or of something that the block rests on. The texts are Markdown with TeX.
type Change struct {
	Key    string `json:"key"`
	Title  string `json:"title"`
	Href   string `json:"href,omitempty"` // It is relative to the site's root, and empty if the thing is gone.
	Before string `json:"before"`
	After  string `json:"after"`
}

// HTML returns the edits, ready to be typeset under the title and styled by assets.DiffCSS.
// It returns "" if there is nothing to see.
func (c Change) HTML() string { return worddiff.HTML(c.Title, c.renumbered(), c.After) }

// Diff returns the edits on one line, as [-gone-]{+new+}, with formulas as TeX.
func (c Change) Diff() string {
	return worddiff.Diff(worddiff.WithoutMarkup(c.renumbered()), worddiff.WithoutMarkup(c.After))
}

// PlainDiff is Diff for a terminal or a row, with formulas spelt in Unicode. Where that would hide the edit, they stay TeX.
func (c Change) PlainDiff() worddiff.Line {
	before := worddiff.WithoutMarkup(c.renumbered())
	after := worddiff.WithoutMarkup(c.After)
	if line := worddiff.LineOf(Plain(before), Plain(after)); line != nil {
		return line
	}
	return worddiff.LineOf(before, after)
}

// MarshalJSON adds the HTML, which is what the page's script shows.
func (c Change) MarshalJSON() ([]byte, error) {
	type fields Change
	return json.Marshal(struct {
		fields
		HTML string `json:"html"`
	}{fields(c), c.HTML()})
}

// titleNumber matches the start of "**Lemma 2.3" or of "## 2.3 Trees", and captures what is before the number.
var titleNumber = regexp.MustCompile(`^([#* ]+\pL*\s*|\pL+\s+)\d+(?:\.\d+)*`)

// renumbered returns the earlier text with today's number in its title, since a new number is no change.
func (c Change) renumbered() string {
	was := titleNumber.FindStringSubmatch(c.Before)
	is := titleNumber.FindStringSubmatch(c.After)
	if was == nil || is == nil || was[1] != is[1] || !strings.Contains(c.Title, strings.TrimLeft(is[0], "#* ")) {
		return c.Before
	}
	return is[0] + c.Before[len(was[0]):]
}
