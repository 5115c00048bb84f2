package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A nesting turns the starts of a page into its blocks.
type nesting struct {
	*Page
	open   []*Block // the page first
	prover prover
}

func (p *Page) nest(starts []*Block, folds []*dom.Node) {
	page := &Block{Kind: markup.Page, Node: p.Root(), End: len(p.Nodes), sign: bySection}
	p.Blocks = append(make([]*Block, 0, len(starts)+1), page)
	s := nesting{Page: p, open: []*Block{page}}
	for i, b := range starts {
		for ; len(folds) > 0 && folds[0].Pos <= b.Node.Pos; folds = folds[1:] {
			s.unfold(folds[0])
		}
		s.closeBefore(b.Node.Pos)
		if p.IsText(b.Node) {
			s.place(b, starts[i+1:])
		}
	}
	for _, fold := range folds {
		s.unfold(fold)
	}
	s.closeBefore(len(p.Nodes))
	p.fitPage(page)
}

func (s *nesting) top() *Block { return s.open[len(s.open)-1] }

// closeBefore ends the open blocks that end before a position.
func (s *nesting) closeBefore(position int) {
	for len(s.open) > 1 && s.top().End <= position {
		s.prover.close(s.top())
		s.open = s.open[:len(s.open)-1]
	}
}

// unfold leaves a hidden element in the text if a reader can unfold it: it is a proof, or a part of a block.
func (s *nesting) unfold(n *dom.Node) {
	s.closeBefore(n.Pos)
	isProof := s.Box(n) != nil && s.Box(n).Kind == markup.Proof && s.prover.last != nil
	if !isProof && s.top().OutsideSections() == nil {
		s.Hide(n)
	}
}

// place gives a start its place in the outline, unless it turns out to be no block.
func (s *nesting) place(b *Block, later []*Block) {
	b.Around = s.top()
	if !startsIn(b, b.Around.OutsideSections()) {
		return
	}
	if s.isHiddenCopy(b) {
		s.Hide(b.Node)
		return
	}
	b.End = s.reach(b, later)
	if !s.settleKind(b, later) {
		return
	}
	if s.repeats(b) {
		s.absorb(b)
		return
	}
	s.prover.open(b)
	if b.runIn {
		b.titleOnly = s.isOnlyTitle(b)
		b.End = min(s.extent(b, later), b.Around.End)
	}
	provesSure := b.Kind == markup.Proof && b.certain && b.Statement != nil && b.Statement.Sure
	if !b.Sure && !provesSure && !b.IsSection() && !b.allTitle && !s.hasBody(b) || s.isIndex(b) {
		s.prover.last = b.lastBefore
		return
	}
	for around := b.Around; around.End < b.End; around = around.Around {
		around.End = b.End // A paragraph that ends within a box takes in the rest of it.
	}
	b.Around.Inner = append(b.Around.Inner, b)
	b.Index = len(s.Blocks)
	s.open = append(s.open, b)
	s.Blocks = append(s.Blocks, b)
}

// startsIn reports whether a start is one within a block, which is nil outside all statements and proofs.
func startsIn(start, around *Block) bool {
	switch start.sign {
	case byItem:
		return around.Is(markup.Proof)
	case byTerm:
		return around == nil
	case byID:
		return around == nil || !namesPart(start.Node.ID, around)
	}
	return true
}

// isHiddenCopy reports whether a statement in a folded part repeats the open one, or the last.
func (s *nesting) isHiddenCopy(b *Block) bool {
	if s.Visibility(b.Node) != markup.Folded || !b.IsStatement() || b.sign != byBox && !markup.IsStatementID(b.Node.ID) {
		return false
	}
	hasID := func(other *Block) bool { return other != nil && other.ID == b.Node.ID }
	return b.Node.ID == "" && b.certain || b.Node.ID != "" && (hasID(s.prover.last) || hasID(b.Around.OutsideSections()))
}

// settleKind gives a block the kind that the blocks around it show it to have.
// It reports false if the block is only the wrapping of another.
func (s *nesting) settleKind(b *Block, later []*Block) bool {
	last := s.prover.last
	if b.proofByBox && last != nil && last.Sure {
		b.Kind = markup.Proof
	}
	kind := b.Kind
	if b.sign == bySection && b.Head != nil {
		kind = kindOfHeading(s.TitleOf(b.Head))
	}
	twin := len(later) > 0 && later[0].Node.Pos < b.End && later[0].Kind == kind
	switch {
	case kind == "":
	case b.sign == bySection && kind == markup.Proof && last != nil && last.certain && s.isAuthorsProof(b):
		b.Kind = kind
		b.sign = byTitle
		b.certain = true
		b.Sure = true
	case b.sign == bySection && twin:
	case twin && !b.Sure && b.Node.Rank() > 0 && !b.certain:
		b.becomeSection()
	case s.headsBox(b, kind, later):
		b.OuterNaming = ByID
		if b.sign == bySection {
			b.OuterNaming = ByIDOnPage
		}
		b.becomeSection()
		b.OuterKind = kind
		b.OnlyHeads = twin && b.ID == ""
	case b.sign == bySection:
		b.Kind = kind
	case twin && !b.certain && later[0].Sure:
		return false
	}
	return true
}

func (b *Block) becomeSection() {
	b.Kind = markup.Section
	b.sign = bySection
	b.certain = false
	b.Sure = false
}

// isAuthorsProof reports whether a heading "Proof" has an id that no generator gave it as a section's.
func (p *Page) isAuthorsProof(b *Block) bool {
	return b.Head == b.Node && isSlug(b.ID, markup.Proof) && !p.isGeneratedSection(b.Node, b.Head) && !p.isBareWithPermalink(b.Head)
}

// headsBox reports whether a heading only announces a statement, as "1. Definition" does above "Definition 1".
func (s *nesting) headsBox(b *Block, kind string, later []*Block) bool {
	if b.sign == byMark || b.sign == byBox || b.Head == nil || b.Head.Rank() == 0 || !markup.IsStatement(kind) {
		return false
	}
	for _, inner := range later {
		if inner.Node.Pos >= b.End {
			break
		}
		if inner.Kind != kind || inner.Head == nil && inner.sign != byBox {
			continue
		}
		// Directly under a heading that the author has named, a box is the same statement.
		authors := markup.IsStatementID(b.ID) && !isSlug(b.ID, s.opening(b.Head))
		return !authors || s.saysBetween(b.Head.End, inner.Node.Pos)
	}
	return false
}

// repeats reports whether b is the block around it over again: it has that one's title,
// is a box in its box, or is the body under a title that folds it.
func (s *nesting) repeats(b *Block) bool {
	around := b.Around
	if around.IsSection() || b.IsSection() || b.PinnedKey() != "" || markup.IsStep(b.Kind) && b.Kind != around.Kind {
		return false
	}
	if b.Sure && b.Node.ID != "" && around.ID != "" && around.IDNode != b.Node {
		return false
	}
	start := around.Node.Pos
	if around.Head != nil {
		if b.Head != nil && overlap(b.Head, around.Head) {
			return true
		}
		start = around.Head.End
	}
	statements := b.IsStatement() && around.IsStatement()
	coincide := statements && !s.saysBetween(around.Node.Pos, b.Node.Pos)
	underTitle := !s.saysBetween(start, b.Node.Pos) && (b.Kind == around.Kind || statements && s.retitles(b))
	return coincide || underTitle && (!b.Sure || b.Node.ID == "" || around.ID == "")
}

// retitles reports whether b is the real title of a box that a theme has only headed with a kind.
func (s *nesting) retitles(b *Block) bool {
	around := b.Around
	if around.sign != byBox || !around.IsStatement() || around.Head == nil || !b.runIn || b.Head == nil || b.Kind == markup.Solution {
		return false
	}
	return isOneWord(s.TitleOf(around.Head))
}

// absorb takes b for a part of the block around it, and hands on its title and its id.
func (s *nesting) absorb(b *Block) {
	around := b.Around
	switch {
	case b.Head == nil, b.Head.IsText():
	case around.Head == nil:
		around.Head = b.Head
	case !overlap(b.Head, around.Head) && s.retitles(b):
		around.Head, around.retitled = b.Head, true
		if b.Kind != around.Kind {
			around.OuterKind = around.Kind
			around.Kind = b.Kind
		}
	}
	if around.ID == "" && b.ID != "" {
		around.setID(b.IDNode)
		around.Sure = around.certain || b.Sure
	}
}

// hasBody reports whether a block has more than a kind and a number.
func (p *Page) hasBody(b *Block) bool {
	if b.sign == byMark || b.titleSays {
		return true
	}
	if b.Head == nil {
		return p.saysBetween(b.Node.Pos, b.End)
	}
	captioned := !b.runIn && p.saysBetween(b.Node.Pos, b.Head.Pos)
	return captioned || p.saysBetween(p.lastOfHead(b.Head).End, b.End) || b.sign == bySection && b.ID != ""
}

// isOnlyTitle reports whether a block's element has no text but its title and a name in brackets.
func (p *Page) isOnlyTitle(b *Block) bool {
	if b.Head == nil || b.Head.IsText() {
		return false
	}
	if !p.saysBetween(p.lastOfHead(b.Head).End, b.Node.End) {
		return true
	}
	rest, ok := strings.CutPrefix(p.opening(b.Node), p.opening(b.Head))
	name, rest := markup.CutName(rest)
	return ok && name != "" && strings.Trim(rest, ".: ") == ""
}

// isIndex reports whether what looks like a statement is an entry in a list of links, with more links under it.
func (p *Page) isIndex(b *Block) bool {
	if b.Sure || b.sign != byTitle || !b.IsStatement() || b.Head == nil || b.Head.IsText() {
		return false
	}
	listed := false
	for pos := b.Head.End; pos < b.End; pos++ {
		n := &p.Nodes[pos]
		listed = listed || n.DataAtom == atom.Li
		if n.DataAtom == atom.A {
			pos = n.End - 1
		} else if p.saysBetween(pos, pos+1) {
			return false
		}
	}
	return listed
}
