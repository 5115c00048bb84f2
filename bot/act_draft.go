package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// Send releases a thread's held note, or else posts its drafted reply, with the text that
// local/drafts/ has for it.
func Send(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).send)
}

// SendDraft posts the bot's drafted reply, with the text given.
func SendDraft(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).sendDraft)
}

// SaveDraft keeps the author's edit of the bot's drafted reply. It uses no network.
func SaveDraft(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).offline(ctx, (*acting).saveDraft)
}

// DiscardDraft drops the bot's drafted reply. The thread goes on waiting, and the bot writes no
// other until somebody else has written. It uses no network.
func DiscardDraft(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).offline(ctx, (*acting).discardDraft)
}

// RestoreDraft undoes DiscardDraft. Without a text, the draft has the one that it had. It uses no network.
func RestoreDraft(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).offline(ctx, (*acting).restoreDraft)
}

// send finds out what waits to be sent, and hands it to the verb that the desk would use.
func (w *acting) send(ctx context.Context) error {
	t := w.targets[0]
	talk := t.talk()
	if talk.Held != nil && heldNote(talk, t.entry) == nil && !w.DryRun {
		url, err := w.finishPushed(ctx, t.Thread, t.entry, talk.Held.ID)
		if url != "" || err != nil {
			w.sent.Note, w.sent.URL = true, url
			return err
		}
	}
	switch last := lastOwn(t.Thread); {
	case releasable(talk, t.entry) != nil:
		return w.withSavedText(ctx, noteFile, t.entry.Note, (*acting).releaseNote)
	case talk.Pending():
		return diag.Errorf("the text of the note that #%d holds was lost", t.Number).Fixf("`cg bot poll` drafts it again; read it with `cg bot drafts`")
	case t.draft() != nil:
		return w.withSavedText(ctx, replyFile, t.draft(), (*acting).sendDraft)
	case talk.Waiting == nil && (last.Type == threads.Reply || last.Event == threads.Published):
		w.sent.Already = true
		w.sent.Note = last.Event == threads.Published
		return nil
	case t.entry.Reply() != nil:
		return diag.Errorf("#%d has moved on since its draft was written", t.Number).Fixf("if a comment still waits, `cg bot poll` drafts a new reply once that is due")
	}
	return diag.Errorf("#%d has no draft and no held note", t.Number).Fixf("`cg bot drafts` lists those that have")
}

func (w *acting) withSavedText(ctx context.Context, file string, d *journal.Draft, verb func(*acting, context.Context) error) error {
	text, err := draftText(w.cfg, w.Thread, file, d)
	if err != nil {
		return err
	}
	if text == "" && d.Text != "" {
		return diag.Errorf("%s is empty, so nothing was sent", diag.ShortPath(draftPath(w.cfg, w.Thread, file))).
			Fixf("write there what is to be sent, or delete the file to have the drafted text back")
	}
	w.Text = text
	return verb(w, ctx)
}

// lastOwn returns the marker of cg's latest reply or published note, unless a person spoke after it.
func lastOwn(t *threads.Thread) threads.Marker {
	for _, c := range slices.Backward(t.Comments) {
		if c.Spoken() || c.Marker.Type == threads.Reply || c.Marker.Event == threads.Published {
			return c.Marker
		}
	}
	return threads.Marker{}
}

// draft returns the bot's reply if it can still be sent, or nil.
func (t *target) draft() *journal.Draft { return fittingReply(t.Thread, t.talk(), t.entry) }

func (w *acting) sendDraft(ctx context.Context) error {
	isSent := func(t *target) bool {
		return slices.ContainsFunc(t.seen.since(t.Thread), func(c threads.Comment) bool {
			if w.Text == "" {
				return c.Marker.Event == threads.Referred
			}
			return c.Marker.Type == threads.Reply && w.hasText(t, c)
		})
	}
	w.sent.Text = w.Text
	return w.each(isSent, func(t *target) error {
		if err := w.reviseReply(t); err != nil || w.DryRun {
			return err
		}
		return w.postReply(ctx, t.Thread, t.entry, w.Text)
	})
}

func (w *acting) saveDraft(context.Context) error { return w.each(never, w.reviseReply) }

func (w *acting) reviseReply(t *target) error {
	d := t.draft()
	switch {
	case d == nil:
		return ErrMovedOn
	case w.Text == "" && d.Text != "":
		return errors.New("the draft is empty; discard it, if none of it is to be sent")
	}
	return w.revise(t, replyFile, d)
}

// revise puts the Act's text in a draft's file, in place of the model's or of an earlier Act's.
func (w *acting) revise(t *target, file string, d *journal.Draft) error {
	if w.DryRun {
		return nil
	}
	if err := w.writeDraft(t.Number, file, w.Text, d.Text, d.Revised); err != nil {
		return err
	}
	d.Revised = w.Text
	return w.remember()
}

func (w *acting) discardDraft(context.Context) error {
	isGone := func(t *target) bool { return t.draft() == nil && t.seen.holds(t.Thread, t.entry) }
	return w.each(isGone, func(t *target) error { return w.decline(t.Thread, t.entry) })
}

// decline sets a thread's drafted reply aside, and keeps the bot from writing another.
func (s *session) decline(t *threads.Thread, e *journal.Thread) error {
	d := e.TakeReply()
	e.Declined = plan.Basis(t)
	e.Discarded = &d
	return errors.Join(s.remember(), s.writeDraft(t.Number, replyFile, "", d.Text, d.Revised))
}

func (w *acting) restoreDraft(context.Context) error {
	isBack := func(t *target) bool { return t.draft() != nil }
	return w.each(isBack, func(t *target) error {
		e := t.entry
		if e.Discarded == nil || e.Discarded.Basis != plan.Basis(t.Thread) {
			return ErrMovedOn
		}
		e.Replies = append(e.Replies, *e.Discarded)
		e.Declined, e.Discarded = "", nil
		w.Text = cmp.Or(w.Text, e.Reply().Revised, e.Reply().Text)
		return w.reviseReply(t)
	})
}
