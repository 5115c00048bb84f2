package markdown

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// thriftFrom is how much of GitHub's budget a thread may take before cg saves. The rest is for
// what is still to come, of which cg can do nothing about the readers' part.
const thriftFrom = githubmath.Budget / 2

// Cost returns what a comment's formulas take of GitHub's budget for their thread.
func Cost(comment string) int {
	cost := 0
	for _, s := range notes.Segments(comment) {
		if s.IsFormula() {
			cost += githubmath.Cost(s.TeX)
		}
	}
	return cost
}

var (
	bracedScript   = regexp.MustCompile(`(\\.)|([_^])\{([a-zA-Z0-9])\}`) // The first branch steps over \_ and \^.
	bracedArgument = regexp.MustCompile(`(\\(?:math(?:bb|bf|cal|frak|rm|scr|sf)|bar|hat|tilde|vec|sqrt))\{([a-zA-Z0-9])\}`)
)

// withFewerBraces returns the same formula at a lower cost.
func withFewerBraces(formula string) string {
	return bracedArgument.ReplaceAllString(bracedScript.ReplaceAllString(formula, "$1$2$3"), "$1 $2")
}

// asText returns a formula as plain text, which costs nothing, if that says exactly the same.
func asText(formula string) (string, bool) {
	for name := range tex.Commands(formula) {
		if sign := tex.Unicode(`\` + name); utf8.RuneCountInString(sign) != 1 || len(sign) == 1 {
			return "", false
		}
	}
	text := tex.Unicode(formula)
	const markup = "\\^_{}*<>[]|`$~&#@!\n"
	startsItem := strings.IndexAny(text, "+-=0123456789") == 0
	return text, text != "" && !startsItem && !strings.Contains(formula, "{") && !strings.ContainsAny(text, markup)
}
