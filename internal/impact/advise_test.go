package impact_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func (a author) withModel() *claudetest.StandIn {
	model := claudetest.New(a.T)
	a.Write("cg.toml", a.Read("cg.toml")+fmt.Sprintf("\n[bot]\nclaude = %q\n", model.Path))
	return model
}

func observed(key, quote string, confidence float64) map[string]any {
	return map[string]any{"key": key, "type": "undefined-symbol", "confidence": confidence, "quote": quote, "message": "It is\nnot \x1b[2Jdefined."}
}

func advises(observations ...map[string]any) claudetest.Answer {
	return claudetest.Structured(map[string]any{"observations": append([]map[string]any{}, observations...)})
}

func TestAdviceIsChecked(t *testing.T) {
	a := newAuthor(t)
	model := a.withModel()
	a.writeNotes("spherical/def-span")
	a.removeBlock("def-span")
	model.Handle(func(claudetest.Call) claudetest.Answer {
		return advises(
			observed("spherical/thm-main.proof", "and its\n span", 0.7),
			observed("spherical/thm-main", "its span is the whole", 0.9),
			observed("spherical/thm-main", "its span is the whole", 0.8), // said twice
			observed("spherical/thm-main", "A set of unit vectors", 0.69),
			observed("spherical/thm-main", "if and only if", 90),
			observed("spherical/thm-main", "words that it lacks", 1),
			observed("spherical/thm-main", "Every proper subspace", 1), // another block's
			observed("spherical/thm-main", " ", 1),
			observed("spherical/def-span", wordOfSpan, 1),      // gone
			observed("iwahori/def-borel", "Borel subgroup", 1), // never shown
		)
	})
	pages, built := a.site.Files(), a.In("gh-pages").Files()
	advice := impactOf(a.Folder, "--advise").Advice
	var got []string
	for _, o := range advice.Observations {
		got = append(got, o.Key+": "+o.Quote)
	}
	if diff := cmp.Diff([]string{"spherical/thm-main: its span is the whole", "spherical/thm-main.proof: and its span"}, got); diff != "" || advice.Dropped != 8 || !advice.Unverified {
		t.Errorf("%+v\n%s", advice, diff)
	}
	out := a.CG("site", "impact", "--advise", "--min-confidence", "0.85").Stdout
	cgtest.Contains(t, out, "unverified (1)", "undefined-symbol, confidence 0.90", "“its span is the whole”", "It is not")
	cgtest.Lacks(t, out, "\x1b")
	if !maps.Equal(pages, a.site.Files()) || !maps.Equal(built, a.In("gh-pages").Files()) {
		t.Error("advice changed a page or a mark")
	}
}

func TestWhatTheAdviserSees(t *testing.T) {
	a := newAuthor(t)
	model := a.withModel()
	a.writeNotes("spherical/def-span")
	a.openThreads("[spherical/def-span] A private title")
	a.Env = append(a.Env, "ANTHROPIC_API_KEY=made-up")
	a.CG("site", "impact", "--advise")
	a.site.Edit(spansPage, wordOfSpan, "sums @notes.txt")
	a.CG("site", "impact")
	if len(model.Starts()) > 0 {
		t.Fatal("the model was called with no edit, or unasked")
	}

	model.Queue(advises())
	cgtest.Contains(t, a.CG("site", "impact", "--advise").Stdout, "unverified (0)")
	call := model.Calls()[0]
	cgtest.Contains(t, call.Prompt, wordOfSpan, `sums \u0040notes.txt`, "Throughout", "no nonzero vector", "a family is essential exactly when")
	cgtest.Lacks(t, call.Prompt, "@", "private", "Borel")
	cgtest.Contains(t, strings.Join(call.Args, " "), "--tools  --restricted")
	cgtest.Lacks(t, fmt.Sprint(call.Env), "GH_TOKEN", "ANTHROPIC_API_KEY")
}

func TestAdviceOnALargeEdit(t *testing.T) {
	a := newAuthor(t)
	model := a.withModel()
	var page strings.Builder
	for i := range 200 {
		fmt.Fprintf(&page, `<div class="lemma" id="lem-%d">For n = %[1]d: %s</div>`, i, strings.Repeat("words ", 400))
	}
	a.site.Write("spherical/long.html", cgtest.Page(page.String()))
	model.Queue(advises())
	cgtest.Contains(t, a.CG("site", "impact", "--advise").Stdout, "the model did not see")
	if calls := model.Calls(); len(calls) != 1 || len(calls[0].Prompt) > 140_000 {
		t.Errorf("%d calls, the first of %d bytes", len(calls), len(calls[0].Prompt))
	}
}

func TestAModelThatFailsLeavesTheFindings(t *testing.T) {
	a := newAuthor(t)
	a.site.Edit(spansPage, wordOfSpan, "sums")
	certain := a.CG("site", "impact").Stdout
	fails := func(cause string) {
		t.Helper()
		r := a.CG("site", "impact", "--advise", "--strict")
		cgtest.Contains(t, r.Stderr, "the model gave no advice", cause)
		if r.Stdout != certain {
			t.Errorf("the findings became:\n%s", r.Stdout)
		}
	}
	fails("claude") // there is none
	a.withModel().Queue(claudetest.NotLoggedIn, claudetest.UsageLimit, claudetest.TextOnly, claudetest.Usual)
	for _, cause := range []string{"logged in", "limit", "answer", "no list of observations"} {
		fails(cause)
	}
}
