package tex_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

func printed(list []tex.Macro) string {
	var lines []string
	for _, m := range list {
		lines = append(lines, m.String())
	}
	return strings.Join(lines, " ")
}

func define(source string) tex.Macros {
	ms := tex.Macros{}
	ms.Define(tex.Definitions(source)...)
	return ms
}

func TestDefinitions(t *testing.T) {
	for source, want := range map[string]string{
		`\(\newcommand{\K}{\mathbb{N}}\)`:                `\newcommand{\K}{\mathbb{N}}`,
		`\renewcommand* \v [2] [n] {#2_{#1}}`:            `\newcommand{\v}[2][n]{#2_{#1}}`,
		`\providecommand\e\varepsilon`:                   `\newcommand{\e}{\varepsilon}`,
		`\global\def \ip #1#2{(#1,#2)} \gdef\1{\mathbf}`: `\newcommand{\ip}[2]{(#1,#2)} \newcommand{\1}{\mathbf}`,
		`\def\pair(#1,#2){#2,#1}`:                        `\def\pair(#1,#2){#2,#1}`,
		`\let\a = \alpha \let\b\beta`:                    `\let\a=\alpha \let\b=\beta`,
		`\DeclareMathOperator*{\argmax}{arg\,max}`:       `\newcommand{\argmax}{\operatorname*{arg\,max}}`,
		`\DeclarePairedDelimiter\abs\lvert\rvert`:        `\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}`,
		`\newcommand{\set}[1]{\{#1\}\%}`:                 `\newcommand{\set}[1]{\{#1\}\%}`,
		`\newcommand{\a}{\def\b{c}}`:                     `\newcommand{\a}{\def\b{c}}`,
		"% \\def\\a{old}\r\n\\def\\a{new% why\r\n}":      `\newcommand{\a}{new}`,
		`$\def\a$ and $\frac{1}{2}$`:                     ``,
		`\newcommand{x}{y} \newcommand{\a}[x]{y}`:        ``,
		`\newcommand{\a}{never closed`:                   ``,
	} {
		got := printed(tex.Definitions(source))
		if again := printed(tex.Definitions(got)); got != want || again != want {
			t.Errorf("%s gives %s and then %s, want %s", source, got, again, want)
		}
	}
}

func TestSettings(t *testing.T) {
	const r = `\newcommand{\R}{\mathbb{R}}`
	for script, want := range map[string]string{
		`MathJax.Hub.Config({TeX: {Macros: {R: "\\mathbb{R}", b: ["{\\bf #1}", 1]}}});`:   r + ` \newcommand{\b}[1]{{\bf #1}}`,
		`window.MathJax = {tex: {macros: {d: ['#2_#1', 2, 'x'], /* e: "no" */}}}`:         `\newcommand{\d}[2][x]{#2_#1}`,
		`MathJax = {tex: {macros: {p: ["#2#1", 2, [null, ",", "."]]}}}`:                   `\def\p#1,#2.{#2#1}`,
		`MathJax = {tex: {pairedDelimiters: {abs: ["|", "|"]}}}`:                          `\DeclarePairedDelimiter{\abs}{|}{|}`,
		`{"tex": {"macros": {"R": "\u005cmathbb{R}"}}}`:                                   r,
		`render(body, {macros: {"\\n": "\\|#1\\|", "\\f": () => 1, "two words": "x"}})`:   `\newcommand{\n}[1]{\|#1\|}`,
		`const go = () => f({macros: {...ours}}); var ours = {"\\R": "\\math" + "bb{R}"}`: r,
		"export const katexMacros = {'\\\\R': String.raw`\\mathbb{R}`}":                   r,
		`MathJax.tex.macros.R = "\\mathbb{R}"`:                                            r,
		`macros["\\R"] = "\\mathbb{R}"`:                                                   r,
		`Object.assign(MathJax.tex.macros, {R: "\\mathbb{R}"})`:                           r,
		`katex.__defineMacro("\\R", "\\mathbb{R}")`:                                       r,
		`MathJax.tex2mml("\\def\\R{\\mathbb{R}}")`:                                        r,
		`var a = b, b = a, macros = a`:                                                    ``,
		`show("Write \\newcommand{\\R}{x} for macros."); fonts = {"\\Bbb": "\\mathbb"}`:   ``,
		`schema = {macros: {type: "object", cli: "-m"}}`:                                  ``,
		`macros = {R: "x"`: ``,
	} {
		if got := printed(tex.Settings([]byte(script))); got != want {
			t.Errorf("%s gives %s, want %s", script, got, want)
		}
	}
}

const preamble = `\def\K{\F} \def\F{\mathbb{F}} \providecommand{\F}{no} \newcommand{\v}[2][n]{#2_{#1}} \def\s{a+b} \def\id#1{#1}
	\def\pair(#1,#2){#2,#1} \let\oldRe\Re \def\Re{\oldRe e} \let\G\F \DeclarePairedDelimiter{\abs}{|}{|}
	\def\ping{\pong} \def\pong{\ping} \def\grow#1{\grow{#1#1}} \def\nest{\frac{\nest}1}`

func TestUsed(t *testing.T) {
	got := printed(define(preamble).Used(`Half (50%) of $\K \to \Ka$ is \\s, and $\ping\K$.`))
	want := `\newcommand{\K}{\F} \newcommand{\ping}{\pong} \newcommand{\F}{\mathbb{F}} \newcommand{\pong}{\ping}`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExpand(t *testing.T) {
	ms := define(preamble)
	for formula, want := range map[string]string{
		`\K^2 \to \G`:                  `\mathbb{F}^2 \to \mathbb{F}`,
		`\v x + \v[i]{\v y}`:           `x_{n} + y_{n}_{i}`,
		`\pair({a,b},c)`:               `c,{a,b}`,
		`\id\alpha\id{x}`:              `\alpha x`,
		`\Re z`:                        `\Re e z`,
		`\frac\s\K + \frac1\s \hat\K`:  `\frac{a+b}{\mathbb{F}} + \frac1{a+b} \hat{\mathbb{F}}`,
		`\abs*{x} \abs[\big]{y}`:       `\left| x \right| \left| y \right|`,
		`\def\s{c}\s`:                  `c`,
		`\sqrt[3]{x} % has no macro }`: `\sqrt[3]{x} % has no macro }`,
	} {
		if got, err := ms.Expand(formula); got != want || err != nil {
			t.Errorf("%s gives %s, %v, want %s", formula, got, err, want)
		}
	}
	if ms["s"].Body != "a+b" {
		t.Error("a formula's own definition outlived it")
	}
	for formula, endless := range map[string]bool{`\ping`: true, `\grow x`: true, `\nest`: true, `{\v}`: false, `\pair(a`: false} {
		if _, err := ms.Expand(formula); err == nil || errors.Is(err, tex.ErrEndless) != endless {
			t.Errorf("%s gives the error %v", formula, err)
		}
	}
}

func TestMeaningIgnoresLayout(t *testing.T) {
	meaning := func(source string) string { return tex.Definitions(source)[0].Meaning() }
	if meaning(`\def\a#1{\hat #1 + b}`) != meaning(`\providecommand {\a}[1]{\hat#1+b}`) {
		t.Error("layout counts")
	}
	if meaning(`\def\a{\in t}`) == meaning(`\def\a{\int}`) {
		t.Error("the end of a command does not count")
	}
}

func TestKaTeX(t *testing.T) {
	got := define(`\def\n#1{|#1|} \newcommand{\v}[2][n]{#2_#1} \let\old\Re \def\Re{\old e}`).KaTeX()
	want := map[string]string{
		`\n`: `|#1|`, `\old`: `\Re`, `\v`: `\v@define{}`,
		`\v@plain`:  `{"body":"#2_#1","default":"n","params":2}`,
		`\v@define`: `#1\def\v@read[##1]##2{##2_##1}\@ifnextchar[{\v@read}{\v@read[{n}]}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzMacros(f *testing.F) {
	f.Add(preamble, `\v[\K]{\pair(a,b)}\frac\s\abs*x`)
	f.Add(`macros = {a: ["#1\\a", 1, [null, "."]]}`, `\a x.`)
	f.Fuzz(func(t *testing.T, source, formula string) {
		ms := define(source)
		ms.Define(tex.Settings([]byte(source))...)
		ms.KaTeX()
		if got, err := ms.Expand(formula); err == nil && len(ms.Used(formula)) == 0 && got != formula {
			t.Errorf("%q has no macro and became %q", formula, got)
		}
	})
}

func TestPieces(t *testing.T) {
	for text, want := range map[string]string{
		`Let $x$ and \(y\$\) be so: \[a\\]b\] $$c$$.`:             `Let <$x$> and <\(y\$\)> be so: [\[a\\]b\]] [$$c$$].`,
		`\begin {align*} a \begin{cases}\end{cases}\end {align*}`: `[\begin {align*} a \begin{cases}\end{cases}\end {align*}]`,
		`It costs \$5 or $6, \( or \emph{more}\`:                  `It costs \$5 or $6, \( or \emph{more}\`,
	} {
		var got strings.Builder
		for piece := range tex.Pieces(text) {
			switch {
			case piece.Display:
				got.WriteString("[" + piece.Text + "]")
			case piece.Formula:
				got.WriteString("<" + piece.Text + ">")
			default:
				got.WriteString(piece.Text)
			}
		}
		if got.String() != want {
			t.Errorf("got %s, want %s", &got, want)
		}
	}
}

func TestPlain(t *testing.T) {
	for formula, want := range map[string]string{
		`\[ a_{n+1} = a_n\,/2. \tag*{(1)}\]`:                          `a_{n+1}=a_n/2`,
		`\begin{equation}\label{eq:a} \sin x \text{,}\end{equation}`:  `\sin x`,
		`\begin{align*} f(x,y) &= 1 \nonumber\\ &= 2.5. \end{align*}`: `\begin{align}f(x,y)&=1\\&=2.5\end{align}`,
	} {
		if got := tex.Plain(formula); got != want {
			t.Errorf("%s gives %s, want %s", formula, got, want)
		}
	}
}

func TestAnEnvironmentIsAMacro(t *testing.T) {
	const definition = `\newenvironment{mat}[1][c]{\left(\begin{array}{#1}}{\end{array}\right)}`
	settings := `MathJax = {tex: {environments: {mat: ["\\left(\\begin{array}{#1}", "\\end{array}\\right)", 1, "c"]}}}`
	for _, list := range [][]tex.Macro{tex.Definitions(definition), tex.Settings([]byte(settings))} {
		macros := tex.Macros{}
		macros.Define(list...)
		if used := macros.Used(`\begin {mat}1\end{mat}`); len(used) != 1 || used[0].String() != definition {
			t.Errorf("the formula uses %v", used)
		}
		got, err := macros.Expand(`\begin{mat}[r]1\end{mat}\begin{cases}2\end{cases}`)
		if want := `\left(\begin{array}{r}1\end{array}\right)\begin{cases}2\end{cases}`; got != want || err != nil {
			t.Errorf("it expands to %s, %v", got, err)
		}
	}
}
