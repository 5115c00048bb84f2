package guess

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestKeys(t *testing.T) {
	statement := func(id, title string) string {
		return `<div class="theorem" id="` + id + `"><h3>` + title + `</h3><p>The text of ` + id + `.</p></div>`
	}
	const proof = `<div class="proof"><ol><li id="step-1">First.</li><li id="step-2">Second.</li></ol></div>`
	var pages []*blocks.Page
	for path, body := range map[string]string{
		"trees-2026/a.html":            statement("def-thick", "Definition") + statement("thm-main-estimate", "Theorem") + proof,
		"trees-2026/b.html":            statement("def-borel", "Definition") + statement("lem-b", "Lemma (Bruhat cells)") + statement("lem-normal", "Lemma") + proof,
		"rings/nodes/Q1/L1/proof.html": `<h2>Caveats</h2><p>None.</p>`,
		"rings/nodes/Q1/L2/proof.html": `<h2>Caveats</h2><p>Some.</p>`,
		"rings/a.html":                 statement("def-thick", "Definition") + statement("def-ideal", "Definition"),
	} {
		dir, _, _ := strings.Cut(path, "/")
		s, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: strings.TrimSuffix(dir, "-2026"), Dir: dir})
		cgtest.Must(t, err)
		p, err := s.Scan(path, []byte(cgtest.Page(body)))
		cgtest.Must(t, err)
		pages = append(pages, p)
	}
	index := blocks.NewIndex(pages, nil)

	for _, c := range []struct{ why, old, page, want string }{
		{"a slip", "trees/def-thik", "", "trees/def-thick"},
		{"other punctuation", "trees/def_Thick", "", "trees/def-thick"},
		{"the folder for the workspace", "trees-2026/def-thick", "", "trees/def-thick"},
		{"a page in the key", "trees/a/def-thick", "", "trees/def-thick"},
		{"a link for a key", "trees-2026/b.html#step-2", "", "trees/b/step-2"},
		{"a longer id, and not its proof", "trees/thm-main", "", "trees/thm-main-estimate"},
		{"a label that was cut", "trees/thm-main-esti", "", "trees/thm-main-estimate"},
		{"a proof", "trees/lem-normal-proof", "", "trees/lem-normal.proof"},
		{"another kind", "trees/prop-normal", "", "trees/lem-normal"},
		{"words of the title", "trees/lem-bruhat", "", "trees/lem-b"},
		{"moved to another workspace", "trees/def-ideal", "", "rings/def-ideal"},
		{"no workspace", "def-borel", "", "trees/def-borel"},
		{"a step of any page", "trees/step-1", "", "trees/a/step-1 trees/b/step-1"},
		{"a step of a named page", "trees/step-1", "https://example.org/trees-2026/b.html", "trees/b/step-1"},
		{"the one of its kind on the page", "trees/def-span", "b.html", "trees/def-borel"},
		{"the kind alone", "trees/def-span", "", ""},
		{"another number", "trees/step-7", "b.html", ""},
		{"a step of a page that is gone", "trees/old/c/step-1", "old/c.html", ""},
		{"a folder that moved", "rings/nodes/L2/proof/caveats", "", "rings/nodes/Q1/L2/proof/caveats"},
		{"a folder that went, among its like", "rings/nodes/L3/proof/caveats", "", ""},
		{"no key", "area/docs", "", ""},
		{"no id", "trees/", "", ""},
	} {
		if got := strings.Join(Keys(index, c.old, []string{c.page}), " "); got != c.want {
			t.Errorf("%s: %s gives %q, want %q", c.why, c.old, got, c.want)
		}
	}
}
