package assets_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestEveryAddressOfAPageFindsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, `page_scoped = ["*"]`)
	for i, name := range []string{"index.html", "a/index.html", "b.html", "a/b.html", "old/index.htm", "é (1)/100% #.HTML"} {
		s.Write("site/"+name, page("", fmt.Sprintf(`<div class="theorem" id="thm-a">The number %d has a successor.</div>`, i)))
	}
	s.CG("site", "build")
	keys, notes := map[string]string{}, map[string][]note{}
	for _, b := range s.blocks() {
		keys[b.Page], notes[b.Key] = b.Key, []note{answer("On "+b.Page).with("page", b.Page)}
	}
	s.addNotes(notes)

	r := s.reader(t, browsertest.Start(t))
	r.Handle(siteURL+"old/", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { http.ServeFile(w, req, s.Path("site/old/index.htm")) }))
	r.Tolerate(`404.*/(old/index|pull/7/b).html.json`) // the first guess
	r.Mount(siteURL+"pull/7/", s.Path("site"))
	r.Mount("https://preview.invalid/pull/7/", s.Path("site"))
	r.Mount("https://example.github.io/draft/", s.Path("site"))
	for address, name := range map[string]string{
		siteURL:                  "index.html",
		siteURL + "a/":           "a/index.html",
		siteURL + "a/index.html": "a/index.html",
		siteURL + "a/?x=1#y":     "a/index.html",
		siteURL + "b":            "b.html",
		siteURL + "pull/7/b":     "b.html",
		siteURL + "old/":         "old/index.htm",
		siteURL + "%C3%A9%20(1)/100%25%20%23.HTML":  "é (1)/100% #.HTML",
		"https://preview.invalid/pull/7/":           "index.html",
		"https://preview.invalid/pull/7/a/":         "a/index.html",
		"https://preview.invalid/pull/7/a/b":        "a/b.html",
		"https://example.github.io/draft/b.html?x=": "b.html",
	} {
		r.Open(address)
		r.Wait(`$(".cg-note")`)
		equal(t, address, r.keys(), []string{keys[name]})
		is(r, "On "+name, `$(".cg-text").innerText`)
		cgtest.Contains(t, r.link(keys[name], "comment").Query().Get("body"), "]("+siteURL)
	}
}

func TestPageIsAsItWasWithoutItsData(t *testing.T) {
	t.Parallel()
	s, browser := built(t, "", nested), browsertest.Start(t)
	for name, handler := range map[string]http.HandlerFunc{
		"missing":     http.NotFound,
		"not JSON":    func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"other shape": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"message": "busy"}`) },
	} {
		t.Run(name, func(t *testing.T) {
			r := s.reader(t, browser)
			r.Tolerate("404")
			for _, file := range []string{"blocks/", "notes.json", "pages.json"} {
				r.Handle(publicURL+file, handler)
			}
			r.Open(siteURL + "a.html")
			r.Wait(`performance.getEntriesByName($0).length`, publicURL+"pages.json")
			r.Run(twoFrames)
			is(r, true, `new DOMParser().parseFromString($0, "text/html").documentElement.isEqualNode(document.documentElement)`, s.Read("site/a.html"))
			is(r, 0, `document.adoptedStyleSheets.length`)
		})
	}
}

func TestStrictContentSecurityPolicy(t *testing.T) {
	t.Parallel()
	s := built(t, `<meta http-equiv="Content-Security-Policy" content="default-src 'self'">`, nested)
	s.addNotes(map[string][]note{"w/thm-a": {answer("It is *so*: $x^2$.\n\n| a |\n|:-:|\n| b |")}})
	r := s.reader(t, browsertest.Start(t))
	r.Prepare(`window.violations = []; addEventListener("securitypolicyviolation", e => violations.push(e.violatedDirective))`)
	r.visit("a.html")
	r.Hover("#claim")
	r.Wait(`shown().length == 1 && $(".cg-note em")`)
	is(r, []string{}, `violations`)
}

func TestTrustedTypesLeaveNotesPlain(t *testing.T) {
	t.Parallel()
	s := built(t, `<meta http-equiv="Content-Security-Policy" content="require-trusted-types-for 'script'">`, theorem)
	s.addNotes(map[string][]note{"w/thm-a": {answer("It is *so*.")}})
	r := s.reader(t, browsertest.Start(t))
	r.Tolerate("TrustedHTML")
	r.visit("a.html")
	equal(t, "notes", r.withNotes().Texts(".cg-text"), []string{"It is *so*."})
}

func TestLineWithoutDeferAndTwice(t *testing.T) {
	t.Parallel()
	const line = `<script src="` + publicURL + `comments.js"></script>`
	r := built(t, line, theorem+line).read()
	r.Run(`new Promise(done => setTimeout(done, 200))`)
	equal(t, "chips", r.keys(), []string{"w/thm-a"})
	equal(t, "index requests", len(requestsUnder(r, publicURL+"blocks/")), 1)
}

func TestBlocksThatAreRedrawn(t *testing.T) {
	t.Parallel()
	s := built(t, "", "<main>"+nested+"</main>")
	s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.")}, "w/a/step-1": {answer("No.")}})
	r := s.read().withNotes()
	keys := r.keys()
	for _, change := range []string{
		`$("main").innerHTML += ""`, // copies our elements too
		`$("main").innerHTML = $0`,
		`$("#thm-a").replaceWith($("#thm-a").cloneNode(true))`,
		`document.body.innerHTML += ""`,
	} {
		r.Run(`window.before = chipOf("w/thm-a"); `+change+`; window.copy = chipOf("w/thm-a"); 0`, nested)
		r.Wait(`![undefined, before, copy].includes(chipOf("w/thm-a"))`)
		equal(t, change, r.keys(), keys)
		equal(t, change, r.Texts(".cg-text p"), []string{"Yes.", "No."})
	}
	r.Run(`$("#thm-a").remove()`)
	r.Wait(`document.querySelectorAll(".cg-note").length == 1`)
}

func TestSiteThatChangesItsAddressBeforeItsText(t *testing.T) {
	t.Parallel()
	const second = `<div class="lemma" id="first"><p>Cubes have eight corners.</p></div>`
	s := newSite(t, `page_scoped = ["*"]`)
	s.Write("site/a.html", page("", `<main><div class="lemma" id="first"><p>Every square is convex.</p></div></main>`))
	s.Write("site/b.html", page("", second))
	s.CG("site", "build")
	r := s.read()
	r.Run(`history.pushState(null, "", "b.html"); $("main").append("Loading")`)
	r.Wait(`chipOf("w/b/first")`)
	r.Run(`$("main").innerHTML = $0`, second)
	r.Wait(`blockOf("w/b/first") == $("#first")`)
}

func TestSiteThatSwapsPagesWithoutAReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.Write("site/a.html", page("", `<h2 id="intro">One</h2><p>Text.</p>`+theorem))
	s.Write("site/b.html", page("", `<h2 id="intro">Two</h2><p>Text.</p>`))
	s.CG("site", "build")
	r := s.read()
	r.Run(`history.pushState(null, "", "b.html"); document.body.innerHTML = '<h2 id="intro">Two</h2>'`)
	r.Wait(`$(".cg-chip")`)
	if keys := r.keys(); !slices.Equal(keys, []string{"w/b/intro"}) {
		t.Errorf("chips of the second page: %v", keys)
	}
}
