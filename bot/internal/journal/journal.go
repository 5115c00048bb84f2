// Package journal keeps what the bot knows and GitHub does not show: answers that were
// drafted, comments that need none, failures, calls, and who changed a label. Losing it
// costs model calls, but never causes a second reply or note: the markers prevent those.
package journal

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const (
	file    = "journal.json"
	version = 1
)

// A Journal is local/journal.json. Comments are named by their IDs, and 0 is none. All
// times are GitHub's.
type Journal struct {
	V        int               `json:"v"`
	Repo     string            `json:"repo"`
	Pause    Pause             `json:"pause,omitzero"`
	Reminded time.Time         `json:"reminded,omitzero"`   // when the maintainer was last reminded of all the threads that wait
	LineLost bool              `json:"line_lost,omitempty"` // the maintainer has been told that the pages lost the script line
	Writer   string            `json:"writer,omitempty"`    // which machine writes, as GitHub last said
	Readers  map[int64]*Reader `json:"readers"`
	Threads  map[int]*Thread   `json:"threads"`
}

// A Pause stops all model calls.
type Pause struct {
	Reason string    `json:"reason"`
	Until  time.Time `json:"until"`
}

// Reader is what is known of one account.
type Reader struct {
	Login    string      `json:"login,omitempty"`    // the login under which the summary was stored
	Calls    []time.Time `json:"calls,omitempty"`    // when the model was called for them, within the last day
	Failures int         `json:"failures,omitempty"` // how often in a row their summary could not be made
}

// Thread is what is known of one thread.
type Thread struct {
	Label     string `json:"label,omitempty"`      // the block's label, which is not added a second time
	OwnsLabel bool   `json:"owns_label,omitempty"` // cg added it

	// Done and Heard hold whatever markers remain. In a journal of the first format, Done also
	// has comments that are no command: each settles the comments up to it.
	Done     []int64       `json:"done,omitempty"`     // commands that were dealt with
	Heard    threads.Heard `json:"heard,omitempty"`    // comments that were answered, or need no answer
	Declined string        `json:"declined,omitempty"` // the conversation that the maintainer wants no reply of the bot's to
	Reviewed string        `json:"reviewed,omitempty"` // the conversation in which the model found nothing open
	Posting  Posting       `json:"posting,omitzero"`
	Failures map[int64]int `json:"failures,omitempty"`

	Replies   []Draft `json:"replies,omitempty"`   // those not posted; the last one's text is in local/drafts/
	Discarded *Draft  `json:"discarded,omitempty"` // the reply that was declined, in case the maintainer wants it back
	Note      *Draft  `json:"note,omitempty"`      // the note of a /publish, until the thread has been told
	Answer    *Answer `json:"answer,omitempty"`    // the maintainer's note, until the thread has been told

	Flagged  int64 `json:"flagged,omitempty"`   // the comment that needs the maintainer
	Raised   int64 `json:"raised,omitempty"`    // the one for which cg last added needs-maintainer
	OwnsFlag bool  `json:"owns_flag,omitempty"` // the label that cg added is still there
	Marked   int64 `json:"marked,omitempty"`    // the last comment when a person's needs-maintainer was seen
	Notified int64 `json:"notified,omitempty"`

	// A flag lasts until an author closes the thread. Flags that markers record need none of this but Settled.
	WasMarked    bool    `json:"was_marked,omitempty"`    // a person's needs-maintainer has been seen
	Settled      []int64 `json:"settled,omitempty"`       // those of Closes that were an author's
	FlaggedAfter int     `json:"flagged_after,omitempty"` // how many of those there were at the latest flag
	CloserKnown  bool    `json:"closer_known,omitempty"`  // it is known whether the last closing was an author's

	Closes     []int64   `json:"closes,omitempty"`    // for each closing, the last comment that it settled
	ClosedAt   time.Time `json:"closed_at,omitzero"`  // the time of the last closing, while the thread stays closed
	Closing    Closing   `json:"closing,omitzero"`    // written before cg closes, and cleared after its notice
	Summarised bool      `json:"summarised,omitzero"` // the reader's summary was rebuilt since the last closing
}

// Posting is a comment that was sent to GitHub, and may or may not have landed.
type Posting struct {
	At    time.Time `json:"at"`
	After int64     `json:"after"` // the thread's last comment at the time
	Words string    `json:"words"`
}

// Closing is cg's intent to close a thread.
type Closing struct {
	Through int64 `json:"through"`
	Quiet   bool  `json:"quiet,omitempty"`   // it closes for silence
	ByHand  bool  `json:"by_hand,omitempty"` // it is the maintainer's decision, and not the bot's
}

// A Draft is what the model wrote for one comment, or the answer that an author's /publish asks to have published.
type Draft struct {
	To      int64     `json:"to"`
	Basis   string    `json:"basis"` // a digest of the conversation that it was written for
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
	Revised string    `json:"revised,omitempty"` // the author's version, as they last saved it through cg
	By      string    `json:"by,omitempty"`      // the author whose own words it holds; "" if they are the model's
	Flagged bool      `json:"flagged,omitempty"`
	Shadow  bool      `json:"shadow,omitempty"` // it is kept for comparison once the thread has moved on
	Hash    string    `json:"hash,omitempty"`   // the hash of a note's block when it was drafted
	URL     string    `json:"url,omitempty"`    // the address of a note that has been pushed
}

// Answer is a note of the maintainer's whose publishing has not finished.
type Answer struct {
	ID      string        `json:"id"`
	Key     string        `json:"key"`
	Hash    string        `json:"hash,omitempty"`  // finds the block if the branch has it under another key
	Through int64         `json:"through"`         // the last comment that the author had seen
	Heard   threads.Heard `json:"heard,omitempty"` // those that waited then

	Question string `json:"question,omitempty"`
	Text     string `json:"text,omitempty"`
	Quote    string `json:"quote,omitempty"`
	Erratum  bool   `json:"erratum,omitempty"`

	Time    time.Time `json:"time,omitzero"`     // when it was last attempted
	Command bool      `json:"command,omitempty"` // the last attempt was made at a terminal
	Public  bool      `json:"public,omitempty"`  // it is known to have put the note on the page
}

// New returns an empty journal.
func New() *Journal {
	return &Journal{V: version, Readers: map[int64]*Reader{}, Threads: map[int]*Thread{}}
}

// Open reads the journal. One that is damaged, or another repository's, counts as lost.
func Open(cfg *config.Config) (*Journal, error) {
	j := New()
	data, err := os.ReadFile(cfg.Local(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = json.Unmarshal(data, j)
	if j.V > version {
		return nil, diag.Errorf("a later version of cg wrote this file").At(cfg.Local(file), 0).Fixf("update cg")
	}
	if err != nil || j.Readers == nil || j.Threads == nil || !strings.EqualFold(j.Repo, cfg.Comments.Repo) {
		j = New()
	}
	maps.DeleteFunc(j.Readers, func(_ int64, r *Reader) bool { return r == nil })
	maps.DeleteFunc(j.Threads, func(_ int, t *Thread) bool { return t == nil })
	return j, nil
}

// Save writes the journal, if it changed, so that it survives a power cut.
func (j *Journal) Save(cfg *config.Config) error {
	j.Repo = cfg.Comments.Repo
	data, err := json.Marshal(j)
	if err == nil {
		_, err = atomicfile.WriteDurable(cfg.Local(file), append(data, '\n'), 0o600)
	}
	return err
}

// Reader returns the entry of an account, making it if need be.
func (j *Journal) Reader(id int64) *Reader {
	if j.Readers[id] == nil {
		j.Readers[id] = &Reader{}
	}
	return j.Readers[id]
}

// Spent returns how many calls the reader caused in the day before now.
func (r *Reader) Spent(now time.Time) int { return len(r.recent(now)) }

// Charge notes calls that the reader has just caused, and forgets those that no longer count.
func (r *Reader) Charge(now time.Time, calls int) {
	r.Calls = append(r.recent(now), slices.Repeat([]time.Time{now}, calls)...)
}

func (r *Reader) recent(now time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(r.Calls), func(at time.Time) bool { return now.Sub(at) >= 24*time.Hour })
}

// Reply returns the latest draft of a reply, or nil.
func (t *Thread) Reply() *Draft {
	if len(t.Replies) == 0 {
		return nil
	}
	return &t.Replies[len(t.Replies)-1]
}

// TakeReply removes the latest draft of a reply, and returns it. There must be one.
func (t *Thread) TakeReply() Draft {
	d := *t.Reply()
	t.Replies = t.Replies[:len(t.Replies)-1]
	return d
}

// Fits reports whether d was written for this comment, in this conversation. d may be nil.
func (d *Draft) Fits(to int64, basis string) bool { return d != nil && d.To == to && d.Basis == basis }

// Empty reports whether the model found that nothing needs to be said or passed on.
func (d *Draft) Empty() bool { return d.Text == "" && !d.Flagged }

// Written returns the draft's text, or "" if d is nil.
func (d *Draft) Written() string {
	if d == nil {
		return ""
	}
	return d.Text
}
