package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/notify"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// lockWait is how long a command of the maintainer's waits for a poll to end.
const lockWait = 10 * time.Second

// outside is whatever a session reaches beyond local/. The simulation has its own.
type outside struct {
	connect    func(context.Context, *config.Config) (*github.Client, error)
	pages      func(context.Context, *config.Config) (*site.Pages, error)
	amend      func(context.Context, *config.Config, site.Amendment) (*site.Outcome, error)
	findNote   func(ctx context.Context, cfg *config.Config, id string) (url string, err error)
	correction func(ctx context.Context, cfg *config.Config, published *site.Pages, erratum notes.Note, explained bool) (*site.Correction, error)
	markFixed  func(ctx context.Context, cfg *config.Config, id string) (diag.List, error)
	lostLine   func(*config.Config, *site.Pages) *diag.Diagnostic
	model      func(*config.Config, *site.Pages) writer
	summaries  func(*config.Config) summaries
	notify     func(ctx context.Context, title, text string)
}

var realOutside = outside{
	connect: github.Connect, pages: site.Published, amend: site.Amend, findNote: site.FindNote, lostLine: site.LostLine, notify: notify.Send,
	model:      func(cfg *config.Config, pages *site.Pages) writer { return compose.New(cfg, pages) },
	correction: site.FindCorrection, markFixed: site.MarkFixed,
	summaries: func(cfg *config.Config) summaries { return readers.Open(cfg) },
}

// A session is one run's hold on the mirror, the journal and GitHub.
type session struct {
	outside
	cfg     *config.Config
	mode    config.Mode // how much the gate lets through
	dryRun  bool
	byHand  bool // the maintainer acts, and not the bot
	hub     *github.Client
	mirror  *threads.Mirror
	journal *journal.Journal
	site    *site.Pages
	writer  writer // made at the first call
	calls   int
	report  Report
}

func (o outside) session(cfg *config.Config, dryRun bool) *session {
	return &session{outside: o, cfg: cfg, mode: cfg.Bot.Mode, dryRun: dryRun}
}

// locked is like synced, and first waits for the bot's lock.
func (s *session) locked(ctx context.Context, full bool, work func() error) error {
	release, err := lock.Bot(ctx, s.cfg.Dir, lockWait)
	if err != nil {
		return err
	}
	defer release()
	return s.synced(ctx, full, work)
}

// synced does work on a mirror that is up to date, and then saves what was learnt,
// whether or not the work failed.
func (s *session) synced(ctx context.Context, full bool, work func() error) error {
	if err := s.pull(ctx, full); err != nil {
		return err
	}
	// Without the pages, threads are still mirrored, but nothing is decided about them.
	err := s.placeThreads(ctx)
	all := s.mirror.All()
	for _, t := range all {
		s.journal.Observe(t)
	}
	s.report.Threads = len(all)
	if err == nil {
		err = s.catchUp(ctx)
	}
	if err == nil {
		err = work()
	}
	if s.dryRun {
		return err
	}
	if failure := s.save(); failure != nil {
		return errors.Join(err, failure)
	}
	return err
}

// pull opens local/, and brings the mirror up to date in memory.
func (s *session) pull(ctx context.Context, full bool) (err error) {
	s.hub, err = s.connect(ctx, s.cfg)
	if err != nil {
		return err
	}
	s.mirror, s.journal, err = openLocal(s.cfg)
	if err != nil {
		return err
	}
	s.report.Warnings, err = s.mirror.Sync(ctx, s.hub, full)
	return err
}

// placeThreads reads the published pages, and finds each thread's block in them.
func (s *session) placeThreads(ctx context.Context) (err error) {
	s.site, err = s.pages(ctx, s.cfg)
	if err != nil {
		return err
	}
	s.mirror.Place(s.site.Site)
	s.report.Warnings = append(s.report.Warnings, s.site.Faults.Only(diag.Warning)...)
	if faults := s.site.Faults.Only(diag.Error); len(faults) > 0 {
		s.warnf("the pages have %s, which `cg site check` lists; the first: %v", diag.Count(len(faults), "fault"), faults[0])
	}
	return nil
}

// save writes the mirror and the journal.
func (s *session) save() (err error) {
	s.report.Changed, err = s.mirror.Save()
	if err != nil {
		return err
	}
	return s.remember()
}

// remember saves the journal.
func (s *session) remember() error {
	if err := s.cfg.MakeLocal(); err != nil {
		return err
	}
	return s.journal.Save(s.cfg)
}

// reread returns a thread as GitHub has it now, and its entry in the journal.
func (s *session) reread(ctx context.Context, number int) (*threads.Thread, *journal.Thread, error) {
	t, err := s.mirror.Reread(ctx, s.hub, number)
	if errors.Is(err, github.ErrGone) {
		return nil, nil, fmt.Errorf("#%d: %w", number, err)
	} else if err != nil {
		return nil, nil, err
	}
	return t, s.journal.Observe(t), nil
}

func (s *session) world() plan.World {
	return plan.World{Now: s.hub.Now(), Settings: s.cfg.Bot, Journal: s.journal, Summary: s.hasSummary}
}

func (s *session) warnf(format string, args ...any) {
	s.report.Warnings = append(s.report.Warnings, diag.Warnf(format, args...))
}
