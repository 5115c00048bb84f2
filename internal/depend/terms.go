package depend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend/terms"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

type (
	term     = terms.Entry[*blocks.Block]
	lexicon  = terms.Lexicon[*blocks.Block]
	glossary map[vocabulary]*lexicon
)

// A vocabulary is the pages that share their terms.
type vocabulary struct {
	workspace string
	language  words.Language
}

func vocabularyOf(p *blocks.Page) vocabulary {
	return vocabulary{p.Workspace, words.LanguageOf(p.Facts.Language)}
}

// collectTerms enters the definitions in the order in which a reader meets them. A copy defines nothing anew.
func (g *Graph) collectTerms() glossary {
	all := glossary{}
	for _, p := range g.order().pages {
		v := vocabularyOf(p)
		for _, m := range p.Mentions {
			if m.Kind != blocks.MentionsTerm || p.Blocks[m.Block].SameAs != "" {
				continue
			}
			if all[v] == nil {
				all[v] = terms.NewLexicon[*blocks.Block](v.language)
			}
			all[v].Add(m.Name, p.Blocks[m.Block])
		}
	}
	return all
}

// lexiconAt returns the terms that count where a block stands. It is nil if there are none.
func (g *Graph) lexiconAt(b *blocks.Block) *lexicon {
	if p := g.Page(b.Page); p != nil && !p.NoTerms {
		return g.glossary()[vocabularyOf(p)]
	}
	return nil
}

// Defined returns the terms that a block defines.
func (g *Graph) Defined(b *blocks.Block) (list []*Thing) {
	if b.Differs {
		return nil
	}
	b = g.Home(b)
	for _, m := range g.mentionsOf(b) {
		if m.Kind != blocks.MentionsTerm || m.Block != b.Position {
			continue
		}
		if t := g.lexiconAt(b).Lookup(m.Name); t != nil {
			list = append(list, g.termThing(t, b))
		}
	}
	return distinct(list)
}

// Term returns a term with the definition that a reader would take at b, however common the word is, or nil.
func (g *Graph) Term(b *blocks.Block, name string) *Thing {
	t := g.lexiconAt(b).Lookup(name)
	if t == nil {
		return nil
	}
	if d := g.definition(t, b); d != nil {
		return g.termThing(t, d)
	}
	return nil
}

// termsOf returns the terms on whose definitions a block rests.
func (g *Graph) termsOf(b *blocks.Block) []*Thing {
	if g.lexiconAt(b) == nil {
		return nil
	}
	return g.terms.Get(b, func() []*Thing { return g.termsAt(b, g.ownText(b)) })
}

// ownText returns a block's text. That of a section leaves out the blocks in it.
func (g *Graph) ownText(b *blocks.Block) string {
	if b.IsSection() {
		return g.Page(b.Page).OwnText(b)
	}
	return g.TextOf(b)
}

// termsAt returns the terms on whose definitions a text would rest if it stood in b's place.
func (g *Graph) termsAt(b *blocks.Block, text string) (list []*Thing) {
	const most = 16 // This keeps the pin of a long block small.
	l := g.lexiconAt(b)
	if l == nil {
		return nil
	}
	read := l.Read(text)
	for _, t := range l.In(read) {
		if t.Everyday || g.common()[t] {
			continue
		}
		d := g.definition(t, b)
		if d == nil || g.overlap(b, d) || !g.isMeant(t, d, b, read) {
			continue
		}
		list = append(list, g.termThing(t, d))
		if len(list) == most {
			break
		}
	}
	return list
}

// overlap reports whether a block is a definition or a copy of it, or one of the two lies in the other.
func (g *Graph) overlap(b, definition *blocks.Block) bool {
	b = g.Home(b)
	p := g.Page(b.Page)
	return b.Page == definition.Page && (p.Holds(b, definition) || p.Holds(definition, b))
}

// isMeant reports whether a text at b uses a term in the sense of a definition. That is in doubt for
// one word from another page of a large site, if the word has other senses or other definitions, or
// is not what the definition's title names: "infinite" alone need not be about an infinite set.
func (g *Graph) isMeant(t *term, definition, b *blocks.Block, text terms.Text) bool {
	const largeSite, fewOthers = 100, 4 // These count blocks and definitions.
	if !t.OneWord || definition.Page == b.Page || g.Len() <= largeSite {
		return true
	}
	l := g.lexiconAt(b)
	name := blocks.TitleName(definition.Title)
	switch {
	case t.Syllable:
		return false
	case !t.Ordinary && len(t.Defined) == 1 && (name == "" || l.Lookup(name) == t):
		return true
	}
	around := l.Around(t, text)
	agreement := func(d *blocks.Block) int {
		return terms.Agreement(around, g.defining.Get(d, func() map[string]bool { return l.ContentWords(g.TextOf(d)) }))
	}
	own := agreement(definition)
	fitsBetter := func(other *blocks.Block) bool { return agreement(other) > own }
	return own > 0 && !slices.ContainsFunc(t.Defined[:min(len(t.Defined), fewOthers)], fitsBetter)
}

// definition returns the one of a term that a reader would take at a block, or nil. That is the nearest before it.
func (g *Graph) definition(t *term, at *blocks.Block) *blocks.Block {
	const horizon = 32 // A word that a site defines more often than this is sought only nearby.
	o := g.order()
	page := g.Page(at.Page)
	i, definesIt := slices.BinarySearchFunc(t.Defined, o.rank[at], func(d *blocks.Block, rank int) int { return o.rank[d] - rank })
	if definesIt {
		return nil
	}
	before := t.Defined[max(i-horizon, 0):i]
	after := t.Defined[i:min(i+horizon, len(t.Defined))]
	isOrdered := func(d *blocks.Block) bool { return o.isKnown(g.Page(d.Page), page) }
	for _, d := range slices.Backward(before) {
		if isOrdered(d) {
			return d
		}
	}
	if len(after) > 0 && after[0].Page == at.Page {
		return nil
	}
	return likeliest(before, slices.DeleteFunc(slices.Clone(after), isOrdered), at)
}

// likeliest picks among definitions on pages in no known order, as those of a glossary are. Of those
// in the nearest folder it takes the only one, or else the last before the block by the alphabet.
func likeliest(before, after []*blocks.Block, at *blocks.Block) *blocks.Block {
	var last, only *blocks.Block
	nearest := -1
	for i, d := range slices.Concat(before, after) {
		switch depth := strings.Count(sharedStart(at.Page, d.Page), "/"); {
		case depth < nearest:
			continue
		case depth > nearest:
			nearest = depth
			last = nil
			only = d
		default:
			only = nil
		}
		if i < len(before) {
			last = d
		}
	}
	return cmp.Or(only, last)
}

// TermsIn returns the defined terms in any text, such as a question about the block from, which
// may be nil. Unlike Uses it leaves out no term, however common it is and wherever it is defined.
func (g *Graph) TermsIn(text string, from *blocks.Block) (list []*Thing) {
	var vocabularies []vocabulary
	if from != nil {
		vocabularies = append(vocabularies, vocabularyOf(g.Page(from.Page)))
	}
	for _, p := range g.Pages() {
		vocabularies = append(vocabularies, vocabularyOf(p))
	}
	found := map[string]bool{}
	for _, v := range distinct(vocabularies) {
		l := g.glossary()[v]
		if l == nil {
			continue
		}
		for _, t := range l.In(l.Read(text)) {
			if !found[t.Name] {
				found[t.Name] = true
				list = append(list, g.termThing(t, g.anyDefinition(t, from)))
			}
		}
	}
	return list
}

// anyDefinition returns the one that a reader would take, or else one on the same page, or else the first.
func (g *Graph) anyDefinition(t *term, at *blocks.Block) *blocks.Block {
	if at == nil {
		return t.Defined[0]
	}
	onPage := slices.IndexFunc(t.Defined, func(d *blocks.Block) bool { return d.Page == at.Page })
	return cmp.Or(g.definition(t, at), t.Defined[max(onPage, 0)])
}

// commonTerms returns those in over a quarter of a workspace's blocks, and in over fifty. Such a
// term is the subject of the whole book, and to mark all its uses would tell a reader nothing.
// A sample of the blocks tells that well enough.
func (g *Graph) commonTerms() map[*term]bool {
	const share, few, sampleSize = 4, 50, 400
	stated := map[*lexicon][]*blocks.Block{}
	for _, p := range g.Pages() {
		for _, b := range p.Blocks {
			if l := g.lexiconAt(b); l != nil && !b.IsSection() && b.SameAs == "" {
				stated[l] = append(stated[l], b)
			}
		}
	}
	common := map[*term]bool{}
	for l, all := range stated {
		sample := make([]*blocks.Block, min(len(all), sampleSize))
		for i := range sample {
			sample[i] = all[i*len(all)/len(sample)]
		}
		counts := map[*term]int{}
		for _, found := range parallel.Map(sample, func(b *blocks.Block) []*term { return l.In(l.Read(g.TextOf(b))) }) {
			for _, t := range found {
				counts[t]++
			}
		}
		for t, count := range counts {
			common[t] = count*share > len(sample) && count*len(all) > few*len(sample)
		}
	}
	return common
}
