package desk_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func TestAnEditIsJudgedOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	for _, key := range []string{"def-span", "def-thick", "thm-main", "cor-count.proof"} {
		p.CG("note", "add", "spherical/"+key, "--text", "On "+key+".")
	}
	p.hub.Open("ann", "[spherical/thm-main] Why both ways?", "?")
	p.CG("site", "deploy")
	p.poll()
	p.Edit(spans, "all finite sums", "all the finite sums")
	p.Edit(spans, "of unit vectors is <em>", "of nonzero vectors is <em>")
	cgtest.Contains(t, p.CG("status").Stdout, "Edits to judge: 2", "Definition 1 (Span)", "3 notes, 1 open thread (#1)", "{+the+}", "--edit KEY")

	s := p.openDesk()
	s.visit("stale")
	if got := s.Texts(".row .who, .row ins, .count.stale"); !slices.Equal(got, []string{"2", "Definition 1 (Span)", "the", "Definition 2 (Thick set)", "nonzero"}) {
		t.Errorf("the list is %q", got)
	}
	cgtest.Contains(t, s.Texts(".graphs")[0], "Definition 1", "Theorem 5")
	cgtest.Contains(t, strings.Join(s.Texts(".card.touched"), ""), "3 marked notes", "On thm-main.", "1 open thread", "Why both ways?")

	p.model.Queue(claudetest.Structured(map[string]any{"observations": []map[string]any{
		{"key": "spherical/thm-main", "type": "other", "confidence": 0.9, "quote": "its span is the whole", "message": hostile},
	}}))
	if len(p.model.Calls()) > 0 {
		t.Error("the model was asked unasked")
	}
	s.do("#advise button")
	s.awaitText(".advice", "its span is the whole")
	s.wantHarmless()

	p.Edit(spans, "all the finite sums", "all the infinite sums")
	cgtest.Contains(t, s.try("#judge .primary"), "edited again")
	s.awaitText(".diff ins", "infinite")
	s.await("#advise") // That advice was on another text.
	s.twice(pressY)
	s.wantRows(1)
	s.key("z")
	s.awaitText("#pane h1", "Definition 1")
	s.key("y")

	s.awaitText("#pane h1", "Definition 2")
	s.press("n")
	s.awaitText("#list h2", "Notes on the edit of Definition 2")
	for range 3 {
		cgtest.Lacks(t, s.Texts(".changes")[0], "infinite")
		s.key("y")
	}
	s.awaitText("#pane h1", "A deploy is due")
	s.do("#deploy .primary")
	for key, list := range p.published() {
		if len(list) != 1 || list[0].Stale != "" {
			t.Errorf("%s has %+v", key, list)
		}
	}
}

func TestAClaimedErrorIsFollowedUntilItIsFixed(t *testing.T) {
	t.Parallel()
	const lemma = "spherical/lem-normal"
	p := newProject(t, "live")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.hub.Open("ann", "["+lemma+"] This is wrong", "> proper subspace\n\nNot for a dense one.")
	p.poll()
	s := p.openDesk()
	s.visit("waiting")
	s.awaitText(".block mark", "proper subspace")
	s.fill("#reply textarea", "You are right, I will fix it.")
	s.do("#reply .primary")
	s.awaitText(".settled", "It stays in To settle")
	cgtest.Contains(t, p.CG("status").Stdout, "No thread waits", "To settle: 1", "Lemma 4")

	s.visit("settle?thread=1&write=note")
	s.fill(".compose textarea", "The subspace has to be closed.")
	s.Click("[name=erratum]")
	s.await(".public .erratum-note")
	s.do(".compose .primary")
	if got := p.published()[lemma]; len(got) != 1 || got[0].Kind != "erratum" || p.hub.Issue(1).Closed {
		t.Fatalf("the branch has %+v, and the thread is %+v", got, p.hub.Issue(1))
	}
	s.Click(".published a")
	s.awaitText(".graphs", "Proof of Theorem 5")

	p.Edit(spans, "Every proper", "Every closed proper")
	s.visit("settle")
	s.Click(".caution a")
	s.awaitText(".diff ins", "closed")
	cgtest.Contains(t, s.try("#fixed .primary"), "publish")
	p.CG("site", "deploy")
	s.do("#fixed .primary")
	s.awaitText("#pane h1", "Nothing is left to settle")
	p.poll()
	if issue := p.hub.Issue(1); !issue.Closed || p.comments("event=fixed") != 1 {
		t.Errorf("the thread is %+v", issue)
	}
}
