package bot

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// noteFits reports whether the saved note can serve a command without another call.
func noteFits(t *threads.Thread, e *journal.Thread, to int64) bool {
	return e.Note != nil && e.Note.To == to && (e.Note.URL != "" || e.Note.By != "" || e.Note.Basis == plan.Basis(t))
}

// note drafts the note of a /publish, and then holds it or queues it for the poll's push.
func (p *poll) note(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) (result, error) {
	if a.Kind == plan.Hold || !noteFits(t, e, a.To) {
		if _, err := p.allowance(a.Reader); err != nil && !noteFits(t, e, a.To) {
			// This spares fetching the branch at every poll of a pause.
			return result{}, err
		}
		if url, err := p.finishPushed(ctx, t, e, a.To); url != "" || err != nil {
			return done, err
		}
	}
	if !noteFits(t, e, a.To) {
		if err := p.draftNote(ctx, a, t, e); err != nil || a.Kind == plan.Redraft {
			return done, err
		}
		if due, err := p.confirm(ctx, a); !due {
			return movedOn, err
		}
	}
	switch {
	case a.Kind == plan.Refuse, !noteFits(t, e, a.To):
		return movedOn, nil
	case e.Note.Text == "" && e.Note.URL == "":
		a.Kind = plan.Refuse
		a.Reason = "the thread holds nothing yet that would make a note"
		return done, p.refuse(ctx, t, e, a.To, a.Reason, e.Note.Flagged)
	case a.Kind == plan.Hold:
		m := threads.Marker{Type: threads.Notice, Event: threads.Held, To: a.To, Flagged: e.Note.Flagged}
		text := "The note is drafted, and held until the maintainer has looked at this thread."
		if e.Note.By != "" {
			text = "Your answer is held until the maintainer publishes it."
		}
		return done, p.answer(ctx, t, e, m, text)
	}
	p.notes = append(p.notes, *a)
	return queued, nil
}

// finishPushed announces a command's note, and returns its address, if a run that left no
// record has pushed it.
func (s *session) finishPushed(ctx context.Context, t *threads.Thread, e *journal.Thread, to int64) (string, error) {
	id := commandedNoteID(t, to)
	url, err := s.findNote(ctx, s.cfg, id)
	if diag.IsTryLater(err) {
		return "", err
	} else if err != nil || url == "" {
		// If something is wrong with the branch, the push will say what.
		return "", nil
	}
	e.Note = &journal.Draft{To: to, URL: url, Text: e.Note.Written()}
	if _, _, err := s.reread(ctx, t.Number); err != nil {
		return url, err
	}
	return noteURL(url, id), s.announceNote(ctx, t, e)
}

// noteURL returns the address of a note, given any on its page.
func noteURL(onPage, id string) string { return blocks.AddressOf("cg-note-"+id, onPage) }

// showsSoon is true whether or not Pages has built the branch yet.
const showsSoon = "It can take a few minutes to show there."

func (p *poll) draftNote(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if command := plan.Comment(t, a.To); plan.IsAuthorsCommand(t, command) {
		return p.takeAnswer(t, e, command)
	}
	result, err := p.ask(ctx, a.Reader, func(m writer, most int) (compose.Result, error) {
		return m.Note(ctx, compose.NoteRequest{Thread: forModel(t), MaxCalls: most})
	})
	if err != nil {
		return err
	}
	if result.NeedsMaintainer && a.Kind != plan.Redraft {
		e.Flag(t, a.To)
	}
	return p.saveNote(t, e, &journal.Draft{To: a.To, Text: result.Text, Flagged: result.NeedsMaintainer})
}

// saveNote makes a draft the thread's one note that is not published yet.
func (s *session) saveNote(t *threads.Thread, e *journal.Thread, d *journal.Draft) error {
	d.Basis = plan.Basis(t)
	d.Time = s.hub.Now()
	if b := s.site.Block(t.Block.Key); b != nil {
		d.Hash = b.Hash
	}
	if s.dryRun {
		e.Note = d
		return nil
	}
	if err := s.writeDraft(t.Number, noteFile, d.Text, e.Note.Written()); err != nil {
		return err
	}
	e.Note = d
	return s.remember()
}

// commandedNote returns the note of a /publish, with the text given.
func (s *session) commandedNote(t *threads.Thread, d *journal.Draft, text string) site.NewNote {
	note := site.NewNote{ID: commandedNoteID(t, d.To), Key: t.Block.Key, Hash: d.Hash, Issue: t.Number, Text: text}
	note.Quote = SelectedPassage(s.site, t, t.Block.Key)
	note.By, note.Kind = voiceOf(t, d)
	return note
}

// voiceOf returns under whose login the note of a /publish stands, and as what.
func voiceOf(t *threads.Thread, d *journal.Draft) (login string, kind notes.Kind) {
	if d.By != "" {
		return d.By, notes.Answer
	}
	return t.Author().Login, notes.Reader
}

// commandedNoteID comes from the command, so that no retry, with or without the journal, can add a second note.
func commandedNoteID(t *threads.Thread, command int64) string {
	return fmt.Sprintf("reader-%d-%d", t.Number, command)
}

// publish makes the poll's one push, with every queued note and the refresh.
func (p *poll) publish(ctx context.Context) {
	var b batch
	for _, a := range p.notes {
		p.step(ctx, a, func(ctx context.Context, a *plan.Action) (result, error) { return p.admit(ctx, a, &b) })
	}
	if p.halted {
		return
	}
	b.outcome, b.failure = p.pushOnce(ctx, b.add)
	if b.failure == nil {
		for _, note := range b.add {
			p.journal.Threads[note.Issue].Note.URL = b.outcome.Added[note.ID]
		}
	}
	for _, a := range b.actions {
		p.step(ctx, a, func(ctx context.Context, a *plan.Action) (result, error) { return p.tell(ctx, a, &b) })
	}
}

// A batch is the notes of one push, and what came of it.
type batch struct {
	actions []plan.Action
	add     []site.NewNote
	outcome *site.Outcome
	failure error
}

// admit looks at a queued note once more: other calls may have come between, and nothing takes a push back.
func (p *poll) admit(ctx context.Context, a *plan.Action, b *batch) (result, error) {
	due, err := p.confirm(ctx, a)
	t, e := p.subject(a)
	if !due || a.Kind != plan.Publish || !noteFits(t, e, a.To) {
		return movedOn, err
	}
	if e.Note.URL == "" {
		text, err := draftText(p.cfg, t.Number, noteFile, e.Note)
		if err != nil {
			return result{}, err
		}
		e.Note.Text = text
		b.add = append(b.add, p.commandedNote(t, e.Note, text))
	}
	b.actions = append(b.actions, *a)
	return queued, nil
}

// tell says in its thread what the push did with a note.
func (p *poll) tell(ctx context.Context, a *plan.Action, b *batch) (result, error) {
	t, e := p.subject(a)
	if e.Note.URL == "" && b.failure != nil {
		return result{Waits, "the push failed"}, nil
	}
	if e.Note.URL == "" && b.outcome.Waiting[commandedNoteID(t, e.Note.To)] != nil {
		return result{Waits, b.outcome.Waiting[commandedNoteID(t, e.Note.To)].Error()}, nil
	}
	if err := p.remember(); err != nil {
		return result{}, err
	}
	if due, err := p.confirm(ctx, a); !due {
		return movedOn, err
	}
	if e.Note.URL != "" {
		return done, p.announceNote(ctx, t, e)
	}
	p.warnf("the note of #%d was refused: %v", t.Number, b.outcome.Refused[commandedNoteID(t, e.Note.To)])
	a.Kind = plan.Refuse
	a.Reason = "the note could not be put under its block, so the maintainer has been called"
	return done, p.refuse(ctx, t, e, a.To, a.Reason, true)
}

func (p *poll) pushOnce(ctx context.Context, add []site.NewNote) (*site.Outcome, error) {
	follows := p.cfg.Site.Git != ""
	if follows && !p.cfg.Bot.Refresh {
		if due := site.DeployDue(p.cfg, p.site); len(due) > 0 {
			p.warnf("a deploy is due: %s; run `cg site deploy`, or set bot.refresh", strings.Join(due, "; "))
		}
	}
	if len(add) == 0 && (!follows || !p.cfg.Bot.Refresh) {
		return &site.Outcome{}, nil
	}
	outcome, err := p.push(ctx, add, follows)
	if err != nil {
		p.failures = append(p.failures, fmt.Errorf("updating the public branch: %w", err))
	} else if outcome.Refreshed {
		refresh := Step{Action: "refresh", Reason: "the published pages have moved", Outcome: Done}
		if p.dryRun {
			refresh.Outcome = Planned
		}
		p.report.Steps = append(p.report.Steps, refresh)
	}
	return outcome, err
}

// announceNote ends a /publish whose note is on the page.
func (s *session) announceNote(ctx context.Context, t *threads.Thread, e *journal.Thread) error {
	m := threads.Marker{Type: threads.Notice, Event: threads.Published, To: e.Note.To, Note: commandedNoteID(t, e.Note.To)}
	news := "This thread is now a reader note"
	introduction := "A model drafted it (AI · unverified):"
	if command := plan.Comment(t, m.To); command != nil && plan.IsAuthorsCommand(t, command) {
		news = "The answer of " + command.Author.Login + " is now a note"
		introduction = "It says:"
	}
	text := fmt.Sprintf("%s, [under its block](%s). %s", news, noteURL(e.Note.URL, m.Note), showsSoon)
	closing, err := s.conclude(ctx, t, e, &m)
	if err != nil {
		return err
	}
	text += closing + copyOfNote(t, introduction, e.Note.Text)
	if err := s.answer(ctx, t, e, m, text); err != nil {
		return err
	}
	published := e.Note.Text
	revised := e.Note.Revised
	e.Note = nil
	e.Closing = journal.Closing{}
	return errors.Join(s.writeDraft(t.Number, noteFile, "", published, revised), s.remember())
}

// longestCopy leaves room for the rest of a notice in a comment of GitHub's, however its formulas are spelled there.
const longestCopy = 30_000

// copyOfNote returns the end of a notice that gives a note's text, so that the asker's mail has
// the answer and the thread keeps it. It is "" if somebody has said that text in the thread.
func copyOfNote(t *threads.Thread, introduction, text string) string {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for i := range t.Comments {
		if c := &t.Comments[i]; !isNotice(*c) && strings.Contains(oneLine(forNote(t, c)), oneLine(text)) {
			return ""
		}
	}
	if text == "" || len(text) > longestCopy {
		return ""
	}
	return "\n\n" + introduction + "\n\n---\n\n" + text
}
