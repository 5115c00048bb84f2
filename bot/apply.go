package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

var (
	errMovedOn = errors.New("the thread has moved on")
	errNoReply = errors.New("the model finds that no reply is needed")
	errQueued  = errors.New("it waits for the push")
)

// confirm reads a thread again and plans it again. It fails unless the action is still
// called for; a command's action becomes whatever that command calls for now.
func (p *poll) confirm(ctx context.Context, a *plan.Action) (*threads.Thread, *journal.Thread, error) {
	t, e, err := p.reread(ctx, a.Thread)
	if err != nil {
		return nil, nil, err
	}
	for _, now := range p.world().Thread(t) {
		if now.To == a.To && (now.Kind == a.Kind || now.Kind.Command() && a.Kind.Command()) {
			*a = now
			return t, e, nil
		}
	}
	return nil, nil, errMovedOn
}

func (p *poll) apply(ctx context.Context, a *plan.Action) error {
	switch a.Kind {
	case plan.Label:
		return p.label(ctx, p.mirror.Thread(a.Thread))
	case plan.Summarise:
		return p.summariseDue(ctx, a.Reader)
	}
	t, e, err := p.confirm(ctx, a)
	if err != nil {
		return err
	}
	switch a.Kind {
	case plan.Reopen:
		err = p.setClosed(ctx, t, false)
	case plan.Flag:
		err = p.raise(ctx, t, e)
	case plan.Unflag:
		if err = p.setLabel(ctx, t, journal.NeedsMaintainer, false); err == nil {
			e.OwnsFlag = false // if it is there at the next poll, a person added it
		}
	case plan.Draft, plan.Reply:
		err = p.reply(ctx, a, t, e)
	case plan.Refuse:
		err = p.refuse(ctx, t, e, a.To, a.Reason, a.GaveUp)
	case plan.SendSummary:
		err = p.sendSummary(ctx, t, e, a.To)
	case plan.Publish, plan.Hold, plan.Redraft:
		err = p.note(ctx, a, t, e)
	case plan.Close, plan.SayClosed:
		err = p.closeQuiet(ctx, t, e)
	}
	if a.To != 0 && a.Kind != plan.Flag && (errors.As(err, new(*modelFailure)) || github.Refused(err)) {
		return errors.Join(err, p.failed(ctx, a, t, e))
	}
	return err
}

// failed counts a failure that trying again may not mend. The last one calls the maintainer.
func (p *poll) failed(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if e.Failures == nil {
		e.Failures = map[int64]int{}
	}
	switch e.Failures[a.To]++; e.Failures[a.To] {
	case plan.MostFailures:
		e.Flagged = a.To
		if slices.ContainsFunc(p.world().Thread(t), func(next plan.Action) bool { return next.Kind == plan.Flag }) {
			return p.raise(ctx, t, e)
		}
	case 2 * plan.MostFailures: // not even the refusal can be posted
		e.Done = append(e.Done, a.To)
	}
	return p.remember()
}

func (p *poll) label(ctx context.Context, t *threads.Thread) error {
	e, label := p.journal.Threads[t.Number], t.Block.Label
	// A label of cg's own that now names another block would list the thread there.
	if other := p.site.Lookup(e.Label); e.OwnsLabel && other != nil && other.Key != t.Block.Key {
		if err := p.setLabel(ctx, t, e.Label, false); err != nil {
			return err
		}
	}
	owns := !t.HasLabel(label)
	err := p.setLabel(ctx, t, label, true)
	if github.HasStatus(err, http.StatusUnprocessableEntity, http.StatusNotFound, http.StatusGone, http.StatusMovedPermanently) {
		p.warnf("#%d cannot have the label %s: %v", t.Number, label, err)
		err = nil
	}
	if err == nil {
		e.Label, e.OwnsLabel = label, owns
	}
	return err
}

// raise adds needs-maintainer, once for each flag. It goes before the comment that records
// the flag, so a label that is missing after that comment was taken off by a person.
func (s *session) raise(ctx context.Context, t *threads.Thread, e *journal.Thread) error {
	if e.Raised == e.Flagged {
		return nil
	}
	e.OwnsFlag = e.OwnsFlag || !t.HasLabel(journal.NeedsMaintainer)
	if err := s.remember(); err != nil {
		return err
	}
	if err := s.setLabel(ctx, t, journal.NeedsMaintainer, true); github.Refused(err) {
		s.warnf("#%d cannot have the label %s: %v", t.Number, journal.NeedsMaintainer, err)
	} else if err != nil {
		return err
	}
	e.Raised = e.Flagged
	return s.remember()
}

// answer posts the one comment that deals with m.To. The journal's entry keeps it from
// being posted again if a person deletes it.
func (s *session) answer(ctx context.Context, t *threads.Thread, e *journal.Thread, m threads.Marker, text string) error {
	if m.Flagged {
		e.Flagged = m.To
		if err := s.raise(ctx, t, e); err != nil {
			return err
		}
	}
	if err := s.post(ctx, t, m, text); err != nil {
		return err
	}
	if !slices.Contains(e.Done, m.To) {
		e.Done = append(e.Done, m.To)
	}
	delete(e.Failures, m.To)
	return s.remember()
}

func (s *session) refuse(ctx context.Context, t *threads.Thread, e *journal.Thread, to int64, reason string, flagged bool) error {
	c := plan.Comment(t, to)
	if reader := s.journal.Readers[c.Author.ID]; reader != nil && flagged {
		reader.Failures = 0 // so that asking again tries again
	}
	m := threads.Marker{Type: threads.Notice, Event: threads.Refused, To: to, Flagged: flagged}
	return s.answer(ctx, t, e, m, fmt.Sprintf("The command `%s` was not carried out: %s.", c.Command, reason))
}

// close closes a thread, which settles what the caller has seen of it and nothing later.
func (s *session) close(ctx context.Context, t *threads.Thread, e *journal.Thread, quiet bool) error {
	e.Closing = journal.Closing{Through: t.Last().ID, Quiet: quiet}
	return s.setClosed(ctx, t, true)
}

// closeQuiet closes first and says so after. An open thread that ends in the notice has
// therefore been reopened by a person, and is not one that cg failed to close.
func (p *poll) closeQuiet(ctx context.Context, t *threads.Thread, e *journal.Thread) error {
	if !t.Closed {
		if err := p.close(ctx, t, e, true); err != nil {
			return err
		}
	}
	if !t.Closed || t.Last().ID > e.Closing.Through {
		return errMovedOn // and the next poll reopens it
	}
	m := threads.Marker{Type: threads.Notice, Event: threads.Quiet, Closed: e.Closing.Through}
	if err := p.post(ctx, t, m, "Closed after "+plan.Span(p.cfg.Bot.CloseAfter.Duration)+" without a comment; reply to reopen."); err != nil {
		return err
	}
	e.Closing = journal.Closing{}
	return nil
}
