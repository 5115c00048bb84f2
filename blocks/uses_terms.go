package blocks

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/terms"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

type (
	term     = terms.Entry[depend.Place]
	glossary map[string]*terms.Lexicon[depend.Place] // by workspace
)

// mostTerms keeps the pins of a note on a long block small.
const mostTerms = 16

func (x *Index) collectTerms() glossary {
	g := glossary{}
	for _, p := range x.pages {
		if g[p.Workspace] == nil {
			g[p.Workspace] = new(terms.Lexicon[depend.Place])
		}
		for _, m := range p.Mentions {
			if m.Kind == depend.Term {
				g[p.Workspace].Add(p.language(), m.Name, x.usage.order().Place(p.Path, m.Block))
			}
		}
	}
	return g
}

func (p *Page) language() terms.Language { return terms.LanguageOf(p.Facts.Language) }

func (x *Index) readingOrder() *depend.Order {
	next := make(map[string]string, len(x.pages))
	for _, p := range x.pages {
		next[p.Path] = ""
		if to, _ := x.Target(p.Facts.Next, ""); to != nil && p.Facts.Next != "" {
			next[p.Path] = to.Path
		}
	}
	return depend.NewOrder(next)
}

// termsOn returns the workspace's terms in a text that stands on a page.
func (x *Index) termsOn(p *Page, text func() string) []*term {
	lexicon := x.usage.glossary()[p.Workspace]
	if lexicon.IsEmpty() {
		return nil
	}
	return lexicon.In(p.language(), text())
}

func (x *Index) termsSaidIn(b *Block) []*term {
	return x.termsOn(x.byPath[b.Page], func() string { return x.OwnText(b) })
}

// term returns the workspace's term with a name, or nil.
func (x *Index) term(p *Page, name string) *term {
	return x.usage.glossary()[p.Workspace].Lookup(p.language(), name)
}

func (x *Index) placeOf(b *Block) depend.Place {
	_, position, _ := x.mentionsOf(b)
	return x.usage.order().Place(b.Page, position)
}

func (x *Index) blockAt(place depend.Place) *Block {
	return x.byPath[place.Page.Path].Blocks[place.Position]
}

// defines reports whether a block is a definition of a term. Either may be nil.
func (x *Index) defines(b *Block, t *term) bool {
	return b != nil && t != nil && slices.ContainsFunc(t.Defined, func(d depend.Place) bool { return d.Page.Path == b.Page && x.blockAt(d) == b })
}

// definition returns the one of a term that a reader would take at a place, or nil.
func (x *Index) definition(t *term, at depend.Place) *Block {
	if i := depend.Nearest(t.Defined, at); i >= 0 {
		return x.blockAt(t.Defined[i])
	}
	return nil
}

func termUse(name string, definition *Block) Use {
	return Use{Kind: Term, Name: name, Key: definition.Key, Title: cmp.Or(definition.Title, definitionOf(name)), Href: definition.Href()}
}

func definitionOf(term string) string { return "the definition of “" + term + "”" }

// termsOf returns the terms on whose definitions a block rests.
func (x *Index) termsOf(b *Block) []Use {
	return x.TermsAt(b, func() string { return x.OwnText(b) })
}

// OwnText is TextOf, but that of a section leaves out the blocks in it.
func (x *Index) OwnText(b *Block) string {
	if x.HasText(b) && b.IsSection() {
		return x.byPath[b.Page].OwnText(b)
	}
	return x.TextOf(b)
}

// TermsAt returns the terms on whose definitions a text would rest if it stood in a block's place.
func (x *Index) TermsAt(b *Block, text func() string) (list []Use) {
	p, at := x.byPath[b.Page], x.placeOf(b)
	if p.NoTerms || at.Position < 0 {
		return nil
	}
	text = sync.OnceValue(text)
	for _, t := range x.termsOn(p, text) {
		d := x.definition(t, at)
		if d == nil || t.Everyday || x.isPartOf(b, d) || x.isPartOf(d, b) || x.usage.common()[t] {
			continue
		}
		if !x.isMeant(t, b, d, text()) {
			continue
		}
		if list = append(list, termUse(t.Name, d)); len(list) == mostTerms {
			break
		}
	}
	return list
}

// isMeant reports whether a text uses a term in the sense of a definition. That is in doubt for one
// word from another page of a large site, if the word has other senses or other definitions, or is
// not what the definition's title names: "infinite" alone need not be about an infinite set.
func (x *Index) isMeant(t *term, b, definition *Block, text string) bool {
	const large, fewOthers = 100, 4 // blocks, and definitions
	if !t.OneWord || definition.Page == b.Page || x.Len() <= large {
		return true
	}
	p, name := x.byPath[b.Page], depend.TitleName(definition.Title)
	switch {
	case t.Syllable:
		return false
	case !t.Ordinary && len(t.Defined) == 1 && (name == "" || x.term(p, name) == t):
		return true
	}
	agreement := func(d *Block) int { return terms.Agreement(p.language(), t.Name, text, x.TextOf(d)) }
	own := agreement(definition)
	fitsBetter := func(other depend.Place) bool { return agreement(x.blockAt(other)) > own }
	return own > 0 && !slices.ContainsFunc(t.Defined[:min(len(t.Defined), fewOthers)], fitsBetter)
}

func (x *Index) isPartOf(inner, outer *Block) bool {
	return inner.Page == outer.Page && x.byPath[inner.Page].Holds(outer, inner)
}

// TermsIn returns the defined terms in any text, such as a question about the block from, which
// may be nil. Unlike Uses it leaves out no term, however common it is and wherever it is defined.
func (x *Index) TermsIn(text string, from *Block) (list []Use) {
	pages, at := slices.Clone(x.pages), depend.Place{}
	if from != nil {
		pages, at = slices.Insert(pages, 0, x.byPath[from.Page]), x.placeOf(from)
	}
	searched, found := map[[2]string]bool{}, map[string]bool{}
	for _, p := range pages {
		vocabulary := [2]string{p.Workspace, string(p.language())}
		if searched[vocabulary] {
			continue
		}
		searched[vocabulary] = true
		for _, t := range x.termsOn(p, func() string { return text }) {
			if !found[t.Name] {
				found[t.Name], list = true, append(list, termUse(t.Name, x.anyDefinition(t, at)))
			}
		}
	}
	return list
}

// anyDefinition returns the one that a reader would take, or else one on the same page, or else the first.
func (x *Index) anyDefinition(t *term, at depend.Place) *Block {
	if at.Page != nil {
		if d := x.definition(t, at); d != nil {
			return d
		}
	}
	onPage := slices.IndexFunc(t.Defined, func(d depend.Place) bool { return d.Page == at.Page })
	return x.blockAt(t.Defined[max(onPage, 0)])
}

// commonTerms returns those in over a quarter of a workspace's blocks, and in over fifty. Such a
// term is the subject of the whole book, and to mark all its uses would tell a reader nothing.
// It goes by a sample of the pages, since each has to be read again.
func (x *Index) commonTerms() map[*term]bool {
	const share, few, sample = 4, 50, 300
	byWorkspace, sizes := map[string][]*Page{}, map[string]int{}
	for _, p := range x.pages {
		if size := len(p.statedBlocks()); size > 0 && !p.NoTerms {
			byWorkspace[p.Workspace], sizes[p.Workspace] = append(byWorkspace[p.Workspace], p), sizes[p.Workspace]+size
		}
	}
	common := map[*term]bool{}
	for workspace, pages := range byWorkspace {
		const fewestPages = 12
		size := sizes[workspace]
		if size <= few {
			continue
		}
		var sampled []*Page
		for i := 0; i < len(pages); i += max(1, min(size/sample, len(pages)/fewestPages)) {
			sampled = append(sampled, pages[i])
		}
		read := slices.Concat(parallel.Map(sampled, x.termsByBlock)...)
		counts := map[*term]int{}
		for _, t := range slices.Concat(read...) {
			counts[t]++
		}
		for t, count := range counts {
			common[t] = count*share > len(read) && count*size > few*len(read)
		}
	}
	return common
}

// termsByBlock returns the terms in each of a page's stated blocks.
func (x *Index) termsByBlock(p *Page) (lists [][]*term) {
	for _, b := range p.statedBlocks() {
		lists = append(lists, x.termsSaidIn(b))
	}
	return lists
}

// statedBlocks returns those that are no sections.
func (p *Page) statedBlocks() []*Block {
	return slices.DeleteFunc(slices.Clone(p.Blocks), func(b *Block) bool { return b.Kind == Section })
}

// Wording returns a digest of a definition's words and formulas, without its title, punctuation, case and spacing.
func (x *Index) Wording(definition *Block) string {
	wording, title := terms.Wording(x.TextOf(definition)), terms.Wording(definition.Title)
	return canon.H1([]byte(strings.Replace(wording, title, "", 1)))
}

// TermUsers returns the blocks that use a term of some definitions, each with those uses. It
// reads only the pages on which a reader would take one of these definitions.
func (x *Index) TermUsers(definitions []*Block) map[*Block][]Use {
	wanted := map[string]bool{}
	defined := map[*term]string{} // with its workspace
	for _, d := range definitions {
		p, _, mentions := x.mentionsOf(d)
		for _, m := range mentions {
			if m.Kind != depend.Term || p.NoTerms {
				continue
			}
			if t := x.term(p, m.Name); t != nil {
				wanted[d.Key], defined[t] = true, p.Workspace
			}
		}
	}
	var mu sync.Mutex
	users := map[*Block][]Use{}
	parallel.All(x.pages, func(p *Page) {
		if !x.mayTake(p, defined, wanted) {
			return
		}
		for _, b := range p.Blocks {
			if uses := x.usesOfTerms(b, defined, wanted); len(uses) > 0 {
				mu.Lock()
				users[b] = uses
				mu.Unlock()
			}
		}
	})
	return users
}

// usesOfTerms returns a block's uses of the wanted definitions, with their digests and texts.
func (x *Index) usesOfTerms(b *Block, defined map[*term]string, wanted map[string]bool) []Use {
	if !slices.ContainsFunc(x.termsSaidIn(b), func(t *term) bool { return defined[t] != "" }) {
		return nil // without asking which definition each of its other terms has
	}
	uses := slices.DeleteFunc(x.termsOf(b), func(u Use) bool { return !wanted[u.Key] })
	for i := range uses {
		uses[i].digest, uses[i].text = x.UseDigest(uses[i]), x.UseText(uses[i])
	}
	return uses
}

// mayTake reports whether a page has a wanted definition, or starts with one in force for one of the terms.
func (x *Index) mayTake(p *Page, defined map[*term]string, wanted map[string]bool) bool {
	for t, workspace := range defined {
		if workspace != p.Workspace || t.Everyday {
			continue
		}
		if d := x.definition(t, x.usage.order().Place(p.Path, -1)); d != nil && wanted[d.Key] {
			return true
		}
	}
	return len(defined) > 0 && slices.ContainsFunc(p.Blocks, func(b *Block) bool { return wanted[b.Key] })
}
