package depend_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// graphOf returns the graph of some pages, which are given by path.
func graphOf(t *testing.T, bodies map[string]string) *depend.Graph {
	t.Helper()
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	var pages []*blocks.Page
	for path, body := range bodies {
		if !strings.HasPrefix(body, "<!doctype") {
			body = cgtest.Page(body)
		}
		page, err := scanner.Scan(path, []byte(body))
		cgtest.Must(t, err)
		pages = append(pages, page)
	}
	return depend.New(blocks.NewIndex(pages, nil), nil)
}

func described(g *depend.Graph, things []*depend.Thing) string {
	var list []string
	for _, t := range things {
		if t.Kind == depend.Term {
			list = append(list, t.Label+" of "+t.Key)
		} else {
			list = append(list, t.Name+": "+g.ThingText(t))
		}
	}
	return strings.Join(list, "; ")
}

// restsOn returns all that the block w/thm rests on.
func restsOn(g *depend.Graph) (list []*depend.Thing) {
	for d := range g.RestsOn(g.Block("w/thm")) {
		list = append(list, d.Thing)
	}
	return list
}

func theorem(text string) string { return `<div class="theorem" id="thm">` + text + `</div>` }

func definition(id, text string) string {
	return fmt.Sprintf(`<div class="definition" id=%q>%s</div>`, id, text)
}

func TestUsesInEachMarkup(t *testing.T) {
	link, leaves := theorem(`See <a href="#e">it</a>.`), theorem(`Two leaves.`)
	for body, want := range map[string]string{
		`<div class="math" id="e"><span class="eqno">(3)<a class="headerlink" href="#e">#</a></span>\[x=1\]</div>` + link:                     `equation (3): \[x=1\]`,
		`<table id="e"><tr><td><math class="ltx_Math" display="block" alttext="x=1"><mi>x</mi></math></td><td>(2.1)</td></tr></table>` + link: `equation (2.1): \[x=1\]`,
		`<p>So <a id="e"></a><span hidden>\(\seteqnumber{0}{1.}{2}\)</span> \begin{equation}x\end{equation}</p>` + link:                       `the equation e: \begin{equation}x\end{equation}`,
		`<div id="e"><script type="math/tex; mode=display">x=1</script></div>` + link:                                                         `the equation e: \[x=1\]`,
		`<p id="e">\(x\) is small.</p>` + link:                                   ``,
		`$$x \label{e}$$` + theorem(`<a href="#mjx-eqn:e">(1)</a>`):              `the equation e: $$x \label{e}$$`,
		`<script>MathJax = {tex: {macros: {R: "r"}}}</script>` + theorem(`$\R$`): `the macro \R: \newcommand{\R}{r}`,
		theorem(`$\R$`) + `<p hidden>$\def\R{r}$</p>`:                            `the macro \R: \newcommand{\R}{r}`,
		`<pre>\def\R{r}</pre>` + theorem(`$\R$`):                                 ``,
		`$\def\R{r}$` + theorem(`So. <div class="proof">$\R$</div>`):             ``,
		`$\def\a{\b}\def\b{\a}$` + theorem(`$\a$`):                               `the macro \a: \newcommand{\a}{\b}; the macro \b: \newcommand{\b}{\a}`,
		`$\newenvironment{m}{(}{)}$` + theorem(`$\begin{m}1\end{m}$`):            `the macro \begin{m}: \newenvironment{m}{(}{)}`,
		theorem(`<img src="a.png"><img data-src="../b.png">`):                    `the figure b.png: b.png`,

		definition("d", `A <dfn>leaf</dfn> is an end.`) + leaves:                                                 `leaf of w/d`,
		definition("d", `A <span class="ltx_text ltx_font_bold">leaf</span> is an end.`) + leaves:                `leaf of w/d`,
		definition("d", `<i>A <em>leaf</em> is an end.</i>`) + leaves:                                            `leaf of w/d`,
		definition("d", `<h4>Definition 1 (Leaf)</h4> It is an end.`) + leaves:                                   `leaf of w/d`,
		definition("d", `A <b>fig</b> <b>leaf</b> is an end.`) + leaves:                                          ``,
		definition("d", `<p><b>Leaf:</b> an end.</p>`) + leaves:                                                  `leaf of w/d`,
		definition("d", `<p>A <b>twig</b> is thin.</p><p><b>Leaves:</b> see below.</p>`) + leaves:                ``,
		definition("d", `A <b>twig</b> is thin.<ul><li><b>leaves</b>: none</li></ul>`) + leaves:                  ``,
		definition("d", `A <b>twig</b> is thin.<ul><li><b>note:</b> it has no <b>leaves</b></li></ul>`) + leaves: ``,
		definition("d", `<p>A <b>twig</b> is thin.</p><p><b>Leaves.</b> See below.</p>`) + leaves:                ``,
		definition("d", `<p>A <b>twig</b> is thin.</p><p><b>Ends.</b> Call one a <b>leaf.</b></p>`) + leaves:     `leaf of w/d`,
		leaves + definition("d", `A <em>leaf</em> is an end.`):                                                   ``,
		definition("d", `A <em>leaf</em> is an end.`) + definition("e", `A <em>leaf</em> is flat.`) + leaves:     `leaf of w/e`,
	} {
		x := graphOf(t, map[string]string{"p.html": body})
		if got := described(x, restsOn(x)); got != want {
			t.Errorf("%s\nuses %s\nwant %s", body, got, want)
		}
	}
}

func TestTheDefinitionThatAReaderWouldTake(t *testing.T) {
	a, b, user := definition("a", `A <em>leaf</em> is an end.`), definition("b", `A <em>leaf</em> is flat.`), theorem(`Two leaves.`)
	next := func(page string) string { return `<link rel="next" href="` + page + `">` }
	for _, c := range []struct {
		pages map[string]string
		want  string
	}{
		{map[string]string{"ch2.html": a, "ch9.html": b, "ch10.html": user}, "leaf of w/b"},
		{map[string]string{"1.html": a, "eq.html": "", "9.html": user}, "leaf of w/a"},
		{map[string]string{"ch10.html": a, "ch9.html": user}, ""},
		{map[string]string{"z.html": a + next("m.html"), "m.html": user + next("b.html"), "b.html": b}, "leaf of w/a"},
		{map[string]string{"m.html": user + next("b.html"), "b.html": b + next("m.html")}, "leaf of w/b"},
		{map[string]string{"chapter.html": user, "glossary.html": a}, "leaf of w/a"},
		{map[string]string{"botany/words.html": b, "trees/words.html": a, "trees/count.html": user}, "leaf of w/a"},
	} {
		x := graphOf(t, c.pages)
		if got := described(x, restsOn(x)); got != c.want {
			t.Errorf("%v\ngives %q, want %q", c.pages, got, c.want)
		}
	}
}

func TestOnALargeSiteAWordInAnotherSenseIsNoUse(t *testing.T) {
	definitions := definition("series", `A power series <em>converges</em> in a ball if its partial sums settle.`) +
		definition("function", `A function on a ball <em>converges</em> at a point if its values settle.`) +
		definition("tame", `<h4>Definition 3 (Tame knot)</h4> A knot is <em>tame</em> if it is polygonal.`) +
		definition("real", `A matrix is <em>real</em> if all its entries are.`) +
		definition("sober", `A locale is <em>sober</em> if so.`) + definition("module", `称之为<b>模</b>，及其<b>剩余</b>。`) +
		definition("draft", `A <del><em>wild arc</em></del> <em>wild path</em> is one that is not tame.`)
	for text, want := range map[string]string{
		`The function converges at each point.`: "converges of w/function",
		`The power series converges in a ball.`: "",
		`Each torus knot is tame.`:              "tame of w/tame",
		`The ramification is tame.`:             "",
		`In real life nobody is sober.`:         "sober of w/sober",
		`No wild arc is a wild path.`:           "wild path of w/draft",
		`去掉剩余的顶点。`:                              "",
		`问题的规模很大。`:                              "",
	} {
		x := graphOf(t, map[string]string{"1.html": definitions + strings.Repeat(`<div class="lemma">Nothing.</div>`, 100), "2.html": theorem(text)})
		if got := described(x, restsOn(x)); got != want {
			t.Errorf("%s uses %q, want %q", text, got, want)
		}
	}
}

func TestWhatAPromptAsksFor(t *testing.T) {
	x := graphOf(t, map[string]string{"a/p.html": theorem(`<img src="../i/a.png"><img src="https://example.com/b.png">`) +
		definition("d", `A <em>set</em> is <em>aperiodic</em> if so.`) + definition("z", `称之为<strong>正规子群</strong>。`)})
	b := x.Block("w/thm")
	if got := described(x, x.TermsIn("Are these sets aperiodic? 什么是正规子群？", b)); got != "set of w/d; aperiodic of w/d; 正规子群 of w/z" {
		t.Errorf("the question has %s", got)
	}
	if got := fmt.Sprint(x.Figures(b), len(x.TermsIn("aperiodic", nil))); got != "[i/a.png] 1" {
		t.Errorf("got %s", got)
	}
}

//nolint:misspell // Spanish
func TestATermIsNotEveryWordWithItsStem(t *testing.T) {
	definitions := `<!doctype html><html lang="es"><title>Medida</title>` + definition("a", `Un conjunto es <em>medible</em> si tiene medida.`) +
		definition("b", `La <em>imagen</em> de $f$ son sus valores.`) + definition("c", `Una <em>función</em> es una regla.`)
	for text, want := range map[string]string{
		`Los intervalos son medibles.`:    "medible of w/a",
		`Dos imágenes coinciden.`:         "imagen of w/b",
		`El punto medio y la media.`:      "",
		`Un dibujo: <img src="a.svg">`:    "",
		`Estas funciones son constantes.`: "",
	} {
		x := graphOf(t, map[string]string{"p.html": definitions + theorem(text)})
		if got := described(x, restsOn(x)); got != want {
			t.Errorf("%s uses %q, want %q", text, got, want)
		}
	}
}
