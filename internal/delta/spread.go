package delta

import (
	"cmp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Reason is what happened at the far end of a chain of citations.
type Reason string

// The reasons.
const (
	Edited  Reason = "changed"
	Went    Reason = "removed"
	Left    Reason = "moved"   // and the link did not follow
	New     Reason = "added"   // and is cited already
	Cited   Reason = "cited"   // it is as it was, and the citation is new
	Uncited Reason = "uncited" // it is as it was, and the citation is gone
)

// A Dependant is a block that says what it said, while something that it rests on does not.
// Dependants share the tails of their chains, so that a long chain takes linear space.
type Dependant struct {
	*blocks.Block
	Cause  *blocks.Block // of the earlier version if it went
	Use    *Use          // the cause, in place of a block
	Reason Reason
	Depth  int // the citations between the block and its cause

	next *Dependant // nil at depth 1
}

// Chain returns the keys along the shortest way from the block to its cause, both included.
// Of a chain with more than limit keys, those just before the cause are left out.
func (a *Dependant) Chain(limit int) []string {
	var keys []string
	for at := a; at != nil && len(keys) < limit-1; at = at.next {
		keys = append(keys, at.Key)
	}
	if a.Use != nil {
		return append(keys, cmp.Or(a.Use.Key, a.Use.Name))
	}
	return append(keys, a.Cause.Key)
}

// spread finds the dependants, breadth first from all the causes at once.
func (d *Delta) spread(users map[*blocks.Block][]*blocks.Block) {
	d.reached = map[*blocks.Block]*Dependant{}
	listed := map[*blocks.Block]bool{}
	for _, b := range d.Added {
		listed[b] = true
	}
	for _, p := range d.Changed {
		listed[p.Now] = true
	}
	reach := func(a *Dependant) {
		if !listed[a.Block] {
			listed[a.Block], d.reached[a.Block] = true, a
			d.Affected = append(d.Affected, a)
		}
	}

	for _, p := range d.Changed {
		for _, user := range users[p.Now] {
			reach(&Dependant{Block: user, Cause: p.Now, Reason: Edited, Depth: 1})
		}
	}
	for _, a := range append(d.rewired(), d.users(false)...) {
		reach(a)
	}
	for i := 0; i < len(d.Affected); i++ {
		a := d.Affected[i]
		for _, user := range users[a.Block] {
			reach(&Dependant{Block: user, Cause: a.Cause, Use: a.Use, Reason: a.Reason, Depth: a.Depth + 1, next: a})
		}
	}
	for _, a := range d.users(true) { // a term counts for one step only
		reach(a)
	}
}

// usersIn returns the inverse of Index.RestsOn.
func usersIn(x *pin.Site) map[*blocks.Block][]*blocks.Block {
	users := make(map[*blocks.Block][]*blocks.Block, x.Len()/2)
	for b := range x.All() {
		for _, cited := range x.Cited(b) {
			users[cited] = append(users[cited], b)
		}
	}
	return users
}

// rewired returns the blocks that rest on others than they did. No hash shows that, since it
// leaves out where links lead, and it can happen on a page that nobody touched.
func (d *Delta) rewired() (list []*Dependant) {
	unsettled := map[string]bool{} // the keys that no longer name the same block
	for _, old := range d.olds {
		if b := d.toNow[old]; b == nil || b.Key != old.Key {
			unsettled[old.Key] = true
		}
	}
	isUnsettled := func(key string) bool { return unsettled[key] }
	for _, p := range d.now.Pages() {
		was, differs := d.then.Page(p.Path), d.differs[p.Path]
		for i, b := range p.Blocks {
			var old *blocks.Block
			if differs {
				old = d.toOld[b]
			} else if was != nil && was.Unread == p.Unread {
				old = was.Blocks[i]
			}
			if old == nil || !differs && slices.Equal(old.Cites, b.Cites) && !slices.ContainsFunc(old.Cites, isUnsettled) {
				continue
			}
			if cause, reason := d.otherGround(old, b); cause != nil {
				list = append(list, &Dependant{Block: b, Cause: cause, Reason: reason, Depth: 1})
			}
		}
	}
	return list
}

// otherGround returns a block that only one of old and b rests on, a lost one first; or nil.
func (d *Delta) otherGround(old, b *blocks.Block) (*blocks.Block, Reason) {
	grounds := d.now.Cited(b)
	gained := make(map[*blocks.Block]bool, len(grounds))
	for _, cited := range grounds {
		gained[cited] = true
	}
	for _, was := range d.then.Cited(old) {
		switch is := d.Now(was); {
		case gained[is]:
			delete(gained, is)
		case is == nil && d.differs[was.Page]:
			return was, Went
		case is == nil: // on a page that could not be read
		case isMove(was, is):
			return is, Left
		default:
			return is, Uncited
		}
	}
	for _, cited := range grounds {
		switch {
		case !gained[cited]:
		case d.Then(cited) != nil:
			return cited, Cited
		case d.differs[cited.Page]:
			return cited, New
		}
	}
	return nil, ""
}
