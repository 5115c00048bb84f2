// Package notes is notes.json: its format, how a note's text becomes HTML, what it shows of
// its pin, and how two copies are merged. It touches no file and no network.
package notes

import (
	"crypto/sha256"
	"fmt"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// Kind says who vouches for a note.
type Kind string

// The kinds of note.
const (
	Answer  Kind = "answer"
	Reader  Kind = "reader"
	Erratum Kind = "erratum" // an author says that the block is wrong
)

// A Note is one entry of notes.json. The fields from HTML on are derived: Place and Render
// work them out again, and Merge does not compare them.
type Note struct {
	Issue int    `json:"issue"`
	By    string `json:"by"`
	Date  string `json:"date"`
	Text  string `json:"text"` // Markdown

	Question string `json:"question,omitempty"` // one line of plain text and formulas, shown above Text
	Fixed    string `json:"fixed,omitempty"`    // the date on which an erratum was corrected; it then stands only in the list of notes

	ID   string `json:"id"`
	Kind Kind   `json:"kind,omitempty"`

	pin.Pin

	HTML        string `json:"html,omitempty"`
	HTMLFor     string `json:"html_for,omitempty"`  // a checksum of the text that HTML was made from
	Statement   string `json:"statement,omitempty"` // of an open erratum on a proof or a step: the key of its statement
	ChangesFile string `json:"changes,omitempty"`   // names the file from which the page shows what has changed

	changes func() []byte // the content of that file
	unknown map[string]json.RawMessage
}

// TakeUnknown removes some of the fields that this cg does not know, and returns those that the note had.
func (n *Note) TakeUnknown(names ...string) map[string]json.RawMessage {
	taken := map[string]json.RawMessage{}
	for _, name := range names {
		if value, ok := n.unknown[name]; ok {
			taken[name] = value
			delete(n.unknown, name)
		}
	}
	return taken
}

// ShownKind returns one of the kinds. A note that does not say is the author's only if
// it is by the maintainer or by "author".
func (n Note) ShownKind(maintainer string) Kind {
	if n.Kind == Erratum {
		return Erratum
	}
	if n.Kind == Answer || n.Kind == "" && (n.By == "author" || strings.EqualFold(n.By, maintainer)) {
		return Answer
	}
	return Reader
}

// String names a note in a message: "#12 on spherical/def-thick".
func (n Note) String() string {
	if n.Issue == 0 {
		return n.ID + " on " + n.Key
	}
	return fmt.Sprintf("#%d on %s", n.Issue, n.Key)
}

// Excerpt returns the start of the text, on one line and in plain characters.
func (n Note) Excerpt() string { return phrase.Line(Plain(Gist(n.Text)), 60) }

// derivedID is the identity of an entry that has none. Both sides of a merge must arrive
// at the same one, so the rule is a stored format. Twins are told apart by their order.
func derivedID(n Note, twin int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s\x00%d", n.Key, n.Issue, n.Date, twin))
	return fmt.Sprintf("n-%x", sum[:6])
}
