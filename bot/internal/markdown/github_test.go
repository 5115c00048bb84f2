package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

func TestFormulasGetGitHubsForm(t *testing.T) {
	macros := tex.Macros{}
	macros.Define(tex.Definitions(`\newcommand{\norm}[1]{\|#1\|} \DeclareMathOperator{\rk}{rk} \def\again{\again\again}
		\let\old\phi \let\phi\varphi \let\varphi\old`)...)
	for text, want := range map[string]string{
		`So $\|v\|$ and $f\,dx$.`:                       "So $`\\|v\\|`$ and $`f\\,dx`$.",
		"the $n$th, 设$G$是群，$H$也是":                       "the $`n`$ th, 设 $`G`$ 是群， $`H`$ 也是",
		`($a$), **$b$** and \(c\)\(d\)`:                 "($`a`$), **$`b`$** and $`c`$ $`d`$",
		"$a % why\n- b$ is $5\\%$":                      "$`a  - b`$ is $`5\\%`$",
		"It is $$a*b$$ then.":                           "It is\n```math\na*b\n```\nthen.",
		"1. So\n\n   $$\n   a\n   - b\n   $$\n2. $$c$$": "1. So\n\n   ```math\n   a\n   - b\n   ```\n2. ```math\n   c\n   ```",
		"> \\[\n> a\n> \\] ok":                          "> ```math\n> a\n> ```\n> ok",
		"| $|x|$ | $$y$$ |\n|--|--|":                    "| $`\\|x\\|`$ | $`y`$ |\n|--|--|",
		`$\norm{x}$, $\phi$ and $\varphi$`:              "$`\\|x\\|`$, $`\\varphi`$ and $`\\phi`$",
		`$\rk A$`:                                       "$`\\mathop{\\mathrm{rk}}\\nolimits A`$",
		`$\again$ and $\norm$`:                          "$`\\again`$ and $`\\norm`$",
		"$5 or $6, `$x$`\n\n    $y$ $\\rk$":             "$5 or $6, `$x$`\n\n    $y$ $\\rk$",
	} {
		got := allForGitHub(text, macros)
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
		if again := ForGitHub(got, macros); again != got {
			t.Errorf("%q was changed again, to %q", got, again)
		}
	}
}

var (
	opensInline  = regexp.MustCompile(`(?:^|[\s(])\$$`)
	closesInline = regexp.MustCompile(`^\$(?:$|[^\pL\pN])`)
)

// typeset returns the formulas that GitHub finds once Markdown has run.
func typeset(t *rapid.T, markdown string) (found []string) {
	page, err := rendered(markdown)
	if err != nil {
		t.Fatal(err)
	}
	beside := func(n *html.Node) string {
		if n == nil || n.Type != html.TextNode {
			return ""
		}
		return n.Data
	}
	for _, code := range page.Find("code").EachIter() {
		n := code.Get(0)
		inline := opensInline.MatchString(beside(n.PrevSibling)) && closesInline.MatchString(beside(n.NextSibling))
		if inline || code.HasClass("language-math") {
			found = append(found, strings.Join(strings.Fields(code.Text()), " "))
		}
	}
	return found
}

func TestFormulasComeOutOfMarkdownAsTheyWentIn(t *testing.T) {
	piece := rapid.SampledFrom([]string{`\|v\|`, `f\,dx`, `a*b*c`, `x_1_2`, `\{a\}`, `a\\b`, `<b>`, `&lt;`, `|x|`, `[a](b)`, `n![z]`, `\#`, `@VVV`, `~~`, `\text{设}`, `\%`})
	delimiters := rapid.SampledFrom([]string{"$%s$", `\(%s\)`, "$`%s`$", "$$%s$$", `\[%s\]`})
	between := rapid.SampledFrom([]string{" ", "th ", "是", "，", ", (", "-", "\" ", " `code` "})
	frame := rapid.SampledFrom([]string{"%s", "- item %s\n- next", "> quoted %s", "1. one\n   - two %s", "## Head %s", "| a |\n|---|\n| %s |", "so **bold %s end** on"})
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		line := "x"
		for range rapid.IntRange(1, 4).Draw(t, "formulas") {
			want = append(want, strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "formula"), " "))
			line += between.Draw(t, "before") + fmt.Sprintf(delimiters.Draw(t, "delimiters"), want[len(want)-1])
		}
		posted, err := CheckReply(fmt.Sprintf(frame.Draw(t, "frame"), line+between.Draw(t, "after")+"y"), nil)
		if got := typeset(t, ForGitHub(posted, nil)); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q, from:\n%s\n%v", got, want, posted, err)
		}
	})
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
