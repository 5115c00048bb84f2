package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// Talk is where a thread's conversation stands.
type Talk struct {
	Waiting  []*threads.Comment // the turn that waits for an answer; there is at most one
	Commands []*threads.Comment // that have not been dealt with
	Flag     *threads.Comment   // since which the thread waits for the maintainer
	Held     *threads.Comment   // the /publish whose note waits for the maintainer
	Answer   *threads.Comment   // the first answer that the thread got

	settled   int64            // the last comment that any closing settled
	heldAt    int64            // the notice that told of Held
	published *threads.Comment // the notice of the last reader's note
	speaker   int64            // whose turn it is; 0 once that has been settled
}

// Read follows a thread from its start.
func Read(t *threads.Thread, e *journal.Thread) Talk {
	// A closing, and a finding that no reply is needed, take effect after the last comment
	// that they were decided on.
	named, ends := slices.Clone(e.Done), slices.Clone(e.Closes)
	var replied []int64
	for i := range t.Comments {
		m := t.Comments[i].Marker
		if m.To != 0 && m.Event != threads.Answered {
			named, replied = append(named, m.To), append(replied, m.To)
		}
		if m.Closed != 0 {
			ends = append(ends, m.Closed)
		}
	}
	var k Talk
	if len(ends) > 0 {
		k.settled = slices.Max(ends)
	}
	for _, id := range e.Done {
		if c := Comment(t, id); !slices.Contains(replied, id) && (c == nil || c.Spoken()) {
			ends = append(ends, id)
		}
	}

	for i := range t.Comments {
		c := &t.Comments[i]
		switch {
		case c.Marker.Type != "":
			k.own(t, c)
		case c.Spoken():
			k.speak(t, c)
		case c.Command != "" && !c.Author.Deleted() && !slices.Contains(named, c.ID):
			k.Commands = append(k.Commands, c)
		}
		// The comment that an entry names may have been deleted since.
		here := func(id int64) bool {
			return id != 0 && id >= c.ID && (i+1 == len(t.Comments) || id < t.Comments[i+1].ID)
		}
		if slices.ContainsFunc(ends, here) {
			k.settle(c.ID)
		}
		if here(e.Flagged) || here(e.Marked) {
			k.Flag = c
		}
	}
	return k
}

func (k *Talk) speak(t *threads.Thread, c *threads.Comment) {
	if c.Author.Maintainer {
		k.Flag = nil
	}
	switch {
	case c.Author.ID == k.speaker && k.Waiting != nil:
		k.Waiting = append(k.Waiting, c)
	case c.Author.ID == k.speaker: // an answer goes on
	case k.Waiting != nil, c.Author.Maintainer && !t.Author().Maintainer:
		k.Waiting = nil
		k.answered(c)
	default:
		k.Waiting = []*threads.Comment{c}
	}
	k.speaker = c.Author.ID
}

func (k *Talk) own(t *threads.Thread, c *threads.Comment) {
	m := c.Marker
	switch {
	case m.Type == threads.Reply:
		k.settle(m.To)
		k.answered(c)
	case m.Event == threads.Referred:
		k.settle(m.To)
	case m.Event == threads.Answered:
		k.settle(m.To)
		k.answered(c)
		k.Flag = nil
	case m.Event == threads.Held:
		// A reader who deletes or rewrites the command has withdrawn it.
		if command := Comment(t, m.To); command != nil && command.Command == publish {
			k.Held, k.heldAt = command, c.ID
		}
	case m.Event == threads.Published:
		if k.Held != nil {
			k.Flag = nil // the maintainer released it
		}
		k.Held, k.published = nil, c
	}
	if m.Flagged {
		if k.Flag = Comment(t, m.To); k.Flag == nil {
			k.Flag = c
		}
	}
}

func (k *Talk) answered(c *threads.Comment) {
	if k.Answer == nil {
		k.Answer = c
	}
}

// settle ends the wait of the comments up to one. Those written after it go on waiting.
func (k *Talk) settle(through int64) {
	for len(k.Waiting) > 0 && k.Waiting[0].ID <= through {
		k.Waiting = k.Waiting[1:]
	}
	if len(k.Waiting) == 0 {
		k.Waiting, k.speaker = nil, 0
	}
}

// Pending reports whether a note is held, and was not then turned down by closing its thread.
func (k *Talk) Pending() bool { return k.Held != nil && k.heldAt > k.settled }

// Last returns the last comment of the turn that waits, or nil.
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
