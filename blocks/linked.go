package blocks

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// CitedByLink returns the block that a link on a page cites, at its home, or nil.
func (x *Index) CitedByLink(from *Page, l Hyperlink) *Block {
	if target := x.linked(from, l); target != nil && l.List != Backlinks {
		return x.Home(target)
	}
	return nil
}

// linked returns the block that a link names, or nil.
func (x *Index) linked(from *Page, l Hyperlink) *Block {
	if b := x.linkedMathematics(from, l); b != nil || l.List != UsesList {
		return b
	}
	return x.listedSection(from, l)
}

// listedSection returns the section that a link names by its id or its heading, if that is all prose.
// An author who lists it under "uses" has stated something there. One with blocks in it is a chapter.
func (x *Index) listedSection(from *Page, l Hyperlink) *Block {
	p, id := x.resolve(l.Path, l.ID)
	if p == nil || p == from && id == "" {
		return nil
	}
	section := p.holder(id)
	if id == "" {
		section = p.sectionHeaded(from.wordsOf(l))
	}
	if section == nil || section.ID != id && id != "" || slices.ContainsFunc(p.within(section), func(b *Block) bool { return !b.IsSection() }) {
		return nil
	}
	return section
}

// sectionHeaded returns the one section whose heading is a text, or the page's own block if that has it for its title, or nil.
func (p *Page) sectionHeaded(text string) *Block {
	var found []*Block
	for _, b := range p.Blocks {
		if b.IsSection() && text != "" && strings.EqualFold(b.Title, text) {
			found = append(found, b)
		}
	}
	if len(found) > 1 && found[0].Kind == WholePage {
		found = found[1:]
	}
	return sole(found)
}

// linkedMathematics returns the statement, proof or step that a link names, or nil.
func (x *Index) linkedMathematics(from *Page, l Hyperlink) *Block {
	p, id := x.resolve(l.Path, l.ID)
	if p == nil {
		return nil
	}
	if id != "" {
		_, hasID := p.findAnchor(id)
		switch target := p.holder(id); {
		case !hasID:
			return x.onGraph(p, id)
		case target == nil, !target.IsSection():
			return target
		case target.Title != p.Heading: // A link to the page's own heading is one to the page.
			return x.namedBy(from.wordsOf(l), p, target.Span)
		}
	}
	if p == from {
		return nil
	}
	text := from.wordsOf(l)
	return cmp.Or(x.namedBy(text, p, Span{End: len(p.Text)}), x.About(p), x.onGraph(p, text))
}

// wordsOf returns the text of a link on the page.
func (p *Page) wordsOf(l Hyperlink) string {
	if l.Span.End > len(p.Text) {
		return ""
	}
	return strings.Trim(p.Text[l.Span.Start:l.Span.End], "*` \n")
}

// namedBy returns the one statement in a stretch of a page that a link's text names, as "Lemma 3" or by its label, or nil.
func (x *Index) namedBy(text string, p *Page, within Span) *Block {
	label := markup.NameIn(text)
	if label == "" && !siteLabel.MatchString(text) {
		return nil
	}
	table := x.labels()
	found := distinct(slices.Concat(table.printed[p](label), table.printed[p](text)))
	return sole(slices.DeleteFunc(found, func(b *Block) bool { return b.Span.Start < within.Start || b.Span.Start >= within.End }))
}

// onGraph returns the one statement of a page's workspace that has a label, or nil. A link to a graph
// has the label of a node as its fragment or its text. A page without a script is no graph.
func (x *Index) onGraph(p *Page, label string) *Block {
	if !p.Signs.Scripts {
		return nil
	}
	return x.labelledIn(p.Workspace, label)
}

// labelledIn returns the one statement of a workspace for which the site prints a label, or nil.
func (x *Index) labelledIn(workspace, label string) *Block {
	return sole(x.labels().homes[workspace+"/"+label])
}

// A labelTable has the statements of a site by what links call them.
type labelTable struct {
	homes   map[string][]*Block                   // by workspace and label
	printed map[*Page]func(label string) []*Block // those of each page, also by their id and as "lemma 3"
}

func newLabelTable(x *Index) labelTable {
	table := labelTable{map[string][]*Block{}, make(map[*Page]func(string) []*Block, len(x.pages))}
	for _, p := range x.pages {
		printed := sync.OnceValue(p.statementsByLabel)
		table.printed[p] = func(label string) []*Block { return printed()[label] }
		add := func(label string, b *Block) {
			key := p.Workspace + "/" + label
			table.homes[key] = append(table.homes[key], x.Home(b))
		}
		if about := x.About(p); about != nil && about.Page == p.Path && x.titles[p.Path].label != "" {
			add(x.titles[p.Path].label, about)
		}
		for _, b := range p.Blocks {
			for _, label := range b.SiteLabels {
				if b.IsStatement() {
					add(label, b)
				}
			}
		}
	}
	for key, list := range table.homes {
		table.homes[key] = distinct(list)
	}
	return table
}

func (p *Page) statementsByLabel() map[string][]*Block {
	all := map[string][]*Block{}
	for _, b := range p.Blocks {
		if !b.IsStatement() {
			continue
		}
		for _, label := range append([]string{markup.NameIn(b.Title), b.ID}, b.SiteLabels...) {
			all[label] = append(all[label], b)
		}
	}
	delete(all, "")
	return all
}

// distinct removes all but the first of each block from a list.
func distinct(list []*Block) []*Block {
	seen := make(map[*Block]bool, len(list))
	return slices.DeleteFunc(list, func(b *Block) bool {
		repeated := seen[b]
		seen[b] = true
		return repeated
	})
}

// statedUse returns the block that a word in b's data-cg-uses names, or nil. The site's own label will do for a key.
func (x *Index) statedUse(b *Block, name string) *Block {
	if found := x.statedBlock(b, name); found != nil {
		return found
	}
	return x.labelledIn(x.byPath[b.Page].Workspace, name)
}

// statedBlock returns the block that one of b's attributes names: by its key, with or without the
// workspace, or by an id on the same page. It returns nil if there is none.
func (k *KeyTable) statedBlock(b *Block, name string) *Block {
	p := k.byPath[b.Page]
	if found := cmp.Or(k.Block(k.Alias(name)), k.Block(k.Alias(p.Workspace+"/"+name)), k.Block(p.Scope+"/"+name)); found != nil {
		return found
	}
	return k.withID(p.Workspace + "/" + name)
}
