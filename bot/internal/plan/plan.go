// Package plan decides what the bot does. It is a pure function of the threads, the
// journal, the settings and the time: it reads no file, clock or server, and changes nothing.
package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// MostFailures is how often the bot tries one thing before it leaves it to the maintainer.
const MostFailures = 3

// A World is all that the rules may look at, besides the threads.
type World struct {
	Now      time.Time
	Settings config.Bot
	Journal  *journal.Journal // it must have observed every thread
	// Summary reports whether a summary may be kept of a reader, and whether there is one.
	Summary func(threads.Person) (allowed, exists bool)
}

// Kind is what an Action does.
type Kind string

// The kinds.
const (
	Label       Kind = "label"        // add the block's label
	Reopen      Kind = "reopen"       // open a closed thread that someone wrote in
	Flag        Kind = "flag"         // add needs-maintainer
	Unflag      Kind = "unflag"       // take cg's own needs-maintainer off
	Draft       Kind = "draft"        // write a reply, and only save it
	Reply       Kind = "reply"        // write a reply, unless one is saved, and post it
	Refuse      Kind = "refuse"       // tell why a command is not carried out
	SendSummary Kind = "send-summary" // post a reader's summary
	Publish     Kind = "publish"      // draft a note, publish it, close, and say so
	Hold        Kind = "hold"         // draft a note, and say that it waits
	Redraft     Kind = "redraft"      // draft a held note whose text was lost
	Conclude    Kind = "conclude"     // close a thread that its note had left open
	Review      Kind = "review"       // ask whether anything in a quiet thread is still open, and flag it if so
	Close       Kind = "close"        // close a quiet thread, and say so
	SayClosed   Kind = "say-closed"   // finish a Close that was cut short
	Summarise   Kind = "summarise"    // rebuild a reader's summary
)

// Command reports whether actions of this kind deal with a command.
func (k Kind) Command() bool { return k == Refuse || k == SendSummary || k == Publish || k == Hold }

// An Action is one thing to do, and why.
type Action struct {
	Kind     Kind
	Thread   int            // 0 for Summarise
	To       int64          // the comment that it deals with, if any
	Reader   threads.Person // the person on whose behalf the model would be called
	Reason   string         // why it is due; a Refuse tells the reader this
	GaveUp   bool           // the refusal is for failing, so the maintainer is called
	Optional bool           // no other action waits for this Summarise

	since time.Time
}

// Continues reports whether a deals with what an action of an earlier plan did.
func (a Action) Continues(earlier Action) bool {
	commands := a.Kind.Command() && earlier.Kind.Command()
	return a.To == earlier.To && (a.Kind == earlier.Kind || commands)
}

// HoldsBack reports whether the thread's later actions have to wait while a is not done.
func (a Action) HoldsBack() bool {
	return a.Thread != 0 && !slices.Contains([]Kind{Label, Flag, Unflag}, a.Kind)
}

// All returns the actions for all threads: labels, then the summaries that an answer
// needs, then the rest with those who have waited longest first, then the closing
// of quiet threads, which must not use up the calls that replies need, then other summaries.
func (w World) All(all []*threads.Thread) []Action {
	var labels, others, closings []Action
	for _, t := range all {
		for _, a := range w.Thread(t) {
			switch a.Kind {
			case Label:
				labels = append(labels, a)
			case Review, Close:
				closings = append(closings, a)
			default:
				others = append(others, a)
			}
		}
	}
	// The newest go first, so that a new thread does not queue behind a backlog.
	slices.Reverse(labels)
	slices.SortStableFunc(others, func(a, b Action) int { return a.since.Compare(b.since) })
	needed, optional := w.summaries(all, others)
	return slices.Concat(labels, needed, others, closings, optional)
}

// Thread returns the actions for one thread, in order.
func (w World) Thread(t *threads.Thread) []Action {
	if t.Incomplete {
		return nil
	}
	p := planner{World: w, t: t, e: w.Journal.Threads[t.Number]}
	p.label()
	if w.minds(t) && !t.Locked {
		p.Talk = Read(t, p.e)
		for _, rule := range rules {
			if w.Settings.Mode.AtLeast(rule.mode) {
				rule.apply(&p)
			}
		}
	}
	// One thread's actions keep their order, so they share the time of the oldest wait.
	since := t.Last().Created
	for _, a := range p.actions {
		if c := Comment(t, a.To); c != nil && c.Created.Before(since) {
			since = c.Created
		}
	}
	for i := range p.actions {
		p.actions[i].since = since
	}
	return p.actions
}

// minds reports whether the bot does more for a thread than mirror and label it.
func (w World) minds(t *threads.Thread) bool {
	return w.Settings.Mode.AtLeast(config.Shadow) && !t.Opened().Before(w.Settings.Since)
}

// Summaries returns the Optional actions alone.
func (w World) Summaries(all []*threads.Thread) []Action {
	_, optional := w.summaries(all, nil)
	return optional
}

// summaries plans a summary for each reader one of whose threads has closed. An old closing
// waits until an answer needs it, so that a lost local/ does not call the model for everyone.
func (w World) summaries(all []*threads.Thread, actions []Action) (needed, optional []Action) {
	type reader struct {
		threads.Person
		closed, unread, recent, answered, asked bool
	}
	readers := map[int64]*reader{}
	of := func(p threads.Person) *reader {
		if readers[p.ID] == nil {
			readers[p.ID] = &reader{Person: p}
		}
		return readers[p.ID]
	}
	for _, t := range all {
		if e := w.Journal.Threads[t.Number]; w.minds(t) && e != nil && len(e.Closes) > 0 {
			r := of(t.Author())
			r.closed = true
			r.unread = r.unread || !e.Summarised
			r.recent = r.recent || !e.Summarised && w.Now.Sub(cmp.Or(t.ClosedAt, t.Updated)) < w.Settings.CloseAfter.Duration
		}
	}
	for _, a := range actions {
		if a.Kind == Reply || a.Kind == Draft || a.Kind == SendSummary {
			i, _ := slices.BinarySearchFunc(all, a.Thread, func(t *threads.Thread, n int) int { return cmp.Compare(t.Number, n) })
			r := of(all[i].Author())
			r.answered = true
			r.asked = r.asked || a.Kind == SendSummary
		}
	}
	for _, r := range readers {
		if !r.answered && !r.recent || r.Deleted() || r.Bot || w.gaveUpOn(r.Person) {
			continue
		}
		switch allowed, exists := w.Summary(r.Person); {
		case !allowed:
		case !r.answered:
			optional = append(optional, Action{Kind: Summarise, Reader: r.Person, Reason: "a thread of theirs closed", Optional: true})
		case r.unread || !exists && (r.closed || r.asked):
			needed = append(needed, Action{Kind: Summarise, Reader: r.Person, Reason: "an answer needs it"})
		}
	}
	byLogin := func(a, b Action) int { return cmp.Compare(a.Reader.Login, b.Reader.Login) }
	slices.SortFunc(needed, byLogin)
	slices.SortFunc(optional, byLogin)
	return needed, optional
}

func (w World) gaveUpOn(p threads.Person) bool {
	r := w.Journal.Readers[p.ID]
	return r != nil && r.Failures >= MostFailures
}
