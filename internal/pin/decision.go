package pin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A Decision is an edit as the author judges it: once, for all the pins that it marks. Where those
// hold several earlier texts, Before is the one that has least in common with today's.
type Decision struct {
	Edit
	Keys  []string // its own, and those of the edits that its texts show too, as of a step or an equation in it
	Marks []int    // the positions of the pins

	versions map[string]Edit // by id
}

// ID changes when the thing is edited again, or when the decision comes to stand for another earlier text.
func (d Decision) ID() string {
	return blocks.Digest(strings.Join(slices.Sorted(maps.Keys(d.versions)), " "))
}

// Decisions groups the edits of some pins, which are given for each pin. The one that marks most comes first.
func (s *Site) Decisions(edits [][]Edit) (list []Decision) {
	byKey := map[string]*Decision{}
	for position, ofPin := range edits {
		for _, e := range ofPin {
			if byKey[e.Key] == nil {
				byKey[e.Key] = &Decision{Edit: e, Keys: []string{e.Key}, versions: map[string]Edit{}}
			}
			d := byKey[e.Key]
			d.versions[e.ID()] = e
			d.Marks = append(d.Marks, position)
		}
	}
	keys := slices.Sorted(maps.Keys(byKey))
	for _, key := range keys {
		byKey[key].choose()
	}
	joined := map[string]bool{}
	for _, key := range keys {
		if outer := s.outermostShowing(byKey[key], byKey); outer != nil {
			joined[key] = true
			outer.join(byKey[key])
		}
	}
	for _, key := range keys {
		if d := byKey[key]; !joined[key] {
			slices.Sort(d.Marks)
			d.Marks = slices.Compact(d.Marks)
			list = append(list, *d)
		}
	}
	slices.SortStableFunc(list, func(a, b Decision) int { return cmp.Compare(len(b.Marks), len(a.Marks)) })
	return list
}

// choose takes the version that shows most. A pin may hold a definition twice, as a block that it cites and for a term.
func (d *Decision) choose() {
	most := -1
	for _, id := range slices.Sorted(maps.Keys(d.versions)) {
		e := d.versions[id]
		shown := 0
		if e.Before != "" && len(d.versions) > 1 {
			shown = 1 + match.Distance(e.Before, e.After)
		}
		if shown > most {
			most, d.Edit = shown, e
		}
	}
	d.Via, d.Own = nil, false
	if d.Kind == depend.Term {
		d.Kind = depend.Statement
	}
}

// outermostShowing returns the decision on a block around d's thing whose texts hold both of d's, or nil.
func (s *Site) outermostShowing(d *Decision, byKey map[string]*Decision) (found *Decision) {
	if d.Block == nil || d.Relinked {
		return nil
	}
	around := s.Page(d.Block.Page).Blocks
	for i := d.Block.Position; i >= 0 && s.Block(d.Block.Key) == d.Block; i = around[i].Parent {
		outer := byKey[around[i].Key]
		if outer != nil && outer != d && holdsText(outer.Before, d.Before) && holdsText(outer.After, d.After) {
			found = outer
		}
	}
	return found
}

func holdsText(outer, inner string) bool {
	return inner != "" && strings.Contains(Essence(outer), Essence(inner))
}

func (d *Decision) join(inner *Decision) {
	d.Keys = append(d.Keys, inner.Keys...)
	d.Marks = append(d.Marks, inner.Marks...)
	maps.Copy(d.versions, inner.versions)
}
