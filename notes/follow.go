package notes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// memories are what a note's kept files know of its block. Either may be lost.
type memories struct {
	pinned *blocks.Memory // as the note was written for it
	last   *blocks.Memory // after the last edit that the note has followed
}

func (n *Note) memories() memories {
	return memories{n.recall(n.Kept, n.Hash), n.recall(n.KeptNow, n.Under)}
}

// Block returns the block that a note belongs under, or nil for an orphan.
func (n *Note) Block(site *blocks.Index) *blocks.Block {
	if n.standsAsPlaced(site) && n.Stale == Orphaned {
		return nil
	}
	if b := n.unmoved(site); b != nil {
		return b
	}
	return n.follow(site, n.memories())
}

func (n *Note) follow(site *blocks.Index, kept memories) *blocks.Block {
	if n.Hash == "" {
		return cmp.Or(site.Find(n.Key, ""), site.Find(n.otherKey, ""), site.OnPage(n.Page, n.Key))
	}
	b := n.followFrom(n.Key, site, kept)
	if b == nil && n.otherKey != "" {
		b = n.followFrom(n.otherKey, site, kept)
	}
	return b
}

func (n *Note) followFrom(key string, site *blocks.Index, kept memories) *blocks.Block {
	follow := func(m *blocks.Memory, hash string) *blocks.Block {
		if m == nil || !site.HasTexts() {
			m = n.known(hash)
		}
		// A memory is not made again for a new key or page alone.
		moved := *m
		moved.Key, moved.Page = key, n.Page
		return site.Follow(&moved)
	}
	if n.Under == "" {
		return follow(kept.pinned, n.Hash)
	}
	if !n.Shared && site.Holds(n.Hash) { // the edit may have been undone
		if b := follow(kept.pinned, n.Hash); b != nil && b.Hash == n.Hash {
			return b
		}
	}
	if b := follow(kept.last, n.Under); b != nil {
		return b
	}
	if b := follow(kept.pinned, n.Hash); b != nil && (kept.last == nil || b.Hash == n.Hash) {
		return b
	}
	return nil
}

// known returns what notes.json alone says of the note's block.
func (n *Note) known(hash string) *blocks.Memory {
	m := blocks.Known(n.Key, hash)
	if hash == n.Hash {
		m.Page, m.Shared, m.Cites = n.Page, n.Shared, slices.Sorted(maps.Values(n.RestsOn))
	}
	return m
}
