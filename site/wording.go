package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// A Wording is what the author writes of a note.
type Wording struct{ Text, Question string }

// Checked returns the wording without the space around it, or why it can be no note's.
func (w Wording) Checked() (Wording, error) {
	w = Wording{strings.TrimSpace(w.Text), strings.TrimSpace(w.Question)}
	return w, cmp.Or(notes.Check(w.Text), notes.CheckQuestion(w.Question))
}

// A Hint says where a note of the author's that answers no thread goes, and what it is.
type Hint struct {
	Block   string // what the author calls it
	Quote   string // words of the passage that the note stands at, or ""
	Erratum bool   // the note says that the block is wrong
}

// Pin returns the pin of a block that the author names, or of its passage that has a quote.
func Pin(pages *Pages, name, quote string) (pin.Pin, error) {
	isQuoted := strings.TrimSpace(quote) != ""
	if page := pages.WholePage(strings.TrimSpace(name)); page != nil && isQuoted {
		return pinOnPage(pages, page, quote)
	}
	b, err := pages.Lookup(name)
	if err != nil {
		return pin.Pin{}, err
	}
	if page := pages.WaitsFor(b); page != "" {
		return pin.Pin{}, pages.Waiting(page)
	}
	if !isQuoted {
		return pages.Pin(b), nil
	}
	p, err := pages.PinPassage(b, quote)
	return p, quoteFault(b.Key, quote, err)
}

func pinOnPage(pages *Pages, page *blocks.Page, quote string) (pin.Pin, error) {
	if page.Unread {
		return pin.Pin{}, pages.Waiting(page.Path)
	}
	p, err := pages.PinOnPage(page, quote)
	if err != nil {
		return p, quoteFault(page.Path, quote, err)
	}
	if unread := pages.WaitsFor(pages.Block(p.Key)); unread != "" {
		return pin.Pin{}, pages.Waiting(unread)
	}
	return p, nil
}

// quoteFault words an error of the search for a quote in some place. It gives nil for nil.
func quoteFault(place, quote string, err error) error {
	switch {
	case errors.Is(err, blocks.ErrQuoteRepeated):
		return diag.Errorf("%s has “%s” in more than one paragraph", place, phrase.Line(quote, 60)).Fixf("quote more words, or leave the quote out")
	case err != nil:
		return diag.Errorf("%s does not have the words “%s”", place, phrase.Line(quote, 60)).Fixf("copy them from the page, with formulas as your TeX has them, or leave the quote out")
	}
	return nil
}

// AddNote puts a note into the working file, pinned in the working pages. If its place has a note with that text, it returns that one.
func AddNote(ctx context.Context, cfg *config.Config, hint Hint, w Wording) (n notes.Note, added bool, err error) {
	w, err = w.Checked()
	if err != nil {
		return n, false, err
	}
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return n, false, err
	}
	pinned, err := Pin(pages, hint.Block, hint.Quote)
	if err != nil {
		return n, false, err
	}
	kind := notes.Answer
	if hint.Erratum {
		kind = notes.Erratum
	}
	isSame := func(n notes.Note) bool {
		if n.Text != w.Text || n.Fixed != "" {
			return false
		}
		placed := pages.Place(n.Pin)
		return placed.Stale != pin.Orphaned && placed.Key == pinned.Key && placed.Passage == pinned.Passage
	}
	err = changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		i := slices.IndexFunc(set.Notes, isSame)
		added = i < 0
		if !added {
			if kind == notes.Erratum && set.Notes[i].Kind == notes.Answer {
				set.Notes[i].Kind, added = kind, true
			}
			n = set.Notes[i]
			return set, nil
		}
		n = notes.Note{
			ID: "note-" + strings.ToLower(rand.Text()[:6]), Kind: kind, By: cfg.Comments.Maintainer,
			Date: time.Now().Format(time.DateOnly), Text: w.Text, Question: w.Question, Pin: pinned,
		}
		set.Notes = append(set.Notes, n)
		return set, nil
	})
	return n, added, err
}

// WorkingNote returns a note of the working file. which is an issue's number or a note's id.
func WorkingNote(cfg *config.Config, which string) (notes.Note, error) {
	w, err := notestore.Load(cfg)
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
		list[i].Text = w.Text
		list[i].Question = w.Question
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
