package threads

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/kept"
)

// A Trail is what lets a thread follow its block through edits, as a note does. It outlasts the
// block, which may come back.
type Trail struct {
	Key, Hash string // as last seen
	Shared    bool   // another block had the same text
	Kept      string // the name of the block's memory in local/kept/

	Claim  string   // the key or label by which the thread first named the block
	Labels []string // those that the block has had, as far as the issue still bears them
	Stray  string   // one of those that has passed to another block
}

// names reports whether a key or label is one by which the thread has known its block.
// Under such a name it means that block, whichever has the name today.
func (trail *Trail) names(name string) bool {
	same := func(known string) bool { return strings.EqualFold(known, name) }
	return trail.Key != "" && (same(trail.Claim) || slices.ContainsFunc(trail.Labels, same))
}

// StrayLabel returns a label that the issue got for its block and that lists it under another, or "".
func (t *Thread) StrayLabel() string {
	if t.Trail.Stray != "" && t.HasLabel(t.Trail.Stray) {
		return t.Trail.Stray
	}
	return ""
}

// memories are the kept texts of the threads' blocks. They are private, like all of local/.
type memories struct {
	folder *kept.Folder
	made   kept.Wanted              // since the folder was last filled
	names  map[*blocks.Block]string // of those, since many threads are about one block
}

func newMemories(local string) *memories {
	return &memories{folder: kept.In(local, 0o600), made: kept.Wanted{}, names: map[*blocks.Block]string{}}
}

func (ms *memories) shelf(name string) kept.Shelf { return ms.made[name].Or(ms.folder.Shelf()) }

// recall returns nil if the trail's file is lost.
func (ms *memories) recall(trail *Trail) *blocks.Memory {
	m := new(blocks.Memory)
	if !ms.shelf(trail.Kept).Get(trail.Kept, m) || m.Hash != trail.Hash {
		return nil
	}
	m.Key = trail.Key
	return m
}

// keep returns the name of a block's memory, or "" if its text is not at hand.
func (ms *memories) keep(x *blocks.Index, b *blocks.Block) string {
	if _, made := ms.names[b]; !made {
		var shelf kept.Shelf
		if ms.names[b] = ""; x.HasText(b) && x.Block(b.Key) == b {
			ms.names[b] = shelf.Put(x.Recall(b))
		}
		ms.made.Add(shelf, ms.names[b])
	}
	return ms.names[b]
}

// follow returns the block at the end of a trail, or nil. It reads no file for a text that one block had and has.
func (ms *memories) follow(x *blocks.Index, trail *Trail) *blocks.Block {
	if b := x.Block(trail.Key); b != nil && b.Hash == trail.Hash && !trail.Shared && !x.Shared(b) {
		return b
	}
	m := ms.recall(trail)
	if m == nil {
		m = blocks.Known(trail.Key, trail.Hash)
		m.Shared = trail.Shared
	}
	return x.Follow(m)
}

// extend returns the trail of a thread whose block is b, which it names by claim.
func (ms *memories) extend(x *blocks.Index, t *Thread, b *blocks.Block, claim string) Trail {
	trail := t.Trail
	if !trail.names(claim) {
		trail = Trail{Claim: claim, Labels: []string{blocks.Label(claim)}}
	}
	if trail.Kept == "" || trail.Hash != b.Hash || ms.outdated(x, &trail, b) {
		trail.Kept = ms.keep(x, b)
	}
	trail.Key, trail.Hash, trail.Shared = b.Key, b.Hash, x.Shared(b)
	trail.Labels = append(slices.DeleteFunc(slices.Clone(trail.Labels), func(l string) bool { return l == b.Label || !t.HasLabel(l) }), b.Label)
	return trail
}

// outdated looks only at twins and at blocks that have moved, so that a poll need not read a file for each thread.
func (ms *memories) outdated(x *blocks.Index, trail *Trail, b *blocks.Block) bool {
	if trail.Key == b.Key && trail.Shared == x.Shared(b) {
		return false
	}
	m := ms.recall(trail)
	return m == nil || x.Outdated(m, b)
}

// wanted returns the files that some threads refer to.
func (ms *memories) wanted(threads map[int]*Thread) kept.Wanted {
	wanted := kept.Wanted{}
	for _, t := range threads {
		if name := t.Trail.Kept; name != "" {
			wanted[name] = ms.made[name]
		}
	}
	return wanted
}
