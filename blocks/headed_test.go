package blocks_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

func TestAHeadingAndTheStatementUnderItCountOnce(t *testing.T) {
	const later = `<h2 id="later">Later</h2><div class="theorem">If v2.</div>`
	const box = `<div class="custom-block theorem"><p class="custom-block-title">Theorem</p><p><strong>Theorem 4.4: Sums</strong></p><p>If v1.</p></div>`
	checkShapes(t, []shape{
		{"a run-in title", `<h2 id="theorem-sums">Theorem: sums</h2><p><b>Theorem.</b> If v1.</p>` + later, "theorem p/theorem-1 v1, theorem p/theorem-2 v2"},
		{"a heading without an id", `<h2>Theorem 7</h2><p>At last.</p><div class="theorem">If v1.</div>` + later, "theorem p/theorem-1 v1, theorem p/theorem-2 v2"},
		{"a generator's section", `<h2 id="main-theorem">Main Theorem <a href="#main-theorem">#</a></h2>` + box + later, "theorem p/theorem-1 v1, theorem p/theorem-2 v2"},
		{"but twice with words between", `<h2 id="theorem-sums">Theorem: sums</h2><p>At last.</p><div class="theorem">If v1.</div>` + later, "theorem p/theorem-2 v1, theorem p/theorem-3 v2"},
		{"or with a title of its own", `<h2 id="theorem-sums">Theorem: sums</h2>` + box + later, "theorem p/theorem-4.4 v1, theorem p/theorem-3 v2"},
	})
}

func TestTheKeyOfAHeadingLeadsToTheProofsUnderIt(t *testing.T) {
	page := scan(t, "p.html", `<h2 id="theorem-sums">Theorem: sums</h2><div class="theorem">Sums are even.</div>
		<div class="proof">Pair them.</div><div class="proof">Or count.</div>`)
	index := blocks.NewIndex([]*blocks.Page{page}, nil)
	for _, suffix := range []string{".proof", ".proof-2"} {
		if b := index.Find("w/theorem-sums" + suffix); b == nil || b.Key != "w/p/theorem-1"+suffix {
			t.Errorf("%s leads to %v", suffix, b)
		}
	}
}
