package site_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	listURL    = "https://example.github.io/comments/"
	usualKaTeX = "https://cdn.jsdelivr.net/npm/katex@0.16.47/dist/"
)

// newBook returns a project whose pages lead from z.html to a.html, with a note for each text, by key.
func newBook(t *testing.T, texts map[string]string) *project {
	p := newProject(t)
	page := func(title, head, body string) string {
		return "<!doctype html><html><head><title>" + title + " — A Book</title>" + head + "</head><body>" + body + "</body></html>"
	}
	p.site.Remove("b")
	p.site.Write("z.html", page("Étale maps", `<link rel="next" href="a.html">`,
		`<p>\(\newcommand{\Spec}{\mathrm{Spec}}\)</p><div class="definition" id="def-a"><b>Definition 1.</b> A set is thick if it meets every line.</div>`))
	p.site.Write("a.html", page("Results", "", `<div class="theorem" id="thm-b"><b>Theorem 2.</b> No <a href="z.html#def-a">thick</a> set is empty.</div>`+
		`<div class="proof" id="pf-b"><i>Proof.</i> There is a line.</div><div class="lemma" id="lem-c"><b>Lemma 3.</b> Lines are long.</div>`))
	var list []notes.Note
	confirm := []string{"note", "confirm"}
	for i, key := range slices.Sorted(maps.Keys(texts)) {
		n := note(i + 1)
		n.Key, n.Text = key, texts[key]
		list, confirm = append(list, n), append(confirm, n.ID)
	}
	p.Write("gh-pages/notes.json", string(notes.Marshal(list)))
	p.CG(confirm...)
	p.build()
	return p
}

func (p *project) listTab(t *testing.T) *browsertest.Tab {
	tab := browsertest.Start(t).Tab(t)
	tab.Mount(listURL, p.Path("gh-pages"))
	return tab
}

func wantTexts(t *testing.T, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	if got := tab.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func TestTheListIsInTheSitesOrderAndCanBeFiltered(t *testing.T) {
	p := newBook(t, map[string]string{"w/def-a": "Lines are affine.", "w/lem-c": "By Lévy–Itô’s formula.", "w/pf-b": "Yes."})
	p.Edit("gh-pages/notes.json", `"text": "Yes."`, `"question": "Is there <b>one</b>?", "text": "Yes."`)
	p.deploy()
	tab := p.listTab(t)
	tab.Open(listURL)
	wantTexts(t, tab, "nav li a", "Étale maps", "Results")
	wantTexts(t, tab, "h3", "Definition 1", "Proof of Theorem 2", "Lemma 3")
	wantTexts(t, tab, "#cg-note-n3 .question", "Is there <b>one</b>?")
	wantTexts(t, tab, `a[href="https://example.github.io/site/a.html#cg-note-n3"]`, "on the page")

	filter := func(words string) {
		tab.Run(`{ const input = document.querySelector("input"); input.value = $0; input.dispatchEvent(new Event("input")) }`, words)
	}
	filter("ETALE lines")
	wantTexts(t, tab, "section:not([hidden]) article:not([hidden]) .text, nav li:not([hidden]) a, output", "1 of 3 notes", "Étale maps", "Lines are affine.")
	for _, words := range []string{"Lévy-Itô", "levy--ito's"} {
		filter(words)
		wantTexts(t, tab, "article:not([hidden]) .text", "By Lévy–Itô’s formula.")
	}
	filter("page")
	wantTexts(t, tab, "output", "0 of 3 notes")
	filter("")
	wantTexts(t, tab, "output", "3 notes")

	// The bot has only the branch's indexes to go by.
	p.publish(4)
	cgtest.Lacks(t, p.deploy().Stdout, "index.html")
}

func TestTheListsMarksNameStatements(t *testing.T) {
	p := newBook(t, map[string]string{"w/def-a": "One.", "w/lem-c": "Two.", "w/thm-b": "Three."})
	p.site.Edit("z.html", "every", "some")
	p.site.Edit("a.html", `<div class="lemma" id="lem-c"><b>Lemma 3.</b> Lines are long.</div>`, "")
	p.build()
	tab := p.listTab(t)
	tab.Open(listURL)
	wantTexts(t, tab, ".mark", "written for an earlier version", "something this rests on has changed: Definition 1", "written for Lemma 3, which is no longer on the site")
	wantTexts(t, tab, "#cg-note-n1 .changes :is(del, ins)", "every", "some")
	cgtest.Lacks(t, browsertest.Eval[string](tab, `document.body.innerText`), "orphan", "w/")
}

func TestTheListTypesetsWithOnePinnedKaTeX(t *testing.T) {
	p := newBook(t, map[string]string{"w/def-a": `On $\Spec k$, not $\unknown$.`})
	katex := cgtest.NodeModule(t, "notes list", "katex", "dist")
	tab := p.listTab(t)
	tab.Mount(usualKaTeX, katex)
	tab.Open(listURL)
	tab.Wait(`document.querySelector(".katex-html")?.textContent == "Speck"`)
	wantTexts(t, tab, ".cg-math:not(:has(.katex))", `\(\unknown\)`)

	const mirror = "https://mirror.example.org/katex/"
	p.Edit("cg.toml", "[public]", "[public]\nkatex = \""+mirror+"\"")
	p.build()
	p.top.Copy(katex, "katex")
	tab.Mount(mirror, p.top.Path("katex"))
	tab.Open(listURL)
	tab.Wait(`document.querySelector(".katex") && document.querySelector("script[src]").src.startsWith($0)`, mirror)

	p.top.Write("katex/katex.min.js", "window.tampered = true")
	tab.Tolerate("integrity")
	tab.Prepare(`addEventListener("error", () => window.refused = true, true)`)
	tab.Open(listURL)
	tab.Wait(`window.refused && !window.tampered`)
	wantTexts(t, tab, ".cg-math", `\(\Spec k\)`, `\(\unknown\)`)

	p.Edit("cg.toml", mirror, "off")
	p.build()
	cgtest.Lacks(t, p.Read("gh-pages/index.html"), "jsdelivr", "mirror.example")
}

func TestTheListFitsAPhone(t *testing.T) {
	row := "|" + strings.Repeat(" characteristic |", 8) + "\n"
	table := row + "|" + strings.Repeat("-|", 8) + "\n" + row
	p := newBook(t, map[string]string{"w/def-a": table + "\n> > A quote.\n\n$$" + strings.Repeat("x+", 60) + "x$$\n\n" + strings.Repeat("long", 40)})
	tab := p.listTab(t)
	tab.Mount(usualKaTeX, cgtest.NodeModule(t, "notes list", "katex", "dist"))
	tab.Phone()
	axe, err := os.ReadFile(cgtest.NodeModule(t, "notes list", "axe-core", "axe.min.js"))
	cgtest.Must(t, err)
	tab.Prepare(string(axe))
	for _, theme := range []string{"light", "dark"} {
		tab.Media("screen", theme)
		tab.Open(listURL)
		tab.Wait(`document.querySelector(".katex") && document.querySelector(".cg-display").tabIndex == 0`)
		tab.Wait(`document.documentElement.scrollWidth <= 390 && document.querySelector("td").offsetHeight < 40 && document.querySelector("blockquote p").offsetWidth > 280`)
		if faults := browsertest.Eval[[]string](tab, `axe.run({preload: false}).then(r => r.violations.map(v => v.id + ": " + v.nodes[0].html))`); len(faults) > 0 {
			t.Errorf("in the %s theme: %q", theme, faults)
		}
	}
}

func TestErrataHeadTheList(t *testing.T) {
	p := newBook(t, map[string]string{"w/def-a": "Lines are affine.", "w/lem-c": "Not all are.", "w/pf-b": "There may be none."})
	p.Edit("gh-pages/notes.json", `"text": "Not all are."`, `"kind": "erratum", "text": "Not all are."`)
	p.Edit("gh-pages/notes.json", `"text": "There may be none."`, `"kind": "erratum", "fixed": "2026-11-02", "text": "There may be none."`)
	p.build()
	tab := p.listTab(t)
	tab.Open(listURL)
	wantTexts(t, tab, "h2, h3", "Open errata", "Lemma 3", "Corrected errata", "Proof of Theorem 2", "Étale maps", "Definition 1")
	wantTexts(t, tab, ".about b, [data-fixed] .about a", "corrected on 2026-11-02")
}
