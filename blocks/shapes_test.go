package blocks_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A shape is a page that numbers its pieces of text as v1, v2 and so on, and what it must give:
// for each block but the sections its kind, its key without the page, and the pieces that its hash covers.
type shape struct{ name, body, want string }

var piece = regexp.MustCompile(`v\d`)

func checkShapes(t *testing.T, shapes []shape) {
	t.Helper()
	for _, c := range shapes {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for i, b := range scan(t, "p.html", c.body).Blocks {
				if b.IsSection() {
					continue
				}
				line := b.Kind + " " + strings.TrimPrefix(b.Key, "w/")
				for _, v := range piece.FindAllString(c.body, -1) {
					if scan(t, "p.html", strings.Replace(c.body, v, "v0", 1)).Blocks[i].Hash != b.Hash {
						line += " " + v
					}
				}
				got = append(got, line)
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestBlocksWithoutAnIDOfTheirOwn(t *testing.T) {
	checkShapes(t, []shape{
		{"a printed number, else a count", `<div class="lemma"><p><b>Lemma 4.1.</b> If v1.</p></div><div class="proof"><p>So v2.</p></div><div class="lemma"><p>If v3.</p></div>`,
			"lemma p/lemma-4.1 v1, proof p/lemma-4.1.proof v2, lemma p/lemma-2 v3"},
		{"a count that a printed number has", `<p class="lemma">If v1.</p><p><b>Lemma 1.</b> If v2.</p>`, "lemma p/lemma-1_2 v1, lemma p/lemma-1 v2"},
		{"an id on a wrapper", `<div id="Ring.unit"><div class="theorem">If v1.</div></div><div id="both"><p class="lemma">If v2.</p><p>So v3.</p></div>`,
			"theorem Ring.unit v1, lemma p/lemma-1 v2"},
		{"an anchor in a paragraph before", `<p><a id="unit"></a></p><details class="note"><summary>引理 2</summary><p>设 v1。</p></details>`, "lemma unit v1"},
		{"a figure's id", `<div class="solution"><p><em>Solution.</em> See v1.</p><div class="figure"><span id="fig:wheel"></span><img src="a.png"></div></div>`, "solution p/solution-1 v1"},
		{"steps with their folded arguments", `<h2 id="statement">Statement</h2><p>If v1.</p><h2 id="proof">Proof</h2>
			<p><strong>Step 1 — first v2.</strong></p><details><summary>why</summary>As v3.</details><p><strong>Step 2 — then v4.</strong></p><details><summary>why</summary>As v5.</details><p>So v6.</p>`,
			"statement p/statement v1, proof p/proof v2 v3 v4 v5 v6, step p/step-1 v2 v3, step p/step-2 v4 v5"},
	})
}

func TestRunInTitles(t *testing.T) {
	checkShapes(t, []shape{
		{"a styled span", `<blockquote><p><span style="color: red">Definition</span>. If v1.</p><p>Also v2.</p></blockquote><p>Next v3.</p>`, "definition p/definition-1 v1 v2"},
		{"italics around all", `<p><em><b>Satz 2.</b> Sei v1.</em></p><p><i>Beweis.</i> Da v2.</p><p>Also v3. ∎</p><p>Nun v4.</p>`, "theorem p/theorem-2 v1, proof p/theorem-2.proof v2 v3"},
		{"bold around all", `<p><b>Theorem 1. Every wheel has v1.</b></p><p><i>Proof.</i> As v2.</p>`, "theorem p/theorem-1 v1, proof p/theorem-1.proof v2"},
		{"an emoji or a number before", `<p>📘 <b>Lemma.</b> If v1.</p><p>3.4. <b>Corollary.</b> If v2.</p>`, "lemma p/lemma-1 v1, corollary p/corollary-3.4 v2"},
		{"a name", `<p><b>Zorn's lemma.</b> If v1.</p><p><b>Theorem on wheels:</b> If v2.</p><p><i>Proof that it ends.</i> As v3.</p>`,
			"lemma p/lemma-1 v1, theorem p/theorem-1 v2, proof p/theorem-1.proof v3"},
		{"punctuation alone", `<p>Lemma 2 (Euler). If v1.</p><p>Proof. As v2.</p><p>命題3：もし v3。</p>`, "lemma p/lemma-2 v1, proof p/lemma-2.proof v2, proposition p/proposition-3 v3"},
		{"lines that Markdown has joined", "<p><b>Lemma 1.</b> If v1.\n<b>Lemma 2.</b> If v2. <em>Proof.</em> As v3.</p><p>So v4. □</p><p>Next v5.</p>",
			"lemma p/lemma-1 v1, lemma p/lemma-2 v2, proof p/lemma-2.proof v3 v4"},
		{"a display, and the rest of its sentence", `<p>首先。</p><p><b>定理.</b> 设 v1</p><p>$$v2$$</p><p>其中 v3。</p><p>下面 v4。</p>`, "theorem p/theorem-1 v1 v2 v3"},
		{"a formula in a paragraph of its own", `<p>First.</p><p><b>Lemma.</b> The sum v1 is</p><p>\(v2\)</p><p>Next v3.</p>`, "lemma p/lemma-1 v1 v2"},
		{"the only statement, which opens its page", `<h1>Wheels</h1><p><b>Definition.</b> If v1.</p><p>Also v2.</p><hr><p>See v3.</p>`, "definition p/definition-1 v1 v2"},
		{"a title in a frame, and its text outside", `<p class="lemma">If v1.</p><blockquote><p><b>Proof</b>.</p></blockquote><p>As v2.</p><p><b>Case 1.</b> If v3.</p><p>So v4.</p><p>We come to:</p><p><b>Lemma 5.</b> If v5.</p>`,
			"lemma p/lemma-1 v1, proof p/lemma-1.proof v2 v3 v4, case p/case-1 v3 v4, lemma p/lemma-5 v5"},
		{"a step whose title ends in a formula", `<p><b>Step 5 — v1 lies in f(x)</b>, where v2.</p>`, "step p/step-5 v1 v2"},
		{"steps outside a proof", `<p><b>Step 1.</b> Do v1.</p><p>Then v2.</p><p><b>Step 2.</b> Do v3.</p><p>Next v4.</p>`, "step p/step-1 v1 v2, step p/step-2 v3"},
	})
}

func TestATitleHasTheSpacesThatAStyleSheetWouldAdd(t *testing.T) {
	for heading, want := range map[string]string{
		`<span>Lemma</span><span>4</span>`:   "Lemma 4",
		`<span>5.2</span><span>Knots</span>`: "5.2 Knots",
		`Knots in <span>3</span>D`:           "Knots in 3D",
	} {
		if got := scan(t, "p.html", `<h2 id="a">`+heading+`</h2><p>Text.</p>`).Blocks[0].Title; got != want {
			t.Errorf("%s gives %q, want %q", heading, got, want)
		}
	}
}

func TestWhatIsNoStatement(t *testing.T) {
	checkShapes(t, []shape{
		{"sentences", `<p>Theorem 3 has a short proof.</p><p>Lemma 2 (Euler) says more.</p><p><b>Lemma 2</b> (Euler) says more.</p><p><strong>Examples</strong> abound.</p>
			<p><strong>裴蜀定理</strong>（Bézout）给出了条件。</p><p>(<em>Lemma 2</em>) It is there.</p><p>Proof theory is a field.</p><p>Fact. Or fiction.</p>`, ""},
		{"a sentence in bold, and a citation", `<p><b>Lemma 34 (p. 20) is where it enters.</b> It is so.</p><p><b>(Thm. 18)</b> It holds.</p><h2 id="a">2 — hypothesis (A) is not needed</h2><p>So.</p>`, ""},
		{"the end of an interrupted sentence", `<p>We have</p><p>$$x$$</p><p>Theorem 3.</p><p>Next comes more.</p>`, ""},
		{"references within a line", `<p>It is known, cf. <em>Theorem 3</em>. A. Writer. <em>Proof of the wheel conjecture</em>. Some Press.</p>`, ""},
		{"a list of links", `<ul><li><a href="a.html#x"><b>Theorem 1.</b></a> Wheels</li><li><b><a href="a.html#y">Lemma 2</a></b>: Spokes</li></ul>`, ""},
		{"a row of an equation", `<table class="ltx_equationgroup ltx_eqn_table"><tbody id="Ex7"><tr class="ltx_equation"><td>\(a = b\)</td></tr></tbody></table>`, ""},
		{"a caption", `<figure><img src="a.png"><figcaption>Examples of wheels</figcaption></figure>`, ""},
		{"a listing", `<div class="example"><pre>print(1)</pre></div><pre class="example">1</pre>`, ""},
		{"the headings of a table", `<table><thead><tr><th class="head"><p>Algorithm</p></th><th class="head"><p>Cost</p></th></tr></thead><tr><td>Euclid's</td><td>low</td></tr></table>`, ""},
		{"a title with nothing to it", `<table><tr><td><b>Theorem 1</b></td><td>page 3</td></tr></table>`, ""},
	})
}

// The markup is that which each generator writes.
func TestGenerators(t *testing.T) {
	checkShapes(t, []shape{
		{"Asciidoctor", `<div class="exampleblock theorem"><div class="title">Example 1. Wheels</div><div class="content"><div class="paragraph"><p>If v1.</p></div></div></div>
			<details><summary class="title">Proof</summary><div class="content"><div class="paragraph"><p>As v2.</p></div></div></details>
			<div class="sidebarblock"><div class="content"><div class="title">Lemma 2 (Spokes)</div><div class="paragraph"><p>If v3.</p></div></div></div>
			<div class="paragraph"><p><strong>Corollary 3.</strong> If v4:</p></div><div class="stemblock"><div class="content">\[v5\]</div></div><div class="paragraph"><p>Next v6.</p></div>
			<div class="paragraph"><div class="title">Solution</div><p>As v7.</p></div><div class="paragraph"><p>So v8.</p></div>`,
			"theorem p/theorem-1 v1, proof p/theorem-1.proof v2, lemma p/lemma-2 v3, corollary p/corollary-3 v4 v5, solution p/solution-1 v7 v8"},
		{"Dendron", `<blockquote><p><span style="background-color: #bc42f5">Theorem</span>. If v1</p></blockquote><div class="math math-display">\[v2\]</div><blockquote><p>then v3.</p></blockquote><p>Next v4.</p>
			<div class="portal-container"><blockquote><p><span style="color: red">Lemma</span>. Of another note.</p></blockquote></div>`, "theorem p/theorem-1 v1 v2 v3"},
		{"doc-gen4", `<div class="decl" id="Wheel"><div class="structure"><div class="gh_link"><a href="https://example.com/v1">source</a></div><div class="decl_header"><span class="decl_kind">structure</span> v2</div></div></div>`,
			"definition Wheel v2"},
		{"Documenter", `<div class="admonition is-category-theorem"><header class="admonition-header">Theorem (Wheels)</header><div class="admonition-body"><p>If v1.</p></div></div>
			<details class="admonition is-details"><summary class="admonition-header">Proof</summary><div class="admonition-body"><p>As v2.</p></div></details>`, "theorem p/theorem-1 v1, proof p/theorem-1.proof v2"},
		{"Docusaurus", `<div class="theme-admonition theme-admonition-note"><div class="admonitionHeading_Gvgb"><span><svg></svg></span>Lemma 2</div><div class="admonitionContent_BuS1"><p>If v1.</p></div></div>`, "lemma p/lemma-2 v1"},
		{"Instiki", `<div class="num_prop"><p>If v1.</p></div><div class="un_remark"><h6>Remark</h6><p>If v2.</p></div>`, "proposition p/proposition-1 v1, remark p/remark-1 v2"},
		{"mdBook", `<blockquote class="blockquote-tag blockquote-tag-note"><p class="blockquote-tag-title"><svg></svg>Note</p><p><strong>Lemma 2.</strong> If v1.</p><p>Also v2.</p></blockquote>
			<div class="admonition admonish-example"><div class="admonition-title"><p>Wheels</p></div><div><p>If v3.</p></div></div>`, "lemma p/lemma-2 v1 v2, example p/example-1 v3"},
		{"MkDocs", `<details class="note" open><summary>定理（Wheel）</summary><p>设 v1。</p></details><details class="note"><summary>证明</summary><p>由 v2。</p></details><div class="admonition note"><p class="admonition-title">Note</p><p>See v3.</p></div>`,
			"theorem p/theorem-1 v1, proof p/theorem-1.proof v2"},
		{"MyST", `<div class="myst-proof"><div class="myst-proof-header"><div class="myst-proof-title">Definition 4 (Wheel)</div></div><div class="myst-proof-body"><p>If v1.</p></div></div>`, "definition p/definition-4 v1"},
		{"Obsidian", `<div class="el-div"><div data-callout="theorem" class="callout"><div class="callout-title"><div class="callout-icon"><svg></svg></div><div class="callout-title-inner">Wheels</div></div><div class="callout-content"><p>If v1.</p></div></div></div>
			<blockquote class="callout note" data-callout="note"><div class="callout-title"><div class="callout-title-inner"><p>Proof</p></div></div><div class="callout-content" style="display: none"><p>As v2.</p></div></blockquote>
			<div class="el-p"><p><strong>Lemma.</strong> If v3:</p></div><div class="el-ul"><ul><li>v4</li></ul></div><div class="el-p"><p>Next v5.</p></div>`,
			"theorem p/theorem-1 v1, proof p/theorem-1.proof v2, lemma p/lemma-1 v3 v4"},
		{"Org", `<div class="outline-text-2" id="text-1"><p>First.</p><p><b>Lemma 2.</b> If v1.</p><p>Next v2.</p><dl class="org-dl"><dt>Corollary 3</dt><dd>If v3.</dd></dl><div class="definition" id="org6e14738"><p>If v4.</p></div></div>`,
			"lemma p/lemma-2 v1, corollary p/corollary-3 v3, definition org6e14738 v4"},
		{"sphinxcontrib-proof", `<div class="proof proof-type-lemma" id="id2"><div class="proof-title"><span class="proof-type">Lemma 3.2</span></div><div class="proof-content"><p>If v1.</p></div></div>
			<div class="proof proof-type-proof"><div class="proof-title"><span class="proof-type">Proof</span></div><div class="proof-content"><p>As v2.</p></div></div>`, "lemma p/id2 v1, proof p/id2.proof v2"},
		{"TeX4ht", `<div class="newtheorem"><p><span class="head"><span class="cmbx-10">Lemma 1.</span></span> If v1.</p><p>Also v2.</p></div><p>Next v3.</p>`, "lemma p/lemma-1 v1 v2"},
		{"Typst", `<figure><p>If v1.</p><figcaption>Theorem 1: Wheels</figcaption></figure><div><p><strong>Definition 1.</strong> If v2.</p><p>Also v3.</p></div><p>Next v4.</p>`,
			"theorem p/theorem-1 v1, definition p/definition-1 v2 v3"},
		{"Verso", `<div class="lemma_thmwrapper" id="wheel"><div class="lemma_thmheading">Lemma 1</div><p>If v1.</p></div><details class="bp_code_panel"><summary>Lean code</summary><div class="theorem">theorem wheel</div></details>`, "lemma wheel v1"},
	})
}

func TestRenumberingMovesNoHashOfABlockWithoutAnID(t *testing.T) {
	for _, body := range []string{
		`<blockquote><p><span style="color: red">Lemma #</span>. At most 5.</p></blockquote>`, `<p><b>Lemma</b> #. At most 5.</p>`, `<p>#. <b>Lemma.</b> At most 5.</p>`,
		`<p>Lemma #: At most 5.</p>`, `<details><summary>引理 #</summary>At most 5.</details>`, `<p><i>Proof.</i></p><p><b>Step #.</b> At most 5.</p>`,
	} {
		hash := func(number, bound string) string {
			return scan(t, "p.html", strings.NewReplacer("#", number, "5", bound).Replace(body)).Blocks[0].Hash
		}
		if hash("5", "5") != hash("6", "5") || hash("5", "5") == hash("5", "6") {
			t.Errorf("%s: the hash must cover the bound, and not the number", body)
		}
	}
}

func TestALinkToAPageCitesItsOneStatement(t *testing.T) {
	x := blocks.NewIndex([]*blocks.Page{
		scan(t, "one.html", `<p><b>Definition.</b> A wheel.</p><p><b>Remark.</b> It is round.</p>`),
		scan(t, "two.html", `<p><b>Lemma 1.</b> A.</p><p><b>Lemma 2.</b> B.</p>`),
		scan(t, "p.html", `<p><b>Theorem.</b> By <a href="one.html">this</a>, <a href="two.html">those</a> and <a href="two.html#cg-lemma-2">that</a>.</p>`),
	}, nil)
	if got := strings.Join(x.Block("w/p/theorem-1").Cites, " "); got != "w/one/definition-1 w/two/lemma-2" {
		t.Errorf("it cites %s", got)
	}
}

func TestABoxWithAnotherKindsTitleIsFoundByBothKeys(t *testing.T) {
	const box = `<div class="proposition"><p class="title">Proposition</p>`
	page := scan(t, "p.html", box+`<p><b>Theorem 2.1 (Rims)</b></p><p>So.</p></div><p class="proof">As.</p>`+box+`<p>Also.</p></div>`)
	cgtest.Contains(t, listing(page), "theorem p/theorem-2.1, proof p/theorem-2.1.proof, proposition p/proposition-2")
	if x := blocks.NewIndex([]*blocks.Page{page}, nil); x.Find("w/p/proposition-1.proof") != page.Blocks[1] {
		t.Error("the key of its box's kind leads nowhere")
	}
}

func TestTheKeyThatAFigureGaveLeadsToItsSolution(t *testing.T) {
	x := blocks.NewIndex([]*blocks.Page{scan(t, "p.html", `<div class="solution"><p>See:</p><div class="figure"><span id="fig:wheel"></span><img src="a.png"></div></div>`)}, nil)
	b := x.Find("w/fig:wheel")
	if b == nil {
		t.Fatal("it leads nowhere")
	}
	cgtest.Contains(t, b.Key, "w/p/solution-1")
}
