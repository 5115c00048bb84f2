package compose

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var staleness = map[pin.State]string{
	pin.Changed:  "written for an earlier version of the block",
	pin.Upstream: "something that the block depends on has changed since",
}

// notesUnder returns the notes that stand under a block, the latest first.
func (g *gatherer) notesUnder(b *blocks.Block) (list []notes.Note) {
	for _, n := range slices.Backward(g.notes()) {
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
		if n.Kind == notes.Erratum {
			continue
		}
		from := "a reader, unchecked"
		if n.ShownKind(g.cfg.Comments.Maintainer) == notes.Answer {
			from = "the author"
		}
		about := facts{"from", from, "stale", staleness[n.Stale]}
		note := part{rank: aboutBlock, name: "note", why: "it stands under the block", facts: about, text: markdown.Unquoted(n.Text)}
		room -= g.m.add(note, min(room, notesBytes/2))
	}
}

// addErrata adds the open errata on the block, on its statement and the proofs of that, and on what any of them cites.
func (g *gatherer) addErrata() {
	concerned := g.core()
	for _, b := range g.core() {
		concerned = append(concerned, g.pages.Cited(b)...)
	}
	room := g.m.share(notesBytes)
	for _, n := range g.notes() {
		b := g.pages.Block(n.Key)
		if !n.OpenErratum() || n.Stale == pin.Orphaned || b == nil || g.isWithheld(g.pages.Page(b.Page), b) {
			continue
		}
		// An error in a proof is one in the statement that it proves.
		concerns := func(other *blocks.Block) bool { return g.pages.Home(other) == b || g.proves(b, other) }
		if slices.ContainsFunc(concerned, concerns) {
			about := facts{"key", b.Key, "name", b.Name, "address", g.cfg.Site.URL + b.Link(), "date", n.Date, "stale", staleness[n.Stale]}
			erratum := part{rank: aboutBlock, name: "erratum", why: "it is open, on the block or on what that cites", facts: about, text: markdown.Unquoted(n.Text)}
			room -= g.m.add(erratum, min(room, notesBytes/2))
		}
	}
}
