package bot

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Fix says that the error of an erratum has been corrected.
type Fix struct {
	Note   string // the erratum's id, or the number of one of its threads
	Text   string // what changed, in the author's words; needed if that is nothing the erratum rests on
	DryRun bool
}

// FixErratum tells an erratum's threads what changed, closes them, and takes the erratum off
// its block. It does nothing until the correction is published. Sent.Text is what they are told.
func FixErratum(ctx context.Context, cfg *config.Config, f Fix) (*Sent, error) {
	w := realOutside.newActing(cfg, Act{Text: f.Text, Command: true, DryRun: f.DryRun})
	erratum, err := site.Erratum(cfg, erratumOf(cfg, f.Note))
	if err != nil {
		return w.result(err)
	}
	return w.fix(ctx, erratum)
}

// erratumOf returns the id of the erratum that a thread shares with others, and else what it was given.
func erratumOf(cfg *config.Config, which string) string {
	number, _ := strconv.Atoi(strings.TrimPrefix(which, "#"))
	if _, err := site.Erratum(cfg, which); err == nil || number == 0 {
		return which
	}
	if mirror, err := threads.Open(cfg); err == nil && mirror.Thread(number) != nil {
		for _, c := range slices.Backward(mirror.Thread(number).Comments) {
			if c.Marker.Event == threads.Erratum {
				return c.Marker.Note
			}
		}
	}
	return which
}

// fix tells the threads before it changes the note. Until then the erratum remembers the old
// text, so an attempt that follows a failure can still say what changed.
func (w *acting) fix(ctx context.Context, erratum notes.Note) (*Sent, error) {
	w.allow(config.Publish)
	w.sent = Sent{Note: true, Erratum: true, Already: erratum.Fixed != ""}
	finish := func() error {
		correction, err := w.correction(ctx, w.cfg, w.site, erratum, w.Text != "")
		if err != nil {
			return err
		}
		w.sent.URL = correction.URL
		w.sent.Text = tellCorrection(correction, w.Text)
		if w.DryRun {
			return nil
		}
		for _, t := range w.targets {
			if err := w.announceFix(ctx, t, erratum.ID); err != nil && !errors.Is(err, github.ErrGone) {
				return err
			}
		}
		w.targets = slices.DeleteFunc(w.targets, func(t *target) bool { return w.mirror.Thread(t.Number) == nil })
		return w.pushFixed(ctx, erratum.ID)
	}
	switch {
	case w.sent.Already:
		return w.result(nil)
	case erratum.Issue == 0: // It came of no thread, so GitHub's issues have no part in it.
		pages, err := w.pages(ctx, w.cfg)
		if err != nil {
			return w.result(err)
		}
		w.site = pages
		return w.result(finish())
	}
	return w.result(w.locked(ctx, false, func() error {
		for _, t := range w.mirror.All() {
			if t.Number == erratum.Issue || noticeOf(t, erratum.ID) != nil {
				w.aim(t, w.journal.Observe(t), "")
			}
		}
		return finish()
	}))
}

func (w *acting) announceFix(ctx context.Context, t *target, id string) error {
	m := threads.Marker{Type: threads.Notice, Event: threads.Fixed, Note: id}
	isTold := func(c threads.Comment) bool { return c.Marker.Event == m.Event && c.Marker.Note == id }
	if _, _, err := w.reread(ctx, t.Number); err != nil || slices.ContainsFunc(t.Comments, isTold) {
		return err
	}
	closing, err := w.conclude(ctx, t.Thread, t.entry, &m)
	if err != nil {
		return err
	}
	if err := w.post(ctx, t.Thread, m, strings.TrimSpace(w.sent.Text+"\n\n"+strings.TrimSpace(closing))); err != nil {
		return err
	}
	t.entry.Closing = journal.Closing{}
	return nil
}
