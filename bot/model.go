package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// A writer is a compose.Composer, or the simulation's.
type writer interface {
	Reply(context.Context, compose.ReplyRequest) (compose.Result, error)
	Note(context.Context, compose.NoteRequest) (compose.Result, error)
	Closing(context.Context, compose.ClosingRequest) (compose.Result, error)
	Summary(context.Context, compose.SummaryRequest) (compose.Result, error)
}

// waits says why the model is not called, or a comment not posted, now. It is no fault of the thread's.
type waits struct {
	reason string
	pause  error // the cause, if the whole bot is paused
}

func (w *waits) Error() string { return w.reason }
func (w *waits) Unwrap() error { return w.pause }

// modelFailure counts against the comment that the model was called for.
type modelFailure struct{ error }

func (f *modelFailure) Unwrap() error { return f.error }

// allowance returns how many calls may be made for a reader now, or why none may.
func (p *poll) allowance(reader threads.Person) (int, error) {
	bot := p.cfg.Bot
	now := p.hub.Now()
	spent := p.journal.Reader(reader.ID).Spent(now)
	switch pause := p.journal.Pause; {
	case now.Before(pause.Until):
		reason := fmt.Sprintf("the bot is paused for another %s: %s", phrase.Span(pause.Until.Sub(now)), pause.Reason)
		return 0, &waits{reason, diag.TryLater(errors.New(reason))}
	case spent >= bot.CallsPerReader:
		return 0, &waits{reason: reader.Login + " has used up the day's bot.calls_per_reader"}
	case p.calls >= bot.CallsPerPoll:
		return 0, &waits{reason: "this poll has used up bot.calls_per_poll"}
	case time.Since(p.started) > lastCall:
		return 0, &waits{reason: "this poll has too little time left"}
	}
	return min(bot.CallsPerReader-spent, bot.CallsPerPoll-p.calls), nil
}

// foresee is ask for a dry run: it takes an action that needs the model for one call.
func (p *poll) foresee(a plan.Action) error {
	e := p.journal.Threads[a.Thread]
	switch a.Kind {
	case plan.Draft, plan.Reply:
		if e.Reply().Fits(a.To, plan.Basis(p.mirror.Thread(a.Thread))) {
			return nil
		}
	case plan.Publish, plan.Hold, plan.Redraft:
		if noteFits(p.mirror.Thread(a.Thread), e, a.To) {
			return nil
		}
	case plan.Summarise, plan.Review:
	default:
		return nil
	}
	_, err := p.allowance(a.Reader)
	if err == nil {
		p.charge(a.Reader, 1)
	}
	return err
}

func (s *session) charge(reader threads.Person, calls int) {
	s.calls += calls
	s.journal.Reader(reader.ID).Charge(s.hub.Now(), calls)
}

// ask calls the model on a reader's behalf, within the caps.
func (p *poll) ask(ctx context.Context, reader threads.Person, call func(m writer, most int) (compose.Result, error)) (compose.Result, error) {
	most, err := p.allowance(reader)
	if err != nil {
		return compose.Result{}, err
	}
	result, err := call(p.composer(), most)
	if pause, ok := errors.AsType[*model.Pause](err); ok {
		until := p.hub.Now().Add(time.Until(pause.Until)).Round(time.Second)
		p.journal.Pause = journal.Pause{Reason: pause.Reason, Until: until}
		return result, &waits{"the bot is paused: " + pause.Reason, err}
	}
	p.charge(reader, result.Calls)
	if err != nil && ctx.Err() == nil {
		err = &modelFailure{err}
	}
	return result, err
}

func (s *session) composer() writer {
	if s.writer == nil {
		s.writer = s.model(s.cfg, s.site)
	}
	return s.writer
}

// forModel returns a thread as compose takes it. Posts and Comments have the same indexes.
func forModel(t *threads.Thread) compose.Thread {
	thread := compose.Thread{Number: t.Number, Title: t.Title, Author: t.Author().Login, Key: t.Block.Key, Hash: t.Block.Seen, Rev: t.Footer.Rev, Quote: t.Quote()}
	for _, c := range t.Comments {
		role := compose.Reader
		switch {
		case c.Marker.Type == threads.Reply, c.Author.Bot:
			role = compose.Bot
		case c.Marker.Type != "":
			role = compose.Withheld
		case c.Author.SpeaksForSite():
			role = compose.Maintainer
		}
		thread.Posts = append(thread.Posts, compose.Post{Author: c.Author.Login, Role: role, Body: c.Text(), Time: c.Created})
	}
	return thread
}
