package facts_test

import (
	"net/url"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/facts"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func read(t *testing.T, body string) (facts.Facts, []facts.Mention) {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
	cgtest.Must(t, err)
	page, err := outline.Read(markup.NewView(doc, markup.Settings{}), doc.Addresses(&url.URL{Scheme: "https", Host: "example.org", Path: "/"}))
	cgtest.Must(t, err)
	return facts.Read(page, func(n *dom.Node) int {
		if b := page.Innermost(n); b != nil {
			return b.Index
		}
		return -1
	})
}

func TestTheTermsOfADefinition(t *testing.T) {
	for body, want := range map[string][]string{
		`<p><b>Definition.</b> A wheel is <em>true</em> if it has no <b>flat</b> <b>spot</b>.</p>`:                     {"true", "flat spot"},
		`<p><b>Definition 2 (Rim).</b> The outer edge.</p>`:                                                            {"Rim"},
		`<div class="definition"><p>A <i>hub</i>.</p><p><b>Note:</b> it is <b>not</b> a rim.</p></div>`:                {"hub"},
		`<div class="proposition"><p class="title">Proposition</p><p><b>Definition (Spoke)</b></p><p>A rod.</p></div>`: {"Spoke"},
		`<p><b>Lemma.</b> A wheel is <em>round</em>.</p>`:                                                              nil,
	} {
		var got []string
		_, mentions := read(t, body)
		for _, m := range mentions {
			if m.Kind == facts.Term {
				got = append(got, m.Name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s defines %q, want %q", body, got, want)
		}
	}
}

func TestWhatAPageDefinesBesideItsBlocks(t *testing.T) {
	got, _ := read(t, `<script src="js/macros.js?v=2"></script><div hidden>\(\newcommand{\K}{k}\)</div><pre>\def\shown{1}</pre>
		<p>\begin{equation}a = b \label{eq:rim}\end{equation}</p><a rel="next" href="q.html">On</a>`)
	if len(got.Preambles) != 2 || got.Preambles[0].Script != "js/macros.js" || len(got.Equations) != 1 || got.Next != "q.html" {
		t.Errorf("got %+v", got)
	}
}
