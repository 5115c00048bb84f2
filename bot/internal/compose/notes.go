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

// placedNotes returns those that picks takes, under today's blocks and without the orphans.
// A prompt needs few, and to judge all would take as long as the rest of it.
func (g *gatherer) placedNotes(picks func(notes.Note) bool) []notes.Note {
	picked := slices.DeleteFunc(slices.Clone(g.notes()), func(n notes.Note) bool { return !picks(n) })
	return slices.DeleteFunc(notes.Place(g.pages.Site, picked), func(n notes.Note) bool { return n.Stale == pin.Orphaned })
}

func (g *gatherer) addNotes() {
	if g.block == nil {
		return
	}
	room := g.m.share(notesBytes)
	isUnder := func(n notes.Note) bool {
		return n.Kind != notes.Erratum && g.pages.Follow(n.Pin) == g.pages.Home(g.block)
	}
	for _, n := range slices.Backward(g.placedNotes(isUnder)) {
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
	for _, n := range g.placedNotes(notes.Note.OpenErratum) {
		b := g.pages.Block(n.Key)
		if b == nil || g.isWithheld(g.pages.Page(b.Page), b) {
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
