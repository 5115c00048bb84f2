package site

import (
	"context"
	"errors"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// An Undo takes back one change of the working notes and checks.
type Undo struct {
	ids           map[string]bool
	before, after notestore.Set // only the notes and results with those ids
}

// Undoable runs change, which returns the ids of the notes and results that it has changed.
// Only those are taken back, since a poll may have added a note meanwhile.
func Undoable(cfg *config.Config, change func() (ids []string, err error)) (*Undo, error) {
	before, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	ids, err := change()
	if err != nil {
		return nil, err
	}
	after, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	u := &Undo{ids: map[string]bool{}}
	for _, id := range ids {
		u.ids[id] = true
	}
	u.before = u.own(before.Set)
	u.after = u.own(after.Set)
	return u, nil
}

func (u *Undo) own(b notestore.Set) notestore.Set {
	return notestore.Set{
		Notes:   slices.DeleteFunc(slices.Clone(b.Notes), func(n notes.Note) bool { return !u.ids[n.ID] }),
		Results: slices.DeleteFunc(slices.Clone(b.Results), func(r notes.Result) bool { return !u.ids[r.ID] }),
	}
}

// Do puts the notes back as they were, unless one of them has been changed again since.
func (u *Undo) Do(ctx context.Context, cfg *config.Config) error {
	return changeSet(ctx, cfg, func(b notestore.Set) (notestore.Set, error) {
		added, edited, removed := notes.Difference(u.after.Notes, u.own(b).Notes)
		if len(added)+len(edited)+len(removed) > 0 {
			return b, errors.New("a note has been changed again since, so nothing was undone")
		}
		b.Notes = u.restored(b.Notes)
		b.Results = slices.Clone(b.Results)
		for i, now := range b.Results {
			sameRun := func(r notes.Result) bool { return r.ID == now.ID && r.Ran.Equal(now.Ran) }
			if at := slices.IndexFunc(u.before.Results, sameRun); at >= 0 {
				b.Results[i] = u.before.Results[at]
			}
		}
		return b, nil
	})
}

// restored returns a list with the earlier notes in place of the changed ones.
func (u *Undo) restored(list []notes.Note) (result []notes.Note) {
	earlier := map[string]notes.Note{}
	for _, n := range u.before.Notes {
		earlier[n.ID] = n
	}
	for _, n := range list {
		if old, ok := earlier[n.ID]; ok {
			result = append(result, old)
		} else if !u.ids[n.ID] {
			result = append(result, n)
		}
	}
	_, _, removed := notes.Difference(u.before.Notes, u.after.Notes)
	return append(result, removed...)
}
