package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// chain returns pages of ten lemmas, each of which cites the one before it.
func chain(pages int) map[string]string {
	bodies := map[string]string{}
	for page := range pages {
		var body strings.Builder
		for n := 10 * page; n < 10*(page+1); n++ {
			fmt.Fprintf(&body, `<div class="lemma" id="lem:%d">Each hedge of rank %d has a trunk, by <a href="p%d.html#lem:%d">the last</a>.</div>`, n, n, (n-1)/10, n-1)
		}
		bodies[fmt.Sprintf("p%d.html", page)] = body.String()
	}
	return bodies
}

func notedThroughout(site *pin.Site) (list []notes.Note) {
	for b := range site.All() {
		list = append(list, notes.Note{ID: b.ID, Text: "x", Pin: site.Pin(b)})
	}
	return list
}

func TestEachNoteOfAChainIsMarkedForAnEditAtItsFootUntilThatIsUndone(t *testing.T) {
	t.Parallel()
	before, edited := siteOf(t, chain(3)), siteOf(t, chain(3), "rank 0 has", "rank 0 lacks")
	list := notedThroughout(before)
	list = append(list[:1], list[5], list[20], list[10], list[29])
	moved, err := filesOf(t, before, list).readOtherwise().placed(edited)
	cgtest.Must(t, err)
	for _, n := range moved {
		if n.ID != "lem:0" && (len(n.Because) != 1 || n.Because[0].Key != "w/lem:0") {
			t.Errorf("%s is %s because of %v", n.ID, n.Stale, n.Because)
		}
	}
	undone, err := filesOf(t, edited, moved).placed(before)
	cgtest.Must(t, err)
	if left := marks(undone); len(left) > 0 {
		t.Errorf("with the edit undone: %v", left)
	}
}

func BenchmarkAChainEditedAtItsFoot(b *testing.B) {
	for _, when := range []string{"never", "before", "after"} {
		for _, pages := range []int{20, 200} {
			b.Run(fmt.Sprintf("%s the last build, %d pages", when, pages), func(b *testing.B) {
				edit := []string{"rank 0 has", "rank 0 lacks"}
				if when == "never" {
					edit = nil
				}
				last := siteOf(b, chain(pages))
				list := notedThroughout(last)
				if when == "before" {
					last = siteOf(b, chain(pages), edit...)
					list = notes.Place(last, list)
				}
				stored := filesOf(b, last, list).readOtherwise()
				for b.Loop() {
					_, err := stored.placed(siteOf(b, chain(pages), edit...))
					cgtest.Must(b, err)
				}
			})
		}
	}
}
