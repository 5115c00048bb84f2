package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// Reply posts the author's own words, as if they had been written on GitHub.
func Reply(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).reply)
}

// Close closes a thread, and ends whatever in it waits for the author.
func Close(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).closeThreads)
}

// Reopen opens a closed thread. If it was closed by Close, what waited then waits again.
func Reopen(ctx context.Context, cfg *config.Config, a Act) (*Sent, error) {
	return realOutside.newActing(cfg, a).online(ctx, (*acting).reopen)
}

func (w *acting) reply(ctx context.Context) error {
	if w.Text == "" {
		return errors.New("the reply is empty")
	}
	done := func(t *target) bool { return w.hasReply(t) && (!w.Close || isSettled(t)) }
	return w.each(done, func(t *target) error {
		if !w.hasReply(t) {
			if err := w.postBody(ctx, t.Thread, w.forGitHub(t.Thread, w.Text)); err != nil {
				return err
			}
		}
		if !w.Close {
			return nil
		}
		return w.settle(ctx, t)
	})
}

// hasReply goes by the text, since the author's own comments bear no marker. The same words
// twice in a row count as once, whatever was seen.
func (w *acting) hasReply(t *target) bool {
	isIt := func(c threads.Comment) bool { return isOwnWords(c) && w.hasText(t, c) }
	return isIt(t.Last()) || slices.ContainsFunc(t.seen.since(t.Thread), isIt)
}

// hasText reports whether a comment says the Act's text.
func (w *acting) hasText(t *target, c threads.Comment) bool {
	return strings.TrimSpace(c.Text()) == strings.TrimSpace(w.forGitHubAfter(t.Thread, c.ID-1, w.Text))
}

func (w *acting) closeThreads(ctx context.Context) error {
	return w.each(isSettled, func(t *target) error { return w.settle(ctx, t) })
}

func isSettled(t *target) bool {
	talk := t.talk()
	return t.Closed && waitOf(t.Thread, talk) == "" && talk.ToSettle == nil
}

// settle closes a thread as the author's decision.
func (w *acting) settle(ctx context.Context, t *target) error {
	e := t.entry
	e.Raised = e.Flagged // No poll is to put the label back.
	if err := w.setLabel(ctx, t.Thread, threads.NeedsMaintainer, false); err != nil {
		return err
	}
	// A closing covers comments as they were first written, so those that were edited are named.
	edited := slices.DeleteFunc(t.talk().Waiting, func(c *threads.Comment) bool { return t.Reworded(c).IsZero() })
	if t.Closed {
		e.Settle(t.Thread)
	} else if err := w.close(ctx, t.Thread, e, false); err != nil {
		return err
	}
	e.Heard = e.Heard.With(edited...)
	return nil
}

func (w *acting) reopen(ctx context.Context) error {
	isOpen := func(t *target) bool { return !t.Closed }
	return w.each(isOpen, func(t *target) error {
		byHand := t.entry.Closing.ByHand // A closing that came with a notice is not undone, and has left no record here.
		if err := w.setClosed(ctx, t.Thread, false); err != nil {
			return err
		}
		if byHand {
			t.entry.ForgetClosing()
		}
		return nil
	})
}
