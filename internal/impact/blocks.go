package impact

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A BlockRef names a block and says where it is.
type BlockRef struct {
	Key   string `json:"key"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Name  string `json:"name"`
	Page  string `json:"page"` // relative to site.root
	Line  int    `json:"line"`
}

func refTo(b *blocks.Block) BlockRef { return BlockRef{b.Key, b.Kind, b.Title, b.Name, b.Page, b.Line} }

// A ChangedBlock says something else than it did.
type ChangedBlock struct {
	BlockRef
	Diff  string `json:"diff"`            // "" if only emphasis, a picture or a link to another site changed
	Inner bool   `json:"inner,omitempty"` // all of the diff lies in blocks within it
}

// A MovedBlock has another id or is on another page.
type MovedBlock struct {
	BlockRef
	From     string `json:"from"` // its key, which may be the same
	FromPage string `json:"from_page"`
}

// An AffectedBlock says what it said, and rests on something that does not.
type AffectedBlock struct {
	BlockRef
	Chain  []string `json:"chain"`  // the keys from it to the cause; a long one lacks those just before the cause
	Depth  int      `json:"depth"`  // the citations in the whole chain
	Reason string   `json:"reason"` // the cause was changed, removed or uncited

	Use *Use `json:"use,omitempty"` // the cause, if that is no cited block

	dependant *dependant
}

// A Use is an equation, a macro, a term or a figure.
type Use struct {
	Kind  depend.Kind `json:"kind"`
	Name  string      `json:"name"`          // a label, a command, a term or a file
	Key   string      `json:"key,omitempty"` // of the block that holds or defines it
	Title string      `json:"title"`
	Href  string      `json:"href,omitempty"` // relative to the site's root
}

// longestChain keeps the output linear in the number of blocks.
const longestChain = 12

func (c *comparison) addBlocks(im *Impact) {
	for _, p := range c.pairings {
		if p.block == nil {
			im.Removed = append(im.Removed, refTo(p.old))
		}
		if p.moved() {
			im.Moved = append(im.Moved, MovedBlock{refTo(p.block), p.old.Key, p.old.Page})
		}
	}
	changed := slices.DeleteFunc(slices.Clone(c.pairings), func(p *pairing) bool { return !p.changed() })
	im.Changed = append(im.Changed, parallel.Map(changed, c.changedBlock)...)
	for _, b := range c.added {
		im.Added = append(im.Added, refTo(b))
	}
	for _, d := range c.dependants() {
		im.Affected = append(im.Affected, affectedBlock(d))
	}
}

func (c *comparison) changedBlock(p *pairing) ChangedBlock {
	whole := status.ChangeOf(p.placed.Edits()[0])
	b := ChangedBlock{BlockRef: refTo(p.block), Diff: whole.Diff()}
	own := notes.Change{Title: b.Name, Before: c.then.Page(p.old.Page).OwnText(p.old), After: c.now.Page(b.Page).OwnText(p.block)}
	hasInner := own.Before != whole.Before || own.After != whole.After
	b.Inner = b.Diff != "" && hasInner && own.Diff() == ""
	return b
}

func affectedBlock(d *dependant) AffectedBlock {
	a := AffectedBlock{BlockRef: refTo(d.Block), Depth: d.depth, Reason: "changed", dependant: d}
	for _, b := range d.chain(longestChain - 1) {
		a.Chain = append(a.Chain, b.Key)
	}
	a.Chain = append(a.Chain, d.cause.Key)
	switch {
	case d.edit.Gone:
		a.Reason = "removed"
	case d.edit.Relinked:
		a.Reason = "uncited"
	}
	if d.cause.Kind != "" {
		a.Use = useOf(d.cause)
	}
	return a
}

func useOf(cause pin.Cause) *Use {
	u := &Use{Kind: cause.Kind, Name: cause.Name, Title: cause.Title, Href: cause.Href}
	if cause.Key != cause.Name {
		u.Key = cause.Key
	}
	return u
}
