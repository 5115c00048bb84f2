// Package migrate brings what earlier releases stored up to date. No other package knows an earlier format or reading.
//
// There are two steps. When files are read, Notes, Results and Threads turn the pins of formats 1
// and 2 into today's form, with the hashes that they had. When the pages are at hand, Pins moves
// them to today's reading. That step is the same for every release to come: a change of the
// reading takes a new blocks.Reading, and no code here.
package migrate

import (
	"slices"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/internal/memo"
)

// Files are those of gh-pages/ or of the public branch, by their paths with slashes.
type Files struct {
	Read  func(name string) []byte // nil if there is none
	Names func() []string
}

// Stored is a set of files as a migration reads it. Nothing is read before a pin needs it.
type Stored struct {
	files   Files
	indexes memo.Map[string, *index] // by page
	old     func() *oldFormat
}

// Open returns the files as a migration reads them.
func Open(files Files) *Stored {
	s := &Stored{files: files}
	s.old = sync.OnceValue(s.readOldFormat)
	return s
}

// An index is what a migration needs of a page's index. Every release has written these fields.
type index struct {
	Page    string
	Sum     string // of the page's bytes
	Hash    string // of its text, which a block that only the script saw had too
	Drawing string
	Blocks  []indexedBlock

	byHash map[string][]indexedBlock
}

type indexedBlock struct {
	Key, Kind, Title, Hash, Statement string
	Cites                             []string
}

// index returns that of a page. One that is missing or damaged is empty.
func (s *Stored) index(page string) *index {
	return s.indexes.Get(page, func() *index { return s.readIndex(page) })
}

func (s *Stored) readIndex(page string) *index {
	x := &index{byHash: map[string][]indexedBlock{}}
	if slices.Contains(strings.Split(page, "/"), "..") || json.Unmarshal(s.files.Read("blocks/"+page+".json"), x) != nil {
		x = new(index)
	}
	for _, b := range x.Blocks {
		x.byHash[b.Hash] = append(x.byHash[b.Hash], b)
	}
	return x
}
