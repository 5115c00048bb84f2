package depend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// notation returns the equations, figures and macros in a block's text.
func (g *Graph) notation(b *blocks.Block) []*Thing {
	mentions := g.mentionsOf(b)
	if len(mentions) == 0 {
		return nil
	}
	return g.notations.Get(b, func() (list []*Thing) {
		p := g.Page(b.Page)
		var commands strings.Builder
		for _, m := range mentions {
			switch m.Kind {
			case blocks.MentionsCommands:
				commands.WriteString(m.Name)
			case blocks.MentionsFigure:
				list = append(list, g.figureThing(m))
			case blocks.MentionsEquation:
				if e := g.equation(p, m); e != nil {
					list = append(list, e)
				}
			}
		}
		if commands.Len() > 0 {
			list = append(list, g.macrosIn(g.scopeAt(p, b.Position), commands.String())...)
		}
		return distinct(list)
	})
}

func distinct[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(list, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// Figures returns the files of the site that a block shows, from the site's root.
func (g *Graph) Figures(b *blocks.Block) (paths []string) {
	for _, m := range g.mentionsOf(b) {
		if shown := m.Kind == blocks.MentionsFigure || m.Kind == blocks.MentionsPicture; shown && m.Path != "" {
			paths = append(paths, m.Path)
		}
	}
	return distinct(paths)
}

// mentionsOf returns all that a block's text mentions.
func (g *Graph) mentionsOf(b *blocks.Block) []blocks.Mention {
	p := g.Page(b.Page)
	if p == nil || b.Position >= len(p.Blocks) || p.Blocks[b.Position] != b {
		return nil
	}
	return g.mentions.Get(p, func() [][]blocks.Mention { return g.sortMentions(p) })[b.Position]
}

// sortMentions returns the mentions of each block of a page. One counts for each block whose text
// it is in, and a statement's text leaves out its proof.
func (g *Graph) sortMentions(p *blocks.Page) [][]blocks.Mention {
	byBlock := make([][]blocks.Mention, len(p.Blocks))
	for _, m := range slices.Concat(p.Mentions, g.equationLinks(p)) {
		inProof := false
		for i := m.Block; i >= 0; i = p.Blocks[i].Parent {
			if !inProof || !p.Blocks[i].IsStatement() {
				byBlock[i] = append(byBlock[i], m)
			}
			inProof = inProof || p.Blocks[i].Kind == blocks.Proof
		}
	}
	return byBlock
}

// equationLinks returns a page's links to equations, as mentions that name their page.
func (g *Graph) equationLinks(p *blocks.Page) (list []blocks.Mention) {
	for _, l := range p.Links {
		if l.ID == "" || l.List == blocks.Backlinks {
			continue
		}
		if to, _ := g.Target(l.Path, ""); to != nil && to.Facts.Equation(l.ID) != nil {
			list = append(list, blocks.Mention{Block: l.Block, Kind: blocks.MentionsEquation, Name: l.ID, Path: to.Path})
		}
	}
	return list
}

// equation returns the one that a reference on a page names, or nil.
func (g *Graph) equation(from *blocks.Page, m blocks.Mention) *Thing {
	p := cmp.Or(g.Page(m.Path), from)
	if p.Facts.Equation(m.Name) == nil {
		p = g.labelled()[from.Workspace+"/"+m.Name]
	}
	if p == nil || p.Facts.Equation(m.Name) == nil {
		return nil
	}
	return g.equationThing(p, p.Facts.Equation(m.Name))
}

// labelledPages returns the page of each equation, by workspace and label. It has nil for a label
// that several pages give to different equations.
func (g *Graph) labelledPages() map[string]*blocks.Page {
	pages := map[string]*blocks.Page{}
	for _, p := range g.Pages() {
		for _, e := range p.Facts.Equations {
			if e.Block >= 0 && p.Blocks[e.Block].SameAs != "" {
				continue
			}
			label := p.Workspace + "/" + e.Name
			if other, taken := pages[label]; !taken {
				pages[label] = p
			} else if other != nil && other != p && other.Facts.Equation(e.Name).Digest() != e.Digest() {
				pages[label] = nil
			}
		}
	}
	return pages
}
