package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
)

func squeezed(formula string) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(formula, `\displaystyle`)), "")
}

// A writer draws Markdown with formulas, and remembers those in order.
type writer struct {
	*rapid.T
	formulas []string
}

func (w *writer) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(w.T, "choice")
}

func (w *writer) tex() string {
	var pieces []string
	for range rapid.IntRange(1, 3).Draw(w.T, "pieces") {
		pieces = append(pieces, w.oneOf(`\|v\|`, `f\,dx`, `a*b*c`, `x_1_2`, `\{a\}`, `a\\b`, `<b>`, `\prod_{i<j}`, `&lt;`, `|x|`,
			`[a](b)`, `n![z]`, `\#`, `@VVV`, `~~`, `\text{设}`, `\%`, `\$`, `- y`, `> 0`))
	}
	return strings.Join(pieces, " ")
}

func (w *writer) formula() string {
	formula := w.tex()
	form := w.oneOf("$%s$", "$ %s $", `\(%s\)`, "$`%s`$", "$$%s$$", `\[%s\]`, `\begin{cases}%s\end{cases}`)
	if form == "$`%s`$" {
		// In this form, \| in a table is the writer's way to write a bar.
		formula = strings.ReplaceAll(formula, `\|`, "|")
	}
	written := fmt.Sprintf(form, formula)
	if strings.HasPrefix(written, `\begin`) {
		formula = written
	}
	w.formulas = append(w.formulas, squeezed(formula))
	return written
}

// display returns a formula of several lines. Each but the first starts with margin.
func (w *writer) display(margin string) string {
	formula := "x " + w.tex() + "\n" + w.oneOf("", "- ", "+ ", "= ", "1. ", "# ", "    ") + "y " + w.tex()
	form := w.oneOf("$$\n%s\n$$", "\\[\n%s\n\\]", "```math\n%s\n```", "$$%s$$", "\\begin{aligned}\n%s\n\\end{aligned}")
	written := fmt.Sprintf(form, formula)
	if strings.HasPrefix(written, `\begin`) {
		formula = written
	}
	w.formulas = append(w.formulas, squeezed(formula))
	return strings.ReplaceAll(written, "\n", "\n"+margin)
}

func (w *writer) line(depth int, inLink bool) string {
	var line string
	for range rapid.IntRange(1, 3).Draw(w.T, "parts") {
		line += w.oneOf(" ", " th ", "是", "，", ", (", " -", "\" ", " `code` ", " [", " 2 ", " &amp; ", ` \* `, " https://example.org/a，")
		frame := w.oneOf("", "", "", "*so%s*", "_so%s_", "**so%s**", "***so%s***", "~~so%s~~", "[so%s](https://example.org/)")
		if frame == "" || depth == 0 || inLink && frame[0] == '[' {
			line += w.formula()
		} else {
			line += " " + fmt.Sprintf(frame, w.line(depth-1, inLink || frame[0] == '[')+w.oneOf("", " on", " ∎"))
		}
	}
	return line
}

// In a shape, % stands for a line of text, and § for a display on lines of its own.
var shapes = []string{
	"%", "%\n%", "- %\n- %", "> %", "> 1. %\n>    %", "1. %\n   - %\n2. %", "## %", "| a |\n|---|\n| % |", "- [ ] %", "10. %\n\n    %",
	"<details><summary>%</summary>\n%\n</details>", "> <div>\n>     %\n> </div>",
	"§", "%\n§\n%", "1. so\n   §\n2. so", "1. %\n\n   §\n\n   %", "> so\n> §\n> %", "- so\n  - so\n    §\n- %",
}

func (w *writer) comment() string {
	var text strings.Builder
	for range rapid.IntRange(1, 3).Draw(w.T, "blocks") {
		for line := range strings.Lines(w.oneOf(shapes...) + "\n\n") {
			if before, after, found := strings.Cut(line, "%"); found {
				line = before + "x" + w.line(2, false) + w.oneOf("", "，y", " y") + after
			} else if margin, after, found := strings.Cut(line, "§"); found {
				line = margin + w.display(margin) + after
			}
			text.WriteString(line)
		}
	}
	return text.String()
}

func TestRandomTextsKeepEveryFormulaOnGitHub(t *testing.T) {
	renderer := githubtest.NewRenderer(t)
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t}
		written := w.comment()
		// The model's text is rewritten when it is checked, and once more when it is posted.
		checked, err := CheckReply(written, nil)
		if err != nil {
			t.Fatalf("%v:\n%s", err, written)
		}
		for _, posted := range []string{ForGitHub(written, nil, 0), ForGitHub(checked, nil, 0)} {
			shown, err := renderer.Formulas(posted)
			for i, formula := range shown {
				shown[i] = squeezed(formula)
			}
			faults := githubmath.Faults(posted, 0)
			if err != nil || len(faults) > 0 || !slices.Equal(shown, w.formulas) {
				t.Fatalf("got %q, want %q, from:\n%s\nas:\n%s\n%v %v", shown, w.formulas, written, posted, faults, err)
			}
		}
	})
}

func FuzzForGitHub(f *testing.F) {
	for _, text := range []string{"1. *If $a$*:\n   $$i<j$$", "[$\\operatorname{rk}$](u)是$x$th", "| $|x|$ |\n|--|", "> \\[\n> a\n> \\] ` $b$", "- <p>$a$<td>\n  $b$"} {
		f.Add(text, 0)
		f.Add(text, githubmath.Budget-1)
	}
	f.Fuzz(func(t *testing.T, text string, spent int) {
		got := ForGitHub(text, nil, spent)
		if Cost(text) == 0 && !strings.ContainsAny(text, "`~") && got != text {
			t.Errorf("%q has no formula, and became %q", text, got)
		}
	})
}
