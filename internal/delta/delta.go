// Package delta compares two versions of a site: which block became which, what rests on
// those that changed, and which links broke. It reads no file.
//
// It must agree with the stale marks of notes. So it follows a block with their matcher, and
// dependence by Index.RestsOn.
package delta

import (
	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Pair is one block in both versions.
type Pair struct{ Then, Now *blocks.Block }

// A Delta is what happened between two versions. Its lists are in the order of the pages.
type Delta struct {
	Changed   []Pair
	Moved     []Pair // may have changed too
	Added     []*blocks.Block
	Removed   []*blocks.Block
	Affected  []*Dependant // the nearest first
	Undefined []Undefined
	Redrawn   []string // the pages that changed and whose blocks a script draws

	then, now    *pin.Site
	differs      map[string]bool // by path
	olds, news   []*blocks.Block // those on the pages that differ
	toNow, toOld map[*blocks.Block]*blocks.Block
	reached      map[*blocks.Block]*Dependant
}

// Compare works out the delta. A page that one version lacks counts as unchanged if unknown
// says so: it could not be read, which is not to say that its blocks went.
func Compare(then, now *pin.Site, unknown func(page string) bool) *Delta {
	d := &Delta{
		then: then, now: now, differs: map[string]bool{},
		toNow: map[*blocks.Block]*blocks.Block{}, toOld: map[*blocks.Block]*blocks.Block{},
	}
	d.olds = d.differing(then, now, unknown)
	d.news = d.differing(now, then, unknown)
	if len(d.differs) == 0 && len(then.Notation()) == 0 { // a macro can change in a script alone
		return d
	}
	users := make(chan map[*blocks.Block][]*blocks.Block)
	go func() { users <- usersIn(now) }() // a pass over the whole site, as is the matcher's first look for a text
	d.match()
	for _, b := range d.olds {
		if d.toNow[b] == nil {
			d.Removed = append(d.Removed, b)
		}
	}
	for _, b := range d.news {
		old := d.toOld[b]
		if old == nil {
			d.Added = append(d.Added, b)
			continue
		}
		if ownHash(old) != ownHash(b) {
			d.Changed = append(d.Changed, Pair{old, b})
		}
		if isMove(old, b) {
			d.Moved = append(d.Moved, Pair{old, b})
		}
	}
	for _, p := range now.Pages() {
		if was := then.Page(p.Path); p.HidesBlocks() && was != nil && was.Hash != p.Hash && p.DiffersFrom(was) {
			d.Redrawn = append(d.Redrawn, p.Path)
		}
	}
	d.spread(<-users)
	return d
}

// differing returns the blocks on the pages of one version that the other has otherwise.
func (d *Delta) differing(v, other *pin.Site, unknown func(string) bool) (list []*blocks.Block) {
	for _, p := range v.Pages() {
		if q := other.Page(p.Path); q == nil && !unknown(p.Path) || q != nil && q.DiffersFrom(p) {
			d.differs[p.Path] = true
			list = append(list, p.Blocks...)
		}
	}
	return list
}

// Now returns what became of a block of the earlier version, or nil.
func (d *Delta) Now(old *blocks.Block) *blocks.Block {
	if d.differs[old.Page] {
		return d.toNow[old]
	}
	return d.now.Block(old.Key)
}

// Then returns what a block of the later version was, or nil.
func (d *Delta) Then(b *blocks.Block) *blocks.Block {
	if d.differs[b.Page] {
		return d.toOld[b]
	}
	return d.then.Block(b.Key)
}

// Spares reports whether the later version's block with a key is on a page that did not change, and rests on nothing that did.
func (d *Delta) Spares(key string) bool {
	b := d.now.Block(key)
	return b != nil && !d.differs[b.Page] && d.reached[b] == nil
}

// An Effect is the worst that happened to a block.
type Effect string

// The effects, from the mildest.
const (
	Untouched Effect = ""
	Moved     Effect = "moved"
	Affected  Effect = "affected"
	Changed   Effect = "changed"
	Removed   Effect = "removed"
)

// Fate says what the delta means for a note or a thread, and returns its block in the last
// version that has one. find looks for that block in a version; hash is the one it was written for.
// Here a section changes with the blocks in it, as it does for a stale mark.
func (d *Delta) Fate(hash string, find func(*pin.Site) *blocks.Block) (Effect, *blocks.Block) {
	old, b := find(d.then), find(d.now)
	switch {
	case old != nil && d.then.Block(old.Key) == nil: // drawn by script, so only Find knows it
	case b != nil && (old == nil || b.Hash == hash && old.Hash != hash):
		old = d.Then(b)
	case old != nil:
		b = d.Now(old)
	}
	switch {
	case old == nil, b == nil && !d.differs[old.Page]:
		return Untouched, b
	case b == nil:
		return Removed, old
	case b.Hash != old.Hash && b.Hash != hash:
		return Changed, b
	case b.Hash == old.Hash && d.reached[b] != nil:
		return Affected, b
	case isMove(old, b):
		return Moved, b
	}
	return Untouched, b
}

// ownHash leaves out the blocks in a section, which speak for themselves.
func ownHash(b *blocks.Block) string {
	if b.Kind == blocks.Section {
		return b.OwnHash
	}
	return b.Hash
}
