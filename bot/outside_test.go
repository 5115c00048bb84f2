package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/site"
)

// What the simulation puts in place of the outside.

// RoundTrip is the network.
func (s *simulation) RoundTrip(r *http.Request) (*http.Response, error) {
	s.moment()
	rate := 0.015
	if r.Method != http.MethodGet {
		rate = 0.15
	}
	if s.troubled && s.chance(rate) {
		s.hub.Fail(pick(s,
			githubtest.Fault{Status: 502}, githubtest.Fault{Status: 502, After: true}, githubtest.Fault{}, githubtest.Fault{After: true},
			githubtest.Fault{Status: 429, Header: http.Header{"Retry-After": {"300"}}},
			githubtest.Fault{Status: 403, Message: "secondary rate limit"},
		))
	}
	resp, err := s.watch(r)
	s.moment()
	return resp, err
}

func (s *simulation) think(number int, text string) (compose.Result, error) {
	s.moment()
	s.called()
	if number != 0 {
		s.threads[number-1].decided = false
	}
	if s.troubled && s.chance(0.15) { // people write while the model does, or the lid is shut
		s.act()
		s.hub.Advance(pick(s, time.Minute, time.Minute, 3*time.Hour))
	}
	switch p := s.Float64(); {
	case s.troubled && p < 0.03:
		return compose.Result{}, &model.Pause{Reason: "usage limit", Until: time.Now().Add(time.Hour)}
	case s.troubled && p < 0.15:
		if number != 0 {
			s.threads[number-1].failures++
		}
		return compose.Result{Calls: 1}, errors.New("no answer")
	}
	return compose.Result{Text: text, NeedsMaintainer: number != 0 && s.chance(0.15), Calls: 1}, nil
}

// Reply answers each question in the posts that wait, unless a reader has. Only where it is
// told of an edit does it look at what was replied before, so a post that waits twice shows.
func (s *simulation) Reply(_ context.Context, r compose.ReplyRequest) (compose.Result, error) {
	var earlier, open []string
	claimed := false
	replies, all := "", fmt.Sprint(r.Thread.Posts)
	for _, p := range r.Thread.Posts {
		if p.Role == compose.Bot {
			replies += p.Body
		}
	}
	for _, p := range r.Thread.Posts {
		for _, m := range questionName.FindAllStringSubmatch(markdown.NewHistory(earlier).Said(len(earlier), p.Body), -1) {
			i, _ := strconv.Atoi(m[1])
			quoted := s.questions[i].at.Before(p.Time) // from a version that has been edited since
			dealtWith := strings.Contains(all, "A"+m[1]+".") || p.Edited && strings.Contains(replies, m[0]+";")
			if p.Waits && !quoted && !dealtWith && !slices.Contains(open, m[0]+";") {
				open, claimed = append(open, m[0]+";"), claimed || s.questions[i].claim
			}
		}
		earlier = append(earlier, p.Body)
	}
	result, err := s.think(r.Thread.Number, strings.Join(open, " "))
	result.NeedsMaintainer = result.NeedsMaintainer || claimed
	if err == nil && result.NeedsMaintainer {
		s.threads[r.Thread.Number-1].modelFlags()
	}
	if err == nil && result.Text == "" && !result.NeedsMaintainer {
		s.judged("reply", r.Thread)
	}
	return result, err
}

func (s *simulation) Closing(_ context.Context, r compose.ClosingRequest) (compose.Result, error) {
	result, err := s.think(r.Thread.Number, "")
	result.NeedsMaintainer = false
	for _, p := range r.Thread.Posts {
		if p.Role == compose.Maintainer && !strings.HasPrefix(p.Body, "/") {
			result.NeedsMaintainer = strings.Contains(p.Body, promise)
		}
	}
	if err == nil && !result.NeedsMaintainer {
		s.judged("closing", r.Thread)
	} else if err == nil {
		s.threads[r.Thread.Number-1].modelFlags()
	}
	return result, err
}

func (s *simulation) Note(_ context.Context, r compose.NoteRequest) (compose.Result, error) {
	return s.think(r.Thread.Number, fmt.Sprintf("Note from #%d.", r.Thread.Number))
}

func (s *simulation) Summary(_ context.Context, r compose.SummaryRequest) (compose.Result, error) {
	return s.think(0, "Summary of "+r.Login+".")
}

func (s *simulation) Forgotten(login string) bool { return login == "cat" }

func (s *simulation) Get(login string) (*readers.Summary, error) {
	if summary, ok := s.stored[login]; ok {
		return &summary, nil
	}
	return nil, nil
}

func (s *simulation) Put(_ context.Context, summary readers.Summary) error {
	if s.Forgotten(summary.Login) || summary.Login == "ghost" {
		s.t.Errorf("a summary was made of %s", summary.Login)
	}
	s.stored[summary.Login] = summary
	s.moment()
	return nil
}

func (s *simulation) amend(_ context.Context, _ *config.Config, a site.Amendment) (*site.Outcome, error) {
	failure := diag.TryLater(errors.New("the push failed"))
	s.moment()
	if s.troubled && s.chance(0.15) {
		return nil, failure
	}
	outcome := &site.Outcome{Added: s.pushed(a)}
	s.moment()
	if s.troubled && s.chance(0.15) {
		return nil, failure
	}
	return outcome, nil
}

func (s *simulation) markFixed(ctx context.Context, cfg *config.Config, id string) (diag.List, error) {
	_, err := s.amend(ctx, cfg, site.Amendment{Fixed: []string{id}})
	return nil, err
}

func (s *simulation) findNote(_ context.Context, _ *config.Config, id string) (string, error) {
	s.moment()
	if s.troubled && s.chance(0.15) {
		return "", diag.TryLater(errors.New("the fetch failed"))
	}
	if slices.ContainsFunc(s.branch, func(n site.NewNote) bool { return n.ID == id }) {
		return "https://example.org/a.html", nil
	}
	return "", nil
}

// hanging is a model that never answers.
type hanging struct{ writer }

func (hanging) Reply(ctx context.Context, _ compose.ReplyRequest) (compose.Result, error) {
	<-ctx.Done()
	return compose.Result{Calls: 1}, ctx.Err()
}

func TestAPollThatHangsEndsAtItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSimulation(t, 0, simulatedPages(t))
		s.troubled, s.outside.model = false, func(*config.Config, *site.Pages) writer { return hanging{} }
		s.open("ann", "Why?")
		s.open("bob", "How?")
		s.pass(time.Hour)
		start := time.Now()
		if err := s.poll(); !diag.IsTryLater(err) || time.Since(start) != deadline {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
		cgtest.Contains(t, readPolls(s.cfg).Failure, "stopped after 14 minutes")
	})
}
