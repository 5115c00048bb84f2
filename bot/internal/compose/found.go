package compose

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/search"
)

// The methods in this file add what a search of the site finds for the question.

// A hit is a passage that was found. A better one has a higher score.
type hit struct {
	passage
	score float64
}

// A query is a text to look for in those passages that among picks, or in all if that is nil.
type query struct {
	text  string
	among func(passage) bool
}

// findings are the hits for one question.
type findings struct{ anywhere, inCompanions, alike []hit }

// searchFor starts the searches for a question on another core, and returns a function that waits for them.
func (g *gatherer) searchFor(ctx context.Context, question string) (wait func() findings) {
	// Authors seldom cite a result that they take for known, but they use its words.
	ownWords := ""
	for _, b := range g.core() {
		ownWords += g.textOf(b) + "\n"
	}
	question = g.withoutOwnKind(question)
	queries := []query{
		{question, nil},
		{question, func(p passage) bool { return slices.Contains(g.companions, p.page) }},
		{clip(ownWords, 1_000), func(p passage) bool { return weight(p.block) > 1 }},
	}
	var found [][]hit
	var err error
	var running sync.WaitGroup
	running.Go(func() { found, err = g.search(ctx, queries...) })
	return func() findings {
		running.Wait()
		if err != nil && ctx.Err() == nil {
			g.warnf("the site could not be searched, so a reply did without: %v", err)
		}
		return findings{found[0], found[1], found[2]}
	}
}

// withoutOwnKind takes "lemma" out of a question on a lemma. It means that one, and would find every other.
func (g *gatherer) withoutOwnKind(question string) string {
	core := g.core()
	isOwnKind := func(word string) bool {
		kind := blocks.KindNamed(strings.TrimFunc(word, unicode.IsPunct))
		return slices.ContainsFunc(core, func(b *blocks.Block) bool { return b.Kind == kind })
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(question), isOwnKind), " ")
}

// search returns the hits for each query, the best first. Beside an error some have none.
func (c *Composer) search(ctx context.Context, queries ...query) ([][]hit, error) {
	found := make([][]hit, len(queries))
	if err := c.cfg.MakeLocal(); err != nil {
		return found, err
	}
	searched := make([]search.Passage, len(c.passages()))
	for i, p := range c.passages() {
		searched[i] = p.Passage
	}
	err := search.With(ctx, c.cfg.Local("search"), searched, func(x *search.Index) (err error) {
		for i := 0; i < len(queries) && err == nil; i++ {
			found[i], err = c.bestIn(ctx, x, queries[i])
		}
		return err
	})
	return found, err
}

func (c *Composer) bestIn(ctx context.Context, x *search.Index, q query) (hits []hit, err error) {
	const candidates = 100
	var among []int
	if q.among != nil {
		for i, p := range c.passages() {
			if q.among(p) {
				among = append(among, i)
			}
		}
		if among == nil {
			return nil, nil
		}
	}
	found, err := x.Search(ctx, q.text, candidates, among...)
	for _, f := range found {
		p := c.passages()[f.Position]
		hits = append(hits, hit{p, f.Score * weight(p.block)})
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return hits, err
}

// weight prefers what says what a thing is to what merely uses its name.
func weight(b *blocks.Block) float64 {
	if b == nil {
		return 1
	}
	switch b.Kind {
	case "definition", "notation", "convention":
		return 1.6
	case blocks.Proof, blocks.Step, blocks.Case, "example", "exercise", "problem", "remark":
		return 1
	}
	if b.IsSection() {
		return 1
	}
	return 1.4
}

func (g *gatherer) addFound(found findings) {
	hits := slices.DeleteFunc(found.anywhere, func(h hit) bool { return g.isOthers(h.passage) })
	g.guess(foundBytes).addHits("the search for the question found it", hits)
	g.guess(nearBytes).addNear(hits)
	g.guess(alikeBytes).addHits("it is a statement in the block's words", found.alike)
}

// addHits leaves out what is far behind the best.
func (a *allowance) addHits(why string, hits []hit) {
	const mostOfPage, leastShare = 5, 0.1
	ofPage := map[*blocks.Page]int{}
	for _, h := range hits {
		if a.spent() || h.score < leastShare*hits[0].score {
			break
		}
		ofPage[h.page]++
		if ofPage[h.page] > mostOfPage {
			continue
		}
		a.add(a.passageExcerpt(why, h.passage), excerptBytes/2)
		if h.block != nil { // A proof or a step is of little use without what it proves.
			a.addOnce("statement", "a passage is from its proof", a.pages.Block(h.block.Statement))
		}
	}
}

// addNear adds the statements that the best passages lead up to or cite. Prose says in a
// reader's words what the theorem after it says in symbols, so the search finds only the prose.
func (a *allowance) addNear(hits []hit) {
	const best = 5
	for _, h := range hits[:min(len(hits), best)] {
		isProse := h.block == nil || h.block.IsSection()
		if isProse || h.block.Kind == "definition" {
			a.addOnce("statement", "a passage leads up to it", h.next)
		}
		if !isProse {
			for _, cited := range a.pages.Cited(h.block) {
				a.addOnce("statement", "a passage cites it", cited)
			}
		}
	}
}

// passageExcerpt gives a statement whole, since a piece of one would mislead.
func (g *gatherer) passageExcerpt(why string, p passage) excerpt {
	if p.block == nil {
		e := g.pageExcerpt("passage", why, p.page)
		e.span = p.span
		return e
	}
	e := g.blockExcerpt(background, "statement", why, p.block)
	e.focus = p.span.Start
	if !p.block.IsStatement() {
		e.name = "passage"
		e.block = nil
		e.span = p.span
	}
	return e
}
