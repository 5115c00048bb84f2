package compose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// newGraph has a folder for each lemma, with its statement, its proof, reports, and an index that shows the whole graph.
func newGraph(t *testing.T) *project {
	p := newProject(t)
	p.cfg.Workspaces[0].PageScoped = []string{"*"}
	page := func(path, title, body string) {
		p.Write("site/graph/"+path, fmt.Sprintf("<!doctype html><title>%s</title><h1>%[1]s</h1>%s", title, body))
	}
	node := func(label, title, claim, step string, reports ...string) {
		statement := `<div class="lemma"><b>Lemma.</b> ` + claim + `</div>`
		page(label+"/statement.html", label+" — "+title, statement)
		page(label+"/index.html", label+" — "+title, `<nav>…</nav>`+strings.Repeat("<p>CARDS of every node in the graph.</p>", 200))
		page(label+"/proof.html", label+" — proof", statement+`<div class="proof"><p><b>Step 1.</b> `+step+`</p></div>`)
		for i, report := range reports {
			page(fmt.Sprintf("%s/reviews/r%d.html", label, i+1), fmt.Sprintf("%s — review %d", label, i+1), "<p>"+report+"</p>")
		}
	}
	node("T1-a2-b3", "Forests are sparse", "Every forest on a finite set of vertices has FEWER edges than vertices.", "Remove a leaf, by INDUCTION.",
		"An objection: the EMPTY forest.", "The point of the first round is now MENDED.")
	node("T1-b3-a2", "Forests have two colours", "Every forest can be coloured with two COLOURS, so that no edge has one twice.",
		`By <a href="../T1-a2-b3/index.html">T1-a2-b3</a> some vertex is LONELY.`,
		"An objection, not settled: FOREIGN.", "The objection in r1 has been settled: FOREIGN.")
	p.Write("site/apart.html", cgtest.Page(`<div class="lemma" id="lem-apart"><b>Lemma.</b> UNRELATED</div>`))
	return p
}

func TestAPromptFollowsTheGraph(t *testing.T) {
	p := newGraph(t)
	pages := p.composer().pages
	keyOf := func(name string) string {
		b, err := pages.Lookup(name)
		cgtest.Must(t, err)
		return b.Key
	}
	for _, c := range []struct{ at, question, has, lacks string }{
		{"T1-a2-b3", "Has the objection in r1 been settled?", "EMPTY MENDED INDUCTION", "FOREIGN"},
		{"T1-a2-b3", "What is this lemma used for?", "LONELY", "FOREIGN UNRELATED"},
		{"Step 1 of T1-b3-a2", "Why?", "COLOURS", "INDUCTION EMPTY"},
		{"w/thm-main", "Is this T1-a2-b3?", "INDUCTION", "COLOURS"},
	} {
		prompt := p.prompt(at(keyOf(c.at), "ada: "+c.question))
		cgtest.Contains(t, prompt, strings.Fields(c.has)...)
		cgtest.Lacks(t, prompt, strings.Fields("CARDS "+c.lacks)...)
		if n := strings.Count(prompt, "FEWER"); n != 1 {
			t.Errorf("%s: the lemma is sent %d times", c.question, n)
		}
	}
}

func TestAnOpenErratumIsToldWhereReadersMayStumble(t *testing.T) {
	p := newProject(t)
	p.Write("gh-pages/notes.json", `{
		"w/def-span": [{"issue": 1, "by": "example", "kind": "erratum", "page": "defs.html", "text": "OPEN"},
			{"issue": 2, "by": "example", "kind": "erratum", "fixed": "2026-10-01", "page": "defs.html", "text": "FIXED"}]}`)
	for key, told := range map[string]bool{"w/def-span": true, "w/thm-main": true, "w/proof-main": true, "w/lem-apart": false} {
		prompt := p.prompt(at(key, "ada: Why?"))
		cgtest.Lacks(t, prompt, "FIXED")
		if strings.Contains(prompt, "<erratum-") != told || strings.Count(prompt, "OPEN") > 1 {
			t.Errorf("at %s:\n%s", key, prompt)
		}
	}
}
