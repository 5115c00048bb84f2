package delta

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// An Undefined is a term or a macro that a block still uses, though its definition went.
type Undefined struct {
	Block *blocks.Block
	Use   blocks.Use // as it was
}

// notationUsers returns the blocks whose equations, macros or figures differ. They can be on
// any page, since a macro may stand in a script and an equation on another page.
func (d *Delta) notationUsers() (list []*Dependant) {
	if !d.then.HasNotation() {
		return nil
	}
	for b := range d.now.All() {
		old := d.Then(b)
		if old == nil {
			continue
		}
		for _, c := range d.now.UseChanges(b, d.then.Notation(old)) {
			list = append(list, dependantOf(b, c))
			if c.Undefined {
				d.Undefined = append(d.Undefined, Undefined{b, c.Was})
			}
		}
	}
	return list
}

// termUsers returns the blocks that used a term whose definition was reworded or removed.
func (d *Delta) termUsers() (list []*Dependant) {
	edited := slices.Clone(d.Removed)
	for _, p := range d.Changed {
		edited = append(edited, p.Then)
	}
	users := d.then.TermUsers(edited)
	if len(users) == 0 {
		return nil
	}
	for b := range d.now.All() {
		old := d.Then(b)
		for _, c := range d.now.UseChanges(b, users[old]) {
			list = append(list, dependantOf(b, c))
			if c.Undefined && d.stillSays(old, b, c.Was) {
				d.Undefined = append(d.Undefined, Undefined{b, c.Was})
			}
		}
	}
	return list
}

func (d *Delta) stillSays(old, b *blocks.Block, term blocks.Use) bool {
	terms := d.then.TermsAt(old, func() string { return d.now.OwnText(b) })
	return slices.ContainsFunc(terms, func(u blocks.Use) bool { return u.Name == term.Name })
}

func dependantOf(b *blocks.Block, c blocks.Change) *Dependant {
	switch {
	case c.Relinked:
		return &Dependant{Block: b, Use: &c.Was, Reason: Uncited, Depth: 1}
	case c.Now == nil:
		return &Dependant{Block: b, Use: &c.Was, Reason: Went, Depth: 1}
	}
	return &Dependant{Block: b, Use: c.Now, Reason: Edited, Depth: 1}
}
