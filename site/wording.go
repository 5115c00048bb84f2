package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notebook"
)

// A Wording is what the author writes of a note.
type Wording struct{ Text, Question string }

// Checked returns the wording without the space around it, or why it can be no note's.
func (w Wording) Checked() (Wording, error) {
	w = Wording{strings.TrimSpace(w.Text), strings.TrimSpace(w.Question)}
	return w, cmp.Or(notes.Check(w.Text), notes.CheckQuestion(w.Question))
}

// AddNote puts a note of the author's that answers no thread into the working file, pinned to
// the block in the working pages. If the block has a note with that text, it returns that one.
func AddNote(ctx context.Context, cfg *config.Config, key string, w Wording) (n notes.Note, added bool, err error) {
	return addNote(ctx, cfg, key, w, notes.Answer)
}

// AddErratum is AddNote for a note that says that its block is wrong.
func AddErratum(ctx context.Context, cfg *config.Config, key string, w Wording) (n notes.Note, added bool, err error) {
	return addNote(ctx, cfg, key, w, notes.Erratum)
}

func addNote(ctx context.Context, cfg *config.Config, key string, w Wording, kind notes.Kind) (n notes.Note, added bool, err error) {
	w, err = w.Checked()
	if err != nil {
		return n, false, err
	}
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return n, false, err
	}
	b, err := Block(pages, key)
	if err != nil {
		return n, false, err
	}
	if page := pages.WaitsFor(b); page != "" {
		return n, false, pages.Waiting(page)
	}
	err = changeBook(ctx, cfg, func(book notebook.Book) (notebook.Book, error) {
		i := slices.IndexFunc(book.Notes, func(n notes.Note) bool { return n.Text == w.Text && n.Fixed == "" && pages.Follow(n.Pin) == b })
		added = i < 0
		if !added {
			if kind == notes.Erratum && book.Notes[i].Kind == notes.Answer {
				book.Notes[i].Kind, added = kind, true
			}
			n = book.Notes[i]
			return book, nil
		}
		n = notes.Note{
			ID: "note-" + strings.ToLower(rand.Text()[:6]), Kind: kind, By: cfg.Comments.Maintainer,
			Date: time.Now().Format(time.DateOnly), Text: w.Text, Question: w.Question,
		}
		n.Pin = pages.Pin(b)
		book.Notes = append(book.Notes, n)
		return book, nil
	})
	return n, added, err
}

// WorkingNote returns a note of the working file. which is an issue's number or a note's id.
func WorkingNote(cfg *config.Config, which string) (notes.Note, error) {
	w, err := notebook.Load(cfg)
	if err != nil {
		return notes.Note{}, err
	}
	i, err := findNote(w.Notes, which)
	if err != nil {
		return notes.Note{}, err
	}
	return w.Notes[i], nil
}

// EditNote rewords a note of the working file. A stale one stays stale unless it is confirmed
// too, since mending a typo says nothing of the mathematics.
func EditNote(ctx context.Context, cfg *config.Config, which string, w Wording, confirms bool) (notes.Note, error) {
	w, err := w.Checked()
	if err != nil {
		return notes.Note{}, err
	}
	return editNote(ctx, cfg, which, func(list []notes.Note, i int) ([]notes.Note, error) {
		list[i].Text, list[i].Question = w.Text, w.Question
		if !confirms {
			return list, nil
		}
		pages, err := sound(Working(ctx, cfg))
		if err != nil {
			return nil, err
		}
		return list, confirm(&list[i], pages, "")
	})
}

// ErrReworded says that a note was changed by somebody else while it was being edited.
var ErrReworded = errors.New("the note was changed while you were editing it, so it keeps that text")

// RewordNote is EditNote for an edit that took a while. It changes only what differs between
// the wording that was read and the one that was written, and undoes no change made meanwhile.
func RewordNote(ctx context.Context, cfg *config.Config, which string, read, written Wording) (notes.Note, error) {
	written, err := written.Checked()
	if err != nil {
		return notes.Note{}, err
	}
	merge := func(now *string, read, written string) error {
		read = strings.TrimSpace(read)
		switch {
		case written == read, written == strings.TrimSpace(*now):
		case read == strings.TrimSpace(*now):
			*now = written
		default:
			return ErrReworded
		}
		return nil
	}
	return editNote(ctx, cfg, which, func(list []notes.Note, i int) ([]notes.Note, error) {
		return list, cmp.Or(merge(&list[i].Text, read.Text, written.Text), merge(&list[i].Question, read.Question, written.Question))
	})
}
