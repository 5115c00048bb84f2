package status

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

const longestSubject = 120

// Status is what waits for the maintainer, as of the last poll or pull.
type Status struct {
	Mode    config.Mode `json:"mode"`
	Threads int         `json:"threads"`
	Open    int         `json:"open"`
	Notes   int         `json:"notes"`

	Waiting   []WaitingThread   `json:"waiting"`   // held, flagged, unanswered; each with the longest wait first
	ToSettle  []WaitingThread   `json:"to_settle"` // the claimed errors that no author has closed, the oldest first
	Edits     []Edit            `json:"edits"`     // those of the author's copy that mark a note or a check
	Stale     []StaleNote       `json:"stale"`
	Checks    []site.BlockCheck `json:"checks"`           // the stale and the failed
	DeployDue []string          `json:"deploy_due"`       // the reasons
	LostLine  []string          `json:"script_line_lost"` // the published pages that had it

	Polls      bot.Polls  `json:"polls"`
	Pause      *bot.Pause `json:"pause"`
	PagesBuild *bot.Build `json:"pages_build"` // one that failed or hangs
	Warnings   diag.List  `json:"warnings"`    // of what could not be read, and of a lost script line
}

// PollFailure says why the last poll failed, or is "". It does not repeat the reason of a pause.
func (s *Status) PollFailure() string {
	if s.Pause == nil {
		return s.Polls.Failure
	}
	return strings.TrimSuffix(s.Polls.Failure, ": "+s.Pause.Reason)
}

// A WaitingThread is a thread that needs somebody.
type WaitingThread struct {
	Issue   int       `json:"issue"`
	Waits   bot.Wait  `json:"waits"`
	Since   time.Time `json:"since"`
	Key     string    `json:"key"`     // of its block; "" if it has none
	Name    string    `json:"name"`    // of its block
	Author  string    `json:"author"`  // who opened it
	Subject string    `json:"subject"` // a reader's words, on one line
	Drafted bool      `json:"drafted"` // `cg bot send` has something to send
	Erratum bool      `json:"erratum"` // it has been told of one that is not fixed yet
	URL     string    `json:"url"`

	Last     bot.Said   `json:"last"`     // who spoke last, and their words
	Comments []bot.Said `json:"comments"` // those that wait, in order; never nil
}

// First returns the first comment that waits, or else the last one.
func (t WaitingThread) First() bot.Said {
	if len(t.Comments) > 0 {
		return t.Comments[0]
	}
	return t.Last
}

// A StaleNote is a note under which the mathematics has moved.
type StaleNote struct {
	ID      string    `json:"id"`
	Issue   int       `json:"issue"`
	Key     string    `json:"key"`
	State   pin.State `json:"state"`
	Why     string    `json:"why"`
	Excerpt string    `json:"excerpt"`
	Title   string    `json:"block_title,omitempty"`
	Diff    string    `json:"diff,omitempty"`    // from the text that it was written for to today's, as [-gone-]{+new+}
	Erratum bool      `json:"erratum,omitempty"` // it is an open one, which the edit may have fixed
}

// Read uses no network and takes no lock. Pages or notes that cannot be read are a
// warning, since the threads still wait.
func Read(ctx context.Context, cfg *config.Config) (*Status, error) {
	s, err := TakeSnapshot(ctx, cfg)
	if err != nil {
		return nil, err
	}
	s.addWords()
	return &s.Status, nil
}

// addWords completes the waiting threads and the stale notes. Telling a comment's own words from what it quotes is
// most of the work, and the desk needs that only for those on the screen.
func (s *Snapshot) addWords() {
	for _, list := range [][]WaitingThread{s.Waiting, s.ToSettle} {
		for i := range list {
			w := &list[i]
			t := s.ThreadState(w.Issue)
			w.Subject = Subject(t.Thread)
			w.Last = t.Latest()
			w.Comments = t.Waiting()
		}
	}
	byID := map[string]notes.Note{}
	for _, n := range s.WorkingNotes {
		byID[n.ID] = n
	}
	for i := range s.Stale {
		n := byID[s.Stale[i].ID]
		s.Stale[i].Excerpt = n.Excerpt()
		s.Stale[i].Diff = n.Diff()
	}
}

// TakeSnapshot reads local/, the pages and the notes. Like Read, it uses no network and takes no lock.
// It leaves out the words of the waiting threads and of the stale notes, which ThreadState and NoteWith have.
func TakeSnapshot(ctx context.Context, cfg *config.Config) (*Snapshot, error) {
	o, err := bot.Inspect(cfg)
	if err != nil {
		return nil, err
	}
	noPages := pin.NewSite(depend.New(blocks.NewIndex(nil, nil), nil))
	s := &Snapshot{cfg: cfg, threads: o.Threads, index: threads.NewLocator(noPages), Status: Status{
		Mode: cfg.Bot.Mode, Threads: len(o.Threads), Polls: o.Polls, PagesBuild: bot.ReadHealth(cfg).Build,
		ToSettle: []WaitingThread{}, Edits: []Edit{},
		Waiting: []WaitingThread{}, Stale: []StaleNote{}, Checks: []site.BlockCheck{}, DeployDue: []string{}, LostLine: []string{}, Warnings: diag.List{},
	}}
	if cfg.Bot.Mode.AtLeast(config.Shadow) {
		s.Pause = o.Pause
	}
	err = s.readSite(ctx, cfg)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		s.warn(diag.From(err))
	}
	for _, t := range o.Threads {
		if !t.Closed {
			s.Open++
		}
		if t.Waits != "" {
			s.Waiting = append(s.Waiting, s.waitingSince(t, t.Since))
		}
		if t.ToSettle {
			s.ToSettle = append(s.ToSettle, s.waitingSince(t, t.SettleSince))
		}
	}
	slices.SortStableFunc(s.ToSettle, func(a, b WaitingThread) int { return a.Since.Compare(b.Since) })
	urgency := []bot.Wait{bot.HeldNote, bot.Flagged, bot.Unanswered}
	slices.SortStableFunc(s.Waiting, func(a, b WaitingThread) int {
		return cmp.Or(slices.Index(urgency, a.Waits)-slices.Index(urgency, b.Waits), a.Since.Compare(b.Since))
	})
	return s, nil
}

func (s *Snapshot) waitingSince(t bot.ThreadState, since time.Time) WaitingThread {
	key := s.KeyOf(t.Thread)
	return WaitingThread{
		Issue: t.Number, Waits: t.Waits, Since: since, Key: key, Name: s.Place(key).Name, Author: cmp.Or(t.Author().Login, "ghost"),
		Drafted: t.Drafted, Erratum: awaitsFix(t.Thread), URL: s.cfg.Comments.IssueURL(t.Number),
	}
}

func awaitsFix(t *threads.Thread) bool {
	for _, c := range slices.Backward(t.Comments) {
		if event := c.Marker.Event; event == threads.Erratum || event == threads.Fixed {
			return event == threads.Erratum
		}
	}
	return false
}

func (s *Snapshot) readSite(ctx context.Context, cfg *config.Config) error {
	published, err := site.ToDeploy(ctx, cfg)
	if err != nil {
		return err
	}
	if len(published.Pages()) == 0 { // or every block would seem to have gone
		return diag.Errorf("there are no pages under %s", published.File("")).Fixf("generate the site, or correct site.root and the workspaces in cg.toml")
	}
	s.index = threads.NewLocator(published.Site)
	s.Published = published
	s.Working = published
	if faults := published.Faults.Only(diag.Error); len(faults) > 0 {
		s.warn(diag.List{diag.Warnf("the pages have %s, so their notes may show as stale", diag.Count(len(faults), "fault")).Fixf("run `cg site check`")})
	}
	if lost := site.LostLine(cfg, published); lost != nil {
		s.Warnings = append(s.Warnings, *lost)
		s.LostLine = site.PagesThatLostLine(cfg, published)
	}
	list, err := site.Notes(cfg, published)
	if err != nil {
		return err
	}
	s.Notes = len(list)
	s.DeployDue = append(s.DeployDue, site.DeployDue(cfg, published)...)

	// With site.git the author's copy can be ahead of what readers see. It may also be absent.
	s.AllNotes, s.WorkingNotes = list, list
	if working := s.readAhead(ctx); working != nil {
		s.Working = working
		s.WorkingNotes, err = site.Notes(cfg, working)
		if err != nil {
			return err
		}
	}
	if unread := s.Working.Unread(); len(unread) > 0 {
		s.warn(diag.List{diag.Warnf("%s cannot be read whole, so the notes and edits there wait: %s", diag.Count(len(unread), "page"), phrase.Few(unread)).
			Fixf("`cg site check` says why")})
	}
	s.listStale()
	checks, err := site.UnsoundChecks(cfg, s.Working)
	if err != nil {
		return err
	}
	s.Checks = checks
	return s.readEdits()
}

// readAhead returns the author's copy of the pages, or nil if there is none beside those that a deploy takes.
func (s *Snapshot) readAhead(ctx context.Context) *site.Pages {
	if s.cfg.Site.Git == "" {
		return nil
	}
	working, err := site.Working(ctx, s.cfg)
	if err != nil || len(working.Pages()) == 0 {
		return nil
	}
	return working
}

// listStale lists the notes that are marked in the author's copy, or for readers.
func (s *Snapshot) listStale() {
	published := map[string]notes.Note{}
	for _, n := range s.AllNotes {
		published[n.ID] = n
	}
	for _, n := range s.WorkingNotes {
		why := n.Why()
		switch seen := published[n.ID]; {
		case n.Stale == pin.Current && seen.Stale == pin.Current:
			continue
		case n.Stale == pin.Current:
			n = seen
			why = "it fits your copy of the pages, and not the published ones: push the site, then deploy"
		case seen.Stale == pin.Current:
			why += ", in your copy of the pages only"
		}
		s.Stale = append(s.Stale, StaleNote{
			ID: n.ID, Issue: n.Issue, Key: n.Key, State: n.Stale, Why: why, Title: n.BlockTitle, Erratum: n.OpenErratum(),
		})
	}
	order := []pin.State{pin.Orphaned, pin.Changed, pin.Upstream}
	slices.SortStableFunc(s.Stale, func(a, b StaleNote) int {
		return cmp.Or(slices.Index(order, a.State)-slices.Index(order, b.State), a.Issue-b.Issue)
	})
}

func (s *Snapshot) warn(list diag.List) {
	for _, d := range list {
		d.Severity = diag.Warning
		s.Warnings = append(s.Warnings, d)
	}
}

// KeyOf returns today's key of a thread's block, or its last one if the block has gone since the poll.
func (s *Snapshot) KeyOf(t *threads.Thread) string {
	return s.followed.Get(t.Number, func() string {
		if b := s.index.BlockOf(t); b != nil {
			return b.Key
		}
		return t.Block.Key
	})
}

// OwnSubject returns the title without its key. Many readers leave it at the key.
func OwnSubject(t *threads.Thread) string {
	title := strings.TrimSpace(t.Title)
	if key, rest, ok := strings.Cut(title, "]"); ok && strings.HasPrefix(key, "[") && strings.Contains(key, "/") {
		title = rest
	}
	return phrase.Line(title, len(title))
}

// Subject is OwnSubject or, without one, the opener's first words.
func Subject(t *threads.Thread) string {
	return phrase.Line(notes.Plain(cmp.Or(OwnSubject(t), notes.Gist(t.Comments[0].Text()))), longestSubject)
}
