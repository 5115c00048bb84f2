package blocks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

func hashOf(t testing.TB, body string) string {
	t.Helper()
	if !strings.HasPrefix(body, "<div") && !strings.HasPrefix(body, "<h2") {
		body = `<div class="theorem" id="a">` + body + `</div>`
	}
	page := scan(t, "p.html", body)
	if page.OwnBlock() != nil && len(page.Blocks) > 1 {
		return page.Blocks[1].Hash
	}
	return page.Blocks[0].Hash
}

func TestWhatAHashLeavesOut(t *testing.T) {
	for name, pair := range map[string][2]string{
		"white space":            {"<p>a b</p><p>c, d</p>", "\n<p>\n  a&nbsp;\tb </p>\n <p>c ,d</p>"},
		"white space in TeX":     {`\(a b + \alpha x\)`, `$ab+\alpha   x$`},
		"a break in Japanese":    {"定義する", "定義\nする"},
		"entities and forms":     {"é &lt; ∞ hy&shy;phen", "e\u0301 < &infin; hyphen"},
		"attributes":             {`<p>a <b>b</b></p>`, `<p class="x" id="y">a <span><strong style="color:red">b</strong></span></p><!-- c -->`},
		"its own id":             {`<div class="lemma" id="a">x</div>`, `<div class="lemma" id="b">x</div>`},
		"its number":             {"<b>Theorem 1.2.</b> x", "<b>Theorem A.10.</b> x"},
		"its number in the text": {"Theorem IV (Name). x", "Theorem 5 (Name). x"},
		"its number in a span":   {`<h4>Satz <span class="codenumber">1.2</span></h4>x`, `<h4>Satz <span class="codenumber">3.4</span></h4>x`},
		"a language we lack":     {`<p><span class="theorem-title"><strong>Teoremo 1</strong></span> x</p>`, `<p><span class="theorem-title"><strong>Teoremo 2</strong></span> x</p>`},
		"a section's numbers":    {`<h2 id="s">1.2 Title</h2><p class="lemma"><b>Lemma 3.</b> x</p>`, `<h2 id="s">2.1 Title</h2><p class="lemma"><b>Lemma 9.</b> x</p>`},
		"equation numbers":       {`\[x \tag{1}\label{a}\] <span class="hidden">\(\seteqnumber{0}{1.}{2}\)</span><span class="eqno">(1)</span>`, `\[x \tag*{$2_{b}$}\]`},
		"cross-references":       {`by <a href="a.html#x">Lemma 2.1</a>, (<a href="#e1">3</a>), \eqref{a}`, `by <a href="https://example.org/site/b.html#y">Lemma 10</a>, (<a href="#e2">4</a>), \eqref{b}`},
		"interface":              {`x`, `<a href="#a">¶</a><button>Copy</button>x<div class="thm_header_extras">✓</div><script>f()</script>`},
		"its proof":              {`x<div class="proof">y</div>`, `x`},
		"a doubled annotation":   {`<math alttext="x"><mi>x</mi></math>`, `<math alttext="x"><semantics><mi>x</mi><annotation encoding="application/x-tex">x</annotation></semantics></math>`},
		"a number in brackets":   {"<b>(1.2) Theorem.</b> x", "<b>(1.3) Theorem.</b> x"},
		"a footnote's number":    {`x<a href="#f"><sup>1</sup></a>`, `x<a href="#g"><sup>2</sup></a>`},
		"a proof by other names": {`x<details><summary>Show proof</summary>y</details><p><b>Sketch of the proof.</b> z</p>`, `x`},
		"the page's footer":      {`<h2 id="s">A</h2><p>x</p><footer>1 May</footer>`, `<h2 id="s">A</h2><p>x</p><footer>2 May</footer>`},
		"the next section":       {`<h2 id="s">A</h2><p>x</p><h2>B</h2><p>y</p>`, `<h2 id="s">A</h2><p>x</p><h1>C</h1>`},
	} {
		if hashOf(t, pair[0]) != hashOf(t, pair[1]) {
			t.Errorf("%s changes the hash", name)
		}
	}
}

func TestWhatAHashCovers(t *testing.T) {
	katex := func(class string) string {
		return `<span class="katex"><span class="katex-html" aria-hidden="true"><span>x</span><span class="msupsub"><span class="` + class + `">2</span></span></span></span>`
	}
	for name, pair := range map[string][2]string{
		"a digit":                {"at most 0.5", "at most 0.6"},
		"a leading digit":        {"0.5 is a bound", "0.6 is a bound"},
		"a digit after the lead": {"<b>Theorem.</b> 2 is prime", "<b>Theorem.</b> 4 is prime"},
		"a digit after a title":  {"<h3>Theorem</h3><p>2 is prime</p>", "<h3>Theorem</h3><p>4 is prime</p>"},
		"a digit in the title":   {"<b>Theorem 1 (Genus 2).</b>", "<b>Theorem 1 (Genus 3).</b>"},
		"a digit in a link":      {`<a href="#b">dimension 2</a> <a href="#b">2-transitive</a>`, `<a href="#b">dimension 3</a> <a href="#b">2-transitive</a>`},
		"TeX in an attribute":    {`<span data-tex="x^2"></span>`, `<span data-tex="x^3"></span>`},
		"a linked index":         {`<a href="#b">Sp<sub>2</sub></a>`, `<a href="#b">Sp<sub>4</sub></a>`},
		"a linked argument":      {`<a href="#b">Spin(7)</a>`, `<a href="#b">Spin(8)</a>`},
		"a linked symbol":        {`<a href="#b">GL 2</a>`, `<a href="#b">GL 3</a>`},
		"a title that counts":    {`<h2 id="s">2 is prime</h2>`, `<h2 id="s">4 is prime</h2>`},
		"a formula in a link":    {`<a href="#b">\(2\)</a>`, `<a href="#b">\(3\)</a>`},
		"an exponent":            {"x<sup>2</sup>", "x<sub>2</sub>"},
		"where an exponent ends": {"2<sup>n+1</sup>", "2<sup>n</sup>+1"},
		"emphasis":               {"<em>not</em> so", "not so"},
		"where words part":       {"a part", "apart"},
		"where a command ends":   {`$\sin h$`, `$\sinh$`},
		"an image":               {`<img src="a.png">`, `<img src="b.png">`},
		"a drawing":              {`<svg><path d="M0 0L1 1"/></svg>`, `<svg><path d="M0 0L1 2"/></svg>`},
		"another site":           {`<a href="https://a.example/">x</a>`, `<a href="https://b.example/">x</a>`},
		"MathML":                 {`<math><msup><mi>x</mi><mn>2</mn></msup></math>`, `<math><msub><mi>x</mi><mn>2</mn></msub></math>`},
		"MathML under alttext":   {`<math alttext="2"><mn>2</mn></math>`, `<math alttext="2"><mn>3</mn></math>`},
		"KaTeX without its TeX":  {katex("vlist-t"), katex("vlist-t vlist-t2")},
		"MathJax 2's source":     {`<script type="math/tex">x^2</script>`, `<script type="math/tex">x^3</script>`},
		"a word with a tooltip":  {`<span class="tooltip">a<span class="tooltiptext">t</span></span>`, `<span class="tooltip">b<span class="tooltiptext">t</span></span>`},
		"a term's description":   {`<div><dl><dt id="def-a">A</dt><dd>x</dd></dl></div>`, `<div><dl><dt id="def-a">A</dt><dd>y</dd></dl></div>`},
		"a folded part":          {`x<div hidden>y</div>`, `x<div hidden>z</div>`},
		"a subsection":           {`<h2 id="s">A</h2><h3>B</h3><p>x</p>`, `<h2 id="s">A</h2><h3>B</h3><p>y</p>`},
		"text after a wrapper":   {`<div><h2 id="s">A</h2></div><p>x</p>`, `<div><h2 id="s">A</h2></div><p>y</p>`},
	} {
		if hashOf(t, pair[0]) == hashOf(t, pair[1]) {
			t.Errorf("%s does not change the hash", name)
		}
	}
}

// A token is a piece of a statement: its text, and what surrounds the text in HTML.
type token struct{ open, text, shut string }

var (
	words   = rapid.SampledFrom(strings.Fields("Let every group Lemma Step set is not of order A I B a naïve Möbius если 群 case section"))
	numbers = rapid.StringMatching(`[0-9]{1,3}(\.[0-9])?`)
	symbols = rapid.SampledFrom(strings.Fields("+ − = < > ≤ ∈ ( ) , . : ∞ & #"))
	tex     = rapid.StringMatching(`(x|y|\\alpha |\\sum )(\^[0-9]|_\{[ij]\}|\+1)?`)
	tokens  = rapid.Custom(func(t *rapid.T) token {
		switch rapid.IntRange(0, 5).Draw(t, "sort") {
		case 0:
			return token{`\(`, tex.Draw(t, "tex"), `\)`}
		case 1:
			return token{"x<sup>", numbers.Draw(t, "exponent"), "</sup>"}
		case 2:
			return token{"<em>", words.Filter(isNoKind).Draw(t, "word"), "</em>"}
		}
		return token{text: rapid.OneOf(words, numbers, symbols).Draw(t, "text")}
	})
)

// isNoKind tells the words that cannot start a block of their own when they are set off after a line break.
func isNoKind(word string) bool { return blocks.KindNamed(word) == "" }

// format writes a statement in one of the many ways that mean the same.
func format(t *rapid.T, statement []token) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "format") }
	html := fmt.Sprintf(`<div class="theorem" id="%s">%s<b>Theorem %s.</b>`, pick("a", "thm:b"), pick("", "\n"), numbers.Draw(t, "number"))
	for _, tok := range statement {
		var text strings.Builder
		entities := pick("named", "numeric") == "numeric"
		for _, r := range pick(norm.NFC.String(tok.text), norm.NFD.String(tok.text)) {
			if entities || strings.ContainsRune("<>&", r) {
				fmt.Fprintf(&text, "&#%d;", r)
			} else {
				text.WriteRune(r)
			}
		}
		html += pick(" ", "\r\n\t", "&nbsp;", " <!-- x --> ", "<br>") + fmt.Sprintf(pick("%s", `<span class="s">%s</span>`), tok.open+text.String()+tok.shut)
	}
	return html + pick("", " ") + "</div>"
}

func TestReformattingNeverChangesAHash(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		statement := rapid.SliceOfN(tokens, 1, 12).Draw(r, "statement")
		if a, b := format(r, statement), format(r, statement); hashOf(t, a) != hashOf(t, b) {
			r.Fatalf("two hashes for\n%s\n%s", a, b)
		}
	})
}

func TestChangingAnyTokenChangesTheHash(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		statement := rapid.SliceOfN(tokens, 1, 12).Draw(r, "statement")
		edited, i := slices.Clone(statement), rapid.IntRange(0, len(statement)-1).Draw(r, "position")
		edited[i] = tokens.Filter(func(tok token) bool { return tok != statement[i] }).Draw(r, "replacement")
		if a, b := format(r, statement), format(r, edited); hashOf(t, a) == hashOf(t, b) {
			r.Fatalf("one hash for\n%s\n%s", a, b)
		}
	})
}
