package status

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Snapshot is all that can be known without the network. It may be read by several goroutines.
type Snapshot struct {
	Status
	Published *site.Pages  // what readers see; nil if the pages cannot be read
	Working   *site.Pages  // the author's copy, where that is another; else Published
	AllNotes  []notes.Note // under the published blocks

	cfg      *config.Config
	threads  []bot.Standing // by number
	index    *pin.Site      // of Published; empty without them
	followed sync.Map       // what KeyOf has found, since many threads share a block
	placed   sync.Once
	ahead    []notes.Note // under the blocks of Working
}

// Standing returns the thread with a number, or nil.
func (s *Snapshot) Standing(number int) *bot.Standing {
	i, found := slices.BinarySearchFunc(s.threads, number, func(t bot.Standing, n int) int { return t.Number - n })
	if !found {
		return nil
	}
	return &s.threads[i]
}

// A Place is a block, as a list names it.
type Place struct {
	Key       string
	Name      string // its own title, or its key if it has none or the pages lack it
	Title     string // that, with its statement's
	Statement string // the key of that
	Page      string
	PageTitle string
	URL       string // "" if the pages lack it
	Gone      bool   // all of the pages were read, and lack it
}

// Place names the published block with a key.
func (s *Snapshot) Place(key string) Place { return s.PlaceIn(s.Published, key) }

// PlaceIn names a block of one version of the pages, which may be nil.
func (s *Snapshot) PlaceIn(pages *site.Pages, key string) Place {
	if pages == nil || key == "" {
		return Place{Key: key, Name: key, Title: key}
	}
	b := pages.Find(key)
	if b == nil {
		return Place{Key: key, Name: key, Title: key, Gone: pages.Faults.Err() == nil}
	}
	return Place{
		Key: b.Key, Name: cmp.Or(b.Title, b.Key), Title: fullTitle(pages.Index, b), Statement: b.Statement,
		Page: b.Page, PageTitle: s.PageTitle(b.Page), URL: pages.URL(b),
	}
}

// PageTitle returns the part of a page's title that tells it from the others, or else its path.
func (s *Snapshot) PageTitle(page string) string {
	return s.index.PageTitle(page)
}

// BlockText returns what a block says after its title, with formulas as TeX, or "".
func BlockText(pages *site.Pages, key string) string {
	if pages == nil || pages.Block(key) == nil {
		return ""
	}
	b := pages.Block(key)
	text := pages.TextOf(b)
	if rest, titled := strings.CutPrefix(text, b.Title); titled && !continuesWord(rest) {
		return strings.TrimLeft(rest, ".: \n")
	}
	// A heading may print only a part of the title, such as an exercise's number.
	if heading, rest, more := strings.Cut(text, "\n"); more && strings.Contains(b.Title, strings.Trim(heading, ".: ")) {
		return rest
	}
	return text
}

func continuesWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// NoteWith returns the note with an id as it stands in the author's copy of the pages, to which
// confirming it would pin it. It returns nil if there is none.
func (s *Snapshot) NoteWith(id string) *notes.Note {
	s.placed.Do(func() {
		if s.ahead = s.AllNotes; s.Working != s.Published {
			s.ahead, _ = site.Notes(s.cfg, s.Working) // they were read for AllNotes
		}
	})
	if i := slices.IndexFunc(s.ahead, func(n notes.Note) bool { return n.ID == id }); i >= 0 {
		return &s.ahead[i]
	}
	return nil
}

// Version changes with a note's words, and with the mathematics that confirming it would vouch for.
func (s *Snapshot) Version(n notes.Note) string {
	if s.Working != nil {
		if b := s.Working.Follow(n.Pin); b != nil {
			n.Pin = s.Working.Pin(b)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, n.Text, n.Question, n.Hash, n.RestsOn)))
}

// fullTitle names the statement too, since half of a book's blocks are called "Proof" or "Step 1".
func fullTitle(index *blocks.Index, b *blocks.Block) string {
	title := cmp.Or(b.Title, b.Key)
	if statement := index.Block(b.Statement); statement != nil && !strings.HasPrefix(title, "Proof of") {
		return title + " · " + statement.Title
	}
	return title
}
