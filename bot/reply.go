package bot

import (
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// reply answers a turn that is due. The answer is saved before it is posted, so that a
// retry costs no second call.
func (p *poll) reply(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if !e.Reply().Fits(a.To, plan.Basis(t)) {
		if err := p.draftReply(ctx, a, t, e); err != nil || a.Kind == plan.Draft {
			return err
		}
		// The call took a while, and the laptop may have slept through it.
		if _, _, err := p.confirm(ctx, a); err != nil {
			return err
		}
		if !e.Reply().Fits(a.To, plan.Basis(t)) {
			return errMovedOn
		}
	}
	return p.postReply(ctx, t, e)
}

func (p *poll) draftReply(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	if p.inherits(t.Author()) { // compose looks a summary up by login
		if err := p.summariseDue(ctx, t.Author()); err != nil {
			return err
		}
	}
	request := compose.ReplyRequest{Thread: forModel(t), Turn: slices.IndexFunc(t.Comments, func(c threads.Comment) bool { return c.ID == a.To })}
	for _, other := range p.mirror.All() {
		if other != t && t.Block.Key != "" && other.Block.Key == t.Block.Key {
			request.Others = append(request.Others, forModel(other))
		}
	}
	result, err := p.ask(ctx, a.Reader, func(m model, most int) (compose.Result, error) {
		request.MaxCalls = most
		return m.Reply(ctx, request)
	})
	if err != nil {
		return err
	}
	d := journal.Draft{To: a.To, Basis: plan.Basis(t), Time: p.hub.Now(), Text: result.Text, Flagged: result.NeedsMaintainer, Shadow: a.Kind == plan.Draft}
	if err := p.writeDraft(t.Number, replyFile, d.Text); err != nil {
		return err
	}
	e.Replies = append(slices.DeleteFunc(e.Replies, func(old journal.Draft) bool { return old.To == d.To || !old.Shadow }), d)
	if d.Flagged {
		e.Flagged = d.To // a claimed error reaches the maintainer even if the reply is dropped
	} else if d.Text == "" {
		e.Done = append(e.Done, d.To)
		err = errNoReply
	}
	if failure := p.remember(); failure != nil {
		return failure
	}
	return err
}

// postReply posts the saved reply, which the caller has just found to fit.
func (s *session) postReply(ctx context.Context, t *threads.Thread, e *journal.Thread) error {
	d := e.Reply()
	text, err := draftText(s.cfg, t.Number, replyFile, d)
	if err != nil {
		return err
	}
	m := threads.Marker{Type: threads.Reply, To: d.To, Flagged: d.Flagged}
	if text == "" {
		m.Type, m.Event, text = threads.Notice, threads.Referred, "This is for the maintainer to answer, and has been passed on."
	}
	if err := s.answer(ctx, t, e, m, text); err != nil {
		return err
	}
	e.Replies = e.Replies[:len(e.Replies)-1]
	return s.writeDraft(t.Number, replyFile, "")
}
