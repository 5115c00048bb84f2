package site_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestThePreviewReloadsAndShowsABrokenEdit(t *testing.T) {
	p := newProject(t)
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/a.html")
	tab.Wait(`document.querySelector(".cg-chip")`)

	p.site.Write("c.html", pages["a.html"])
	tab.Wait(`document.getElementById("cg-build-error")?.textContent.includes("used twice") && document.querySelector(".cg-chip")`)

	p.site.Edit("a.html", "def-a", "def-new")
	tab.Wait(`document.querySelector("#def-new") && document.querySelector(".cg-chip") && !document.getElementById("cg-build-error")`)
}

func TestThePreviewShowsAWarningUntilItIsMended(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", `<!doctype html><title>C</title><div class="lemma" id="twice">Lemma. One.</div><div class="lemma" id="twice">Lemma. Two.</div>`)
	p.Edit("cg.toml", "[site]\n", "[site]\non_duplicate = \"warn\"\n")
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/a.html")
	tab.Wait(`document.getElementById("cg-build-warnings")?.textContent.includes("c.html") && document.querySelector(".cg-chip")`)

	p.site.Edit("c.html", `"twice"`, `"once"`)
	tab.Wait(`!document.getElementById("cg-build-warnings") && document.querySelector(".cg-chip")`)
}

func TestTheListOfNotesFollowsAnEditOnTheBranch(t *testing.T) {
	p := newProject(t)
	p.addNotes(1, 2, 3)
	p.build()
	withoutNote(p.Folder, "gh-pages/notes.json", 1)
	p.Edit("gh-pages/notes.json", `"text": "text 2"`, `"text": "<b>edited</b>"`)

	tab := browsertest.Start(t).Tab(t)
	tab.Mount("https://example.github.io/comments/", p.Path("gh-pages"))
	tab.Open("https://example.github.io/comments/")
	tab.Wait(`document.querySelectorAll("article").length == 2`)
	if got := tab.Texts(".text"); !slices.Equal(got, []string{"<b>edited</b>", "text 3"}) {
		t.Errorf("the list shows %q", got)
	}
}

func TestThePreviewOutlastsAGeneratorThatDeletesTheSite(t *testing.T) {
	p := newProject(t)
	p.Edit("cg.toml", "../site", "../build/html")
	generate := func(name, word string) {
		p.top.Write("build/html/"+name, strings.Replace(pages[name], "thick", word, 1))
	}
	generate("a.html", "first")
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Tolerate("404")
	tab.Open(url + "/a.html")

	p.top.Remove("build")
	tab.Wait(`document.getElementById("cg-build-error")?.textContent.includes("does not exist") && document.body.textContent.includes("first")`)
	generate("b/index.html", "second")
	p.top.Write("build/html/a.html", "")
	tab.Wait(`document.getElementById("cg-build-error")?.textContent.includes("missing or empty")`)
	generate("a.html", "second")
	tab.Wait(`document.body.textContent.includes("second") && !document.getElementById("cg-build-error")`)

	for _, unwritten := range []string{"", "<!doc", "<title>half"} {
		p.top.Write("build/html/a.html", unwritten)
		tab.Open(url + "/a.html")
		generate("a.html", "third")
		tab.Wait(`document.body?.textContent.includes("third")`)
	}
}

func TestThePreviewStartsWithAFault(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", pages["a.html"])
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/a.html")
	tab.Wait(`document.getElementById("cg-build-error")?.textContent.includes("used twice") && document.getElementById("def-a")`)
	p.site.Remove("c.html")
	tab.Wait(`document.querySelector('script[src="/_cg/comments.js"]') && !document.getElementById("cg-build-error")`)
}

func TestThePreviewKeepsThePlaceInAScrollingPane(t *testing.T) {
	p := newProject(t)
	p.site.Write("theme.css", ".pane { height: 300px; overflow: auto } .pane p { height: 3000px }")
	p.site.Write("a.html", cgtest.Page(`<link rel="stylesheet" href="theme.css"><div class="pane"></div><div class="pane"><p id="def-a">Old.</p></div>`))
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/a.html")
	const pane = `document.querySelectorAll(".pane")[1]`
	tab.Run(pane + `.scrollTop = 1234`)
	p.site.Edit("a.html", "Old.", "New.")
	tab.Wait(pane + `?.textContent.includes("New.") && ` + pane + `.scrollTop == 1234`)
	p.site.Edit("theme.css", "300px", "400px")
	tab.Wait(pane + `?.clientHeight == 400 && ` + pane + `.scrollTop == 1234`)
}

func TestTheListInThePreviewStaysThereAndReloads(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/_cg/")
	p.addNotes(2)
	tab.Wait(`document.querySelectorAll("article").length == 2`)
	if away := browsertest.Eval[[]string](tab, `[...document.links].map(a => a.href).filter(href => !href.startsWith($0))`, url); len(away) > 0 {
		t.Errorf("these links leave the preview: %q", away)
	}
}
