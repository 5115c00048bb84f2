package blocks

import (
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// CitationWarnings returns a warning for each link that reads like a citation and is none, for each
// attribute that names no block, and for each statement with copies that have drifted. Their files are pages.
func (x *Index) CitationWarnings() diag.List {
	c := &citationCheck{citer: citer{x}}
	for _, p := range x.pages {
		for _, l := range p.Links {
			c.checkLink(p, l)
		}
		for _, b := range p.Blocks {
			c.checkAttributes(b)
			c.checkCopies(b)
		}
	}
	return c.warnings
}

type citationCheck struct {
	citer
	warnings diag.List
	unknown  int // how many attributes so far have named no block
}

func (c *citationCheck) checkLink(p *Page, l Hyperlink) {
	if c.shouldCite(p, l) {
		d := diag.Warnf("the link %q leads to %s, and not to one statement, so an edit there marks no note here", p.wordsOf(l), address(l))
		c.warnings = append(c.warnings, d.At(p.Path, p.export(l).Line).Fixf(`link to the statement's id, or add data-cg-uses="KEY" to the block`))
	}
}

func (c *citationCheck) checkAttributes(b *Block) {
	for _, name := range b.StatedUses {
		if c.statedUse(b, name) == nil {
			c.warnOfUnknown(b, "data-cg-uses", name)
		}
	}
	if b.StatedSameAs != "" && c.statedBlock(b, b.StatedSameAs) == nil {
		c.warnOfUnknown(b, "data-cg-same-as", b.StatedSameAs)
	}
}

func (c *citationCheck) warnOfUnknown(b *Block, attribute, name string) {
	const mostSuggestions = 10 // Each takes a pass over the site, and a generator that errs does so on every page.
	c.unknown++
	fix := listsTheKeys
	if c.unknown <= mostSuggestions {
		fix = c.directory().suggestion(name)
	}
	c.warnings = append(c.warnings, diag.Warnf("%s names %s, which is no block", attribute, name).At(b.Page, b.Line).Fixf("%s", fix))
}

// checkCopies warns once of all the copies of a home that have drifted, at the first of them.
func (c *citationCheck) checkCopies(home *Block) {
	var drifted []*Block
	for _, b := range c.copies[home] {
		if b.Differs {
			drifted = append(drifted, b)
		}
	}
	if len(drifted) == 0 {
		return
	}
	first := drifted[0]
	d := diag.Warnf("this copy of %s does not say what %s says, so it shows none of its notes", plainName(home.Name), home.Href())
	if len(drifted) > 1 {
		d = diag.Warnf("%d copies of %s, of which this is the first, do not say what %s says, so they show none of its notes", len(drifted), plainName(home.Name), home.Href())
	}
	drift := grouping{Index: c.Index}.drift(first, home)
	c.warnings = append(c.warnings, d.At(first.Page, first.Line).Fixf("%s. Bring it up to date, or if it is another statement, add data-cg-same-as=%q", drift, first.Key))
}

// shouldCite reports whether a link that leads to a page or a section stands in a statement's list of "uses",
// or in a statement or proof with a text such as "Lemma 3". A link that leads nowhere is Dangling.
func (c *citationCheck) shouldCite(p *Page, l Hyperlink) bool {
	inMathematics := l.Block >= 0 && !p.Blocks[l.Block].IsSection()
	if l.List == Backlinks || !inMathematics && c.ownerOfList(p, l) == nil {
		return false
	}
	to, _ := c.Target(l.Path, l.ID)
	if to == nil || to == p && l.ID == "" || to.Unread || l.ID != "" && !to.HasAnchor(l.ID) || to.Facts.Equation(l.ID) != nil || c.linked(p, l) != nil {
		return false
	}
	text := p.wordsOf(l)
	return l.List == UsesList || markup.NameIn(text) != "" || siteLabel.MatchString(text) && text == c.titles[to.Path].label && len(to.statements()) > 0
}

func address(l Hyperlink) string {
	if l.ID == "" {
		return l.Path
	}
	return l.Path + "#" + l.ID
}
