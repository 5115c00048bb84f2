package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// Talk is the state of a thread's conversation.
type Talk struct {
	Waiting  []*threads.Comment // the comments that wait for an answer, in order
	Commands []*threads.Comment // the commands that have not been dealt with
	Flag     *threads.Comment   // the comment since which the thread waits for the maintainer
	Held     *threads.Comment   // the /publish whose note waits for the maintainer
	Answer   *threads.Comment   // the first answer that the thread got
	ToSettle *threads.Comment   // the first that was flagged or got an erratum since an author last closed it

	settled   int64            // the last comment that any closing settled
	heldAt    int64            // the notice that told of Held, or an author's command itself
	published *threads.Comment // the notice of the last /publish that made a note
}

// A reading follows a thread from its start.
type reading struct {
	Talk
	t *threads.Thread
	record
	readerLast bool             // the last word that was not an author's is a reader's, not the bot's
	helper     *threads.Comment // the first comment by another reader than the thread's author
}

// Read returns where a thread stands. A reader's comment waits until a reply covers it, the
// model finds that it needs none, an author writes after it, or the thread is closed.
// Another reader's comment settles nothing: its place does not show that it is an answer.
func Read(t *threads.Thread, e *journal.Thread) Talk {
	r := reading{t: t, record: readRecord(t, e)}
	r.settled = r.closed
	for i := range t.Comments {
		c := &t.Comments[i]
		if c.Marker.Type != "" {
			r.own(c)
		} else if c.Spoken() {
			r.speak(c)
		}
		if c.Command != "" && !c.Author.Deleted() && !slices.Contains(r.obeyed, c.ID) {
			r.command(c)
		}
		if standsFor(t, i, e.Flagged) || standsFor(t, i, e.Marked) {
			r.Flag = c
		}
	}
	if r.helper != nil && r.covers(t, r.helper) {
		r.answered(r.helper)
	}
	if len(r.Waiting) == 0 {
		r.Waiting = nil
	}
	if r.ToSettle == nil && e.Unsettled() {
		r.ToSettle = cmp.Or(Comment(t, later(e.Flagged, e.Marked)), r.Flag, &t.Comments[0])
	}
	if r.ToSettle == nil {
		r.Flag = nil // An author has closed the thread since.
	}
	return r.Talk
}

// command notes one that has not been dealt with. An author's answer needs no model and no
// notice, so it is held from the start, in any mode, until a poll may publish it.
func (r *reading) command(c *threads.Comment) {
	r.Commands = append(r.Commands, c)
	if !r.Pending() && AuthorsAnswer(r.t, c) != nil {
		r.Held, r.heldAt = c, c.ID
	}
}

// standsFor reports whether comment i has the ID, or is the last before one that was deleted.
func standsFor(t *threads.Thread, i int, id int64) bool {
	if id == 0 || id < t.Comments[i].ID {
		return false
	}
	return i+1 == len(t.Comments) || id < t.Comments[i+1].ID
}

func (r *reading) speak(c *threads.Comment) {
	if !c.Author.SpeaksForSite() {
		r.readerLast = true
		r.wait(c)
		r.weighHelp(c)
		return
	}
	// In a thread of their own an author may ask too, as the maintainer does to try the bot.
	asks := r.t.Author().ID == c.Author.ID && !r.readerLast
	r.Flag = nil
	r.Waiting = slices.DeleteFunc(r.Waiting, func(earlier *threads.Comment) bool {
		continued := asks && earlier.Author.ID == c.Author.ID
		return !continued && !r.t.Reworded(earlier).After(c.Created)
	})
	if asks {
		r.wait(c)
	} else {
		r.answered(c)
	}
}

func (r *reading) wait(c *threads.Comment) {
	if !r.covers(r.t, c) {
		r.Waiting = append(r.Waiting, c)
	}
}

// weighHelp takes another reader's comment for the answer if the model saw it and added nothing.
func (r *reading) weighHelp(c *threads.Comment) {
	if r.helper != nil || c.Author.ID == r.t.Author().ID {
		return
	}
	r.helper = c
	if r.heard.Names(c) && !r.replied.Names(c) {
		r.answered(c)
	}
}

func (r *reading) own(c *threads.Comment) {
	m := c.Marker
	switch {
	case m.Type == threads.Reply:
		r.readerLast = false
		r.answered(c)
	case m.AnswersByNote():
		r.answered(c)
		if r.Flag != nil && r.Flag.ID <= m.To { // A later flag is one that the author had not seen.
			r.Flag = nil
		}
	case m.Event == threads.Held:
		if command := Comment(r.t, m.To); command != nil && stillAsksForNote(r.t, command) {
			r.Held, r.heldAt = command, c.ID
		}
	case m.Event == threads.Refused && r.Held != nil && r.Held.ID == m.To:
		r.Held = nil // The maintainer turned it down.
	case m.Event == threads.Published:
		if r.Held != nil && r.Held.ID <= m.To {
			r.Held, r.Flag = nil, nil // The maintainer released it.
		}
		r.published = c
	}
	if m.Flagged {
		r.Flag = cmp.Or(Comment(r.t, m.To), c)
	}
	if (m.Flagged || m.Event == threads.Erratum) && !reaches(r.decided, c.ID) {
		r.ToSettle = cmp.Or(r.ToSettle, Comment(r.t, m.To), c)
	}
}

func (r *reading) answered(c *threads.Comment) { r.Answer = cmp.Or(r.Answer, c) }

// Heard returns the comments that wait, as they are now.
func (k *Talk) Heard() threads.Heard { return threads.Heard("").With(k.Waiting...) }

// Pending reports whether a note is held, and was not then turned down by closing its thread.
func (k *Talk) Pending() bool { return k.Held != nil && k.heldAt > k.settled }

// Last returns the last comment that waits, or nil.
func (k *Talk) Last() *threads.Comment {
	if k.Waiting == nil {
		return nil
	}
	return k.Waiting[len(k.Waiting)-1]
}

// Comment returns the comment of a thread that has the ID, or nil.
func Comment(t *threads.Thread, id int64) *threads.Comment {
	for i := range t.Comments {
		if t.Comments[i].ID == id {
			return &t.Comments[i]
		}
	}
	return nil
}

// SpokenAfter returns what people said after a comment.
func SpokenAfter(t *threads.Thread, id int64) []*threads.Comment {
	var later []*threads.Comment
	for i := range t.Comments {
		if c := &t.Comments[i]; c.ID > id && c.Spoken() {
			later = append(later, c)
		}
	}
	return later
}

// Basis is a digest of all in a thread that an answer depends on.
func Basis(t *threads.Thread) string {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%q %q", t.Title, t.Block.Key)
	for _, c := range t.Comments {
		if c.Spoken() || c.Marker.Type == threads.Reply {
			_, _ = fmt.Fprintf(h, " %d %q", c.ID, c.Body)
		}
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}
