// Package outline finds the nested blocks of a parsed page, with their kinds, titles and
// extents. It asks markup what an element means, and has canon write the text as it goes.
//
// There are two passes. The walk is frozen, since stored hashes depend on it. The sweep
// keeps what the walk found and adds to it, and is where new rules go.
//
// It makes no key, and knows of no other page.
package outline

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// Settings are a workspace's say in what is a block.
type Settings struct {
	Site           *url.URL
	Blocks, Ignore cascadia.SelectorGroup // may be nil
}

// A Page is the outline of a page.
type Page struct {
	Doc       *dom.Document
	Addresses *dom.Addresses
	Text      *canon.Text
	Blocks    []*Block // in the order in which they start
	Links     []Link   // those in the text or in a list of citations that stay within the site

	writer        *canon.Writer
	ids           []*dom.Node // sorted by id, and then by position
	innermost     []*Block    // by the position of a node
	walkInnermost []*Block
}

// A Link leads to a page of the same site.
type Link struct {
	dom.Target
	Node *dom.Node
}

// A Block is a statement, a proof, a step or a section.
type Block struct {
	Kind, Title string
	Class       string    // the class that gave the kind
	Node        *dom.Node // with which it starts
	Head        *dom.Node // holds the title; may be a text, or nil
	ID          string    // its own, or that of an anchor in or before it
	IDNode      *dom.Node

	Index int        // in Page.Blocks
	End   int        // the position of the first node after it
	More  int        // how many elements after Node hold its text, up to a proof of it
	Text  canon.Span // in the canonical text

	Around    *Block
	Inner     []*Block
	Statement *Block // what a proof or a step rests on
	Remote    bool   // a proof's title links to another page

	Naming   Naming
	FigureID string // of the first figure in a block that is named ByCounter
	H1       *Block // what the walk made of it, if it could name it. That has the hash.

	generated  bool   // it was found by a generator's convention
	proves     string // the id on this page that a proof's title links to
	lastBefore *Block // the prover's last statement when this one opened
	proved     bool   // a proof of it has ended

	progress        // of the walk
	swept    *Block // what the sweep made of a block of the walk's

	runIn     bool       // its title runs into a paragraph, so it may go on after its element
	framed    bool       // that element sets it off from the running text
	titleOnly bool       // that element holds nothing but Head
	titleSays bool       // Head holds some of its text too: a step's claim, or all after a plain title
	allTitle  bool       // Head reads as a whole statement, so it needs no more text
	number    canon.Span // its number, if that is in the canonical text
}

// A Naming is what a block's key is made from.
type Naming uint8

// The namings.
const (
	Unnamed Naming = iota // a section without an id of its own, which gets no key
	ByPin                 // data-cg-key
	ByID
	ByIDOnPage  // its id, which other pages may have too
	ByStatement // a proof's statement
	ByCounter   // its kind and its number
)

// Read finds the blocks of a page.
func Read(doc *dom.Document, settings Settings) *Page {
	w := newWalk(doc, settings)
	w.children(doc.Root(), scope{})
	w.open.closeDownTo(0)
	p := w.page
	// Stable, so that the first of several elements with one id stays first, as for a browser.
	slices.SortStableFunc(p.ids, func(a, b *dom.Node) int { return strings.Compare(a.ID, b.ID) })
	p.settle(w.vocabulary)
	p.sweep(w.detector)
	return p
}

// Release hands the memory of the page and of its document to the next. Nothing of either may be used afterwards.
func (p *Page) Release() {
	p.writer.Release()
	p.Doc.Release()
}

// Innermost returns the innermost block that holds a node of the text, or nil.
func (p *Page) Innermost(n *dom.Node) *Block { return p.innermost[n.Pos] }

// InnermostH1 is Innermost among the blocks that the walk could name.
func (p *Page) InnermostH1(n *dom.Node) *Block { return p.walkInnermost[n.Pos].NearestSwept() }

// NearestSwept returns today's block for one of the walk's, or else for the nearest around it that has one.
func (b *Block) NearestSwept() *Block {
	for b != nil && b.swept == nil {
		b = b.Around
	}
	return b.Swept()
}

// Swept returns today's block for one of the walk's, or nil.
func (b *Block) Swept() *Block {
	if b == nil {
		return nil
	}
	return b.swept
}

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
	for b.Is(markup.Section) {
		b = b.Around
	}
	return b
}

// Holes returns the blocks that lie within b and are no part of its text: a statement's proofs.
func (b *Block) Holes() []*Block { return cmp.Or(b.H1, b).holes() }

func (b *Block) holes() []*Block {
	if !b.IsStatement() {
		return nil
	}
	return b.Outermost(func(inner *Block) bool { return inner.Kind == markup.Proof })
}

// Outermost returns the outermost blocks within b that match, in order.
func (b *Block) Outermost(match func(*Block) bool) (list []*Block) {
	for _, inner := range b.Inner {
		if match(inner) {
			list = append(list, inner)
		} else {
			list = append(list, inner.Outermost(match)...)
		}
	}
	return list
}
