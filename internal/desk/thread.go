package desk

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A threadView is one thread in the pane, beside its block and its reader.
type threadView struct {
	*bot.Conversation
	Subject          string
	Said             []remarkView
	State, StateName string
	Block            *blockView // nil if it has none
	Reader           *readerView
	Published        []notes.Note // the notes that came of it
	Others           []otherThread

	Offered   *bot.Remark // the comment that the note being written starts from
	Overtaken bool        // a later one waits, and publishing would end that
	NoteForm  *noteForm   // nil while a reply is being written
	HeldNote  *preview
}

// An otherThread waits on the same statement as the open one, and can get the same answer.
type otherThread struct {
	Number int
	Seen   bot.Seen
	Said   []bot.Said
}

// mostOthers keeps the words that wait in the other threads few enough to be read.
const mostOthers = 20

func (p *page) othersOn(key string, number int) (list []otherThread) {
	statement := p.statementOf(key)
	for _, w := range p.Waiting {
		if w.Issue != number && w.Waits != bot.HeldNote && len(list) < mostOthers && p.statementOf(w.Key) == statement {
			t := p.ThreadState(w.Issue)
			list = append(list, otherThread{w.Issue, t.Conversation(p.Config).Seen, t.Waiting()})
		}
	}
	return list
}

// A readerView is the person who waits.
type readerView struct {
	Login   string
	Summary string // "" if none is kept
	Threads int
}

// A noteForm is a note as it is offered for editing.
type noteForm struct {
	ID             string // under which the browser keeps what is typed
	Text, Question string
	Asked          string // the reader's question, which one press puts above the note
	Preview        *preview
	Picker         *picker // nil if the block is known
	New            bool    // it can still become an erratum
	AtParagraph    bool    // the reader selected words in one of several, so it will stand there
}

func (p *page) openThread(id string) {
	number, _ := strconv.Atoi(id)
	t := p.ThreadState(number)
	if t == nil {
		p.Missing = threadScope(number)
		return
	}
	c := t.Conversation(p.Config)
	v := &threadView{Conversation: c, Said: remarkViews(c), Subject: status.OwnSubject(c.Thread)}
	v.State, v.StateName = state(&c.ThreadState)
	if key := p.KeyOf(c.Thread); key != "" {
		v.Block = p.blockView(p.Published, key)
		v.Others = p.othersOn(key, number)
		v.Block.Quote = c.Quote
		v.Block.Address = c.Address
		if p.Published != nil {
			v.Block.Passage = bot.SelectedPassage(p.Published, c.Thread, c.Block.Key)
		}
	}
	v.Published = slices.DeleteFunc(slices.Clone(p.WorkingNotes), func(n notes.Note) bool { return n.Issue != number })
	if c.Held != nil {
		v.HeldNote = p.preview(p.Published, notes.Note{Pin: pin.Pin{Key: v.key()}, Issue: number, By: c.Held.By, Kind: c.Held.Kind, Text: c.Held.Text})
	}
	if p.Query.Get("write") == "note" {
		p.offerNote(v)
	}
	v.Reader = p.readerView(c.Reader())
	p.Thread = v
}

// key returns the key of the thread's block, or "" if the pages have no such block.
func (v *threadView) key() string {
	if v.Block == nil || v.Block.URL == "" {
		return ""
	}
	return v.Block.Key
}

// offerNote starts a note from the comment that the address names. Without one it starts from
// an unfinished note, or from the author's last comment unless a later one waits.
func (p *page) offerNote(v *threadView) {
	from := p.Query.Get("from")
	at := slices.IndexFunc(v.Remarks, func(r bot.Remark) bool { return strconv.FormatInt(r.ID, 10) == from })
	f := &noteForm{ID: "note-" + from, New: true}
	if at < 0 {
		f.Text = v.Answer
		at = lastAnswer(v.Remarks)
	}
	f.Asked = v.questionBefore(at)
	if f.Text == "" && at < len(v.Remarks) {
		v.Offered = &v.Remarks[at]
		f.Text = v.Remarks[at].ForNote
		v.Overtaken = slices.ContainsFunc(v.Remarks[at+1:], func(r bot.Remark) bool { return r.Waits })
	}
	if v.key() == "" {
		f.Picker = p.picker(p.Published, "", cmp.Or(v.Thread.Block.Page, v.Footer.Page))
	} else {
		f.AtParagraph = v.Block.Passage != ""
	}
	f.Preview = p.preview(p.Published, notes.Note{Pin: pin.Pin{Key: v.key()}, Issue: v.Number, Text: f.Text})
	v.NoteForm = f
}

// lastAnswer returns the place of the author's last comment, or the end if it is no answer to what waits.
func lastAnswer(remarks []bot.Remark) int {
	for i, r := range slices.Backward(remarks) {
		if r.Role == bot.ByAuthor && r.ForNote != "" {
			return i
		}
		if r.Waits {
			break
		}
	}
	return len(remarks)
}

// questionBefore returns the last question that a reader asked before a place, or else the
// thread's subject. It returns "" if that does not make one line.
func (v *threadView) questionBefore(at int) string {
	question := cmp.Or(v.Subject, notes.Gist(v.Remarks[0].ForNote))
	for _, r := range v.Remarks[1:max(at, 1)] {
		if words := notes.Gist(r.ForNote); r.Role == bot.ByReader && strings.ContainsAny(words, "?？") {
			question = words
		}
	}
	if strings.HasSuffix(question, "…") || notes.CheckQuestion(question) != nil {
		return ""
	}
	return question
}

func (p *page) readerView(login string) *readerView {
	if login == "" {
		return nil
	}
	v := &readerView{Login: login, Threads: len(p.Select(status.Filter{Reader: login}))}
	if summary, err := readers.Open(p.Config).Get(login); err != nil {
		v.Summary = "The summary cannot be read: " + err.Error()
	} else if summary != nil {
		v.Summary = summary.Text
	}
	return v
}
