package blocks_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// Each case numbers its pieces of text as v1, v2 and so on, and lists those that each block's hash covers.
func TestHowFarAParagraphReaches(t *testing.T) {
	const theorem = `<p id="t"><b>Theorem 1.</b> v1</p>`
	for name, c := range map[string]struct{ body, want string }{
		"not into the next paragraph": {theorem + `<p>v2</p><ol><li>v3</li></ol>`, "t v1"},
		"into its list":               {theorem + `<ol><li>v2</li></ol><p>Next v3</p>`, "t v1 v2"},
		"in the page's footer":        {`<footer><div class="lemma" id="l">v1</div>Updated v2</footer>`, "l v1"},
		"to the author's end tag":     {`<p id="t"><b>Theorem 1.</b> v1 <div>A v2</div> v3</p><div>A v4</div>`, "t v1 v2 v3"},
		"not to an empty paragraph":   {theorem + `<div>A v2</div><p></p>`, "t v1"},
		"through a display":           {theorem + `<p>$$v2$$</p><p>where v3</p><div class="equation">v4</div><p>Next v5</p>`, "t v1 v2 v3 v4"},
		"from a title to its text":    {`<p id="t"><b>Theorem 1</b> (Name).</p><p>Let v1</p><p>Next v2</p>`, "t v1"},
		"without any paragraph":       {`<b id="thm-a">Theorem 1.</b> v1 <i>v2</i><br><b id="lem-b">Lemma 2.</b> v3 <b>Proof.</b> v4`, "thm-a v1 v2, lem-b v3, lem-b.proof v4"},
		"not into a menu or a block":  {theorem + `<ul class="menu"><li>v2</li></ul><p id="def-a">v3</p><ul><li id="def-b">v4</li></ul>`, "t v1, def-a v3, def-b v4"},

		"PreTeXt's folded blocks": {`<details id="a" class="example example-like"><summary><h4 class="heading">Example 1</h4></summary><article class="example example-like">v1</article></details>
			<details id="s-2" class="hiddenproof"><summary><h4 class="heading">Proof.</h4></summary><article class="hiddenproof">v2</article></details>`, "a v1, a.proof v2"},
		"PreTeXt's older folded blocks": {`<article class="example example-like" id="a"><a href="" data-refid="hk-a"><h6 class="heading">Example 1</h6></a></article>
			<div class="hidden-content" id="hk-a"><article class="example example-like">v1</article></div><p>v2</p>
			<article class="hiddenproof" id="proof-7"><a href=""><h6 class="heading">Proof.</h6></a></article>
			<div class="hidden-content" id="hk-proof-7"><article class="hiddenproof">v3</article></div>`, "a v1, a.proof v3"},

		"a proof, to its tombstone":    {theorem + `<p><i>Proof.</i> v2</p><p>So v3</p><p>So v4 $\square$</p><p>Next v5</p>`, "t v1, t.proof v2 v3 v4"},
		"a proof that has ended":       {theorem + `<p><i>Proof.</i> v2 <span class="qed"></span></p><ul><li>v3</li></ul><p>So v4 ∎</p>`, "t v1, t.proof v2"},
		"a proof without an end":       {theorem + `<p><i>Proof.</i> v2</p><p>So v3.</p><p id="l"><b>Lemma 2.</b> v4 ∎</p>`, "t v1, t.proof v2 v3, l v4"},
		"a proof that is one element":  {theorem + `<p class="proof">v2</p><p>So v3 ∎</p>`, "t v1, t.proof v2"},
		"a proof and its steps":        {theorem + `<p><i>Proof.</i> v2</p><p id="step-1">v3</p><ul><li>v4</li></ul><p id="step-2">v5</p><p>So v6</p>`, "t v1, t.proof v2 v3 v4 v5 v6, p/step-1 v3 v4, p/step-2 v5 v6"},
		"a proof in its statement":     {`<div class="theorem" id="t">v1<p><b>Proof.</b> v2</p><p>So v3</p></div><p>Next v4</p>`, "t v1, t.proof v2 v3"},
		"a proof under a heading":      {`<h3 id="thm-a">Theorem 1</h3><p>v1</p><p><b>Proof.</b></p><ol><li id="step-1">v2</li></ol><p>So v3</p><h3 id="cor-b">Corollary 2</h3><p>v4</p>`, "thm-a v1, thm-a.proof v2 v3, p/step-1 v2, cor-b v4"},
		"a proof with steps as titles": {`<h3 id="thm-a">Theorem 1</h3><p>v1</p><p><b>Proof.</b> v2</p><h4 id="step-1">Step 1</h4><p>So v3</p><h4 id="step-2">Step 2</h4><p>So v4</p><h2>Next</h2><p>v5</p>`, "thm-a v1, thm-a.proof v2 v3 v4, p/step-1 v3, p/step-2 v4"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for i, b := range scan(t, "p.html", c.body).Blocks {
				if b.IsSection() {
					continue
				}
				covered := strings.TrimPrefix(b.Key, "w/")
				for _, piece := range regexp.MustCompile(`v\d`).FindAllString(c.body, -1) {
					if scan(t, "p.html", strings.Replace(c.body, piece, "edited", 1)).Blocks[i].Hash != b.Hash {
						covered += " " + piece
					}
				}
				got = append(got, covered)
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// However blocks run into one another, the text that is shown for one is the text that its hash covers.
func TestAHashCoversItsBlocksText(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split(`<p id="thm-#"><b>Theorem 1.</b>|<p><i>Proof.</i>|<p id="step-#">|<p>|</p>|<p>$$|∎|<ol><li>|</ol>|<div>|</div>|`+
		`<div class="lemma" id="l#">|<div class="proof">|<h3 id="cor-#">Corollary</h3>|<h4 id="step-#">Step 1</h4>|<h2 id="s#">S</h2>|`+
		`<b id="def-#">Definition 1.</b>|<footer>|</footer>|<hr>|<dl><dt id="def-#">|<dd>|word|word|word`, "|"))
	scanner, err := blocks.NewScanner(plainRules)
	cgtest.Must(t, err)
	rapid.Check(t, func(r *rapid.T) {
		var body strings.Builder
		for i, piece := range rapid.SliceOfN(pieces, 1, 25).Draw(r, "pieces") {
			body.WriteString(strings.ReplaceAll(piece, "#", strconv.Itoa(i)) + " ")
		}
		before := strings.Replace(body.String(), "word", "wordA", 1)
		page, err := scanner.Scan("p.html", []byte(cgtest.Page(before)))
		cgtest.Must(t, err)
		after := scan(t, "p.html", strings.Replace(before, "wordA", "wordB", 1))
		for i, b := range page.Blocks {
			if b.IsSection() && strings.Contains(before, "<footer>") { // A page's footer is shown, and in no hash.
				continue
			}
			if shown, covered := strings.Contains(page.TextOf(b), "wordA"), b.Hash != after.Blocks[i].Hash; shown != covered {
				r.Fatalf("%s in %s: shown %v, covered %v", b.Key, before, shown, covered)
			}
		}
	})
}

func TestALinkInAParagraphsListIsItsCitation(t *testing.T) {
	x := blocks.NewIndex([]*blocks.Page{scan(t, "p.html", `<p id="def-a">x</p><p id="thm-b">If <ol><li><a href="#def-a">this</a></li></ol></p>`)}, nil)
	cgtest.Contains(t, strings.Join(x.Block("w/thm-b").Cites, " "), "w/def-a")
}
