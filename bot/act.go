package bot

import (
	"context"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

// All that the author does in a thread, at the desk or at a terminal, goes through this file:
// take the lock, read the thread again, skip what an earlier attempt has done, make sure that
// the author has seen the rest, and do it. The files act_*.go hold the verbs.

// An Act is something that the author does in a thread. It works in any mode. Done again, it
// reports Sent.Already. In a thread that has moved on, it fails with ErrMovedOn.
type Act struct {
	Thread int
	Seen   Seen   // "" takes the thread as it is now
	Also   []Ref  // more threads that get the same reply, or are told of the same note
	Text   string // the words of the reply, the draft or the note
	Close  bool   // a reply also closes the thread

	// These describe a note.
	Question   string // one line to stand above it
	Block      string // what the author calls its block; "" is the thread's own
	Quote      string // words of the paragraph that it stands at; "" is the one that the reader selected, if any
	WholeBlock bool   // it stands under the whole block, whatever the reader selected
	Erratum    bool   // it says that the block is wrong, and its threads stay open until that is fixed

	// Command says that the author is at a terminal, where news cannot be shown in time. The
	// act then goes ahead, and whatever was written since Seen goes on waiting.
	Command bool
	DryRun  bool
}

// A Ref is a thread as the author saw it.
type Ref struct {
	Thread int
	Seen   Seen
}

// Sent is what an Act sent, or would have in a dry run.
type Sent struct {
	Note    bool   // it is a note, not a reply
	Erratum bool   // it is an erratum
	Text    string // the words as they were sent
	URL     string // the address of the note, or of the first thread
	Passage string // words of the paragraph that the note stands at; "" if it is under the whole block
	Closed  bool   // the first thread is closed now
	Already bool   // an earlier attempt did it all
	Threads []Told // all that the act was for

	Warnings diag.List
}

// Told is how an Act left one of its threads.
type Told struct {
	Thread int
	Closed bool
}

// acting is an Act under way.
type acting struct {
	*session
	Act
	targets []*target // the Act's own thread is the first
	sent    Sent
}

// A target is one of an Act's threads, as GitHub has it now.
type target struct {
	*threads.Thread
	entry *journal.Thread
	seen  Seen
}

func (t *target) talk() plan.Talk { return plan.Read(t.Thread, t.entry) }

func (o outside) newActing(cfg *config.Config, a Act) *acting {
	a.Text = strings.TrimSpace(a.Text)
	a.Question = strings.TrimSpace(a.Question)
	w := &acting{session: o.session(cfg, a.DryRun), Act: a, sent: Sent{URL: cfg.Comments.IssueURL(a.Thread)}}
	w.byHand = true
	w.allow(config.Live)
	return w
}

// allow opens the gate as far as a mode would, since the modes limit the bot and not the author.
func (w *acting) allow(mode config.Mode) {
	if !w.mode.AtLeast(mode) {
		w.mode = mode
	}
}

// online carries out a verb on threads that it has just read from GitHub.
func (w *acting) online(ctx context.Context, verb func(*acting, context.Context) error) (*Sent, error) {
	return w.result(w.locked(ctx, false, func() error {
		for _, ref := range append([]Ref{{w.Thread, w.Seen}}, w.Also...) {
			t, e, err := w.reread(ctx, ref.Thread)
			if err != nil {
				return err
			}
			w.aim(t, e, ref.Seen)
		}
		return verb(w, ctx)
	}))
}

// offline carries out a verb that changes only local/, on the thread as it was last fetched.
func (w *acting) offline(ctx context.Context, verb func(*acting, context.Context) error) (*Sent, error) {
	release, err := lock.Bot(ctx, w.cfg.Dir, lockWait)
	if err != nil {
		return w.result(err)
	}
	defer release()
	w.mirror, w.journal, err = openLocal(w.cfg)
	if err != nil {
		return w.result(err)
	}
	t := w.mirror.Thread(w.Thread)
	if t == nil {
		return w.result(ErrMovedOn)
	}
	w.aim(t, w.journal.Observe(t), w.Seen)
	return w.result(verb(w, ctx))
}

// aim adds a thread to the targets, unless it is one already.
func (w *acting) aim(t *threads.Thread, e *journal.Thread, seen Seen) {
	for _, known := range w.targets {
		if known.Number == t.Number {
			return
		}
	}
	if seen == "" {
		seen = seenOf(t)
	}
	w.targets = append(w.targets, &target{t, e, seen})
}

func (w *acting) result(err error) (*Sent, error) {
	if len(w.targets) > 0 {
		w.sent.Closed = w.targets[0].Closed
	}
	for _, t := range w.targets {
		w.sent.Threads = append(w.sent.Threads, Told{t.Number, t.Closed})
	}
	w.sent.Warnings = w.report.Warnings
	return &w.sent, err
}

// undone returns the targets in which the act is not done yet, and fails if one of those has
// moved on. Done is asked first, since an attempt that landed has itself moved its thread on.
func (w *acting) undone(done func(*target) bool) ([]*target, error) {
	var left []*target
	for _, t := range w.targets {
		if done(t) {
			continue
		}
		if !w.Command && !t.seen.holds(t.Thread, t.entry) {
			return nil, ErrMovedOn
		}
		left = append(left, t)
	}
	return left, nil
}

// each does the act in every target that lacks it.
func (w *acting) each(done func(*target) bool, do func(*target) error) error {
	left, err := w.undone(done)
	if err != nil {
		return err
	}
	w.sent.Already = len(left) == 0
	for _, t := range left {
		if err := do(t); err != nil {
			return err
		}
	}
	return nil
}

func never(*target) bool { return false }
