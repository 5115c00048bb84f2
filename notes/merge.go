package notes

import (
	"bytes"
	"maps"

	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Conflict is a note that both sides changed. A side that deleted it is nil.
type Conflict struct{ Local, Branch *Note }

// Side says whose version of a conflict to take.
type Side string

// The sides of a merge.
const (
	Neither Side = ""
	Local   Side = "local"
	Branch  Side = "branch"
)

// Merge joins the local notes and the branch's, one by one, given what both last had in
// common. With no base, every note is an addition. If keep is Neither and there are
// conflicts, merged is not to be used. Only words conflict: pins are merged on their own.
func Merge(base, local, branch []Note, keep Side) (merged []Note, conflicts []Conflict) {
	inBase := byID(base)
	inLocal := byID(local)
	inBranch := byID(branch)
	settle := func(id string) {
		b := inBase[id]
		l := inLocal[id]
		r := inBranch[id]
		winner := l
		switch {
		case sameWords(l, r), sameWords(r, b):
		case sameWords(l, b), keep == Branch:
			winner = r
		case keep == Neither:
			conflicts = append(conflicts, Conflict{l, r})
		}
		if winner == nil {
			return
		}
		n := *winner
		if l != nil && r != nil {
			n.mergePins(b, l, r)
		}
		merged = append(merged, n)
	}
	for _, n := range branch {
		settle(n.ID)
	}
	for _, n := range local {
		if inBranch[n.ID] == nil {
			settle(n.ID)
		}
	}
	return merged, conflicts
}

// mergePins gives a note that both sides have its pin, and the file of changes that goes with that.
func (n *Note) mergePins(base, local, branch *Note) {
	var basePin *pin.Pin
	if base != nil {
		basePin = &base.Pin
	}
	from := local
	if pin.BranchIsLater(basePin, local.Pin, branch.Pin) {
		from = branch
	}
	n.Pin = from.Joined(local.Pin, branch.Pin)
	n.ChangesFile = from.ChangesFile
	n.changes = from.changes
}

// Difference returns the notes of after that before lacks or has otherwise, and those of
// before that after lacks.
func Difference(before, after []Note) (added, edited, removed []Note) {
	was := byID(before)
	is := byID(after)
	for _, n := range after {
		if old := was[n.ID]; old == nil {
			added = append(added, n)
		} else if !sameWords(old, &n) || !old.SameJudgement(n.Pin) {
			edited = append(edited, n)
		}
	}
	for _, n := range before {
		if is[n.ID] == nil {
			removed = append(removed, n)
		}
	}
	return added, edited, removed
}

func byID(list []Note) map[string]*Note {
	index := make(map[string]*Note, len(list))
	for i := range list {
		index[list[i].ID] = &list[i]
	}
	return index
}

// sameWords compares what people write, and nothing that is pinned or derived. Nil is a note that is not there.
func sameWords(a, b *Note) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Issue == b.Issue && a.By == b.By && a.Date == b.Date && a.Text == b.Text && a.Question == b.Question &&
		a.Kind == b.Kind && a.Fixed == b.Fixed && maps.EqualFunc(a.unknown, b.unknown, sameJSON)
}

// sameJSON takes no notice of how a character is escaped, which differs from one writer to the next.
func sameJSON(a, b json.RawMessage) bool {
	plain := func(value []byte) []byte {
		out, _ := jsontext.AppendFormat(nil, value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // it was parsed
		return out
	}
	return bytes.Equal(plain(a), plain(b))
}
