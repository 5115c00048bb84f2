package journal

import (
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// Observe notes what a thread shows now and will not show later: that it is closed, and
// which labels it has. It must follow every reading of the thread. It returns the entry.
func (j *Journal) Observe(t *threads.Thread) *Thread {
	e := j.Threads[t.Number]
	if t.Incomplete {
		if e == nil {
			return &Thread{}
		}
		return e
	}
	first := e == nil
	if first {
		e = &Thread{}
		j.Threads[t.Number] = e
	}
	if label := t.Block.Label; label != "" && e.Label != label && t.HasLabel(label) && !e.OwnsLabel {
		e.Label = label
	}
	e.observeFlag(t, first)
	e.observePosting(t)

	switch {
	case !t.Closed:
		e.ClosedAt = time.Time{}
		e.Closing = Closing{}
	case !e.ClosedAt.Equal(t.ClosedAt), len(e.Closes) == 0:
		e.observeClosing(t)
		if reader := j.Readers[t.Author().ID]; reader != nil {
			reader.Failures = 0
		}
	}
	e.observeCloser(t)
	return e
}

// observeClosing notes a closing that is seen for the first time.
func (e *Thread) observeClosing(t *threads.Thread) {
	own := e.isClosing()
	through := e.settled(t)
	e.settleEdits(t)
	e.Closes = append(e.Closes, through)
	e.ClosedAt = t.ClosedAt
	e.Summarised = false
	e.CloserKnown = own
	if own && e.Closing.ByHand {
		e.Settled = append(e.Settled, through)
	}
}

// observeCloser notes that an author closed the thread, as soon as GitHub has said who did.
// The bot closes under the maintainer's login too, and its notice tells that apart.
func (e *Thread) observeCloser(t *threads.Thread) {
	if !t.Closed || e.CloserKnown || t.ClosedBy.ID == 0 {
		return
	}
	e.CloserKnown = true
	if through := e.Closes[len(e.Closes)-1]; t.ClosedBy.SpeaksForSite() && !e.ClosedForSilence(t) {
		e.Settled = append(e.Settled, through)
	}
}

// ClosedForSilence reports whether that was why a closed thread was closed.
func (e *Thread) ClosedForSilence(t *threads.Thread) bool {
	through := e.Closes[len(e.Closes)-1]
	return e.Closing.Quiet || slices.ContainsFunc(t.Comments, func(c threads.Comment) bool {
		return c.Marker.Event == threads.Quiet && c.Marker.Closed == through
	})
}

// Settle notes the maintainer's decision on a thread that is closed already, which GitHub has no way to show.
func (e *Thread) Settle(t *threads.Thread) {
	e.Closes = append(e.Closes, t.Last().ID)
	e.Settled = append(e.Settled, t.Last().ID)
	e.CloserKnown = true
}

// Unsettled reports whether the thread was flagged since an author last closed it, as far as the journal knows.
func (e *Thread) Unsettled() bool {
	return (e.Flagged != 0 || e.Marked != 0 || e.WasMarked) && len(e.Settled) <= e.FlaggedAfter
}

func (e *Thread) observeFlag(t *threads.Thread, first bool) {
	switch {
	case !t.HasLabel(threads.NeedsMaintainer):
		e.OwnsFlag, e.Marked = false, 0
	case e.OwnsFlag || e.Marked != 0:
	case first && slices.ContainsFunc(t.Comments, func(c threads.Comment) bool { return c.Marker.Flagged }):
		e.OwnsFlag = true
	case first:
		// Nobody knows when the label was added, so any reply of the maintainer's counts.
		e.mark(threads.Opening)
	default:
		e.mark(t.Last().ID)
	}
}

func (e *Thread) mark(last int64) { e.Marked, e.WasMarked, e.FlaggedAfter = last, true, len(e.Settled) }

// settled returns the last comment that the present closing settles. For cg's own that is
// the last one it saw, so that a comment which slipped in before the request is not lost.
func (e *Thread) settled(t *threads.Thread) int64 {
	if e.isClosing() {
		return e.Closing.Through
	}
	last := threads.Opening
	for _, c := range t.Comments {
		if c.Marker.Closed != 0 && !c.Created.Before(t.ClosedAt) && !slices.Contains(e.Closes, c.Marker.Closed) {
			return c.Marker.Closed
		}
		if !c.Created.After(t.ClosedAt) {
			last = c.ID
		}
	}
	return last
}

// isClosing reports whether a closing that is seen for the first time is cg's own.
func (e *Thread) isClosing() bool { return e.Closing.Through != 0 && e.ClosedAt.IsZero() }

// settleEdits notes the edits that a person's closing settles. cg closes only where none waits.
func (e *Thread) settleEdits(t *threads.Thread) {
	if e.isClosing() {
		return
	}
	for i := range t.Comments {
		c := &t.Comments[i]
		if at := t.Reworded(c); !at.IsZero() && !at.After(t.ClosedAt) && !e.Heard.Holds(c) {
			e.Heard = e.Heard.With(c)
		}
	}
}

func (e *Thread) observePosting(t *threads.Thread) {
	landed := func(c threads.Comment) bool {
		return c.ID > e.Posting.After && c.Author.Maintainer && threads.Words(c.Body) == e.Posting.Words
	}
	if !e.Posting.At.IsZero() && slices.ContainsFunc(t.Comments, landed) {
		e.Posting = Posting{}
	}
}

// Flag notes that a comment needs the maintainer. An edit counts as made at the thread's end,
// so that nothing which the maintainer wrote before it answers it.
func (e *Thread) Flag(t *threads.Thread, id int64) {
	e.Flagged = id
	e.FlaggedAfter = len(e.Settled)
	for i := range t.Comments {
		if c := &t.Comments[i]; c.ID == id && !t.Reworded(c).IsZero() {
			e.Flagged = t.Last().ID
		}
	}
}

// ForgetClosing makes it as if the maintainer's last closing had not been, so that what it settled waits again.
func (e *Thread) ForgetClosing() {
	e.Closes = e.Closes[:max(len(e.Closes)-1, 0)]
	e.Settled = e.Settled[:max(len(e.Settled)-1, 0)]
	e.FlaggedAfter = min(e.FlaggedAfter, len(e.Settled))
}
