package blocks

import (
	"slices"
	"strings"
)

// A Link is a link from one place in the site to another.
type Link struct {
	Page string
	Line int
	From *Block // the innermost block that holds it, or nil

	ToPath, ToID string // as the link has them; ToPath is relative to the site's root
}

// Target returns the page that a link leads to, and the innermost block that holds its id. For a
// link with no id that is the page's own main statement. Either may be nil.
func (x *Index) Target(toPath, toID string) (*Page, *Block) {
	p, toID := x.resolve(toPath, toID)
	switch {
	case p == nil:
		return nil, nil
	case toID == "":
		return p, x.main[p]
	default:
		return p, p.holder(toID)
	}
}

func (p *Page) findAnchor(id string) (int, bool) {
	return slices.BinarySearchFunc(p.Anchors, id, func(a Anchor, id string) int { return strings.Compare(a.ID, id) })
}

func (p *Page) holder(id string) *Block {
	if i, ok := p.findAnchor(id); ok && p.Anchors[i].Block >= 0 {
		return p.Blocks[p.Anchors[i].Block]
	}
	return nil
}

func (p *Page) export(l Hyperlink) Link {
	out := Link{Page: p.Path, Line: l.Line, ToPath: l.Path, ToID: l.ID}
	if p.Drawing != "" {
		out.Line = 0 // a line of the drawing is none of the file's
	}
	if l.Block >= 0 {
		out.From = p.Blocks[l.Block]
	}
	return out
}

// Links returns the links in a block, also those to sections and whole pages, in order.
// Those of a section are the ones outside the blocks in it.
func (t *pageTable) Links(b *Block) (links []Link) {
	for _, l := range t.linksIn(b) {
		links = append(links, t.byPath[b.Page].export(l))
	}
	return links
}

func (t *pageTable) linksIn(b *Block) []Hyperlink {
	p := t.byPath[b.Page]
	links := slices.Clone(t.ownLinks(b))
	for _, inner := range p.within(b) {
		if p.Holds(b, inner) {
			links = append(links, t.ownLinks(inner)...)
		}
	}
	slices.SortStableFunc(links, func(a, b Hyperlink) int { return a.Span.Start - b.Span.Start })
	return links
}

// ownLinks returns the links for which b is the innermost block.
func (t *pageTable) ownLinks(b *Block) []Hyperlink { return t.links[t.byPath[b.Page]]()[b.Position] }

func (p *Page) linksByBlock() [][]Hyperlink {
	byBlock := make([][]Hyperlink, len(p.Blocks))
	for _, l := range p.Links {
		if l.Block >= 0 {
			byBlock[l.Block] = append(byBlock[l.Block], l)
		}
	}
	return byBlock
}

// Dangling returns the links to an id that its page lacks, and those to an id on a page
// that the index lacks, which may yet be a file of the site.
func (x *Index) Dangling() (links []Link) {
	for _, p := range x.pages {
		for _, l := range p.Links {
			// Browsers, text fragments, routers and MathJax give these a meaning.
			if l.ID == "" || l.ID == "top" || strings.ContainsRune(":!/", rune(l.ID[0])) || strings.HasPrefix(l.ID, "mjx-") {
				continue
			}
			if to, _ := x.Target(l.Path, ""); to != nil {
				if _, ok := to.findAnchor(l.ID); ok || to.Signs.Shell || x.linked(p, l) != nil {
					continue
				}
			}
			links = append(links, p.export(l))
		}
	}
	return links
}
