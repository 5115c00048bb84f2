package pin_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

func TestTwoReadingsMaySpellAListDifferentlyButNoFormula(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		was, is string
		same    bool
	}{
		{"Then\n(a) it is even", "Then\n\n- 1. **(a)** it is even", true},
		{"Then\na b\n1 2", "Then\n\n| a | b |\n|---|---|\n| 1 | 2 |", true},
		{`\(x + y\)`, "\\[x\n+ y\\]", true},
		{"\\[x\n- y\\]", "\\[x\n+ y\\]", false},
		{`\(x\) - it is even`, `\(x\) it is even`, false},
	} {
		if got := pin.SameText(pin.Version{Text: c.was}, pin.Version{Text: c.is}); got != c.same {
			t.Errorf("%q and %q are the same: %v", c.was, c.is, got)
		}
	}
}
