package bot

import (
	"context"
	"errors"
	"fmt"
	"strings"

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
	return e.Note != nil && e.Note.To == to && (e.Note.URL != "" || e.Note.Basis == plan.Basis(t))
}

// note drafts a reader's note, and then holds it or queues it for the poll's push.
func (p *poll) note(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if a.Kind == plan.Hold || !noteFits(t, e, a.To) {
		if _, err := p.allowance(a.Reader); err != nil && !noteFits(t, e, a.To) {
			return err // rather than fetch the branch at every poll of a pause
		}
		if url, err := p.finishPushed(ctx, t, e, a.To); url != "" || err != nil {
			return err
		}
	}
	if !noteFits(t, e, a.To) {
		if err := p.draftNote(ctx, a, t, e); err != nil || a.Kind == plan.Redraft {
			return err
		}
		if _, _, err := p.confirm(ctx, a); err != nil {
			return err
		}
	}
	switch {
	case a.Kind == plan.Refuse, !noteFits(t, e, a.To):
		return errMovedOn
	case e.Note.Text == "" && e.Note.URL == "":
		a.Kind, a.Reason = plan.Refuse, "the thread holds nothing yet that would make a note"
		return p.refuse(ctx, t, e, a.To, a.Reason, e.Note.Flagged)
	case a.Kind == plan.Hold:
		m := threads.Marker{Type: threads.Notice, Event: threads.Held, To: a.To, Flagged: e.Note.Flagged}
		return p.answer(ctx, t, e, m, "The note is drafted, and held until the maintainer has looked at this thread.")
	}
	p.notes = append(p.notes, *a)
	return errQueued
}

// finishPushed announces a command's note, and returns its address, if a run that left no
// record has pushed it. It asks by offering the note without a text, which is refused
// unless it is there.
func (s *session) finishPushed(ctx context.Context, t *threads.Thread, e *journal.Thread, to int64) (url string, err error) {
	id := readerNoteID(t, to)
	outcome, err := s.amend(ctx, s.cfg, site.Amendment{Add: []site.NewNote{{ID: id}}, DryRun: true})
	if diag.IsTryLater(err) {
		return "", err
	} else if err != nil || outcome.Added[id] == "" {
		return "", nil // a push will say what is wrong with the branch
	}
	url = outcome.Added[id]
	e.Note = &journal.Draft{To: to, URL: url}
	if _, _, err := s.reread(ctx, t.Number); err != nil {
		return url, err
	}
	return url, s.announceNote(ctx, t, e)
}

func (p *poll) draftNote(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	result, err := p.ask(ctx, a.Reader, func(m model, most int) (compose.Result, error) {
		return m.Note(ctx, compose.NoteRequest{Thread: forModel(t), MaxCalls: most})
	})
	if err != nil {
		return err
	}
	if err := p.writeDraft(t.Number, noteFile, result.Text); err != nil {
		return err
	}
	e.Note = &journal.Draft{To: a.To, Basis: plan.Basis(t), Time: p.hub.Now(), Text: result.Text, Flagged: result.NeedsMaintainer}
	if b := p.site.Find(t.Block.Key, ""); b != nil {
		e.Note.Hash = b.Hash
	}
	if e.Note.Flagged && a.Kind != plan.Redraft {
		e.Flagged = a.To
	}
	return p.remember()
}

// readerNote returns the saved note. Its ID comes from the command, so that no retry, with
// or without the journal, can add a second.
func (s *session) readerNote(t *threads.Thread, e *journal.Thread) (site.NewNote, error) {
	text, err := draftText(s.cfg, t.Number, noteFile, e.Note)
	return site.NewNote{
		ID: readerNoteID(t, e.Note.To), Key: t.Block.Key, Hash: e.Note.Hash,
		Issue: t.Number, By: t.Author().Login, Kind: notes.Reader, Text: text,
	}, err
}

func readerNoteID(t *threads.Thread, command int64) string {
	return fmt.Sprintf("reader-%d-%d", t.Number, command)
}

// publish makes the poll's one push, with every queued note and the refresh.
func (p *poll) publish(ctx context.Context) {
	var add []site.NewNote
	var ready []plan.Action
	for _, queued := range p.notes {
		// Other calls may have come between, and nothing takes a push back.
		p.step(ctx, queued, func(ctx context.Context, a *plan.Action) error {
			t, e, err := p.confirm(ctx, a)
			if err != nil {
				return err
			} else if a.Kind != plan.Publish || !noteFits(t, e, a.To) {
				return errMovedOn
			}
			if e.Note.URL == "" {
				note, err := p.readerNote(t, e)
				if err != nil {
					return err
				}
				add = append(add, note)
			}
			ready = append(ready, *a)
			return errQueued
		})
	}
	if p.halted {
		return
	}
	outcome, pushing := p.pushOnce(ctx, add)
	for _, note := range add {
		if pushing == nil {
			p.journal.Threads[note.Issue].Note.URL = outcome.Added[note.ID]
		}
	}
	for _, a := range ready {
		p.step(ctx, a, func(ctx context.Context, a *plan.Action) error {
			if p.journal.Threads[a.Thread].Note.URL == "" && pushing != nil {
				return &waits{reason: "the push failed"}
			}
			if err := p.remember(); err != nil {
				return err
			}
			t, e, err := p.confirm(ctx, a)
			switch {
			case err != nil:
				return err
			case e.Note.URL != "":
				return p.announceNote(ctx, t, e)
			}
			p.warnf("the note of #%d was refused: %v", t.Number, outcome.Refused[readerNoteID(t, e.Note.To)])
			a.Kind, a.Reason = plan.Refuse, "the note could not be put under its block, so the maintainer has been called"
			return p.refuse(ctx, t, e, a.To, a.Reason, true)
		})
	}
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
	m := threads.Marker{Type: threads.Notice, Event: threads.Published, To: e.Note.To, Note: readerNoteID(t, e.Note.To)}
	text := fmt.Sprintf("Published as a reader note, [under its block](%s).", e.Note.URL)
	if err := s.conclude(ctx, t, e, &m, &text); err != nil {
		return err
	}
	if err := s.answer(ctx, t, e, m, text); err != nil {
		return err
	}
	e.Note, e.Closing = nil, journal.Closing{}
	return errors.Join(s.writeDraft(t.Number, noteFile, ""), s.remember())
}

// conclude closes a thread that became a note, and has the notice say so. It leaves the
// thread open for a question that came after m.To, or if it was reopened since.
func (s *session) conclude(ctx context.Context, t *threads.Thread, e *journal.Thread, m *threads.Marker, text *string) error {
	talk := plan.Read(t, e)
	asked := talk.Last() != nil && talk.Last().ID > m.To
	reopened := len(e.Closes) > 0 && e.Closes[len(e.Closes)-1] >= m.To && m.Event == threads.Published && talk.Held == nil
	if !t.Closed && !asked && !reopened {
		if err := s.close(ctx, t, e, false); err != nil {
			return err
		}
	}
	if m.Closed = e.Closing.Through; t.Closed {
		*text += " This thread is closed; reply to reopen."
	}
	return nil
}
