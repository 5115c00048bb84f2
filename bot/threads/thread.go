// Package threads is the mirror: a copy of every issue of the comments repository, from
// which all decisions are made, and a readable local/threads/N.md for each. It owns the
// text formats of a thread: the title, the footer and the marker. It never writes to GitHub.
package threads

import (
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Thread is an issue with its comments.
type Thread struct {
	Number   int
	Title    string
	Comments []Comment // in order; the first is the issue's own text
	Labels   []string  // sorted
	Footer   Footer
	Block    Block
	Pin      pin.Pin // its block as last seen; it outlasts the block, which may come back
	Names    Names

	Closed, Reopened, Locked bool
	Updated, ClosedAt        time.Time
	ClosedBy                 Person // zero while it is open, or if only a list has been read that does not say

	// Incomplete is set while the copy is known to differ from GitHub's. Nothing is
	// decided from such a thread.
	Incomplete bool
	// Hidden is how many comments GitHub counts but does not list, such as a spammer's.
	Hidden int

	cachedHistory *markdown.History
}

// NeedsMaintainer is the label of a thread that waits for the maintainer.
const NeedsMaintainer = "needs-maintainer"

// Opening is the ID of a thread's first Comment. It is below that of any other.
const Opening int64 = -1

// A Comment is what one account wrote at one time.
type Comment struct {
	ID               int64
	Author           Person
	Body             string // the text, with plain line ends
	Created, Updated time.Time
	Marker           Marker    // zero unless cg wrote the comment
	Command          string    // "/publish" or "/summary" if the text starts so, whoever wrote it
	Remark           bool      // there is text under the command
	Reworded         time.Time // when the mirror last saw its words change; see Thread.Reworded
	EditedUnseen     time.Time // when it was edited, if that was before the mirror first saw it
}

// A Person is an account. Its ID lasts; its login can change and be taken by another.
type Person struct {
	ID         int64
	Login      string
	Maintainer bool
	CoAuthor   bool // comments.authors lists the account, or did when it wrote
	Former     bool // it is listed no longer
	Bot        bool // somebody's app; cg itself writes as the maintainer
}

// ghost is the account that GitHub shows in place of any deleted one.
var ghost = Person{ID: 10137, Login: "ghost"}

// Deleted reports whether the account is gone.
func (p Person) Deleted() bool { return p == ghost }

// SpeaksForSite reports whether the person is the maintainer or another of the site's authors.
func (p Person) SpeaksForSite() bool { return p.Maintainer || p.CoAuthor }

// Author returns who opened the thread.
func (t *Thread) Author() Person { return t.Comments[0].Author }

// Opened returns when the thread was opened.
func (t *Thread) Opened() time.Time { return t.Comments[0].Created }

// Last returns the latest comment.
func (t *Thread) Last() Comment { return t.Comments[len(t.Comments)-1] }

// HasLabel compares names as GitHub does, without regard to case.
func (t *Thread) HasLabel(name string) bool {
	return slices.ContainsFunc(t.Labels, func(l string) bool { return strings.EqualFold(l, name) })
}

// Spoken reports whether c is part of the conversation between people: no bare command,
// and nothing that cg or another bot wrote.
func (c *Comment) Spoken() bool {
	if c.Command != "" {
		return c.Remark
	}
	return c.Marker.Type == "" && !c.Author.Bot
}

// Edited reports whether c was changed after it was written. Any collaborator can do that.
func (c *Comment) Edited() bool { return c.Updated.After(c.Created) }

// Text returns the body without what cg put there: the footer, or the banner and marker.
func (c *Comment) Text() string {
	switch {
	case c.Marker.Type != "":
		_, text := readMarker(c.Body)
		return text
	case c.ID == Opening:
		_, text := readFooter(c.Body)
		return text
	}
	return c.Body
}

// person returns an account as the writer of a comment, or with 0 as it is now.
func (m *Mirror) person(u github.User, comment int64) Person {
	if u.Login == "" || u.Login == ghost.Login {
		return ghost
	}
	p := Person{ID: u.ID, Login: u.Login, Maintainer: u.ID == m.state.Maintainer.ID, Bot: u.Type == "Bot" || strings.HasSuffix(u.Login, "[bot]")}
	return m.asWriter(p, comment)
}

func (m *Mirror) comment(from github.Comment) Comment {
	c := Comment{ID: from.ID, Author: m.person(from.User, from.ID), Body: plainLines(from.Body), Created: from.CreatedAt.UTC(), Updated: from.UpdatedAt.UTC()}
	if c.Edited() {
		// If the mirror has an older copy, successor corrects this.
		c.EditedUnseen = c.Updated
	}
	if c.Author.Maintainer {
		c.Marker, _ = readMarker(c.Body)
		// Any collaborator can edit the marker out. That must not make a model's words the author's.
		if c.Marker.Type == "" && strings.HasPrefix(c.Body, banner+"\n") {
			c.Marker = Marker{Type: Reply, To: c.ID}
		}
	}
	if c.Marker.Type == "" && !c.Author.Bot {
		c.Command = markdown.Command(c.Body)
	}
	return c
}

// opening holds no command: an issue's times do not tell whether its text was edited.
func (m *Mirror) opening(issue github.Issue) Comment {
	created := issue.CreatedAt.UTC()
	return Comment{ID: Opening, Author: m.person(issue.User, Opening), Body: plainLines(issue.Body), Created: created, Updated: created}
}

func plainLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
