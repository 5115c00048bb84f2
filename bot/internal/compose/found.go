package compose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/search"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// The methods in this file add what a search of the site finds: for the question, and for the model's `need`.

func (r *reading) addFound(forQuestion, forBlock []search.Hit) {
	r.allow(foundBytes).addHits("the search for the question found it", forQuestion)
	r.allow(nearBytes).addNear(forQuestion)
	alike := slices.DeleteFunc(forBlock, func(hit search.Hit) bool { return weight(r.searched.Block(hit.Key)) == 1 })
	r.allow(alikeBytes).addHits("it is a statement in the block's words", alike)
}

// ownWords returns the words of the block and its kin, or "". Authors seldom cite a result
// that they take for known, but they use its words.
func (r *reading) ownWords() string {
	if r.block == nil {
		return ""
	}
	own := r.textOf(r.block)
	for _, b := range r.kin(r.block) {
		own += "\n" + r.textOf(b)
	}
	return clip(own, excerptBytes/2)
}

// search starts to look for each text, on another core. The function that it returns waits for
// the passages of each, the best first. If the search fails the reply does without.
func (r *reading) search(ctx context.Context, texts ...string) (wait func() [][]search.Hit) {
	found := make([][]search.Hit, len(texts))
	var running errgroup.Group
	running.Go(func() error {
		if err := r.cfg.MakeLocal(); err != nil {
			return err
		}
		return search.With(ctx, r.cfg.Local("search"), searchable(r.searched), func(x *search.Index) (err error) {
			for i := 0; i < len(texts) && err == nil; i++ {
				found[i], err = r.bestIn(ctx, x, texts[i])
			}
			return err
		})
	})
	return func() [][]search.Hit {
		if err := running.Wait(); err != nil && ctx.Err() == nil {
			r.warnf("the site could not be searched, so a reply did without: %v", err)
		}
		return found
	}
}

func (c *Composer) bestIn(ctx context.Context, x *search.Index, text string) ([]search.Hit, error) {
	const candidates = 100
	hits, err := x.Search(ctx, text, candidates)
	for i, hit := range hits {
		hits[i].Score *= weight(c.searched.Block(hit.Key))
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(b.Score, a.Score) })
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
	case "theorem", "lemma", "proposition", "corollary":
		return 1.4
	}
	return 1
}

// addHits leaves out what is far behind the best, and reports whether there was any hit.
func (a *allowance) addHits(why string, hits []search.Hit) bool {
	const mostOfPage, leastShare = 5, 0.1
	ofPage := map[string]int{}
	for _, hit := range hits {
		if a.spent() || hit.Score < leastShare*hits[0].Score {
			break
		}
		if ofPage[hit.Page] < mostOfPage && !a.m.holds(hit.Text) {
			ofPage[hit.Page]++
			a.add(a.passage(why, hit.Passage), excerptBytes/2)
			a.addStatementOf(a.pages.Block(hit.Key))
		}
	}
	return len(hits) > 0
}

// addNear adds the statements that the best passages lead up to or cite. Prose says in a
// reader's words what the theorem after it says in symbols, so the search finds only the prose.
func (a *allowance) addNear(hits []search.Hit) {
	const best = 5
	for _, hit := range hits[:min(len(hits), best)] {
		b := a.pages.Block(hit.Key)
		isProse := b == nil || b.Kind == blocks.Section
		if isProse || b.Kind == "definition" {
			a.addOnce("statement", "a passage leads up to it", a.pages.Block(hit.Next))
		}
		if !isProse {
			for _, cited := range a.pages.Index.RestsOn(b) {
				a.addOnce("statement", "a passage cites it", cited)
			}
		}
	}
}

// addStatementOf is for a proof or step that was found, which is of little use without what it proves.
func (a *allowance) addStatementOf(b *blocks.Block) {
	if b != nil {
		a.addOnce("statement", "a passage is from its proof", a.pages.Block(b.Statement))
	}
}

func (r *reading) passage(why string, p search.Passage) part {
	address := r.cfg.Site.URL + r.searched.Page(p.Page).Href()
	if b := r.searched.Block(p.Key); b != nil {
		address = r.searched.URL(b)
	}
	if !slices.Contains(r.read, p.Page) {
		r.read = append(r.read, p.Page) // for its macros
	}
	return part{rank: background, name: "passage", why: why, facts: facts{"key", p.Key, "path", p.Page, "title", p.Title, "address", address}, text: p.Text}
}

// addWanted looks up each entry of the model's `need`. Whatever an entry says, it is only ever
// compared with the keys, paths and words of the site's pages: no file is opened by it.
func (r *reading) addWanted(ctx context.Context, wanted []string) {
	const mostWanted, longest = 6, 200
	wanted = wanted[:min(len(wanted), mostWanted)]
	r.m.room += wantedBytes
	var report strings.Builder
	for _, words := range wanted {
		words = phrase.Line(words, longest)
		outcome := "nothing on the site's pages fits"
		if r.allow(wantedBytes/len(wanted)).addFor(ctx, words) {
			outcome = "what the pages have is in the material"
		}
		fmt.Fprintf(&report, "%q: %s.\n", words, outcome)
	}
	r.m.room += macrosBytes + report.Len()
	r.m.add(part{rank: conversation, name: "looked-up", text: report.String()}, totalBytes)
	r.addMacros()
}

// addFor reports whether it found anything.
func (a *allowance) addFor(ctx context.Context, words string) bool {
	const why = "the model asked for it"
	if b := a.pages.Lookup(words); b != nil {
		if p := a.take(background, "wanted-block", why, b); !a.m.holds(p.text) { // it may have been cut before
			a.add(p, wantedBytes)
		}
		a.addProofs(b)
		return true
	}
	if page := a.pages.Page(words); page != nil {
		if p := a.pagePart("wanted-page", why, page); !a.m.holds(p.text) {
			a.add(p, wantedBytes)
		}
		return true
	}
	found, named := a.search(ctx, words), a.mentions(words)
	for _, m := range named {
		a.addMention("the model asked for", m)
		a.addProofs(m.Block)
	}
	return a.addHits(why, found()[0]) || len(named) > 0
}
