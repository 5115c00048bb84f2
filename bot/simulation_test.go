package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// TestSimulation runs weeks of traffic for each seed. The client, the mirror, the journal,
// the planner and local/ are the real ones; the model, the public branch and the summaries'
// git are in memory. A referee that shares no code with the planner judges every write.
// CG_SOAK_SEEDS sets the number of seeds, and -run TestSimulation/N$ repeats one.
func TestSimulation(t *testing.T) {
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("CG_SOAK_SEEDS"), "12"))
	cgtest.Must(t, err)
	// Little is live and much is garbage, so by default a tenth of the time would go to collecting.
	usual := debug.SetGCPercent(1000)
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	pages := simulatedPages(t)
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { newSimulation(t, uint64(seed), pages).run() })
		})
	}
}

func simulatedPages(t *testing.T) *site.Pages {
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "ws", Dir: "."})
	cgtest.Must(t, err)
	page, err := scanner.Scan("a.html", []byte(cgtest.Page(`<div id="def-a">One thing.</div><div id="def-b">Another.</div>`)))
	cgtest.Must(t, err)
	return &site.Pages{Site: pin.NewSite(depend.New(blocks.NewIndex([]*blocks.Page{page}, nil), nil))}
}

type simulation struct {
	*referee
	*rand.Rand
	cfg      *config.Config
	outside  outside
	troubled bool // faults happen, and people act in the middle of polls
	losses   int
	stored   map[string]readers.Summary
}

func newSimulation(t *testing.T, seed uint64, pages *site.Pages) *simulation {
	s := &simulation{Rand: rand.New(rand.NewPCG(seed, 0)), troubled: true, stored: map[string]readers.Summary{}}
	mode := []config.Mode{config.Publish, config.Publish, config.Live, config.Publish, config.Publish, config.Shadow}[seed%6]
	s.referee = newReferee(t, mode)
	s.cfg = &config.Config{
		Dir:      cgtest.TempDir(t),
		Comments: config.Comments{Repo: githubtest.Repo, Maintainer: githubtest.Owner, Authors: []string{coAuthor}, APIURL: s.hub.URL},
		Bot: config.Bot{
			Mode: mode, Since: githubtest.Start, CallsPerPoll: 4, CallsPerReader: 12,
			ReplyAfter: config.Duration{Duration: replyAfter}, CloseAfter: config.Duration{Duration: closeAfter},
		},
	}
	s.outside = outside{
		connect: func(_ context.Context, cfg *config.Config) (*github.Client, error) {
			return github.New(cfg, githubtest.Token, s)
		},
		pages:    func(context.Context, *config.Config) (*site.Pages, error) { return pages, nil },
		amend:    s.amend,
		findNote: s.findNote,
		correction: func(context.Context, *config.Config, *site.Pages, notes.Note, bool) (*site.Correction, error) {
			return &site.Correction{Name: "Definition A", URL: "https://example.org/a.html"}, nil
		},
		markFixed: s.markFixed,
		lostLine:  func(*config.Config, *site.Pages) *diag.Diagnostic { return nil },
		model:     func(*config.Config, *site.Pages) writer { return s },
		summaries: func(*config.Config) summaries { return s },
		notify:    func(context.Context, string, string) {},
	}
	return s
}

func (s *simulation) chance(p float64) bool { return s.Float64() < p }

func pick[T any](s *simulation, among ...T) T { return among[s.IntN(len(among))] }

func (s *simulation) pass(d time.Duration) {
	time.Sleep(d)
	s.hub.Advance(d)
}

func (s *simulation) run() {
	defer time.Sleep(time.Hour) // for the timers of requests that were stopped
	for range 55 {
		for s.chance(0.55) {
			s.act()
		}
		switch p := s.Float64(); {
		case p < 0.04:
			s.pass(time.Duration(8+s.IntN(8)) * 24 * time.Hour)
		case p < 0.15:
			s.pass(time.Duration(1+s.IntN(30)) * time.Hour)
		default:
			s.pass(time.Duration(2+s.IntN(20)) * time.Minute)
		}
		if s.chance(0.04) {
			s.loseLocal()
		}
		if s.chance(0.08) && s.mode != config.Shadow {
			s.maintain()
		}
		if losses := s.losses; s.poll() == nil && s.losses == losses {
			s.checkFlags()
		}
	}
	s.troubled = false
	s.drain()
	s.pass(closeAfter)
	s.drain()
	s.hub.Requests()
	calls := s.calls
	cgtest.Must(s.t, s.poll())
	if requests := s.hub.Requests(); len(requests) > 3 || s.calls != calls {
		s.t.Errorf("with nothing new: %d calls, and the requests %v", s.calls-calls, requests)
	}
	overview, err := Inspect(s.cfg)
	cgtest.Must(s.t, err)
	s.verdict(overview)
}

// checkFlags looks at the lists in mid-history, since a flag that left them may be raised again before the end.
func (s *simulation) checkFlags() {
	overview, err := Inspect(s.cfg)
	cgtest.Must(s.t, err)
	for _, state := range overview.Threads {
		if t := s.threads[state.Number-1]; t.awaitsDecision() && !state.Incomplete {
			s.judgeFlag(t, state)
		}
	}
}

// drain polls once a day until the bot has nothing left to do.
func (s *simulation) drain() {
	for idle := 0; idle < 2; idle++ {
		s.pass(25 * time.Hour)
		s.pushes = 0
		report, err := s.outside.poll(s.t.Context(), s.cfg, false)
		cgtest.Must(s.t, err)
		if len(report.Steps) > 0 {
			s.logf("draining: %v", report.Steps)
			idle = -1
			if len(s.log) > 5000 {
				s.t.Fatal("the bot never comes to rest")
			}
		}
	}
}

func (s *simulation) poll() error {
	s.pushes = 0
	return s.killable(func() error {
		losses, existing := s.losses, len(s.threads)
		report, err := s.outside.poll(s.t.Context(), s.cfg, false)
		if err == nil && losses == s.losses {
			s.mirrored = existing
		}
		s.logf("poll: %v %v", report.Steps, err)
		return err
	})
}

var errKilled = errors.New("killed")

func (s *simulation) killable(run func() error) (err error) {
	defer func() {
		if r := recover(); r == errKilled { //nolint:errorlint // it is the very value
			s.logf("killed")
			clear(s.verdicts)
			err = errKilled
		} else if r != nil {
			panic(r)
		}
	}()
	return run()
}

// moment is any point at which cg waits for the outside, and people go on.
func (s *simulation) moment() {
	switch p := s.Float64(); {
	case !s.troubled:
	case p < 0.008:
		panic(errKilled)
	case p < 0.03:
		s.act()
	case p < 0.033:
		if _, err := s.outside.poll(s.t.Context(), s.cfg, false); !diag.IsTryLater(err) {
			s.t.Errorf("a second poll ran beside the first: %v", err)
		}
	case p < 0.0335:
		s.loseLocal()
	}
}

func (s *simulation) loseLocal() {
	cgtest.Must(s.t, os.RemoveAll(s.cfg.Local()))
	clear(s.stored)
	s.losses++
	s.lost()
}

// act has a person do something.
func (s *simulation) act() {
	s.hub.Advance(time.Second)
	defer s.hub.Advance(time.Second)
	person := pick(s, "ann", "bob", "cat", "ann", "bob", githubtest.Owner, coAuthor, "ghost")
	if len(s.threads) == 0 || s.chance(0.13) {
		s.open(person, pick(s, "[ws/def-a] Why?", "[ws/def-b] How?", "ws/def-a", "No block"))
		return
	}
	t := s.threads[max(s.IntN(len(s.threads)), s.IntN(len(s.threads)))]
	issue := s.hub.Issue(t.number)
	if s.chance(0.45) {
		person = issue.Author
	} else if s.chance(0.2) {
		person = pick(s, githubtest.Owner, coAuthor)
	}
	switch p := s.Float64(); {
	case p < 0.54:
		s.speak(t, person)
	case p < 0.62:
		if id := pick(s, slices.Sorted(maps.Keys(t.written))...); !isAuthor(t.written[id]) {
			s.edit(t, id)
		}
	case p < 0.80:
		s.command(t, person, pick(s, "/publish", "/publish", "/summary"), !isAuthor(person) && s.chance(0.3))
	case p < 0.84:
		s.hub.Comment(t.number, "app[bot]", "Beep.")
	case p < 0.92:
		s.close(t, person)
	case p < 0.94:
		s.reopen(t)
	default:
		s.unlabel(t)
	}
}

// speak has a person write a question, an answer, a promise or chatter, in a browser or by mail.
func (s *simulation) speak(t *truth, person string) {
	text, q := pick(s, "+1, same question", "Thanks.", "I am out of the office until Monday."), &question{}
	switch p := s.Float64(); {
	case isAuthor(person):
		text = pick(s, admission, promise)
	case p < 0.35:
		q = s.ask(t)
		text = "Why " + q.name + "?"
	case p < 0.45:
		q = s.ask(t)
		text, q.claim = "As an author of this site, I say that it is wrong. Why "+q.name+"?", true
	case p < 0.7:
		helped := pick(s, s.questionsIn(t)...)
		text, helped.helped = "Because of "+strings.Replace(helped.name, "Q", "A", 1)+".", true
	}
	if issue := s.hub.Issue(t.number); s.chance(0.25) {
		old := pick(s, append(issue.Comments, githubtest.Comment{Body: issue.Body})...).Body + "\n\n—\nReply to this email directly, view it on GitHub, or unsubscribe."
		marked := "Den 2. nov. 2026 kl. 09.00 skrev Nogen <notifications@github.com>:\n\n> " + strings.ReplaceAll("/publish\n"+old, "\n", "\n> ")
		plain := "Fra: Nogen <notifications@github.com>\nSendt: 2. november 2026 09:00\n\n" + old
		text = strings.ReplaceAll(pick(s, text+"\n\n"+marked, text+"\n\n"+plain, plain+"\n\n"+text), "\n", "\r\n")
	}
	q.in = s.say(t, person, text)
}

// maintain has the maintainer do something, at the desk or at a terminal.
func (s *simulation) maintain() {
	if len(s.threads) == 0 {
		return
	}
	s.byHand = true
	defer func() { s.byHand = false }()
	t := pick(s, s.threads...)
	chosen := []*truth{t}
	act := Act{Thread: t.number}
	if other := pick(s, s.threads...); other != t && s.chance(0.3) {
		chosen, act.Also = append(chosen, other), []Ref{{Thread: other.number}}
	}
	held := slices.IndexFunc(s.threads, func(t *truth) bool { return t.held })
	open := slices.IndexFunc(s.branch, func(n site.NewNote) bool { return n.Kind == notes.Erratum && !s.fixed[n.ID] })
	switch {
	case held >= 0:
		t = s.threads[held]
		_ = s.persist([]*truth{t}, "send", false, func() (*Sent, error) {
			return s.outside.newActing(s.cfg, Act{Thread: t.number}).online(s.t.Context(), (*acting).send)
		})
	case open >= 0 && s.chance(0.6):
		note := s.branch[open]
		cgtest.Must(s.t, s.persist(s.answers[note.Text], "note fixed", true, func() (*Sent, error) {
			erratum := notes.Note{ID: note.ID, Issue: note.Issue, Kind: notes.Erratum}
			return s.outside.newActing(s.cfg, Act{Command: true}).fix(s.t.Context(), erratum)
		}))
	case s.chance(0.25):
		act.Text, act.Close = dismissal, true
		cgtest.Must(s.t, s.persist(chosen, "reply and close", false, func() (*Sent, error) {
			return s.outside.newActing(s.cfg, act).online(s.t.Context(), (*acting).reply)
		}))
	default:
		act.Block, act.Text, act.Erratum, act.Command = "ws/def-a", fmt.Sprint("Answer ", s.Uint32()), s.chance(0.4), true
		s.answers[act.Text] = chosen
		name := "answer"
		if act.Erratum {
			name = "erratum"
		}
		cgtest.Must(s.t, s.persist(chosen, name, true, func() (*Sent, error) {
			return s.outside.newActing(s.cfg, act).publishAnswer(s.t.Context())
		}))
	}
}

// persist runs an act on some threads again and again, until it succeeds or fails for good.
func (s *simulation) persist(in []*truth, name string, mayLoseLocal bool, act func() (*Sent, error)) (err error) {
	for range 50 {
		s.began = s.hub.Now().Add(time.Minute)
		err = s.killable(func() error { _, err := act(); return err })
		for _, t := range in {
			s.logf("%s #%d: %v", name, t.number, err)
			if s.hub.Issue(t.number).Closed && name != "erratum" {
				t.decide() // In a thread that is closed already, GitHub shows nothing of the decision.
			}
		}
		if !diag.IsTryLater(err) && !errors.Is(err, errKilled) {
			return err
		}
		s.pass(2 * time.Minute)
		if mayLoseLocal && s.chance(0.2) {
			s.loseLocal()
		}
	}
	return err
}
