package assets_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

const (
	katex = `<link rel="stylesheet" href="` + npmURL + `katex/dist/katex.css"><script src="` + npmURL + `katex/dist/katex.js"></script>
		<script src="` + npmURL + `katex/dist/contrib/auto-render.js"></script><script>addEventListener("DOMContentLoaded", () => renderMathInElement(document.body))</script>`

	essay = `<header><p id="banner">The site of all squares</p></header><aside><ul><li id="menu"><a href="a.html">Squares</a></li></ul></aside>
		<main><p id="lead">Before any heading we say that a square is flat.</p><div role="toolbar"><p id="tools">Print this page</p></div>
		<h2>Areas</h2><p id="first">A square is flat, and \(s^2\) is its area.</p><p id="second">A cube is not, but a square is flat.</p>
		<div id="display">\[A = s^2 \tag{4}\]</div></main>`
)

// keyOfKind returns the key of the first block of a kind.
func (s site) keyOfKind(kind string) string {
	s.T.Helper()
	for _, b := range s.blocks() {
		if b.Kind == kind {
			return b.Key
		}
	}
	s.T.Fatalf("no block is a %s", kind)
	return ""
}

func anyWordsLeadBack(t *testing.T, browser *browsertest.Browser) {
	s := built(t, column+katex, essay)
	r := s.withModules(t, browser)
	for _, c := range []struct{ kind, selects, quote, within string }{
		{"page", `r.setStart($("#lead").firstChild, 7); r.setEnd($("#lead").firstChild, 18)`, "any heading", "lead"},
		{"section", `r.setStart($("#second").firstChild, 21); r.setEnd($("#second").firstChild, 35)`, "square is flat", "second"},
		{"section", `r.setStart($("#first").firstChild, 18); r.setEndAfter($("#first .katex"))`, "and $`s^2`$", "first"},
	} {
		key := s.keyOfKind(c.kind)
		r.follow(siteURL + "a.html?state=(1)")
		r.selects(c.selects)
		r.Wait(`shown()[0] == chipOf($0)`, key)
		equal(t, "quote", r.quote(key), "> "+c.quote)
		r.follow(r.addressIn(key))
		r.Wait(`shown()[0] == chipOf($0) && document.getElementById($1).contains(getSelection().anchorNode)`, key, c.within)
		equal(t, "quote on return", r.quote(key), "> "+c.quote)
		is(r, "(1)", `new URLSearchParams(location.search).get("state")`)
	}
}

func TestPointingOffersAParagraphOrADisplay(t *testing.T) {
	t.Parallel()
	s := built(t, column+katex, essay)
	r := s.withModules(t, browsertest.Start(t))
	r.visit("a.html")
	for _, c := range []struct{ at, kind, name, quote string }{
		{"#lead", "page", "“Before any heading we say that a square…”", "> Before any heading we say that a square is flat."},
		{"#second", "section", "“A cube is not, but a square is flat.”", "> A cube is not, but a square is flat."},
		{"#display .katex", "section", "Equation (4)", "> ```math\n> A = s^2 \\tag{4}\n> ```"},
		{"h2", "section", "Areas", ""},
	} {
		r.Hover(c.at)
		r.Wait(`$(".cg-shown .cg-name")?.textContent.includes($0)`, c.name)
		equal(t, "quote", r.quote(s.keyOfKind(c.kind)), c.quote)
	}
	r.Wait(`$$(".cg-sign").length == 1`)
	for _, menu := range []string{"#banner", "#menu", "#tools"} {
		r.Hover("#lead")
		r.Wait(`shown().length`)
		r.Hover(menu)
		r.selects(`r.selectNodeContents($("` + menu + `"))`)
		r.Wait(`!shown().length`)
	}
}

func TestASectionCoversWhatFollowsTheWrapperOfItsHeading(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<article><header><h2 id="areas">Areas</h2><p>A first look</p></header><div><p id="flat">A square is flat.</p></div>
		<div class="heading"><h2 id="volumes">Volumes</h2><span><a href="#">edit</a></span></div><p id="solid">A cube is solid.</p></article>`)
	r := s.read()
	for id, key := range map[string]string{"flat": "w/a/areas", "solid": "w/a/volumes"} {
		r.selects(`r.selectNodeContents($("#` + id + `"))`)
		r.Wait(`shown()[0] == chipOf($0)`, key)
		equal(t, "quote", r.quote(key), "> "+r.Texts("#" + id)[0])
	}
}

func TestWordsInAPanelThatNoPageHasLeadBack(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<main><h1>A graph</h1><button onclick="show('leaf')">Leaves</button><aside id="panel"></aside></main><script>
		const show = id => { panel.innerHTML = id ? "<p><b>Lemma.</b> Each tree has <i>a " + id + "</i>.</p>" : ""; if (id) history.replaceState(null, "", "?id=" + id) };
		show(new URLSearchParams(location.search).get("id"))</script>`)
	r := s.read()
	r.Click("button")
	r.selects(`r.selectNodeContents($("#panel i"))`)
	r.Wait(`shown().length`)
	key := browsertest.Eval[string](r.Tab, `shown()[0].dataset.key`)
	equal(t, "quote", r.quote(s.block(key).Key), "> a leaf")
	r.follow(r.addressIn(key))
	r.Wait(`getSelection().toString() == "a leaf" && !$(".cg-notice")`)
}

func TestANoteStandsAtItsParagraph(t *testing.T) {
	t.Parallel()
	s := built(t, column+katex, essay)
	key := s.keyOfKind("section")
	at := func(text, passage string) note { return answer(text).with("passage", passage) }
	s.editNotes(map[string][]note{
		key:                 {at("first", `A square is flat, and \(s^2\) is its area.`), at("display", `\[A = s^2 \tag{4}\]`), at("twice", "square is flat"), at("lost", "A circle is round.")},
		s.keyOfKind("page"): {at("lead", "Before *any* heading")},
	})
	r := s.withModules(t, browsertest.Start(t))
	r.visit("a.html")
	r.withNotes()
	for place, want := range map[string][]string{
		"#lead + .cg-note": {"lead"}, "#first + .cg-note": {"first"}, "#display + .cg-note": {"display"}, ":is(h2, h2 + *) + .cg-note": {"twice", "lost"},
	} {
		equal(t, place, r.Texts(place+" .cg-text"), want)
	}
}

func TestANoteKeepsToTheLayoutAtItsPassage(t *testing.T) {
	t.Parallel()
	s := built(t, column+katex, `<div style="display: flex"><main style="flex: 2"><h2 id="s">Counts</h2>
		<table><tr><th>order</th><th>count</th></tr><tr><td>four</td><td>sixteen</td></tr></table>
		Loose words with \(x\) <em id="loose">in them</em><p>A paragraph.</p>
		<ul><li>An outer item<ul id="inner"><li>An inner item</li></ul></li></ul></main><div id="side" style="flex: 1"><p>A side.</p><p>A side.</p></div></div>`)
	for _, quote := range []string{"sixteen", "Loose words", "outer item"} {
		s.CG("note", "add", "w/a/s", "--quote", quote, "--text", quote)
	}
	s.CG("note", "add", s.keyOfKind("page"), "--text", "whole")
	s.CG("site", "build")
	r := s.withModules(t, browsertest.Start(t))
	r.visit("a.html")
	r.withNotes()
	for place, want := range map[string]string{"table + .cg-note": "sixteen", "#loose + .cg-note": "Loose words", ".cg-note:has(+ #inner)": "outer item"} {
		equal(t, place, r.Texts(place+" .cg-text"), []string{want})
	}
	is(r, []string{}, `$$(".cg-note").filter(note => getComputedStyle(note.parentElement).display == "flex").map(note => note.textContent)`)
}

func TestANoteFindsItsParagraphThoughItsFormulasHaveNoTeX(t *testing.T) {
	t.Parallel()
	const vector = `<math><mover><mi>e</mi><mo>→</mo></mover></math>`
	s := built(t, column, `<h2 id="s">Bases</h2><p>Take the vector `+vector+` and add it.</p><p id="second">Take the vector `+vector+` and double it.</p><p>That is all.</p>`)
	s.CG("note", "add", "w/a/s", "--quote", "double it", "--text", "Twice.")
	s.CG("site", "build")
	equal(t, "notes", s.read().withNotes().Texts("#second + .cg-note .cg-text"), []string{"Twice."})
}

func TestANoteFindsItsDisplayThoughThatHasNoTeX(t *testing.T) {
	t.Parallel()
	display := func(id, below string) string {
		return `<div id="` + id + `"><math display="block"><mi>det</mi><mi mathvariant="bold">B</mi><mo>=</mo><mo>−</mo>
			<mfrac><mi>λ</mi><mn>` + below + `</mn></mfrac></math></div>`
	}
	s := built(t, column, `<h2 id="s">Bases</h2><p>We have</p>`+display("first", "23")+`<p>or else</p>`+display("second", "2")+`<p>That is all.</p>`)
	s.CG("note", "add", "w/a/s", "--quote", `\frac{\lambda}{23}`, "--text", "Odd.")
	s.CG("site", "build")
	equal(t, "notes", s.read().withNotes().Texts("#first + .cg-note .cg-text"), []string{"Odd."})
}

func TestANoteStandsAtNoDisplayThatLacksASignOfItsOwn(t *testing.T) {
	t.Parallel()
	display := func(class, markup string) string {
		return `<p>We have</p><div class="` + class + `"><math display="block">` + markup + `<mo>=</mo><mn>0</mn></math></div>`
	}
	s := built(t, column, `<h2 id="s">Bases</h2>`+display("plain", "<mi>v</mi>")+
		display("arrow", `<mover accent="true"><mi>v</mi><mo>→</mo></mover>`)+
		display("brace", `<munder><mi>v</mi><mo>⏟</mo></munder>`)+
		display("sine", `<mi>sin</mi><msup><mrow><mo>(</mo><mi>v</mi><mo>)</mo></mrow><mo>*</mo></msup>`))
	for _, quote := range []string{`\vec{v}`, `\underbrace{v}`, `\sin`} {
		s.CG("note", "add", "w/a/s", "--quote", quote, "--text", "Here.")
	}
	s.CG("site", "build")
	equal(t, "notes at the plain display", len(s.read().withNotes().Texts(".plain + .cg-note")), 0)
}

func TestAProofEndsWhereItDoesThoughItsDisplaysWereTypesetBeforehand(t *testing.T) {
	t.Parallel()
	const display = `<mjx-container class="MathJax" display="true" style="display:block"><math><mi>x</mi></math></mjx-container>`
	s := built(t, column, `<h2 id="s">Bases</h2><div class="lemma" id="lem-a">Every space has a basis.</div>
		<p><b>Proof.</b> Take the set</p>`+display+`<p id="last">and add to it. ∎</p><p id="after">We go on to rings.</p>`)
	s.CG("note", "add", "w/lem-a.proof", "--text", "By Zorn.")
	s.CG("site", "build")
	r := s.read().withNotes()
	equal(t, "notes", r.Texts("#last + .cg-note .cg-text"), []string{"By Zorn."})
	r.selects(`r.selectNodeContents($("#after"))`)
	equal(t, "quotes", []string{r.quote("w/lem-a.proof"), r.quote("w/a/s")}, []string{"", "> We go on to rings."})
}

func TestAProblemGoesOnAfterTheProofOfItsFirstPart(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<h1 id="s">Sheet</h1><h2 id="q">Problem 2: Ranks</h2><p id="a">(a) Show that it is a projection.</p>
		<details open><summary>Proof</summary><p id="why">Square it and see.</p></details><p id="b">(b) Does this hold for any rank?</p><h2 id="r">Hints</h2><p>None.</p>`)
	s.CG("note", "add", "w/q", "--text", "On both.")
	s.CG("note", "add", "w/q", "--quote", "any rank", "--text", "On the second.")
	s.CG("site", "build")
	r := s.read().withNotes()
	equal(t, "notes", r.Texts(":is(#a, #b) + .cg-note .cg-text"), []string{"On both.", "On the second."})
	for id, key := range map[string]string{"b": "w/q", "why": "w/q.proof"} {
		r.selects(`r.selectNodeContents($("#` + id + `"))`)
		r.Wait(`$(".cg-shown")?.dataset.key == $0`, key)
	}
}

func TestASelectionGetsItsChipOnceItIsShown(t *testing.T) {
	t.Parallel()
	r := built(t, column, `<h2 id="s">Bases</h2><p>We have</p><p><span id="late" style="display:none; padding:9em">a late formula</span></p>`).read()
	r.selects(`r.selectNodeContents($("#late"))`)
	r.Run(twoFrames)
	r.Run(`$("#late").style.display = "block"`)
	r.Wait(`$(".cg-shown [href*='late%20formula']")`)
}

func TestASidebarWithinTheMainElementOffersNoChip(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<main><aside><ul><li id="menu"><a href="a.html">Squares</a></li><li><a href="a.html">Cubes</a></li></ul></aside>
		<p id="lead">A square is flat.</p><aside><p id="remark">So is <a href="a.html">a circle</a>, of course.</p></aside></main>`)
	r := s.read()
	for _, c := range []struct {
		id    string
		chips int
	}{{"lead", 1}, {"menu", 0}, {"remark", 1}} {
		r.selects(`r.selectNodeContents($("#` + c.id + `"))`)
		r.Wait(`shown().length == $0`, c.chips)
	}
}

func TestALongListingIsQuotedByItsFirstLines(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<h2 id="s">Code</h2><pre>`+strings.Repeat("total = total + term(n)\n", 200)+`</pre>`)
	r := s.read()
	r.selects(`r.selectNodeContents($("pre"))`)
	r.Wait(`shown().length`)
	quote := r.quote("w/a/s")
	if !strings.HasPrefix(quote, "> ```\n> total = total") || !strings.HasSuffix(quote, "term(n)\n> ```") || len(quote) < 500 {
		t.Errorf("the quote is %q", quote)
	}
}

func TestALinkToAFewWordsSelectsNoOthersAfterAnEdit(t *testing.T) {
	t.Parallel()
	const first, second = `<p id="first">If it is positive then the weight of the first edge grows.</p>`, `<p>If not then the weight of the last edge falls.</p>`
	s := built(t, column, `<h2 id="s">Weights</h2>`+first+second)
	r := s.read()
	r.selects(`r.setStart($("#first").firstChild, 18); r.setEnd($("#first").firstChild, 33)`)
	r.Wait(`shown().length`)
	address := r.addressIn("w/a/s")

	s.Edit("site/a.html", "falls", "shrinks")
	s.CG("site", "build")
	r.follow(address)
	r.Wait(`getSelection().toString() == "then the weight" && $("#first").contains(getSelection().anchorNode) && !$(".cg-notice")`)
	s.Edit("site/a.html", first, "")
	s.CG("site", "build")
	r.follow(address)
	r.Wait(`$(".cg-notice") && !getSelection().toString()`)
}

func selectionInANote(t *testing.T, browser *browsertest.Browser) {
	_, boxes, _ := strings.Cut(nested, "<div")
	s := built(t, column, `<h2 id="part">Part</h2><div`+boxes)
	s.addNotes(map[string][]note{
		"w/thm-a":    {answer("Its *angles* are $90^\\circ$.").with("id", "n-1")},
		"w/pf":       {answer("Short.").with("issue", 2)},
		"w/a/step-2": {answer("Four.").with("issue", 3)},
	})
	r := s.reader(t, browser)
	r.visit("a.html")
	r.withNotes().selects(`r.setStart($(".cg-note em").firstChild, 0); r.setEndAfter($(".cg-note .cg-math"))`)
	r.Wait(`shown()[0] == chipOf("w/thm-a")`)
	equal(t, "quote", r.quote("w/thm-a"), "> angles are $`90^\\circ`$")
	equal(t, "address", r.addressIn("w/thm-a"), siteURL+"a.html#cg-note-n-1")
	equal(t, "the section's quote", r.quote("w/a/part"), "")
	is(r, []bool{false, false, true}, `$$(".cg-head").map(head => head.textContent.includes("on the whole proof"))`)
}

func TestTheChipOfWhatIsReadIsOneKeyAway(t *testing.T) {
	t.Parallel()
	links := strings.Repeat(`<a href="a.html">Chapter</a> `, 50)
	s := built(t, column, `<nav>`+links+`</nav>`+longProse+`<div class="theorem" id="thm-a" style="height: 700px">Squares are convex.</div><p><a id="next" href="#">Next</a></p>`+longProse)
	r := s.read()
	r.Press(browsertest.KeyTab)
	is(r, true, `document.activeElement == $("nav a")`)
	r.Run(`document.activeElement.blur(); $("#thm-a").scrollIntoView()`)
	r.Press(browsertest.KeyTab)
	is(r, true, `document.activeElement == $($0)`, commentLink)
	r.Press(browsertest.KeyTab)
	r.Press(browsertest.KeyTab)
	is(r, "next", `document.activeElement.id`)

	r.Run(`scrollTo(0, 0)`)
	r.Do(chromedp.KeyEvent("c", chromedp.KeyModifiers(chromedp.ModifierAlt)))
	cgtest.Contains(t, browsertest.Eval[string](r.Tab, `new URL(document.activeElement.href).searchParams.get("body")`), "> Some words fill the lines")
}

func TestAnErratumStandsOutAndWarnsTheProofsThatCiteIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.Write("site/b.html", page("", `<div class="lemma" id="lem-odd"><h3>Lemma 2</h3><p>All primes are odd.</p></div>`))
	s.Write("site/a.html", page(column, theorem+`<details class="proof" id="pf"><summary>Proof</summary>By <a href="b.html#lem-odd">Lemma 2</a>.</details>
		<div class="lemma" id="lem-c">Squares are closed.</div><div class="proof">Take limits.</div>`))
	s.CG("site", "build")
	erratum := answer("Not 2.").with("page", "b.html").with("kind", "erratum").with("id", "n-1").with("issue", 2)
	s.addNotes(map[string][]note{"w/lem-odd": {answer("See Euclid.").with("page", "b.html"), erratum}})
	r := s.read()
	r.Wait(`$(".cg-warning + #pf") && box(".cg-warning").height`)
	equal(t, "warnings", r.Texts(".cg-warning"), []string{"Something that this uses has an erratum: Lemma 2"})
	r.Click(".cg-warning a")
	r.Wait(`location.href == $0 && $("#lem-odd + [data-kind=erratum] + [data-kind=answer]")`, siteURL+"b.html#cg-note-n-1")

	s.addNotes(map[string][]note{"w/lem-odd": {erratum.with("fixed", "2026-11-01")}, "w/thm-a": {answer("Yes.")}})
	r.visit("a.html")
	equal(t, "warnings once it is fixed", r.withNotes().Texts(".cg-warning"), []string{})
}
