package threads

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// Names are those by which a thread has known its block. Under such a name it means that block, whichever has the name today.
type Names struct {
	Claim  string   // the key or label by which the thread first named the block
	Labels []string // those that the block has had, as far as the issue still bears them
	Stray  string   // one of those that has passed to another block
}

// knows reports whether a key or label is one of the thread's names for its pinned block.
func (t *Thread) knows(name string) bool {
	same := func(known string) bool { return strings.EqualFold(known, name) }
	return t.Pin.Key != "" && (same(t.Names.Claim) || slices.ContainsFunc(t.Names.Labels, same))
}

// namesFor returns the names of a thread whose block is b, which it names by claim.
func (t *Thread) namesFor(b *blocks.Block, claim string) Names {
	names := t.Names
	if !t.knows(claim) {
		names = Names{Claim: claim, Labels: []string{blocks.Label(claim)}}
	}
	isPast := func(label string) bool { return label == b.Label || !t.HasLabel(label) }
	names.Labels = append(slices.DeleteFunc(slices.Clone(names.Labels), isPast), b.Label)
	return names
}

// StrayLabel returns a label that the issue got for its block and that lists it under another, or "".
func (t *Thread) StrayLabel() string {
	if t.Names.Stray != "" && t.HasLabel(t.Names.Stray) {
		return t.Names.Stray
	}
	return ""
}
