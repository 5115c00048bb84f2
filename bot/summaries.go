package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// summaries is a readers.Store, or the simulation's.
type summaries interface {
	Forgotten(login string) bool
	Get(login string) (*readers.Summary, error)
	Put(context.Context, readers.Summary) error
}

// RebuildSummary pulls, and has the model describe a reader anew from all their threads.
// As the maintainer's own request, it is subject to no mode, pause or cap.
func RebuildSummary(ctx context.Context, cfg *config.Config, login string) error {
	if err := readers.Open(cfg).Keeps(login); err != nil {
		return err
	}
	s := realOutside.session(cfg, false)
	return s.locked(ctx, false, func() error {
		for _, t := range slices.Backward(s.mirror.All()) {
			if reader := t.Author(); strings.EqualFold(reader.Login, login) && !reader.Deleted() && !reader.Bot {
				return s.summarise(ctx, reader, func(request compose.SummaryRequest) (compose.Result, error) {
					return s.composer().Summary(ctx, request)
				})
			}
		}
		return diag.Errorf("%s has opened no thread, so there is nothing to make a summary from", login).Fixf("check the login")
	})
}

func (p *poll) summariseDue(ctx context.Context, reader threads.Person) error {
	err := p.summarise(ctx, reader, func(request compose.SummaryRequest) (compose.Result, error) {
		return p.ask(ctx, reader, func(m writer, most int) (compose.Result, error) {
			request.MaxCalls = most
			return m.Summary(ctx, request)
		})
	})
	if err != nil && !errors.As(err, new(*waits)) && ctx.Err() == nil {
		p.journal.Reader(reader.ID).Failures++
	}
	return err
}

func (s *session) summarise(ctx context.Context, reader threads.Person, ask func(compose.SummaryRequest) (compose.Result, error)) error {
	request := compose.SummaryRequest{Login: reader.Login}
	summary := readers.Summary{Login: reader.Login, Updated: s.hub.Now()}
	for _, t := range s.mirror.All() {
		if t.Author().ID == reader.ID {
			request.Threads = append(request.Threads, forModel(t))
			summary.Threads = append(summary.Threads, t.Number)
		}
	}
	result, err := ask(request)
	if err != nil {
		return err
	}
	summary.Text = result.Text
	if err := s.summaries(s.cfg).Put(ctx, summary); err != nil {
		return err
	}
	for _, number := range summary.Threads {
		if e := s.journal.Threads[number]; e != nil {
			e.Summarised = len(e.Closes) > 0
		}
	}
	for _, other := range s.journal.Readers {
		if strings.EqualFold(other.Login, reader.Login) {
			other.Login = ""
		}
	}
	entry := s.journal.Reader(reader.ID)
	entry.Login = reader.Login
	entry.Failures = 0
	return s.remember()
}

// inherits reports whether the summary under a reader's login is of its earlier holder.
func (s *session) inherits(reader threads.Person) bool {
	for id, other := range s.journal.Readers {
		if id != reader.ID && strings.EqualFold(other.Login, reader.Login) {
			return !s.summaries(s.cfg).Forgotten(reader.Login)
		}
	}
	return false
}

func (s *session) summaryOf(reader threads.Person) (*readers.Summary, error) {
	if s.inherits(reader) {
		return nil, nil
	}
	return s.summaries(s.cfg).Get(reader.Login)
}

func (s *session) hasSummary(reader threads.Person) (allowed, exists bool) {
	summary, err := s.summaryOf(reader)
	return !s.summaries(s.cfg).Forgotten(reader.Login), err == nil && summary != nil
}

func (s *session) sendSummary(ctx context.Context, t *threads.Thread, e *journal.Thread, to int64) error {
	summary, err := s.summaryOf(t.Author())
	if err != nil {
		return err
	} else if summary == nil {
		return &waits{reason: "the summary has yet to be made"}
	}
	// Outside a code span, each number would leave a mark in the thread that it names.
	var sources []string
	for _, number := range summary.Threads {
		sources = append(sources, fmt.Sprintf("`#%d`", number))
	}
	text := summary.Text
	if len(sources) > 0 {
		text += fmt.Sprintf("\n\nMade on %s from %s.", summary.Updated.Format(time.DateOnly), strings.Join(sources, " "))
	}
	text += "\n\nTo correct it, say so in a thread of yours: it is rebuilt whenever one closes."
	return s.answer(ctx, t, e, threads.Marker{Type: threads.Summary, To: to}, text)
}
