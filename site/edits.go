package site

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notebook"
)

// An Edit is one decision of the author's: an edit, with all that it marks. Where those were
// written for several earlier texts, Before is the one that differs most from today's.
type Edit struct {
	pin.Edit
	Notes  []notes.Note
	Checks []notes.Result

	versions []string // the ids of the edits that it stands for
}

// ID changes when the thing is edited again, or when the edit comes to stand for another earlier text.
func (e Edit) ID() string { return blocks.Digest(strings.Join(e.versions, " ")) }

// Edits returns those that mark the working notes and checks in some pages, the ones that mark most first.
func Edits(cfg *config.Config, pages *Pages) ([]Edit, error) {
	w, err := notebook.Load(cfg)
	if err != nil {
		return nil, err
	}
	return editsOf(w.Placed(pages.Site), pages.Site), nil
}

// editsOf takes a book that is placed.
func editsOf(book notebook.Book, site *pin.Site) []Edit {
	byKey := map[string]*Edit{}
	// A pin may hold a definition twice, as a block that it cites and for a term.
	group := func(edits []pin.Edit) (groups []*Edit) {
		for _, e := range edits {
			if byKey[e.Key] == nil {
				byKey[e.Key] = &Edit{Edit: e}
			}
			byKey[e.Key].take(e)
			if len(groups) == 0 || !slices.Contains(groups, byKey[e.Key]) {
				groups = append(groups, byKey[e.Key])
			}
		}
		return groups
	}
	for i, edits := range parallel.Map(book.Notes, func(n notes.Note) []pin.Edit { return editsToJudge(site, n) }) {
		for _, e := range group(edits) {
			e.Notes = append(e.Notes, book.Notes[i])
		}
	}
	for _, r := range book.Results {
		if r.State != notes.Outdated || r.Stale == pin.Current {
			continue
		}
		for _, e := range group(site.Judge(r.Pin).Edits) {
			e.Checks = append(e.Checks, r)
		}
	}
	var list []Edit
	for _, e := range byKey {
		slices.Sort(e.versions)
		list = append(list, *e)
	}
	slices.SortFunc(list, func(a, b Edit) int {
		return cmp.Or(len(b.Notes)+len(b.Checks)-len(a.Notes)-len(a.Checks), cmp.Compare(a.Key, b.Key))
	})
	return list
}

// editsToJudge returns the edits under a placed note that may be waved through. Nothing is known of
// those under a note with only a rev, and an edit of an erratum's own block may be its correction.
func editsToJudge(site *pin.Site, n notes.Note) []pin.Edit {
	if n.Stale == pin.Current || n.Hash == "" {
		return nil
	}
	return slices.DeleteFunc(site.Judge(n.Pin).Edits, func(e pin.Edit) bool { return e.Own && n.OpenErratum() })
}

// take makes e stand for another edit with its key. It shows a whole statement rather than an equation or a passage in it.
func (e *Edit) take(other pin.Edit) {
	if slices.Contains(e.versions, other.ID()) {
		return
	}
	e.versions = append(e.versions, other.ID())
	shown := func(e pin.Edit) int {
		if e.Before == "" {
			return 0
		}
		return len(notes.ChangeOf(e).Diff())
	}
	if len(e.versions) > 1 && cmp.Or(len(other.After)-len(e.After), shown(other)-shown(e.Edit)) > 0 {
		e.Edit = other
	}
	e.Via, e.Own = nil, false
	if e.Kind == depend.Term {
		e.Kind = depend.Statement
	}
}

// ConfirmEdit says that an edit in the working pages changes no mathematics, and takes that cause
// off every note and check. name is the edit's key, or names its block. If id is not "", the edit must still have it.
// It returns the edit with the notes and checks as they are afterwards.
func ConfirmEdit(ctx context.Context, cfg *config.Config, name, id string) (confirmed Edit, err error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return Edit{}, err
	}
	err = changeBook(ctx, cfg, func(book notebook.Book) (notebook.Book, error) {
		book = book.Placed(pages.Site)
		confirmed, err = findEdit(editsOf(book, pages.Site), pages, name)
		switch {
		case err != nil:
			return book, err
		case id != "" && id != confirmed.ID():
			return book, diag.Errorf("%s has been edited again since you saw it", confirmed.Name).Fixf("look at the edit as it is now")
		}
		return confirmed.accept(book, pages.Site), nil
	})
	return confirmed, err
}

// accept returns a placed book that e no longer marks, and brings e's own notes and checks up to date.
func (e *Edit) accept(book notebook.Book, site *pin.Site) notebook.Book {
	marked := map[string]bool{}
	for _, n := range e.Notes {
		marked[n.ID] = true
	}
	for _, r := range e.Checks {
		marked[r.ID] = true
	}
	book.Notes = parallel.Map(book.Notes, func(n notes.Note) notes.Note {
		if marked[n.ID] {
			n.Pin = site.Accept(n.Pin, e.Key)
		}
		return n
	})
	book.Results = parallel.Map(book.Results, func(r notes.Result) notes.Result {
		if marked[r.ID] {
			r.Pin = site.Accept(r.Pin, e.Key)
		}
		return r
	})
	book = book.Placed(site)
	e.Notes = slices.DeleteFunc(slices.Clone(book.Notes), func(n notes.Note) bool { return !marked[n.ID] })
	e.Checks = slices.DeleteFunc(slices.Clone(book.Results), func(r notes.Result) bool { return !marked[r.ID] })
	return book
}

// findEdit returns the edit that the author means: by its key, by an equation's label, or by any name of its block.
func findEdit(edits []Edit, pages *Pages, name string) (Edit, error) {
	b, _ := pages.Lookup(name) // What is no block may still be a macro, an equation or a figure.
	for _, fits := range [...]func(Edit) bool{
		func(e Edit) bool { return e.Key == name },
		func(e Edit) bool { return b != nil && e.Key == b.Key },
		func(e Edit) bool { return e.Key == `\`+name || strings.HasSuffix(e.Key, "#"+name) || e.Name == name },
	} {
		if found := slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return !fits(e) }); len(found) == 1 {
			return found[0], nil
		}
	}
	if unread := pages.Unread(); unread != nil {
		return Edit{}, pages.Waiting(unread[0])
	}
	d := diag.Errorf("no edit of %s marks a note or a check", name)
	if len(edits) == 0 {
		return Edit{}, d.Fixf("there is nothing to confirm")
	}
	var keys []string
	for _, e := range edits {
		keys = append(keys, e.Key)
	}
	return Edit{}, d.Fixf("name one of %s; `cg status` lists the edits", phrase.Few(keys))
}
