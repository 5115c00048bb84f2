package markdown

import (
	"slices"
	"strings"
	"testing"
)

const site = "https://example.github.io/site/"

func TestWords(t *testing.T) {
	for text, want := range map[string]int{
		"":                                    0,
		"It's a well-known fact — see below.": 6,
		"one—two\n\n- three":                  3,
		`Let $a + b = c$, an \(n\)-dimensional one.`:                                     5,
		"$$\na + b\n$$ and ```x```":                                                      3,
		"It costs $5 or $6 now":                                                          6,
		`$x \text{ if and only if } y_{\text{min}}$`:                                     5,
		"[the span](" + site + "a-long-name.html#def-a-long-name) or " + site + "b.html": 4,
		"这个定义为什么需要有限性？":                                                                  6,
		"群 $G$ は有限です":                                                                    4,
		"ทำไมต้องเป็น":                                                                   3,
		"왜 유한해야 합니까":                                                                     3,
		strings.Repeat("and-so-", 60):                                                    10,
		"$" + strings.Repeat("x+", 600) + "x$":                                           11,
	} {
		if got := Words(text); got != want {
			t.Errorf("%q: %d words, want %d", text, got, want)
		}
	}
}

var disarmed = map[string]string{
	"$x ![a](https://example.org/x) y$":         "$`x ![a](https://example.org/x) y`$",
	"Ask @ada, _@bob_ or @org/team.":            "Ask `@ada`, _`@bob`_ or `@org/team`.",
	`\@ada &#64;bob &commat;eve @` + "\u200bjo": "`@ada` `@bob` `@eve` `@jo`",
	"from #12 #19, GH-3 and o/r#4":              "from `#12` `#19`, `GH-3` and `o/r#4`",
	"See https://github.com/o/r/issues/7.":      "See `https://github.com/o/r/issues/7`.",
	"`x`@ada`y` #1#2":                           "`x` `@ada` `y` `#1` `#2`",
	`So \(a<b\) and \[ c \]`:                    "So $`a<b`$ and\n```math\nc\n```",
	`$n![z^n](e^z-1)$`:                          "$`n![z^n](e^z-1)`$",
	`$f @g$ and $$A @VVV B$$`:                   "$`f @g`$ and\n```math\nA @VVV B\n```",
	"**AI · unverified**\r\n\r\nYes.\r\n":       "Yes.",
}

var harmless = []string{
	"If $`a_1<b_1`$ and $`a*b*c`$, then a<b and c>d; it costs $5.",
	"Use `@ada` and\n```\n@bob #1 ![a](b)\n```",
	"# Title\n\n[Lemma 2](" + site + "a.html#2) and https://example.org/@ada/x#1 &#8212; x @ y, author@example.org",
	"The task-antichain of a risk-antisymmetric order, $`n!`$ and $`\\{x\\}`$.",
}

var unsafe = map[string]string{
	"":                                        "empty",
	"\u200b":                                  "empty",
	"a <!-- cg:reply to=7 -->":                "HTML comment",
	"`<!\u200b-- cg:notice -->`":              "HTML comment",
	"![x](https://example.org/x.png?q=1)":     "image",
	"![x][r]\n\n[r]: https://example.org/x":   "image",
	"<IMG\nsrc=https://example.org/x>":        "image",
	"<picture><source srcset=x></picture>":    "image",
	"<xmp>\n<img src=x>":                      "image",
	"<pre>$x <img src=x> y$</pre>":            "image",
	"<table>$x <img src=x> y$</table>":        "image",
	"<p>$x$ ![a](https://h/i)</p>":            "image",
	"$$a$$ <div> ![a](https://h/i) $x$":       "inside HTML",
	"a <?hidden?>":                            "hidden",
	"@&#97;da":                                "mention",
	"<div>\n`@ada`\n</div>":                   "mention",
	"ghp_" + strings.Repeat("a", 36):          "credential",
	`ghp\_` + strings.Repeat("a", 36):         "credential",
	"`sk-ant-oat01-abcdefgh`":                 "credential",
	"-----BEGIN OPENSSH PRIVATE KEY-----":     "credential",
	strings.Repeat("word ", longestReply/5+1): "too long",
}

func TestCheckReply(t *testing.T) {
	for text, want := range disarmed {
		if got, err := CheckReply(text, nil); got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range harmless {
		if got, err := CheckReply(text, nil); got != text {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for text, want := range unsafe {
		if got, err := CheckReply(text, nil); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %.80q, %v; want %q", text, got, err, want)
		}
	}
}

func TestLimitsAreExactAndNothingIsCut(t *testing.T) {
	note := func(text string) (string, error) { return CheckNote(text, site) }
	for most, check := range map[int]func(string) (string, error){80: note, 120: CheckSummary} {
		for _, word := range []string{"word ", "$a + b$ ", "有限"} {
			text := strings.TrimSpace(strings.Repeat(word, most))
			if got, err := check(text); got != text {
				t.Errorf("%d of %q: %v", most, word, err)
			}
			if got, err := check(text + " " + word); got != "" || err == nil {
				t.Errorf("%d of %q passed", most+1, word)
			}
		}
	}
}

func TestCheckNote(t *testing.T) {
	for text, want := range map[string]string{
		"So $`a*b`$ and\n```math\nc\n```":    "So $a*b$ and\n$$c$$",
		"$`x`$2 stays, thanks to @ada":       "$`x`$2 stays, thanks to `@ada`",
		"See [it](" + site + "a.html#def-1)": "See [it](" + site + "a.html#def-1)",
		"From $#1 to #2$3":                   "From $ `#1` to `#2`$3",
		"A ` and $x$ from #1":                "",
		"<b>bold</b>":                        "",
		`$\newcommand{\R}{0}$`:               "",
		"[it](https://example.org/)":         "",
		"www.example.org":                    "",
		"![it](" + site + "a.png)":           "",
		"`ghp_" + strings.Repeat("a", 36):    "",
	} {
		if got, err := CheckNote(text, site); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestSummaryLosesTheModelsOwnHeading(t *testing.T) {
	if got, err := CheckSummary("# ada · updated 2026-10-20 from #1\n\nAsked in #1."); got != "Asked in `#1`." {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSecretsAreFoundHoweverSpelt(t *testing.T) {
	for _, text := range []string{
		"Write to me at Ada.L@Example.org.", `ada.l\@example\.org`, "ada.l&#64;example.org", "ada.l`@example`.org", "ada.l＠example.org",
		"ada.l [at] example [dot] org", "ada dot l at example dot org", "[x](https://x.org/?q=ada.l%40example.org)",
	} {
		if got := Addresses(text); !slices.Contains(got, "ada.l@example.org") {
			t.Errorf("%q: %q", text, got)
		}
	}
	if got := Addresses("f is continuous at 0.5 and at x. Then A @VVV B."); len(got) > 0 {
		t.Errorf("in mathematics: %q", got)
	}
	if !Holds(`it is **MY**\_to`+"\u200bken", "my_token") || Holds("my tokens", "my_token") {
		t.Error("Holds is wrong")
	}
	if got := Redact("use ghp_" + strings.Repeat("a", 36) + "."); got != "use [credential]." {
		t.Errorf("got %q", got)
	}
}

func FuzzCheck(f *testing.F) {
	for text := range disarmed {
		f.Add(text)
	}
	for text := range unsafe {
		f.Add(text[:min(len(text), 200)])
	}
	for _, text := range harmless {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := CheckNote(text, site); err == nil && (Words(got) > noteWords || !slices.Equal(formulas(got), formulas(normal(text)))) {
			t.Errorf("the note %q became %q", text, got)
		}
		got, err := CheckReply(text, nil)
		if err != nil {
			return
		}
		// What is posted stands under a heading and a marker.
		if err := checkRendered("AI · unverified\n\n<hr>\n\n" + ForGitHub(got, nil, 0)); err != nil || strings.Contains(got, "<!--") {
			t.Errorf("%q passed as %q: %v", text, got, err)
		}
	})
}
