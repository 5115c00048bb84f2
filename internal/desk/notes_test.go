package desk_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// key presses a key that acts, and waits for it to have done so.
func (s *deskTab) key(key string) {
	s.t.Helper()
	s.Run(`document.querySelector("#toast").replaceChildren()`)
	s.press(key)
	if failure := s.outcome(); failure != "" {
		s.t.Fatalf("%q: %s", key, failure)
	}
}

func TestStaleNotesByKeyboardAndThenADeploy(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	for _, n := range [][2]string{{"ex-plane", "To move."}, {"def-span", "To remove. " + hostile}, {"def-thick", "To keep."}, {"thm-main", "To edit."}} {
		p.CG("note", "add", "spherical/"+n[0], "--text", n[1])
	}
	p.CG("site", "deploy")
	p.Edit(spans, `<div class="example" id="ex-plane">`, `<div><template>`)
	p.Edit(spans, "equal or opposite.</p>", "equal or opposite.</p></template>")
	p.Edit(spans, "all finite sums", "all &lt;img src=x&gt; sums")
	p.Edit(spans, "of unit vectors is <em>", "of nonzero vectors is <em>")
	p.poll()
	s := p.openDesk()
	s.visit("stale")

	s.awaitText("#pane h1", "Definition")
	s.press("j")
	s.press("j")
	s.awaitText("#pane h1", "Example 3")
	s.press("m")
	s.fill("[name=find]", "lem-normal lemma")
	s.Wait(`document.querySelectorAll(".choices label").length == 2`)
	s.press("\r")
	s.await("[type=radio]:focus")
	s.key("\r")

	s.visit("stale?edit=spherical/def-span")
	s.awaitText(".diff ins", "<img src=x>")
	s.wantHarmless()
	s.follow(".touched a[href*=note]")
	s.awaitText("#decide", "To remove.")
	s.wantHarmless()
	p.duringAPoll(func() { s.key("xx") })

	s.visit(notesOfTheEdit)
	s.awaitText("#decide", "To keep.")
	s.awaitText(".diff del", "unit")
	p.Edit(spans, "of nonzero vectors is <em>", "of any vectors is <em>")
	cgtest.Contains(t, s.try(`[data-key=y]`), "has changed since")
	s.awaitText(".diff ins", "any")
	s.key("y")

	s.awaitText(".changes", "Definition 2")
	s.press("e")
	s.fill("#edit textarea", typed)
	s.reload()
	s.do("#edit .primary")

	s.awaitText("#pane h1", "No edit waits")
	s.Click("#pane .blank .button")
	s.awaitText("#pane h1", "A deploy is due")
	cgtest.Contains(t, s.try("#pane .primary"), "takes 1 note off the page", "To remove.")
	p.failPush(false)
	if s.try("[name=agreed]") == "" || len(p.published()["spherical/def-span"]) != 1 {
		t.Errorf("the push did not fail: %+v", p.published())
	}
	s.try("#pane .primary")
	p.failPush(true)
	p.duringAPoll(func() { s.try("[name=agreed]") })
	s.do("#pane .primary")
	s.awaitText("#pane h1", "Nothing waits")
	mine := func(text string) []note { return []note{{Kind: "answer", By: author, Text: text}} }
	want := map[string][]note{"spherical/lem-normal": mine("To move."), thick: mine("To keep."), "spherical/thm-main": mine(typed)}
	if diff := cmp.Diff(want, p.published()); diff != "" {
		t.Error(diff)
	}
	cgtest.Contains(t, p.Read("local/removed-notes.json"), "To remove.")
}
