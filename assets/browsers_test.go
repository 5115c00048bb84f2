package assets_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// TestInEveryBrowser has the cases in which themes and browsers differ. They share one start of each browser.
func TestInEveryBrowser(t *testing.T) {
	t.Parallel()
	cases := []struct {
		name string
		run  func(*testing.T, *browsertest.Browser)
	}{
		{"comment on a fold", commentOnAFold},
		{"a theme's rules and a note", themeAgainstNote},
		{"chips cover nothing", chipsCoverNothing},
		{"signs at rest", signsAtRest},
		{"React", reactHydrates},
		{"zoom", zoomedPage},
		{"Tab from a selection", tabFromASelection},
		{"any words lead back", anyWordsLeadBack},
		{"a selection in a note", selectionInANote},
		{"links that last", linksThatLast},
		{"Safari 16", withoutNewerFeatures},
		{"links into folds", linksIntoFolds},
		{"a link below late notes", linkBelowLateNotes},
		{"axe", axeFindsNoFault},
	}
	browsertest.InEach(t, func(t *testing.T, browser *browsertest.Browser) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) { c.run(t, browser) })
		}
	})
}

const (
	column    = `<style>body { max-width: 640px; margin: auto; padding: 20px; font: 17px/1.5 serif }</style>`
	bootstrap = `<link rel="stylesheet" href="` + npmURL + `bootstrap/dist/css/bootstrap.min.css">
		<script src="` + npmURL + `bootstrap/dist/js/bootstrap.bundle.min.js"></script>`

	// folds has a proof as each of Quarto, leanblueprint and plain HTML folds it.
	folds = theorem + `<div class="proof" id="pf-quarto"><div class="header" data-bs-toggle="collapse" data-bs-target=".contents" aria-controls="contents">Proof</div>
		<div id="contents" class="contents collapse"><ol><li id="step-1">Look at one square.</li><li id="step-2">Count its angles.</li></ol></div></div>
		<div class="lemma" id="lem-b"><p>Every square is convex.</p></div>
		<div class="proof" id="pf-lean"><div class="heading" onclick="this.nextElementSibling.hidden ^= 1">Proof</div>
		<div hidden><ol><li id="step-3">Join two of its points.</li></ol></div></div>
		<div class="lemma" id="lem-c"><p>Every square is closed.</p></div>
		<details class="proof"><summary>Proof</summary><p id="limit">Take the limit of a sequence.</p></details>`
)

var longProse = strings.Repeat("<p>"+strings.Repeat("Some words fill the lines of this paragraph. ", 12)+"</p>", 12)

// withModules opens a tab in which the packages from npm can be loaded.
func (s site) withModules(t *testing.T, browser *browsertest.Browser) reader {
	t.Helper()
	r := s.reader(t, browser)
	r.Mount(npmURL, cgtest.NodeModule(t, "theme"))
	return r
}

// holdBack keeps a file of the public branch from the tab until the returned function is called.
func (s site) holdBack(r reader, name string) (release func()) {
	released := make(chan struct{})
	r.Handle(publicURL+name, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		select {
		case <-released:
			http.ServeFile(w, request, s.Path("gh-pages/"+name))
		case <-r.t.Context().Done():
		}
	}))
	return func() { close(released) }
}

func commentOnAFold(t *testing.T, browser *browsertest.Browser) {
	r := built(t, bootstrap+column, folds).withModules(t, browser)
	r.visit("a.html")
	r.catchClicks()
	r.Run(`window.heard = []; $$(".header, .heading, summary").forEach(e => e.addEventListener("click", () => heard.push(e.className)));
		addEventListener("show.bs.collapse", () => heard.push("Bootstrap"))`)
	for title, key := range map[string]string{".header": "w/pf-quarto", ".heading": "w/pf-lean", "summary": "w/lem-c.proof"} {
		r.Hover(title)
		r.Wait(`shown()[0] == chipOf($0)`, key)
		r.Click(`.cg-shown [href*="/issues/new"]`)
		equal(t, "title", r.pressed().Get("title"), "["+key+"] ")
	}
	is(r, []string{}, `heard`)
}

func themeAgainstNote(t *testing.T, browser *browsertest.Browser) {
	const theme = `<style>.on p, .on li { margin-top: -10px !important; line-height: 0.5 !important; text-indent: -3em !important }
		.on main div, .on main span { float: right !important; display: none !important }
		.on ul { position: absolute !important } .on a::after { content: "↗" } .on code { padding: 2em; font-size: 3em !important }
		:root { --cg-accent: rgb(1, 2, 3) } .cg-note { font-family: monospace; border-radius: 0 !important } .cg-kind { color: rgb(4, 5, 6) }</style>`
	s := built(t, theme, `<main><section class="theorem" id="thm-a">Every square is a rectangle.</section></main>`)
	s.addNotes(map[string][]note{"w/thm-a": {answer("See [this](https://example.org/) and $x$.\n\n- One.\n- Two.").with("question", "Why?")}})
	r := s.reader(t, browser)
	r.visit("a.html")
	const layout = `JSON.stringify($$(".cg-note, .cg-note *").map(box))`
	plain := browsertest.Eval[string](r.withNotes().Tab, layout)
	r.Run(`document.body.className = "on"`)
	is(r, plain, layout)
	is(r, true, `box(".cg-text p").top >= box(".cg-text").top && box(".cg-text").top >= box(".cg-question").bottom`)
	is(r, []string{"rgb(1, 2, 3)", "0px", "monospace", "rgb(4, 5, 6)"}, `const [note, p, kind] = [".cg-note", ".cg-note p", ".cg-kind"].map(s => getComputedStyle($(s)));
		[note.borderLeftColor, note.borderTopRightRadius, p.fontFamily, kind.color]`)
}

// chipsCoverNothing has a column with margins, and a pane without any between a toolbar and a button.
// Behind both lies the backdrop of a closed menu, as in Quarto.
func chipsCoverNothing(t *testing.T, browser *browsertest.Browser) {
	dense := strings.Repeat("It goes on to the end of each line. ", 9)
	body := `<header><button>Menu</button> <button>Search</button></header><main><h2 id="part">Part</h2>` + theorem + `<div class="proof" id="pf"><h3>Proof</h3><ol>
		<li id="step-1">` + dense + `</li><li id="step-2">` + dense + `</li></ol></div>` + longProse + `<p class="lemma" id="lem-last">` + dense + `</p></main><button id="up">Up</button>
		<div data-bs-toggle="collapse" style="position: fixed; inset: 0; z-index: -1"></div>`
	s := newSite(t, `page_scoped = ["*"]`)
	s.Write("site/a.html", page(column, body))
	s.Write("site/pane.html", page(`<style>body { margin: 0 } header { position: fixed; inset: 0 0 auto; display: flex; justify-content: space-between }
		main { position: fixed; inset: 30px 0 0; padding: 0 8px; overflow: auto; text-align: justify } #up { position: fixed; right: 20px; bottom: 10px }</style>`, body))
	s.CG("site", "build")
	r := s.reader(t, browser)
	for _, c := range []struct {
		page  string
		width int
		step  string // the shape of the second step's chip
	}{{"a.html", 1100, "card"}, {"pane.html", 1100, "line bar"}, {"a.html", 500, "bar"}, {"pane.html", 500, "bar"}} {
		r.Resize(c.width, 800)
		r.visit(c.page)
		for _, key := range r.keys() {
			if shape := r.turnTo(key, false); shape == "" || strings.HasSuffix(key, "step-2") && !strings.Contains(c.step, shape) {
				t.Errorf("%s at %d: the chip of %s is %q", c.page, c.width, key, shape)
			}
		}
	}
	r.turnTo("w/pane/step-2", false)
	equal(t, "the bar's name for its block", r.Texts(".cg-shown .cg-name"), []string{"Step 2 of Theorem 1"})
}

func TestAChipLeavesRoomForALinkThatFadesIn(t *testing.T) {
	t.Parallel()
	const style = `<style>body { margin: 0 } h2 a { float: right; margin-right: 60px; visibility: hidden; transition: visibility 0s .3s } h2:hover a { visibility: visible }</style>`
	r := built(t, style, `<h2 id="part">Part <a href="#part">¶</a></h2><p>Short.</p>`).reader(t, browsertest.Start(t))
	r.visit("a.html")
	r.Hover("#part")
	r.Wait(`shown().length`)
	is(r, true, `const c = shown()[0].getBoundingClientRect(), a = box("h2 a"); c.right < a.left || a.right < c.left || c.bottom < a.top || a.bottom < c.top`)
}

func TestAChipThatScrollsOntoTheContentsMovesOff(t *testing.T) {
	t.Parallel()
	const contents = `<nav style="position: fixed; top: 0; left: 620px; right: 0"><a href="#" style="display: block; height: 300px">Contents</a></nav>`
	r := built(t, `<style>body { margin: 0; width: 600px }</style>`, contents+`<p class="theorem" id="thm-a" style="margin: 320px 0 2000px; height: 500px">Tall.</p>`).reader(t, browsertest.Start(t))
	r.visit("a.html")
	r.HoverAt(100, 330)
	r.Wait(`shown()[0]?.dataset.shape == "card"`)
	r.Run(`scrollBy(0, 150)`)
	r.Run(twoFrames)
	r.Wait(`(c => c.top >= 300 || c.right <= 620)(shown()[0].getBoundingClientRect())`)
}

func TestABarRisesAboveControlsRatherThanCoverWhatIsRead(t *testing.T) {
	t.Parallel()
	const foot = `<button style="position: fixed; inset: auto 0 0; width: 100%; height: 150px">Next</button>`
	r := built(t, column, `<p class="theorem" id="thm-a">`+strings.Repeat("It goes on and on. ", 300)+`</p>`+foot).reader(t, browsertest.Start(t))
	r.Resize(400, 800)
	r.visit("a.html")
	r.HoverAt(200, 90)
	r.Wait(`shown().length`)
	is(r, true, `const {top, bottom} = shown()[0].getBoundingClientRect(); top > 400 && bottom <= 650`)
}

func signsAtRest(t *testing.T, browser *browsertest.Browser) {
	r := built(t, bootstrap+column, folds+longProse+`<p class="lemma" id="lem-far">Far below.</p>`).withModules(t, browser)
	r.visit("a.html")
	// Each sign is in the margin, at the height of a block that can be seen.
	const signed = `$$(".cg-sign").map(box).filter(sign => sign.width && sign.left > box("#thm-a").right).length == $0.length &&
		$0.every(id => $$(".cg-sign").map(box).some(sign => sign.width && Math.abs(sign.top - box(id).top) < 20))`
	visible := []string{"#thm-a", "#pf-quarto", "#lem-b", "#pf-lean", "#lem-c", "details"}
	r.Wait(signed, visible)
	is(r, 0, `shown().length`)

	at := browsertest.Eval[[]float64](r.Tab, `const sign = $$(".cg-sign").map(box).find(sign => Math.abs(sign.top - box("#lem-b").top) < 12); [sign.x + 5, sign.y + 5]`)
	r.HoverAt(at[0], at[1])
	r.Wait(`shown()[0] == chipOf("w/lem-b")`)

	r.Click(".header")
	r.Wait(signed, append(visible, "#step-1", "#step-2"))

	r.Run(`$("#lem-far").scrollIntoView({behavior: "instant"})`)
	r.Wait(signed, []string{"#lem-far"})
}

// reactHydrates has React take over the whole document, as MyST does, after our script has done all it can.
func reactHydrates(t *testing.T, browser *browsertest.Browser) {
	const app = `<script src="` + npmURL + `react/umd/react.production.min.js"></script><script src="` + npmURL + `react-dom/umd/react-dom.production.min.js"></script>
		<script>const e = React.createElement, errors = [];
		const tree = e("html", {lang: "en"}, e("head"), e("body", null, e("main", null,
			e("div", {className: "theorem", id: "thm-a"}, e("p", null, "Squares have ", 4, " sides.")), e("p", null, "The end."))));
		const hydrate = () => void ReactDOM.hydrateRoot(document, tree, {onRecoverableError: error => errors.push(error.message)})</script>`
	s := newSite(t, "")
	s.Write("site/a.html", `<!doctype html><html lang="en"><head><meta charset="utf-8">`+app+`</head><body><main>`+
		`<div class="theorem" id="thm-a"><p>Squares have <!-- -->4<!-- --> sides.</p></div><p>The end.</p></main></body></html>`)
	s.CG("site", "build")
	s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.")}, "w/thm-gone": {answer("No.")}})
	r := s.withModules(t, browser)
	r.visit("a.html")
	r.Run(`window.served = $("#thm-a");
		new Promise(done => new PerformanceObserver(list => list.getEntries().some(e => e.name.includes("notes.json")) && done())
			.observe({type: "resource", buffered: true})).then(() => ` + twoFrames + `).then(hydrate)`)
	r.Wait(`$$(".cg-note").length == 2`)
	is(r, []string{}, `errors`)
	is(r, true, `served == $("#thm-a") && blockOf("w/thm-a") == served`)
}

func zoomedPage(t *testing.T, browser *browsertest.Browser) {
	s := newSite(t, `page_scoped = ["*"]`)
	for name, zoom := range map[string]string{"body": "body { zoom: 1.2 }", "html": "html { zoom: 0.8 }", "main": "main { zoom: 1.5 }"} {
		s.Write("site/"+name+".html", page("<style>main { width: 400px; margin: auto }"+zoom+"</style>", "<main><p>Prose.</p>"+theorem+"</main>"))
	}
	s.CG("site", "build")
	r := s.reader(t, browser)
	for _, name := range []string{"body", "html", "main"} {
		r.visit(name + ".html")
		// Browsers measure zoomed elements differently, so this goes by what is under each point.
		const spanOf = `(selector => { const xs = [], ys = [];
			for (let x = 0; x < innerWidth; x += 10) for (let y = 0; y < 400; y += 10) if (document.elementFromPoint(x, y)?.closest(selector)) xs.push(x), ys.push(y);
			return xs.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs)] : null })`
		block := browsertest.Eval[[3]float64](r.Tab, spanOf+`("#thm-a")`)
		r.HoverAt(block[0]+20, block[1]+10)
		r.Wait(`shown().length`)
		chip := browsertest.Eval[[3]float64](r.Tab, spanOf+`(".cg-shown")`)
		if across, down := chip[0]-block[2], chip[1]-block[1]; across < 0 || across > 30 || down < -10 || down > 10 {
			t.Errorf("with zoom on %s, the block is at %v and its chip at %v", name, block, chip)
		}
	}
}

func tabFromASelection(t *testing.T, browser *browsertest.Browser) {
	r := built(t, column, nested+`<p><a id="next" href="#thm-a">Next</a></p>`).reader(t, browser)
	r.visit("a.html")
	r.catchClicks()
	r.selects(`r.setStart($("#claim").firstChild, 6); r.setEnd($("#claim").firstChild, 12)`)
	r.Press(browsertest.KeyTab)
	is(r, true, `document.activeElement == $($0)`, commentLink)
	r.Press(browsertest.KeyEnter)
	form := r.pressed()
	equal(t, "title", form.Get("title"), "[w/thm-a] ")
	cgtest.Contains(t, form.Get("body"), "> square\n\n---\n")

	r.Press(browsertest.KeyTab)
	r.Press(browsertest.KeyTab)
	is(r, "next", `document.activeElement.id`)
	r.Wait(`!$("#thm-a").hasAttribute("tabindex")`)
}

// withoutNewerFeatures takes away what Safari 16.0 lacks, and then also breaks the chips.
func withoutNewerFeatures(t *testing.T, browser *browsertest.Browser) {
	const older = `<script>for (const name of ["checkVisibility", "currentCSSZoom", "ariaDetailsElements", "computedStyleMap"]) delete Element.prototype[name];
		for (const name of ["popover", "showPopover", "togglePopover"]) delete HTMLElement.prototype[name];
		delete Document.prototype.adoptedStyleSheets; delete window.requestIdleCallback; delete Array.prototype.toSorted; delete Object.groupBy;
		window.CSSStyleSheet = function () { throw TypeError("Illegal constructor") };
		if (location.search) window.ResizeObserver = Node.prototype.insertBefore = function () { throw Error("broken on purpose") }</script>`
	s := built(t, column+older, nested)
	s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.")}})
	r := s.reader(t, browser)
	r.visit("a.html")
	r.withNotes().Hover("#claim")
	r.Wait(`shown().length == 1 && box(shown()[0]).left > box("#thm-a").right`)
	is(r, "3px", `getComputedStyle($(".cg-note")).borderLeftWidth`)
	is(r, false, `$$("style").some(style => style.textContent.includes("&"))`) // nested rules

	r.Tolerate("broken on purpose")
	r.Open(siteURL + "a.html?broken")
	equal(t, "notes without chips", r.withNotes().Texts(".cg-text"), []string{"Yes."})
}

func linksIntoFolds(t *testing.T, browser *browsertest.Browser) {
	s := built(t, bootstrap+column, longProse+folds+longProse)
	s.addNotes(map[string][]note{"w/pf-quarto": {answer("Of the proof.").with("id", "n-1")}, "w/thm-a": {answer("Of the theorem.").with("id", "n-2").with("issue", 2)}})
	r := s.withModules(t, browser)
	const landed = `(e => e && e.contains(document.elementFromPoint(box(e).x + 30, box(e).y + 9)) && box(e).top < 250)($($0))`
	r.visit("a.html")
	proof := r.link("w/lem-c.proof", "#").Fragment
	cgtest.Contains(t, proof, "cg-")
	for fragment, target := range map[string]string{
		"step-2": "#step-2", "step-3": "#step-3", proof: "#limit", "cg-note-n-1": "#cg-note-n-1", "cg-note-n-2": "#cg-note-n-2",
	} {
		r.Open(siteURL + "a.html?" + fragment + "#" + fragment)
		r.Wait(landed, target)
	}

	r.visit("a.html")
	r.Wait(`box("#cg-note-n-2").height && !box("#cg-note-n-1").height`)
	r.Click(".header")
	r.Wait(`box("#cg-note-n-1").height && $("#contents.show")`)
	r.Click(".header")
	r.Wait(`!box("#cg-note-n-1").height`)
	r.Run(`location.hash = $0`, proof)
	r.Wait(landed, "#limit")
}

func linkBelowLateNotes(t *testing.T, browser *browsertest.Browser) {
	const sidebar = `<nav style="position: fixed; left: 0; height: 30px; overflow: auto"><p style="height: 300px">Contents</p></nav>`
	for _, style := range []string{"", "html { scroll-behavior: smooth }", "main { position: fixed; inset: 40px 0 0; overflow: auto }"} {
		s := built(t, column+`<style>* { overflow-anchor: none } #lem-b { scroll-margin: 50px }`+style+`</style>`,
			sidebar+"<main>"+theorem+longProse+`<p class="lemma" id="lem-b">Every square is convex.</p>`+longProse+"</main>")
		s.addNotes(map[string][]note{"w/thm-a": {answer(strings.Repeat("A paragraph.\n\n", 40))}})
		r := s.reader(t, browser)
		release := s.holdBack(r, "notes.json")
		r.visit("a.html#lem-b") // so the chips have not waited for the notes
		const inPlace = `Math.abs(box("#lem-b").top - 50 - Math.max(box("main").top, 0)) < 2`
		r.Wait(inPlace, style)
		release()
		r.withNotes().Wait(inPlace, style)
		r.Run(`window.grow = (by) => $(".cg-text").style.height = box(".cg-text").height + by + "px"`)
		r.Run(`grow(1000)`) // as when its formulas are typeset
		r.Wait(inPlace, style)

		// A scroll is reported a frame late, and the note may have grown again by then. Neither
		// the script's own scroll nor that of a pane beside the text is the reader moving on.
		for _, by := range []int{100, 1000} {
			for _, scroll := range []string{`grow(500)`, `$("nav").scrollTop += 10`} {
				r.Run(`window.grown = false; addEventListener("scroll", () => grown = grow($0), { capture: true, once: true }); `+scroll, by)
				r.Wait(`grown && `+inPlace, style, scroll, by)
			}
		}

		// A scroll bar moves the page with no other event.
		r.Run(`for (const pane of [$("main"), window]) pane.scrollTo({ top: 0, behavior: "instant" })`)
		r.Run(twoFrames)
		r.Run(`grow(500)`)
		r.Run(twoFrames)
		r.Wait(`scrollY + $("main").scrollTop === 0`, style)
		r.Close()
	}
}

func axeFindsNoFault(t *testing.T, browser *browsertest.Browser) {
	const themes = `<style>body { color: #222; background: #fff } .dark body { color: #ddd; background: #181818 } a { color: inherit }</style>`
	s := built(t, column+themes+`<script src="`+npmURL+`axe-core/axe.min.js"></script>`, `<main><h1>Squares</h1><h2 id="part">Part</h2>`+theorem+`
		<ol class="proof" id="pf"><li id="step-1">Look at one.</li></ol><p class="lemma" id="lem-gone">Will be deleted.</p></main>`)
	s.addNotes(map[string][]note{
		"w/thm-a":    {answer("See [this](https://example.org/) and $x$.\n\n| a |\n|-|\n| b |").with("question", "Why?")},
		"w/a/step-1": {answer("Any one.").with("by", "reader").with("issue", 2)},
		"w/lem-gone": {answer("It was wrong.").with("issue", 3)},
	})
	s.CG("note", "confirm", "1")
	s.Edit("site/a.html", "a rectangle", "a convex rectangle")
	s.Edit("site/a.html", `<p class="lemma" id="lem-gone">Will be deleted.</p>`, "")
	s.CG("site", "build")
	r := s.withModules(t, browser)
	for width, theme := range map[int]string{1100: "light", 500: "dark"} {
		r.Resize(width, 800)
		r.visit("a.html")
		r.Run(`document.documentElement.className = $0`, theme)
		r.withNotes().Click(".cg-button")
		r.Wait(`$(".cg-changes ins")`)
		r.turnTo("w/a/step-1", false)
		is(r, []string{}, `axe.run({rules: {"target-size": {enabled: true}}}).then(({violations}) =>
			violations.flatMap(fault => fault.nodes.map(node => fault.id + ": " + node.html.slice(0, 100) + node.failureSummary)))`)
	}
}
