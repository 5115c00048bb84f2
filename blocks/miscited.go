package blocks

import (
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// CitationWarnings returns a warning for each link that reads like a citation and is none, for each
// attribute that names no block, and for each copy that has drifted. Their files are pages.
func (x *Index) CitationWarnings() (list diag.List) {
	for _, p := range x.pages {
		for _, l := range p.Links {
			if x.shouldCite(p, l) {
				list = append(list, diag.Warnf("the link %q leads to %s, and not to one statement, so an edit there marks no note here", p.wordsOf(l), address(l)).
					At(p.Path, p.export(l).Line).Fixf(`link to the statement's id, or add data-cg-uses="KEY" to the block`))
			}
		}
		for _, b := range p.Blocks {
			for _, d := range x.blockWarnings(b) {
				list = append(list, d.At(p.Path, b.Line))
			}
		}
	}
	return list
}

func (x *Index) blockWarnings(b *Block) (list diag.List) {
	unknown := func(attribute, name string) {
		if name != "" && x.statedBlock(b, name) == nil {
			list = append(list, diag.Warnf("%s names %s, which is no block", attribute, name).Fixf("%s", x.suggestion(name)))
		}
	}
	for _, name := range b.StatedUses {
		unknown("data-cg-uses", name)
	}
	unknown("data-cg-same-as", b.StatedSameAs)
	if b.Differs {
		list = append(list, diag.Warnf("this copy of %s does not say what %s says, so it shows none of its notes", plainName(b.Name), x.Home(b).Href()).
			Fixf("bring it up to date, or if it is another statement, add data-cg-same-as=%q", b.Key))
	}
	return list
}

// shouldCite reports whether a link that leads to a page or a section stands in a list of "uses",
// or in a statement or proof with a text such as "Lemma 3". A link that leads nowhere is Dangling.
func (x *Index) shouldCite(p *Page, l Hyperlink) bool {
	inMathematics := l.Block >= 0 && !p.Blocks[l.Block].IsSection()
	if l.List == Backlinks || l.List == NoList && !inMathematics {
		return false
	}
	to, _ := x.Target(l.Path, l.ID)
	if to == nil || to == p && l.ID == "" || to.Unread || l.ID != "" && !to.HasAnchor(l.ID) || to.Facts.Equation(l.ID) != nil || x.linked(p, l) != nil {
		return false
	}
	text := p.wordsOf(l)
	return l.List == UsesList || markup.NameIn(text) != "" || siteLabel.MatchString(text) && text == x.titles[to.Path].label && len(to.statements()) > 0
}

func address(l Hyperlink) string {
	if l.ID == "" {
		return l.Path
	}
	return l.Path + "#" + l.ID
}
