package formula_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/formula"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// read returns the formula of the first element of a page's body.
func read(t *testing.T, html string) formula.Formula {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte("<!doctype html><div id=x>"+html), false)
	cgtest.Must(t, err)
	for pos := range doc.Nodes {
		if n := &doc.Nodes[pos]; n.ID == "x" {
			return formula.Read(doc, n.FirstChild)
		}
	}
	t.Fatal("the page has lost its element")
	return formula.Formula{}
}

func check(t *testing.T, before, after string, cases map[string]string) {
	t.Helper()
	for html, want := range cases {
		if got := read(t, before+html+after).TeX; got != want {
			t.Errorf("%s\ngot  %s\nwant %s", html, got, want)
		}
	}
}

func TestTheAuthorsTeXComesFirst(t *testing.T) {
	check(t, "", "", map[string]string{
		`<math><semantics><mi>k</mi><annotation encoding="application/x-tex">\K</annotation></semantics></math>`: `\K`,
		`<math class="ltx_Math" alttext="a'"><msup><mi>a</mi><mo>′</mo></msup></math>`:                           `a'`,
		`<math alttext="the root of two"><msqrt><mn>2</mn></msqrt></math>`:                                       `\sqrt{2}`,
		`<mjx-container><mjx-math data-latex="\K"><mjx-mi>k</mjx-mi></mjx-math></mjx-container>`:                 `\K`,
		`<script type="math/tex">a<b</script>`:                                                                   `a<b`,
		`<img class="math" alt="e^x" src="1.png">`:                                                               `e^x`,
	})
}

func TestMathML(t *testing.T) {
	const a, b, two = "<mi>a</mi>", "<mi>b</mi>", "<mn>2</mn>"
	check(t, "<math>", "</math>", map[string]string{
		"<mfrac><mrow>" + a + "<mo>−</mo>" + b + "</mrow>" + two + "</mfrac>":                                            `\frac{a-b}{2}`,
		"<mroot>" + a + "<mn>3</mn></mroot>":                                                                             `\sqrt[3]{a}`,
		"<msup><mrow>" + a + b + "</mrow>" + two + "</msup>":                                                             `{ab}^{2}`,
		"<msup><msub>" + a + b + "</msub>" + two + "</msup>":                                                             `{a_{b}}^{2}`,
		"<munderover><mo>∑</mo>" + a + b + "</munderover>":                                                               `∑_{a}^{b}`,
		"<mover>" + a + "<mo>^</mo></mover><mover><mo>→</mo>" + b + "</mover>":                                           `\hat{a}\overset{b}{→}`,
		"<mi>sin</mi><mo>&#x2061;</mo>" + a + "<mi>rank</mi>":                                                            `\sin a\operatorname{rank}`,
		`<mi mathvariant="bold">v</mi><mi>ℝ</mi><mi>𝔤</mi><mi>𝜙</mi>`:                                                    `\mathbf{v}\mathbb{R}\mathfrak{g}ϕ`,
		"<mo>{</mo><mtext>5% of</mtext><mo>}</mo>":                                                                       `\{\text{5\% of}\}`,
		`<mo>(</mo><mfrac linethickness="0">` + a + b + "</mfrac><mo>)</mo>":                                             `\binom{a}{b}`,
		`<mfenced open="[">` + a + b + "</mfenced>":                                                                      `[a,b)`,
		"<mmultiscripts>" + a + "<mprescripts/>" + b + two + "</mmultiscripts>":                                          `{}_{b}^{2}a`,
		`<mrow href="#lem">` + a + "</mrow>":                                                                             `\href{#lem}{a}`,
		"<mo>(</mo><mtable><mtr><mtd>" + a + "</mtd><mtd></mtd></mtr><mtr><mtd>" + b + "</mtd></mtr></mtable><mo>)</mo>": `\begin{pmatrix}a &  \\ b\end{pmatrix}`,

		`<mo>(</mo><mtable columnlines="none solid" rowlines="solid"><mtr><mtd/><mtd/><mtd>` + a + "</mtd></mtr><mtr/></mtable><mo>)</mo>": `(\begin{array}{cc|c} &  & a \\ \hline \end{array})`,

		"<mfrac>" + a + "</mfrac>":           "",
		a + "<mlongdiv>" + b + "</mlongdiv>": "",
	})
}

func TestMathJaxDrawings(t *testing.T) {
	g := func(name, inner string) string { return `<g data-mml-node="` + name + `">` + inner + "</g>" }
	glyph := func(name, code string) string { return g(name, `<use data-c="`+code+`"></use>`) }
	a, i, two := glyph("mi", "1D44E"), glyph("mi", "1D456"), glyph("mn", "32")
	check(t, `<mjx-container><svg><g><g data-mml-node="math">`, "</g></g></svg></mjx-container>", map[string]string{
		g("msubsup", a+two+i): `a_{i}^{2}`,
		g("msqrt", "<g>"+a+"</g>"+glyph("mo", "221A")+"<rect></rect>"): `\sqrt{a}`,
		g("mfrac", a+two+"<rect></rect>"):                              `\frac{a}{2}`,
		g("mfrac", a+two):                                              `{a \atop 2}`,
	})
	const x, n = `<mjx-mi><mjx-c class="mjx-c1D465 TEX-I"></mjx-c></mjx-mi>`, `<mjx-mn><mjx-c class="mjx-c33"></mjx-c></mjx-mn>`
	check(t, "<mjx-container><mjx-math>", "</mjx-math></mjx-container>", map[string]string{
		"<mjx-msubsup>" + x + "<mjx-script>" + n + "<mjx-spacer></mjx-spacer>" + x + "</mjx-script></mjx-msubsup>":                  `x_{x}^{3}`,
		"<mjx-mfrac><mjx-frac><mjx-num>" + x + "</mjx-num><mjx-dbox><mjx-den>" + n + "</mjx-den></mjx-dbox></mjx-frac></mjx-mfrac>": `\frac{x}{3}`,
		`<mjx-mi><mjx-c class="mjx-c4F TEX-C"></mjx-c></mjx-mi>`:                                                                    `\mathcal{O}`,
	})
}

func TestKaTeXWithoutItsMathML(t *testing.T) {
	stack := func(class, table string, rows ...string) string {
		html := `<span class="` + class + `"><span class="` + table + `"><span class="vlist-r"><span class="vlist">`
		for _, row := range rows {
			html += `<span><span class="pstrut"></span><span class="mord">` + row + "</span></span>"
		}
		return html + "</span></span></span></span>"
	}
	const x = `<span class="mord mathnormal">x</span>`
	check(t, `<span class="katex"><span class="katex-html">`, "</span></span>", map[string]string{
		stack("mfrac", "vlist-t vlist-t2", "q", "", "p"):                                                            `\frac{p}{q}`,
		x + stack("msupsub", "vlist-t", "2"):                                                                        `x^{2}`,
		x + stack("msupsub", "vlist-t vlist-t2", "2"):                                                               `x_{2}`,
		stack("accent", "vlist-t", "y", "^"):                                                                        `\hat{y}`,
		stack("mfrac", "vlist-t vlist-t2", "k", "n"):                                                                `{n \atop k}`,
		stack("op-limits", "vlist-t", "=", "a"):                                                                     `\overset{a}{=}`,
		`<span class="mop">lo<span>g</span></span>` + x:                                                             `\log x`,
		`<span class="mord">1</span><span class="mspace"></span><span class="mord">2</span>`:                        `1\ 2`,
		`<span class="text"><span class="mord">if </span>` + x + `</span>`:                                          `\text{if }x`,
		`<span class="mrel"><span class="rlap">&#xe020;</span></span><span class="mrel">=</span>`:                   `\not=`,
		`<span class="mtable">` + stack("col", "vlist-t", "a", "c") + stack("col", "vlist-t", "b", "d") + "</span>": `\begin{matrix}a & b \\ c & d\end{matrix}`,

		`<span class="mtable">` + stack("col", "vlist-t", "a", "c") + stack("col", "vlist-t", "b") + "</span>": "",
		x + stack("x-arrow", "vlist-t", "f", "<svg></svg>"):                                                    "",
	})
}

func TestDisplays(t *testing.T) {
	for html, want := range map[string]bool{
		`<math display="block"><mi>a</mi></math>`: true, `<math display="inline"><mi>a</mi></math>`: false,
		`<script type="math/tex; mode=display">a</script>`: true, `<mjx-container display="true"></mjx-container>`: true,
	} {
		if read(t, html).Display != want {
			t.Errorf("%s: want %v", html, want)
		}
	}
}

// A formula that is read has each of its groups closed, so that it cannot swallow the text after it.
func FuzzRead(f *testing.F) {
	f.Add(`<math><mfenced open="{"><mmultiscripts><mi>a</mi><mprescripts/><mn>1</mn></mmultiscripts><mtable><mlabeledtr><mtd><mtext>}</mtext></mtable></math>`)
	f.Add(`<mjx-container><svg><g data-mml-node="math"><g data-mml-node="munderover"><g data-mml-node="mroot"><g data-mml-node="mi"><use data-c="7B">`)
	f.Add(`<mjx-container><mjx-math><mjx-munderover><mjx-mi>a</mjx-mi><mjx-munder><mjx-msqrt></mjx-msqrt><mjx-mfenced><mjx-script>`)
	f.Add(`<span><span class="katex-html"><span class="sqrt"><span class="root"></span></span><span class="mtable"><span></span></span><span class="llap">/`)
	f.Add(`<span><span class="katex-html"><span class="msupsub"><span class="vlist-t"><span><span><span>a</span></span></span></span></span><span class="tag">(1)`)
	escaped := strings.NewReplacer(`\\`, "", `\{`, "", `\}`, "")
	f.Fuzz(func(t *testing.T, html string) {
		doc, _ := dom.Parse("p.html", []byte("<!doctype html><body>"+html), false)
		if doc == nil {
			return
		}
		for pos := range doc.Nodes {
			n := &doc.Nodes[pos]
			if !n.IsElement() || formula.Source(doc, n) != "" {
				continue
			}
			if tex := escaped.Replace(formula.Read(doc, n).TeX); strings.Count(tex, "{") != strings.Count(tex, "}") {
				t.Fatalf("its braces do not match: %s", tex)
			}
		}
	})
}
