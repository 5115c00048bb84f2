package compose

import (
	"github.com/cwlin4916/collaborative-generation/blocks"
)

// The methods in this file add the thread's own block, and what stands around it.

// focus returns the place in the page's text that the thread is about: the reader's selection, or the block's start.
func (g *gatherer) focus() int {
	page := g.pages.Page(g.block.Page)
	passage, err := g.pages.PassageWith(page, g.block, g.thread.Quote)
	if err != nil {
		passage, err = page.PassageWithProse(g.block, g.thread.Quote)
	}
	if err != nil {
		return g.block.Span.Start
	}
	return passage.Span.Start
}

func (g *gatherer) addBlock() {
	if g.block == nil {
		return
	}
	e := g.blockExcerpt(aboutBlock, "block", "the thread is about it", g.block)
	e.focus = g.focus()
	g.allow(blockBytes).add(e, blockBytes)
}

func (g *gatherer) addChange() {
	if g.block == nil {
		return
	}
	switch t := g.thread; {
	case t.Hash == g.block.Hash:
		g.m.addFact("The block is as it was when the thread was opened.")
	case t.Hash != "":
		g.m.addFact("The block has changed since the thread was opened. You see today's text; the reader may quote the earlier one.")
	case t.Rev != "" && g.pages.Page(g.block.Page).Rev > t.Rev:
		g.m.addFact("The page has been revised since the thread was opened, and the block may have changed with it.")
	}
}

// addProved adds the statement that a proof or a step is for, or that a page such as a report belongs with.
func (g *gatherer) addProved() {
	statement := g.statement()
	if statement == nil {
		return
	}
	e := g.blockExcerpt(aboutBlock, "statement", "the block's page belongs with it", statement)
	if g.proves(g.block, statement) {
		e = g.blockExcerpt(aboutBlock, "statement-being-proved", "the block proves it", statement)
	}
	g.allow(blockBytes).add(e, blockBytes)
}

// addProofs adds those of the thread's statement that stand on another page. The others come with the page.
func (g *gatherer) addProofs() {
	a := g.allow(blockBytes)
	for _, proof := range g.proofsOf(g.statement()) {
		if proof.Page != g.here() {
			a.add(g.blockExcerpt(aboutBlock, "proof", "it proves the thread's statement", g.pages.Home(proof)), blockBytes/2)
		}
	}
}

// mostLinks bounds the links that are followed from one block.
const mostLinks = 50

func (g *gatherer) addCited() {
	if g.block == nil {
		return
	}
	a := g.allow(citedBytes)
	cited := g.pages.Cited(g.block)
	cited = cited[:min(len(cited), mostLinks)]
	for i, b := range cited {
		a.add(g.blockExcerpt(aboutBlock, "cited-block", "the block cites it", b), max(a.room/(len(cited)-i), citedBytes/8))
	}
}

// addCiting answers "what is this used for?": it adds the steps and statements that cite the thread's statement.
func (g *gatherer) addCiting() {
	statement := g.statement()
	if statement == nil {
		return
	}
	a := g.allow(citingBytes)
	covered := map[string]bool{} // the statements of which a step is given
	citing := g.pages.CitedBy(statement)
	// A step says what the statement is used for, and a whole proof only that it is used.
	for _, kind := range []func(*blocks.Block) bool{isStep, (*blocks.Block).IsStatement, isProof} {
		for _, b := range citing {
			if !kind(b) || b.SameAs != "" || g.proves(b, statement) || isProof(b) && covered[b.Statement] {
				continue
			}
			covered[b.Statement] = true
			e := g.blockExcerpt(background, "citing-block", "it cites the thread's statement", b)
			e.focus = g.linkTo(statement, b)
			a.add(e, citingBytes/3)
		}
	}
}

func isStep(b *blocks.Block) bool  { return b.Kind == blocks.Step || b.Kind == blocks.Case }
func isProof(b *blocks.Block) bool { return b.Kind == blocks.Proof }

// linkTo returns where in its page's text a block first links to a statement, or 0.
func (g *gatherer) linkTo(statement, from *blocks.Block) int {
	page := g.pages.Page(from.Page)
	for _, link := range page.Links {
		inside := link.Span.Start >= from.Span.Start && link.Span.Start < from.Span.End
		if inside && g.pages.CitedByLink(page, link) == statement {
			return link.Span.Start
		}
	}
	return 0
}

// meantBy returns the block, at its home, that a link leads to or whose page it leads to, or nil.
func (g *gatherer) meantBy(path, fragment string) *blocks.Block {
	page, b := g.target(path, fragment)
	switch {
	case b != nil:
		return g.pages.Home(b)
	case page != nil:
		return g.pages.About(page)
	}
	return nil
}

// addPage leaves half of what is left to the lookups.
func (g *gatherer) addPage() {
	if g.block == nil {
		return
	}
	page := g.pages.Page(g.block.Page)
	e := g.pageExcerpt("page", "the block is on it", page)
	e.focus = g.focus()
	g.guess(min(pageBytes, g.m.room/2)).add(e, pageBytes)
}

// addLinked adds the sections and whole pages that the block links to. Of a page that is about
// one statement it adds that statement alone.
func (g *gatherer) addLinked() {
	const why = "the block links to it"
	if g.block == nil {
		return
	}
	a := g.allow(linkedBytes)
	links := g.pages.Links(g.block)
	for _, link := range links[:min(len(links), mostLinks)] {
		page, _ := g.target(link.ToPath, link.ToID)
		if b := g.meantBy(link.ToPath, link.ToID); b != nil {
			a.add(g.blockExcerpt(background, "linked-block", why, b), linkedBytes/2)
		} else if page != nil {
			a.add(g.pageExcerpt("linked-page", why, page), linkedBytes/2)
		}
	}
}
