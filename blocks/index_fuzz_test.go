package blocks_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// Whatever two pages say of each other, each block has a name, and each copy and citation leads straight to a home.
func FuzzIndex(f *testing.F) {
	lemma := box("lemma", "", "Lemma 1", leaves)
	f.Add(lemma+box("proof", "", "Proof", link("b.html", "L1")), `<h1>L1: Leaves</h1>`+lemma+box("proof", "", "Proof", "Clear."))
	f.Add(`<p class="lemma" id="a" data-cg-same-as="b" data-cg-uses="a b c">A.`, `<p class="lemma" id="b" data-cg-same-as="a">B.`)
	f.Add(`<h2>`+link("b.html", "Leaves")+`</h2>`+lemma+`<ul><li><b>Uses:</b> `+link("b.html#L1", "L1"), `<script src="g.js"></script>`+box("lemma", "", "Lemma", leaves+" So."))
	scanner, err := blocks.NewScanner(plainRules)
	cgtest.Must(f, err)
	f.Fuzz(func(t *testing.T, first, second string) {
		var pages []*blocks.Page
		for path, body := range map[string]string{"a.html": first, "b.html": second} {
			if p, _ := scanner.Scan(path, []byte(cgtest.Page(body))); p != nil {
				pages = append(pages, p)
			}
		}
		x := blocks.NewIndex(pages, nil)
		x.CitationWarnings()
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
