package pin

import (
	"cmp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// Follow returns the block that a pin belongs under, at its home. It returns nil if no block is convincingly that one.
func (s *Site) Follow(p Pin) *blocks.Block {
	b := s.followBlock(p)
	if p.Quoted {
		return s.followPassage(p, b)
	}
	return b
}

func (s *Site) followBlock(p Pin) *blocks.Block {
	if b := s.Block(p.Key); b != nil && p.Memory != "" && b.SameAs == "" && s.memoryName(b) == p.Memory {
		return b // Its page says what it said.
	}
	if p.Hash == "" {
		return s.home(cmp.Or(s.Find(p.Key), s.Find(p.otherKey), s.OnPage(p.Page, p.Key)))
	}
	b := s.followFrom(p.Key, p)
	if b == nil && p.otherKey != "" && p.otherKey != p.Key {
		b = s.followFrom(p.otherKey, p)
	}
	return b
}

// Named returns the block that a key and a hash name together, as in a link: the one with that text, and else the one with that key.
func (s *Site) Named(key, hash string) *blocks.Block {
	return cmp.Or(s.Follow(Known(key, hash)), s.home(s.Find(key)))
}

// Successor is Follow for a block of an earlier version that is at hand.
func (s *Site) Successor(then *Site, old *blocks.Block) *blocks.Block {
	if old.SameAs != "" {
		return s.copySuccessor(then, old)
	}
	if then.Block(old.Key) != old {
		return nil
	}
	if b := s.Block(old.Key); b != nil && b.SameAs != "" && b.Hash == old.Hash {
		return s.Home(b)
	}
	earlier := then.matcher().Site
	return s.matcher().block(s.matcher().Successor(earlier, earlier.Position(old.Key), s.todaysKey))
}

// copySuccessor returns the block under a copy's key, if that prints what became of the copy's home.
func (s *Site) copySuccessor(then *Site, old *blocks.Block) *blocks.Block {
	b := s.Block(old.Key)
	if b != nil && (b.Hash == old.Hash || s.Home(b) == s.Successor(then, then.Home(old))) {
		return b
	}
	return nil
}

func (s *Site) home(b *blocks.Block) *blocks.Block {
	if b == nil {
		return nil
	}
	return s.Home(b)
}

func (s *Site) followFrom(key string, p Pin) *blocks.Block {
	if b := s.Find(key); b != nil && b.Kind == blocks.WholePage && s.Page(b.Page).HidesBlocks() {
		return b // Only a browser would show more of this page.
	}
	if b := s.Block(key); b != nil && b.SameAs != "" && b.Hash == p.lastSeen() {
		return s.Home(b) // It has become a copy.
	}
	follow := func(m *match.Memory) *blocks.Block {
		m.Key = key
		return s.matcher().block(s.matcher().Follow(m, s.todaysKey))
	}
	m := p.records.Memory(p.Memory)
	if m == nil || m.Text == "" {
		m = p.bareMemory(p.lastSeen())
	}
	for _, t := range m.Traces()[1:] {
		if b := s.matcher().firstWith(t.Hash); b != nil && t.Text == "" { // The branch has no text of a rival.
			t.Title = b.Title
			t.Text = s.textOf(b)
		}
	}
	m.OtherReading = !Comparable(m.Hash)
	b := follow(m)
	if b != nil && s.Page(b.Page).Draft && b.Page != p.Page {
		// A draft may keep the old text of a block that was edited in its place.
		b = cmp.Or(s.matcher().among([]string{key}, Version{Key: key, Title: m.Title, Text: m.Text}), b)
	}
	if b != nil && m.OtherReading && p.Stale == Orphaned {
		// Nothing tells which of today's blocks were there when it was orphaned, so only its own text or label will do.
		last, _ := p.records.Version(m.Hash)
		labelled := b.Key == s.todaysKey(key) && (b.Key != key || !s.matcher().isCounted(b))
		if !labelled && !s.Says(b, last) {
			return nil
		}
	}
	if b != nil || p.Under == "" {
		return b
	}
	if b := follow(p.bareMemory(p.Hash)); b != nil && b.Hash == p.Hash {
		return b // The edit was undone.
	}
	return nil
}

// bareMemory returns what the pin alone says of its block.
func (p Pin) bareMemory(hash string) *match.Memory {
	m := &match.Memory{Trace: match.Trace{Key: p.Key, Page: p.Page, Hash: hash}, Shared: p.Shared}
	if hash != p.Hash {
		return m
	}
	for name, digest := range p.RestsOn {
		if versionNamed(name).Kind == depend.Statement {
			m.Cites = append(m.Cites, digest)
		}
	}
	slices.Sort(m.Cites)
	return m
}

// FollowVersion returns the block that an earlier version of one has become, or nil. It goes by the text and the key alone.
func (s *Site) FollowVersion(v Version) *blocks.Block {
	m := &match.Memory{Trace: match.Trace{Key: v.Key, Page: v.Page, Title: v.Title, Hash: v.Hash, Text: v.Text}, OtherReading: !Comparable(v.Hash)}
	if v.Text != "" {
		m.Role = cmp.Or(v.Role, match.Statement)
	}
	return s.matcher().block(s.matcher().Follow(m, s.todaysKey))
}

// pageOf returns the page on which an orphan stays: its own, or where that went.
func (s *Site) pageOf(p Pin) string {
	if m := p.records.Memory(p.Memory); m != nil {
		if page := s.matcher().PageOf(m); page != m.Page {
			return page
		}
	}
	// Only what was written by hand may name its page otherwise than by its path.
	if p.Hash == "" && s.PageNamed(p.Page) != nil {
		return s.PageNamed(p.Page).Path
	}
	return p.Page
}

// todaysKey follows the author's aliases, turns a key from before cg into today's, and leads from a copy to its home.
func (s *Site) todaysKey(key string) string {
	key = s.Alias(key)
	b := s.Block(key)
	if b == nil {
		b = s.Find(key)
		if b == nil || s.Block(b.Key) != b || s.matcher().isCounted(b) {
			return key
		}
	}
	if b.SameAs != "" && !s.matcher().isCounted(b) {
		return b.SameAs
	}
	return b.Key
}
