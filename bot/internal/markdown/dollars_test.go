package markdown

import "testing"

func TestWithDollars(t *testing.T) {
	for comment, want := range map[string]string{
		"Let $`a_1`$ be.":            "Let $a_1$ be.",
		"So\n```math\nx^2\n```\nis.": "So\n$$\nx^2\n$$\nis.",
		"$x$ and `code`":             "$x$ and `code`",
		"$`x`$2 would be prose":      "$`x`$2 would be prose",
	} {
		if got := WithDollars(comment); got != want {
			t.Errorf("%q became %q, want %q", comment, got, want)
		}
	}
}
