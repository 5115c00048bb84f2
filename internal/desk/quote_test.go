package desk

import (
	"strings"
	"testing"
)

func TestAQuoteIsMarkedInItsBlock(t *testing.T) {
	const block = "A set is *très épais* if $v \\ne 0$ for all.\n\n1. One more.\n2. One <b>less</b>."
	formula := `<span class="cg-math">\(v \ne 0\)</span>`
	for quote, want := range map[string]string{
		"set is très":              "A <mark>set is </mark><em><mark>très</mark> épais</em>",
		`épais if $v\ne 0$ for`:    "<mark>épais</mark></em><mark> if </mark><mark>" + formula + "</mark><mark> for</mark> all",
		"all.\n\nOne more":         "<mark>all.</mark></p>\n<ol>\n<li><mark>One more</mark>.",
		"Definition 2. A set":      "<p><mark>A set</mark> is",
		"<b>less":                  "One &lt;<mark>b&gt;less</mark>&lt;/b&gt;",
		"One":                      "",
		"words that are not there": "",
		"":                         "",
	} {
		got := string(withQuote(passage(block), markdown(quote), "Definition 2"))
		if !strings.Contains(got, want) || want == "" && strings.Contains(got, "<mark>") {
			t.Errorf("%q gives %s", quote, got)
		}
	}
}

func FuzzMarkingAQuoteChangesNoText(f *testing.F) {
	f.Add("A set is *très épais* if $v \\ne 0$.\n\n1. One <b>less</b>.", "épais if $v\\ne 0$")
	f.Add("| a | b |\n|---|---|\n| c | d |", "b c")
	f.Fuzz(func(t *testing.T, block, quote string) {
		plain, _, _ := textRuns(passage(block))
		marked, _, _ := textRuns(withQuote(passage(block), markdown(quote), ""))
		if plain != nil && strings.Join(strings.Fields(plain.Text()), "") != strings.Join(strings.Fields(marked.Text()), "") {
			t.Errorf("%q became %q", plain.Text(), marked.Text())
		}
	})
}
