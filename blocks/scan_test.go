package blocks_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

var plainRules = blocks.Rules{SiteURL: "https://example.org/site/", Name: "w", Dir: "."}

func scanWith(t testing.TB, rules blocks.Rules, path, html string) (*blocks.Page, error) {
	t.Helper()
	scanner, err := blocks.NewScanner(rules)
	cgtest.Must(t, err)
	return scanner.Scan(path, []byte(html))
}

func scan(t testing.TB, path, body string) *blocks.Page {
	t.Helper()
	page, err := scanWith(t, plainRules, path, cgtest.Page(body))
	cgtest.Must(t, err)
	return page
}

// listing is "kind key" for each block but the page, without the workspace.
func listing(page *blocks.Page) string {
	var list []string
	for _, b := range page.Blocks {
		if b.Kind != blocks.WholePage {
			list = append(list, b.Kind+" "+strings.TrimPrefix(b.Key, "w/"))
		}
	}
	return strings.Join(list, ", ")
}

func TestDetection(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"plasTeX", `<div class="sublem_thmwrapper" id="a:b"><div class="sublem_thmheading"><span class="sublem_thmcaption">Lemma</span></div></div>
			<div class="proof_wrapper" id="a0000000027"><div class="proof_heading">Proof</div></div>`, "lemma a:b, proof a:b.proof"},
		{"LaTeXML in the author's words", `<div id="Thmsatz1" class="ltx_theorem ltx_theorem_satz"><h6 class="ltx_title">Satz 1.</h6>x</div>
			<div class="ltx_proof">y</div><div id="T2" class="ltx_theorem ltx_theorem_riddle"><h6>Riddle 2</h6>z</div>`, "theorem Thmsatz1, proof Thmsatz1.proof, riddle T2"},
		{"PreTeXt", `<article class="identity theorem-like" id="thm_a"><h4 class="heading">Identity 1</h4><div class="para" id="thm_a-1">x</div></article>
			<article class="proof" id="sec-3-11"><h4 class="heading">Proof.</h4>y</article>
			<details class="activity project-like" id="go"><summary>Activity 1</summary>z</details>`, "identity thm_a, proof thm_a.proof, activity go"},
		{"Quarto", `<section id="example-one" class="level2"><h2>Example: one</h2><div id="cor-a" class="theorem corollary">x</div><div class="proof">y</div>
			<div id="sol-a" class="proof solution">z</div></section>`, "section p/example-one, corollary cor-a, proof cor-a.proof, solution sol-a"},
		{"Quarto's callouts", `<div id="thm-a" class="callout theorem"><div><div><i class="callout-icon"></i></div><div><p><span class="theorem-title"><b>Theorem 2</b></span> x</p></div></div></div>
			<div class="callout"><div class="callout-header">Proof</div><div class="collapse"><div class="proof"><p><span class="proof-title"><em>Proof</em>. </span>y</p></div></div></div>`, "theorem thm-a, proof thm-a.proof"},
		{"PreTeXt's other families", `<article class="computation computation-like" id="a"><h3 class="heading">Computation 1</h3>x</article>`, "computation a"},
		{"bookdown", `<div class="lemma"><p><span id="lem:a" class="lemma"><strong>Lemma 1 </strong></span>x</p></div>
			<div class="proof"><p><span id="unlabeled-div-2" class="proof"><em>Proof</em>. </span>y</p></div>`, "lemma lem:a, proof lem:a.proof"},
		{"sphinx-proof", `<div class="proof axiom admonition" id="a"><p class="admonition-title">Axiom 1</p><section id="proof-content">x</section></div>
			<div class="proof admonition" id="proof"><p>Proof. y</p></div><div class="proof admonition" id="proof"><p>Proof. z</p></div>`, "axiom a, proof a.proof, proof a.proof-2"},
		{"lwarp", `<div class="amsthmbodydefinition"><ul><li><p><span class="listmarker"><a id="x-autopage-3"></a><span>Remark</span> 1.</span>
			<a id="LWRindex4"></a><a id="rmk:a"></a>x</p></li></ul></div>`, "remark rmk:a"},
		{"pandoc", `<div class="theorem"><p><strong>Theorem 1</strong> (Name). <span id="main" label="main"></span>x</p><div class="proof">y</div></div>`, "theorem main, proof main.proof"},
		{"Gerby", `<article class="env-situation" id="0ABC">x</article><article class="env-proof">y</article>`, "situation 0ABC, proof 0ABC.proof"},

		{"custom elements", `<theorem id="a">x</theorem><proof>y</proof>`, "theorem a, proof a.proof"},
		{"id prefixes", `<p id="def-a">x</p><li id="step-1">y</li><div id="case-1">z</div><div id="default">no</div><div id="properties">no</div>`, "definition def-a, step p/step-1, case case-1"},
		{"parts of a block", `<div id="thm-a">x<div id="thm-a-title">y</div><div id="thm-a-2">y</div></div><div id="thm-a-proof">z<div id="proof-content">z</div></div>`, "theorem thm-a, proof thm-a-proof"},
		{"the heading's first word", `<div id="a"><h3>Hypothesis H3</h3><p>x</p></div><p id="b"><b>Lemme 2.</b> y</p><p><i>Proof.</i> z</p><p id="c">Corollary 3. x</p>`, "hypothesis a, lemma b, proof b.proof, corollary c"},
		{"older ways", `<p><a name="one"><b>Theorem 1.</b></a> x</p><div class="proof"><ol><li id="first">y</li></ol></div>
			<p>A <span class="definition" id="fat">fat set</span>.</p><div class="section" id="def-a"><h2>Thin sets</h2>z</div>`, "theorem one, proof one.proof, step p/first, definition fat, definition def-a"},
		{"a bare heading", `<h2 id="intro">Introduction</h2><h3 id="thick">Definition of thick sets</h3><p>x</p><h3 id="definition-lists">Definition lists</h3>`, "section p/intro, definition thick, section p/definition-lists"},
		{"a wrapper of several", `<div id="all"><h3 id="a">Lemma 1</h3><p>x</p><h3 id="b">Lemma 2</h3><p>y</p></div>`, "lemma a, lemma b"},
		{"an anchor before", `<a name="old"></a><h2>Old style</h2><a id="a"></a><div class="lemma">x</div>`, "section p/old, lemma a"},
		{"one block in two boxes", `<div id="thm-a"><div class="theorem"><p><b>Theorem 1.</b> x</p></div></div><details><summary>Proof</summary>y</details>`, "theorem thm-a, proof thm-a.proof"},
		{"marks", `<div id="a" data-cg-block>x</div><span id="b" data-cg-block="thm">y</span><div class="lemma" id="c" data-cg-key="pinned">z</div>`, "block a, theorem b, lemma pinned"},
		{"odd places", `<table><tr><td class="lemma" id="a">x</td></tr></table><details><summary>More</summary><p class="lemma" id="b">y</p></details>
			<svg><g class="lemma" id="c"><text>z</text></g></svg>`, "lemma a, lemma b, lemma c"},
		{"odd ids", `<p class="lemma" id="a b[1]">x</p><p class="lemma" id="定理:Ä.1">y</p>`, "lemma a-b-1-, lemma 定理:Ä.1"},
		{"furniture", `<header><h1 id="title">Site</h1></header><nav><p class="lemma" id="a">x</p></nav><div hidden><p class="lemma" id="b">x</p></div>
			<template><p class="lemma" id="c">x</p></template><p class="lemma" id="d" style="display: none">x</p><a class="theorem" id="thm-link" href="#d">x</a>`, ""},
		{"controls with a block's prefix", `<div id="def-popup">Close</div><div id="proof-graph"><svg><text>A</text></svg></div><div id="thm-box"><button>Go</button></div>
			<div id="step-nav">1 of 3</div><div id="def-graph">A graph is a pair.</div>`, "definition def-graph"},
		{"an empty box for an anchor", `<div id="thm-a"></div><p><b>Theorem 1.</b> x</p><div id="figure"></div><p><b>Lemma 2.</b> x</p>`, "theorem thm-a, lemma p/lemma-2"},
		{"a folded proof", `<p class="lemma" id="a">x</p><div class="proof" style="display:none"><p id="step-1">y</p></div>`, "lemma a, proof a.proof, step p/step-1"},

		{"a claim within a proof", `<p class="theorem" id="t">x</p><div class="proof">y<p class="claim" id="c">x</p><p class="proof">y</p></div><p class="proof">z</p>`,
			"theorem t, proof t.proof, claim c, proof c.proof, proof t.proof-2"},
		{"a remark before the proof", `<p class="theorem" id="t">x</p><p class="remark" id="r">x</p><p class="proof">y</p>`, "theorem t, remark r, proof t.proof"},
		{"a proof that names its statement", `<p id="t"><b>Theorem 1.</b> x</p><p id="l"><b>Lemma 2.</b> x</p><h2>Later</h2>
			<p class="proof"><i>Proof of Theorem 1.</i> y</p><p class="proof"><i>Proof of the <a href="#l">lemma</a>.</i> y</p>`, "theorem t, lemma l, section p/later, proof t.proof, proof l.proof"},
		{"a proof after a statement without an id", `<p class="lemma" id="a">x</p><p class="lemma">x</p><p class="proof">y</p>`, "lemma a, lemma p/lemma-2, proof p/lemma-2.proof"},
		{"a proof in the next section", `<p class="lemma" id="a">x</p><h2 id="s">Next</h2><p class="proof">y</p>`, "lemma a, section p/s, proof p/proof-1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := listing(scan(t, "p.html", c.body)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestKeysFollowTheSettingsAndThePath(t *testing.T) {
	rules := blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "books/one", PageScoped: []string{"case-*"}, Blocks: ".box", Ignore: ".preview"}
	body := cgtest.Page(`<p id="step-1">x</p><p id="case-1">x</p><p id="def-a">x</p><p class="box" id="b">x</p><div class="preview"><p id="def-c" data-cg-block>x</p></div>`)
	for path, page := range map[string]string{"a/index.html": "a", "index.html": "index", "a/b.c.HTM": "a/b.c", "my page.html": "my-page"} {
		got, err := scanWith(t, rules, "books/one/"+path, body)
		cgtest.Must(t, err)
		if want := fmt.Sprintf("step %s/step-1, case %[1]s/case-1, definition def-a, block b", page); listing(got) != want {
			t.Errorf("%s: got %s, want %s", path, listing(got), want)
		}
	}
}

func TestTitlesAndLines(t *testing.T) {
	page := scan(t, "p.html", `<!-- <div class="lemma" id="no">
-->
<table><div class="lemma" id="a"><h3>Lemma <span>2</span> (On \(x^2\)). <a href="#a">¶</a></h3>x</div></table>
<b><p
  class="proof">y</b></p>
<p class="exercise" id="b"><em>Every</em> word.</p>
<ol><li id="step-2">Add.</li><li id="step-last">Halve.</li></ol>
<p>Some
words.</p>
<p>Lemma 3. In plain text.</p>`)
	var got []string
	for _, b := range page.Blocks[1:] {
		got = append(got, fmt.Sprint(b.Line, " ", b.Title))
	}
	if diff := cmp.Diff([]string{`10 Lemma 2 (On \(x^2\))`, "11 Proof", "13 Exercise", "14 Step 2", "14 Step", "17 Lemma 3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWarningsAndSkipped(t *testing.T) {
	html := cgtest.Page("<p class=proof>y</p>\n<p class=lemma>x</p>\n<nav id=menu></nav>\n<p id=plain>z</p>\n<div id=def-a>x <span id=eq>1</span></div>")
	page, err := scanWith(t, plainRules, "p.html", html)
	cgtest.Must(t, err)
	cgtest.Contains(t, page.Warnings.Error(), "p.html:8: this proof has no statement")

	scanner, _ := blocks.NewScanner(plainRules)
	skipped, err := scanner.Skipped("p.html", []byte(html))
	cgtest.Must(t, err)
	cgtest.Contains(t, fmt.Sprint(skipped), "10 menu nav it is part of the navigation", "11 plain p neither its class", "12 eq span it is part of w/def-a")
	if len(skipped) != 3 || page.TextOf(page.Blocks[3]) != "x 1" {
		t.Errorf("skipped %v, text %q", skipped, page.TextOf(page.Blocks[3]))
	}
}

func TestEverySpellingOfAPageGivesTheSameBlocks(t *testing.T) {
	page := func(charset, word string) string {
		return "<!doctype html>\n<html><head>" + charset + "</head>\n<body>\n<p class=lemma id=a>" + word + "\nx</p>\n</body></html>"
	}
	latin, _ := charmap.ISO8859_1.NewEncoder().String("Möbius")
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String("表示")
	for name, pair := range map[string][2]string{
		"BOM":                {page("", "Möbius"), "\ufeff" + page("", "Möbius")},
		"CRLF":               {page("", "x"), strings.ReplaceAll(page("", "x"), "\n", "\r\n")},
		"CR":                 {page("", "x"), strings.ReplaceAll(page("", "x"), "\n", "\r")},
		"Latin-1":            {page("", "Möbius"), page(`<meta charset=ISO-8859-1>`, latin)},
		"undeclared Latin-1": {page("", "Möbius"), page("", latin)},
		"Shift JIS":          {page("", "表示"), page(`<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">`, shiftJIS)},
		"no end tags":        {page("", "x"), "<!doctype html>\n\n\n<p class=lemma id=a>x\nx"},
	} {
		want, err := scanWith(t, plainRules, "p.html", pair[0])
		cgtest.Must(t, err)
		got, err := scanWith(t, plainRules, "p.html", pair[1])
		cgtest.Must(t, err)
		if a, b := want.Blocks[0], got.Blocks[0]; a.Hash != b.Hash || a.Line != b.Line {
			t.Errorf("%s: got %s at line %d, want %s at line %d", name, b.Hash, b.Line, a.Hash, a.Line)
		}
	}
}

func TestFragmentsAreNoPages(t *testing.T) {
	for path, html := range map[string]string{
		"empty.html": "", "part.html": `<div class="lemma" id="a"><svg><title>x</title></svg></div>`,
		"knowl/a.html": `<!doctype html><html><head></head><body><div class="lemma" id="a">x</div></body></html>`,
	} {
		if page, err := scanWith(t, plainRules, path, html); page != nil || err != nil {
			t.Errorf("%s: got %v, %v", path, page, err)
		}
	}
}

func TestPagesDrawnByScript(t *testing.T) {
	drawn := func(data string) *blocks.Page {
		return scan(t, "app.html", `<h1>Results</h1><div id="root">Loading…</div><script>draw("`+data+`")</script>`)
	}
	page := drawn("x > 0")
	if !page.HidesBlocks() || page.OwnBlock().OwnHash == drawn("x > 1").OwnBlock().OwnHash {
		t.Errorf("signs: %+v; the hash must cover the script", page.Signs)
	}
	if b := blocks.NewIndex([]*blocks.Page{page}, nil).Find("w/app/any-id"); b != page.OwnBlock() {
		t.Errorf("a key under the page gives %+v", b)
	}
	if scan(t, "p.html", `<p id="def-a">x</p><div id="root"></div><script>draw()</script>`).SeemsDrawn() {
		t.Error("a page with a statement in its HTML seems to be drawn")
	}
}

func TestLabels(t *testing.T) {
	long := "w/" + strings.Repeat("a", 58)
	seen := map[string]bool{}
	for _, key := range []string{"w/def-thick", long + "1234567890", long + "0987654321", "w/H3", "w/h3", "w/a,b", "w/a;b", "w/定理", "w/補題"} {
		label := blocks.Label(key)
		if len(label) > 50 || strings.Contains(label, ",") || seen[strings.ToLower(label)] || !strings.HasPrefix(label, "w/") {
			t.Errorf("the label of %s is %s", key, label)
		}
		seen[strings.ToLower(label)] = true
	}
	if !seen["w/def-thick"] {
		t.Error("a plain key is not its own label")
	}
}

func TestLimits(t *testing.T) {
	for cause, html := range map[string]string{
		"larger than 32 MB":           cgtest.Page(strings.Repeat("x", blocks.MaxPageSize)),
		"nested more than 512 deep":   cgtest.Page(strings.Repeat("<div>", 600)),
		"more than 50000 blocks":      cgtest.Page(strings.Repeat("<p class=lemma>x", 50_001)),
		"more than 250000 paragraphs": cgtest.Page(strings.Repeat("<p class=lemma>x", 600_000)),
		"250000 paragraphs, boxes":    cgtest.Page(strings.Repeat("<lemma>x</lemma>", 600_000)),
		"UTF-16":                      "\xff\xfe<\x00h\x00",
	} {
		_, err := scanWith(t, plainRules, "p.html", html)
		cgtest.Contains(t, fmt.Sprint(err), "p.html: ", cause, "exclude")
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`<div class="theorem" id="a"><h3>Theorem 1 \tag{</h3><div class="proof"><a href="#a">$x</a><li id="step-1"><math alttext="x"></div>`)
	f.Add(`<header><h2 id="s">1.2 A</h2></header><b><p id="thm-a">Proof of Lemma 2.</b><a name=x></a><h2>B</h2><template><p id=a></template>`)
	f.Fuzz(func(t *testing.T, body string) {
		page, err := scanWith(t, plainRules, "p.html", cgtest.Page(body))
		if err != nil {
			return
		}
		site := blocks.NewIndex([]*blocks.Page{page}, nil)
		for b := range site.All() {
			if site.Find(b.Key) == nil || strings.ContainsAny(b.Key, " \n]") {
				t.Errorf("the block %q cannot be found", b.Key)
			}
		}
		var cached bytes.Buffer
		var again blocks.Page
		err = errors.Join(gob.NewEncoder(&cached).Encode(page), gob.NewDecoder(&cached).Decode(&again))
		if err != nil || again.Text != page.Text || len(again.Blocks) != len(page.Blocks) {
			t.Errorf("the page does not survive the cache: %v", err)
		}
	})
}
