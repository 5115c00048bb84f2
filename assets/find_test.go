package assets_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// unnamed has blocks without ids, some of which differ in a formula alone. Each has a name that cg does not read.
const unnamed = `
<p title="a"><b>Lemma.</b> For every \(x \ge 0\) the square \(x^2\) is convex.</p>
<p title="a proof"><i>Proof.</i> Clear.</p>
<p title="b"><b>Lemma.</b> For every \(x \ge 0\) the square \(x^4\) is convex.</p>
<p title="b proof"><i>Proof.</i> Clear.</p>
<div class="theorem" title="c">\[\sum_i a_i &lt; \infty\] holds for each summable sequence.</div>`

var everyBlock = map[string]string{
	"w/a/lemma-1": "a", "w/a/lemma-1.proof": "a proof", "w/a/lemma-2": "b", "w/a/lemma-2.proof": "b proof", "w/a/theorem-1": "c",
}

// wantPlaces waits until the chips are at the elements with these titles, and at no others.
func (r reader) wantPlaces(want map[string]string) {
	r.t.Helper()
	r.Wait(`$$(".cg-chip:not([data-key$='/page'])").length == Object.keys($0).length && Object.entries($0).every(([key, title]) => blockOf(key)?.title == title)`, want)
}

func TestABlockWithoutAnIDIsFoundAfterThePageHasBeenChanged(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	script := func(path string) string { return `<script src="` + npmURL + path + `"></script>` }
	for name, c := range map[string]struct{ scripts, done string }{
		"KaTeX":     {script("katex/dist/katex.js") + script("katex/dist/contrib/auto-render.js") + `<script>renderMathInElement(document.body)</script>`, `$(".katex")`},
		"MathJax 2": {script("mathjax2/MathJax.js?config=TeX-AMS_SVG"), `$$(".MathJax_SVG svg").length == 5`},
		"MathJax 3": {script("mathjax3/es5/tex-svg.js"), `$$("mjx-container").length == 5`},
		"the site's code": {`<script>document.querySelectorAll("[title]").forEach((e, n) => {
			e.insertAdjacentHTML("afterbegin", "<span>" + n + "</span><a>show more</a> ");
			e.classList.add("seen");
			e.outerHTML = "<aside>Up next:</aside><section>" + e.outerHTML + "</section>";
		})</script>`, `$(".seen")`},
	} {
		t.Run(name, func(t *testing.T) {
			r := built(t, "", unnamed+c.scripts).reader(t, browser)
			r.Mount(npmURL, cgtest.NodeModule(t, "browser"))
			r.Open(siteURL + "a.html")
			r.Wait(c.done)
			r.Run(`document.body.innerHTML += ""`) // so that the chips from before don't count
			r.wantPlaces(everyBlock)
		})
	}
}

func TestAnIndexThatIsOutOfDatePutsNoChipAtAnotherBlock(t *testing.T) {
	t.Parallel()
	s := built(t, "", unnamed)
	s.addNotes(map[string][]note{"w/a/lemma-1": {answer("On the first.")}})
	published, r := s.Read("site/a.html"), s.reader(t, browsertest.Start(t))
	lines := strings.Split(unnamed, "\n")
	first, second := lines[1]+"\n"+lines[2], lines[3]+"\n"+lines[4]
	for _, c := range []struct {
		old, now string
		lost     []string
	}{
		{first, `<p title="new"><b>Lemma.</b> Sums of convex functions are convex.</p><p><i>Proof.</i> Add them.</p>` + first, nil},
		{first + "\n" + second, second + first, nil},
		{first, "", []string{"w/a/lemma-1", "w/a/lemma-1.proof"}},
		{`\(x^2\) is convex`, `\(x^2\) is not convex`, []string{"w/a/lemma-1", "w/a/lemma-1.proof"}},
		{`x^2`, `x^3`, []string{"w/a/lemma-1", "w/a/lemma-1.proof"}},
	} {
		s.Write("site/a.html", strings.Replace(published, c.old, c.now, 1))
		r.visit("a.html")
		got := browsertest.Eval[map[string]string](r.Tab, `Object.fromEntries($$(".cg-chip").map(chip => [chip.dataset.key, blockOf(chip.dataset.key).title]))`)
		for key, title := range got {
			if title != everyBlock[key] {
				t.Errorf("with %q, %s is at %q", c.now, key, title)
			}
		}
		for key := range everyBlock {
			if _, found := got[key]; found == slices.Contains(c.lost, key) {
				t.Errorf("with %q, %s found: %t", c.now, key, found)
			}
		}
		if c.lost == nil {
			r.withNotes()
			is(r, "a", `$(".cg-note").previousElementSibling.title`)
		}
	}
}

func TestAPageBehindALinkHasItsTargetsChipsAndNotes(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.Write("site/v2/a.html", page("", unnamed))
	cgtest.Must(t, os.Symlink("v2", s.Path("site/stable")))
	s.addNotes(map[string][]note{"w/v2/a/lemma-2": {answer("On the second.").with("page", "v2/a.html")}})
	r := s.reader(t, browsertest.Start(t))
	r.visit("stable/a.html")
	r.withNotes()
	is(r, []string{"b", "b"}, `[blockOf("w/v2/a/lemma-2").title, $(".cg-note").previousElementSibling.title]`)
}
