package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

const (
	treesKey = "spherical/trees/trees"
	sections = `<div style="display:none">\(\newcommand{\Aut}{\operatorname{Aut}}\newcommand{\N}{\mathbb{N}}\)</div>
<h2 id="trees">Trees</h2>
<p>FIRST, a finite tree is connected, and has vertices in \(\N\). That is clear.</p>
<p>SECOND, the group \(\Aut(T)\) of a finite tree fixes a vertex or an edge. That is clear.</p>
<p>THIRD, every tree is bipartite, and its degrees are in \(\mathbb{N}\).</p>
<div class="lemma" id="lem-leaf"><b>Lemma 1.</b> Every forest has a leaf.</div>`
)

func withSections(t *testing.T) *project {
	return newProject(t, config.Publish).withPage(treesPage, sections)
}

// quoting opens a thread on a block with a quote.
func (p *project) quoting(key, quote string) int {
	return p.hub.Open("ann", "["+key+"]", "> "+strings.ReplaceAll(quote, "\n", "\r\n> ")+"\r\n\r\nWhy?")
}

// wantPassages checks, for each thread, the first word of the paragraph that its published note stands at.
func (p *project) wantPassages(want map[int]string) {
	p.T.Helper()
	type placed struct {
		Issue   int
		Passage string
	}
	got := map[int]string{}
	for _, list := range cgtest.Decoded[map[string][]placed](p.T, p.Git("-C", "public.git", "show", "gh-pages:notes.json")) {
		for _, n := range list {
			got[n.Issue], _, _ = strings.Cut(n.Passage, ",")
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.T.Errorf("the notes stand at %v, want %v", got, want)
	}
}

func TestANoteStandsAtTheParagraphThatItsReaderSelected(t *testing.T) {
	p := withSections(t)
	want := map[int]string{}
	for _, c := range []struct{ key, quote, at string }{
		{treesKey, "every tree is bip…", "THIRD"},
		{treesKey, "group $`\\mathop{\\mathrm{Aut}}\\nolimits(T)`$ of", "SECOND"},
		{treesKey, "an edge. That is clear.\nTHIRD, every", "SECOND"},
		{treesKey, "the group $`\\text{Aut}(T)\\prime`$ of a finite", "SECOND"},
		{treesKey, "SECOND, the group $`G`$ of a finite tree fixes a vertex or an edge. That is clear.^ 2\nSee Serre.", "SECOND"},
		{treesKey, "That is clear.", ""},
		{treesKey, "$`\\mathbb{N}`$", ""},
		{treesKey, "every tree is not bipartite", ""},
		{treesKey, "Every forest has a leaf.", ""},
		{leafLemma, "Every forest has a leaf.", ""},
		{leafLemma, "its degrees are in $`\\mathbb{N}`$.\nLemma 1. Every forest", ""},
	} {
		n := p.quoting(c.key, c.quote)
		p.hub.Comment(n, author, "/publish\n\nBecause.")
		want[n] = c.at
		if n%5 == 0 { // One poll would have to pause between so many writes.
			p.poll(time.Minute)
		}
	}
	n := p.quoting(treesKey, "a finite tree is connected")
	p.hub.Comment(n, "ann", "/publish")
	want[n] = "FIRST"
	p.poll(time.Minute)
	p.wantPassages(want)
}

func TestTheAuthorChoosesANotesParagraph(t *testing.T) {
	p := withSections(t)
	want := map[int]string{}
	publish := func(at string, args ...string) string {
		n := p.quoting(treesKey, "every tree is bipartite")
		want[n] = at
		return p.CG(append([]string{"note", "publish", "--text", fmt.Sprint("Answer ", n), fmt.Sprint(n)}, args...)...).Stderr
	}
	cgtest.Contains(t, publish("THIRD", fmt.Sprint(p.quoting(treesKey, "its degrees are"))), "paragraph with “THIRD")
	publish("", fmt.Sprint(p.quoting(treesKey, "fixes a vertex")))
	publish("FIRST", "--quote", "tree is connected")
	publish("", "--quote", "")
	publish("", "--erratum")
	for quote, cause := range map[string]string{"That is clear": "more than one paragraph", "planar": "does not have the words"} {
		cgtest.Contains(t, p.Exits(1, "note", "publish", "1", "--text", "Text.", "--quote", quote).Stderr, cause)
	}
	p.wantPassages(want)
}

func TestAQuoteThatWasChangedInTheFormPlacesNoNoteElsewhere(t *testing.T) {
	p := withSections(t)
	want := map[int]string{}
	for letters, at := range map[string]string{"everytreeisbipartiteandi": "THIRD", "fixesavertexoranedgeThat": "", "Thatisclear": ""} {
		footer := fmt.Sprintf("\n\n---\n[%s](%sspherical/trees.html?cg=00000000.%s.9.0#trees) · rev 2026-10-16", treesKey, siteURL, letters)
		n := p.hub.Open("ann", "["+treesKey+"]", "> every tree is bipartite\n\nWhy?"+footer)
		p.hub.Comment(n, author, "/publish\n\nBecause.")
		want[n] = at
	}
	p.poll(time.Minute)
	p.wantPassages(want)
}

func TestATrialIsBuiltRoundItsQuoteAsAReplyIs(t *testing.T) {
	var long strings.Builder
	for i := range 900 {
		fmt.Fprintf(&long, "<p>Paragraph %d says once more, and at some length, that a finite tree has a leaf at either end.</p>\n", i)
	}
	p := newProject(t, config.Publish).withPage(treesPage, `<h2 id="trees">Trees</h2>`+long.String())
	prompt := p.CG("bot", "try", treesKey, "> Paragraph 700 says once more\n\nWhy?", "--show-prompt").Stdout
	_, block, _ := strings.Cut(prompt, "\n<block-")
	block, _, _ = strings.Cut(block, "</block-")
	cgtest.Contains(t, block, "Paragraph 695 says", "Paragraph 705 says")
	cgtest.Lacks(t, block, "Paragraph 20 says")
}

func TestAfterAnEditAFewWordsPlaceNoNote(t *testing.T) {
	p := withSections(t)
	short := p.askFromChip(treesKey, "> finite\n\nMust the first one be?")
	long := p.askFromChip(treesKey, "> of a finite tree fixes a vertex or an edge\n\nWhy?")
	p.withPage(treesPage, strings.Replace(sections, "a finite tree is", "a tree is", 1))
	p.hub.Comment(short, author, "/publish\n\nNo.")
	p.hub.Comment(long, author, "/publish\n\nBecause.")
	p.poll(time.Minute)
	p.wantPassages(map[int]string{short: "", long: "SECOND"})
}
