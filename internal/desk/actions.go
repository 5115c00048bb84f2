package desk

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// actions is all that the desk can write, by the last part of its address.
var actions = map[string]action{
	"reply":         onThread(bot.Reply, "Your reply is in #%d."),
	"close":         onThread(bot.Close, "#%d is closed."),
	"save-draft":    onThread(bot.SaveDraft, "The draft for #%d is saved."),
	"send-draft":    onThread(bot.SendDraft, "The bot's reply is in #%d."),
	"discard-draft": onThread(bot.DiscardDraft, "The draft is discarded, and #%d is left to you."),
	"release":       onThread(bot.ReleaseNote, "The reader's note from #%d is published."),
	"refuse":        onThread(bot.RefuseNote, "The note is refused, and #%d says so."),
	"publish":       publish,
	"add":           add,
	"keep":          onNote(kept, keep, "The note is kept for today's text."),
	"move":          onNote(moved, move, "The note is moved."),
	"edit":          onNote(edited, edit, "The note is saved."),
	"remove":        onNote(removed, remove, "The note is removed; `local/removed-notes.json` keeps a copy."),
	"deploy":        deploy,
	"pull":          pull,
}

func onThread(act func(context.Context, *config.Config, bot.Act) (*bot.Sent, error), done string) action {
	return func(ctx context.Context, r request) (outcome, error) {
		sent, err := act(ctx, r.cfg, r.act())
		return told(sent, fmt.Sprintf(done, r.thread())), err
	}
}

func publish(ctx context.Context, r request) (outcome, error) {
	a := r.act()
	sent, err := bot.PublishAnswer(ctx, r.cfg, bot.Answer{Thread: a.Thread, Seen: a.Seen, Text: a.Text, Block: r.Get("block"), Question: r.wording().Question})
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

var (
	errNoteMovedOn = errors.New("the note or its block has changed since this page showed it, so nothing was done")
	errNoBlock     = errors.New("choose a block first")
)

const thenDeploy = " A deploy publishes that."

func add(ctx context.Context, r request) (outcome, error) {
	if r.Get("block") == "" {
		return outcome{}, errNoBlock
	}
	_, _, err := site.AddNote(ctx, r.cfg, r.Get("block"), r.wording())
	return said("The note is added."+thenDeploy, nil), err
}

// onNote changes a note only if that gives what the page showed. It asks first whether the
// note, which may be nil, is as it should become, since an attempt that landed has changed it.
func onNote(isDone func(form, *notes.Note) bool, change func(context.Context, request, *notes.Note) error, done string) action {
	return func(ctx context.Context, r request) (outcome, error) {
		p, err := r.desk.read(ctx, true)
		if err != nil {
			return outcome{}, err
		}
		switch n := p.NoteWith(r.Get("note")); {
		case p.AllNotes == nil && len(p.Warnings) > 0: // the notes cannot be read, so none is known to have gone
			err = p.Warnings
		case isDone(r.form, n):
		case n == nil, p.Version(*n) != r.Get("seen"):
			err = errNoteMovedOn
		default:
			err = change(ctx, r, n)
		}
		return said(done+thenDeploy, nil), err
	}
}

func kept(_ form, n *notes.Note) bool    { return n != nil && n.Stale == notes.Current }
func moved(f form, n *notes.Note) bool   { return kept(f, n) && n.Key == f.Get("block") }
func removed(_ form, n *notes.Note) bool { return n == nil }

func edited(f form, n *notes.Note) bool {
	return n != nil && f.wording() == site.Wording{Text: n.Text, Question: n.Question} && (kept(f, n) || !f.Has("keep"))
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

// deploy names the notes that would leave the page, and goes on once the author has agreed to those.
func deploy(ctx context.Context, r request) (outcome, error) {
	planned, err := site.Deploy(ctx, r.cfg, site.DeployOptions{DryRun: true})
	if err != nil {
		return outcome{}, err
	}
	leaving := strings.Join(planned.Removed, "\n")
	if leaving != "" && leaving != r.Get("agreed") {
		o := said(fmt.Sprintf("This takes %s off the page:\n%s", diag.Count(len(planned.Removed), "note"), leaving), nil)
		o.Ask = &consent{Button: "Remove and deploy", Value: leaving}
		return o, nil
	}
	d, err := site.Deploy(ctx, r.cfg, site.DeployOptions{Yes: leaving != ""})
	switch {
	case err != nil:
		return outcome{}, err
	case d.Commit == "":
		return said("The public branch was up to date.", d.Warnings), nil
	}
	return said("Deployed. Readers see it once the host has caught up.", d.Warnings), nil
}

func pull(ctx context.Context, r request) (outcome, error) {
	r.desk.pulled.Store(time.Now().Unix())
	report, err := bot.Pull(ctx, r.cfg, false)
	switch {
	case errors.Is(err, lock.ErrHeld):
		return said("A poll is fetching the news just now.", nil), nil
	case err != nil:
		return outcome{}, fmt.Errorf("the threads are shown as they were last fetched: %w", err)
	case report.Changed == 0:
		return said("Nothing is new on GitHub.", report.Warnings), nil
	}
	return said(diag.Count(report.Changed, "thread")+" changed on GitHub.", report.Warnings), nil
}
