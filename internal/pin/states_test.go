package pin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const original = `<p id="def-a">A set is thick if it meets every line.</p>
<p id="lem-1">Thick sets, as <a href="#def-a">defined</a>, are not empty.</p><p class="proof">There is at least one line.</p>
<p id="lem-2">By <a href="#lem-1">Lemma 1</a> their unions are not empty.</p><p class="proof">Omitted.</p>
<p id="rem-x">The very same words twice.</p><p id="rem-y">The very same words twice.</p>`

func index(t *testing.T, rev string, edits ...string) *pin.Site {
	t.Helper()
	site := siteAt(t, map[string]string{"p.html": strings.NewReplacer(edits...).Replace(original)})
	site.Page("p.html").Rev = rev
	return site
}

func TestStates(t *testing.T) {
	t.Parallel()
	shift := []string{"lem-1", "lem-2", "lem-2", "lem-3", "Lemma 1", "Lemma 2", `<p id="def-a">`, `<p id="lem-1">Something new.</p><p id="def-a">`}
	for _, c := range []struct {
		name, key string
		builds    [][]string // the edits of the original that each build sees
		want      string
	}{
		{"an edit elsewhere", "def-a", [][]string{{"unions", "sums"}}, "w/def-a current"},
		{"an edit", "def-a", [][]string{{"every", "some"}}, "w/def-a changed"},
		{"an edit undone", "def-a", [][]string{{"every", "some"}, {}}, "w/def-a current"},
		{"an edit two citations away", "lem-2", [][]string{{"every", "some"}}, "w/lem-2 upstream w/def-a p.html#def-a"},
		{"an edit of a cited lemma's proof", "lem-2", [][]string{{"at least", "just"}}, "w/lem-2 current"},
		{"an edit of a proof's statement", "lem-1.proof", [][]string{{"Thick sets", "Fat sets"}}, "w/lem-1.proof upstream w/lem-1 p.html#lem-1"},
		{"a cited block that went", "lem-1", [][]string{{`id="def-a"`, ""}}, "w/lem-1 upstream w/def-a "},
		{"shifted counters", "lem-2", [][]string{shift}, "w/lem-3 current"},
		{"shifted counters under a stale note", "lem-2", [][]string{{"unions", "sums"}, append([]string{"unions", "sums"}, shift...)}, "w/lem-3 changed"},
		{"a block that went", "def-a", [][]string{{`id="def-a"`, ""}}, "w/def-a orphaned"},
		{"a block that came back", "def-a", [][]string{{`id="def-a"`, ""}, {}}, "w/def-a current"},
		{"an id given to another statement", "def-a", [][]string{{"A set is thick if it meets every line.", "Call 1 a unit."}}, "w/def-a changed"},
		{"an edit of one twin", "rem-x", [][]string{{`"rem-x">The`, `"rem-x">Not the`}}, "w/rem-x changed"},
		{"a stock text whose statement moved", "lem-2.proof", [][]string{{"lem-2", "lem-9"}}, "w/lem-9.proof current"},
	} {
		site := index(t, "2026-01-01")
		list := []notes.Note{{ID: "n", Text: "x"}}
		list[0].Pin = site.Pin(site.Block("w/" + c.key))
		for _, edits := range c.builds {
			list = notes.Place(index(t, "2026-02-02", edits...), stored(t, list))
		}
		got := fmt.Sprint(list[0].Key, " ", list[0].Stale)
		for _, cause := range list[0].Because {
			got += " " + cause.Key + " " + cause.Href
		}
		if got != c.want || list[0].Page != "p.html" {
			t.Errorf("%s: got %q on %s, want %q", c.name, got, list[0].Page, c.want)
		}
	}
}

func TestANoteWithoutAHashGoesByItsPage(t *testing.T) {
	t.Parallel()
	for rev, want := range map[string]pin.State{"2026-01-01": pin.Changed, "2026-02-02": pin.Current, "2026-02-02T09:00:00Z": pin.Current, "": pin.Current} {
		if got := notes.Place(index(t, "2026-02-02"), []notes.Note{{Pin: pin.Pin{Key: "w/def-a", Rev: rev}}})[0].Stale; got != want {
			t.Errorf("with rev %q the note is %s, want %s", rev, got, want)
		}
	}
}
