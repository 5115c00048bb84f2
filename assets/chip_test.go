package assets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

const (
	theorem = `<div class="theorem" id="thm-a"><h3>Theorem 1</h3><p id="claim">Every square is a rectangle.</p></div>`
	nested  = `<h1>Squares</h1>` + theorem + `<div class="proof" id="pf"><ol><li id="step-1">Look at one.</li><li id="step-2">Count its angles.</li></ol></div>`

	commentLink = `.cg-chip[data-key="w/thm-a"] [href*="/issues/new"]`
)

func TestChipLinks(t *testing.T) {
	t.Parallel()
	s := newSite(t, "[aliases]\n\"w/thm-old\" = \"w/thm-a\"")
	s.Write("site/a.html", page(`<base href="https://example.github.io/elsewhere/">`, nested))
	s.CG("site", "build")
	r := s.read()

	address := siteURL + "a.html?cg=" + s.block("w/a/step-1").Hash[3:11] + s.block("w/thm-a").Hash[3:7] + "#step-1"
	comment := r.link("w/a/step-1", "comment")
	equal(t, "form", comment.Scheme+"://"+comment.Host+comment.Path, repoURL+"/issues/new")
	equal(t, "fields", map[string][]string(comment.Query()), map[string][]string{
		"title": {"[w/a/step-1] "},
		"body":  {"\n\n---\n[w/a/step-1](" + address + ") · rev 2026-10-16 · " + s.block("w/a/step-1").Hash},
	})
	equal(t, "anchor, in spite of <base>", r.link("w/a/step-1", "#").String(), address)
	equal(t, "an anchor that was not counted", r.link("w/thm-a", "#").String(), siteURL+"a.html#thm-a")
	equal(t, "threads", r.link("w/a/step-1", "threads").Query().Get("q"), `is:issue label:"w/a/step-1"`)
	equal(t, "threads with an alias", r.link("w/thm-a", "threads").Query().Get("q"), `is:issue label:"w/thm-a","w/thm-old"`)
	equal(t, "requests to the public branch", len(requestsUnder(r, publicURL)), 3)
}

func requestsUnder(r reader, prefix string) (under []string) {
	for _, address := range r.Requests() {
		if strings.HasPrefix(address, prefix) {
			under = append(under, address)
		}
	}
	return under
}

func TestThreadsOfLookalikeKeysStayApart(t *testing.T) {
	t.Parallel()
	long := "thm-" + strings.Repeat("x", 60)
	var body strings.Builder
	for _, id := range []string{"step-1", "step-10", "step-1-a", long + "-one", long + "-two", "thm-A,b", "thm-a b(c)", "thm-定理"} {
		fmt.Fprintf(&body, `<div class="theorem" id="%s">About %[1]s.</div>`, id)
	}
	s := built(t, "", body.String())
	r := s.read()
	seen := map[string]bool{}
	for _, b := range s.blocks() {
		query := r.link(b.Key, "threads").Query().Get("q")
		equal(t, "query", query, `is:issue label:"`+b.Label+`"`)
		equal(t, "anchor", r.link(b.Key, "#").Fragment, b.ID)
		cgtest.Lacks(t, r.link(b.Key, "#").EscapedFragment(), " ", "(", ")")
		seen[strings.ToLower(query)] = true
	}
	equal(t, "different queries", len(seen), 8)
}

func TestOnlyTheChipUnderThePointerShows(t *testing.T) {
	t.Parallel()
	r := built(t, "", nested+`<h2 id="more">More</h2><p id="prose">Prose.</p><h1 id="last">Last</h1>`).read()
	is(r, 0, `shown().length`)
	for selector, key := range map[string]string{"#claim": "w/thm-a", "#step-1": "w/a/step-1", "#prose": "w/a/more"} {
		r.Hover(selector)
		r.Wait(`shown().length == 1 && shown()[0] == chipOf($0)`, key)
	}
	r.Do(chromedp.MouseEvent("mouseMoved", 2, 790))
	r.Wait(`shown().length == 0`)
}

func TestChipsDoNotPileUp(t *testing.T) {
	t.Parallel()
	r := built(t, "", nested).read()
	r.selects(`r.selectNodeContents($("#step-1").firstChild)`)
	box := browsertest.Eval[[2]float64](r.Tab, `const b = $("#pf").getBoundingClientRect(); [b.x + 2, b.y + 2]`)
	r.Do(chromedp.MouseEvent("mouseMoved", box[0], box[1]))
	r.Wait(`shown().length == 2`)
	is(r, true, `const [a, b] = shown().map(chip => chip.getBoundingClientRect()); a.bottom <= b.top || b.bottom <= a.top`)
}

func TestKeyboardReachesEveryChip(t *testing.T) {
	t.Parallel()
	s := built(t, `<style>html, body, main { height: 100%; margin: 0 } main { overflow: auto } li { height: 900px }</style>`, "<main>"+nested+"</main>")
	r := s.read()
	is(r, 800, `document.documentElement.scrollHeight`)
	unvisited := map[string]bool{}
	for _, name := range []string{"Theorem 1", "Proof of Theorem 1", "Step 1 of Theorem 1", "Step 2 of Theorem 1"} {
		unvisited["Link to "+name] = true
		unvisited["Comment on "+name+" (collaborators only)"] = true
		unvisited["Threads on "+name+" (collaborators only)"] = true
	}
	r.Run(`$("main").focus()`) // a pane that scrolls is a stop of its own
	for range len(r.Texts(".cg-chip a")) {
		r.Do(chromedp.KeyEvent(kb.Tab))
		r.Wait(`(box => document.elementFromPoint(box.x + 5, box.y + 5) == document.activeElement)(document.activeElement.getBoundingClientRect())`)
		delete(unvisited, browsertest.Eval[string](r.Tab, `document.activeElement.ariaLabel`))
	}
	equal(t, "links that Tab missed", unvisited, map[string]bool{})
}

func TestOnALongPageEveryChipHasItsLinks(t *testing.T) {
	t.Parallel()
	r := built(t, "", theorems(201)).read()
	is(r, 3*201, `$$(".cg-chip a").length`)
}

func TestEveryWayToPressCarriesTheSelection(t *testing.T) {
	t.Parallel()
	s, browser := built(t, "", nested), browsertest.Start(t)
	for name, press := range map[string]func(reader){
		"mouse":         func(r reader) { r.Click(commentLink) },
		"middle button": func(r reader) { r.Click(commentLink, chromedp.ButtonMiddle) },
		"touch": func(r reader) {
			r.Run(`addEventListener("touchstart", () => getSelection().removeAllRanges())`) // as some phones do
			r.Tap(commentLink)
		},
		"keyboard": func(r reader) {
			for i := 0; i < 20 && !browsertest.Eval[bool](r.Tab, `document.activeElement == $($0)`, commentLink); i++ {
				r.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
			}
			r.Do(chromedp.KeyEvent(kb.Enter))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := s.reader(t, browser)
			if name == "touch" {
				r.Phone()
			}
			r.visit("a.html")
			r.catchClicks()
			r.selects(`r.setStart($("#claim").firstChild, 6); r.setEnd($("#claim").firstChild, 12)`)
			press(r)
			cgtest.Contains(t, r.pressed().Get("body"), "> square\n\n---\n")
		})
	}
}

func TestTapShowsAChipWithinTheScreen(t *testing.T) {
	t.Parallel()
	r := built(t, "", nested).reader(t, browsertest.Start(t))
	r.Phone()
	r.visit("a.html")
	r.catchClicks()
	r.Tap("#claim")
	r.Wait(`shown()[0] == chipOf("w/thm-a")`)
	is(r, true, `const b = shown()[0].getBoundingClientRect(); b.left >= 0 && b.right <= 390 && b.height >= 32`)
	is(r, 390, `document.documentElement.scrollWidth`)
	r.Tap(commentLink)
	equal(t, "title", r.pressed().Get("title"), "[w/thm-a] ")
}

func TestBarIsLegibleOnAPageNotMadeForPhones(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.Write("site/a.html", cgtest.Page(nested))
	s.CG("site", "build")
	r := s.reader(t, browsertest.Start(t))
	r.Phone()
	r.visit("a.html")
	is(r, true, `visualViewport.scale < 0.5`)
	equal(t, "shape", r.turnTo("w/thm-a", true), "bar")
	is(r, true, `const {height} = box($0); height * visualViewport.scale > 40 && height * visualViewport.scale < 50`, commentLink)
}

func TestChipStaysOnAScreenThatThePageOverflows(t *testing.T) {
	t.Parallel()
	r := built(t, `<meta name="viewport" content="width=device-width, initial-scale=1">`, `<div style="width: 900px; height: 3000px"></div>
		<div class="theorem" id="thm-a" style="width: 700px">Long.<p style="height: 4000px"></p><p id="claim" style="width: 200px">Its end.</p></div>`,
	).reader(t, browsertest.Start(t))
	r.Phone()
	r.visit("a.html")
	r.catchClicks()
	r.Tap("#claim")
	r.Wait(`shown().length`)
	is(r, true, `const b = shown()[0].getBoundingClientRect(), v = visualViewport; v.offsetTop > 0 && b.top >= v.offsetTop && b.right <= v.offsetLeft + v.width`)
	r.Tap(commentLink)
	equal(t, "title", r.pressed().Get("title"), "[w/thm-a] ")
}

func TestChipsWorkWhereverABlockCanBe(t *testing.T) {
	t.Parallel()
	s := built(t, `<style>body > * { margin-block: 50px } #thm-clipped { overflow: hidden; position: relative; transform: scale(1) } .off { display: none }</style>`, `
		<table><tr><td class="theorem" id="thm-cell">In a cell.</td></tr><tr class="theorem" id="thm-row"><td>A row.</td></tr></table>
		<details class="theorem" id="thm-closed"><summary>Theorem 2</summary>Folded away.</details>
		<svg width="300" height="40"><g class="theorem" id="thm-drawn"><text x="0" y="20">In a drawing.</text></g></svg>
		<theorem id="thm-custom" style="display: block">A custom element.</theorem>
		<div class="theorem" id="thm-link"><a href="#thm-cell">Starts with a link.</a></div>
		<div class="theorem" id="thm-off"><span class="off">7</span>Starts with hidden text.</div>
		<div class="theorem" id="thm-clipped">Clips its content.</div>
		<div class="theorem" id="thm-tall" style="height: 3000px">Taller than the window.</div>`)
	r := s.read()
	r.catchClicks()
	equal(t, "blocks", len(s.blocks()), 9)
	for _, b := range s.blocks() {
		r.Hover("#" + b.ID)
		r.Wait(`shown()[0] == chipOf($0)`, b.Key)
		point := browsertest.Eval[[2]float64](r.Tab, `const b = shown()[0].children[1].getBoundingClientRect(); [b.x + 9, b.y + 9]`)
		r.Do(chromedp.MouseClickXY(point[0], point[1]))
		equal(t, "title", r.pressed().Get("title"), "["+b.Key+"] ")
	}
	is(r, 0, `document.querySelectorAll("a .cg-chip, svg .cg-chip, tr > .cg-chip").length`)
}

func TestBlocksWhoseIDIsElsewhere(t *testing.T) {
	t.Parallel()
	s := built(t, "", `<div class="proof" data-is="w/a/proof-1">Of nothing.</div>
		<div class="lemma" data-is="w/lem-inner"><p><span id="lem-inner"></span>Its id is inside.</p></div>
		<div class="proof" id="proof" data-is="w/lem-inner.proof">First.</div>
		<div class="theorem" id="thm-a" data-is="w/thm-a">Holds its proof.<div class="proof" id="proof" data-is="w/thm-a.proof">Second.</div></div>
		<div class="proof" data-is="w/thm-a.proof-2">Third.</div>
		<div class="remark" data-cg-key="pinned" data-is="w/pinned">Has no id.</div>`)
	r := s.read()
	want := []string{"w/a/proof-1", "w/lem-inner", "w/lem-inner.proof", "w/thm-a", "w/thm-a.proof", "w/thm-a.proof-2", "w/pinned"}
	equal(t, "chips", len(r.keys()), len(want))
	is(r, want, `$0.map(key => blockOf(key).closest("[data-is]").dataset.is)`, want)
}
