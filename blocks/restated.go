package blocks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// A statement that is restated in other words is still a copy, if a label or a link says so and the texts are alike.

// joinByLabel joins the main statements of pages that lie in one folder and have one label, even if one has drifted.
func (g grouping) joinByLabel() {
	type place struct{ folder, label string }
	groups := map[place][]*Block{}
	var places []place
	for _, p := range g.pages {
		b := g.main[p]
		if b == nil || b.StatedSameAs != "" {
			continue
		}
		for _, label := range slices.Concat(b.SiteLabels, []string{g.titles[p.Path].label, b.spokenID(), b.lead()}) {
			at := place{path.Dir(p.Path), label}
			if label == "" || slices.Contains(groups[at], b) {
				continue
			}
			if groups[at] == nil {
				places = append(places, at)
			}
			groups[at] = append(groups[at], b)
		}
	}
	for _, at := range places {
		g.joinLabelled(groups[at], at.label)
	}
}

// How alike the texts must be for a label or a link to make one block a copy of another. See likeness.
const (
	alike         = 0.5
	alikeInFolder = 0.15 // This is enough in a folder that is named after the label.
)

func (g grouping) joinLabelled(list []*Block, label string) {
	const most = 8 // More pages than this share the name of a course, and not that of a statement.
	if len(list) < 2 || len(list) > most {
		return
	}
	// Each of a course's sheets has its "Lemma 1". One number is one statement only where just one page proves it.
	if label == list[0].lead() && len(slices.DeleteFunc(slices.Clone(list), func(b *Block) bool { return !g.hasProof(b) })) != 1 {
		return
	}
	for i, a := range list {
		for _, b := range list[:i] {
			needed := alike
			if strings.EqualFold(label, path.Base(path.Dir(a.Page))) && a.lead() == b.lead() {
				needed = alikeInFolder
			}
			if g.root(a) != g.root(b) && g.likeness(a, b) >= needed {
				g.join(a, b)
			}
		}
	}
}

func (g grouping) hasProof(b *Block) bool { return g.proofOf(b) != nil }

// proofOf returns the proof that follows b on its page, or nil.
func (g grouping) proofOf(b *Block) *Block {
	const reach = 8
	after := g.byPath[b.Page].Blocks[b.Position+1:]
	for _, next := range after[:min(len(after), reach)] {
		if next.Statement == b.Key {
			return next
		}
	}
	return nil
}

// joinByLink joins a statement to the one that its title, or the heading above it, is a link to.
func (g grouping) joinByLink() {
	for _, p := range g.pages {
		for _, l := range p.Links {
			for _, b := range p.headedBy(l) {
				if home := g.restatedBy(b, l); home != nil && b.StatedSameAs == "" {
					g.join(home, b)
					g.restated[b] = true
				}
			}
		}
	}
}

// headedBy returns the statement whose kind or number a link is, or the first few in the section whose heading starts with it.
func (p *Page) headedBy(l Hyperlink) (list []*Block) {
	const few, marks = 4, len("###### **")
	if l.Block < 0 || l.List != NoList || l.Span.IsEmpty() || l.Span.Start < p.Blocks[l.Block].Span.Start {
		return nil
	}
	b := p.Blocks[l.Block]
	offset := l.Span.Start - b.Span.Start
	if offset > len(b.Title)+marks {
		return nil
	}
	before := strings.Trim(p.Text[b.Span.Start:l.Span.Start], "#* \n")
	switch {
	case strings.Count(before, " ") > 1:
	case b.IsStatement() && (before == "" || KindNamed(before) != ""):
		if strings.Contains(cmp.Or(b.lead(), b.kindWord()), p.wordsOf(l)) && b.statedInTitle() == "" {
			return []*Block{b}
		}
	case b.IsSection() && before == "":
		for _, inner := range p.Blocks[b.Position+1 : min(b.Position+1+few, len(p.Blocks))] {
			if inner.Around == b.Position && inner.IsStatement() {
				list = append(list, inner)
			}
		}
	}
	return list
}

// restatedBy returns the statement at the end of a link that b repeats, or nil.
func (g grouping) restatedBy(b *Block, l Hyperlink) (best *Block) {
	const few = 8
	p, target := g.Target(l.Path, l.ID)
	var candidates []*Block
	switch {
	case l.ID != "" && target != nil:
		candidates = []*Block{target}
	case l.ID == "" && p != nil && p.Path != b.Page:
		candidates = p.statements()
	}
	highest := alike
	for _, c := range candidates[:min(len(candidates), few)] {
		sameTitle := b.hasBareTitle() || b.Kind == c.Kind && b.lead() == c.lead()
		if c == b || !c.IsStatement() || !sameTitle || b.Kind != c.Kind && b.BodyHash != c.BodyHash {
			continue
		}
		if likeness := g.likeness(b, c); likeness >= highest {
			best, highest = c, likeness
		}
	}
	return best
}

// likeness returns the share of the shorter text's pairs of words that the other has too, from 0 to 1.
func (g grouping) likeness(a, b *Block) float64 {
	const few = 8 // A text with fewer pairs is counted as if it had this many, or any would be like it.
	if a.BodyHash == b.BodyHash {
		return 1
	}
	first := g.pairsOf(a)
	second := g.pairsOf(b)
	shared := 0
	for pair := range first {
		if second[pair] {
			shared++
		}
	}
	return float64(shared) / float64(max(min(len(first), len(second)), few))
}

func (g grouping) pairsOf(b *Block) map[string]bool {
	if g.pairs[b.BodyHash] == nil {
		pairs := map[string]bool{}
		list := words.Split(g.byPath[b.Page].Body(b))
		for i := 1; i < len(list); i++ {
			pairs[list[i-1]+" "+list[i]] = true
		}
		g.pairs[b.BodyHash] = pairs
	}
	return g.pairs[b.BodyHash]
}
