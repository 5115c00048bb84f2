package bot

import (
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A Conversation is a thread as the author reads it, with all that waits to be sent there.
type Conversation struct {
	ThreadState
	Seen    Seen   // what an Act needs, to tell whether the thread has moved on
	Quote   string // the words that the reader selected, or ""
	Address string // where on the site they were, or ""
	Remarks []Remark
	Draft   *Unsent // the bot's reply
	Held    *Unsent // the note of a /publish
	Answer  string  // a note of the author's that is not published yet, or not announced
}

// A Remark is one comment.
type Remark struct {
	Said
	ID      int64
	Role    Answerer // "" for a notice of cg's
	Command string   // such as "/publish", if it gives one
	Waits   bool
	Whole   string // its text with the quoted mail, if there is any
	ForNote string // what of it may be offered as a note
}

// Unsent is a text of the model's or a co-author's, with the maintainer's edits.
type Unsent struct {
	Text   string
	Time   time.Time
	Edited bool // Text is not what was drafted

	By   string     // the login under which a held note would stand
	Kind notes.Kind // the kind of note that it would be
}

// Conversation adds the texts in local/drafts/ to a thread as Inspect found it.
func (s ThreadState) Conversation(cfg *config.Config) *Conversation {
	t := s.Thread
	e := s.entry
	number := s.Number
	c := &Conversation{ThreadState: s, Seen: seenOf(t), Quote: t.Quote(), Address: t.Address(cfg.Site.URL)}
	for i := range t.Comments {
		c.Remarks = append(c.Remarks, c.remark(&t.Comments[i]))
	}
	// A draft that cannot be read must not hide the thread, so the model's own text stands in.
	unsent := func(file string, d *journal.Draft) *Unsent {
		if d == nil {
			return nil
		}
		text, err := draftText(cfg, number, file, d)
		if err != nil {
			text = d.Text
		}
		return &Unsent{Text: text, Time: d.Time, Edited: text != d.Text}
	}
	c.Draft = unsent(replyFile, fittingReply(t, *c.talk, e))
	c.Held = unsent(noteFile, releasable(*c.talk, e))
	if c.Held != nil {
		c.Held.By, c.Held.Kind = voiceOf(t, e.Note)
	}
	c.Answer, _ = readDraft(cfg, number, answerFile)
	return c
}

func (s ThreadState) remark(c *threads.Comment) Remark {
	r := Remark{Said: said(s.Thread, c), ID: c.ID, Role: answerer(c), Command: c.Command, Waits: s.waitsFor(c)}
	switch {
	case c.Marker.Type == threads.Reply:
		r.By = ""
		r.Text = c.Text()
		r.ForNote = forNote(s.Thread, c)
	case c.Marker.Type != "":
		r.Role = ""
		r.Text = c.Text()
	case c.Author.Bot:
		r.Role = ByBot
	case c.Spoken():
		r.ForNote = forNote(s.Thread, c)
	}
	if threads.Words(r.Text) != threads.Words(c.Text()) {
		r.Whole = c.Text()
	}
	return r
}

// forNote returns a comment without quoted mail, and without what it copies of a summary or a notice.
func forNote(t *threads.Thread, c *threads.Comment) string {
	var withheld []string
	for _, earlier := range t.Comments {
		if earlier.ID < c.ID && isNotice(earlier) {
			withheld = append(withheld, earlier.Text())
		}
	}
	text := t.Own(c)
	if c.Marker.Type == threads.Reply {
		text = c.Text()
	}
	return markdown.WithDollars(markdown.Without(text, withheld))
}

// Reader returns the login of the reader who has waited longest or, if none waits, who opened
// the thread. It is "" if that is an author.
func (c *Conversation) Reader() string {
	i := slices.IndexFunc(c.Remarks, func(r Remark) bool { return r.Waits && r.Role == ByReader })
	if r := c.Remarks[max(i, 0)]; r.Role == ByReader {
		return r.By
	}
	return ""
}
