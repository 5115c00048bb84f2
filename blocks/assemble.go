package blocks

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/facts"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/locate"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// An assembly turns the outline of a page and its text into its Page.
type assembly struct {
	*Scanner
	outline *outline.Page
	text    *text.Text
	page    *Page
	drawing drawing

	found     []*outline.Block // what each of page.Blocks was made from
	positions []int            // in page.Blocks, by the index of an outline's block; -1 if it has no key
}

func (s *Scanner) assemble(o *outline.Page) *assembly {
	t := text.Write(o)
	page := &Page{
		Path: o.Path, Workspace: s.rules.Name, Scope: s.scope(o.Path), NoTerms: s.rules.NoTerms,
		Text: t.Markdown, Volatile: t.Volatile, SetOff: t.SetOff, Breaks: t.Breaks,
	}
	a := &assembly{Scanner: s, outline: o, text: t, page: page, positions: make([]int, len(o.Blocks))}
	a.drawing = signsOfDrawing(o)
	a.readMetadata()
	for _, found := range o.Blocks {
		a.admit(found)
	}
	a.giveKeys()
	for i, at := range locate.Blocks(o, a.found, !s.drawn) {
		page.Blocks[i].Locator = Locator{at, a.found[i].More, a.found[i].All}
		a.relate(page.Blocks[i], a.found[i])
	}
	a.hash()
	a.collectAnchors()
	a.collectLinks()
	page.Facts, page.Mentions = facts.Read(o, a.holder)
	a.hashDefinitions()
	page.Warnings = o.Warnings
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

func (a *assembly) spanOf(found *outline.Block) Span {
	return a.text.Between(found.Node.Pos, found.End)
}

// admit makes a Block of what the outline found, unless that gets no key.
func (a *assembly) admit(found *outline.Block) {
	a.positions[found.Index] = -1
	switch {
	case found.Kind == WholePage && a.needsPageBlock(found):
		found.Naming = outline.ByTitle
		found.Title = cmp.Or(a.page.Heading, a.page.Title, "Page")
	case found.Naming == outline.Unnamed, a.takeAsMount(found):
		return
	case found.LacksStatement():
		a.outline.Warn(found.Node.Line, diag.Warnf("this proof has no statement before it in its section").
			Fixf(`name the statement in its heading, as in "Proof of Theorem 2", with a link`))
	}
	b := &Block{
		ID: found.ID, Page: a.page.Path, Line: found.Node.Line, Kind: found.Kind, Title: found.Title,
		Position: len(a.page.Blocks), Span: a.spanOf(found), TitleSpan: a.text.TitleOf(found),
		YieldsKey: !found.Sure && found.Naming != outline.ByPin && found.Kind != Section, Solution: found.Solution, SiteLabels: found.Labels,
		StatedUses: strings.Fields(found.Node.Get("data-cg-uses")), StatedSameAs: strings.TrimSpace(found.Node.Get("data-cg-same-as")),
	}
	a.positions[found.Index] = b.Position
	a.page.Blocks = append(a.page.Blocks, b)
	a.found = append(a.found, found)
}

// needsPageBlock reports whether the page says something outside all other blocks, or a script might.
func (a *assembly) needsPageBlock(page *outline.Block) bool {
	var holes []Span
	for _, inner := range a.outline.Blocks[1:] {
		if inner.Naming != outline.Unnamed {
			holes = append(holes, a.spanOf(inner))
		}
	}
	says := func(s Span) bool { return strings.TrimSpace(a.page.Text[s.Start:s.End]) != "" }
	return len(a.drawing.scripts) > 0 || matchesAny(a.rules.Dynamic, a.inWorkspace(a.page.Path)) || slices.ContainsFunc(a.spanOf(page).Without(holes), says)
}

// relate ties a block to the blocks before it.
func (a *assembly) relate(b *Block, found *outline.Block) {
	b.Anchor = cmp.Or(b.Anchor, a.anchorOf(b, found))
	b.Around = a.nearest(found.Around)
	b.Parent = b.Around
	if b.Around >= 0 && a.page.Blocks[b.Around].IsSection() {
		b.Parent = a.page.Blocks[b.Around].Parent
	}
	if statement := a.block(found.Statement); statement != nil {
		b.Statement = statement.Key
	}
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

// hash works out the hashes of the page and of its blocks.
func (a *assembly) hash() {
	p := a.page
	cuts := make([]int, 0, 4*len(p.Blocks)+2)
	for _, b := range p.Blocks {
		cuts = append(cuts, b.Span.Start, b.Span.End, b.TitleSpan.Start, b.TitleSpan.End)
	}
	canon := text.NewCanon(a.text, cuts)
	for _, b := range p.Blocks {
		spans := p.spans(b, noBlock)
		whole := canon.Of(spans...)
		b.Hash = text.Hash(whole)
		b.Stock = text.IsStock(whole)
		b.BodyHash = b.Hash
		if !b.TitleSpan.IsEmpty() {
			b.BodyHash = text.Hash(canon.Of(withoutTitle(spans, b)...))
		}
		if b.IsSection() {
			own := canon.Of(p.spans(b, anyBlock)...)
			b.OwnHash = text.Hash(own)
			if len(own) == 0 { // It would have the hash of the one block in it.
				b.Hash = Digest(b.Kind + b.Hash)
			}
		}
	}
	whole := canon.Of(Span{End: len(p.Text)})
	p.Hash = text.Hash(whole)
	a.readSigns(len(whole))
	if own := p.OwnBlock(); own != nil && p.Signs.Shell && !a.drawn { // Its mathematics is in its scripts.
		p.Hash = Digest(p.Hash + strings.Join(a.drawing.scripts, ""))
		own.Hash = p.Hash
		own.OwnHash = p.Hash
		own.BodyHash = p.Hash
	}
}

func (a *assembly) hashDefinitions() {
	p := a.page
	wording := []byte("term ")
	start := len(wording)
	for _, m := range p.Mentions {
		if b := p.Blocks[m.Block]; m.Kind == facts.Term && b.TermHash == "" {
			wording = text.AppendWording(wording[:start], p.bodyWithoutNumbering(b))
			b.TermHash = text.Hash(wording)
		}
	}
}

func (a *assembly) collectAnchors() {
	p := a.page
	ids := a.outline.IDs()
	p.Anchors = make([]Anchor, 0, len(ids))
	for i, n := range ids {
		if i == 0 || ids[i-1].ID != n.ID {
			p.Anchors = append(p.Anchors, Anchor{n.ID, a.holder(n)})
		}
	}
	for position, found := range a.found {
		if first, _ := a.outline.WithID(found.ID); first != nil && first == found.IDNode { // An anchor before the block belongs to it.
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
	lists := map[markup.Role]List{markup.Uses: UsesList, markup.Backlinks: Backlinks}
	for _, l := range a.outline.Links() {
		link := Hyperlink{Path: l.Path, ID: l.ID, Line: l.Node.Line, Block: a.holder(l.Node), Span: a.text.Words(l.Node), List: lists[l.List]}
		if l.InFormula {
			link.Span.End = link.Span.Start
		}
		a.page.Links = append(a.page.Links, link)
	}
}

// readMetadata reads the page's title, its heading and its stated rev.
func (a *assembly) readMetadata() {
	o := a.outline
	if o.Heading != nil && (o.Heading.Rank() == 1 || o.Innermost(o.Heading).IsSection()) {
		a.page.Heading = o.TitleOf(o.Heading)
	}
	for i := range o.Nodes {
		switch n := &o.Nodes[i]; {
		case !n.Is(atom.Title, atom.Meta), n.Namespace != "", o.Visibility(n) == markup.Unread:
		case n.DataAtom == atom.Title:
			a.page.Title = cmp.Or(a.page.Title, strings.Join(strings.Fields(n.AllText()), " "))
		case strings.EqualFold(n.Get("name"), "cg-rev"):
			rev := strings.TrimSpace(n.Get("content"))
			a.page.StatedRev = Day(rev)
			if a.page.StatedRev == "" {
				o.Warn(n.Line, diag.Warnf("cg-rev is %q, which is no date, so it is ignored", rev).Fixf("write it as 2026-10-16"))
			}
		}
	}
}
