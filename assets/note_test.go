package assets_test

import (
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestNotesGoWhereHTMLAllows(t *testing.T) {
	t.Parallel()
	s := built(t, "", `<main>
		<section id="part"><h2>Part</h2><p>Prose.</p></section><h2 id="more">More</h2><p>Prose.</p>`+nested+`
		<table><tr><td class="lemma" id="lem-cell">In a cell.</td></tr></table>
		<dl><dt class="definition" id="def-term">Term</dt><dd>Its meaning.</dd></dl>
		<details class="lemma" id="lem-closed"><summary>Lemma 2</summary>Folded.</details>
		<details open><summary>Aside</summary><p class="lemma" id="lem-inside">Inside.</p></details>
		<p id="thm-list"><b>Theorem 2.</b> If</p><ol id="list"><li>this.</li></ol><p>Prose.</p>
		<h3 id="thm-headed">Theorem 3</h3><p>Let.</p><p id="then">Then.</p><p><b>Proof.</b> Add.</p><p id="end">Halve.</p><h2>Next</h2>
		<p id="midway">And so <b id="lem-midway">Lemma 4.</b> It is <i>even</i>.</p><p>Prose.</p>
		<p id="host">So <span class="lemma" id="lem-inline">this holds</span> too.</p></main><footer>End</footer>`)
	places := map[string]string{
		"w/a/part":           "#part > h2 + .cg-note",
		"w/a/more":           "#more + .cg-note",
		"w/thm-a":            "#thm-a + .cg-note",
		"w/a/step-1":         "#step-1 > .cg-note",
		"w/lem-cell":         "#lem-cell > .cg-note",
		"w/def-term":         "dd > .cg-note",
		"w/lem-closed":       "#lem-closed + .cg-note",
		"w/lem-inside":       "details > #lem-inside + .cg-note",
		"w/thm-list":         "#list + .cg-note",
		"w/thm-headed":       "#then + .cg-note",
		"w/thm-headed.proof": "#end + .cg-note",
		"w/lem-midway":       "#midway + .cg-note",
		"w/lem-inline":       "#host + .cg-note",
		"w/lem-gone":         "main > .cg-orphans:last-child > .cg-note",
	}
	notes := map[string][]note{"w/lem-elsewhere": {answer("Of another page.").with("page", "b.html")}}
	for key := range places {
		notes[key] = []note{answer(key)}
	}
	s.addNotes(notes)
	r := s.read().withNotes()
	for key, place := range places {
		equal(t, place, r.Texts(place+" p"), []string{key})
	}
	equal(t, "notes", len(r.Texts(".cg-note")), len(places))
}

func TestKindsAndMarks(t *testing.T) {
	t.Parallel()
	const definition = `<div class="definition" id="def-a"><h3>Definition 1</h3>A square has four sides.</div>`
	s := newSite(t, "")
	s.Write("site/x/b.html", page("", definition))
	s.Write("site/a.html", page("", `<div class="theorem" id="thm-same">Stays as it is.</div>
		<div class="theorem" id="thm-edited">The bound is 0.5.</div>
		<div class="theorem" id="thm-cites">Every <a href="x/b.html#def-a">square</a> is convex.</div>
		<div class="lemma" id="lem-reused">All primes are odd.</div>
		<div class="lemma" id="lem-gone"><b>Lemma 5.</b> Will be deleted.</div>`))
	s.CG("site", "build")
	s.addNotes(map[string][]note{
		"w/thm-same":   {answer("1"), answer("2").with("by", "reader").with("issue", 2), answer("3").with("kind", "reader").with("issue", 3)},
		"w/thm-edited": {answer("4").with("issue", 4)},
		"w/thm-cites":  {answer("5").with("issue", 5)},
		"w/lem-reused": {answer("6").with("issue", 6)},
		"w/lem-gone":   {answer("7").with("issue", 7)},
	})
	for _, issue := range []string{"4", "5", "6", "7"} {
		s.CG("note", "confirm", issue)
	}
	s.Edit("site/a.html", "0.5", "0.6")
	s.Edit("site/a.html", "All primes are odd.", "Zero is even.")
	s.Edit("site/a.html", `<div class="lemma" id="lem-gone"><b>Lemma 5.</b> Will be deleted.</div>`, "")
	s.Edit("site/x/b.html", "four sides", "four equal sides")
	s.CG("site", "build")

	r := s.read().withNotes()
	const author, reader = "answer from the author · example · 2026-10-20", "reader note · not checked by the author · "
	equal(t, "heads", r.Texts(".cg-head"), []string{
		author,
		reader + "reader · 2026-10-20",
		reader + "example · 2026-10-20",
		author + " written for an earlier version · what changed",
		author + " something this rests on has changed: Definition 1 · what changed",
		author + " written for an earlier version · what changed",
		author + " written for Lemma 5, which is no longer on this page · what changed",
	})
	is(r, siteURL+"x/b.html#def-a", `$(".cg-mark a").href`)

	r.Mount("https://preview.invalid/7/", s.Path("site"))
	r.Open("https://preview.invalid/7/a")
	r.Wait(`$(".cg-mark a")?.href == "https://preview.invalid/7/x/b.html#def-a"`)
}

func TestWhatChanged(t *testing.T) {
	t.Parallel()
	s := built(t, "", theorem)
	s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.").with("id", "n 1")}})
	s.CG("note", "confirm", "1")
	s.Edit("site/a.html", "Every square", "Some square")
	s.CG("site", "build")
	r := s.read().withNotes()
	is(r, siteURL+"a.html#cg-note-n%201", `$(".cg-note .cg-link").href`)
	equal(t, "kept texts fetched unasked", requestsUnder(r, publicURL+"kept/"), nil)
	r.Click(".cg-button")
	r.Wait(`$(".cg-changes ins") && $(".cg-button").ariaExpanded == "true"`)
	is(r, []string{"Every", "Some"}, `$$(".cg-changes :is(del, ins)").map(e => e.textContent.trim())`)
	r.Click(".cg-button")
	is(r, true, `!$(".cg-changes") && $(".cg-button").ariaExpanded == "false"`)

	s.Remove("gh-pages/kept")
	r.Tolerate("404")
	r.Click(".cg-button")
	r.Wait(`$(".cg-changes").textContent == "The earlier text is not available."`)
}

func TestBadgesOfChecks(t *testing.T) {
	t.Parallel()
	s := newSite(t, "[checks.ok]\nby = \"SymPy\"\nrun = [\"sh\", \"-c\", \"exit 0\"]\n[checks.bad]\nby = \"Sage\"\nrun = [\"sh\", \"-c\", \"exit 1\"]")
	s.Write("site/a.html", page("", `<p class="lemma" id="lem-a" data-cg-verify="ok">Stays as it is.</p>
		<p class="lemma" id="lem-b" data-cg-verify="ok">The bound is 0.5 for all squares.</p>
		<p class="lemma" id="lem-c" data-cg-verify="bad">Is false.</p><p class="lemma" id="lem-d" data-cg-verify="none">Has no check yet.</p>`))
	s.CG("site", "build")
	r := s.read() // and nothing is asked for that is not there
	s.Exits(1, "site", "verify")
	s.Edit("site/a.html", "0.5", "0.6")
	s.CG("site", "build")
	r.visit("a.html")
	r.Wait(`$(".cg-check")`)
	is(r, []string{"lem-a: checked with SymPy · DATE", "lem-b: checked for an earlier version"},
		`$$(".cg-check").map(badge => badge.previousElementSibling.id + ": " + badge.textContent.replace(/\d{4}-\d\d-\d\d/, "DATE"))`)
}

func TestNotesEditedOnTheBranch(t *testing.T) {
	t.Parallel()
	s := built(t, "", theorem)
	s.addNotes(map[string][]note{"w/thm-a": {answer("It was *old*.")}})
	s.Edit("gh-pages/notes.json", "It was *old*.", "It is <b>*new*</b>.")
	r := s.read().withNotes()
	equal(t, "a note whose html is for other text", r.Texts(".cg-text"), []string{"It is <b>*new*</b>."})

	s.editNotes(map[string]any{
		"w/thm-a": []any{nil, 7, note{"text": 7}, note{"text": "Bare.", "by": 7, "date": []int{}, "because": "x", "stale": "upstream"},
			answer("Old.").with("rev", "2026-01-01").with("by", "author"), answer("Pinned.").with("hash", s.block("w/thm-a").Hash+"0")},
		"w/thm-b": "not a list",
	})
	r.visit("a.html")
	r.withNotes()
	equal(t, "notes of odd shapes", r.Texts(".cg-text"), []string{"Bare.", "Old.", "Pinned."})
	equal(t, "marked", r.Texts("[data-kind=answer][data-stale=changed] .cg-text"), []string{"Old.", "Pinned."})

	for _, broken := range []string{"{,}", "null", "[1]"} {
		s.Write("gh-pages/notes.json", broken)
		r.visit("a.html")
		r.Wait(`performance.getEntriesByName($0).length`, publicURL+"notes.json")
		r.Run(twoFrames)
		equal(t, "notes from "+broken, r.Texts(".cg-note"), []string{})
	}
}

func TestHostileNotesShowAsText(t *testing.T) {
	t.Parallel()
	const hostile = `<script>window.ran = 1</script><img src="https://evil.invalid/a.png" onerror="window.ran = 1">` +
		`<a href="javascript:window.ran = 1" onclick="window.ran = 1" id="thm-a">link</a><iframe src="https://evil.invalid/"></iframe>` +
		`<svg><a href="https://evil.invalid/">drawn</a></svg><style>body { display: none }</style><p style="position: fixed" class="theorem">end</p>` +
		`<span class="cg-math">\(\gdef\alpha{0}\)</span>`
	digest := fnv.New64a()
	_, _ = digest.Write([]byte("Forged."))

	s := built(t, "", theorem)
	s.addNotes(map[string][]note{"w/thm-a": {answer("Before "+hostile).with("by", "<i>name</i>")}})
	r := s.reader(t, browsertest.Start(t))
	r.Prepare(`window.katex = {render() { window.ran = 1 }}`)
	check := func(parts ...string) {
		t.Helper()
		r.visit("a.html")
		cgtest.Contains(t, r.withNotes().Texts(".cg-note")[0], parts...)
		is(r, []string{}, `[...document.querySelectorAll(".cg-note :is(script, img, iframe, svg, style, i, [id], [style], [onclick], .theorem, [href^=j])")].map(e => e.outerHTML)`)
		is(r, false, `"ran" in window`)
	}
	check("<i>name</i>", "<script>window.ran = 1</script>")

	s.editNotes(map[string][]note{"w/thm-a": {answer("Forged.").with("html", hostile).with("html_for", fmt.Sprintf("%016x", digest.Sum64()))}})
	check("link", "end", `\gdef\alpha{0}`)
}
