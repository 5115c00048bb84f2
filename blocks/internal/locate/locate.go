// Package locate tells the script how to find the blocks that getElementById would not
// give it. assets/script/find.ts is its other half.
//
// It says where such a block stands and what it starts with, so that the script can tell when
// the page is no longer the one that was scanned. It publishes no text, only codes of words.
package locate

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// A Locator has at most one of its two parts. That of a block with an id of its own has neither.
type Locator struct {
	At   Around `json:"at,omitzero"`
	Find Search `json:"find,omitzero"`
}

// Around finds a block whose id is on an element within it.
type Around struct {
	Selector string `json:"sel"` // the block is the nearest match around that element
}

// A Search finds a block by its place and its words.
type Search struct {
	Selector string `json:"sel"`
	N        int    `json:"n,omitempty"` // how many matches start between the block before and this one
	Words    string `json:"words"`
	Common   bool   `json:"common,omitempty"` // the words alone don't tell it from another
}

// How many words a search has: as a rule, where two blocks start alike, and at least if they are to count alone.
const usualWords, mostWords, fewestWords = 24, 240, 5

// Blocks returns a locator for each of some blocks of a page, which are in order.
func Blocks(p *outline.Page, blocks []*outline.Block, trustIDs bool) []Locator {
	locators := make([]Locator, len(blocks))
	var sought []int
	for i, b := range blocks {
		if b.Kind == markup.Page {
			continue
		}
		first, repeated := p.WithID(b.ID)
		sharedByProofs := repeated && b.Kind == markup.Proof
		reachable := first != nil && first == b.IDNode && first.Get("id") != "" && !sharedByProofs && trustIDs
		if reachable && b.IDNode == b.Node {
			continue
		}
		s := selectorOf(b)
		if reachable && s.closest(b.IDNode) == b.Node {
			locators[i].At.Selector = s.String()
			continue
		}
		from := 0
		if i > 0 && blocks[i-1].Kind != markup.Page {
			from = min(blocks[i-1].Node.Pos+1, b.Node.Pos)
		}
		locators[i].Find = Search{Selector: s.String(), N: s.count(p, from, b.Node.Pos), Words: wordsOf(p, b, usualWords)}
		sought = append(sought, i)
	}
	for _, i := range alike(locators, sought) {
		locators[i].Find.Words = wordsOf(p, blocks[i], mostWords)
	}
	for _, i := range alike(locators, sought) {
		locators[i].Find.Common = true
	}
	return locators
}

// alike returns those of the positions whose words are few, or are another's too.
func alike(locators []Locator, positions []int) []int {
	count := make(map[string]int, len(positions))
	for _, i := range positions {
		count[locators[i].Find.Words]++
	}
	return slices.DeleteFunc(slices.Clone(positions), func(i int) bool {
		codes := locators[i].Find.Words
		return count[codes] == 1 && len(codes) >= fewestWords*codeLength+len(end)
	})
}

// A selector is a tag with at most one class. It asks for no more, since scripts add classes.
type selector struct{ tag, class string } // "*" is any tag

func selectorOf(b *outline.Block) selector {
	s := selector{tag: b.Node.Data}
	if !isIdentifier(s.tag) {
		s.tag = "*"
	}
	for class := range strings.FieldsSeq(b.Node.Class) {
		if wanted := s.class == "" || class == b.Class; wanted && isIdentifier(class) {
			s.class = class
		}
	}
	return s
}

func (s selector) String() string {
	if s.class == "" {
		return s.tag
	}
	return s.tag + "." + s.class
}

func (s selector) matches(n *dom.Node) bool {
	sameTag := s.tag == "*" || s.tag == n.Data
	sameClass := s.class == "" || n.HasClass(s.class)
	return sameTag && sameClass && n.IsElement()
}

func (s selector) closest(n *dom.Node) *dom.Node {
	for n != nil && !s.matches(n) {
		n = n.Parent
	}
	return n
}

// count counts the matches from one position of the page up to another.
func (s selector) count(p *outline.Page, from, to int) (matches int) {
	for i := from; i < to; i++ {
		if n := &p.Nodes[i]; s.matches(n) && p.Visibility(n) != markup.Unread {
			matches++
		}
	}
	return matches
}

func isIdentifier(s string) bool {
	for i := range len(s) {
		if !lex.IsNameByte(s[i]) {
			return false
		}
	}
	return lex.IsLetter(s[0])
}
