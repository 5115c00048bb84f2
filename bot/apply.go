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

// A result is what came of an action that did not fail.
type result struct {
	outcome Outcome
	detail  string
}

var (
	done    = result{outcome: Done}
	movedOn = result{Dropped, "the thread has moved on"}
	noReply = result{Dropped, "the model finds that no reply is needed"}
	// A queued action is reported after the poll's push.
	queued = result{}
)

// confirm reads a thread again and plans it again, and reports whether the action is still
// called for. A command's action becomes whatever that command calls for now.
func (p *poll) confirm(ctx context.Context, a *plan.Action) (bool, error) {
	t, _, err := p.reread(ctx, a.Thread)
	if err != nil {
		return false, err
	}
	for _, now := range p.world().Thread(t) {
		if now.Continues(*a) {
			*a = now
			return true, nil
		}
	}
	return false, nil
}

// subject returns the thread of an action, and its entry in the journal.
func (p *poll) subject(a *plan.Action) (*threads.Thread, *journal.Thread) {
	return p.mirror.Thread(a.Thread), p.journal.Threads[a.Thread]
}

func (p *poll) apply(ctx context.Context, a *plan.Action) (result, error) {
	switch a.Kind {
	case plan.Label:
		return done, p.label(ctx, p.mirror.Thread(a.Thread))
	case plan.Summarise:
		return done, p.summariseDue(ctx, a.Reader)
	}
	if due, err := p.confirm(ctx, a); !due {
		return movedOn, err
	}
	t, e := p.subject(a)
	r, err := p.act(ctx, a, t, e)
	counts := errors.As(err, new(*modelFailure)) || github.Refused(err)
	if counts && a.To != 0 && a.Kind != plan.Flag {
		err = errors.Join(err, p.failed(ctx, a, t, e))
	}
	return r, err
}

func (p *poll) act(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) (result, error) {
	switch a.Kind {
	case plan.Reopen:
		return done, p.setClosed(ctx, t, false)
	case plan.Flag:
		return done, p.raise(ctx, t, e)
	case plan.Unflag:
		return done, p.lower(ctx, t, e)
	case plan.Draft, plan.Reply:
		return p.reply(ctx, a, t, e)
	case plan.Refuse:
		return p.refuseCommand(ctx, a, t, e)
	case plan.SendSummary:
		return done, p.sendSummary(ctx, t, e, a.To)
	case plan.Publish, plan.Hold, plan.Redraft:
		return p.note(ctx, a, t, e)
	case plan.Conclude:
		return done, p.close(ctx, t, e, false)
	case plan.Review:
		return p.review(ctx, a, t, e)
	case plan.Close, plan.SayClosed:
		return p.closeQuiet(ctx, t, e)
	}
	return result{}, fmt.Errorf("the action %q is unknown", a.Kind)
}

// failed counts a failure that trying again may not mend. The last one calls the maintainer.
func (p *poll) failed(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if e.Failures == nil {
		e.Failures = map[int64]int{}
	}
	e.Failures[a.To]++
	switch e.Failures[a.To] {
	case plan.MostFailures:
		e.Flag(t, a.To)
		if slices.ContainsFunc(p.world().Thread(t), func(next plan.Action) bool { return next.Kind == plan.Flag }) {
			return p.raise(ctx, t, e)
		}
	case 2 * plan.MostFailures:
		// The command is given up, since not even its refusal can be posted.
		if a.Kind.Command() {
			e.Done = append(e.Done, a.To)
		}
	}
	return p.remember()
}

func (p *poll) label(ctx context.Context, t *threads.Thread) error {
	e := p.journal.Threads[t.Number]
	label := t.Block.Label
	// A label that has passed to another block, or one of cg's own that names another, would list the thread there.
	stray := t.StrayLabel()
	if other := p.site.Labelled(e.Label); stray == "" && e.OwnsLabel && other != nil && other.Key != t.Block.Key {
		stray = e.Label
	}
	if stray != "" {
		if err := p.setLabel(ctx, t, stray, false); err != nil {
			return err
		}
	}
	if label == "" || label == e.Label {
		e.Label = label
		return nil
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
	e.OwnsFlag = e.OwnsFlag || !t.HasLabel(threads.NeedsMaintainer)
	if err := s.remember(); err != nil {
		return err
	}
	if err := s.setLabel(ctx, t, threads.NeedsMaintainer, true); github.Refused(err) {
		s.warnf("#%d cannot have the label %s: %v", t.Number, threads.NeedsMaintainer, err)
	} else if err != nil {
		return err
	}
	e.Raised = e.Flagged
	return s.remember()
}

// lower takes cg's needs-maintainer off. If it is there at the next poll, a person added it.
func (s *session) lower(ctx context.Context, t *threads.Thread, e *journal.Thread) error {
	err := s.setLabel(ctx, t, threads.NeedsMaintainer, false)
	if err == nil {
		e.OwnsFlag = false
	}
	return err
}

// answer posts the one comment that deals with m.To. The journal's entry keeps it from
// being posted again if a person deletes it.
func (s *session) answer(ctx context.Context, t *threads.Thread, e *journal.Thread, m threads.Marker, text string) error {
	if m.Flagged {
		e.Flag(t, m.To)
		if err := s.raise(ctx, t, e); err != nil {
			return err
		}
	}
	if err := s.post(ctx, t, m, text); err != nil {
		return err
	}
	if m.Answers() {
		e.Heard = e.Heard.And(m.Heard)
	} else if !slices.Contains(e.Done, m.To) {
		e.Done = append(e.Done, m.To)
	}
	delete(e.Failures, m.To)
	return s.remember()
}

// refuseCommand first asks the branch about a /publish that a closing turned down: the closing
// may be that of a run which pushed the note and left no record.
func (p *poll) refuseCommand(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) (result, error) {
	if a.Reason == plan.TurnedDown {
		if url, err := p.finishPushed(ctx, t, e, a.To); url != "" || err != nil {
			return result{Done, "its note was on the page already"}, err
		}
		if due, err := p.confirm(ctx, a); !due || a.Kind != plan.Refuse {
			return movedOn, err
		}
	}
	return done, p.refuse(ctx, t, e, a.To, a.Reason, a.GaveUp)
}

func (s *session) refuse(ctx context.Context, t *threads.Thread, e *journal.Thread, to int64, reason string, flagged bool) error {
	c := plan.Comment(t, to)
	if reader := s.journal.Readers[c.Author.ID]; reader != nil && flagged {
		// A reader who asks again gets a new try.
		reader.Failures = 0
	}
	m := threads.Marker{Type: threads.Notice, Event: threads.Refused, To: to, Flagged: flagged}
	return s.answer(ctx, t, e, m, fmt.Sprintf("The command `%s` was not carried out: %s.", c.Command, reason))
}
