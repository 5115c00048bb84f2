package blocks_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

const wheels = `<h1>Wheels</h1><p>We begin.</p><h2>2.1 The rim of a $\K$-wheel</h2>
<div class="lemma"><p><b>Lemma 1.</b> If it is <em>round</em>, then $$r = 1$$ and:</p><ol><li>it rolls;</li><li>it is round.</li></ol>
<div class="proof">Look.</div></div><h2>2.2 The rim of a wheel</h2><p>See <a href="https://example.com/a">the book</a> for more.</p>`

func TestAllOfAPagesTextLiesInSomeBlock(t *testing.T) {
	page := scan(t, "p.html", wheels)
	var got []string
	for _, passage := range page.Passages(nil) {
		got = append(got, fmt.Sprint(strings.TrimPrefix(page.Blocks[passage.Block].Key, "w/p/"), ": ", passage.Text))
	}
	want := []string{
		"page: # Wheels", "page: We begin.", `the-rim-of-a-wheel: ## 2.1 The rim of a $\K$-wheel`,
		"lemma-1: **Lemma 1.** If it is *round*, then", "lemma-1: $$r = 1$$", "lemma-1: and:", "lemma-1: 1. it rolls;", "lemma-1: 2. it is round.",
		"lemma-1.proof: Look.", "the-rim-of-a-wheel_2: ## 2.2 The rim of a wheel", "the-rim-of-a-wheel_2: See [the book](https://example.com/a) for more.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if b := page.Blocks[0]; b.Kind != blocks.WholePage || b.Title != "Wheels" || b.Href() != "p.html" {
		t.Errorf("the page's own block is %+v", b)
	}
	if got := listing(scan(t, "p.html", `<p><b>Lemma.</b> So.</p><h2>Page</h2>`)); got != "lemma p/lemma-1, section p/page" {
		t.Errorf("a page with no text of its own has %s", got)
	}
}

func TestAPassageChangesOnlyWithItsOwnText(t *testing.T) {
	before, after := scan(t, "p.html", wheels), scan(t, "p.html", strings.NewReplacer("rolls", "slides", "<ol>", `<ol start="4">`).Replace(wheels))
	for i, passage := range after.Passages(nil) {
		if changed := passage.Hash != before.Passages(nil)[i].Hash; changed != strings.Contains(passage.Text, "slides") {
			t.Errorf("%q: changed is %v", passage.Text, changed)
		}
	}
}

func TestPassageWith(t *testing.T) {
	page := scan(t, "p.html", wheels)
	for quote, want := range map[string]any{
		"is round, THEN":         "**Lemma 1.** If it is *round*, then",
		`\(r=1\)`:                "$$r = 1$$",
		"rolls;\nit is":          "1. it rolls;",
		"See the book for more.": "See [the book](https://example.com/a) for more.",
		"it is round":            blocks.ErrQuoteRepeated,
		"it is flat":             blocks.ErrQuoteAbsent,
		" … ":                    blocks.ErrQuoteAbsent,
	} {
		got, err := page.PassageWith(page.Blocks[0], quote)
		if wanted, isError := want.(error); isError && !errors.Is(err, wanted) || !isError && got.Text != want {
			t.Errorf("%q gives %q, %v; want %v", quote, got.Text, err, want)
		}
	}
	if _, err := page.PassageWith(page.Blocks[2], "Look"); err == nil {
		t.Error("a statement has its proof's words")
	}
}

func TestABodyIsTheSameUnderAnyTitle(t *testing.T) {
	page := scan(t, "p.html", `<p><b>Lemma 1</b> (Round wheels). It rolls.</p><h3>Statement</h3><p>It rolls.</p><h3>Next</h3><p>Claim 2: It rolls.</p>`)
	for _, b := range page.Blocks {
		if b.IsStatement() && (page.Body(b) != "It rolls." || b.BodyHash != page.Blocks[0].BodyHash) {
			t.Errorf("%s has the body %q", b.Key, page.Body(b))
		}
	}
}
