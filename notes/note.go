// Package notes is notes.json: its format, how a note's text becomes HTML, when a note is
// stale, and how two copies are merged. It touches no file and no network.
package notes

import (
	"crypto/sha256"
	"fmt"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/kept"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// Kind says who vouches for a note.
type Kind string

// The kinds of note.
const (
	Answer  Kind = "answer"
	Reader  Kind = "reader"
	Erratum Kind = "erratum" // an author says that the block is wrong
)

// State says how the mathematics under a note has moved since it was pinned.
type State string

// The states of a note.
const (
	Current  State = ""
	Changed  State = "changed"
	Upstream State = "upstream"
	Orphaned State = "orphaned"
)

func (s State) String() string {
	if s == Current {
		return "current"
	}
	return string(s)
}

// A Note is one entry of notes.json. Key, Page and the fields from HTML on are derived:
// Place works them out again, and Merge does not compare them.
type Note struct {
	Key string `json:"-"`

	Issue int    `json:"issue"`
	By    string `json:"by"`
	Page  string `json:"page"`
	Rev   string `json:"rev"`
	Date  string `json:"date"`
	Text  string `json:"text"` // Markdown

	Question string `json:"question,omitempty"` // one line of plain text and formulas, shown above Text
	Fixed    string `json:"fixed,omitempty"`    // the date on which an erratum was corrected; it then stands only in the list of notes

	ID      string            `json:"id"`
	Kind    Kind              `json:"kind,omitempty"`
	Hash    string            `json:"hash,omitempty"`
	RestsOn map[string]string `json:"rests_on,omitzero"` // a digest for each direct citation
	Uses    blocks.Pins       `json:"uses,omitzero"`     // nil until it is pinned or found current by a cg that knows uses
	Shared  bool              `json:"shared,omitempty"`  // another block had the same text

	HTML    string  `json:"html,omitempty"`
	HTMLFor string  `json:"html_for,omitempty"` // a checksum of the text that HTML was made from
	Stale   State   `json:"stale,omitempty"`
	Because []Cause `json:"because,omitempty"` // of Upstream
	Under   string  `json:"under,omitempty"`   // of Changed: the hash of the block it stands under

	Drawn      bool   `json:"drawn,omitempty"`       // it is pinned to the site as a browser draws it
	BlockTitle string `json:"block_title,omitempty"` // the last that its block had

	// The names of its kept files.
	Kept        string `json:"kept,omitempty"`     // the block that it was written for
	KeptNow     string `json:"kept_now,omitempty"` // the block with the hash Under
	KeptGrounds string `json:"grounds,omitempty"`  // what that block rested on
	KeptChanges string `json:"changes,omitempty"`  // what has changed, for the page to show

	shelf    kept.Shelf
	unknown  map[string]json.RawMessage
	otherKey string // where the other side of a merge had it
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
