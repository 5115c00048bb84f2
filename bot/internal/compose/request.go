// Package compose has the model write the bot's replies, notes and summaries. It decides
// what the model may see for each, and returns only text that has passed the checks.
// It writes nothing to GitHub, and on disk only the index of its search.
package compose

import (
	"context"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/model"
)

// Role says in whose name a post stands.
type Role string

// The roles.
const (
	Reader     Role = "reader"
	Maintainer Role = "maintainer"
	Bot        Role = "bot" // a reply of cg's, or another program's comment

	// Withheld is a summary or a notice of cg's. It never enters a prompt: it is given only
	// so that what later posts quote or copy of it can be taken out of them.
	Withheld Role = "withheld"
)

// A Post is the opening of an issue or a comment on it, as GitHub holds it.
type Post struct {
	Author string
	Role   Role
	Body   string
	Time   time.Time
	Waits  bool // for the reply that is asked for
	Edited bool // since it was last dealt with
}

// A Thread is an issue. Its opening is the first of its posts.
type Thread struct {
	Number int
	Title  string
	Author string
	Key    string // of its block; "" if it names none
	Hash   string // of the block when the thread was opened; may be ""
	Rev    string // of the page when the thread was opened; may be ""
	Quote  string // the words of the block that the reader selected; may be ""
	Posts  []Post
}

// A ReplyRequest asks for the answer to the posts that wait. The pages, the block's
// notes and the summary of the thread's author are looked up for it.
type ReplyRequest struct {
	Thread   Thread
	Turn     int      // the index in Posts of the last post to answer
	Others   []Thread // on the same block
	MaxCalls int      // the model calls that may be made; 0 leaves it to the Composer

	// Download returns at most limit bytes of an image in Posts[post]. Without it there are none.
	Download func(ctx context.Context, post int, address string, limit int64) ([]byte, error)
	// Warn, if set, hears of what the reply has to do without.
	Warn func(format string, args ...any)
}

// A Prompt is a request to the model, and why each part is in it.
type Prompt struct {
	model.Request
	Reasons []Reason
}

// A Reason says why the model is given something.
type Reason struct {
	Part  string // the name of its tag
	What  string // a key, a page or a file; may be ""
	Why   string
	Bytes int
}

// A NoteRequest asks for a thread to be made into a public note.
type NoteRequest struct {
	Thread   Thread
	MaxCalls int
}

// A ClosingRequest asks whether a question or a promise is still open in a quiet thread.
type ClosingRequest struct {
	Thread Thread
}

// A SummaryRequest asks for a reader to be described from the threads that they opened.
type SummaryRequest struct {
	Login    string
	Threads  []Thread
	MaxCalls int
}

// A Result is checked text, without cg's heading and marker.
type Result struct {
	Text            string // "" where the model found no reply needed, or nothing fit for a note
	NeedsMaintainer bool
	Calls           int // the model calls that were made; set beside an error too
}
