package delta

import (
	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// A Use is an equation, a macro, a term or a figure that a block rests on.
type Use struct {
	Kind  depend.Kind `json:"kind"`
	Name  string      `json:"name"`
	Key   string      `json:"key,omitempty"`
	Title string      `json:"title"`
	Href  string      `json:"href,omitempty"`
}

// An Undefined is a term or a macro that a block still uses, though its definition went.
type Undefined struct {
	Block *blocks.Block
	Use   Use // as it was
}

// users returns the blocks whose terms differ, or those whose equations, macros or figures do.
func (d *Delta) users(terms bool) (list []*Dependant) {
	for b := range d.now.All() {
		old := d.Then(b)
		if old == nil || b.SameAs != "" || len(d.then.Uses(old)) == 0 {
			continue
		}
		for _, c := range d.now.Place(d.then.Pin(old)).Because {
			if c.Kind == "" || (c.Kind == depend.Term) != terms || !terms && c.Via != "" {
				continue
			}
			use, reason := Use{c.Kind, c.Name, c.Key, c.Title, c.Href}, Edited
			if c.Key == c.Name {
				use.Key = ""
			}
			if c.Href == "" {
				reason = Went
			}
			if reason == Went && (terms || c.Kind == depend.Macro) {
				d.Undefined = append(d.Undefined, Undefined{b, use})
			}
			list = append(list, &Dependant{Block: b, Use: &use, Reason: reason, Depth: 1})
		}
	}
	return list
}
