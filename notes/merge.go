package notes

import (
	"bytes"
	"maps"

	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1"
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
// conflicts, merged is not to be used.
func Merge(base, local, branch []Note, keep Side) (merged []Note, conflicts []Conflict) {
	inBase, inLocal, inBranch := byID(base), byID(local), byID(branch)
	settle := func(id string) {
		b, l, r := inBase[id], inLocal[id], inBranch[id]
		winner, loser := l, r
		switch {
		case same(l, r):
			if b != nil && l != nil && l.Key == b.Key && l.Under == b.Under { // only the branch can have seen its block move
				winner, loser = r, l
			}
		case same(r, b):
		case same(l, b), keep == Branch:
			winner, loser = r, l
		case keep == Neither:
			conflicts = append(conflicts, Conflict{l, r})
		}
		if winner != nil {
			n := *winner
			if loser != nil {
				n.otherKey = loser.Key
				n.adoptDrawn(loser)
				n.adoptUses(loser)
				n.adopt(loser, b)
			}
			merged = append(merged, n)
		}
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

// Difference returns the notes of after that before lacks or has otherwise, and those of
// before that after lacks.
func Difference(before, after []Note) (added, edited, removed []Note) {
	was, is := byID(before), byID(after)
	for _, n := range after {
		if old := was[n.ID]; old == nil {
			added = append(added, n)
		} else if !same(old, &n) {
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

// same compares what people write and pin, and nothing that is derived.
func same(a, b *Note) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Issue == b.Issue && a.By == b.By && a.Rev == b.Rev && a.Date == b.Date && a.Text == b.Text && a.Question == b.Question &&
		a.Kind == b.Kind && a.Fixed == b.Fixed && a.Hash == b.Hash && a.Shared == b.Shared && maps.Equal(a.RestsOn, b.RestsOn) && sameUses(a, b) &&
		maps.EqualFunc(a.unknown, b.unknown, sameJSON)
}

// sameJSON takes no notice of how a character is escaped, which differs from one writer to the next.
func sameJSON(a, b json.RawMessage) bool {
	plain := func(value []byte) []byte {
		out, _ := jsontext.AppendFormat(nil, value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // it was parsed
		return out
	}
	return bytes.Equal(plain(a), plain(b))
}
