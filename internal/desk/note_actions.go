package desk

import (
	"context"
	"errors"
	"fmt"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// noteActions is what the desk does to the notes, by the last part of its address.
var noteActions = map[string]action{
	"add":          add,
	"keep":         noteAction{isKept, keep, "The note on %s is kept for today's text"}.run,
	"move":         noteAction{isMoved, move, "The note is moved to %s"}.run,
	"edit":         noteAction{isEdited, edit, "The note on %s is saved"}.run,
	"remove":       noteAction{isRemoved, remove, "The note on %s is removed"}.run,
	"deploy":       deploy,
	"confirm-edit": confirmEdit,
}

var (
	errNoteMovedOn = errors.New("the note or its block has changed since this page showed it, so nothing was done")
	errNoBlock     = errors.New("choose a block first")
)

const thenDeploy = ". A deploy publishes that."

// changeNotes runs a change that returns the ids of what it has changed, and offers to undo it.
func (r request) changeNotes(done string, change func() (ids []string, err error)) (outcome, error) {
	changed := false
	u, err := site.Undoable(r.cfg, func() ([]string, error) {
		ids, err := change()
		changed = len(ids) > 0
		return ids, err
	})
	o := said(done+thenDeploy, nil)
	if err != nil || !changed {
		return o, err
	}
	return r.undoable(o, step{Label: done, ofNotes: true, undo: u.Do}), nil
}

func add(ctx context.Context, r request) (outcome, error) {
	key := r.Get("block")
	if key == "" {
		return outcome{}, errNoBlock
	}
	p, err := r.desk.read(ctx, false)
	if err != nil {
		return outcome{}, err
	}
	return r.changeNotes("The note is added to "+notes.Plain(p.PlaceIn(p.Working, key).Name), func() ([]string, error) {
		n, added, err := site.AddNote(ctx, r.cfg, site.Hint{Block: key, Erratum: r.Has("erratum")}, r.wording())
		if !added {
			return nil, err
		}
		return []string{n.ID}, err
	})
}

// A noteAction changes one note, and only if that gives what the page showed.
type noteAction struct {
	isDone func(form, *notes.Note) bool // the note, which may be nil, is as it should become
	change func(context.Context, request, *notes.Note) error
	done   string // a sentence with a place for the block's name
}

// run asks first whether it is done, since an attempt that landed has itself changed the note.
func (a noteAction) run(ctx context.Context, r request) (outcome, error) {
	p, err := r.desk.read(ctx, true)
	if err != nil {
		return outcome{}, err
	}
	n := p.NoteWith(r.Get("note"))
	switch {
	case p.notesUnread():
		return outcome{}, p.Warnings
	case a.isDone(r.form, n):
		return said("That was done already.", nil), nil
	case n == nil, p.Version(*n) != r.Get("seen"):
		return outcome{}, errNoteMovedOn
	}
	name := p.titleOver(*n)
	if r.Has("block") {
		name = p.PlaceIn(p.Working, r.Get("block")).Name
	}
	return r.changeNotes(fmt.Sprintf(a.done, notes.Plain(name)), func() ([]string, error) {
		return []string{n.ID}, a.change(ctx, r, n)
	})
}

func isKept(_ form, n *notes.Note) bool    { return n != nil && n.Stale == pin.Current }
func isMoved(f form, n *notes.Note) bool   { return isKept(f, n) && n.Key == f.Get("block") }
func isRemoved(_ form, n *notes.Note) bool { return n == nil }

func isEdited(f form, n *notes.Note) bool {
	return n != nil && f.wording() == site.Wording{Text: n.Text, Question: n.Question} && (isKept(f, n) || !f.Has("keep"))
}

func keep(ctx context.Context, r request, n *notes.Note) error {
	_, err := site.ConfirmNote(ctx, r.cfg, n.ID, "")
	return err
}

func move(ctx context.Context, r request, n *notes.Note) error {
	if r.Get("block") == "" {
		return errNoBlock
	}
	_, err := site.ConfirmNote(ctx, r.cfg, n.ID, r.Get("block"))
	return err
}

func edit(ctx context.Context, r request, n *notes.Note) error {
	_, err := site.EditNote(ctx, r.cfg, n.ID, r.wording(), r.Has("keep"))
	return err
}

func remove(ctx context.Context, r request, n *notes.Note) error {
	_, err := site.RemoveNote(ctx, r.cfg, n.ID)
	return err
}
