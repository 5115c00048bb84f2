package threads

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
)

// Words returns a digest of a text's words. Spacing, emphasis, and the capitals and punctuation
// of plain words don't count. It is a stored format: markers hold it.
func Words(text string) string {
	const digestBytes = 4
	h := sha256.New()
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, ".,;:!?*_\"“”。，；：！？")
		if len(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			word = strings.ToLower(word)
		}
		if word != "" {
			_, _ = h.Write([]byte(word + " "))
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:digestBytes])
}

// Heard lists comments, each with the Words that it had when it was dealt with, as in
// "opening:9f2c41d0,1008:07a3b5e1".
type Heard string

// With returns the list with the comments added as they are now.
func (h Heard) With(comments ...*Comment) Heard {
	for _, c := range comments {
		h = h.And(Heard(formatID(c.ID) + ":" + Words(c.Body)))
	}
	return h
}

// And returns both lists as one.
func (h Heard) And(more Heard) Heard { return Heard(strings.Trim(string(h+","+more), ",")) }

// Names reports whether c is listed, with whatever words.
func (h Heard) Names(c *Comment) bool { return h.starts(formatID(c.ID) + ":") }

// Holds reports whether c is listed with the words that it has now.
func (h Heard) Holds(c *Comment) bool {
	if !h.Names(c) {
		return false
	}
	untouched := c.ID != Opening && !c.Edited() && c.Reworded.IsZero()
	return untouched || h.starts(string(Heard("").With(c)))
}

func (h Heard) starts(entry string) bool {
	return h != "" && strings.Contains(","+string(h), ","+entry)
}

// Reworded returns when the words of one of the thread's comments last changed, or zero if
// they have not. Where the mirror did not see an edit happen, the markers tell if they can, and
// otherwise it counts.
func (t *Thread) Reworded(c *Comment) time.Time {
	if !c.Reworded.IsZero() {
		return c.Reworded
	}
	for i := range slices.Backward(t.Comments) {
		switch m := &t.Comments[i].Marker; {
		case !m.Answers():
		case m.Heard.Holds(c), m.firstFormat() && m.To >= c.ID:
			return time.Time{}
		case m.Heard.Names(c):
			return after(t.Comments[i].Created, c.Updated)
		}
	}
	if c.ID == Opening && t.explains(c.EditedUnseen) {
		return time.Time{}
	}
	return c.EditedUnseen
}

// explains reports whether the comments account for a time of the issue's: one of them was
// written then, or cg was at work in the thread before, and may have changed a label.
func (t *Thread) explains(at time.Time) bool {
	return !at.IsZero() && slices.ContainsFunc(t.Comments, func(c Comment) bool {
		return sameMoment(c.Created, at) || sameMoment(c.Updated, at) || c.Marker.Type != "" && c.Created.Before(at)
	})
}

// mayBeEdited reports whether an issue that the mirror sees for the first time may have had its
// text edited. GitHub keeps no time for that, but it moves the issue's own, so a time that nothing
// else explains counts as an edit. Where cg has left a label, it has seen the text before.
func (t *Thread) mayBeEdited(opened time.Time) bool {
	isOurs := func(label string) bool {
		return strings.ContainsAny(label, "/~") || strings.EqualFold(label, NeedsMaintainer)
	}
	return !sameMoment(t.Updated, opened) && !sameMoment(t.Updated, t.ClosedAt) && !t.Reopened && !t.Locked && !slices.ContainsFunc(t.Labels, isOurs)
}

// sameMoment allows for GitHub stamping one event on two records a moment apart.
func sameMoment(a, b time.Time) bool { return a.Sub(b).Abs() <= time.Second }

// Written returns when a comment got the words that it has.
func (t *Thread) Written(c *Comment) time.Time {
	if at := t.Reworded(c); !at.IsZero() {
		return at
	}
	return c.Created
}

// after returns at, or the moment after known if at is no later. GitHub's times are whole seconds.
func after(known, at time.Time) time.Time {
	if at.After(known) {
		return at
	}
	return known.Add(time.Millisecond)
}

// Said returns what the writer of one of the thread's comments may have said, without quoted mail.
func (t *Thread) Said(c *Comment) string { return t.history().Said(t.countBefore(c), c.Text()) }

// Own returns what the writer surely said, which is all that may be offered as a note.
func (t *Thread) Own(c *Comment) string { return t.history().Unquoted(t.countBefore(c), c.Text()) }

func (t *Thread) countBefore(c *Comment) int {
	return sort.Search(len(t.Comments), func(i int) bool { return t.Comments[i].ID >= c.ID })
}

// history is made anew only when a comment has changed, since it indexes all their words.
func (t *Thread) history() *markdown.History {
	if bodies := t.bodies(); !t.cachedHistory.IsOf(bodies) {
		t.cachedHistory = markdown.NewHistory(bodies)
	}
	return t.cachedHistory
}

func (t *Thread) bodies() []string {
	bodies := make([]string, len(t.Comments))
	for i := range t.Comments {
		bodies[i] = t.Comments[i].Body
	}
	return bodies
}

// findRemarks notes which commands have text under them.
func (t *Thread) findRemarks() {
	history := markdown.NewHistory(t.bodies())
	for i := range t.Comments {
		c := &t.Comments[i]
		c.Remark = c.Command != "" && history.SaysMore(i, c.Body)
	}
}

// successor returns c, as read at a time, with what the mirror knows of it from its old copy.
func (m *Mirror) successor(old, c Comment, at time.Time) Comment {
	c.Remark = old.Remark
	c.Reworded = old.Reworded
	c.EditedUnseen = old.EditedUnseen
	if c.Body != old.Body && Words(c.Body) != Words(old.Body) {
		c.Reworded = after(m.state.Cursor, at)
	}
	return c
}
