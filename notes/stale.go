package notes

import (
	"cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// Pin makes a note current for a block as it is today, and keeps the block's text if the site has it.
func (n *Note) Pin(site *blocks.Index, b *blocks.Block) {
	n.Key, n.Page, n.Rev, n.Hash, n.BlockTitle = b.Key, b.Page, site.Page(b.Page).Rev, b.Hash, b.Title
	n.Shared, n.Stale, n.Because, n.Under, n.otherKey = site.Shared(b), Current, nil, "", ""
	n.Kept, n.KeptNow, n.KeptChanges = n.keep(site.Recall(b)), "", ""
	n.Drawn = site.HasDrawings() && !site.Page(b.Page).Unread
	n.pinGrounds(site, b)
}

// Backdate says that a note which was just pinned was written for an earlier text of its block.
func (n *Note) Backdate(hash string) {
	if hash != "" && hash != n.Hash {
		n.Hash, n.Under, n.Stale = hash, n.Hash, Changed
		n.Kept, n.KeptNow = "", n.Kept
	}
}

// Place returns the notes under today's keys, with their pages and states worked out.
// The pages must have their revs.
func Place(site *blocks.Index, list []Note) []Note {
	return parallel.Map(list, func(n Note) Note { n.place(site); return n })
}

func (n *Note) place(site *blocks.Index) {
	if n.standsAsPlaced(site) || n.awaitsDrawing(site) {
		return
	}
	n.moveToDrawing(site)
	if b := n.unmoved(site); b != nil {
		n.standUnder(b, Current)
		n.judgeUpstream(site, b)
		return
	}
	kept := n.memories()
	switch b := n.follow(site, kept); {
	case b == nil:
		n.orphan(site, kept)
	case n.Hash == "":
		n.standUnder(b, Current)
		if !n.Unpinned() && site.Page(b.Page).Rev > blocks.Day(n.Rev) {
			n.Stale = Changed
		}
	case n.Hash != b.Hash:
		n.standUnderEdited(site, b, kept)
	default:
		n.standUnder(b, Current)
		n.Kept = n.renewed(n.Kept, kept.pinned, site, b)
		n.judgeUpstream(site, b)
	}
}

// unmoved returns the block of a note in the usual case, which takes no kept file: it has the key and
// the text that it had, cites what it cited, and could be mistaken for no other.
func (n *Note) unmoved(site *blocks.Index) *blocks.Block {
	b := site.Block(n.Key)
	if b == nil || b.Hash != n.Hash || n.Shared || n.Under != "" || n.Stale == Orphaned {
		return nil
	}
	if !site.Unmistakable(b) || n.changedCitations(site, b) != nil || !n.shelf.Has(n.Kept) {
		return nil
	}
	return b
}

// standsAsPlaced reports whether the note was placed in this site with its texts, which the
// branch's indexes lack. They can't improve on that.
func (n *Note) standsAsPlaced(site *blocks.Index) bool {
	if site.HasTexts() || n.Kept == "" && n.KeptNow == "" {
		return false
	}
	b := site.Block(n.Key)
	return n.Stale == Orphaned || b != nil && b.Hash == cmp.Or(n.Under, n.Hash)
}

func (n *Note) standUnder(b *blocks.Block, state State) {
	n.Key, n.Page, n.BlockTitle, n.Stale = b.Key, b.Page, b.Title, state
	n.Because, n.Under, n.KeptNow, n.KeptChanges = nil, "", "", ""
}

// standUnderEdited remembers the edited block too, so that the note follows it through any number of small edits.
func (n *Note) standUnderEdited(site *blocks.Index, b *blocks.Block, kept memories) {
	was := *n
	n.standUnder(b, Changed)
	if was.Under == b.Hash {
		n.KeptNow = n.renewed(was.KeptNow, kept.last, site, b)
	} else {
		n.KeptNow = n.keep(site.Recall(b))
	}
	if n.KeptNow != "" || !site.Shared(b) { // a hash alone could lead to a twin
		n.Under = b.Hash
	}
	shown := was.Stale == Changed && was.Under == b.Hash && was.Key == b.Key && was.BlockTitle == b.Title
	if shown && was.Changes() != nil {
		n.KeptChanges = was.KeptChanges
	} else if kept.pinned != nil && site.TextOf(b) != "" {
		n.show(Change{Key: b.Key, Title: b.Title, Href: b.Href(), Before: kept.pinned.Text, After: site.TextOf(b)})
	}
}

func (n *Note) orphan(site *blocks.Index, kept memories) {
	if p := site.PageNamed(n.Page); p != nil {
		n.Page = p.Path
	}
	n.Stale, n.Because, n.KeptChanges = Orphaned, nil, ""
	if kept.pinned != nil {
		n.BlockTitle = cmp.Or(n.BlockTitle, kept.pinned.Title)
		n.show(Change{Key: n.Key, Title: n.BlockTitle, Before: kept.pinned.Text})
	}
}

// Unpinned reports whether a note has neither a hash nor a date for a rev, so that no edit can mark it.
func (n Note) Unpinned() bool { return n.Hash == "" && blocks.Day(n.Rev) == "" }

// Why says in a few words what a note's state means.
func (n Note) Why() string {
	switch n.Stale {
	case Changed:
		if n.Hash == "" {
			return "its page is newer than its rev, " + n.Rev
		}
		return "the block's text was edited"
	case Upstream:
		return n.whyUpstream()
	case Orphaned:
		if n.BlockTitle != "" {
			return "its block, " + n.BlockTitle + ", is gone"
		}
		return "its block is gone"
	}
	return "the text is as it was written for"
}
