package blocks

import (
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/facts"
)

// What a page defines beside its blocks, and what those name.
type (
	// A Mention is something that a block names or defines.
	Mention = facts.Mention
	// A Display is a formula to which a link or an \eqref can refer.
	Display = facts.Equation
	// A Preamble is a place that may define macros for a page.
	Preamble = facts.Preamble
)

// The kinds of Mention.
const (
	MentionsCommands = facts.Commands
	MentionsEquation = facts.Reference
	MentionsFigure   = facts.Figure
	MentionsPicture  = facts.Picture
	MentionsTerm     = facts.Term
)

// TitleName returns the name in a title such as "Definition 2 (Thick set)", or "".
func TitleName(title string) string { return facts.TitleName(title) }

// Checks returns the names of the checks that a block asks for, sorted.
func (t *pageTable) Checks(b *Block) (names []string) {
	for _, m := range t.Page(b.Page).Mentions {
		if m.Kind == facts.Check && m.Block == b.Position {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasChecks reports whether a block of the page asks for a check.
func (p *Page) HasChecks() bool {
	return slices.ContainsFunc(p.Mentions, func(m Mention) bool { return m.Kind == facts.Check })
}

// Scripts returns the scripts of the site that the pages load, from the site's root and sorted.
func (t *pageTable) Scripts() []string {
	scripts := map[string]bool{}
	for _, p := range t.pages {
		for _, preamble := range p.Facts.Preambles {
			scripts[preamble.Script] = true
		}
	}
	delete(scripts, "")
	return slices.Sorted(maps.Keys(scripts))
}
