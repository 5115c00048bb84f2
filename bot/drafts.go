package bot

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// The files of local/drafts/ hold bare text, which the maintainer may edit before it is sent.
const (
	replyFile  = "%d.md"
	noteFile   = "%d.note.md"
	answerFile = "%d.answer.md"
	unsentFile = "%d.unsent.md"
)

func draftPath(cfg *config.Config, number int, file string) string {
	return cfg.Local("drafts", fmt.Sprintf(file, number))
}

// writeDraft saves a text, or removes the file for the empty one. known are the texts that the
// file may hold without loss, as cg wrote them or has sent them. Whatever else the maintainer
// has saved there is added to a file beside it, which cg never empties.
func (s *session) writeDraft(number int, file, text string, known ...string) error {
	if err := s.cfg.MakeLocal(); err != nil {
		return err
	}
	path := draftPath(s.cfg, number, file)
	_, err := atomicfile.Update(path, 0o600, func(old []byte) (data []byte, err error) {
		if text != "" {
			data = []byte(text + "\n")
		}
		saved, err := textfile.Decode(path, old)
		if err != nil {
			return data, s.setAside(number, old)
		} else if edited := strings.TrimSpace(string(saved)); edited != "" && edited != text && !slices.Contains(known, edited) {
			return data, s.setAside(number, saved)
		}
		return data, nil
	})
	return err
}

// setAside adds words of the maintainer's to the file of what was never sent.
func (s *session) setAside(number int, edits []byte) error {
	path := draftPath(s.cfg, number, unsentFile)
	s.warnf("a text that you wrote for #%d is no longer its draft, and is kept in %s", number, path)
	_, err := atomicfile.Update(path, 0o600, func(old []byte) ([]byte, error) { return slices.Concat(old, edits, []byte("\n")), nil })
	return err
}

// readDraft returns "" if there is no such file.
func readDraft(cfg *config.Config, number int, file string) (string, error) {
	path := draftPath(cfg, number, file)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	data, err = textfile.Decode(path, data)
	return strings.TrimSpace(string(data)), err
}

// draftText returns the text of a thread's latest draft, with the maintainer's edits. If they
// have emptied its file it is "", and only if the file is lost does the journal's copy stand in.
func draftText(cfg *config.Config, number int, file string, d *journal.Draft) (string, error) {
	if _, err := os.Stat(draftPath(cfg, number, file)); errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(d.Revised, d.Text), nil
	}
	return readDraft(cfg, number, file)
}

// dropStaleDrafts forgets what can no longer be sent. Shadow drafts stay for as long as
// their thread does, to be compared with what people answered.
func (s *session) dropStaleDrafts() error {
	var errs []error
	for number, e := range s.journal.Threads {
		t := s.mirror.Thread(number)
		if t == nil {
			delete(s.journal.Threads, number)
			errs = append(errs, s.writeDraft(number, replyFile, "", e.Reply().Written()), s.writeDraft(number, noteFile, "", e.Note.Written()))
		}
		if t == nil || t.Incomplete || e.Reply() == nil && e.Note == nil {
			continue
		}
		talk := plan.Read(t, e)
		if d := e.Reply(); d != nil && !d.Shadow && fittingReply(t, talk, e) == nil {
			errs = append(errs, s.writeDraft(number, replyFile, "", e.TakeReply().Text))
		}
		if e.Note != nil && heldNote(talk, e) == nil && !slices.Contains(talk.Commands, plan.Comment(t, e.Note.To)) {
			errs = append(errs, s.writeDraft(number, noteFile, "", e.Note.Text))
			e.Note = nil
		}
	}
	return errors.Join(errs...)
}

// A Draft is a text of the model's that has not been sent.
type Draft struct {
	Thread   int       `json:"thread"`
	Title    string    `json:"title"`
	Name     string    `json:"name,omitempty"` // the name of the thread's block
	Kind     string    `json:"kind"`           // "reply" or "note"
	Time     time.Time `json:"time"`
	Text     string    `json:"text"`         // "" if the model found no reply needed
	By       string    `json:"by,omitempty"` // the co-author whose answer it is, if it is no model's
	Flagged  bool      `json:"needs_maintainer"`
	Sendable bool      `json:"sendable"`
	File     string    `json:"file,omitempty"` // where a sendable draft can be edited
	Question *Said     `json:"question,omitempty"`
	Answer   *Said     `json:"answer,omitempty"` // what a person answered to the same comment
}

// Said is a comment, without quoted mail.
type Said struct {
	By   string    `json:"by"`
	Text string    `json:"text"`
	Time time.Time `json:"time"`
}

func said(t *threads.Thread, c *threads.Comment) Said {
	return Said{By: c.Author.Login, Text: t.Said(c), Time: t.Written(c).Truncate(time.Second)}
}

// Drafts lists the replies that were not posted and the notes that are held, offline.
func Drafts(cfg *config.Config) ([]Draft, error) {
	mirror, j, err := openLocal(cfg)
	if err != nil {
		return nil, err
	}
	drafts := []Draft{}
	for _, t := range mirror.All() {
		e := j.Observe(t)
		talk := plan.Read(t, e)
		add := func(kind, file string, d *journal.Draft, latest, sendable bool) {
			draft := Draft{Thread: t.Number, Title: t.Title, Name: t.Block.Name, Kind: kind, Time: d.Time, Text: d.Text, By: d.By, Flagged: d.Flagged, Sendable: sendable}
			if latest && err == nil {
				draft.Text, err = draftText(cfg, t.Number, file, d)
			}
			if sendable {
				draft.File = draftPath(cfg, t.Number, file)
			}
			if question := plan.Comment(t, d.To); question != nil && question.Spoken() {
				draft.Question = new(said(t, question))
				later := plan.SpokenAfter(t, d.To)
				if i := slices.IndexFunc(later, func(c *threads.Comment) bool { return c.Author.ID != question.Author.ID }); i >= 0 {
					draft.Answer = new(said(t, later[i]))
				}
			}
			drafts = append(drafts, draft)
		}
		for i := range e.Replies {
			d := &e.Replies[i]
			add("reply", replyFile, d, d == e.Reply(), d == fittingReply(t, talk, e))
		}
		if d := heldNote(talk, e); d != nil && talk.Pending() {
			add("note", noteFile, d, true, true)
		}
	}
	return drafts, err
}
