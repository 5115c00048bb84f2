package bot

import (
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// An Overview is how things stood at the last poll or pull.
type Overview struct {
	Threads []ThreadState // sorted by number
	Polls   Polls
	Pause   *Pause // nil unless the model is not being called
}

// Pause says why the bot calls no model, and when it will try again.
type Pause struct {
	Reason string    `json:"reason"`
	Until  time.Time `json:"until"`
}

// A ThreadState is a thread with what it waits for. Its Block is where it was last placed, and
// a threads.Locator finds that in other pages.
type ThreadState struct {
	*threads.Thread
	Waits   Wait      // "" if it waits for nobody
	Since   time.Time // when that began
	Drafted bool      // `cg bot send` has a reply or a note to send

	ToSettle    bool      // it was flagged or has an erratum, and no author has closed it since
	SettleSince time.Time // when that began

	Answered   time.Time // when it got its first answer; zero if it has none
	AnsweredBy Answerer

	talk  *plan.Talk
	entry *journal.Thread
}

// Waiting returns the comments that the thread's wait is about, in order: those behind a
// flag or a held note, and those that wait for an answer.
func (s ThreadState) Waiting() []Said {
	waiting := []Said{}
	for i := range s.Comments {
		if c := &s.Comments[i]; s.waitsFor(c) {
			waiting = append(waiting, said(s.Thread, c))
		}
	}
	return waiting
}

// OpeningWaits reports whether the thread's subject is still what its wait is about.
func (s ThreadState) OpeningWaits() bool { return s.waitsFor(&s.Comments[0]) }

func (s ThreadState) waitsFor(c *threads.Comment) bool {
	if s.Waits == "" {
		return false
	}
	return s.causes(c) || slices.Contains(s.talk.Waiting, c)
}

// causes reports whether a person's comment is behind the thread's flag or held note.
func (s ThreadState) causes(c *threads.Comment) bool {
	if s.Waits != Flagged {
		return s.Waits == HeldNote && c == s.talk.Held
	}
	flag := s.talk.Flag.ID
	lastBefore := !slices.ContainsFunc(plan.SpokenAfter(s.Thread, c.ID), func(next *threads.Comment) bool { return next.ID <= flag })
	flaggedFor := func(reply threads.Comment) bool {
		return reply.Marker.Flagged && reply.Marker.To == flag && reply.Marker.Heard.Names(c)
	}
	return c.Spoken() && c.ID <= flag && (lastBefore || slices.ContainsFunc(s.Comments, flaggedFor))
}

// AsksForNote reports whether the thread is open, with a /publish of its author's that has had no answer.
func (s ThreadState) AsksForNote() bool {
	asks := func(c *threads.Comment) bool { return c.Command == "/publish" && c.Author.ID == s.Author().ID }
	return !s.Closed && slices.ContainsFunc(s.talk.Commands, asks)
}

// Latest returns what was last said by a person, in a new comment or by an edit.
func (s ThreadState) Latest() Said {
	latest := &s.Comments[0]
	for i := range s.Comments {
		if c := &s.Comments[i]; c.Spoken() && !s.Written(c).Before(s.Written(latest)) {
			latest = c
		}
	}
	return said(s.Thread, latest)
}

// Wait is what a thread waits for. Of several, it is the first in this list.
type Wait string

// The waits.
const (
	HeldNote   Wait = "held"       // the maintainer's release of a /publish's note
	Flagged    Wait = "flagged"    // the maintainer's answer
	Unanswered Wait = "unanswered" // anyone's answer
)

// Answerer is who gave an answer.
type Answerer string

// The answerers.
const (
	ByAuthor Answerer = "author" // the maintainer or a co-author, in a comment or a note
	ByReader Answerer = "reader"
	ByBot    Answerer = "bot"
)

// Inspect reads local/ alone. It takes no lock and writes nothing. Before the first
// pull, the Overview is empty.
func Inspect(cfg *config.Config) (*Overview, error) {
	mirror, j, err := openLocal(cfg)
	if err != nil {
		return nil, err
	}
	o := &Overview{Polls: readPolls(cfg)}
	if j.Pause.Reason != "" {
		o.Pause = (*Pause)(&j.Pause)
	}
	for _, t := range mirror.All() {
		o.Threads = append(o.Threads, stateOf(t, j.Observe(t)))
	}
	return o, nil
}

func openLocal(cfg *config.Config) (*threads.Mirror, *journal.Journal, error) {
	mirror, err := threads.Open(cfg)
	if err != nil {
		return nil, nil, err
	}
	j, err := journal.Open(cfg)
	return mirror, j, err
}

func stateOf(t *threads.Thread, e *journal.Thread) ThreadState {
	talk := plan.Read(t, e)
	s := ThreadState{Thread: t, Waits: waitOf(t, talk), talk: &talk, entry: e}
	switch s.Waits {
	case HeldNote:
		s.Since = talk.Held.Created
	case Flagged:
		s.Since = talk.Flag.Created
	case Unanswered:
		s.Since = t.Written(talk.Waiting[0]).Truncate(time.Second)
	}
	s.Drafted = heldNote(talk, e) != nil || fittingReply(t, talk, e) != nil
	if c := talk.ToSettle; c != nil {
		s.ToSettle, s.SettleSince = true, c.Created
	}
	if c := talk.Answer; c != nil {
		s.Answered = c.Created
		s.AnsweredBy = answerer(c)
	}
	return s
}

func waitOf(t *threads.Thread, talk plan.Talk) Wait {
	shown := !t.Closed || t.HasLabel(threads.NeedsMaintainer) // A reader can close a thread too.
	switch {
	case talk.Pending():
		return HeldNote
	case talk.Flag != nil && shown:
		return Flagged
	case talk.Waiting != nil && !t.Locked:
		return Unanswered
	}
	return ""
}

func answerer(c *threads.Comment) Answerer {
	switch {
	case c.Marker.Type == threads.Reply:
		return ByBot
	case c.Author.SpeaksForSite():
		return ByAuthor
	}
	return ByReader
}

// heldNote returns the note that waits for the maintainer, or nil.
func heldNote(talk plan.Talk, e *journal.Thread) *journal.Draft {
	if talk.Held != nil && e.Note != nil && e.Note.To == talk.Held.ID {
		return e.Note
	}
	return nil
}

// fittingReply returns the saved reply, unless the thread has moved on since it was written.
func fittingReply(t *threads.Thread, talk plan.Talk, e *journal.Thread) *journal.Draft {
	if d, last := e.Reply(), talk.Last(); d != nil && last != nil && d.Fits(last.ID, plan.Basis(t)) {
		return d
	}
	return nil
}
