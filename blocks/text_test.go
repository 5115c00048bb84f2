package blocks_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestStretchesCoverThePageAndKnowWhatIsSetOff(t *testing.T) {
	scanner, err := blocks.NewScanner(plainRules)
	cgtest.Must(t, err)
	text, err := scanner.Scan("p.html", []byte(cgtest.Page(`<p>Call it a <em>quiver</em>.</p>
<div class="lemma" id="l"><b>Lemma 1.</b> Let <mjx-container><mjx-math data-latex="Q"></mjx-math></mjx-container> be <b>tame</b>:
<mjx-container display="true"><mjx-math data-latex="q=0"></mjx-math></mjx-container> holds.</div>`)))
	cgtest.Must(t, err)
	want := []blocks.Stretch{
		{Text: "Call it a quiver.", SetOff: []string{"quiver"}},
		{Key: "w/l", Text: "Lemma 1. Let \\(Q\\) be tame:\n\\(q=0\\)\nholds.", SetOff: []string{"tame"}},
	}
	if diff := cmp.Diff(want, text.Stretches()); diff != "" {
		t.Error(diff)
	}
}
