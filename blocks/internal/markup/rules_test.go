package markup

import (
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func viewOf(t *testing.T, body string) *View {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
	cgtest.Must(t, err)
	return NewView(doc, Settings{})
}

// The index spares trying most selectors, and must find just what trying them all would.
func TestTheIndexAgreesWithTheSelectors(t *testing.T) {
	view := viewOf(t, `<nav id="toc"></nav><div class="x box-title y" style="display: none"><b role="doc-noteref"></b></div>
		<ul class="enumerate"><li><p><span class="listmarker"></span></p></li></ul><p><span class="listmarker cmbx-10"></span></p>
		<article><h4 class="heading"></h4></article><a href="#fn1"><sup id="fnref1"></sup></a><div id="hk-a" hidden class="col-2 sect1"></div>
		<span class="math inline">x</span><span class="math inline"><em>x</em></span><span data-tex="x"></span><img class="latex" alt="\pi">`)
	page, seen := goquery.NewDocumentFromNode(view.Root().Node), Role(0)
	for pos := range view.Nodes {
		n := &view.Nodes[pos]
		if !n.IsElement() || view.Visibility(n) == Unread {
			continue
		}
		var want Role
		for _, g := range generators {
			for role, selectors := range g.roles {
				if page.FindNodes(n.Node).Is(selectors) {
					want |= role
				}
			}
		}
		if got := view.traits[pos].roles; got != want {
			t.Errorf("<%s class=%q> has the roles %b, want %b", n.Data, n.Class, got, want)
		}
		seen |= want
	}
	if some := Navigation | Hidden | Counted | NoteMark | Formula | Bold | CountedProof | Continuation | Layout; seen&some != some {
		t.Errorf("the page shows only the roles %b", seen)
	}
}

func TestBoxes(t *testing.T) {
	for attributes, want := range map[string]Box{
		`class="Lemma"`:                          {Kind: "lemma", Class: "Lemma"},
		`class="theorem corollary"`:              {Kind: "corollary", Class: "corollary"},
		`class="proof axiom admonition"`:         {Kind: "axiom", Class: "axiom", Generated: true},
		`class="ltx_theorem ltx_theorem_riddle"`: {Kind: "riddle", Class: "ltx_theorem_riddle", Generated: true, NamedByTitle: true},
		`class="identity theorem-like"`:          {Kind: "identity", Class: "theorem-like", Generated: true, NamedByTitle: true},
		`class="callout-thm"`:                    {Kind: "theorem", Class: "callout-thm", Callout: true},
		`data-callout="Definition"`:              {Kind: "definition", Callout: true},
		`class="admonition note"`:                {},
	} {
		view := viewOf(t, "<div id=x "+attributes+"></div>")
		for pos := range view.Nodes {
			if n := &view.Nodes[pos]; n.ID == "x" {
				got := Box{}
				if view.Box(n) != nil {
					got = *view.Box(n)
				}
				if got != want {
					t.Errorf("%s gives %+v, want %+v", attributes, got, want)
				}
			}
		}
	}
}

func TestATableMayHaveAnySelector(t *testing.T) {
	view := viewOf(t, `<div class="a"><hr><p><span id="x" class="b" title="c, d" lang="en">word</span></p></div>`)
	n := &view.Nodes[slices.IndexFunc(view.Nodes, func(n dom.Node) bool { return n.ID == "x" })]
	for _, selectors := range []string{".a .b", ".a span", "hr + p>*", "hr ~ p [lang]", ".c, :lang(en)", `[title="c, d"]`, ".a #x", ".b:not(.c, .d)"} {
		x := &ruleIndex{byClass: map[string][]*rule{}, byAttribute: map[string][]*rule{}}
		for _, selector := range splitGroup(selectors) {
			x.add(selector, rule{role: Bold})
		}
		if x.traitsOf(n, map[profileKey]*profile{}).roles != Bold {
			t.Errorf("%s does not match", selectors)
		}
	}
}

func FuzzTitles(f *testing.F) {
	for _, text := range []string{"Thm. 3.2a (Euler (1736)): x", "（1.2）定理三 【a】", "Sketch of the proof of Lemma IV", `Satz \(5.1\):`, "Used by (2): a"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if title, ok := ReadTitle(text); ok && (title.Kind == "" || !strings.Contains(text, title.Number)) {
			t.Errorf("%q gives %+v", text, title)
		}
		if name, rest := CutName(text); !strings.Contains(text, name) || !strings.HasSuffix(text, rest) {
			t.Errorf("%q is cut into %q and %q", text, name, rest)
		}
		if _, _, rest := CutPlainTitle(text); !strings.HasSuffix(text, rest) {
			t.Errorf("%q goes on with %q", text, rest)
		}
		TitleKind(text)
		NameIn(text)
		IDKind(text)
		CutListLabel(text)
	})
}
