package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

const (
	// deadline ends a poll, since launchd starts no other while one hangs.
	deadline = 14 * time.Minute
	// lastCall is how long into a poll the model may still be asked, so that the deadline
	// does not cut off an answer that is paid for.
	lastCall = 5 * time.Minute
	// mostChores is how many threads one poll labels, or closes for silence. A backlog of
	// either must not use up the writes that replies need.
	mostChores = 20
)

// Pull brings the mirror up to date, and writes nothing to GitHub. With full it reads
// every thread, which also finds what was deleted.
func Pull(ctx context.Context, cfg *config.Config, full bool) (*Report, error) {
	s := world.session(cfg, false)
	err := s.locked(ctx, full, func() error { return nil })
	return &s.report, err
}

// Poll pulls, and then does all that is due and that bot.mode allows. A dry run only
// reports what that is. The Report is valid beside an error: one thread's failure does
// not stop the rest.
func Poll(ctx context.Context, cfg *config.Config, dryRun bool) (*Report, error) {
	return world.poll(ctx, cfg, dryRun)
}

func (o outside) poll(ctx context.Context, cfg *config.Config, dryRun bool) (*Report, error) {
	p := &poll{session: o.session(cfg, dryRun), started: time.Now(), stalled: map[int]bool{}}
	release, err := lock.Bot(ctx, cfg.Dir, 0)
	if err != nil {
		return &p.report, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	err = p.synced(ctx, false, func() error { return p.run(ctx) })
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = diag.TryLater(fmt.Errorf("the poll was stopped after %s; the next one goes on from there", plan.Span(deadline)))
	}
	if !dryRun {
		if failure := record(cfg, p.report.lines(), err); failure != nil {
			p.warnf("the poll could not be logged: %v", failure)
		}
	}
	return &p.report, err
}

// A poll is a session that carries out a plan.
type poll struct {
	*session
	started  time.Time
	stalled  map[int]bool  // threads whose later actions wait, because an earlier one does
	notes    []plan.Action // drafted, and waiting for the poll's one push
	failures []error
	halted   bool
}

func (p *poll) run(ctx context.Context) error {
	if !p.hub.Now().Before(p.journal.Pause.Until) {
		p.journal.Pause = journal.Pause{}
	}
	chores, tried := 0, map[int64]bool{}
	for _, a := range p.world().All(p.mirror.All()) {
		if a.Kind == plan.Label || a.Kind == plan.Close {
			if chores++; chores > mostChores || p.hub.Busy() {
				p.report.Backlog++
				continue
			}
		}
		if a.Kind == plan.Summarise {
			if a.Optional && !p.dryRun {
				continue
			}
			tried[a.Reader.ID] = true
		}
		p.step(ctx, a, p.apply)
	}
	p.publish(ctx)
	if p.dryRun {
		return p.failure()
	}
	// Summaries come last, and are planned anew, since this poll may have closed threads.
	if p.mode.AtLeast(config.Shadow) {
		for _, a := range p.world().Summaries(p.mirror.All()) {
			if !tried[a.Reader.ID] {
				p.step(ctx, a, p.apply)
			}
		}
	}
	if err := p.dropStaleDrafts(); err != nil {
		p.failures = append(p.failures, err)
	}
	p.announceFlags(ctx)
	return p.failure()
}

// step does one action, and reports what came of it.
func (p *poll) step(ctx context.Context, a plan.Action, do func(context.Context, *plan.Action) error) {
	if p.halted || p.stalled[a.Thread] {
		return
	}
	outcome, err := Done, error(nil)
	if p.dryRun {
		outcome, err = Planned, p.foresee(a)
	} else {
		err = do(ctx, &a)
	}
	var wait *waits
	switch {
	case err == nil:
	case errors.Is(err, errQueued):
		return
	case errors.Is(err, errMovedOn), errors.Is(err, github.ErrGone), errors.Is(err, errNoReply):
		outcome = Dropped
	case errors.As(err, &wait):
		outcome = Waits
		if wait.pause != nil && !p.dryRun && !slices.ContainsFunc(p.failures, func(err error) bool { return errors.As(err, new(*waits)) }) {
			p.failures = append(p.failures, err)
		}
	default:
		outcome, p.halted = Failed, github.Halts(err) || ctx.Err() != nil
		p.failures = append(p.failures, fmt.Errorf("%s: %w", step(a, "", nil).subject(), err))
	}
	if (outcome == Waits || outcome == Failed) && a.Thread != 0 && a.Kind != plan.Label && a.Kind != plan.Flag && a.Kind != plan.Unflag {
		p.stalled[a.Thread] = true
	}
	p.report.Steps = append(p.report.Steps, step(a, outcome, err))
}

// failure returns one error for the poll. It is one that time mends only if all are.
func (p *poll) failure() error {
	if len(p.failures) == 0 {
		return nil
	}
	first := p.failures[max(slices.IndexFunc(p.failures, func(err error) bool { return !diag.IsTryLater(err) }), 0)]
	if more := len(p.failures) - 1; more > 0 {
		return fmt.Errorf("%w (and %s)", first, diag.Count(more, "other failure"))
	}
	return first
}

// announceFlags raises one notification for the threads that began to wait for the
// maintainer. GitHub sends no mail about them, since it is their own account that flags.
func (p *poll) announceFlags(ctx context.Context) {
	var titles []string
	for _, t := range p.mirror.All() {
		if t.Incomplete {
			continue
		}
		e := p.journal.Threads[t.Number]
		talk := plan.Read(t, e)
		if c := cmp.Or(talk.Held, talk.Flag); c != nil && (talk.Pending() || !t.Closed) && e.Notified != c.ID {
			e.Notified = c.ID
			titles = append(titles, fmt.Sprintf("#%d %s", t.Number, t.Title))
		}
	}
	if len(titles) > 0 {
		p.notify(ctx, "cg: "+diag.Count(len(titles), "thread")+" for you to answer", strings.Join(titles, "; "))
	}
}
