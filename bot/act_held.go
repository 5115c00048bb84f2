package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// ReleaseNote publishes a held note, with the text given. A reader's note needs the mode "publish".
func ReleaseNote(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).releaseNote)
}

// RefuseNote turns a held note down, and says so in its thread, which stays open.
func RefuseNote(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).refuseNote)
}

// holdEndedBy returns whether a notice of the event has ended the hold on a note since it was seen.
func holdEndedBy(event threads.Event) func(*target) bool {
	return func(t *target) bool {
		told := slices.ContainsFunc(t.seen.since(t.Thread), func(c threads.Comment) bool { return c.Marker.Event == event })
		return told && t.talk().Held == nil
	}
}

// releasable returns the held note, unless closing its thread has turned it down.
func releasable(talk plan.Talk, e *journal.Thread) *journal.Draft {
	d := heldNote(talk, e)
	if d == nil || talk.Pending() || d.URL != "" {
		return d
	}
	return nil
}

func (w *acting) releaseNote(ctx context.Context) error {
	w.sent.Note = true
	return w.each(holdEndedBy(threads.Published), func(t *target) error {
		d := releasable(t.talk(), t.entry)
		if d == nil {
			return ErrMovedOn
		}
		if err := w.pushHeld(ctx, t, d); err != nil || w.DryRun {
			return err
		}
		if _, _, err := w.reread(ctx, t.Number); err != nil {
			return untold(err, t.Number)
		}
		return untold(w.announceNote(ctx, t.Thread, t.entry), t.Number)
	})
}

// pushHeld puts a held note on the page, unless an earlier attempt has.
func (w *acting) pushHeld(ctx context.Context, t *target, d *journal.Draft) error {
	if d.By != "" {
		w.allow(config.Publish)
	}
	switch {
	case d.URL != "" && d.Text != w.Text:
		return diag.Errorf("the note is on the page already, with its earlier text").Fixf("finish publishing that, and then edit the note")
	case d.URL != "":
		w.sent.Text = d.Text
		w.sent.URL = noteURL(d.URL, commandedNoteID(t.Thread, d.To))
		return nil
	case !w.mode.AtLeast(config.Publish):
		return diag.Errorf("a reader's note is published only in the mode %q", config.Publish).Fixf("run `cg bot mode publish`, or answer with `cg note publish %d`", t.Number)
	}
	if err := notes.Check(w.Text); err != nil {
		return err
	}
	if err := w.revise(t, noteFile, d); err != nil {
		return err
	}
	note := w.commandedNote(t.Thread, d, w.Text)
	note.WrittenFor = d.Hash // The block may have changed while the note was held.
	if err := w.pushNote(ctx, note); err != nil {
		return err
	}
	d.Text, d.URL = w.Text, w.sent.URL
	return nil
}

// pushNote publishes one note and nothing else.
func (w *acting) pushNote(ctx context.Context, note site.NewNote) error {
	outcome, err := w.push(ctx, []site.NewNote{note}, false)
	if err != nil {
		return err
	}
	w.sent.Text = note.Text
	w.sent.Passage = note.Quote
	w.sent.URL = noteURL(outcome.Added[note.ID], note.ID)
	return cmp.Or(outcome.Refused[note.ID], outcome.Waiting[note.ID])
}

// untold explains a failure that came after the push.
func untold(err error, number int) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the note is published, but #%d may not say so yet; publish it again to finish: %w", number, err)
}

// refuseNote asks the branch first, since a release that seemed to fail may have landed.
func (w *acting) refuseNote(ctx context.Context) error {
	return w.each(holdEndedBy(threads.Refused), func(t *target) error {
		command := t.talk().Held
		if command == nil {
			return ErrMovedOn
		}
		url, err := w.findNote(ctx, w.cfg, commandedNoteID(t.Thread, command.ID))
		if err != nil {
			return err
		}
		if url != "" {
			return diag.Errorf("the note is on the page already").Fixf("finish publishing it, and then remove it")
		}
		if err := w.refuse(ctx, t.Thread, t.entry, command.ID, "the maintainer has decided against this note", false); err != nil {
			return err
		}
		refused := t.entry.Note.Written()
		t.entry.Note = nil
		return w.writeDraft(t.Number, noteFile, "", refused)
	})
}
