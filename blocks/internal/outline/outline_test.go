package outline_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func read(t *testing.T, body string) *outline.Page {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
	cgtest.Must(t, err)
	page, err := outline.Read(markup.NewView(doc, markup.Settings{}), doc.Addresses(&url.URL{Scheme: "https", Host: "example.org", Path: "/"}))
	cgtest.Must(t, err)
	return page
}

// tree writes the blocks in b as kind "title" {the marks v1, v2… in its own text, and its blocks}.
func tree(p *outline.Page, b *outline.Block) string {
	var parts []string
	for pos := b.Node.Pos; pos < b.End; pos++ {
		n := &p.Nodes[pos]
		if i := slices.IndexFunc(b.Inner, func(inner *outline.Block) bool { return inner.Node == n }); i >= 0 {
			inner := b.Inner[i]
			parts = append(parts, fmt.Sprintf("%s %q {%s}", inner.Kind, inner.Title, tree(p, inner)))
			pos = inner.End - 1
		} else if at := strings.Index(n.Data, "v"); n.IsText() && p.IsText(n) && at >= 0 && strings.ContainsAny(n.Data[at:][:min(2, len(n.Data)-at)], "123456789") {
			parts = append(parts, n.Data[at:at+2])
		}
	}
	return strings.Join(parts, " ")
}

func TestOutlines(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"a theme's box with the real title in it", `<div class="custom-block example"><p class="custom-block-title">Example</p><p><b>Lemma 4 (Spokes)</b></p><p>If v1.</p></div>`,
			`lemma "Lemma 4 (Spokes)" {v1}`},
		{"a heading above such a box", `<h3 id="s">3.1 Definition<a class="headerlink" href="#s">¶</a></h3><p>First v1.</p>
			<div class="proposition"><p class="title">Proposition</p><p><b>Definition (Rim)</b></p><p>If v2.</p></div>`,
			`section "3.1 Definition" {v1 definition "Definition (Rim)" {v2}}`},
		{"a number that is set as a formula", `<p><b>Theorem \(5.1\):</b> If v1.</p>`, `theorem "Theorem \\(5.1\\)" {v1}`},
		{"one word in a span", `<div class="theorem">If v1<br><span class="x">Lemma</span> Two has v2</div>`, `theorem "Theorem" {v1 v2}`},
		{"a name outside the bold", `<p><b>Claim 2</b> (Round wheels). If v1.</p><p><b>Claim</b> (book.tex:52). If v2.</p><p><b>Claim</b> (a): If v3.</p>`,
			`claim "Claim 2 (Round wheels)" {v1} claim "Claim" {v2} claim "Claim" {v3}`},
		{"a ligature", `<p><b>Deﬁnition 1.</b> If v1.</p><p><span class="cmbx-10">De</span><span class="cmbx-10">ﬁnition 2.</span> If v2.</p>`,
			`definition "Definition 1" {v1} definition "Definition 2" {v2}`},
		{"small capitals", `<p><span class="sc">D<span class="small">EFINITION</span> 3.</span> If v1.</p><p><span class="a">D</span><span class="b">efinition.</span> If v2.</p>`,
			`definition "DEFINITION 3" {v1} definition "Definition" {v2}`},
		{"words for screen readers", `<div class="callout"><div class="callout-title"><span class="screen-reader-only">Note</span>Lemma 1</div><p>If v1.</p></div>`, `lemma "Lemma 1" {v1}`},
		{"a tombstone in a display", `<p><i>Proof.</i> (a) As v1.</p><p>(b)<br>$$<br>v2 \quad\square<br>$$</p><p>Next v3.</p>`, `proof "Proof" {v1 v2} v3`},
		{"a section whose id names a kind", `<div id="def-wheels" class="section"><h2>1.1 Definition of wheels</h2><p>First v1.</p><div class="definition">If v2.</div></div>`,
			`section "1.1 Definition of wheels" {v1 definition "Definition" {v2}}`},
		{"a heading above its box", `<h2 id="lemma">2. Lemma</h2><div class="lemma"><p><b>Lemma 5.</b> If v1.</p></div><p>Next v2.</p>`, `section "2. Lemma" {lemma "Lemma 5" {v1} v2}`},
		{"an index", `<ul><li><b>Examples</b>: <ul><li><a href="a.html">Wheels</a></li><li><a href="b.html">Spokes</a></li></ul></li></ul>`, ``},
		{"a card of a graph", `<div class="card"><div class="cardhead"><span>Q4</span> <span>question</span></div><div>Is v1 so?</div></div>`, `v1`},
		{"headings by their rank", `<p>v1</p><h2>A</h2><p>v2</p><div><h3>B</h3></div><p>v3</p><div class="lemma"><p>v4</p><h2>C</h2></div><p>v5</p><h2>D</h2><p>v6</p>`,
			`v1 section "A" {v2 section "B" {v3 lemma "Lemma" {v4 section "C" {}} v5}} section "D" {v6}`},
		{"what is hidden counts only in a block", `<div hidden><p class="lemma">v1</p>v2</div><div class="lemma">v3<div hidden>v4</div></div>`, `lemma "Lemma" {v3 v4}`},
		{"a page that is a statement", `<h1>Wheels are round</h1><h2>Depends on</h2><ul><li><a href="a.html">Spokes</a></li></ul><p>If v1.</p><h2>Proof</h2><p>As v2.</p><h2>Notes</h2><p>v3</p>`,
			`statement "Wheels are round" {section "Depends on" {} v1} proof "Proof" {v2} section "Notes" {v3}`},
		{"one whose title is in the page's header", `<header><h1>Wheels</h1></header><p>If v1.</p><h1 id="proof">Proof</h1><p>As v2.</p>`,
			`statement "Wheels" {v1} proof "Proof" {v2}`},
		{"one below the site's name", `<div><h1><a href="index.html">Wiki</a></h1></div><h2>Wheels</h2><p>If v1.</p><h3>Proof</h3><p>As v2.</p>`,
			`statement "Wheels" {v1} proof "Proof" {v2}`},
		{"one below a banner", `<header><h1>Wiki</h1></header><main><h1>Wheels</h1><p>If v1.</p><h2>Proof</h2><p>As v2.</p></main>`,
			`statement "Wheels" {v1} proof "Proof" {v2}`},
		{"a list of facts about a page", `<dl><dt>key example</dt><dd>It is v1.</dd><dt>Example</dt><dd>Take v2.</dd></dl>`, `v1 example "Example" {v2}`},
		{"a chapter that is none", `<h1>Wheels</h1><h2>History</h2><p>If v1.</p><h2>Proof</h2><p>As v2.</p>`, `section "Wheels" {section "History" {v1} proof "Proof" {v2}}`},
		{"an entry, and the record about it", `<h1>Wheels</h1><p><b>Definition.</b> If v1.</p><p>Also v2.</p><ul><li><b>status:</b> v3</li></ul>`, `section "Wheels" {definition "Definition" {v1 v2} v3}`},
		{"the same in a wrapper", `<div id="doc"><p><b>Definition.</b> If v1.</p><ul><li><b>role:</b> v2</li></ul></div>`, `definition "Definition" {v1} v2`},
		{"a permanent tag before the kind", `<div><header><a href="00A3.html">[00A3]</a> <span>Lemma</span></header><div><p>If v1.</p></div></div>`, `lemma "[00A3] Lemma" {v1}`},
		{"an entry that another page reprints", `<h2><a href="a.html">Wheels</a></h2><p><b>Definition.</b> If v1.</p><p>Also v2.</p><h2>More</h2><p><b>Lemma.</b> If v3.</p><p>Next v4.</p>`,
			`section "Wheels" {definition "Definition" {v1 v2}} section "More" {lemma "Lemma" {v3} v4}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := read(t, c.body)
			if got := tree(page, page.Blocks[0]); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestListsOfLinks(t *testing.T) {
	const link = `<a href="a.html">A</a>`
	for body, want := range map[string]markup.Role{
		`<ul><li><b>depends-on:</b> ` + link + `</li></ul>`:                                        markup.Uses,
		`<p>Uses: the lemma on wheels, of which we need only half, in ` + link:                     markup.Uses,
		`<dl><dt>rests on</dt><dd>none</dd><dd>` + link + `</dd></dl>`:                             markup.Uses,
		`<h2>Dependencies:</h2><ol><li>` + link + `</li></ol>`:                                     markup.Uses,
		`<div class="modal"><ul class="uses"><li>` + link + `</li></ul></div>`:                     markup.Uses,
		`<table><tr><th>Required by</th><td>` + link + `</td></tr></table>`:                        markup.Backlinks,
		`<details><summary>Used by (1)</summary><p>` + link + `</p></details>`:                     markup.Backlinks,
		`<h2>Depends on</h2><ul><li>` + link + `, for all that it says of long spokes</li></ul>`:   markup.Uses,
		`<h2>Used by</h2><ul><li>` + link + `, where it gives the first of many rims</li></ul>`:    markup.Backlinks,
		`<h2>Uses</h2><ul><li>Wheels carry carts and wagons, as is told in ` + link + `</li></ul>`: 0,
		`<h2>Uses</h2><p>Wheels carry carts and wagons, as is told in ` + link:                     0,
		`<p>The proof uses: ` + link:                                                               0,
		`<ul><li><b>used by:</b> nobody</li><li><b>see:</b> ` + link + `</li></ul>`:                0,
	} {
		if links := read(t, body).Links(); len(links) != 1 || links[0].List != want {
			t.Errorf("%s gives %+v, want one link with the role %b", body, links, want)
		}
	}
}

func TestAProofFindsThePagesStatementAcrossOtherSections(t *testing.T) {
	blocks := read(t, `<h1>Wheels</h1><h2>Statement</h2><p>So.</p><h2>History</h2><p>Old.</p><h2>Proof</h2><p>As.</p>`).Blocks
	if proof := blocks[len(blocks)-1]; !proof.Statement.Is(markup.Statement) {
		t.Errorf("it proves %+v", proof.Statement)
	}
}

func TestALinkInAFormula(t *testing.T) {
	links := read(t, `<p>\[a \overset{\href{b.html\#lem}{L}}{=} b\]</p><math><mi href="#def">x</mi></math><code>\href{c.html}{}</code>`).Links()
	if len(links) != 2 || links[0].Path != "b.html" || links[0].ID != "lem" || links[1].ID != "def" {
		t.Errorf("got %+v", links)
	}
}

func TestTheSitesOwnLabels(t *testing.T) {
	for body, want := range map[string]string{
		`<h1>T2-L3 — Wheels are round</h1><h2>Statement</h2><p>So.</p>`:               "T2-L3",
		`<h3>wheels — <code>def:wheel</code></h3><p><b>Definition.</b> So.</p>`:       "def:wheel",
		`<h1>A1 — Sheet</h1><p><b>Lemma 1.</b> So.</p><p><b>Lemma 2.</b> So.</p>`:     "",
		`<h1>R2 is connected</h1><div class="lemma" data-label="lem:plane">So.</div>`: "lem:plane",
	} {
		blocks := read(t, body).Blocks
		if got := strings.Join(blocks[len(blocks)-1].Labels, " "); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

// Each page has the word "secret" where it gives an exercise away, and "lesson" where it does not.
func TestWhatGivesAnExerciseAway(t *testing.T) {
	const exercise, example = `<div class="exercise" id="x"><b>Exercise 1.</b> Do it.</div>`, `<div class="example" id="e"><b>Example 1.</b> See it.</div>`
	for _, body := range []string{
		exercise + `<p class="solution">secret</p>` + example + `<p class="solution">lesson</p>`,
		`<div class="problem">A.<p><i>Proof.</i> secret</p></div><p class="lemma">A.</p><p class="proof">lesson</p>`,
		`<p>What is it?</p><div class="answer">secret</div>`,
		`<p>What is it? <span class="answer">secret</span> Go on with the lesson.</p>`,
		`<table><tr><td>1 + 1</td><td class="answer">secret</td></tr></table>`,
		`<div class="example">A.<div class="solution">lesson</div></div>`,
		example + `<p class="remark">Mind.</p><p class="solution">lesson</p><p class="solution">Another lesson</p>`,
		`<p><b>Example 2.</b> Add these.</p><p>They are odd.</p><p><b>Solution.</b> lesson</p>`,
		`<div class="example"><p>Take a wheel.</p><p><b>Problem.</b> Is it round?</p><p><b>Solution.</b> lesson</p></div>`,
		`<div class="example"><p class="title">Example</p><p><b>Question:</b> Is it round?</p><p><b>Answer:</b> lesson</p></div>`,
		`<div class="example"><p>Take a wheel.</p><p><b>Exercise.</b> Turn it.</p><p><b>Solution.</b> secret</p></div>`,
		example + `<h2>More</h2><p class="solution">secret</p>`,
		example + `<ol><li>Show that it rolls.</li></ol><div class="solution">secret</div>`,
		example + `<p class="solution">lesson</p><div>Now try a square.</div><div class="solution">secret</div>`,
		`<p><b>Example.</b> See it.</p><ol><li>Show that it rolls.<details><summary>Show solution</summary>secret</details></li></ol>`,
		exercise + example + `<div class="solution"><p class="title">Solution to <a href="#x">the task</a></p><p>secret</p></div>`,
		exercise + example + `<p><b>Solution to Exercise 1.</b> secret</p>`,
		example + exercise + `<p><b>Solution to Example 1.</b> lesson</p>`,
		example + `<div class="solution"><p class="title">Solution to <a href="sheet.html#x">the task</a></p><p>secret</p></div>`,
		`<p><b>Solution to Example 7.</b> lesson</p><p><b>Proof of Exercise 7.</b> secret</p>`,
		exercise + `<p class="remark">Mind.</p><p class="proof">secret</p><p class="remark">Or else:</p><p class="proof">secret</p>`,
		`<p class="question">Is it so?</p><p class="proof">secret</p>`,
		`<div class="exercise">Prove this.<p class="lemma">A.</p><p class="proof">secret</p></div>`,
		`<div class="exercise"><p class="title">Exercise</p><p><b>Theorem 2.</b> Prove it.</p></div><p class="proof">secret</p>`,
		exercise + `<p class="solution">It is so.</p><p class="proof">secret</p>`,
		`<article class="activity project-like">Do it.<details class="solution solution-like"><summary>Solution</summary>secret</details></article>`,
		exercise + `<div class="solution proof"><p><span class="proof-title"><em>Solution</em>. </span>secret</p></div>`,
		exercise + `<div class="solution-content" style="display: none">secret</div>`,
		exercise + `<div class="solution" hidden>secret</div>`,
		`<div class="exercise">Do it.<div class="solution" style="display: none">secret</div></div>`,
		exercise + `<div id="sol-1">secret</div>`,
		exercise + `<details><summary>Click to see the answer</summary>secret</details>`,
		`<div class="exercise">Do it.<details><summary>Reveal the solution</summary>secret</details></div>`,
		`<h2>Solutions of the heat equation</h2><p>lesson</p><h2>4.2 Answers to selected exercises</h2><ol><li>secret</li></ol>`,
		`<h2>Aufgabe 1</h2><p>Zeige es.</p><h3>Lösung</h3><p>secret</p>`,
	} {
		page := read(t, body)
		for pos := range page.Nodes {
			n := &page.Nodes[pos]
			withheld := !page.IsText(n)
			for b := page.Innermost(n); b != nil; b = b.Around {
				withheld = withheld || b.Solution
			}
			if n.IsText() && (strings.Contains(n.Data, "secret") && !withheld || strings.Contains(n.Data, "lesson") && withheld) {
				t.Errorf("%q is taken the wrong way in %s", n.Data, body)
			}
		}
	}
}

// Whatever a page holds, its blocks nest.
func FuzzRead(f *testing.F) {
	f.Add(`<h1>A</h1><h2>Uses</h2><ul><li><a href="a.html">B</a></ul><p>So.<h2>Proof</h2><p><b>Step 1.</b> x<details><summary>why</summary><p>Claim 2: y ∎`)
	f.Add(`<main><div class="example"><p class="title">Example<p><b>Problem.</b> x <span class="answer">y</span><div hidden><p class="proof">z</main><footer>`)
	f.Add(`<dl><dt id="def-a">A<dd><b id="thm-b">Theorem 1.</b> x<br><i>Proof.</i><ol><li id="s">y<h3 id="proof">Proof of Theorem 1</h3><p data-cg-block>`)
	f.Fuzz(func(t *testing.T, body string) {
		doc, _ := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
		if doc == nil {
			return
		}
		for _, b := range read(t, body).Blocks {
			from := b.Node.Pos
			for _, inner := range b.Inner {
				if inner.Around != b || inner.Node.Pos < from || inner.End > b.End || inner.End <= inner.Node.Pos {
					t.Fatalf("the %s %q is out of place in the %s %q", inner.Kind, inner.Title, b.Kind, b.Title)
				}
				from = inner.End
			}
		}
	})
}
