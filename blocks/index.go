package blocks

import (
	"cmp"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// An Index is a whole site. It is complete when it is made, and may be read by several goroutines.
//
// It has three layers. The pageTable knows pages and addresses, the KeyTable knows keys, and the
// Index itself knows statements: which blocks are one, which pages are about them, and what a link cites.
type Index struct {
	*KeyTable
	main     map[*Page]*Block    // the statement of its own that a page is about
	subjects map[string]*Block   // the statement that a folder is about, at its home
	copies   map[*Block][]*Block // by their home

	// Only some questions need these, and so they are made when the first is asked.
	labels    func() labelTable
	directory func() *directory
}

// NewIndex joins scanned pages into a site.
func NewIndex(pages []*Page, aliases map[string]string) *Index {
	return NewKeyTable(pages, aliases).Join()
}

// Join makes a site of the pages, and gives their blocks their homes, names and citations.
func (k *KeyTable) Join() *Index {
	x := newIndex(k)
	findCopies(x)
	x.copies = copiesByHome(x)
	x.subjects = folderSubjects(x)
	parallel.Do(func() { giveNames(x) }, func() { findCitations(x) })
	return x
}

// PublishedIndex joins pages from UnmarshalIndex, whose blocks have their homes, names and citations already.
func PublishedIndex(pages []*Page, aliases map[string]string) *Index {
	x := newIndex(NewKeyTable(pages, aliases))
	x.copies = copiesByHome(x)
	x.subjects = folderSubjects(x)
	return x
}

func newIndex(keys *KeyTable) *Index {
	x := &Index{KeyTable: keys}
	x.main = mainStatements(x.pageTable)
	x.labels = sync.OnceValue(func() labelTable { return newLabelTable(x) })
	x.directory = sync.OnceValue(func() *directory { return newDirectory(x) })
	return x
}

// Home returns the block of which b is a copy, or else b.
func (x *Index) Home(b *Block) *Block {
	if b.SameAs == "" {
		return b
	}
	return cmp.Or(x.Block(b.SameAs), b)
}

// Copies returns the copies of b's home, in the order of the site.
func (x *Index) Copies(b *Block) []*Block { return x.copies[x.Home(b)] }

func copiesByHome(x *Index) map[*Block][]*Block {
	copies := map[*Block][]*Block{}
	for _, b := range x.blocks {
		if home := x.Home(b); home != b {
			copies[home] = append(copies[home], b)
		}
	}
	return copies
}
