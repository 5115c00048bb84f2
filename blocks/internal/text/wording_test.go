package text_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
)

func wording(definition string) string { return string(text.AppendWording(nil, definition)) }

func TestWording(t *testing.T) {
	const definition = `A non-empty tree, of height -1 or 2.5, with $f(x,Y).$`
	if same := "a nonempty “tree” (of height -1 or 2.5)\nwith \\( f(x, Y) \\)."; wording(same) != wording(definition) {
		t.Errorf("%s is not %s", wording(same), wording(definition))
	}
	for _, edit := range [][2]string{{"non-", ""}, {"-1", "1"}, {"2.5", "25"}, {"x,Y", "xY"}, {"Y", "y"}} {
		if wording(strings.Replace(definition, edit[0], edit[1], 1)) == wording(definition) {
			t.Errorf("the edit %q does not count", edit)
		}
	}
}
