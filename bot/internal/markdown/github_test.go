package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

func TestFormulasGetGitHubsForm(t *testing.T) {
	macros := tex.Macros{}
	macros.Define(tex.Definitions(`\newcommand{\norm}[1]{\|#1\|} \DeclareMathOperator{\rk}{rk} \def\again{\again\again}
		\let\old\phi \let\phi\varphi \let\varphi\old`)...)
	for text, want := range map[string]string{
		`So $\|v\|$ and $f\,dx$.`:                                 "So $`\\|v\\|`$ and $`f\\,dx`$.",
		"the $n$th, 设$G$是群，$H$也是":                                 "the $`n`$ th, 设 $`G`$ 是群， $`H`$ 也是",
		`($a$), **$b$** and \(c\)\(d\)`:                           "($`a`$), **$`b`$** and $`c`$ $`d`$",
		"$a % why\n- b$ is $5\\%$":                                "$`a  - b`$ is $`5\\%`$",
		"It is $$a*b$$ then.":                                     "It is\n```math\na*b\n```\nthen.",
		"1. So\n\n   $$\n   a\n   - b\n   $$\n2. $$c$$":           "1. So\n\n   ```math\n   a\n   - b\n   ```\n2. ```math\n   c\n   ```",
		"> \\[\n> a\n> \\] ok":                                    "> ```math\n> a\n> ```\n> ok",
		"| $|x|$ | $$y$$ |\n|--|--|":                              "| $`\\|x\\|`$ | $`y`$ |\n|--|--|",
		`$\norm{x}$, $\phi$ and $\varphi$`:                        "$`\\|x\\|`$, $`\\varphi`$ and $`\\phi`$",
		`$ x \in \R $, ($q$ is fixed)`:                            "$`x \\in \\R`$, ($`q`$ is fixed)",
		"So\n\\begin{align*}a&=b\\\\\n&<c\\label{e}\\end{align*}": "So\n```math\n\\begin{align*}a&=b\\\\\n&< c\\end{align*}\n```",
		"```math\n\\prod_{i<j}\n```":                              "```math\n\\prod_{i< j}\n```",
		"1. If $a$:\n   $$\\begin{align}b\\tag{1}\\end{align}$$":  "1. If $`a`$:\n   $`\\displaystyle \\begin{aligned}b\\qquad\\text{(1)}\\end{aligned}`$",
		"*if $a$* and [$b$](u)":                                   "if $`a`$ and $`b`$ [↗](u)",
		"$$a$$ - b $$c$$\n      $d$":                              "```math\na\n```\n\\- b\n```math\nc\n```\n$`d`$",
		"a ` and $b$":                                             "a \\` and $`b`$",
		`$\Newextarrow{a}$`:                                       "` \\Newextarrow{a} `",
		`$\rk A$`:                                                 "$`\\mathop{\\mathrm{rk}}\\nolimits A`$",
		`$\again$ and $\norm$`:                                    "$`\\again`$ and $`\\norm`$",
		"$5 or $6, `$x$`\n\n    $y$ $\\rk$":                       "$5 or $6, `$x$`\n\n    $y$ $\\rk$",
	} {
		got := allForGitHub(text, macros)
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
		if again := ForGitHub(got, macros, 0); again != got {
			t.Errorf("%q was changed again, to %q", got, again)
		}
	}
}

// typeset returns the formulas of a comment without their spaces, and fails if GitHub would not show one.
func typeset(t rapid.TB, comment string, spent int) (found []string) {
	if faults := githubmath.Faults(comment, spent); len(faults) > 0 {
		t.Fatalf("%v, in:\n%s", faults, comment)
	}
	for _, f := range githubmath.Read(comment) {
		found = append(found, squeezed(strings.TrimPrefix(f.TeX, `\displaystyle`)))
	}
	return found
}

func squeezed(formula string) string { return strings.Join(strings.Fields(formula), "") }

// A writer draws Markdown with formulas, and remembers those in order.
type writer struct {
	*rapid.T
	formulas []string
}

func (w *writer) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(w.T, "choice")
}

func (w *writer) formula() string {
	var formula string
	for range rapid.IntRange(1, 3).Draw(w.T, "pieces") {
		formula += w.oneOf(`\|v\|`, `f\,dx`, `a*b*c`, `x_1_2`, `\{a\}`, `a\\b`, `<b>`, `\prod_{i<j}`, `&lt;`, `|x|`, `[a](b)`, `n![z]`, `\#`, `@VVV`, `~~`, `\text{设}`, `\%`) + " "
	}
	form := w.oneOf("$%s$", "$ %s $", `\(%s\)`, "$`%s`$", "$$%s$$", `\[%s\]`, `\begin{cases}%s\end{cases}`)
	formula = strings.TrimSpace(formula)
	if form == "$`%s`$" { // its writer has escaped any bar that is in a table
		formula = strings.ReplaceAll(formula, `\|`, "|")
	}
	written := fmt.Sprintf(form, formula)
	if strings.HasPrefix(written, `\begin`) {
		formula = written
	}
	w.formulas = append(w.formulas, squeezed(formula))
	return written
}

func (w *writer) line(depth int, inLink bool) string {
	var line string
	for range rapid.IntRange(1, 3).Draw(w.T, "parts") {
		line += w.oneOf(" ", " th ", "是", "，", ", (", " -", "\" ", " `code` ", " [", " 2 ")
		frame := w.oneOf("", "", "", "*so%s*", "_so%s_", "**so%s**", "***so%s***", "~~so%s~~", "[so%s](https://example.org/)")
		if frame == "" || depth == 0 || inLink && frame[0] == '[' {
			line += w.formula()
		} else {
			line += " " + fmt.Sprintf(frame, w.line(depth-1, inLink || frame[0] == '[')+w.oneOf("", " on"))
		}
	}
	return line
}

func (w *writer) comment() string {
	var blocks []string
	for range rapid.IntRange(1, 3).Draw(w.T, "blocks") {
		block := w.oneOf("%", "%\n%", "- %\n- %", "> %", "> 1. %\n>    %", "1. %\n   - %\n2. %", "## %", "| a |\n|---|\n| % |")
		parts := strings.Split(block, "%")
		for i := range len(parts) - 1 {
			parts[i] += "x" + w.line(2, false) + w.oneOf("", "，y", " y")
		}
		blocks = append(blocks, strings.Join(parts, ""))
	}
	return strings.Join(blocks, "\n\n")
}

func TestFormulasComeOutOfMarkdownAsTheyWentIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		written := w.comment()
		posted := ForGitHub(written, nil, 0)
		if got := typeset(t, posted, 0); !slices.Equal(got, w.formulas) {
			t.Fatalf("got %q, want %q, from:\n%s\n\nas:\n%s", got, w.formulas, written, posted)
		}
		// The model's text is rewritten when it is checked, and passes here again when it is posted.
		checked, err := CheckReply(written, nil)
		if got := typeset(t, ForGitHub(checked, nil, 0), 0); err != nil || !slices.Equal(got, w.formulas) {
			t.Fatalf("got %q, want %q, from:\n%s\n\nas:\n%s\n%v", got, w.formulas, written, checked, err)
		}
	})
}

func TestALongThreadStaysWithinTheBudget(t *testing.T) {
	const comment = `If $\alpha$ is $x^{2} + \mathbb{R}^{10}$, then $\mathbf x$ is $\frac{a}{b}$.`
	for spent, want := range map[int]string{
		0:     "If $`\\alpha`$ is $`x^{2} + \\mathbb{R}^{10}`$, then $`\\mathbf x`$ is $`\\frac{a}{b}`$.",
		1_500: "If α is $`x^2 + \\mathbb R^{10}`$, then $`\\mathbf x`$ is $`\\frac{a}{b}`$.",
		1_997: "If α is $`x^2 + \\mathbb R^{10}`$, then $`\\mathbf x`$ is ` \\frac{a}{b} `.",
	} {
		got := ForGitHub(comment, nil, spent)
		typeset(t, got, spent)
		if got != want {
			t.Errorf("after %d: got %q", spent, got)
		}
	}
}

func TestImagesAndLinks(t *testing.T) {
	const body = "![a](https://h/1) <img width=3 src=\"https://h/2\"> ![again](https://h/1)\r\n`![no](https://h/3)` <!-- ![no](https://h/4) --> $n![z](x)$ [l](https://h/5) https://h.org/6"
	if got := Images(body); !slices.Equal(got, []string{"https://h/1", "https://h/2"}) {
		t.Errorf("images: %q", got)
	}
	if got := Links(body); !slices.Equal(got, []string{"https://h/5", "https://h.org/6"}) {
		t.Errorf("links: %q", got)
	}
}
