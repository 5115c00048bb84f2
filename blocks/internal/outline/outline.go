// Package outline finds the nested blocks of a page, with their kinds, titles and extents.
// It asks markup what an element means.
//
// One pass over the page lists the elements with which a block may start (starts.go). Each start
// is then given its place among those before it, and its end by those after it (nest.go).
//
// It makes no key, and knows of no other page.
package outline

import (
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// MaxBlocks is far above real use, and bounds the work that one page can cause.
const MaxBlocks = 50_000

// ErrTooMany says that a page has more than MaxBlocks.
var ErrTooMany = errors.New("too many blocks")

// A Page is the outline of a page.
type Page struct {
	*markup.View
	Addresses *dom.Addresses
	Heading   *dom.Node // its first of the highest rank, the site's name aside; may be nil
	Blocks    []*Block  // in the order in which they start; the first is the page itself
	Lists     []List    // in the order in which they start

	siteName  *dom.Node   // the heading above Heading, if any
	ids       []*dom.Node // sorted by id, and then by position
	innermost []*Block    // by the position of a node
	said      []int32     // how many of the nodes before each position hold a word, a formula or an image
}

// A Block is a statement, a proof, a step, a section or the page.
type Block struct {
	Kind, Title string
	Number      string    // as its title prints it
	Labels      []string  // what the site itself calls it
	Class       string    // the class that gave the kind
	Node        *dom.Node // with which it starts
	Head        *dom.Node // holds the title; may be a text, or nil
	ID          string    // its own, or that of an anchor in or before it
	IDNode      *dom.Node

	Index int // in Page.Blocks
	End   int // the position of the first node after it
	More  int // how many elements after Node hold its text, up to a proof of it
	All   int // and how many in all, if it goes on after that proof

	Around    *Block
	Inner     []*Block
	Statement *Block // what a proof or a step rests on
	Remote    bool   // a proof's title links to another page
	Solution  bool   // it gives away the answer to an exercise

	Naming    Naming
	Sure      bool // a sure sign made it a block, and its id is its own; a proof may be so by its statement
	Generated bool // it was found by a generator's convention
	// OuterKind is the kind that its box or heading names, where the title within that has the last word.
	// It is counted among the blocks of that kind too, so that their keys do not depend on such titles.
	OuterKind   string
	OuterNaming Naming // of such a heading: how its id would key it as a statement
	OnlyHeads   bool   // it is a heading that is counted with the statement under it, and not beside that
	FigureID    string // of the first figure in a block that is named ByCounter

	sign       sign
	certain    bool   // the sign is a sure one
	proofByBox bool   // its class says that it is a proof, and its title something else
	runIn      bool   // it starts with a paragraph or a title, so it may go on after its element
	framed     bool   // that element sets it off from the running text
	retitled   bool   // Head is the title that its text starts with, under a box's bare one
	titleOnly  bool   // that element holds nothing but the title
	titleSays  bool   // Head holds some of its text too: a step's claim, or all after a plain title
	allTitle   bool   // Head reads as a whole statement, so it needs no more text
	lastBefore *Block // the prover's last statement when this one opened
	keyedAlone bool   // stored keys of such a proof do not name its statement, which stands apart or has a tag for its title
	proved     bool   // a proof of it has ended
}

// A sign is what made an element the start of a block.
type sign uint8

const (
	byTitle   sign = iota
	byMark         // the author's or the settings'
	byBox          // a class, a tag or an attribute
	byID           // such as thm-main
	byItem         // it is an item with an id, which is a step if it lies in a proof
	byTerm         // it is a few words with an id, as in <dfn id="def-thick">
	bySection      // it is a section, or has a section's key though its heading names a kind
)

// A Naming is what a block's key is made from.
type Naming uint8

// The namings.
const (
	Unnamed Naming = iota // it gets no key: a heading within a statement, or a page with no text of its own
	ByPin                 // data-cg-key
	ByID
	ByIDOnPage  // its id, which other pages may have too
	ByStatement // a proof's statement
	ByCounter   // its kind and its number
	ByTitle     // a section's heading
)

// Read finds the blocks of a page.
func Read(view *markup.View, addresses *dom.Addresses) (*Page, error) {
	p := &Page{View: view, Addresses: addresses}
	p.survey()
	starts, folds := p.findStarts()
	if len(starts) > MaxBlocks {
		return nil, ErrTooMany
	}
	p.nest(starts, folds)
	p.findPageStatement()
	p.fillInnermost()
	p.settle()
	return p, nil
}

// survey notes what the rules look up in any part of the page: its ids, where it says something, and its lists of links.
func (p *Page) survey() {
	p.said = make([]int32, len(p.Nodes)+1)
	for pos := range p.Nodes {
		n := &p.Nodes[pos]
		p.said[pos+1] = p.said[pos]
		if p.IsText(n) && p.says(n) {
			p.said[pos+1]++
		}
		if n.ID != "" && p.Visibility(n) != markup.Unread {
			p.ids = append(p.ids, n)
		}
		if n.Rank() > 0 && p.Visibility(n) == markup.Shown {
			p.weighHeading(n)
		}
	}
	// The sort is stable, so that the first of several elements with one id stays first, as for a browser.
	slices.SortStableFunc(p.ids, func(a, b *dom.Node) int { return strings.Compare(a.ID, b.ID) })
	p.findLists()
}

func (p *Page) fillInnermost() {
	p.innermost = make([]*Block, len(p.Nodes))
	for _, b := range p.Blocks {
		from := b.Node.Pos
		fill := func(to int) {
			for ; from < to; from++ {
				p.innermost[from] = b
			}
		}
		for _, inner := range b.Inner {
			fill(inner.Node.Pos)
			from = inner.End
		}
		fill(b.End)
	}
}

// Innermost returns the innermost block that holds a node, or nil.
func (p *Page) Innermost(n *dom.Node) *Block { return p.innermost[n.Pos] }

// IDs returns the elements that have an id, sorted by it and then by position.
func (p *Page) IDs() []*dom.Node { return p.ids }

// WithID returns the element that a browser takes for an id, and whether others have it too.
func (p *Page) WithID(id string) (first *dom.Node, repeated bool) {
	i, ok := slices.BinarySearchFunc(p.ids, id, func(n *dom.Node, id string) int { return strings.Compare(n.ID, id) })
	if !ok {
		return nil, false
	}
	return p.ids[i], i+1 < len(p.ids) && p.ids[i+1].ID == id
}

// IsStatement reports whether b is a block, and neither a section nor a proof nor part of one.
func (b *Block) IsStatement() bool { return b != nil && markup.IsStatement(b.Kind) }

// IsSection reports whether b is a section or the page.
func (b *Block) IsSection() bool { return b != nil && markup.IsSection(b.Kind) }

// Is reports whether b is a block of the kind.
func (b *Block) Is(kind string) bool { return b != nil && b.Kind == kind }

// LacksStatement reports whether b is a proof by its class, and has no statement.
// One that only a word starts often proves a remark of the running text.
func (b *Block) LacksStatement() bool {
	return b.Kind == markup.Proof && b.Class != "" && b.Statement == nil && !b.Remote
}

// PinnedKey returns the name that the author gave the block with data-cg-key, or "".
func (b *Block) PinnedKey() string { return strings.TrimSpace(b.Node.Get("data-cg-key")) }

// OutsideSections returns the nearest block that is no section, from b outwards, or nil.
func (b *Block) OutsideSections() *Block {
	for b.IsSection() {
		b = b.Around
	}
	return b
}

// firstProof returns the first proof within b, or nil.
func (b *Block) firstProof() *Block {
	for _, inner := range b.Inner {
		if inner.Kind == markup.Proof {
			return inner
		}
		if proof := inner.firstProof(); proof != nil {
			return proof
		}
	}
	return nil
}
