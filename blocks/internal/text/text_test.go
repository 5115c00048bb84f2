package text_test

import (
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func write(t *testing.T, body string) *text.Text {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
	cgtest.Must(t, err)
	page, err := outline.Read(markup.NewView(doc, markup.Settings{}), doc.Addresses(&url.URL{Scheme: "https", Host: "example.org", Path: "/"}))
	cgtest.Must(t, err)
	return text.Write(page)
}

var fingerprint = regexp.MustCompile(`[0-9a-f]{12}`)

func TestMarkdown(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"paragraphs", "<h2>A  title</h2><p>One\n two<br>three</p><p></p><blockquote><p>Said.</p></blockquote>", "## A title\n\nOne two\nthree\n\n> Said."},
		{"emphasis", `<p><b>v </b>and <i>v</i>, <em>a <b>b</b></em> <span style="font-weight: 700">c</span> <del>d</del><i class="icon"></i></p>`, "**v** and *v*, *a **b*** **c** ~~d~~"},
		{"scripts and bars", `<p>x<sub>i</sub><sup>n+1</sup> in <span style="text-decoration: overline">A</span></p>`, `x_{i}^{n+1} in \(\overline{A}\)`},
		{"nested lists", `<ol><li>a<ul><li>b</li></ul></li><li><p>c</p><p>d</p></li></ol>`, "1. a\n   - b\n2. c\n\n   d"},
		{"the numbers that a reader sees", `<ol type="a" start="3"><li>x</li><li value="27">y</li></ol><ol class="upper-roman" start="4"><li>z</li></ol>
			<ol reversed style="list-style-type: lower-roman"><li>u</li><li>w</li></ol>`, "c. x\naa. y\n\nIV. z\n\nii. u\ni. w"},
		{"a generator's own markers", `<ol><li style="list-style-type:none"><span class="ltx_tag ltx_tag_item">(a)</span><div><p>x</p></div></li></ol>`, "(a) x"},
		{"a table", `<table><caption>Orders</caption><tr><th>n</th><th colspan="2">m</th></tr><tr><td rowspan="2">1</td><td></td><td><p>2</p><p>3</p></td></tr><tr><td>4</td><td>5</td></tr></table>`,
			"Orders\n\n| n | m | |\n|---|---|---|\n| 1 | | 2 3 |\n| | 4 | 5 |"},
		{"code", "<p>Run <code>f($x)</code>:</p><ul><li><pre><span class=\"lineno\">1</span>if a:\n    <b>b</b>  \n</pre></li></ul>", "Run `f($x)`:\n\n- ```\n  if a:\n      b\n  ```"},
		{"footnotes", `<p>2<a href="#fn1" role="doc-noteref"><sup>1</sup></a> 3<sup><a href="#n">2</a></sup> 4<span class="sidenote">Or so.</span></p>`, "2[^1] 3[^2] 4 [footnote: Or so.]"},
		{"displays", `<p>So $$a$$ and \(b\).</p><div class="equation">\[c\]<span class="eqno">(2)</span></div>`, "So\n\n$$a$$\n\nand \\(b\\).\n\n\\[c\\] (2)"},
		{"an equation's table", `<table class="ltx_equation"><tr><td><math display="block"><mi>a</mi></math></td><td><span class="ltx_tag_equation">(3)</span></td></tr></table>`, `\[a\] (3)`},
		{"comments in TeX", "<p>\\(a % b\n+ \\pi% c\nr\\), 5% of\n$d % e\nf$</p>", "\\(a + \\pi r\\), 5% of $d % e\nf$"},
		{"a display that line breaks split", "<p>$$<br>a % b\n<br>c<br>$$ d</p>", "$$ a % b\nc $$ d"},
		{"rendered formulas", `<p>Of <math><msqrt><mn>3</mn></msqrt></math>, <span class="math inline">a_1</span>, <math><mlongdiv>1</mlongdiv></math>.</p>`, `Of \(\sqrt{3}\), \(a_1\), [unreadable formula SUM].`},
		{"figures", `<p><img src="../a.png?v=2" alt="A wheel"></p><svg><path d="M0 0H9"/><text>f</text></svg>`, "![A wheel](a.png)\n\n![figure: f](drawing:SUM)"},
		{"links", `<p><a href="b.html">here</a> and <a href="https://example.com/c"><b>there</b></a></p>`, "here and [**there**](https://example.com/c)"},
		{"the labels of tabs", `<div><label>Go</label><label>Lean</label></div>`, "Go Lean"},
		{"interface", `<nav>Home</nav><p>A<span class="sr-only">hidden</span><button>Copy</button><a href="#a">¶</a> ﬁne hy&shy;phen</p>`, "A fine hyphen"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fingerprint.ReplaceAllString(write(t, c.body).Markdown, "SUM"); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func canonical(t *testing.T, body string) string {
	t.Helper()
	written := write(t, body)
	return string(text.AppendCanonical(nil, written.Markdown, text.Span{End: len(written.Markdown)}, written.Volatile))
}

func TestWhatCanChangeWhileTheMathematicsStays(t *testing.T) {
	for name, pair := range map[string][2]string{
		"a list's numbers":          {`<ol><li>a</li><li>b</li></ol>`, `<ol type="i" start="4"><li><p>a</p></li><li>b</li></ol>`},
		"a heading's rank":          {`<h2>1 A</h2>`, `<h3>2.1 A</h3>`},
		"a fold's bare label":       {`<details><summary>why</summary>a</details>`, `<details><summary>Show the argument</summary>a</details>`},
		"a list of backlinks":       {`<p>a</p><p>Used by: —</p>`, `<p>a</p><p><b>Used by:</b> <a href="b.html">the wheel lemma</a></p>`},
		"a link's kind and name":    {`by <a href="#a">Lemma 2 (Spokes)</a>`, `by <a href="#a">Proposition 3.1 (Rims)</a>`},
		"a link that ends a cell":   {`<table><tr><td><a href="#a">T1-L2</a></td></tr></table>`, `<table><tr><td><a href="#a">T1-L3</a> </td></tr></table>`},
		"a link's label":            {`by <a href="a.html">T1-L2</a>`, `by <a href="b/a.html"><code>lem:rim</code></a>`},
		"a link in a formula":       {`$a \href{#a}{\text{Lemma 2}} \href{a.html}{b}$`, `$a \href{#c}{\text{Lemma 3}} \href{c.html}{b}$`},
		"spacing in a formula":      {`$a\,b \quad c \text{ if so }$`, `\(a b~c\text{if  so}\)`},
		"how a formula is rendered": {`<math><msup><mi>x</mi><mn>2</mn></msup></math>`, `\(x^{2}\)`},
		"a figure's description":    {`<img src="a.png" alt="one">`, `<img src="../a.png?1" alt="other">`},
		"typeset punctuation":       {`<p>Zorn’s “lemma” – or… — not</p>`, `<p>Zorn's "lemma" -- or... --- not</p>`},
		"a caption's number":        {`<p class="caption">Figure 3.5: A rim</p>`, `<p class="caption">Figure 2.1: A rim</p>`},
		"a counted file":            {`<img src="f/unnamed-chunk-4-1.png">`, `<img src="f/unnamed-chunk-12-1.png">`},
		"a linked section's number": {`see <a href="a.html#s">6.1 Round wheels</a>`, `see <a href="a.html#s">Round wheels</a>`},
		"the number under a box's title": {`<div class="lemma"><p class="title">Lemma</p><p><b>Theorem 2.1</b></p><p>So.</p></div>`,
			`<div class="lemma"><p class="title">Lemma</p><p><b>Theorem 3.4</b></p><p>So.</p></div>`},
		"how deep a listing stands": {"<pre>a\n b</pre>", "<ul><li><pre>a\n b</pre></li></ul>"},
	} {
		if a, b := canonical(t, pair[0]), canonical(t, pair[1]); a != b {
			t.Errorf("%s counts: %q and %q", name, a, b)
		}
	}
}

func TestWhatCounts(t *testing.T) {
	for name, pair := range map[string][2]string{
		"a space in \\text":                {`$\text{is a cyclic}$`, `$\text{is acyclic}$`},
		"a space in \\ce":                  {`$\ce{A + B}$`, `$\ce{A+ B}$`},
		"a quote in code":                  {"<code>f(’a)</code>", "<code>f('a)</code>"},
		"a number that a link starts with": {`<a href="#a">2 generators</a>`, `<a href="#a">3 generators</a>`},
		"an indent in code":                {"<pre>a\n  b</pre>", "<pre>a\nb</pre>"},
		"a cell's column":                  {`<table><tr><td>1</td><td></td></tr></table>`, `<table><tr><td></td><td>1</td></tr></table>`},
		"a fold's claim":                   {`<details><summary>It is odd</summary>a</details>`, `<details><summary>It is even</summary>a</details>`},
		"the part that a link means":       {`<a href="#a">Lemma 2(a)</a>`, `<a href="#a">Lemma 2(b)</a>`},
		"a linked term":                    {`<a href="#a">compact</a>`, `<a href="#a">closed</a>`},
		"a number in a heading":            {`<h2>Dimension 2</h2>`, `<h2>Dimension 3</h2>`},
		"an unreadable formula":            {`<math><mlongdiv>1</mlongdiv></math>`, `<math><mlongdiv>2</mlongdiv></math>`},
		"prose after a label":              {`<p>Uses: that <a href="#a">it</a> is round and has no edge</p>`, `<p>Uses: that <a href="#a">it</a> is flat and has no edge</p>`},
	} {
		if a, b := canonical(t, pair[0]), canonical(t, pair[1]); a == b {
			t.Errorf("%s does not count: %q", name, a)
		}
	}
}

// Whatever a page holds, each stretch lies within its text, and they are in order.
func FuzzWrite(f *testing.F) {
	f.Add(`<h2>1 A</h2><p><b>Lemma <a href="#a">2</a>.</b> $a % b<br>\tag{1}$ <sup><a href="#n">1</a></sup><ol reversed type="i"><li value="0"><pre> x</pre>`)
	f.Add(`<table><caption>Table 1</caption><tr><td rowspan="9" colspan="99"><q><em>a</q><span class="eqno">(1)</span><p>Used by: <a href="b.html">b</a>`)
	f.Add(`<div class="lemma"><p class="title">Lemma</p><p><i>Claim 1 (a).</i> \href{#a}{\text{b}} \ce{ <img src="cell-1-a.png"><span class="answer">4`)
	f.Fuzz(func(t *testing.T, body string) {
		doc, _ := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
		if doc == nil {
			return
		}
		written, end := write(t, body), 0
		for _, s := range written.Volatile {
			if s.Start < end || s.IsEmpty() || s.End > len(written.Markdown) {
				t.Fatalf("the volatile stretch %v is out of place in %q", s, written.Markdown)
			}
			end = s.End
		}
		if !slices.IsSorted(written.Breaks) {
			t.Errorf("the breaks %v are out of order", written.Breaks)
		}
		canonical(t, body)
	})
}
