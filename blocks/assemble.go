package blocks

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/locate"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/prose"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// An assembly turns the outline of a page into its Page.
type assembly struct {
	*Scanner
	outline  *outline.Page
	page     *Page
	drawing  drawing
	readable *prose.Page

	found     []*outline.Block // what each of page.Blocks was made from
	positions []int            // in page.Blocks, by the index of an outline's block; -1 if it has no key
}

func (s *Scanner) assemble(o *outline.Page) *assembly {
	page := &Page{Path: o.Doc.Path, Workspace: s.rules.Name, Scope: s.scope(o.Doc.Path), NoTerms: s.rules.NoTerms, Scanned: true}
	a := &assembly{Scanner: s, outline: o, page: page, positions: make([]int, len(o.Blocks))}
	a.drawing = s.signsOfDrawing(o)
	a.readable = prose.Read(o.Doc, o.Text)
	page.Text = a.readable.Text
	a.readMetadata()
	for _, found := range o.Blocks {
		a.admit(found)
	}
	a.giveKeys()
	for i, at := range locate.Blocks(o, a.found, a.drawing.route == "") {
		page.Blocks[i].Locator = Locator{at, a.found[i].More}
		a.relate(page.Blocks[i], a.found[i])
		a.seal(page.Blocks[i], a.found[i])
	}
	a.collectAnchors()
	a.collectLinks()
	page.Facts, page.Mentions = depend.Read(o, a.holder)
	for i := range o.Doc.Nodes {
		if n := &o.Doc.Nodes[i]; depend.IsSetOff(n) && !o.Text.Reading(n).InTitle {
			page.SetOff = append(page.SetOff, a.readable.Span(n.Pos, n.End))
		}
	}
	a.sealPage()
	page.Warnings = o.Doc.Warnings
	page.Warnings.Sort()
	return a
}

// block returns the Block that was made from one of the outline's, or nil.
func (a *assembly) block(found *outline.Block) *Block {
	if found == nil || a.positions[found.Index] < 0 {
		return nil
	}
	return a.page.Blocks[a.positions[found.Index]]
}

func (a *assembly) hasKey(found *outline.Block) bool { return a.block(found) != nil }

// nearest returns the position of the nearest block with a key, from one of the outline's outwards, or -1.
func (a *assembly) nearest(found *outline.Block) int {
	for ; found != nil; found = found.Around {
		if a.hasKey(found) {
			return a.positions[found.Index]
		}
	}
	return -1
}

// holder returns the position of the innermost block that holds a node, or -1.
func (a *assembly) holder(n *dom.Node) int { return a.nearest(a.outline.Innermost(n)) }

// admit makes a Block of what the outline found, unless that is a section that can have no key.
func (a *assembly) admit(found *outline.Block) {
	a.positions[found.Index] = -1
	doc, line := a.outline.Doc, found.Node.Line
	switch {
	case found.Naming == outline.Unnamed:
		if first, repeated := a.outline.WithID(found.ID); repeated {
			doc.Warn(line, diag.Warnf("this section has the id %q, which line %d has too, so it gets no chip", found.ID, first.Line).Fixf("give it an id of its own"))
		}
		return
	case a.takeAsMount(found):
		return
	case found.LacksStatement():
		doc.Warn(line, diag.Warnf("this proof has no statement before it in its section").
			Fixf(`name the statement in its heading, as in "Proof of Theorem 2", with a link`))
	}
	b := &Block{ID: found.ID, Page: doc.Path, Line: line, Kind: found.Kind, Title: found.Title, YieldsKey: found.H1 == nil}
	b.Position, b.Span = len(a.page.Blocks), a.readable.Span(found.Node.Pos, found.End)
	a.positions[found.Index] = len(a.page.Blocks)
	a.page.Blocks, a.found = append(a.page.Blocks, b), append(a.found, found)
}

// relate ties a block to the blocks before it.
func (a *assembly) relate(b *Block, found *outline.Block) {
	b.Anchor = cmp.Or(b.Anchor, a.anchorOf(b, found))
	b.Statement, b.Around = a.keyOf(found.Statement), a.nearest(found.Around)
	b.Parent = b.Around
	if b.Around >= 0 && a.page.Blocks[b.Around].IsSection() {
		b.Parent = a.page.Blocks[b.Around].Parent
	}
	b.Solution = b.Kind == "solution"
}

func (a *assembly) keyOf(found *outline.Block) string {
	if b := a.block(found); b != nil {
		return b.Key
	}
	return ""
}

// anchorOf returns the id that leads to a block, or the name that the script gives a proof, or else the anchor of the block around it.
func (a *assembly) anchorOf(b *Block, found *outline.Block) string {
	first, repeated := a.outline.WithID(found.ID)
	everyProofs := found.ID == Proof && repeated
	switch around := a.nearest(found.Around); {
	case found.ID != "" && found.Kind != Proof, first != nil && first == found.IDNode && !everyProofs:
		return found.ID
	case a.hasKey(found.Statement):
		return scriptAnchor(b)
	case around >= 0:
		return a.page.Blocks[around].Anchor
	}
	return ""
}

// seal works out a block's hashes.
func (a *assembly) seal(b *Block, found *outline.Block) {
	text := a.outline.Text
	holes := spansOf(found.Holes(), canonSpan)
	b.Hash = text.Hash(a.outline.Hashed(found)...)
	if b.Kind == Section {
		b.OwnHash = text.Hash(found.Text.Without(spansOf(found.Outermost(a.hasKey), canonSpan))...)
	}
	stated := found.Text
	if len(holes) > 0 && holes[0].End == stated.End {
		stated.End = holes[0].Start
	}
	b.Stock = text.IsStock(stated)
}

func canonSpan(b *outline.Block) canon.Span { return b.Text }

func spansOf(list []*outline.Block, span func(*outline.Block) canon.Span) (spans []canon.Span) {
	for _, b := range list {
		spans = append(spans, span(b))
	}
	return spans
}

func (a *assembly) collectAnchors() {
	p, ids := a.page, a.outline.IDs()
	p.Anchors = make([]Anchor, 0, len(ids))
	for i, n := range ids {
		if i == 0 || ids[i-1].ID != n.ID {
			p.Anchors = append(p.Anchors, Anchor{n.ID, a.holder(n)})
		}
	}
	for position, found := range a.found {
		if first, _ := a.outline.WithID(found.ID); first != nil && first == found.IDNode { // an anchor before the block belongs to it
			i, _ := p.findAnchor(found.ID)
			p.Anchors[i].Block = position
		}
	}
	written := len(p.Anchors)
	for position, b := range p.Blocks {
		if b.Anchor == scriptAnchor(b) {
			p.Anchors = append(p.Anchors, Anchor{b.Anchor, position})
		}
	}
	if len(p.Anchors) > written {
		slices.SortStableFunc(p.Anchors, func(a, b Anchor) int { return strings.Compare(a.ID, b.ID) })
	}
}

func (a *assembly) collectLinks() {
	links := make([]Hyperlink, 0, len(a.outline.Links))
	for _, l := range a.outline.Links {
		if l.ID != "" || a.outline.Innermost(l.Node) != nil { // a menu's link to a page can neither cite nor dangle
			links = append(links, Hyperlink{Path: l.Path, ID: l.ID, Line: l.Node.Line, Block: a.holder(l.Node), Span: a.readable.Span(l.Node.Pos, l.Node.End)})
		}
	}
	a.page.Links = links
}

// readMetadata reads the page's title and its stated rev.
func (a *assembly) readMetadata() {
	doc := a.outline.Doc
	for i := range doc.Nodes {
		switch n := &doc.Nodes[i]; {
		case !n.Is(atom.Title, atom.Meta), n.Namespace != "", !a.outline.Text.Reading(n).Visited:
		case n.DataAtom == atom.Title:
			a.page.Title = cmp.Or(a.page.Title, strings.Join(strings.Fields(n.Opening()), " "))
		case strings.EqualFold(n.Get("name"), "cg-rev"):
			rev := strings.TrimSpace(n.Get("content"))
			if a.page.StatedRev = Day(rev); a.page.StatedRev == "" {
				doc.Warn(n.Line, diag.Warnf("cg-rev is %q, which is no date, so it is ignored", rev).Fixf("write it as 2026-10-16"))
			}
		}
	}
}
