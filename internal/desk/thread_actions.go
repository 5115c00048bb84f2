package desk

import (
	"context"
	"fmt"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// threadActions is what the desk does in a thread, by the last part of its address.
var threadActions = map[string]action{
	"reply":         onThread(bot.Reply, "Your reply is in #%d."),
	"close":         onThread(bot.Close, "#%d is closed."),
	"save-draft":    onThread(bot.SaveDraft, "The draft for #%d is saved."),
	"send-draft":    onThread(bot.SendDraft, "The bot's reply is in #%d."),
	"discard-draft": onThread(bot.DiscardDraft, "The draft is discarded, and #%d is left to you."),
	"release":       onThread(bot.ReleaseNote, "The reader's note from #%d is published."),
	"refuse":        onThread(bot.RefuseNote, "The note is refused, and #%d says so."),
	"publish":       publish,
}

func onThread(act func(context.Context, *config.Config, bot.Act) (*bot.Sent, error), done string) action {
	return func(ctx context.Context, r request) (outcome, error) {
		sent, err := act(ctx, r.cfg, r.act())
		return told(sent, fmt.Sprintf(done, r.thread())), err
	}
}

func publish(ctx context.Context, r request) (outcome, error) {
	a := r.act()
	sent, err := bot.PublishAnswer(ctx, r.cfg, bot.Act{Thread: a.Thread, Seen: a.Seen, Text: a.Text, Block: r.Get("block"), Question: r.wording().Question})
	return told(sent, "The note is published. The page shows it once its host has caught up."), err
}

func told(sent *bot.Sent, done string) outcome {
	if sent.Already {
		done += " That was done already."
	}
	o := said(done, sent.Warnings)
	if sent.Note {
		o.Link = sent.URL
	}
	return o
}
