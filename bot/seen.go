package bot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// ErrMovedOn says that nothing was done, since the author has not seen the thread as it is.
var ErrMovedOn = errors.New("the thread has moved on since you read it, so nothing was sent; read what is new, and try again")

// Seen is a thread as the author saw it: its last comment, a digest of what was said, and
// whether it was closed.
type Seen string

func seenOf(t *threads.Thread) Seen {
	return Seen(fmt.Sprintf("%d_%s_%t", t.Last().ID, digest(t, t.Last().ID), t.Closed))
}

// digest covers the title, and what was said up to a comment.
func digest(t *threads.Thread, through int64) string {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%q", t.Title)
	for _, c := range t.Comments {
		if c.ID <= through && !isNotice(c) {
			_, _ = fmt.Fprintf(h, " %d %q", c.ID, c.Body)
		}
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}

// isNotice reports whether a comment is cg's, and no part of the conversation.
func isNotice(c threads.Comment) bool { return c.Marker.Type != "" && c.Marker.Type != threads.Reply }

// isOwnWords reports whether the maintainer wrote a comment, and not cg under their login.
func isOwnWords(c threads.Comment) bool { return c.Author.Maintainer && c.Marker.Type == "" }

// holds reports whether the thread has no news for the author. Their own replies are none, and
// nor is what an earlier attempt of theirs may have caused: a notice, or a closing of cg's.
func (s Seen) holds(t *threads.Thread, e *journal.Thread) bool {
	isNews := func(c threads.Comment) bool { return !isNotice(c) && !isOwnWords(c) }
	sameState := strings.HasSuffix(string(s), "_"+strconv.FormatBool(t.Closed)) || e.Closing.Through != 0
	return sameState && s.isStartOf(t) && !slices.ContainsFunc(s.since(t), isNews)
}

// isStartOf reports whether the comments that were seen still say what they did.
func (s Seen) isStartOf(t *threads.Thread) bool {
	return strings.Contains(string(s), "_"+digest(t, s.last())+"_")
}

// last returns the ID of the last comment that was seen.
func (s Seen) last() int64 {
	text, _, _ := strings.Cut(string(s), "_")
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

// since returns the comments that came later.
func (s Seen) since(t *threads.Thread) []threads.Comment {
	last := s.last()
	for i, c := range t.Comments {
		if c.ID > last {
			return t.Comments[i:]
		}
	}
	return nil
}
