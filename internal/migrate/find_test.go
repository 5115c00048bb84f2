package migrate_test

import (
	"fmt"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	hedges = "Every hedge with an even number of trees can be coloured so that no two neighbours match."
	paths  = "A path of odd length has a middle edge, and that edge is fixed by each symmetry."
	stars  = "A star with more than two leaves has a centre, which meets all of its edges."
)

// Each case has a page b.html, and replacements that make today's reading see there what an earlier one saw.
var rereadings = []struct {
	name, body string
	earlier    []string
	key, want  string
	doubted    bool     // the kept text cannot show that nothing was added to the noted words
	edit       []string // of the noted words
}{
	{
		name:    "a key that passes to a block that was missed",
		body:    `<p class="lemma">` + paths + `</p><p class="lemma" lang="en">` + stars + `</p>`,
		earlier: []string{`<p class="lemma">`, `<p>`},
		key:     "w/b/lemma-1", want: "w/b/lemma-2",
		edit: []string{"two leaves", "six leaves"},
	},
	{
		name:    "a key that passes on among lemmas with the same prose",
		body:    `<p class="lemma">Each hedge has \(n+1\) trees.</p><p class="lemma" lang="en">Each hedge has \(2k\) trees.</p>`,
		earlier: []string{`<p class="lemma">`, `<p>`},
		key:     "w/b/lemma-1", want: "w/b/lemma-2",
		edit: []string{"2k", "2k+2"},
	},
	{
		name:    "a copy whose key is gone",
		body:    `<p>` + paths + `</p><p class="theorem" lang="en">` + hedges + `</p>`,
		earlier: []string{`<p>`, `<p class="theorem">`},
		key:     "w/b/theorem-2", want: "w/hedges",
		edit: []string{"even number", "odd number"},
	},
	{
		name:    "a card that prints a statement of another page",
		body:    `<h2 id="map">Map</h2><div><p>Open since May.</p><p>` + hedges + `</p></div>`,
		earlier: []string{`<div>`, `<div class="question">`},
		key:     "w/b/question-1", want: "w/hedges",
	},
	{
		name:    "words that print no statement",
		body:    `<h2 id="paths">Paths</h2><p>` + paths + `</p><h2 id="stars">Stars</h2><div>` + stars + `</div>`,
		earlier: []string{`<div>`, `<div class="question">`},
		key:     "w/b/question-1", want: "w/b/stars", doubted: true,
	},
	{
		name:    "a heading that was taken for its statement",
		body:    `<h2 id="stars">Lemma: stars</h2><p class="lemma">` + stars + `</p>`,
		earlier: []string{`<p class="lemma">`, `<p>`},
		key:     "w/stars", want: "w/b/lemma-1",
		edit: []string{"two leaves", "six leaves"},
	},
	{
		name:    "a block that ends earlier today",
		body:    `<div class="lemma"><p>` + stars + `</p></div><p>` + paths + ` So much for the shape of those graphs, on which we now build.</p>`,
		earlier: []string{`</p></div><p>`, `</p><p>`},
		key:     "w/b/lemma-1", want: "w/b/lemma-1",
		edit: []string{", which meets all of its edges", ""},
	},
	{
		name:    "backlinks that the earlier reading dropped",
		body:    `<div class="lemma"><p>` + stars + `</p><p>Used by: <a href="a.html#hedges">Theorem 1</a></p><p>It is unique.</p></div>`,
		earlier: []string{`<p>Used by: <a href="a.html#hedges">Theorem 1</a></p>`, ``},
		key:     "w/b/lemma-1", want: "w/b/lemma-1",
		edit: []string{"It is unique.", "It is unique. So is each leaf."},
	},
}

func TestANoteStaysWithItsWordsWhenTheReadingFindsOtherBlocks(t *testing.T) {
	t.Parallel()
	for _, c := range rereadings {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			pages := map[string]string{"a.html": `<div class="theorem" id="hedges">` + hedges + `</div>`, "b.html": c.body}
			earlier := siteOf(t, pages, c.earlier...)
			earlier.Page("b.html").Sum = siteOf(t, pages).Page("b.html").Sum
			noted := earlier.Block(c.key)
			if noted == nil {
				t.Fatalf("the earlier reading has no %s", c.key)
			}
			noted.SameAs = "" // It knew no copies.
			stored := filesOf(t, earlier, []notes.Note{{ID: "n", Text: "x", Pin: earlier.Pin(noted)}}).readOtherwise()
			check := func(when, state string, edits ...string) {
				moved, err := stored.placed(siteOf(t, pages, edits...))
				cgtest.Must(t, err)
				if got := fmt.Sprint(moved[0].Stale, " on ", moved[0].Key); got != state+" on "+c.want {
					t.Errorf("%s the note is %s, want %s on %s", when, got, state, c.want)
				}
			}
			check("on the same page", "current")
			list, err := notes.Parse("notes.json", stored["notes.json"])
			cgtest.Must(t, err)
			ofThread := list[0].WithRecords(pin.NewFile(stored[pin.FileName]).Records())
			if b := migrate.Follower(siteOf(t, pages))(ofThread); b == nil || b.Key != c.want {
				t.Errorf("a thread is on %v, want %s", b, c.want)
			}
			state := "current"
			if c.doubted {
				state = "changed"
			}
			check("on a page that was generated again", state, c.body, c.body+"<!-- today -->")
			if c.edit != nil {
				check("after an edit", "changed", c.edit...)
			}
		})
	}
}

func TestTheNoteOfADeletedLemmaDoesNotPassToItsSibling(t *testing.T) {
	t.Parallel()
	const first = `<p class="lemma">Each hedge whose trees are all paths of the same length has exactly \(n\) leaves on each side.</p>`
	pages := map[string]string{"b.html": first + `<p class="lemma">Each hedge whose trees are all stars of the same length has exactly \(n\) leaves on each side.</p>`}
	before := siteOf(t, pages)
	stored := filesOf(t, before, []notes.Note{{ID: "n", Text: "x", Pin: before.Pin(before.Block("w/b/lemma-1"))}}).readOtherwise()
	moved, err := stored.placed(siteOf(t, pages, first, ""))
	cgtest.Must(t, err)
	if got := moved[0].Stale.String(); got != "orphaned" {
		t.Errorf("the note is %s on %s", got, moved[0].Key)
	}
}
