package githubtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
)

// In these comments ' stands for a backtick.
func TestTheRendererLosesWhatTheRulesSayIsLost(t *testing.T) {
	renderer := NewRenderer(t)
	for comment, want := range map[string][]string{
		"'''math\n\\prod_{i<j} a\n'''":              {`\prod_{i`},
		"1. $'a'$\n2. so\n   '''math\n   b\n   '''": {"a"},
		"[the map $'f'$](x) and ($'g'$)":            {"g"},
		"*so $'f'$*, **so $'g'$**":                  {"g"},
		"是$'f'$":                                    nil,
		"the $'n'$th":                               nil,
	} {
		comment = strings.ReplaceAll(comment, "'", "`")
		got, err := renderer.Formulas(comment)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", comment, got, err)
		}
		if faults := githubmath.Faults(comment, 0); len(faults) != 1 {
			t.Errorf("%q: the rules find %v", comment, faults)
		}
	}
}
