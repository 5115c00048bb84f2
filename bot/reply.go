package bot

import (
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// reply answers the comments that wait. The answer is saved before it is posted, so that a
// retry costs no second call.
func (p *poll) reply(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) (result, error) {
	if !e.Reply().Fits(a.To, plan.Basis(t)) {
		switch err := p.draftReply(ctx, a, t, e); {
		case err != nil:
			return result{}, err
		case e.Reply().Empty():
			return noReply, nil
		case a.Kind == plan.Draft:
			return done, nil
		}
		// The call took a while, and the laptop may have slept through it.
		if due, err := p.confirm(ctx, a); !due || !e.Reply().Fits(a.To, plan.Basis(t)) {
			return movedOn, err
		}
	}
	text, err := draftText(p.cfg, t.Number, replyFile, e.Reply())
	if err != nil {
		return result{}, err
	}
	if text == "" && e.Reply().Text != "" {
		return result{Dropped, "the maintainer has emptied its draft"}, p.decline(t, e)
	}
	return done, p.postReply(ctx, t, e, text)
}

func (p *poll) draftReply(ctx context.Context, a *plan.Action, t *threads.Thread, e *journal.Thread) error {
	// A prompt takes the summary that is stored under the login, so that of an earlier holder is replaced first.
	if p.inherits(t.Author()) {
		if err := p.summariseDue(ctx, t.Author()); err != nil {
			return err
		}
	}
	talk := plan.Read(t, e)
	request := p.replyRequest(t, talk)
	written, err := p.ask(ctx, a.Reader, func(m writer, most int) (compose.Result, error) {
		request.MaxCalls = most
		return m.Reply(ctx, request)
	})
	if err != nil {
		return err
	}
	if written.Text != "" && p.hasLostBlock(t) { // Only the author can say what became of a block that was withdrawn.
		written.NeedsMaintainer = true
	}
	d := journal.Draft{To: a.To, Basis: plan.Basis(t), Time: p.hub.Now(), Text: written.Text, Flagged: written.NeedsMaintainer, Shadow: a.Kind == plan.Draft}
	if err := p.writeDraft(t.Number, replyFile, d.Text, e.Reply().Written()); err != nil {
		return err
	}
	e.Replies = append(slices.DeleteFunc(e.Replies, func(old journal.Draft) bool { return old.To == d.To || !old.Shadow }), d)
	if d.Flagged {
		// A claimed error reaches the maintainer even if the reply is dropped.
		e.Flag(t, d.To)
	} else if d.Empty() {
		e.Heard = e.Heard.And(talk.Heard())
	}
	return p.remember()
}

func (s *session) replyRequest(t *threads.Thread, talk plan.Talk) compose.ReplyRequest {
	request := compose.ReplyRequest{Thread: forModel(t), Warn: s.warnf}
	request.Download = func(ctx context.Context, post int, address string, limit int64) ([]byte, error) {
		return s.hub.Download(ctx, github.Attachment{Issue: t.Number, Comment: t.Comments[post].ID, Address: address}, limit)
	}
	for i := range t.Comments {
		if c, post := &t.Comments[i], &request.Thread.Posts[i]; slices.Contains(talk.Waiting, c) {
			request.Turn = i
			post.Waits = true
			post.Edited = !t.Reworded(c).IsZero()
		}
	}
	for _, other := range s.mirror.All() {
		if other != t && t.Block.Key != "" && other.Block.Key == t.Block.Key {
			request.Others = append(request.Others, forModel(other))
		}
	}
	return request
}

// forGitHub returns a comment with its formulas as GitHub needs them, and without the macros of the thread's page.
func (s *session) forGitHub(t *threads.Thread, text string) string {
	return s.forGitHubAfter(t, t.Last().ID, text)
}

// forGitHubAfter is forGitHub for the place after a comment. The formulas up to there decide how
// much of GitHub's budget is left.
func (s *session) forGitHubAfter(t *threads.Thread, id int64, text string) string {
	spent := 0
	for _, c := range t.Comments {
		if c.ID <= id {
			spent += markdown.Cost(c.Body)
		}
	}
	var macros tex.Macros
	if s.site != nil && s.site.Block(t.Block.Key) != nil {
		macros = s.site.Macros(s.site.Block(t.Block.Key).Page)
	}
	return markdown.ForGitHub(text, macros, spent)
}

// postReply posts a text as the saved reply, which the caller has just found to fit.
func (s *session) postReply(ctx context.Context, t *threads.Thread, e *journal.Thread, text string) error {
	d := e.Reply()
	talk := plan.Read(t, e)
	m := threads.Marker{Type: threads.Reply, To: d.To, Flagged: d.Flagged, Heard: talk.Heard()}
	if text == "" {
		m.Type = threads.Notice
		m.Event = threads.Referred
		text = "This is for the maintainer to answer, and has been passed on."
	}
	if err := s.answer(ctx, t, e, m, text); err != nil {
		return err
	}
	e.TakeReply()
	return s.writeDraft(t.Number, replyFile, "", text)
}
