package blocks_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// checkStatements checks that each block has a name, and that each copy and citation leads straight to a home.
func checkStatements(t rapid.TB, bodies map[string]string) {
	scanner, err := blocks.NewScanner(plainRules)
	if err != nil {
		t.Fatal(err)
	}
	var pages []*blocks.Page
	for path, body := range bodies {
		if p, _ := scanner.Scan(path, []byte(cgtest.Page(body))); p != nil {
			pages = append(pages, p)
		}
	}
	x := blocks.NewIndex(pages, nil)
	_ = x.CitationWarnings()
	if len(x.Clashes()) > 0 {
		return // The build scans such pages again, with other keys.
	}
	for b := range x.All() {
		if b.Name == "" {
			t.Errorf("%s has no name", b.Key)
		}
		for _, key := range append([]string{x.Home(b).Key}, b.Cites...) {
			if home := x.Block(key); home == nil || home.SameAs != "" {
				t.Errorf("%s leads to %s, which is no home", b.Key, key)
			}
		}
	}
}

func TestAnyPagesMakeAWholeIndex(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		`<h1>L1: Leaves</h1>`, `<h2 id="s">Ends</h2>`, `<h2>` + link("node.html", "Leaves") + `</h2>`, `<h2>Proof</h2>`, `<script src="g.js"></script>`,
		box("lemma", "", "Lemma", leaves), box("lemma", "", "Lemma 1", leaves+" So."), box("definition", "", "", edges), box("proof", "", "Proof", "Clear."),
		`<div class="lemma">`, `<div class="proof">`, `<div class="step" id="step-1">`, `</div>`, `<p>` + edges + `</p>`, `<ul><li><b>status:</b> open</li></ul>`,
		`<div class="lemma" id="a" data-cg-same-as="b">`, `<div class="proof" id="b" data-cg-same-as="a" data-cg-uses="a L1 s">`, `<div hidden>`,
		`<p><b>Uses:</b> `, link("node.html", "L1"), link("index.html#L1", "Lemma 1"), link("proof.html#s", "Ends"), link("#step-1", "1"), link("#a", "a"),
	})
	rapid.Check(t, func(r *rapid.T) {
		bodies := map[string]string{}
		for _, path := range []string{"L1/index.html", "L1/node.html", "L1/proof.html"} {
			bodies[path] = strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(r, path), "")
		}
		checkStatements(r, bodies)
	})
}

func FuzzIndex(f *testing.F) {
	lemma := box("lemma", "", "Lemma 1", leaves)
	f.Add(lemma+box("proof", "", "Proof", link("b.html", "L1")), `<h1>L1: Leaves</h1>`+lemma+box("proof", "", "Proof", "Clear."))
	f.Add(`<p class="lemma" id="a" data-cg-same-as="b" data-cg-uses="a b c">A.`, `<p class="lemma" id="b" data-cg-same-as="a">B.`)
	f.Fuzz(func(t *testing.T, first, second string) {
		checkStatements(t, map[string]string{"a.html": first, "b.html": second})
	})
}

// Whatever a person types, the answer is a block at home or an error.
func FuzzLookup(f *testing.F) {
	for _, text := range []string{"L1", "fact l1", "w/L1/lemma-1", "https://example.org/site/L1/?cg=1234abcd#L2", "%zz/", "Step 2 of", `\(x\)`, "\xff"} {
		f.Add(text)
	}
	x := proofGraph(f)
	f.Fuzz(func(t *testing.T, text string) {
		b, err := x.Lookup(text)
		if (b == nil) == (err == nil) || b != nil && b.SameAs != "" {
			t.Errorf("got %+v and %v", b, err)
		}
	})
}

// An index on the public branch may have been damaged, or edited by hand.
func FuzzUnmarshalIndex(f *testing.F) {
	x := proofGraph(f)
	for _, p := range x.Pages() {
		data, err := x.MarshalIndex(p, blocks.ScriptSettings{})
		cgtest.Must(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := blocks.UnmarshalIndex(data)
		if err != nil {
			return
		}
		published := blocks.PublishedIndex([]*blocks.Page{p}, nil)
		for b := range published.All() {
			if published.Home(b) == nil || published.TextOf(b) != "" {
				t.Errorf("%s has no home, or has a text", b.Key)
			}
		}
	})
}
