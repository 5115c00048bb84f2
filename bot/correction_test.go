package bot

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

func TestTheReporterIsToldOnlyTheSentencesThatChanged(t *testing.T) {
	const text = `Let $T$ be a tree. By J. König it has $\text{two leaves. Or more}$. That is all.` + "\n\nSo it goes on."
	got := tellCorrection(&site.Correction{Name: "Lemma 1", URL: "https://example.org/a.html", Edits: []pin.Edit{
		{Name: "Lemma 1", Own: true, Before: text, After: strings.Replace(text, "it has", "it often has", 1)},
		{Name: "Definition 2", Before: "A tree is connected.", After: "A tree is connected. It has an edge."},
	}}, "See the middle.")
	want := strings.Join([]string{
		"The error is corrected in Lemma 1 ([see the page](https://example.org/a.html)). Thank you for reporting it.",
		"See the middle.",
		"**Before:**", `By J. König it has $\text{two leaves. Or more}$.`,
		"**Now:**", `By J. König it often has $\text{two leaves. Or more}$.`,
		"It rests on Definition 2, which has changed.",
		"**Now:**", "It has an edge.",
	}, "\n\n")
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("One thing. Another, $a. B$. And\n\n```\nsome code. Here\n\n```")
	f.Fuzz(func(t *testing.T, text string) {
		packed := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if got := sentences(text); packed(strings.Join(got, " ")) != packed(text) {
			t.Errorf("%q is cut into %q", text, got)
		}
	})
}
