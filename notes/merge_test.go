package notes_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// mergeLosesNothing draws each note's text on each side, "" where the side lacks it.
func mergeLosesNothing(t *rapid.T) {
	texts := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "c"}), 3, 3), 0, 8).Draw(t, "base, local, branch")
	var sides [3][]notes.Note
	for id, versions := range texts {
		for side, text := range versions {
			if derived := rapid.SampledFrom([]string{"x", "y"}).Draw(t, "derived"); text != "" {
				sides[side] = append(sides[side], notes.Note{Pin: pin.Pin{Key: derived, Page: derived, Stale: pin.State(derived)}, ID: strconv.Itoa(id), Text: text, HTML: derived})
			}
		}
	}
	keep := rapid.SampledFrom([]notes.Side{notes.Neither, notes.Local, notes.Branch}).Draw(t, "keep")
	merged, conflicts := notes.Merge(sides[0], sides[1], sides[2], keep)

	clashes := 0
	for id, versions := range texts {
		base, local, branch := versions[0], versions[1], versions[2]
		clash := local != base && branch != base && local != branch
		want := local
		if local == base || clash && keep == notes.Branch {
			want = branch
		}
		if clash && keep == notes.Neither {
			clashes++
		}
		got := slices.DeleteFunc(slices.Clone(merged), func(n notes.Note) bool { return n.ID != strconv.Itoa(id) })
		if want == "" && len(got) != 0 || want != "" && (len(got) != 1 || got[0].Text != want) {
			t.Fatalf("base %q, local %q, branch %q: got %#v, want %q", base, local, branch, got, want)
		}
		deleted := base != "" && (local == "" || branch == "")
		if !deleted && local+branch != "" && len(got) == 0 {
			t.Fatalf("note %d was dropped, and neither side deleted it", id)
		}
	}
	if len(conflicts) != clashes {
		t.Fatalf("%d conflicts, want %d", len(conflicts), clashes)
	}
}

func TestMergeNeverDropsANoteThatNeitherSideDeleted(t *testing.T) { rapid.Check(t, mergeLosesNothing) }

func FuzzMerge(f *testing.F) {
	f.Add(slices.Repeat([]byte{0x9c, 0x41, 0xe7, 0x1d, 0x68}, 400))
	f.Fuzz(rapid.MakeFuzz(mergeLosesNothing))
}
