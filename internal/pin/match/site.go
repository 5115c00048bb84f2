// Package match says which of today's blocks is that earlier one.
//
// Recall makes a Memory of a block: its text, its place, and the blocks that could be mistaken
// for it. Follow finds the block of a Memory in a later version of the site. Pins store their
// memories, and a comparison of two versions makes them afresh, so both get one answer.
//
// It works on plain data. It reads no file, and knows no markup.
package match

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// None stands in place of a block's position where there is no such block.
const None = -1

// A Role is the part that a block plays. It takes nearly the same text for a block to be taken for one of another role.
type Role string

// The roles.
const (
	Statement Role = "statement"
	Section   Role = "section"
	Proof     Role = "proof"
	Step      Role = "step"
)

// A Block is what the matcher has to know of every block.
type Block struct {
	Key, Page, Title string
	Label            string // what its page calls it, such as Q1-L2, if that is more telling than its key
	Role             Role
	Hash             string
	Landmark         string // what its neighbours know it by: a hash that leaves out the blocks of a section
	Statement        string // the key of the statement that a proof or a step belongs to
	Stock            bool   // its text, such as "Omitted.", could stand anywhere
	Copied           bool   // it is printed elsewhere too; the copies are no blocks to the matcher
}

func (b Block) workspace() string {
	workspace, _, _ := strings.Cut(b.Key, "/")
	return workspace
}

// A Source answers for the blocks, by their position. All but Block cost more, and are asked about a few blocks only.
type Source struct {
	Block   func(int) Block
	Text    func(int) string   // of a section, what stands outside the blocks in it
	Cites   func(int) []string // a digest of each block that it rests on, sorted
	Counted func(int) bool     // its key comes from a count, and passes to another block when that shifts
}

// A Site is one version of all blocks, page by page and in each page's order. It may be used by several goroutines.
type Site struct {
	Source

	byKey                                       map[string]int
	byHash, byLandmark, byPage, byName, byLabel table
	byText                                      table // by the workspace and the hash
	partsOf                                     table // by the statement's key
	pages                                       func() []string
	byPathEnd                                   func() map[string]string
	sketches                                    func() *sketchIndex
	bags                                        memo.Map[int, bag]
	earlierBags                                 memo.Map[[2]string, bag]              // by title and text
	samples                                     memo.Map[string, map[string][]string] // by page
}

// NewSite returns the site of so many blocks. Its tables are made when they are first needed.
func NewSite(count int, source Source) *Site {
	s := &Site{Source: source, byKey: make(map[string]int, count)}
	for i := range count {
		s.byKey[s.Block(i).Key] = i
	}
	s.byHash = s.newTable(func(b Block) string { return b.Hash })
	s.byText = s.newTable(func(b Block) string { return b.workspace() + "/" + b.Hash })
	s.byLandmark = s.newTable(func(b Block) string { return b.Landmark })
	s.byPage = s.newTable(func(b Block) string { return b.Page })
	s.byName = s.newTable(func(b Block) string { return nameIn(b.Title, b.Role) })
	s.byLabel = s.newTable(func(b Block) string { return labelIn(cmp.Or(b.Label, b.Key)) })
	s.partsOf = s.newTable(func(b Block) string { return b.Statement })
	s.pages = sync.OnceValue(s.listPages)
	s.byPathEnd = sync.OnceValue(s.indexPathEnds)
	s.sketches = sync.OnceValue(s.indexSketches)
	return s
}

// A table returns the positions of the blocks that have a value, in order. The result is not to be changed.
type table func(value string) []int

func (s *Site) newTable(valueOf func(Block) string) table {
	filled := sync.OnceValue(func() map[string][]int {
		positions := make(map[string][]int, len(s.byKey))
		all := upTo(len(s.byKey))
		for i, value := range parallel.Map(all, func(i int) string { return valueOf(s.Block(i)) }) {
			switch earlier := positions[value]; {
			case value == "":
			case earlier == nil: // Most values have one block, whose list then takes no memory.
				positions[value] = slices.Clip(all[i : i+1])
			default:
				positions[value] = append(earlier, i)
			}
		}
		return positions
	})
	return func(value string) []int { return filled()[value] }
}

// Position returns where the block with a key is, or None.
func (s *Site) Position(key string) int {
	if i, ok := s.byKey[key]; ok {
		return i
	}
	return None
}

// WithHash returns the blocks that have a hash, in order. The result is not to be changed.
func (s *Site) WithHash(hash string) []int { return s.byHash(hash) }

// twins returns the blocks of a workspace that have a hash, in order. The result is not to be changed.
func (s *Site) twins(workspace, hash string) []int {
	if all := s.byHash(hash); len(all) <= manyTwins {
		return filter(all, func(i int) bool { return s.Block(i).workspace() == workspace })
	}
	return s.byText(workspace + "/" + hash)
}

// Shared reports whether another block of its workspace has the text of block i.
func (s *Site) Shared(i int) bool { return len(s.twins(s.Block(i).workspace(), s.Block(i).Hash)) > 1 }

// onPage returns those of some blocks, which are in order, that are on a page.
func (s *Site) onPage(list []int, page string) []int {
	all := s.byPage(page)
	if len(all) == 0 {
		return nil
	}
	from, _ := slices.BinarySearch(list, all[0])
	to, _ := slices.BinarySearch(list, all[len(all)-1]+1)
	return list[from:to]
}

// around returns block i and those of its page that are at most so far from it.
func (s *Site) around(i, reach int) []int {
	page := s.byPage(s.Block(i).Page)
	return window(page, i-page[0], reach)
}

// isAlone reports whether block i is the only one of its role on its page.
func (s *Site) isAlone(i int) bool {
	b := s.Block(i)
	page := s.byPage(s.Block(i).Page)
	return len(page) <= 2*nearby && !slices.ContainsFunc(page, func(other int) bool { return other != i && s.Block(other).Role == b.Role })
}

func window(list []int, at, reach int) []int {
	at = min(max(at, 0), len(list))
	return list[max(at-reach, 0):min(at+reach+1, len(list))]
}

// parts returns the proofs or the steps of a statement.
func (s *Site) parts(statement string, role Role) []int {
	return filter(s.partsOf(statement), func(i int) bool { return s.Block(i).Role == role })
}

func (s *Site) bag(i int) bag {
	return s.bags.Get(i, func() bag { return newBag(s.Block(i).Title, gist(s.Block(i).Role, s.Text(i))) })
}

// bagOf returns that of an earlier text. Many searches may ask for one, since it is a rival of its neighbours and all that cite it go by it.
func (s *Site) bagOf(role Role, title, text string) bag {
	text = gist(role, text)
	return s.earlierBags.Get([2]string{title, text}, func() bag { return newBag(title, text) })
}
