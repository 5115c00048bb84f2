package markdown

import (
	"slices"
	"testing"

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
		"<details><summary>Why $\\norm a<b$?</summary>":           "<details><summary>\n\nWhy $`\\|a\\|<b`$?</summary>",
		"<pre>$a$</pre>\n\n<div>$5</div>":                         "<pre>$a$</pre>\n\n<div>$5</div>",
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

func TestALongThreadStaysWithinTheBudget(t *testing.T) {
	const comment = `If $\alpha$ is $x^{2} + \mathbb{R}^{10}$, then $\mathbf x$ is $\frac{a}{b}$.`
	for spent, want := range map[int]string{
		0:     "If $`\\alpha`$ is $`x^{2} + \\mathbb{R}^{10}`$, then $`\\mathbf x`$ is $`\\frac{a}{b}`$.",
		1_500: "If α is $`x^2 + \\mathbb R^{10}`$, then $`\\mathbf x`$ is $`\\frac{a}{b}`$.",
		1_997: "If α is $`x^2 + \\mathbb R^{10}`$, then $`\\mathbf x`$ is ` \\frac{a}{b} `.",
	} {
		got := ForGitHub(comment, nil, spent)
		if faults := githubmath.Faults(got, spent); got != want || len(faults) > 0 {
			t.Errorf("after %d: got %q, with the faults %v", spent, got, faults)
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
