package desk

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/url"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/impact"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// An editView is one edit in the pane, with all that it touches.
type editView struct {
	*status.Edit
	Change  notes.Change
	Place   status.Place // of the block that it is in, if any
	Reach   *reachView
	Notes   []row  // the first of those that it marks
	More    int    // notes beyond those
	Through string // the address at which to go through them all
	Checks  []status.Place
	Threads []row
	Errata  []notes.Note // the open ones on its block, which it may have fixed
	Advice  *impact.Advice
}

// A reachView is all that rests on something.
type reachView struct {
	Picture template.HTML
	Blocks  []status.Place // the first of them
	Total   int
}

// mostListed bounds each list in the pane.
const mostListed = 50

// edits lists the decisions that the author's edits ask for or, within one edit, its notes.
func (p *page) edits() error {
	if e := p.EditWith(p.Query.Get("of")); e != nil {
		return p.notesOfEdit(e)
	}
	p.Query.Del("of")
	var entries []entry
	var rows []func() row
	addNotes := func(heading string, picks func(status.StaleNote) bool) {
		for _, n := range p.Unexplained() {
			if picks(n) {
				entries = append(entries, entry{"note", n.ID})
				rows = append(rows, func() row { return p.noteRow(n.ID).under(heading) })
			}
		}
	}
	addNotes("Errata: is it fixed?", func(n status.StaleNote) bool { return n.Erratum })
	for i := range p.Edits {
		entries = append(entries, entry{"edit", p.Edits[i].Key})
		rows = append(rows, func() row { return p.editRow(&p.Edits[i]).under("Edits to judge") })
	}
	addNotes("Notes whose block is gone", func(n status.StaleNote) bool { return !n.Erratum && n.State == pin.Orphaned })
	addNotes("Other marked notes", func(n status.StaleNote) bool { return !n.Erratum && n.State != pin.Orphaned })
	open := p.fillList(p.Folder.Title, entries, func(i int) row { return rows[i]() })
	p.List.Next = cmp.Or(p.List.Next, "deploy")
	return p.open(open)
}

func (p *page) notesOfEdit(e *status.Edit) error {
	p.Query.Del("edit")
	open := p.fillList("Notes on the edit of "+e.Name, entriesOf("note", e.Notes), func(i int) row { return p.noteRow(e.Notes[i]) })
	p.List.Up = editLink(e.Key)
	if p.List.Next == "" && p.decisions() > 1 {
		p.List.Next = p.Folder.Name
	}
	p.List.Next = cmp.Or(p.List.Next, "deploy")
	return p.open(open)
}

// decisions counts the entries of the folder of edits.
func (p *page) decisions() int { return len(p.Edits) + len(p.Unexplained()) }

func editLink(key string) string { return address("stale", url.Values{"edit": {key}}) }

func (p *page) editRow(e *status.Edit) row {
	r := row{Who: e.Name, Place: e.Touches(), Page: e.Page, Scope: "edit-" + e.Key, State: string(pin.Changed)}
	r.Edit = status.ChangeOf(e.Found.Edit).PlainDiff()
	if e.Gone || r.Edit == nil {
		r.Edit = nil
		r.Words = e.InWords()
	}
	return r
}

func (p *page) openEdit(key string) (err error) {
	e := p.EditWith(key)
	if e == nil {
		p.Missing = "edit-" + key
		return nil
	}
	v := &editView{Edit: e, Change: status.ChangeOf(e.Found.Edit), Advice: impact.AdviceOn(p.Config, e.Found.Edit)}
	v.More = max(0, len(e.Notes)-mostListed)
	v.Through = address("stale", url.Values{"of": {key}})
	if b := e.Found.Block; b != nil {
		v.Place = p.PlaceIn(p.Working, b.Key)
		v.Errata = slices.DeleteFunc(slices.Clone(p.WorkingNotes), func(n notes.Note) bool { return n.Key != b.Key || !n.OpenErratum() })
	}
	for _, id := range e.Notes[:len(e.Notes)-v.More] {
		r := p.noteRow(id)
		r.URL = address("stale", url.Values{"of": {key}, "note": {id}})
		v.Notes = append(v.Notes, r)
	}
	for _, key := range e.Checks {
		v.Checks = append(v.Checks, p.PlaceIn(p.Working, key))
	}
	for _, number := range e.Threads[:min(len(e.Threads), mostListed)] {
		r := p.threadRow(p.ThreadState(number))
		r.URL = threadLink(number)
		v.Threads = append(v.Threads, r)
	}
	p.Edit = v
	v.Reach, err = p.reachView(e.Found.Decision, e.Found.Notes)
	return err
}

// reachView returns nil if nothing rests on the edit.
func (p *page) reachView(e pin.Decision, counted []notes.Note) (*reachView, error) {
	reached := status.Reach(p.Working.Graph, e)
	picture, err := p.DrawReach(e, reached, counted, status.Links{Threads: filterLink})
	if picture == "" {
		return nil, err
	}
	v := &reachView{Picture: picture, Total: len(reached)}
	for _, b := range reached[:min(len(reached), mostListed)] {
		v.Blocks = append(v.Blocks, p.PlaceIn(p.Working, b.Key))
	}
	return v, nil
}

var errEditMovedOn = errors.New("that has been edited again since this page showed it, so nothing was done")

// shownEdit returns the edit that a form names, or nil if it marks nothing any more. It fails if the page showed another version.
func (r request) shownEdit(ctx context.Context) (*project, *status.Edit, error) {
	p, err := r.desk.read(ctx, true)
	if err != nil {
		return nil, nil, err
	}
	e := p.EditWith(r.Get("edit"))
	switch {
	case p.notesUnread():
		return nil, nil, p.Warnings
	case e != nil && e.Found.ID() != r.Get("seen"):
		return nil, nil, errEditMovedOn
	}
	return p, e, nil
}

// confirmEdit says for all that an edit marks that it changes no mathematics.
func confirmEdit(ctx context.Context, r request) (outcome, error) {
	_, e, err := r.shownEdit(ctx)
	if e == nil {
		return said("That was done already.", nil), err
	}
	return r.changeNotes("The edit of "+notes.Plain(e.Name)+" changes no mathematics", func() (ids []string, err error) {
		confirmed, err := site.ConfirmEdit(ctx, r.cfg, e.Key, e.Found.ID())
		for _, n := range confirmed.Notes {
			ids = append(ids, n.ID)
		}
		for _, check := range confirmed.Checks {
			ids = append(ids, check.ID)
		}
		return ids, err
	})
}

// askAdvice is the one thing at the desk that calls the model.
func askAdvice(ctx context.Context, r request) (outcome, error) {
	p, e, err := r.shownEdit(ctx)
	if e == nil {
		return outcome{}, cmp.Or(err, errEditMovedOn)
	}
	return said("The model has read the edit of "+notes.Plain(e.Name)+".", nil), impact.AskAdvice(ctx, r.cfg, p.Working, e.Found.Edit)
}
