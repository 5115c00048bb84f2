package depend

import "github.com/cwlin4916/collaborative-generation/blocks"

// WaitsFor returns an unread page on which a block lies, or to which it or anything that it rests
// on links. It returns "" if there is none.
func (g *Graph) WaitsFor(b *blocks.Block) (page string) {
	switch {
	case len(g.Unread()) == 0:
		return ""
	case !g.IsRead(b.Page):
		return b.Page
	}
	return g.waiting()[b]
}

// findWaiting returns the page that each block waits for.
func (g *Graph) findWaiting() map[*blocks.Block]string {
	waiting := map[*blocks.Block]string{}
	var queue []*blocks.Block
	add := func(page string, list ...*blocks.Block) {
		for _, b := range list {
			if waiting[b] == "" {
				waiting[b] = page
				queue = append(queue, b)
			}
		}
	}
	for _, p := range g.Pages() {
		if p.Unread {
			add(p.Path, p.Blocks...)
		}
		for _, l := range p.Links {
			if to, _ := g.Target(l.Path, ""); to != nil && to.Unread && l.List != blocks.Backlinks {
				add(to.Path, g.linkHolders(p, l)...)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		add(waiting[queue[i]], g.citers()[queue[i]]...)
	}
	return waiting
}

// linkHolders returns the blocks for which a link may count: those that it lies in, and for a list
// of "uses" outside any statement, the statement that the page is about.
func (g *Graph) linkHolders(p *blocks.Page, l blocks.Hyperlink) (list []*blocks.Block) {
	for i := l.Block; i >= 0; i = p.Blocks[i].Parent {
		list = append(list, p.Blocks[i])
	}
	if about := g.About(p); about != nil && l.List == blocks.UsesList {
		list = append(list, about)
	}
	return list
}
