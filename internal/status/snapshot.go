package status

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Snapshot is all that can be known without the network. It may be read by several goroutines.
type Snapshot struct {
	Status
	Published    *site.Pages  // what readers see; nil if the pages cannot be read
	Working      *site.Pages  // the author's copy, where that is another; else Published
	AllNotes     []notes.Note // under the published blocks
	WorkingNotes []notes.Note // the same, under the blocks of Working

	cfg      *config.Config
	threads  []bot.ThreadState     // by number
	index    *threads.Locator      // of Published; empty without them
	followed memo.Map[int, string] // what KeyOf has found, by the thread's number
}

// ThreadState returns the thread with a number, or nil.
func (s *Snapshot) ThreadState(number int) *bot.ThreadState {
	i, found := slices.BinarySearchFunc(s.threads, number, func(t bot.ThreadState, n int) int { return t.Number - n })
	if !found {
		return nil
	}
	return &s.threads[i]
}

// A Place is a block, as a list names it.
type Place struct {
	Key       string
	Name      string // its key, if the pages lack it
	Title     string // as its own text starts
	Statement string // the key of the one that a proof or a step belongs to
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
		return Place{Key: key, Name: key}
	}
	b := pages.Find(key)
	if b == nil {
		return Place{Key: key, Name: key, Gone: pages.Faults.Err() == nil}
	}
	return Place{
		Key: b.Key, Name: b.Name, Title: b.Title, Statement: b.Statement,
		Page: b.Page, PageTitle: s.PageTitle(b.Page), URL: pages.URL(b),
	}
}

// PageTitle returns the part of a page's title that tells it from the others, or else its path.
func (s *Snapshot) PageTitle(page string) string {
	return s.index.PageTitle(page)
}

// BlockText returns what a block says after its title, as Markdown with TeX, or "".
func BlockText(pages *site.Pages, key string) string {
	if pages == nil || pages.Block(key) == nil {
		return ""
	}
	b := pages.Block(key)
	return strings.TrimLeft(pages.Page(b.Page).Body(b), ".: \n")
}

// NoteWith returns the note with an id as it stands in the author's copy of the pages, to which
// confirming it would pin it. It returns nil if there is none.
func (s *Snapshot) NoteWith(id string) *notes.Note {
	if i := slices.IndexFunc(s.WorkingNotes, func(n notes.Note) bool { return n.ID == id }); i >= 0 {
		return &s.WorkingNotes[i]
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
