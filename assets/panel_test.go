package assets_test

import (
	"encoding/json"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// claims are the bodies of some lemmas. The first two differ in one sign, and the third is how the fourth starts.
var claims = map[string]string{
	"minus": `<p>For every tree the weight \(a^-\) is a <em>whole</em> number.</p>`,
	"plus":  `<p>For every tree the weight \(a^+\) is a <em>whole</em> number.</p>`,
	"short": `<p>A graph without cycles has at least one leaf.</p>`,
	"long":  `<p>A graph without cycles has at least one leaf.</p><ol><li>It has two,</li><li>unless \[n = 1. \tag{3}\]</li></ol>`,
}

// graphSite has each lemma on a page of its own, and a page whose script shows any of them in one box.
func graphSite(t *testing.T) site {
	t.Helper()
	s := newSite(t, "")
	for name, claim := range claims {
		s.Write("site/"+name+".html", page("", `<div class="lemma" id="lem-`+name+`"><h3>Lemma (`+name+`)</h3>`+claim+`</div>`))
	}
	data, err := json.Marshal(claims)
	cgtest.Must(t, err)
	s.Write("site/a.html", page(column, `<h1>The graph</h1><p>Pick a node to read it.</p>
		<div class="theorem" id="panel"><h3>Theorem 1</h3><p>Every forest with some edge has two leaves.</p></div>
		<script>const claims = {...`+string(data)+`, other: "<p>Nobody has printed these words elsewhere.</p>"};
		window.show = name => { panel.innerHTML = "<h3>Node " + name + "</h3>" + claims[name]; history.replaceState(null, "", "#node-" + name) };
		const wanted = location.hash.slice(6);
		history.replaceState(null, "", location.pathname);
		if (claims[wanted]) show(wanted)</script>`))
	s.CG("site", "build")
	notes := map[string][]note{"w/panel": {answer("panel")}}
	for name := range claims {
		notes["w/lem-"+name] = []note{answer(name).with("page", name+".html")}
	}
	s.addNotes(notes)
	return s
}

func TestAPanelGetsTheChipAndNotesOfWhatItShows(t *testing.T) {
	t.Parallel()
	s := graphSite(t)
	r := s.read().withNotes()
	equal(t, "notes at first", r.Texts(".cg-text"), []string{"panel"})
	equal(t, "requests before the page has changed", requestsUnder(r, publicURL+"statements.json"), nil)
	for _, name := range []string{"minus", "plus", "long", "short"} {
		key := "w/lem-" + name
		r.Run(`show($0)`, name)
		r.Wait(`$(".cg-text")?.textContent == $0 && $$(".cg-note").length == 1 && !chipOf("w/panel")`, name)
		r.Hover("#panel p")
		r.Wait(`shown()[0] == chipOf($0)`, key)
		form := r.link(key, "comment").Query()
		equal(t, "title", form.Get("title"), "["+key+"] ")
		cgtest.Contains(t, form.Get("body"), siteURL+"a.html?cg=", "#node-"+name+") · rev 2026-10-16 · "+s.block(key).Hash)
	}
	r.Run(`show("other")`)
	r.Wait(`!$(".cg-note") && !chipOf("w/panel") && !chipOf("w/lem-short")`)
}

func TestALinkLeadsBackToWordsInAPanel(t *testing.T) {
	t.Parallel()
	r := graphSite(t).read()
	r.Run(`show("plus")`)
	r.Wait(`chipOf("w/lem-plus")`)
	r.selects(`r.selectNodeContents($("#panel em"))`)
	r.follow(r.addressIn("w/lem-plus"))
	r.Wait(`getSelection().toString() == "whole" && $(".cg-text")?.textContent == "plus" && !chipOf("w/panel")`)
	is(r, 0, `$$(".cg-notice").length`)
}

func TestTwoLemmasWithOneTextGiveAPanelNeither(t *testing.T) {
	t.Parallel()
	const claim = `<p>The group above is finite and abelian.</p>`
	s := built(t, "", `<div class="lemma" id="lem-a">`+claim+`</div><div class="lemma" id="lem-b">`+claim+`</div>`+theorem+`<aside></aside>`)
	r := s.read()
	r.Run(`$("aside").innerHTML = $0`, claim+`<p>Every square is a rectangle.</p>`)
	r.Wait(`$$("[data-key='w/thm-a']").length == 2`)
	is(r, 2, `$$("[data-key^='w/lem-']").length`)
}

func TestAStatementThatEndsInADisplayCoversNoMore(t *testing.T) {
	t.Parallel()
	const claim = `<p><b>Lemma 1.</b> The weight of every tree is</p><span class="katex-display"><span class="katex">
		<math display="block"><semantics><mi>w</mi><annotation encoding="application/x-tex">w</annotation></semantics></math></span></span>`
	s := newSite(t, "")
	s.Write("site/home.html", page("", `<div class="lemma" id="lem-weight">`+claim+`</div>`))
	s.Write("site/a.html", page(column, `<h1>The graph</h1><p>Pick a node to read it.</p><aside></aside>`))
	s.CG("site", "build")
	s.addNotes(map[string][]note{"w/lem-weight": {answer("Yes.").with("page", "home.html")}})
	r := s.read()
	r.Run(`$("aside").innerHTML = $0`, `<p>Added in May.</p>`+claim+`<p id="after">Two proofs use it.</p>`)
	r.Wait(`$(".katex-display + .cg-note + #after")`)
	r.Hover("#after")
	r.Wait(`shown()[0] == chipOf("w/a/page")`)
}

func TestAPopUpThatWasHiddenGetsItsChipAndNotes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.Write("site/home.html", page("", `<div class="lemma" id="lem-leaf"><h3>Lemma 1</h3>`+claims["short"]+`</div>`))
	s.Write("site/a.html", page(column, `<h1>The graph</h1><p>Pick a node to read it.</p><button onclick="popup.style.display = ''">Leaves</button>
		<div class="dep-modal-container" id="popup" style="display: none"><div class="thm"><div>Lemma 1</div>`+claims["short"]+`</div></div>`))
	s.CG("site", "build")
	s.addNotes(map[string][]note{"w/lem-leaf": {answer("Yes.").with("page", "home.html")}})
	r := s.read()
	r.Click("button")
	r.Wait(`$("#popup .cg-note")?.checkVisibility()`)
	r.Hover("#popup p")
	r.Wait(`new URL($(".cg-shown [target]").href).searchParams.get("title") == "[w/lem-leaf] "`)
}

func TestACopyShowsTheNotesOfItsHome(t *testing.T) {
	t.Parallel()
	const claim = `<p>Every connected graph on at least two vertices has a vertex whose removal leaves it connected.</p>`
	s := newSite(t, "")
	s.Write("site/home.html", page("", `<div class="lemma" id="lem-cut"><h3>Lemma 1</h3>`+claim+`</div>`))
	s.Write("site/a.html", page("", `<div class="lemma" id="copy" data-cg-same-as="w/lem-cut"><h3>Lemma 1</h3>`+claim+`</div>
		<div class="lemma" id="drifted" data-cg-same-as="w/lem-cut"><h3>Lemma 1</h3><p>No graph has such a vertex.</p></div>`))
	s.CG("site", "build")
	s.addNotes(map[string][]note{"w/lem-cut": {answer("Take a leaf.").with("page", "home.html")}, "w/lem-gone": {answer("Lost.").with("page", "home.html")}})
	s.CG("note", "confirm", "--all")
	r := s.reader(t, browsertest.Start(t))
	r.visit("a.html")
	r.withNotes()
	is(r, []string{"copy: Take a leaf."}, `$$(".cg-note").map(note => note.previousElementSibling.id + ": " + note.lastChild.textContent + (note.dataset.stale ?? ""))`)
	for _, key := range []string{"w/copy", "w/drifted"} {
		form := r.link(key, "comment").Query()
		equal(t, "title", form.Get("title"), "[w/lem-cut] ")
		cgtest.Contains(t, form.Get("body"), "[w/lem-cut]("+siteURL+"a.html#", s.block("w/lem-cut").Hash)
		equal(t, "threads", r.link(key, "threads").Query().Get("q"), `is:issue label:"w/lem-cut"`)
	}
}
