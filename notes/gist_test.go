package notes_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/notes"
)

func TestAGistHasNoMarkup(t *testing.T) {
	for markdown, want := range map[string]string{
		"> a quote\n\n## Why **so**?\n\n- see [this](https://example.org)\n- and `that`": "Why so? see this and that",
		"If $a*b*c$ is _small_,\n```math\nx^2 \\le 1\n```\ncosts $5 or $6":               "If a*b*c is small, x² ≤ 1 costs $5 or $6",
		"| a | b |\n|---|---|\n| ~~1~~ | <i> |":                                          "a b 1 <i>",
	} {
		if got := notes.Plain(notes.Gist(markdown)); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}

func TestALongGistCutsNoFormula(t *testing.T) {
	gist := notes.Gist(strings.Repeat(`word $\alpha + \beta$ `, 100))
	if !strings.HasSuffix(gist, "…") || strings.Count(gist, `\(`) != strings.Count(gist, `\)`) || len(gist) > 400 {
		t.Errorf("the gist is %q", gist)
	}
}
