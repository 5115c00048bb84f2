package depend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// chain has a proof that cites a lemma, which cites a definition, which uses a macro.
const chain = `<p hidden>$\def\K{\F}\def\F{k}$</p>
<div class="definition" id="def"><h4>Definition 1</h4> A <em>leaf</em> has degree one over $\K$.</div>
<div class="definition" id="twig"><h4>Definition 2</h4> A <em>twig</em> is thin.</div>
<div class="lemma" id="lem"><h4>Lemma 3</h4> By <a href="#def">this</a>, twigs end.</div>
<div class="proof">See <a href="#aside">that</a>.</div>
<div class="lemma" id="aside"><h4>Lemma 4</h4> Paths end.</div>
<div class="theorem" id="thm"><h4>Theorem 5</h4> Trees end.</div>
<div class="proof">By <a href="#lem">the lemma</a>.</div>`

func TestRestsOnGivesTheWayToEachThing(t *testing.T) {
	g := graphOf(t, map[string]string{"p.html": chain})
	list := slices.Collect(g.RestsOn(g.Block("w/thm.proof")))
	var got []string
	for _, d := range list {
		way := d.ID
		for i := d.Via; i >= 0; i = list[i].Via {
			way = list[i].Name + " > " + way
		}
		got = append(got, way)
	}
	// Neither the lemma's proof nor its term is passed on.
	want := []string{
		"statement:w/thm", "statement:w/lem", "Lemma 3 > statement:w/def",
		`Lemma 3 > Definition 1 > macro:\K`, `Lemma 3 > Definition 1 > the macro \K > macro:\F`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestReachIsTheReverseOfRestsOn(t *testing.T) {
	ring := `<div class="lemma" id="a">See <a href="#b">b</a> and <a href="p.html#lem">that</a>.</div><div class="lemma" id="b">See <a href="#a">a</a>.</div>`
	g := graphOf(t, map[string]string{"p.html": chain, "q.html": ring})
	want := map[*depend.Thing][]*blocks.Block{}
	for b := range g.All() {
		for d := range g.RestsOn(b) {
			want[d.Thing] = append(want[d.Thing], b)
		}
	}
	if len(want) != 9 {
		t.Errorf("blocks rest on %d things", len(want))
	}
	for thing, list := range want {
		reached := g.Reach(thing)
		if len(reached) != len(list) || slices.ContainsFunc(list, func(b *blocks.Block) bool { return reached[b] != thing }) {
			t.Errorf("%s reaches %d blocks, and %d rest on it", thing.ID, len(reached), len(list))
		}
		if !slices.Contains(g.WithHash(thing.Hash), thing) {
			t.Errorf("%s is not found by its hash", thing.ID)
		}
	}
}

func TestADigestCoversWhatIsBehindAThingAndNoKey(t *testing.T) {
	digest := func(old, edited string) string {
		g := graphOf(t, map[string]string{"p.html": strings.ReplaceAll(chain, old, edited)})
		return g.Digest(g.Of(g.Block("w/lem")))
	}
	for _, c := range []struct {
		old, edited string
		changes     bool
	}{
		{"degree one", "degree two", true},
		{`\F{k}`, `\F{K}`, true},
		{`def"`, `leaf"`, false},
		{"Definition 1", "Definition 7", false},
		{"Paths end", "Paths go on", false},
	} {
		if changed := digest(c.old, c.edited) != digest("", ""); changed != c.changes {
			t.Errorf("%+v: changed is %v", c, changed)
		}
	}
}

func TestATermKeepsItsHashThroughARenumbering(t *testing.T) {
	const page = `<div class="definition" id="tree"><b>Definition 1.</b> A <em>tree</em> has no cycle.</div>
<div class="definition" id="twig"><b>Definition 2.</b> A <em>twig</em> has at most 2 leaves, as in <a href="#tree">Definition 1</a>: \[ l \le k \tag{4} \]</div>`
	hash := func(pairs ...string) string {
		g := graphOf(t, map[string]string{"p.html": strings.NewReplacer(pairs...).Replace(page)})
		return g.Defined(g.Block("w/twig"))[0].Hash
	}
	if hash("Definition 1", "Definition 5", "Definition 2", "Definition 6", "{4}", "{9}") != hash() {
		t.Error("a renumbering changes the term")
	}
	if hash("most 2", "most 3") == hash() || hash(`\le`, `\ge`) == hash() {
		t.Error("an edit does not change the term")
	}
}

func TestAnEditOfAnEnvironmentReachesItsUsers(t *testing.T) {
	digest := func(open, shut string) string {
		preamble := fmt.Sprintf(`<p hidden>$\newenvironment{mat}{\left%s}{\right%s}$</p>`, open, shut)
		g := graphOf(t, map[string]string{"p.html": preamble + theorem(`So $\begin{mat}a\end{mat} = 1$.`)})
		return g.Digest(g.Of(g.Block("w/thm")))
	}
	if digest("(", ")") == digest("|", "|") || digest("(", ")") != digest("( ", " )") {
		t.Error("bars for brackets are an edit, and spaces are none")
	}
}

func TestPagesMayDefineAMacroDifferently(t *testing.T) {
	pages := map[string]string{}
	for i, field := range []string{"k", "k", "l"} {
		pages[fmt.Sprint(i, ".html")] = fmt.Sprintf(`<p hidden>$\def\K{\F}\def\F{%s}$</p><div class="lemma" id="l%d">$\K$</div>`, field, i)
	}
	g := graphOf(t, pages)
	macro := func(key string) *depend.Thing { return g.Direct(g.Block(key))[0] }
	if macro("w/l0") != macro("w/l1") || g.Digest(macro("w/l0")) == g.Digest(macro("w/l2")) || len(g.Users(macro("w/l0"))) != 2 {
		t.Error("a macro is one thing only where all that it reaches is the same")
	}
}

func TestAStretchOfABlockRestsOnWhatItNames(t *testing.T) {
	const first, second = `By <a href="p.html#lem">the lemma</a> and \eqref{e}.`, `Over $\K$, each leaf ends.`
	g := graphOf(t, map[string]string{"p.html": chain, "q.html": `$\def\K{k}$ $$x \label{e}$$<div class="lemma" id="q">So.</div><div class="proof"><p>` + first + `</p><p>` + second + `</p></div>`})
	text := g.Page("q.html").Text
	cut := strings.Index(text, "Over")
	for span, want := range map[blocks.Span]string{
		{Start: strings.Index(text, "By"), End: cut}: "statement:w/q statement:w/lem equation:q.html#e",
		{Start: cut, End: len(text)}:                 `statement:w/q macro:\K term:leaf@w/def`,
	} {
		var got []string
		for _, thing := range g.Within(g.Block("w/q.proof"), span) {
			got = append(got, thing.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q rests on %s", text[span.Start:span.End], got)
		}
	}
}

func TestWhatRestsOnAnUnreadPageWaitsForIt(t *testing.T) {
	read := graphOf(t, map[string]string{
		"p.html": chain,
		"q.html": `<div class="lemma" id="a">By <a href="p.html#new">this</a>.</div><div class="lemma" id="b">By <a href="#a">a</a>.</div><div class="lemma" id="c">So.</div>`,
	})
	g := depend.New(blocks.NewIndex([]*blocks.Page{read.Page("p.html").AsUnread(), read.Page("q.html").Clone()}, nil), nil)
	for key, want := range map[string]string{"w/lem": "p.html", "w/a": "p.html", "w/b": "p.html", "w/c": ""} {
		if got := g.WaitsFor(g.Block(key)); got != want {
			t.Errorf("%s waits for %q, want %q", key, got, want)
		}
	}
}
