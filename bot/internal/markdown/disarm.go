package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/notes"
)

// trigger finds, as its one group, what GitHub acts on: a mention notifies someone, and a
// reference leaves a mark in another thread. The other branches step over look-alikes.
var trigger = regexp.MustCompile(`(?i)\]\([^\s)]*\)|<https?://[^\s>]*>|&#x?[0-9a-f]+;|` +
	`(https?://github\.com/[\w.-]+/[\w.-]+/(?:issues|pull|discussions)/\d+(?:#[\w-]+)?|` +
	`(?:\\?@|&commat;)[a-z0-9][a-z0-9-]*(?:[_/][a-z0-9-]+)*|(?:\b[\w-]+/[\w.-]+)?\\?#\d+\b|\bGH-\d+\b)|` +
	`https?://\S+|[a-z0-9](?:[\w.+-]*[a-z0-9])?@[a-z0-9]+`)

var spelledAt = regexp.MustCompile(`(?i)&#0*64;|&#x0*40;`)

// disarm returns Markdown that says the same on GitHub, but notifies nobody and marks no
// other thread: mentions and references are put into code spans.
func disarm(markdown string) string {
	return rewrite(markdown, func(s notes.Segment) string { return s.Source })
}

// rewrite disarms the prose, and has spell write each formula.
func rewrite(markdown string, spell func(notes.Segment) string) string {
	var out strings.Builder
	for _, s := range notes.Segments(markdown) {
		text := s.Source
		if s.IsFormula() {
			text = spell(s)
		} else if s.Kind == notes.Prose {
			text = intoCode(spelledAt.ReplaceAllString(text, "@"))
		}
		join(&out, text)
	}
	return out.String()
}

// join appends text, keeping two code spans from running into one another.
func join(out *strings.Builder, text string) {
	if strings.HasSuffix(out.String(), "`") && strings.HasPrefix(text, "`") {
		out.WriteByte(' ')
	}
	out.WriteString(text)
}

func triggers(text string) [][]int {
	return slices.DeleteFunc(trigger.FindAllStringSubmatchIndex(text, -1), func(m []int) bool { return m[2] < 0 })
}

func intoCode(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range triggers(text) {
		join(&out, text[done:m[0]])
		if strings.HasSuffix(text[:m[0]], "$") {
			out.WriteByte(' ') // The dollar sign and the backtick would open a formula.
		}
		join(&out, "`"+html.UnescapeString(strings.ReplaceAll(text[m[0]:m[1]], `\`, ""))+"`")
		done = m[1]
	}
	join(&out, text[done:])
	return out.String()
}

func isCode(formula notes.Segment) bool {
	return strings.HasPrefix(formula.Source, "$`") || formula.Source[0] == '`' || formula.Source[0] == '~'
}

// disarmNote is disarm for the site, where GitHub's own forms of a formula become the
// usual ones: a page shows a note's text as it stands whenever its HTML is out of date.
func disarmNote(markdown string) string {
	usual := rewrite(markdown, func(s notes.Segment) string {
		switch {
		case !isCode(s):
			return s.Source
		case s.Kind == notes.InlineFormula:
			return "$" + strings.TrimSpace(s.TeX) + "$"
		}
		return "$$" + strings.TrimSpace(s.TeX) + "$$"
	})
	if slices.Equal(formulas(usual), formulas(markdown)) {
		return usual
	}
	return disarm(markdown)
}

func formulas(markdown string) (list []string) {
	for _, s := range notes.Segments(markdown) {
		if s.IsFormula() {
			list = append(list, strings.TrimSpace(s.TeX))
		}
	}
	return list
}
