package worddiff

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	coloured = regexp.MustCompile(`\{\\color\{#\w+\}`)
	brief    = strings.NewReplacer(`<div class="cg-diff">`, "", "</div>", "", `<span class="cg-math">`, "", `<span class="cg-math cg-display">`, "", "</span>", "", "{}", "")
)

// briefly returns the difference without what every one has, and with {!{x}} for a coloured x.
func briefly(title, before, after string) string {
	return html.UnescapeString(coloured.ReplaceAllString(brief.Replace(HTML(title, before, after)), "{!"))
}

func TestHTML(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"layout", "a  b\nc \\(x^{2}\\,+1\\)", "a b c $x^2 + 1$", ""},
		{"a word", "It is odd.", "It is even.", "<p>It is <del>odd</del> <ins>even</ins>.</p>"},
		{"no spaces", "树有叶", "树有根", "<p>树有<del>叶</del> <ins>根</ins></p>"},
		{"emphasis", "a *real* root", "a real root", "<p>a <del><em>real</em></del> <ins>real</ins> root</p>"},
		{"escapes and code", "a \\* b `x*$y$*`", "c \\* b `x*$y$*`", "<p><del>a</del> <ins>c</ins> * b <code>x*$y$*</code></p>"},
		{"an item", "If\n\n1. one,\n2. two.", "If\n\n1. one,\n2. three.", "<p>If</p><p>1. one,</p><p>2. <del>two</del> <ins>three</ins>.</p>"},
		{"a sign in a script", `so $a^-$ is`, `so $a^+$ is`, `<p>so <del>\(a^{{!{-}}}\)</del> <ins>\(a^{{!{+}}}\)</ins> is</p>`},
		{"two formulas", `$x+1$ or $y+1$`, `$x+2$ or $y+2$`, `<p><del>\(x+{!{1}}\)</del> <ins>\(x+{!{2}}\)</ins> or <del>\(y+{!{1}}\)</del> <ins>\(y+{!{2}}\)</ins></p>`},
		{"another formula", `$a$`, `$\pi$`, `<p><del>\(a\)</del> <ins>\(\pi\)</ins></p>`},
		{"a label", `So \begin{equation}\label{eq:a} x < 1 \end{equation} holds.`, `So \begin{equation}\label{eq:b} x \le 1 \end{equation} holds.`,
			`<p>So</p><p><del>\[\begin{equation*}x{!{<}}1\end{equation*}\]</del></p><p><ins>\[\begin{equation*}x{!{\le}}1\end{equation*}\]</ins></p><p>holds.</p>`},
		{"an equation's number", `\[x \tag{1}\]`, `\[x \tag{2}\]`, ""},
		{"a command that a note may not run", `$\gdef\a{1}$`, "", `<p><del><code>\gdef\a{1}</code></del></p>`},
		{"the title", "**Lemma 2 (Odd sums).** It is odd.", "**Lemma 2 (Odd sums).** It is.", "<p>It is <del>odd</del>.</p>"},
		{"a plain title", "Lemma 2. 5 is odd.", "Lemma 2. 7 is odd.", "<p><del>5</del> <ins>7</ins> is odd.</p>"},
		{"a heading", "## Lemma 2\n\nGone.", "", "<p><del>Gone.</del></p>"},
		{"a changed title", "**Lemma 2 (Sums).** So.", "**Lemma 2 (Odd sums).** So.",
			"<p><strong>Lemma 2 (</strong><del><strong>Sums</strong></del> <ins><strong>Odd sums</strong></ins><strong>).</strong> So.</p>"},
	} {
		if got := briefly("Lemma 2 (Odd sums)", c.before, c.after); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestMarksLeaveAFormulaWhole(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`\frac12 x`, `\frac13 x`, `\frac{1}{{!{3}}}x`},
		{`\hat x + y`, `\bar x + y`, `{!{\bar{x}}}+y`},
		{`\mathcal D_c`, `\mathcal{E}_c`, `{!{\mathcal{E}}}_{c}`},
		{`\norm{x} + y`, `\abs x + y`, `{!{\abs x}}+y`},
		{`\text{is a cyclic } G`, `\text{is acyclic } G`, `{!{\text{is acyclic }}}G`},
		{`\sum\limits_i a`, `\prod\limits_i a`, `\mathop{!{\prod}}\limits _{i}a`},
		{`\left( a \right)`, `\left( a \middle| b \right)`, `\left(a\middle|{!{b}}\right)`},
		{`\left( a \right)`, `\left[ a \right]`, `{!{\left[a\right]}}`},
		{`x_i`, `x_i^2`, `x_{i}^{!{2}}`},
		{`\begin{array}{cc} a \end{array}`, `\begin{array}{cc} a & b \\[2pt] c \end{array}`, `\begin{array}{cc}a&{!{b}}\\[2pt]{!{c}}\end{array}`},
		{`a`, `a % why` + "\n+ b", `a{!{+}}{!{b}}`},
		{`\begin{align} a&=1\\&=2\\&=3\\&=4\\&=5\\&=6 \end{align}`, `\begin{align} a&=1\\&=2\\&=3\\&=4\\&=5\\&<6 \end{align}`,
			`\begin{align}a&=1\\ &\quad\vdots \\ &=5\\ &{!{<}}6\end{align}`},
	} {
		_, got := markFormulas(c.before, c.after)
		got = strings.Join(strings.Fields(coloured.ReplaceAllString(brief.Replace(got), "{!")), " ")
		if got != c.want {
			t.Errorf("from %s to %s:\n got %s\nwant %s", c.before, c.after, got, c.want)
		}
	}
}

func TestWhatIsFarFromAnEditIsFolded(t *testing.T) {
	far := strings.Repeat("This sentence has six plain words. ", 1000)
	got := briefly("", far+"It is odd. "+far, far+"It is even. "+far)
	inSight := regexp.MustCompile(`(?s)</summary>.*?</details>`).ReplaceAllString(got, "")
	const sentence = "This sentence has six plain words."
	want := "<details><summary>5994 unchanged words<p>" + sentence + " It is <del>odd</del> <ins>even</ins>. " + sentence + "</p><details><summary>5994 unchanged words"
	if inSight != want || len(got) > len(far) {
		t.Errorf("of %d bytes, this is in sight: %s", len(got), inSight)
	}
}

// FuzzHTML checks that a text adds no tag of its own, and that the tags are balanced.
func FuzzHTML(f *testing.F) {
	f.Add(`<b onclick="x">a</b> $\frac{1$ **b`, "```\n<i>$x\n```\n"+`$\left(\text{<u>}^$ \[\begin{align}a\\\end{align}\] `+holdOpen+"7"+holdShut)
	f.Add(`$a+b+\sqrt[$`, `$a+b+\mathcal$ $a+b+\tag$`)
	tag := regexp.MustCompile(`<(/?)(\w+)[^>]*>`)
	f.Fuzz(func(t *testing.T, before, after string) {
		var open []string
		for _, m := range tag.FindAllStringSubmatch(HTML("", before, after), -1) {
			switch {
			case !slices.Contains(strings.Fields("div p del ins em strong code span details summary"), m[2]):
				t.Fatalf("the tag %s", m[0])
			case m[1] == "":
				open = append(open, m[2])
			case len(open) == 0 || open[len(open)-1] != m[2]:
				t.Fatalf("%s closes %v", m[0], open)
			default:
				open = open[:len(open)-1]
			}
		}
	})
}
