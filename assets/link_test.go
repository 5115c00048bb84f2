package assets_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
)

var footerLink = regexp.MustCompile(`\n---\n\[.*\]\((\S+)\) · rev`)

// addressIn returns the link in the footer of the form that a block's chip opens.
func (r reader) addressIn(key string) string {
	r.t.Helper()
	return footerLink.FindStringSubmatch(r.link(key, "comment").Query().Get("body"))[1]
}

// follow opens an address as a link from elsewhere would.
func (r reader) follow(address string) {
	r.t.Helper()
	r.Open("about:blank")
	r.Open(address)
	r.Wait(`$(".cg-chip")`)
}

// landedAt is true if the element $0 can be seen near the top of the screen.
const landedAt = `(e => e && e.contains(document.elementFromPoint(box(e).x + 30, box(e).y + 5)) && box(e).top < 250)($($0))`

// proofOf numbers some steps, below a bar that stays on the screen. Each folds its argument.
func proofOf(steps ...string) string {
	var body strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&body, `<div class="step" id="step-%d" title="%s"><p><b>Step %[1]d.</b> We now %[2]s, which takes a good many more words to say than the title of any fold has.</p>
			<details><summary>Why</summary><p>One can %[2]s.</p></details><p style="height: 900px"></p></div>`, i+1, step)
	}
	return page(column, `<div style="position: sticky; top: 0; height: 130px; background: white">Menu</div>`+theorem+`<div class="proof" id="pf">`+body.String()+`</div>`+longProse)
}

func linksThatLast(t *testing.T, browser *browsertest.Browser) {
	s := newSite(t, "")
	s.Write("site/a.html", proofOf("count the sides", "measure an angle"))
	s.CG("site", "build")
	r := s.reader(t, browser)
	r.visit("a.html")
	link := r.link("w/a/step-2", "#").String()
	const arrived = landedAt + ` && $($0 + " details").open`
	r.follow(link)
	r.Wait(arrived, "#step-2")
	is(r, 1, `$$("details[open]").length`)

	s.Write("site/a.html", proofOf("draw it", "count the sides", "measure an angle"))
	s.CG("site", "build")
	r.follow(link)
	r.Wait(arrived, "#step-3")
	is(r, 0, `$$(".cg-notice").length`)

	s.Write("site/a.html", proofOf("draw it", "count the sides"))
	s.CG("site", "build")
	r.follow(link)
	r.Wait(`$(".cg-notice")?.textContent.includes("renumbered")`)
	r.Click("#step-2 b")
	is(r, []any{0.0, ""}, `[$$(".cg-notice").length, location.search]`)
}

func TestAFewWordsOfAStepThatIsGoneDoNotPassForAnothers(t *testing.T) {
	t.Parallel()
	steps := func(second, third string) string {
		return page(column, theorem+`<div class="proof"><ol><li id="step-1">Draw it.</li><li id="step-2">`+second+`</li><li id="step-3">`+third+`</li></ol></div>`)
	}
	s := newSite(t, "")
	s.Write("site/a.html", steps("Count the sides <i>by hand</i>.", "Measure an angle."))
	s.CG("site", "build")
	r := s.read()
	r.selects(`r.selectNodeContents($("i"))`)
	address := r.addressIn("w/a/step-2")
	s.Write("site/a.html", steps("Measure an angle.", "Fold it by hand."))
	s.CG("site", "build")
	r.follow(address)
	r.Wait(`$(".cg-notice")`)
}

func TestALinkLandsOnAPageThatClearsItsFragment(t *testing.T) {
	t.Parallel()
	s := built(t, column, `<script>history.replaceState(null, "", location.pathname)</script>`+longProse+`<p title="it"><b>Lemma 2.</b> Squares are convex.</p>`+longProse)
	s.addNotes(map[string][]note{"w/a/lemma-2": {answer("Yes.").with("id", "n-1")}})
	r := s.read()
	r.follow(r.link("w/a/lemma-2", "#").String())
	r.Wait(landedAt, "[title=it]")
	r.follow(siteURL + "a.html#cg-note-n-1")
	r.Wait(landedAt, ".cg-note")
}

func TestTheChipsOwnLinkLoadsNothingAgain(t *testing.T) {
	t.Parallel()
	r := built(t, column, nested).read()
	r.Run(`window.stayed = true`)
	r.Hover("#step-2")
	r.Wait(`shown().length`)
	r.Click(".cg-shown a")
	r.Wait(`window.stayed && location.href == $0`, r.link("w/a/step-2", "#").String())
}

// cards open their text slowly, and the page opens the one that its address names. A second click closes it.
const cards = `<style>.rest { max-height: 0; overflow: hidden; transition: max-height .2s .8s } .open .rest { max-height: 9em }</style>
	<h1>The map</h1><p>Pick a card to read it.</p>
	<div class="card" title="oak"><div>Oak</div><div class="rest"><p>Its leaves have <i>round lobes</i>.</p></div></div>
	<div class="card" title="elm"><div>Elm</div><div class="rest"><p>Its leaves have <u>sharp teeth</u>.</p></div></div>
	<script>window.clicks = 0;
	for (const card of document.querySelectorAll(".card")) card.onclick = () => { clicks++; card.classList.toggle("open") };
	document.body.offsetHeight;
	if (location.hash == "#at-oak") document.querySelector(".card").classList.add("open")</script>`

func TestALinkWaitsForAFoldThatIsOpening(t *testing.T) {
	t.Parallel()
	r := built(t, column, cards).read()
	r.follow(siteURL + "a.html#at-oak")
	r.Run(`$("[title=elm]").click()`)
	r.Wait(`$$(".rest").every(rest => rest.clientHeight)`)
	addressOf := func(words string) string {
		r.selects(`r.selectNodeContents($("` + words + `"))`)
		r.Wait(`$(".cg-shown [target]")?.href.includes(encodeURIComponent($($0).textContent))`, words)
		return r.addressIn(browsertest.Eval[string](r.Tab, `$(".cg-shown").dataset.key`))
	}
	openedByThePage, openedByUs := addressOf("i"), addressOf("u")

	r.follow(openedByThePage)
	r.Wait(`getSelection().toString() == "round lobes"`)
	is(r, 0, `clicks`)
	r.follow(openedByUs)
	r.Wait(`getSelection().toString() == "sharp teeth"`)
	is(r, 1, `clicks`)
}

func TestALinkShowsWordsFarDownInALongParagraph(t *testing.T) {
	t.Parallel()
	const bar = `<div style="position: fixed; inset: 0 0 auto; height: 120px; background: white"></div>`
	filler := strings.Repeat("One more case is like the last. ", 400)
	for name, lemma := range map[string]string{
		"in the block":     `<div class="lemma" id="lem-long"><p>` + filler + `Here is <i>the odd one</i>. ` + filler + `</p></div>`,
		"the block itself": `<p class="lemma" id="lem-long">` + filler + `Here is <i>the odd one</i>. ` + filler + `</p>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := built(t, column, bar+longProse+lemma).read()
			r.selects(`r.selectNodeContents($("i"))`)
			r.follow(r.addressIn("w/lem-long"))
			r.Wait(`getSelection().toString() == "the odd one" && box("i").top >= 120 && box("i").top < 250`)
		})
	}
}
