package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A new reading may find blocks that the last one missed, and drop those that were false. Then a key that counts
// passes to another block though the page is the same. So a key is believed only as far as the kept text agrees.

// follow returns the block that has become of a pin's, of which last is the version. It may be a copy, or nil.
func (m *migration) follow(p pin.Pin, last pin.Version) *blocks.Block {
	if p.Stale == pin.Orphaned {
		return m.Follow(p)
	}
	if b := m.onUnchangedPage(last); b != nil {
		return b
	}
	if b := m.onEditedPage(p, last); b != nil {
		return m.announcedBy(b, last)
	}
	if m.isOnItsPage(last) {
		return m.inPlaceOf(last)
	}
	return nil
}

// onEditedPage returns the block that has become of a pin's where no index shows its page to be unchanged, or nil.
func (m *migration) onEditedPage(p pin.Pin, last pin.Version) *blocks.Block {
	alike := m.mostAlike(last)
	if alike == nil || m.wasRival(alike, last, p.Records().Memory(p.Memory)) {
		return m.Follow(p)
	}
	// Only their neighbours tell twins apart, unless they are copies of one statement.
	if m.isPlainly(alike, last) && (!p.Shared || len(m.Copies(alike)) > 0) {
		return alike
	}
	b := m.Follow(p)
	if alike == m.Find(last.Key) && (b == nil || b.IsSection() && !alike.IsSection()) {
		return alike
	}
	return b
}

// blockOf is follow for the block that was or defined a version which a pin rests on. It returns a home.
func (m *migration) blockOf(v pin.Version) *blocks.Block {
	return m.successors.Get(v, func() *blocks.Block {
		if b := m.onUnchangedPage(v); b != nil {
			return m.Home(b)
		}
		if alike := m.mostAlike(v); m.isPlainly(alike, v) {
			return m.Home(m.announcedBy(alike, v))
		}
		return m.FollowVersion(v)
	})
}

// onUnchangedPage returns the block that stands for a version whose page is as an index had it, or else nil.
func (m *migration) onUnchangedPage(v pin.Version) *blocks.Block {
	key, ok := m.indexedKey(v)
	if !ok {
		return nil
	}
	v.Key = key
	b := m.Find(key)
	if b == nil || !b.IsSection() {
		b = cmp.Or(m.mostAlike(v), b)
	}
	switch {
	case b != nil:
		return m.announcedBy(b, v)
	case m.isInUnchangedFile(v):
		return m.inPlaceOf(v)
	}
	return nil
}

// announcedBy returns b, unless that is a section whose heading the earlier reading took for the statement under it.
func (m *migration) announcedBy(b *blocks.Block, v pin.Version) *blocks.Block {
	if !b.IsSection() {
		return b
	}
	kind := m.indexedKind(v)
	page := m.Page(b.Page)
	for _, inner := range page.Blocks[b.Position+1:] {
		if inner.Around < b.Position {
			break
		}
		if inner.IsStatement() && (inner.Kind == kind || kind == "" && v.Role == match.Statement) {
			return inner
		}
	}
	return b
}

// isPlainly reports whether a block, which may be nil, is a version's with little or no edit.
func (m *migration) isPlainly(b *blocks.Block, v pin.Version) bool {
	return b != nil && (v.Role == match.Section || m.likeness(countWords(v.Text), b) >= nearlyAll || m.says(b, v))
}

// mostAlike returns the block of a version's page whose text is the most like its own, if any is alike.
// The block with its key is taken unless another is clearly better.
func (m *migration) mostAlike(v pin.Version) (best *blocks.Block) {
	const alike = 0.5
	const clearLead = 0.7 // as a share of what the other differs by
	if v.Text == "" || !m.IsRead(v.Page) {
		return nil
	}
	was := countWords(v.Text)
	toBeat := alike
	if keyed := m.Find(v.Key); keyed != nil && keyed.Page == v.Page {
		likeness := m.likeness(was, keyed)
		is := m.wordsOf(keyed).all
		// Today's reading may end a block earlier or later, and of a section only the start may have been kept.
		if likeness >= alike || is.shareIn(was) >= nearlyAll || was.shareIn(is) >= nearlyAll {
			best = keyed
			toBeat = max(alike, 1-clearLead*(1-likeness))
		}
	}
	if v.Role == match.Section || toBeat == 1 {
		return best
	}
	for _, b := range m.Page(v.Page).Blocks {
		if !b.IsSection() && m.likeness(was, b) > toBeat {
			best = b
			toBeat = m.likeness(was, b)
		}
	}
	return best
}

// wasRival reports whether a block is more like another that was on a version's page than like that version.
// One that stood around it or within it does not count.
func (m *migration) wasRival(b *blocks.Block, v pin.Version, memory *match.Memory) bool {
	own := m.likeness(countWords(v.Text), b)
	return memory != nil && slices.ContainsFunc(memory.Rivals, func(rival match.Trace) bool {
		nested := strings.Contains(rival.Text, v.Text) || strings.Contains(v.Text, rival.Text)
		return rival.Page == v.Page && !nested && m.likeness(countWords(rival.Text), b) > own
	})
}

// inPlaceOf returns the block that stands for words which are no block today: the
// statement that they printed, as a card does, or else the block that holds them.
func (m *migration) inPlaceOf(v pin.Version) *blocks.Block {
	if v.Text == "" {
		return m.Page(v.Page).OwnBlock()
	}
	return cmp.Or(m.printedIn(v), m.holderOf(v))
}

// printedIn returns the longest statement that is most of a version's text, or nil.
func (m *migration) printedIn(v pin.Version) (printed *blocks.Block) {
	text := pin.Essence(v.Text)
	longest := len(text) / 2
	for _, s := range m.statements() {
		if len(s.essence) > longest && strings.Contains(text, s.essence) {
			printed, longest = s.block, len(s.essence)
		}
	}
	return printed
}

// holderOf returns the smallest block of a version's page that has nearly all its words, or else the page's own.
func (m *migration) holderOf(v pin.Version) *blocks.Block {
	was := countWords(v.Text)
	page := m.Page(v.Page)
	var holder *blocks.Block
	for _, b := range page.Blocks {
		if all := m.wordsOf(b).all; was.shareIn(all) >= nearlyAll && (holder == nil || all.total <= m.wordsOf(holder).all.total) {
			holder = b
		}
	}
	return cmp.Or(holder, page.OwnBlock())
}
