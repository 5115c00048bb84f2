package notes_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/notes"
)

func TestFormulasAreFoundAsTheSitesRendererFindsThem(t *testing.T) {
	for text, want := range map[string]string{
		`$ x \in \R $, ($q$ is fixed)`:        `x \in \R | q`,
		`$x $ and $ y$, the $ n $th, 设$ G $是`: `x | y | n | G`,
		"$5 or $6, $ 5 or $ 6":                "",
		"5$ or 6$, and US$ 5 or US$ 6":        "",
		"$HOME and $PATH":                     "",
		"$5 for $x$, and a $ sign before $y$": "x | y",
		`$ 2 x $ and $2 \pi $.`:               `2 x | 2 \pi`,

		`So \begin{align*}a&=b\\&=c\end{align*} holds`:                `\begin{align*}a&=b\\&=c\end{align*}`,
		`\begin{array}{c}\begin{array}{c}a\end{array}\end{array} $b$`: `\begin{array}{c}\begin{array}{c}a\end{array}\end{array} | b`,
		`\begin{align} is left open, and $x$`:                         "x",
		`\begin{proof}By $x$.\end{proof}`:                             "x",
		"`\\begin{a}b\\end{a}`":                                       "",
		"> > $$\n> > a\n> > > b\n> > $$":                              "a > b",
	} {
		var got []string
		for _, s := range notes.Segments(text) {
			if s.IsFormula() {
				got = append(got, strings.Join(strings.Fields(s.TeX), " "))
			}
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
