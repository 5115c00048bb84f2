package bot

import (
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// review asks the model whether a question or a promise in a quiet thread is still open.
func (p *poll) review(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) (result, error) {
	verdict, err := p.ask(ctx, a.Reader, func(m writer, _ int) (compose.Result, error) {
		return m.Closing(ctx, compose.ClosingRequest{Thread: forModel(t)})
	})
	if err != nil {
		return result{}, err
	}
	delete(e.Failures, a.To)
	if !verdict.NeedsMaintainer {
		e.Reviewed = plan.Basis(t)
		return done, p.remember()
	}
	e.Flag(t, a.To)
	e.Raised = 0
	return result{Done, "something in it is still open, so it is flagged"}, p.raise(ctx, t, e)
}

// close closes a thread, which settles what the caller has seen of it and nothing later.
func (s *session) close(ctx context.Context, t *threads.Thread, e *journal.Thread, quiet bool) error {
	e.Closing = journal.Closing{Through: t.Last().ID, Quiet: quiet, ByHand: s.byHand}
	return s.setClosed(ctx, t, true)
}

// closeQuiet closes first and says so after. An open thread that ends in the notice has
// therefore been reopened by a person, and is not one that cg failed to close.
func (p *poll) closeQuiet(ctx context.Context, t *threads.Thread, e *journal.Thread) (result, error) {
	if !t.Closed {
		if e.Reviewed != plan.Basis(t) {
			return movedOn, nil
		}
		if err := p.close(ctx, t, e, true); err != nil {
			return result{}, err
		}
	}
	if !t.Closed || t.Last().ID > e.Closing.Through {
		// The next poll reopens it.
		return movedOn, nil
	}
	m := threads.Marker{Type: threads.Notice, Event: threads.Quiet, Closed: e.Closing.Through}
	if err := p.post(ctx, t, m, "Closed after "+phrase.Span(p.cfg.Bot.CloseAfter.Duration)+" without a comment; reply to reopen."); err != nil {
		return result{}, err
	}
	e.Closing = journal.Closing{}
	return done, nil
}

// conclude closes a thread that a note has dealt with, and returns what its notice should say of that.
func (s *session) conclude(ctx context.Context, t *threads.Thread, e *journal.Thread, m *threads.Marker) (string, error) {
	talk := plan.Read(t, e)
	switch {
	case s.goesOn(e, talk, m):
	case !t.Closed:
		if err := s.close(ctx, t, e, false); err != nil {
			return "", err
		}
	case talk.ToSettle != nil:
		e.Settle(t)
	}
	m.Closed = e.Closing.Through
	switch {
	case t.Closed:
		return " This thread is closed; reply to reopen.", nil
	case talk.ToSettle != nil:
		return " This thread stays open until an author closes it.", nil
	}
	return "", nil
}

// goesOn reports whether a thread has more in it than the note that a notice tells of.
func (s *session) goesOn(e *journal.Thread, talk plan.Talk, m *threads.Marker) bool {
	if slices.ContainsFunc(talk.Waiting, func(c *threads.Comment) bool { return !m.Heard.Holds(c) }) {
		return true
	}
	// Only an author settles a flag, and only one that they have seen.
	unseenFlag := talk.Flag != nil && (m.Event == threads.Fixed || talk.Flag.ID > m.To)
	if talk.ToSettle != nil && !s.byHand || unseenFlag {
		return true
	}
	closedSince := len(e.Closes) > 0 && e.Closes[len(e.Closes)-1] >= m.To
	return closedSince && m.Event == threads.Published && talk.Held == nil // A person has reopened it.
}
