package compose

import (
	"cmp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// The methods in this file add the thread's own block, and what stands around it.

// focus returns the place in the page's text that the thread is about: the reader's selection, or the block's start.
func (g *gatherer) focus() int {
	text := g.pages.Page(g.block.Page).Text
	span := g.block.Span
	if span.End > len(text) {
		return 0
	}
	return span.Start + max(0, locate(text[span.Start:span.End], g.thread.quote()))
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

// cited returns what the block cites, and what the statement cites that it is about.
func (g *gatherer) cited() []*blocks.Block {
	if g.block == nil {
		return nil
	}
	cited := g.pages.Cited(g.block)
	return cited[:min(len(cited), mostLinks)]
}

func (g *gatherer) addCited() {
	a := g.allow(citedBytes)
	cited := g.cited()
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
	citing := slices.DeleteFunc(slices.Clone(g.pages.CitedBy(statement)), func(b *blocks.Block) bool {
		return b.SameAs != "" || g.proves(b, statement)
	})
	// A step says what the statement is used for, and a whole proof or a section only that it is used.
	breadth := func(b *blocks.Block) int {
		return slices.Index([]bool{b.Kind == blocks.Step || b.Kind == blocks.Case, b.IsStatement(), b.Kind == blocks.Proof, true}, true)
	}
	slices.SortStableFunc(citing, func(a, b *blocks.Block) int { return cmp.Compare(breadth(a), breadth(b)) })
	a := g.allow(citingBytes)
	for _, b := range citing {
		e := g.blockExcerpt(background, "citing-block", "it cites the thread's statement", b)
		e.focus = g.linkTo(statement, b)
		a.add(e, citingBytes/3)
	}
}

// linkTo returns where in its page's text a block first links to a statement, or 0.
func (g *gatherer) linkTo(statement, from *blocks.Block) int {
	for _, link := range g.pages.Page(from.Page).Links {
		inside := link.Span.Start >= from.Span.Start && link.Span.Start < from.Span.End
		if inside && g.meantBy(link.Path, link.ID) == statement {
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

var staleness = map[pin.State]string{
	pin.Changed:  "written for an earlier version of the block",
	pin.Upstream: "something that the block depends on has changed since",
}

// notesUnder returns the notes that stand under a block, the latest first.
func (g *gatherer) notesUnder(b *blocks.Block) (list []notes.Note) {
	all, _ := site.Notes(g.cfg, g.pages) // `cg status` reports a broken file, and a reply can do without.
	for _, n := range slices.Backward(all) {
		if n.Key == g.pages.Home(b).Key && n.Stale != pin.Orphaned {
			list = append(list, n)
		}
	}
	return list
}

func (g *gatherer) addNotes() {
	if g.block == nil {
		return
	}
	room := g.m.share(notesBytes)
	for _, n := range g.notesUnder(g.block) {
		from := "a reader, unchecked"
		if n.ShownKind(g.cfg.Comments.Maintainer) == notes.Answer {
			from = "the author"
		}
		note := part{rank: aboutBlock, name: "note", why: "it stands under the block", facts: facts{"from", from, "stale", staleness[n.Stale]}, text: markdown.Unquoted(n.Text)}
		room -= g.m.add(note, min(room, notesBytes/2))
	}
}

// addPage leaves half of what is left to the lookups.
func (g *gatherer) addPage() {
	if g.block == nil {
		return
	}
	e := g.pageExcerpt("page", "the block is on it", g.pages.Page(g.block.Page))
	e.focus = g.focus()
	g.allow(min(pageBytes, g.m.room/2)).add(e, pageBytes)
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
