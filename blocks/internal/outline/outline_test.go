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
			`example "Lemma 4 (Spokes)" {v1}`},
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
		{"a chapter that is none", `<h1>Wheels</h1><h2>History</h2><p>If v1.</p><h2>Proof</h2><p>As v2.</p>`, `section "Wheels" {section "History" {v1} proof "Proof" {v2}}`},
		{"an entry, and the record about it", `<h1>Wheels</h1><p><b>Definition.</b> If v1.</p><p>Also v2.</p><ul><li><b>status:</b> v3</li></ul>`, `section "Wheels" {definition "Definition" {v1 v2} v3}`},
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
		`<ul><li><b>depends-on:</b> ` + link + `</li></ul>`:                         markup.Uses,
		`<p>Uses: the lemma on wheels, of which we need only half, in ` + link:      markup.Uses,
		`<dl><dt>rests on</dt><dd>none</dd><dd>` + link + `</dd></dl>`:              markup.Uses,
		`<h2>Dependencies:</h2><ol><li>` + link + `</li></ol>`:                      markup.Uses,
		`<div class="modal"><ul class="uses"><li>` + link + `</li></ul></div>`:      markup.Uses,
		`<table><tr><th>Required by</th><td>` + link + `</td></tr></table>`:         markup.Backlinks,
		`<details><summary>Used by (1)</summary><p>` + link + `</p></details>`:      markup.Backlinks,
		`<h2>Uses</h2><p>Wheels carry carts and wagons, as is told in ` + link:      0,
		`<p>The proof uses: ` + link:                                                0,
		`<ul><li><b>used by:</b> nobody</li><li><b>see:</b> ` + link + `</li></ul>`: 0,
	} {
		if links := read(t, body).Links(); len(links) != 1 || links[0].List != want {
			t.Errorf("%s gives %+v, want one link with the role %b", body, links, want)
		}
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

func TestWhatGivesAnExerciseAway(t *testing.T) {
	for body, want := range map[string]bool{
		`<p class="exercise">A.</p><p class="solution">B.</p>`:             true,
		`<div class="problem">A.<p><i>Proof.</i> B.</p></div>`:             true,
		`<p>What is it?</p><div class="answer">B.</div>`:                   true,
		`<p class="example">A.</p><p class="solution">B.</p>`:              false,
		`<div class="example">A.<div class="solution">B.</div></div>`:      false,
		`<p class="example">A.</p><h2>More</h2><p class="solution">B.</p>`: true,
		`<p class="lemma">A.</p><p class="proof">B.</p>`:                   false,
	} {
		if blocks := read(t, body).Blocks; blocks[len(blocks)-1].Solution != want {
			t.Errorf("%s: want %v", body, want)
		}
	}
}
