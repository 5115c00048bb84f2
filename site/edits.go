package site

import (
	"context"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// An Edit is one decision of the author's: an edit, with all that it marks.
type Edit struct {
	pin.Decision
	Notes  []notes.Note
	Checks []notes.Result
}

// Edits returns the working notes as Notes does, and the edits that mark them or the checks, the ones that mark most first.
func Edits(cfg *config.Config, pages *Pages) ([]notes.Note, []Edit, error) {
	w, err := notestore.Load(cfg)
	if err != nil {
		return nil, nil, err
	}
	set := w.Placed(pages.Site)
	return set.Notes, editsOf(set, pages.Site), nil
}

// editsOf takes a set that is placed.
func editsOf(set notestore.Set, site *pin.Site) (list []Edit) {
	edits := parallel.Map(set.Notes, func(n notes.Note) []pin.Edit { return editsUnderNote(site, n) })
	for _, r := range set.Results {
		edits = append(edits, editsUnderCheck(site, r))
	}
	for _, d := range site.Decisions(edits) {
		e := Edit{Decision: d}
		for _, i := range d.Marks {
			if i < len(set.Notes) {
				e.Notes = append(e.Notes, set.Notes[i])
			} else {
				e.Checks = append(e.Checks, set.Results[i-len(set.Notes)])
			}
		}
		list = append(list, e)
	}
	return list
}

// editsUnderNote returns those that may be waved through. Nothing is known of the edits under a note
// with only a rev, and an edit of an erratum's own block may be its correction.
func editsUnderNote(site *pin.Site, n notes.Note) []pin.Edit {
	if n.Stale == pin.Current || n.Hash == "" {
		return nil
	}
	return slices.DeleteFunc(site.Judge(n.Pin).Edits, func(e pin.Edit) bool { return e.Own && n.OpenErratum() })
}

func editsUnderCheck(site *pin.Site, r notes.Result) []pin.Edit {
	if r.State != notes.Outdated || r.Stale == pin.Current {
		return nil
	}
	return site.Judge(r.Pin).Edits
}

// ConfirmEdit says that an edit in the working pages changes no mathematics, and takes that cause
// off every note and check. name is the edit's key, or names its block. If id is not "", the edit must still have it.
// It returns the edit with the notes and checks as they are afterwards.
func ConfirmEdit(ctx context.Context, cfg *config.Config, name, id string) (confirmed Edit, err error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return Edit{}, err
	}
	err = changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		set = set.Placed(pages.Site)
		confirmed, err = findEdit(editsOf(set, pages.Site), pages, name)
		switch {
		case err != nil:
			return set, err
		case id != "" && id != confirmed.ID():
			return set, diag.Errorf("%s has been edited again since you saw it", confirmed.Name).Fixf("look at the edit as it is now")
		}
		return confirmed.accept(set, pages.Site), nil
	})
	return confirmed, err
}

// accept returns a placed set that e no longer marks, and brings e's own notes and checks up to date.
func (e *Edit) accept(set notestore.Set, site *pin.Site) notestore.Set {
	marked := map[string]bool{}
	for _, n := range e.Notes {
		marked[n.ID] = true
	}
	for _, r := range e.Checks {
		marked[r.ID] = true
	}
	set.Notes = parallel.Map(set.Notes, func(n notes.Note) notes.Note {
		if marked[n.ID] {
			isCorrection := func(key string) bool { return n.OpenErratum() && key == n.Key }
			n.Pin = site.Accept(n.Pin, slices.DeleteFunc(slices.Clone(e.Keys), isCorrection)...)
		}
		return n
	})
	set.Results = parallel.Map(set.Results, func(r notes.Result) notes.Result {
		if marked[r.ID] {
			r.Pin = site.Accept(r.Pin, e.Keys...)
		}
		return r
	})
	set = set.Placed(site)
	e.Notes = slices.DeleteFunc(slices.Clone(set.Notes), func(n notes.Note) bool { return !marked[n.ID] })
	e.Checks = slices.DeleteFunc(slices.Clone(set.Results), func(r notes.Result) bool { return !marked[r.ID] })
	return set
}

// findEdit returns the edit that the author means: by its key, by an equation's label, or by any name of its block.
func findEdit(edits []Edit, pages *Pages, name string) (Edit, error) {
	named := pages.Fitting(strings.TrimSpace(name)) // What is no block may still be a macro, an equation or a figure.
	for _, fits := range [...]func(Edit) bool{
		func(e Edit) bool { return e.Key == name },
		func(e Edit) bool { return slices.Contains(named, e.Block) && e.Key == e.Block.Key },
		func(e Edit) bool { return e.Key == `\`+name || strings.HasSuffix(e.Key, "#"+name) || e.Name == name },
		func(e Edit) bool { return slices.Contains(e.Keys, name) || slices.Contains(named, e.Block) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return !fits(e) }); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return Edit{}, diag.Errorf("%s fits %d edits", name, len(found)).Fixf("%s", chooseAmong(found))
		}
	}
	if unread := pages.Unread(); unread != nil {
		return Edit{}, pages.Waiting(unread[0])
	}
	d := diag.Errorf("no edit of %s marks a note or a check", name)
	if len(edits) == 0 {
		return Edit{}, d.Fixf("there is nothing to confirm")
	}
	return Edit{}, d.Fixf("%s", chooseAmong(edits))
}

func chooseAmong(edits []Edit) string {
	var keys []string
	for _, e := range edits {
		keys = append(keys, e.Key)
	}
	return "name one of " + phrase.Few(keys) + "; `cg status` lists the edits"
}
