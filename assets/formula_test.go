package assets_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/yuin/goldmark"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A renderer is set up as sites often are: with $ as a delimiter, a macro, and no class to ignore.
type renderer struct {
	name     string
	settings string   // a script
	scripts  []string // under node_modules
	formula  string   // a selector of what it makes
	again    string   // a script that typesets the whole page once more
}

const (
	mathJax2 = `window.MathJax = {messageStyle: "none", TeX: {Macros: {RR: "\\mathbb{R}"}}, tex2jax: {inlineMath: [["$", "$"]], ignoreClass: "none"}}`
	mathJax3 = `window.MathJax = {tex: {inlineMath: [["$", "$"]], macros: {RR: "\\mathbb{R}"}}, options: {ignoreHtmlClass: "none"},
		loader: {paths: {fonts: "` + npmURL + `@mathjax"}}}`
	kaTeX = `window.typeset = () => renderMathInElement(document.body, {macros: {"\\RR": "\\mathbb{R}"}, delimiters: [
		{left: "$$", right: "$$", display: true}, {left: "$", right: "$"}, {left: "\\(", right: "\\)"}]});
		document.addEventListener("load", event => event.target.src?.includes("auto-render") && typeset(), true)`
	again2 = `new Promise(done => MathJax.Hub.Queue(["Typeset", MathJax.Hub], done))`
	again3 = `MathJax.typesetPromise()`
)

var renderers = []renderer{
	{"KaTeX", kaTeX, []string{"katex/dist/katex.min.js", "katex/dist/contrib/auto-render.min.js"}, ".katex", "typeset()"},
	{"MathJax 2 CHTML", mathJax2, []string{"mathjax2/MathJax.js?config=TeX-AMS_CHTML"}, ".MathJax_CHTML", again2},
	{"MathJax 2 SVG", mathJax2, []string{"mathjax2/MathJax.js?config=TeX-AMS_SVG"}, ".MathJax_SVG", again2},
	{"MathJax 3 CHTML", mathJax3, []string{"mathjax3/es5/tex-chtml.js"}, "mjx-container", again3},
	{"MathJax 3 SVG", mathJax3, []string{"mathjax3/es5/tex-svg.js"}, "mjx-container", again3},
	{"MathJax 4 CHTML", mathJax3, []string{"mathjax4/tex-chtml.js"}, "mjx-container", again3},
	{"MathJax 4 with AsciiMath", mathJax3 + `; MathJax.loader.load = ["input/asciimath"]`, []string{"mathjax4/tex-chtml.js"}, "mjx-container", again3},
	{"MathJax 4 SVG", mathJax3, []string{"mathjax4/tex-svg.js"}, "mjx-container", again3},
}

func (m renderer) load(r reader) {
	for _, script := range m.scripts {
		r.Run(`new Promise(done => document.head.append(Object.assign(document.createElement("script"), {src: $0, onload: done})))`, npmURL+script)
	}
}

func (m renderer) head() string {
	head := "<script>" + m.settings + "</script>"
	for _, script := range m.scripts {
		head += `<script defer src="` + npmURL + script + `"></script>`
	}
	return head
}

const katexCSS = `<link rel="stylesheet" href="` + npmURL + `katex/dist/katex.min.css">`

func TestRenderers(t *testing.T) {
	t.Parallel()
	modules := cgtest.NodeModule(t, "formula")
	browser := browsertest.Start(t)
	const body = `<div class="theorem" id="thm-a"><h3>Theorem 1</h3><p id="claim">The square $x_i^2$ is never negative.</p>
		<p id="shown">$$\sum_i x_i^2 % all of them` + "\n" + `\ge 0$$</p><p id="end">So there.</p></div>`
	const text = `Both $a_1<b_1$ and $a*b*c$ lie in $\RR$, for $5 or $6.` + "\n\n$$\\int_0^1 f$$\n\n" + `Not $\def\RR{Q}$.`

	for _, m := range renderers {
		t.Run(m.name, func(t *testing.T) {
			s := newSite(t, "")
			s.Write("site/a.html", page(katexCSS+m.head(), body))
			s.Write("site/late.html", page(katexCSS+"<script>"+m.settings+"</script>", `<p class="theorem" id="thm-late">Late.</p>`))
			s.CG("site", "build")
			s.addNotes(map[string][]note{"w/thm-a": {answer(text)}, "w/thm-late": {answer(text).with("page", "late.html")}})
			r := s.reader(t, browser)
			r.Mount(npmURL, modules)
			r.visit("a.html")
			m.checkNote(r)
			m.checkQuotes(r, s.block("w/thm-a").Hash)

			r.visit("late.html")
			equal(t, "formulas with no renderer", r.withNotes().Texts(".cg-math"), []string{"a_1<b_1", "a*b*c", `\RR`, `\int_0^1 f`})
			m.load(r)
			m.checkNote(r)
		})
	}
}

func (m renderer) checkNote(r reader) {
	r.t.Helper()
	const count = `document.querySelectorAll($0).length`
	r.Wait(count+` == 4`, ".cg-math "+m.formula)
	r.Run(m.again)
	is(r, 4, count, ".cg-note "+m.formula)
	is(r, 0, count, `.cg-note :is(merror, [data-mml-node=merror], [mathcolor=red], [style*="color: red"], [fill=red], .mjx-noError)`)
	cgtest.Contains(r.t, r.Texts(".cg-note")[0], "for $5 or $6.", `\def\RR{Q}`)
}

func (m renderer) checkQuotes(r reader, hash string) {
	r.t.Helper()
	r.catchClicks()
	r.selects(`r.setStart($("#claim").firstChild, 4); r.setEnd($("#claim").lastChild, 9)`)
	r.Click(commentLink)
	equal(r.t, "form", map[string][]string(r.pressed()), map[string][]string{
		"title": {"[w/thm-a] "},
		"body":  {"> square $`x_i^2`$ is never\n\n---\n[w/thm-a](" + siteURL + "a.html?cg=" + hash[3:11] + ".squarexi2isnevernegative.16.0#thm-a) · rev 2026-10-16 · " + hash},
	})

	const display = "```math\n> \\sum_i x_i^2 \\ge 0\n> ```"
	inline, displayed := `$("#claim `+m.formula+`")`, `$("#shown `+m.formula+`")`
	for _, c := range [][2]string{
		{`r.setStart([...` + inline + `.querySelectorAll("*")].at(-1), 0); r.setEnd($("#claim").lastChild, 3)`, "> $`x_i^2`$ is"},
		{`r.selectNode(` + displayed + `)`, "> " + display},
		{`r.selectNodeContents(` + displayed + `.firstElementChild)`, "> " + display},
		{`r.selectNodeContents(document.body)`, "> Theorem 1\n> The square $`x_i^2`$ is never negative.\n> " + display + "\n> So there."},
	} {
		r.selects(c[0])
		equal(r.t, c[0], r.quote("w/thm-a"), c[1])
	}

	for selector, want := range map[string]string{"#claim": "The square $`x_i^2`$ is never negative.", "#shown": display} {
		r.Run(`getSelection().removeAllRanges()`)
		drag := browsertest.Eval[[3]float64](r.Tab, `const b = $($0).getBoundingClientRect(); [b.left + 1, b.right - 300, b.y + b.height / 2]`, selector)
		r.Do(chromedp.DragAndDropXY(drag[0], drag[2], drag[1], drag[2]))
		r.Wait(`getSelection().type == "Range"`)
		r.Click(commentLink)
		cgtest.Contains(r.t, r.pressed().Get("body"), "> "+want+"\n\n")
	}

	if m.formula == "mjx-container" { // It shows no selection.
		const isTinted = `getComputedStyle($("#shown mjx-container") ?? document.body).backgroundColor != "rgba(0, 0, 0, 0)"`
		r.selects(`r.selectNode(` + displayed + `)`)
		r.follow(r.addressIn("w/thm-a"))
		r.Wait(isTinted)
		r.Click("#end")
		r.Wait(`!(` + isTinted + `)`)
	}
}

func TestQuotes(t *testing.T) {
	t.Parallel()
	r := built(t, "", `<div class="theorem" id="thm-a">
		<p id="alttext">So <math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>.</p>
		<p id="annotated"><math display="block"><semantics><mi>y</mi><annotation encoding="application/x-tex">50\% y</annotation></semantics></math></p>
		<p id="bare"><math><mi>z</mi></math> and <img class="math" alt="w^3" src="data:,"></p>
		<p id="built"><math display="block"><mtext>50% of</mtext><mfrac><msup><mi>x</mi><mn>2</mn></msup><msqrt><mi>α</mi><mo>+</mo><mn>1</mn></msqrt></mfrac>
			<mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>0</mn></mtd></mtr></mtable></math></p>
		<p id="variant"><math><mi mathvariant="double-struck">G</mi><mo>=</mo><mi>Aut</mi><mi>G</mi></math></p>
		<p id="coded">So <code class="math"><span class="katex"><math alttext="u^n"><mi>u</mi></math><span>un</span></span></code> and <code>u_n</code>.</p>
		<p id="html">a<sub>1</sub> &amp; b<sup>2</sup> &lt;i&gt; 1+1=2 #3<span hidden>secret</span><br>next</p>
		<p id="long">`+strings.Repeat("𝒮'", 3000)+`</p></div><p id="outside">Outside.</p>
		<div class="lemma" id="lem-b">Another block.</div>`).read()
	for id, want := range map[string]string{
		"alttext":   "> So $`x^2`$.",
		"annotated": "> ```math\n> 50\\% y\n> ```",
		"bare":      "> $`z`$ and $`w^3`$",
		"built":     "> ```math\n> " + `\text{50\% of}\frac{{x}^{2}}{\sqrt{α+1}}{n\atop k}\begin{matrix}1&0\\\end{matrix}` + "\n> ```",
		"variant":   "> $`\\mathbb{G}=\\mathrm{Aut}G`$",
		"coded":     "> So $`u^n`$ and `u_n`.",
		"html":      "> a_1 & b^2 <i> 1+1=2 #3\n> next",
		"outside":   "",
	} {
		r.selects(`r.selectNodeContents($("#` + id + `"))`)
		equal(t, id, r.quote("w/thm-a"), want)
		equal(t, "another block's quote", r.quote("w/lem-b"), "")
	}

	r.selects(`r.setStart($("#long").firstChild, 1); r.setEnd($("#lem-b").firstChild, 7)`) // from within a character
	link := r.link("w/thm-a", "comment")
	if n := len(link.String()); n < 1900 || n >= 2000 {
		t.Errorf("the link is %d bytes long, want just under 2000", n)
	}
	equal(t, "what is left beside the characters", strings.NewReplacer("𝒮", "", "'", "").Replace(r.quote("w/thm-a")), "> …")
	cgtest.Contains(t, link.Query().Get("body"), "…\n\n---\n[w/thm-a]("+siteURL+"a.html?cg=", "#thm-a) · rev 2026-10-16 · h")
	equal(t, "the second block's part", r.quote("w/lem-b"), "> Another")

	r.selects(`r.setStart($("#outside"), 0)`)
	equal(t, "with nothing selected", r.quote("w/thm-a"), "")
}

// GitHub parses Markdown first, and then takes for formulas the code between dollars and the math fences.
func TestKaTeXWithoutItsSourceIsQuotedAsTeX(t *testing.T) {
	t.Parallel()
	r := built(t, "", `<div class="theorem" id="thm-a"><p id="claim">It holds.</p></div>`).read()
	r.Mount(npmURL, cgtest.NodeModule(t, "formula"))
	renderer{scripts: []string{"katex/dist/katex.min.js"}}.load(r)
	for source, want := range map[string]string{
		`\frac{a}{b} = x_i^2 \tag{3}`:                `\frac{a}{b}=x_{i}^{2}`,
		`\sqrt{2} \ne y_1 + z^n`:                     `\sqrt{2}\not =y_{1}+z^{n}`,
		`\sum_{i=0}^n \lim_{k} \binom{i}{k}`:         `{∑}_{i=0}^{n}\underset{k}{\mathop{\mathrm{lim}}\nolimits}({i\atop k})`,
		`\{\hat z \in \mathbb{C} \text{ if } 5\%\}`:  `\{\overset{ˆ}{z}∈\mathbb{C}\text{ if }5\%\}`,
		`\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}`: `\begin{matrix}1&2\\3&4\end{matrix}`,
		`\overline{x} \phantom{y} \xrightarrow{f} B`: `\overline{x}\text{[…]}B`,
	} {
		r.Run(`katex.render($0, $("#claim"), {output: "html", displayMode: true})`, source)
		r.selects(`r.selectNodeContents($("#claim"))`)
		equal(t, source, r.quote("w/thm-a"), "> ```math\n> "+want+"\n> ```")
	}
}

func TestQuotedFormulasSurviveMarkdown(t *testing.T) {
	t.Parallel()
	r := built(t, `<script>window.MathJax = {tex: {macros: {RR: "\\mathbb{R}", norm: ["\\|#1\\|", 1]}}}</script>`, `<div class="theorem" id="thm-a">
		<p>The \(n\)th of \(\norm{v} * a_1 * b_1\) (\(f\,dx\)) costs $5 or $6. 设\(G\)是群, \(a\)\(b\)<code>$c$</code></p>
		<p>\[\operatorname{tr} \RR \\ \{x\}\]</p></div>`).read()
	r.selects(`r.selectNodeContents($("#thm-a"))`)
	r.Wait(`!$($0).href.includes("RR")`, commentLink)
	var html strings.Builder
	cgtest.Must(t, goldmark.Convert([]byte(r.quote("w/thm-a")), &html))
	equal(t, "the quote", html.String(), `<blockquote>
<p>The $<code>n</code>$ th of $<code>\|v\| * a_1 * b_1</code>$ ($<code>f\,dx</code>$) costs $5 or $6. 设 $<code>G</code>$ 是群, `+
		`$<code>a</code>$ $<code>b</code>$ <code>$c$</code></p>
<pre><code class="language-math">\mathop{\mathrm{tr}}\nolimits \mathbb{R} \\ \{x\}
</code></pre>
</blockquote>
`)
}

func TestKaTeXMacroThatThePageDefinesLate(t *testing.T) {
	t.Parallel()
	modules, katex := cgtest.NodeModule(t, "formula"), renderers[0]
	s := built(t, "<script>"+katex.settings+"</script>", `<p>$\gdef\half{\frac12}$</p>`+theorem)
	s.addNotes(map[string][]note{"w/thm-a": {answer(`Take $\half$, not $\unknown$.`)}})
	r := s.read()
	r.Mount(npmURL, modules)
	katex.load(r)
	r.Wait(`$(".cg-note .katex mfrac")`)
	equal(t, "what stays as TeX", r.Texts(".cg-math > code"), []string{`\unknown`})
}
