package blocks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const (
	leaves = `Every finite tree with at least one edge has at least two vertices of degree one.`
	edges  = `A tree with $n$ vertices has exactly $n-1$ edges, whatever its shape may be, for each $n \ge 1$.`
)

// box returns a statement or a proof. The id and the title may be empty.
func box(kind, id, title, text string) string {
	if id != "" {
		id = fmt.Sprintf(` id=%q`, id)
	}
	if title != "" {
		title = "<b>" + title + ".</b> "
	}
	return fmt.Sprintf(`<div class=%q%s><p>%s%s</p></div>`, kind, id, title, text)
}

func link(href, text string) string { return fmt.Sprintf(`<a href=%q>%s</a>`, href, text) }

// proofGraph has a folder for each node, with its statement, its proof and a graph with a panel.
func proofGraph(t testing.TB) *blocks.Index {
	t.Helper()
	const goal = "Which graphs are trees, and how can one tell that from the number of their edges?"
	return site(t, nil,
		"words/leaf.html", `<h1>def:leaf</h1>`+box("definition", "", "Definition", "A <em>leaf</em> has degree one."),
		"L1/index.html", box("question", "", "Question", goal)+box("lemma", "", "Lemma", leaves),
		"L1/node.html", `<h1>L1 — Trees have leaves</h1>`+box("lemma", "", "Lemma", leaves),
		"L1/proof.html", `<h1>L1 — write-up</h1>`+box("lemma", "", "Lemma", strings.Replace(leaves, "finite ", "", 1))+box("proof", "", "Proof", "Take a longest path."),
		"L1/reports/r1.html", `<h1>Report</h1><p>It is fine.</p>`,
		"L1/L2/index.html", `<h1>The graph</h1><script src="graph.js"></script>`,
		"L1/L2/node.html", `<h1>L2 — Counting edges</h1>`+box("lemma", "", "Lemma", edges),
		"L1/L2/proof.html", `<h1>L2 — write-up</h1>`+box("lemma", "", "Lemma", edges)+`<div class="proof"><h2>Proof</h2>`+
			box("step", "", "Step 1", "Take a "+link("../../words/leaf.html", "leaf")+".")+
			box("step", "", "Step 2", "By Fact "+link("../index.html", "L1")+", see "+link("../reports/r1.html", "the report")+" and "+link("index.html", "the graph")+".")+`</div>`,
	)
}

// described returns the name of each block that is no section, with the home of a copy.
func described(x *blocks.Index) map[string]string {
	all := map[string]string{}
	for b := range x.All() {
		switch {
		case b.IsSection():
		case b.Differs:
			all[b.Key] = "differs from " + b.SameAs
		case b.SameAs != "":
			all[b.Key] = "same as " + b.SameAs
		default:
			all[b.Key] = b.Name
		}
	}
	return all
}

func TestAProofGraph(t *testing.T) {
	x := proofGraph(t)
	want := map[string]string{
		"w/words/leaf/definition-1": "def:leaf",
		"w/L1/question-1":           "Question in L1/index.html",
		"w/L1/lemma-1":              "same as w/L1/node/lemma-1",
		"w/L1/node/lemma-1":         "L1: Trees have leaves",
		"w/L1/proof/lemma-1":        "differs from w/L1/node/lemma-1",
		"w/L1/proof/lemma-1.proof":  "Proof of L1",
		"w/L1/L2/node/lemma-1":      "L2: Counting edges",
		"w/L1/L2/proof/lemma-1":     "same as w/L1/L2/node/lemma-1",

		"w/L1/L2/proof/lemma-1.proof": "Proof of L2",
		"w/L1/L2/proof/step-1":        "Step 1 of L2",
		"w/L1/L2/proof/step-2":        "Step 2 of L2",
	}
	if diff := cmp.Diff(want, described(x)); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(x.Block("w/L1/L2/proof/lemma-1.proof").Cites); got != "[w/L1/L2/node/lemma-1 w/L1/node/lemma-1 w/words/leaf/definition-1]" {
		t.Errorf("the proof cites %s", got)
	}
	var together []string
	for _, p := range x.PagesWith(x.Block("w/L1/proof/lemma-1.proof")) {
		together = append(together, p.Path)
	}
	if got := fmt.Sprint(together); got != "[L1/index.html L1/node.html L1/proof.html L1/reports/r1.html]" {
		t.Errorf("the pages of L1 are %s", got)
	}
}

func TestLookupTakesWhatPeopleKnowABlockBy(t *testing.T) {
	graph := proofGraph(t)
	book := site(t, nil,
		"a.html", box("theorem", "thm:odd", "Theorem 5.1 (Lévy’s sums)", leaves)+box("proof", "", "Proof", "Clear.")+box("lemma", "a", "Lemma 1", "One.")+box("lemma", "", "Lemma 2", "Two."),
		"b.html", box("theorem", "b", "Theorem 25.1", edges)+box("lemma", "c", "Lemma 1", "Three."))
	for _, c := range []struct {
		x          *blocks.Index
		text, want string
	}{
		{graph, "L1", "w/L1/node/lemma-1"},
		{graph, "fact l1", "w/L1/node/lemma-1"},
		{graph, "trees have leaves", "w/L1/node/lemma-1"},
		{graph, "w/L1/lemma-1", "w/L1/node/lemma-1"},
		{graph, "def:leaf", "w/words/leaf/definition-1"},
		{graph, "leaf", "w/words/leaf/definition-1"},
		{graph, "Step 2 of L2", "w/L1/L2/proof/step-2"},
		{graph, "https://example.org/site/L1/L2/", "w/L1/L2/node/lemma-1"},
		{graph, "L1/L2/index.html#L1", "w/L1/node/lemma-1"},
		{book, "thm. 5.1", "w/thm:odd"},
		{book, "levy's sums", "w/thm:odd"},
		{book, "thm:odd", "w/thm:odd"},
		{book, "proof of theorem 5.1", "w/thm:odd.proof"},
		{book, "a.html#thm:odd", "w/thm:odd"},
		{book, book.Block("w/a/lemma-2").Link(), "w/a/lemma-2"},
		{book, strings.Replace(book.Block("w/a/lemma-2").Link(), "lemma-2", "lemma-7", 1), "w/a/lemma-2"},
		{book, "Lemma 1", "Lemma 1 fits 2 blocks; give one of their keys: w/a Lemma 1 in a.html w/c Lemma 1 in b.html"},
		{book, "Theorm 25.1", "there is no block Theorm 25.1; `cg site blocks` lists the keys. The nearest are: w/b Theorem 25.1 w/thm:odd Theorem 5.1 (Lévy’s sums)"},
		{book, "", "the name of the block is empty; give its key, its name or its address; `cg site blocks` lists them"},
	} {
		var got string
		if b, err := c.x.Lookup(c.text); err != nil {
			d := diag.From(err)[0]
			got = strings.Join(strings.Fields(d.Message+"; "+d.Fix), " ")
		} else {
			got = b.Key
		}
		if got != c.want {
			t.Errorf("%q gives %s\nwant %s", c.text, got, c.want)
		}
	}
	if nearest := book.Nearest("Theorem 5.1", 1); nearest[0].Key != "w/thm:odd" {
		t.Errorf("the nearest is %s", nearest[0].Key)
	}
}

func TestCopies(t *testing.T) {
	const short = "The map is injective."
	lemma := func(title, text string) string { return box("lemma", "", title, text) }
	trivial := box("proof", "", "Proof", "Clear.")
	for name, c := range map[string]struct {
		pages []string
		want  string // each copy, with its home after = or, if it differs, after ~
	}{
		"a print page, with a short lemma and a short proof": {
			[]string{"trees.html", lemma("Lemma 1", leaves) + trivial + lemma("Lemma 2", short), "print.html", lemma("Lemma 1", leaves) + trivial + lemma("Lemma 2", short)},
			"print/lemma-1=trees/lemma-1 print/lemma-1.proof=trees/lemma-1.proof print/lemma-2=trees/lemma-2",
		},
		"a talk with its own numbers": {
			[]string{"a-talk.html", box("theorem", "", "Theorem A", leaves), "trees.html", lemma("Lemma 1 (Leaves)", leaves) + trivial},
			"a-talk/theorem-A=trees/lemma-1",
		},
		"two lemmas with one short text": {[]string{"a.html", lemma("Lemma 1", short) + trivial, "b.html", lemma("Lemma 1", short) + trivial}, ""},
		"one proof of two lemmas":        {[]string{"a.html", lemma("Lemma 1", "One.") + box("proof", "", "Proof", edges) + lemma("Lemma 2", "Two.") + box("proof", "", "Proof", edges)}, ""},
		"one text under two numbers":     {[]string{"a.html", box("exercise", "", "Exercise 1", leaves) + box("exercise", "", "Exercise 2", leaves)}, ""},
		"one short text with two proofs, below one setting": {
			[]string{
				"a.html", box("notation", "", "", edges) + lemma("Lemma", short) + box("proof", "", "Proof", "Count."),
				"b.html", box("notation", "", "", edges) + lemma("Lemma", short) + box("proof", "", "Proof", "Cancel."),
			},
			"b/notation-1=a/notation-1",
		},
		"two sheets whose first lemmas read the same": {
			[]string{
				"a.html", lemma("Lemma 1", short+" Its image is closed and bounded.") + box("proof", "", "Proof", "Count."),
				"b.html", lemma("Lemma 1", short+" Its image is closed and bounded.") + box("proof", "", "Proof", "Cancel."),
			}, "",
		},
		"one short text below a setting that all pages repeat": {
			[]string{
				"a.html", box("notation", "", "", edges) + lemma("Lemma", short),
				"b.html", box("notation", "", "", edges) + lemma("Lemma", short),
				"c.html", box("notation", "n", "", edges) + lemma("Lemma", "The map is onto."),
			},
			"a/notation-1=n b/notation-1=n",
		},
		"a page that recalls a lemma, and states one of its own": {
			[]string{"a.html", lemma("Lemma 1", leaves) + lemma("Lemma 2", edges), "trees.html", lemma("Lemma 1", leaves) + trivial},
			"a/lemma-1=trees/lemma-1",
		},
		"sheets that are much alike": {
			[]string{"s/1.html", lemma("Lemma 1", leaves) + trivial, "s/2.html", lemma("Lemma 1", strings.Replace(leaves, "two", "three", 1)) + trivial}, "",
		},
		"one text about two lemmas": {
			[]string{
				"a.html", box("lemma", "a", "Lemma 1", "One.") + box("corollary", "", "Corollary", "By "+link("#a", "Lemma 1")+": "+leaves),
				"b.html", box("lemma", "b", "Lemma 2", "Two.") + box("corollary", "", "Corollary", "By "+link("#b", "Lemma 2")+": "+leaves),
			}, "",
		},
		"versions side by side": {
			[]string{
				"dev/a.html", lemma("Lemma 1", leaves) + lemma("Lemma 2", edges),
				"v0.10/a.html", lemma("Lemma 1", leaves) + lemma("Lemma 2", strings.Replace(edges, "n-1", "n+1", 1)),
				"v0.9/a.html", lemma("Lemma 1", leaves),
			},
			"dev/a/lemma-1=v0.10/a/lemma-1 v0.9/a/lemma-1=v0.10/a/lemma-1",
		},
		"a drifted copy under a heading that links to its home": {
			[]string{"a.html", `<h2 id="s">` + link("b.html", "Leaves") + `</h2>` + lemma("Lemma", leaves+" So it is."), "b.html", lemma("Lemma", leaves)},
			"a/lemma-1~b/lemma-1",
		},
		"an abridged copy, with other words for a label": {
			[]string{
				"a.html", `<h2 id="s">` + link("b.html", "Leaves") + `</h2>` + lemma("Lemma", leaves+" See "+link("c.html", "what a leaf is")),
				"b.html", `<div class="lemma"><p><b>Lemma.</b> ` + leaves + " See " + link("c.html", "def:leaf") + `</p><ul><li><b>status:</b> proved</li></ul></div>`,
				"c.html", box("definition", "", "Definition", "A leaf is an end."),
			},
			"a/lemma-1=b/lemma-1",
		},
		"a panel beside the statement's own page, each with a claim": {
			[]string{
				"L1/index.html", `<h1>L1: Leaves</h1>` + lemma("Lemma", leaves) + box("example", "", "Example", edges),
				"L1/node.html", `<h1>L1: Leaves</h1>` + box("lemma", "s", "Lemma", leaves) + box("example", "", "Example", edges),
				"other.html", `<p>See ` + link("L1/index.html", "L1") + `.</p>`,
			},
			"L1/lemma-1=s L1/example-1=L1/node/example-1",
		},
		"fields that stand below the box at home": {
			[]string{
				"a.html", `<h2 id="s">` + link("c.html", "Leaves") + `</h2><div class="lemma"><p><b>Lemma.</b> ` + leaves + `</p><ul><li><b>needs:</b> an edge</li></ul></div>`,
				"b.html", `<h2 id="t">` + link("c.html", "Leaves") + `</h2><div class="lemma"><p><b>Lemma.</b> ` + leaves + `</p><ul><li><b>needs:</b> an</li></ul></div>`,
				"c.html", lemma("Lemma", leaves) + `<ul><li><b>status:</b> proved</li><li><b>needs:</b> an edge</li></ul>`,
			},
			"a/lemma-1=c/lemma-1 b/lemma-1~c/lemma-1",
		},
		"said by hand": {
			[]string{
				"a.html", `<div class="lemma" id="a" data-cg-same-as="z">` + short + `</div><div class="lemma" id="b" data-cg-same-as="w/z">Other words.</div>`,
				"b.html", box("lemma", "z", "", short),
				"c.html", box("lemma", "c", "", leaves), "d.html", `<div class="lemma" id="d" data-cg-same-as="d">` + leaves + `</div>`,
			},
			"a=z b~z",
		},
		"said by hand in a ring": {
			[]string{"a.html", `<div class="lemma" id="a" data-cg-same-as="b">One.</div><div class="lemma" id="b" data-cg-same-as="a">One.</div>`},
			"b=a",
		},
	} {
		var got []string
		for b := range site(t, nil, c.pages...).All() {
			if b.SameAs != "" && !b.IsSection() {
				got = append(got, b.Key[2:]+map[bool]string{false: "=", true: "~"}[b.Differs]+b.SameAs[2:])
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestThousandsOfCopiesHaveOneHome(t *testing.T) {
	const count = 3000
	x := site(t, nil, "print.html", strings.Repeat(box("lemma", "", "Lemma", leaves), count), "trees.html", box("lemma", "l", "Lemma", leaves))
	if got := len(x.Copies(x.Block("w/l"))); got != count {
		t.Errorf("it has %d copies", got)
	}
}

func TestWhatALinkOrAListCites(t *testing.T) {
	targets := []string{
		"def.html", box("definition", "def", "Definition", "A leaf is an end."),
		"one.html", `<h1>L1: Leaves</h1>` + box("question", "q", "", "Is there one?") + box("lemma", "one", "", leaves),
		"prose.html", `<h1>Paths</h1><p>They are short.</p><h2 id="ends">Ends</h2><p>A path has two.</p><h2>Loops</h2><p>It has none.</p>`,
		"graph.html", `<h1>The graph</h1><script src="graph.js"></script>`,
		"chapter.html", `<h1>Trees</h1><h2 id="more">More</h2>` + box("lemma", "two", "Lemma 2", edges) + box("lemma", "three", "Lemma 3", "Three."),
	}
	uses := func(href string) string { return `<ul><li><b>Uses:</b> ` + link(href, "this") + `</li></ul>` }
	theorem, proof := box("theorem", "t", "Theorem", "So."), box("proof", "", "Proof", "Clear.")
	proofWith := func(text string) string { return theorem + box("proof", "", "Proof", text) }
	for _, c := range []struct{ body, want, warning string }{
		{proofWith("By " + link("one.html", "that")), "t.proof>one", ""},
		{proofWith("By " + link("chapter.html", "Lemma 3")), "t.proof>three", ""},
		{proofWith("By " + link("chapter.html#more", "Lemma 2")), "t.proof>two", ""},
		{proofWith("See " + link("chapter.html", "the chapter")), "", ""},
		{proofWith(`\[a \overset{\href{chapter.html\#two}{L}}{=} b\]`), "t.proof>two", ""},
		{proofWith("By " + link("graph.html#L1", "that")), "t.proof>one", ""},
		{proofWith("By " + link("graph.html", "L1")), "t.proof>one", ""},
		{theorem + `<div class="proof" data-cg-uses="L1">Clear.</div>`, "t.proof>one", ""},
		{proofWith("By " + link("chapter.html", "Lemma 9")), "", `the link "Lemma 9" leads to chapter.html`},
		{uses("one.html") + theorem + proof, "t.proof>one", ""},
		{theorem + uses("one.html"), "t>one", ""},
		{`<h1>A chapter</h1>` + uses("chapter.html") + `<p>It has no statement.</p>`, "", ""},
		{theorem + uses("prose.html#ends"), "t>prose/ends", ""},
		{theorem + `<p><b>Uses:</b> ` + link("prose.html", "loops") + `</p>`, "t>prose/loops", ""},
		{theorem + uses("prose.html"), "", `the link "this" leads to prose.html`},
		{theorem + uses("chapter.html#more"), "", `the link "this" leads to chapter.html#more`},
		{proofWith("See " + link("prose.html#ends", "Ends")), "", ""},
		{theorem + uses("chapter.html"), "", `the link "this" leads to chapter.html`},
		{`<div class="theorem" id="t">So.` + uses("def.html") + uses("one.html") + `</div>` + proof, "t>def t.proof>one", ""},
		{`<div class="theorem" id="t">So.<ul><li><b>Used by:</b> ` + link("one.html", "L1") + `</li></ul></div>`, "", ""},
		{theorem + `<div class="proof" data-cg-uses="w/two three">Clear.</div>`, "t.proof>three t.proof>two", ""},
		{theorem + `<div class="proof" data-cg-uses="tree">Clear.</div>`, "", "data-cg-uses names tree, which is no block"},
		{`<div class="lemma" id="a" data-cg-uses="b a">A.</div><div class="lemma" id="b" data-cg-uses="a">B.</div>`, "a>b b>a", ""},
	} {
		x := site(t, nil, append(targets[:len(targets):len(targets)], "p.html", c.body)...)
		var got []string
		for _, b := range x.Page("p.html").Blocks {
			for _, key := range b.Cites {
				got = append(got, b.Key[2:]+">"+key[2:])
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s\ncites %q, want %q", c.body, got, c.want)
		}
		warnings := x.CitationWarnings()
		if len(warnings) != min(len(c.warning), 1) || len(warnings) > 0 && !strings.HasPrefix(warnings[0].Message, c.warning) {
			t.Errorf("%s\nwarns %v, want %q", c.body, warnings, c.warning)
		}
	}
}

func TestABareTitleIsLentAName(t *testing.T) {
	x := site(t, nil, "p.html", `<h1>Trees</h1><h2 id="s">Ends</h2>`+
		box("definition", "", "Definition", "A <em>leaf</em> is an end.")+box("lemma", "lem-path", "Lemma", "Paths end.")+
		box("theorem", "", "Theorem", "One.")+box("theorem", "", "Theorem", "Two.")+box("proof", "", "Beweis", "Klar."))
	var got []string
	for b := range x.All() {
		if !b.IsSection() {
			got = append(got, b.Name)
		}
	}
	want := []string{"Definition (leaf)", "Lemma (lem-path)", "Theorem in Ends", "Theorem in Ends (2)", "Beweis (Theorem in Ends (2))"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDriftedCopiesGetOneWarningForEachStatement(t *testing.T) {
	drifted := `<div class="lemma" data-cg-same-as="l">Trees have no leaves.</div>`
	x := site(t, nil, "a.html", drifted, "b.html", drifted, "trees.html", box("lemma", "l", "Lemma 1", leaves))
	warnings := x.CitationWarnings()
	if len(warnings) != 1 || warnings[0].File != "a.html" || !strings.HasPrefix(warnings[0].Message, "2 copies of Lemma 1") {
		t.Errorf("got %v", warnings)
	}
}

func TestTheWarningOfADriftedCopySaysWhereItDiffers(t *testing.T) {
	for text, want := range map[string]string{
		"A tree has no leaves.":                          "it has “no leaves.” for “two leaves. So has a path.”",
		"A tree has two leaves.":                         "it lacks “So has a path.”",
		"A tree has two leaves. So has a path. Or more.": "it adds “Or more.”",
	} {
		x := site(t, nil, "a.html", `<div class="lemma" data-cg-same-as="l">`+text+`</div>`,
			"trees.html", box("lemma", "l", "Lemma 1", "A tree has two leaves. So has a path."))
		if warnings := x.CitationWarnings(); len(warnings) != 1 || !strings.HasPrefix(warnings[0].Fix, want) {
			t.Errorf("for %q got %+v, want %s", text, warnings, want)
		}
	}
}

func TestEachOfThousandsOfUnknownUsesIsReported(t *testing.T) {
	const count = 3000
	var body strings.Builder
	for i := range count {
		fmt.Fprintf(&body, `<div class="lemma" id="lem-%d" data-cg-uses="lemm-%[1]d">It is %[1]d.</div>`, i)
	}
	warnings := site(t, nil, "p.html", body.String()).CitationWarnings()
	if len(warnings) != count || !strings.Contains(warnings[0].Fix, "w/lem-0") {
		t.Errorf("there are %d warnings, and the first is %v", len(warnings), warnings[0])
	}
}

func TestAPageThatIsAStatementCitesWhatItLists(t *testing.T) {
	x := site(t, nil, "paths.html", box("lemma", "paths", "Lemma", "A finite graph has a longest path."),
		"leaf.html", `<h1>Trees have leaves</h1><h2>Depends on</h2><ul><li>`+link("paths.html", "Longest paths")+`</li></ul><p>`+leaves+`</p><h2>Proof</h2><p>Take an end.</p>`)
	statement, err := x.Lookup("leaf.html")
	cgtest.Must(t, err)
	proof, err := x.Lookup("Proof of Trees have leaves")
	cgtest.Must(t, err)
	if statement.Name != "Trees have leaves" || len(statement.Cites) > 0 || fmt.Sprint(proof.Cites) != "[w/paths]" {
		t.Errorf("%s cites %v, and its proof %v", statement.Name, statement.Cites, proof.Cites)
	}
}

func TestAPublishedIndexKeepsNamesAndCopies(t *testing.T) {
	x := proofGraph(t)
	var pages []*blocks.Page
	for _, p := range x.Pages() {
		data, err := x.MarshalIndex(p, blocks.ScriptSettings{})
		cgtest.Must(t, err)
		read, err := blocks.UnmarshalIndex(data)
		cgtest.Must(t, err)
		pages = append(pages, read)
	}
	published := blocks.PublishedIndex(pages, nil)
	if diff := cmp.Diff(described(x), described(published)); diff != "" {
		t.Error(diff)
	}
	if copies := published.Copies(published.Block("w/L1/node/lemma-1")); len(copies) != 2 {
		t.Errorf("L1 has %d copies", len(copies))
	}
}

func TestAProofIsNamedAfterANumberInBrackets(t *testing.T) {
	x := site(t, nil, "p.html", box("lemma", "l", "[12] Lemma", leaves)+box("proof", "", "Proof", "Clear."))
	if got := x.Block("w/l.proof").Name; got != "Proof of 12 Lemma" {
		t.Errorf("it is named %q", got)
	}
}
