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
