package desk

import (
	"context"
	"fmt"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// threadActions is what the desk does in a thread, by the last part of its address.
var threadActions = map[string]action{
	"reply":           onThread(bot.Reply, "Your reply is in %s."),
	"reply-and-close": onThread(replyAndClose, "Replied and closed: %s."),
	"close":           onThread(bot.Close, "%s is closed."),
	"reopen":          onThread(bot.Reopen, "%s is open again."),
	"save-draft":      saveDraft,
	"send-draft":      onThread(bot.SendDraft, "The bot's reply is in %s."),
	"discard-draft":   discardDraft,
	"release":         onThread(bot.ReleaseNote, "The note from %s is published."),
	"refuse":          onThread(bot.RefuseNote, "The note is refused, and %s says so."),
	"fixed":           fixErratum,
	"publish":         onThread(bot.PublishAnswer, "The note for %s is published. The page shows it once its host has caught up."),
}

// A verb is one of the things that bot does for the author.
type verb func(context.Context, *config.Config, bot.Act) (*bot.Sent, error)

// onThread makes an action of a verb. done has a place for the threads' numbers.
func onThread(do verb, done string) action {
	return func(ctx context.Context, r request) (outcome, error) {
		a := r.act()
		numbers := []string{fmt.Sprint("#", a.Thread)}
		for _, other := range a.Also {
			numbers = append(numbers, fmt.Sprint("#", other.Thread))
		}
		sent, err := do(ctx, r.cfg, a)
		return told(sent, fmt.Sprintf(done, strings.Join(numbers, ", "))), err
	}
}

func replyAndClose(ctx context.Context, cfg *config.Config, a bot.Act) (*bot.Sent, error) {
	a.Close = true
	return bot.Reply(ctx, cfg, a)
}

func fixErratum(ctx context.Context, r request) (outcome, error) {
	sent, err := bot.FixErratum(ctx, r.cfg, bot.Fix{Note: r.Get("note"), Text: r.text()})
	return told(sent, "The erratum is off its statement. Any reader who reported it has been told."), err
}

func saveDraft(ctx context.Context, r request) (outcome, error) {
	return r.changeDraft(ctx, bot.SaveDraft, "The draft for #%d is saved", bot.SaveDraft, r.Get("drafted"))
}

func discardDraft(ctx context.Context, r request) (outcome, error) {
	return r.changeDraft(ctx, bot.DiscardDraft, "The draft for #%d is discarded", bot.RestoreDraft, r.text())
}

// changeDraft does a verb that the verb back, with the given text, undoes.
func (r request) changeDraft(ctx context.Context, do verb, done string, back verb, text string) (outcome, error) {
	a := r.act()
	sent, err := do(ctx, r.cfg, a)
	done = fmt.Sprintf(done, a.Thread)
	o := told(sent, done+".")
	if err != nil || sent.Already {
		return o, err
	}
	a.Text = text
	return r.undoable(o, step{Label: done, undo: func(ctx context.Context, cfg *config.Config) error {
		_, err := back(ctx, cfg, a)
		return err
	}}), nil
}

func told(sent *bot.Sent, done string) outcome {
	if sent.Passage != "" {
		done += fmt.Sprintf(" It stands at the paragraph “%s”.", phrase.Line(notes.Plain(sent.Passage), 60))
	}
	if sent.Already {
		done += " That was done already."
	}
	o := said(done, sent.Warnings)
	if sent.Note {
		o.Link = sent.URL
	}
	return o
}
