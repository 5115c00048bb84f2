package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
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
	s := realOutside.session(cfg, false)
	err := s.locked(ctx, full, func() error { return nil })
	return &s.report, err
}

// Poll pulls, and then does all that is due and that bot.mode allows. A dry run only
// reports what that is. The Report is valid beside an error: one thread's failure does
// not stop the rest.
func Poll(ctx context.Context, cfg *config.Config, dryRun bool) (*Report, error) {
	return realOutside.poll(ctx, cfg, dryRun)
}

// TakeOver is a Poll that first makes this machine the one that writes, if another one is.
func TakeOver(ctx context.Context, cfg *config.Config, dryRun bool) (*Report, error) {
	p := realOutside.newPoll(cfg, dryRun)
	p.takeOver = true
	return p.logged(ctx, lockWait)
}

func (o outside) poll(ctx context.Context, cfg *config.Config, dryRun bool) (*Report, error) {
	return o.newPoll(cfg, dryRun).logged(ctx, 0)
}

func (o outside) newPoll(cfg *config.Config, dryRun bool) *poll {
	return &poll{session: o.session(cfg, dryRun), started: time.Now(), stalled: map[int]bool{}}
}

// logged runs the poll under the lock and the deadline, and records how it ended.
func (p *poll) logged(ctx context.Context, waitForLock time.Duration) (*Report, error) {
	release, err := lock.Bot(ctx, p.cfg.Dir, waitForLock)
	if err != nil {
		return &p.report, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	p.health = ReadHealth(p.cfg)
	err = p.synced(ctx, false, func() error { return p.run(ctx) })
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = diag.TryLater(fmt.Errorf("the poll was stopped after %s; the next one goes on from there", phrase.Span(deadline)))
	}
	if !p.dryRun {
		p.announceStop(context.WithoutCancel(ctx), err)
		if failure := errors.Join(record(p.cfg, &p.report, err), p.health.save(p.cfg)); failure != nil {
			p.warnf("the poll could not be logged: %v", failure)
		}
	}
	return &p.report, err
}

// A poll is a session that carries out a plan.
type poll struct {
	*session
	started  time.Time
	takeOver bool
	stalled  map[int]bool  // threads whose later actions wait, because an earlier one does
	notes    []plan.Action // drafted, and waiting for the poll's one push
	failures []error
	halted   bool
	ran      bool  // it got as far as planning
	pause    error // why the model is not called, once failures says so
	health   Health
}

func (p *poll) run(ctx context.Context) error {
	p.ran = true
	if !p.hub.Now().Before(p.journal.Pause.Until) {
		p.journal.Pause = journal.Pause{}
	}
	actions := p.world().All(p.mirror.All())
	if err := p.findWriter(ctx, len(actions) > 0); err != nil {
		return err
	}
	if p.report.LeftTo != "" {
		if !p.dryRun {
			p.announceFlags(ctx)
		}
		return nil
	}
	chores := 0
	tried := map[int64]bool{}
	for _, a := range actions {
		spent := chores >= mostChores || p.hub.Busy()
		if a.Kind == plan.Label || a.Kind == plan.Close {
			chores++
			if spent {
				p.report.Backlog++
				continue
			}
		} else if a.Kind == plan.Review && spent {
			// Its Close has to wait too.
			continue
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
	p.testModel(ctx)
	p.checkBuild(ctx)
	p.announceFlags(ctx)
	p.announceLostLine(ctx)
	return p.failure()
}

// step does one action, and reports what came of it.
func (p *poll) step(ctx context.Context, a plan.Action, do func(context.Context, *plan.Action) (result, error)) {
	if p.halted || p.stalled[a.Thread] {
		return
	}
	r := result{outcome: Planned}
	err := p.awaitPages(a)
	switch {
	case err != nil:
	case p.dryRun:
		err = p.foresee(a)
	default:
		r, err = do(ctx, &a)
	}
	if err != nil {
		r = p.setback(ctx, a, err)
	}
	if r == queued {
		return
	}
	if unfinished := r.outcome == Waits || r.outcome == Failed; unfinished && a.HoldsBack() {
		p.stalled[a.Thread] = true
	}
	p.report.Steps = append(p.report.Steps, step(a, r))
}

// setback says what an error means for its action, and notes what it means for the poll.
func (p *poll) setback(ctx context.Context, a plan.Action, err error) result {
	if errors.Is(err, github.ErrGone) {
		return result{Dropped, err.Error()}
	}
	if wait, ok := errors.AsType[*waits](err); ok {
		if wait.pause != nil && !p.dryRun && p.pause == nil {
			p.failures = append(p.failures, err)
			p.pause = err
		}
		return result{Waits, err.Error()}
	}
	p.halted = github.Halts(err) || ctx.Err() != nil
	p.failures = append(p.failures, fmt.Errorf("%s: %w", step(a, result{}).subject(), err))
	return result{Failed, err.Error()}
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
