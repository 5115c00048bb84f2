package githubmath

import (
	"fmt"
	"strings"
	"testing"
)

// In these texts ' stands for a backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func TestEachRuleFindsItsFault(t *testing.T) {
	for comment, want := range map[string]string{
		`$'\operatorname{rk}'$`:                     "refuses",
		`$'a\vphantom{b}'$`:                         "refuses",
		"'''math\n\\prod_{i<j} a\n'''":              "tag",
		"'''math\na&gt\n'''":                        "entity",
		"1. $'a'$\n2. so\n   '''math\n   b\n   '''": "list",
		"[the map $'f'$](x)":                        "link",
		"*so **very $'f'$** big*":                   "italics",
		"是$'f'$":                                    "follows",
		"in [$'a'$, b]":                             "follows",
		"the $'n'$th":                               "runs into",
		"$'" + strings.Repeat("{}", Budget) + "'$":  "budget",
	} {
		if got := Faults(ticks(comment), 0); len(got) != 1 || !strings.Contains(got[0].Error(), want) {
			t.Errorf("%.40q: got %.200v, want one about %q", comment, got, want)
		}
	}
	for _, comment := range []string{"$'i<j'$, ($'a'$) and **$'b'$**", "'''math\na < b & c\n'''", "1. '''math\n   b\n   '''\n\nso $'a'$", "*'$x$'* is code"} {
		if got := Faults(ticks(comment), 0); len(got) > 0 {
			t.Errorf("%q: %v", comment, got)
		}
	}
}

func TestEveryRefusedMacroIsSpeltOutOrReported(t *testing.T) {
	for formula, want := range map[string]string{
		`\operatorname*{lim}_n`:                                         `\mathop{\mathrm{lim}}_n`,
		`a\phantom{-}b\hphantom xc\vphantom{\int}`:                      `a{\;\;}b{\;\;}c{}`,
		`\mathchoice{a}{b}{c}{d}`:                                       `{b}`,
		`\definecolor{c}{rgb}{1,0,0}\colorbox{c}{a}\fcolorbox{c}{c}{b}`: `\text{a}\fbox{b}`,
		`\unicode{x2A33}\unicode[serif]{8470}`:                          "⨳№",
		`\mmlToken{mi}[mathvariant="bold"]{x}`:                          `\mathrm{x}`,
		`\newtagform{b}{[}{]}\renewtagform{b}{(}{)}x`:                   "x",
		`\DeclareMathOperator{\rk}{rk}\rk A`:                            `\mathop{\mathrm{rk}}\nolimits A`,
		`\DeclarePairedDelimiter\abs{|}{|}\abs{x}`:                      "x",
		`\Newextarrow{\to}{5,5}{0x21A6}`:                                "false",
		`\unicode{96}`:                                                  "false",
	} {
		got, shown := Respell(Formula{TeX: formula})
		if shown == (want == "false") || !strings.Contains(fmt.Sprint(got.TeX, shown), want) {
			t.Errorf("%s: got %s, %t; want %s", formula, got.TeX, shown, want)
		}
	}
}

func TestMendSurroundings(t *testing.T) {
	for comment, want := range map[string]string{
		`see [the $'f'$ and $'g'$](u "t"), [this](v)`: `see the $'f'$ and $'g'$ [↗](u "t"), [this](v)`,
		"[a [b] $'f'$][r]\n\n[r]: u":                  "a [b] $'f'$ [↗][r]\n\n[r]: u",
		"*not* _if $'f'$ is_, ***$'g'$***":            "*not* if $'f'$ is, **$'g'$**",
		"*a $'f'$ ~~b~~*是, c*~~d~~ $'g'$*":            "a $'f'$ ~~b~~是, c~~d~~ $'g'$",
		"*so $'f'$ ∎*b":                               "so $'f'$ ∎b",
		"*a _b $'f'$_ c*":                             "a b $'f'$ c",
		"[$'a'$,$'b'$]x$'c'$$'d'$2":                   "[ $'a'$, $'b'$]x $'c'$ $'d'$ 2",
	} {
		if got := MendSurroundings(ticks(comment)); got != ticks(want) {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func FuzzMendSurroundings(f *testing.F) {
	for _, comment := range []string{`see [the $'f'$](u "t")`, "*a _b $'f'$_ c*", "[$'a'$,$'b'$]x$'c'$$'d'$2", "- $'a'$\n  '''math\n  b\n  '''", "[![$'a'$](u)][r]\n\n[r]: u"} {
		f.Add(ticks(comment))
	}
	// Mending moves marks and adds spaces, and leaves the writer's words as they are.
	letters := func(text string) string {
		return strings.NewReplacer(" ", "", "*", "", "_", "", "[", "", "↗", "").Replace(text)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		if got := MendSurroundings(comment); letters(got) != letters(comment) {
			t.Errorf("%q became %q", comment, got)
		}
	})
}

func FuzzRespell(f *testing.F) {
	for _, formula := range []string{`\operatorname*{lim}_{i<j}`, `\unicode{x2A33}&lt;`, `\begin{align}a\tag{1}\end{align}`, `\DeclareMathOperator{\rk}{rk}\rk`} {
		f.Add(formula, true, false)
		f.Add(formula, true, true)
	}
	f.Fuzz(func(t *testing.T, formula string, fenced, inMixedList bool) {
		once, shown := Respell(Formula{TeX: formula, Fenced: fenced, InMixedList: inMixedList})
		if twice, _ := Respell(once); shown && twice != once {
			t.Errorf("%q became %q, and then %q", formula, once.TeX, twice.TeX)
		}
	})
}
