package plan

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// A record is what the markers and the journal say has been dealt with. Comments are named
// by their IDs, and 0 is none.
type record struct {
	through int64         // an answer or a closing settled the comments up to this one, as first written
	closed  int64         // the last comment that a closing settled
	decided int64         // the last comment that an author's closing settled
	replied threads.Heard // what the answers in the thread were written for
	heard   threads.Heard // the comments that were replied to, or need no answer
	obeyed  []int64       // the commands that were carried out or refused
}

func readRecord(t *threads.Thread, e *journal.Thread) record {
	var r record
	for _, id := range e.Closes {
		r.closed = later(r.closed, id)
	}
	for _, id := range e.Settled {
		r.decided = later(r.decided, id)
	}
	for i := range t.Comments {
		m := &t.Comments[i].Marker
		r.closed = later(r.closed, m.Closed)
		if m.Event == threads.Answered || m.Event == threads.Fixed {
			r.decided = later(r.decided, m.Closed)
		}
		if m.Answers() {
			r.through = later(r.through, m.To)
			r.replied = r.replied.And(m.Heard)
		} else if m.To != 0 {
			r.obeyed = append(r.obeyed, m.To)
		}
	}
	for _, id := range e.Done {
		if c := Comment(t, id); c != nil && c.Command != "" {
			r.obeyed = append(r.obeyed, id)
		} else if !slices.Contains(r.obeyed, id) {
			r.through = later(r.through, id)
		}
	}
	r.through = later(r.through, r.closed)
	r.heard = r.replied.And(e.Heard)
	return r
}

// covers reports whether a comment, with the words that it has now, has been dealt with.
func (r *record) covers(t *threads.Thread, c *threads.Comment) bool {
	return r.heard.Holds(c) || reaches(r.through, c.ID) && t.Reworded(c).IsZero()
}

// reaches reports whether a comment is among those up to through.
func reaches(through, id int64) bool { return through != 0 && id <= through }

// later is max for IDs, of which the opening's is below "none".
func later(a, b int64) int64 {
	if b == 0 || reaches(a, b) {
		return a
	}
	return b
}
