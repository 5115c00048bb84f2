package notes

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// awaitsDrawing reports whether the note has to stay as it is, since its block or something that
// it rests on may be on a page that could not be drawn.
func (n *Note) awaitsDrawing(site *blocks.Index) bool {
	if site.Unread() == nil {
		return false
	}
	b := site.Block(n.Key)
	if page := site.Page(n.Page); page != nil && page.Unread {
		return n.Drawn || n.Hash == "" && b == nil
	}
	if !n.Drawn || b == nil || b.Hash != n.Hash || n.Stale == Changed || n.Stale == Orphaned {
		return false
	}
	isGone := func(c blocks.Change) bool { return c.Now == nil }
	return site.WaitsFor(b) != "" || site.HasTexts() && slices.ContainsFunc(site.BrokenPins(b, n.Uses), isGone)
}

// moveToDrawing pins a note again that was pinned without a browser, and would be current without one.
// Seeing more of a page is no change of it. That happens once: from then on the drawing counts.
func (n *Note) moveToDrawing(site *blocks.Index) {
	if n.Drawn || n.Hash == "" {
		return
	}
	b := site.InMount(n.Page, n.Key, n.Hash)
	if b == nil && site.HasDrawings() && site.HasTexts() {
		b = n.drawnIfCurrent(site)
	}
	if b == nil {
		return
	}
	was, unmoved := *n, *n
	unmoved.Drawn = true
	if unmoved.place(site); unmoved.Stale == Current && unmoved.Key == b.Key && site.HasDrawings() {
		n.Drawn = true // a new pin would be an edit to a merge
		return
	}
	n.Pin(site, b)
	if n.Rev = was.Rev; n.Hash == was.Hash && was.Uses != nil {
		n.Uses = was.Uses // which the site without a browser cannot judge
	}
}

func (n *Note) drawnIfCurrent(site *blocks.Index) *blocks.Block {
	undrawn, then := site.Undrawn(), *n
	then.Kept, then.KeptNow = "", "" // or it would stand as it was last placed
	if then.place(undrawn); then.Stale != Current {
		return nil
	}
	b := then.Block(undrawn)
	if b == nil || site.Page(b.Page).Unread {
		return nil
	}
	return site.AsDrawn(b)
}

// adoptDrawn tells a note that has won a merge what the other side knows of the same pin.
func (n *Note) adoptDrawn(other *Note) {
	if other.Drawn && n.Hash == other.Hash {
		n.Drawn = true
	}
}
