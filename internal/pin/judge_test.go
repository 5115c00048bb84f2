package pin_test

import (
	"fmt"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

func stated(kind, id, title, text string) string {
	return fmt.Sprintf(`<div class=%q id=%q><p><b>%s.</b> %s</p></div>`, kind, id, title, text)
}

var (
	girth    = stated("definition", "def-girth", "Definition 1", `The <em>girth</em> of a graph is the length of a shortest cycle in \(\G\).`)
	chapters = []string{
		`<div hidden>\(\def\F{\mathbb{Q}} \newcommand{\K}{\F} \def\G{G} \def\idle{0}\)</div>` + girth +
			stated("definition", "def-set", "Definition 2", `A <em>set</em> is a collection.`) +
			stated("lemma", "lem-sum", "Lemma 3", `Over \(\K\), \begin{align} s &= a+b \label{sum} \\ d &= a-b \label{difference} \end{align}`) +
			`<p>Let <span id="eq-step">\[ t = s/2 \tag{4} \]</span> and <span id="eq-other">\[ u = t^2 \tag{5} \]</span></p>` +
			stated("lemma", "lem-cite", "Lemma 4", `By <a href="#lem-sum">Lemma 3</a> all is well.`) +
			stated("lemma", "lem-ref", "Lemma 5", `The left side of \eqref{sum} is even.`) +
			stated("example", "ex-star", "Example 6", `Count the rays. <span data-src="star.svg?v=1"></span>`),
		stated("theorem", "thm-girth", "Theorem 7", `The girths of this set of graphs grow.`) +
			stated("theorem", "thm-link", "Theorem 8", `The limit of <a href="1.html#eq-step">(4)</a> is zero.`) +
			stated("theorem", "thm-far", "Theorem 9", `By <a href="1.html#lem-cite">Lemma 4</a> and <a href="#thm-girth">Theorem 7</a> we are done.`),
	}
)

func TestAMarkSeesAllThatABlockUses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, key string
		edits     []string
		want      string // why the note is upstream; "" if it is current
	}{
		{"a macro", "lem-sum", []string{`{\K}{\F}`, `{\K}{\mathbb{Z}}`}, `the macro \K changed`},
		{"a macro in a macro", "lem-sum", []string{`{Q}`, `{R}`}, `the macro \F changed`},
		{"a macro that goes", "lem-sum", []string{`\def\F{\mathbb{Q}}`, ``}, `the macro \F is gone`},
		{"a macro's layout", "lem-sum", []string{`\newcommand{\K}{\F}`, `\def \K { \F }`}, ""},
		{"another macro", "lem-sum", []string{`\idle{0}`, `\idle{1}`}, ""},
		{"a macro redefined further down", "lem-sum", []string{`Count the rays.`, `\(\def\K{x}\)`}, ""},
		{"a macro behind two citations", "thm-far", []string{`{Q}`, `{R}`}, `the macro \F changed, by way of Lemma 4 → Lemma 3`},
		{"a block behind a citation", "thm-far", []string{`Over`, `Only over`}, `Lemma 3 changed, by way of Lemma 4`},
		{"a block that goes", "lem-cite", []string{`class="lemma" id="lem-sum"><p><b>Lemma 3.</b>`, `><p>`}, `Lemma 3 is gone`},

		{"a link to another block", "lem-cite", []string{`#lem-sum`, `#lem-ref`}, `the reference to Lemma 3 changed`},

		{"a labelled equation", "lem-ref", []string{`a+b`, `a+2b`}, `the equation sum in Lemma 3 changed`},
		{"a reference to another row", "lem-ref", []string{`\eqref{sum}`, `\eqref{difference}`}, `the reference to the equation sum in Lemma 3 changed`},
		{"a macro beside the equation", "lem-ref", []string{`{Q}`, `{R}`}, ""},
		{"a new label", "lem-ref", []string{`{sum}`, `{eq:sum}`}, ""},
		{"an equation outside any block", "thm-link", []string{`s/2`, `2s`}, `equation (4) changed`},
		{"a link to another equation", "thm-link", []string{`1.html#eq-step`, `1.html#eq-other`}, `the reference to equation (4) changed`},
		{"an equation that goes", "thm-link", []string{`<span id="eq-step">`, `<span>`}, `equation (4) is gone`},
		{"a new number and id", "thm-link", []string{`eq-step`, `eq-7`, `\tag{4}`, `, \tag{7}`, `(4)`, `(7)`}, ""},

		{"a figure", "ex-star", []string{`star.svg`, `path.svg`}, `the figure path.svg changed`},
		{"a figure's query", "ex-star", []string{`v=1`, `v=2`}, ""},

		{"a term", "thm-girth", []string{`shortest`, `longest`}, `Definition 1 changed, by way of the term “girth”`},
		{"a term's formula", "thm-girth", []string{`in \(\G\)`, `in \(H\)`}, `Definition 1 changed, by way of the term “girth”`},
		{"a term that goes", "thm-girth", []string{girth, ``}, `Definition 1 is gone, by way of the term “girth”`},
		{"a definition that drops its term", "thm-girth", []string{`<em>girth</em>`, `<em>waist</em>`}, `Definition 1 changed, by way of the term “girth”`},
		{"a term's punctuation, case and number", "thm-girth", []string{`a graph is`, `a Graph,  is`, `Definition 1`, `Definition 2`, `def-girth`, `def-2`}, ""},
		{"a term behind a citation", "thm-far", []string{`shortest`, `longest`}, ""},
		{"an everyday word", "thm-girth", []string{`collection`, `class`}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			before, n := graphs(t, chapters), notes.Note{Text: "x"}
			n.Pin = before.Pin(before.Block("w/" + c.key))
			placed := notes.Place(graphs(t, chapters, c.edits...), []notes.Note{n})[0]
			got := placed.Why()
			if placed.Stale == pin.Current {
				got = ""
			}
			if got != c.want {
				t.Errorf("the note is %s: %q, want %q", placed.Stale, got, c.want)
			}
			if again := notes.Place(before, []notes.Note{placed})[0]; again.Stale != pin.Current {
				t.Errorf("with the edit undone it is %s", again.Stale)
			}
		})
	}
}

func TestANoteWithoutPinsOfUsesGainsThemWhenItIsCurrent(t *testing.T) {
	t.Parallel()
	before := graphs(t, chapters)
	old := notes.Note{Pin: pin.Known("w/lem-sum", before.Block("w/lem-sum").Hash), ID: "n"}
	if n := notes.Place(graphs(t, chapters, "Over", "Only over"), []notes.Note{old})[0]; n.RestsOn != nil {
		t.Errorf("a changed note gained %v", n.RestsOn)
	}
	gained := notes.Place(before, []notes.Note{old})
	if _, edited, _ := notes.Difference([]notes.Note{old}, gained); gained[0].Stale != pin.Current || edited != nil {
		t.Errorf("it is %s, and these count as edited: %v", gained[0].Stale, edited)
	}
	merged, conflicts := notes.Merge([]notes.Note{old}, gained, []notes.Note{old}, notes.Neither)
	if n := notes.Place(graphs(t, chapters, "{Q}", "{R}"), merged)[0]; n.Stale != pin.Upstream || conflicts != nil {
		t.Errorf("after a merge and an edit of its macro it is %s, with the conflicts %v", n.Stale, conflicts)
	}
}

func TestTheSubjectOfAWholeBookMarksNothing(t *testing.T) {
	t.Parallel()
	text := stated("definition", "def-a", "Definition", `A <em>matroid</em> is nice, and its <em>flat</em> is closed.`)
	for i := range 200 {
		text += stated("lemma", fmt.Sprint("lem-", i), "Lemma", fmt.Sprintf("Matroids of rank %d %s.", i, map[bool]string{true: "have flats", false: "exist"}[i%20 == 0]))
	}
	before := graphs(t, []string{text})
	list := make([]notes.Note, 200)
	for i := range list {
		list[i].Pin = before.Pin(before.Block(fmt.Sprint("w/lem-", i)))
	}
	for i, n := range notes.Place(graphs(t, []string{text}, "nice", "odd"), list) {
		if marked := n.Stale == pin.Upstream; marked != (i%20 == 0) {
			t.Errorf("%s is %s", n.Key, n.Stale)
		}
	}
}

func TestAMarkNamesWhatChangedThoughCountersShift(t *testing.T) {
	t.Parallel()
	const (
		older = `The <em>rank</em> of a matrix counts its independent columns.`
		newer = `The <em>rank</em> of a free module is the size of any basis that it has.`
	)
	page := func(texts ...string) (body string) {
		for i, text := range texts {
			body += stated("definition", fmt.Sprint("d", i+1), fmt.Sprint("Definition ", i+1), text)
		}
		return body
	}
	citing := func(numbers ...int) string {
		text := "Rank is additive by"
		for _, number := range numbers {
			text += fmt.Sprintf(` <a href="#d%d">Definition %[1]d</a>`, number)
		}
		return stated("theorem", "thm", "Theorem", text)
	}
	for _, c := range []struct{ name, before, after, want string }{
		{"two cited blocks are edited", page(units, primes) + citing(1, 2), page(fields, unitsToo, primes+" Always.") + citing(2, 3), "Definition 2 changed; Definition 3 changed"},
		{"a cited block goes, and the next has its id", page(units, primes) + citing(1), page(primes) + citing(1), "Definition 1 is gone"},
		{"a link is left behind", page(units) + citing(1), page(primes, units) + citing(1), "the reference to Definition 1 changed"},
		{"a definition goes, and an older one stays", page(older, newer) + citing(), page(older) + citing(), "Definition 2 is gone, by way of the term “rank”"},
		{"a definition is only renumbered", page(newer) + citing(), page(units, newer) + citing(), "it stands for today's text"},
	} {
		if got := notes.Place(siteOf(t, c.after), stored(t, pinned(t, c.before, "thm")))[0].Why(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
