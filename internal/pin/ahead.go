package pin

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// Lags reports whether the judged pages lack an edit that the pin was made or confirmed for, and that
// the pages of another judgement have, perhaps edited further. That they lack a whole draft which it rests on does not count.
func (j Judgement) Lags(other Judgement) bool {
	hasOlderWords := func(e Edit) bool {
		// Of a block's own words the branch can tell whether readers have had them.
		return !e.replaces() && !other.hasEdit(e) && (!e.Own || !other.hasEditOf(e.was))
	}
	keepsWhatWent := func(e Edit) bool { return e.removes() && !j.hasEditOf(e.was) }
	return slices.ContainsFunc(j.allEdits(), hasOlderWords) || slices.ContainsFunc(other.accepted, keepsWhatWent)
}

// HoldsForOtherWords is HoldsByAcceptance where more is accepted than that something has gone.
func (j Judgement) HoldsForOtherWords() bool {
	return j.holds() && slices.ContainsFunc(j.accepted, func(e Edit) bool { return !e.removes() })
}

// WithoutRemovals returns the judged pin, which no longer accepts that something has gone.
func (j Judgement) WithoutRemovals(p Pin) Pin {
	p.Accepts = slices.DeleteFunc(slices.Clone(p.Accepts), func(hash string) bool {
		return slices.ContainsFunc(j.accepted, func(e Edit) bool { return e.removes() && e.now == hash })
	})
	return p
}

// allEdits returns those that mark the pin, and then those that the author has accepted.
func (j Judgement) allEdits() []Edit { return slices.Concat(j.Edits, j.accepted) }

func (j Judgement) hasEdit(e Edit) bool {
	return slices.ContainsFunc(j.allEdits(), func(other Edit) bool { return other.ID() == e.ID() })
}

func (j Judgement) hasEditOf(was Version) bool {
	return slices.ContainsFunc(j.allEdits(), func(e Edit) bool { return e.was.Hash == was.Hash })
}

// removes reports whether the thing, or the pin's own passage, is no longer there.
func (e Edit) removes() bool { return e.Gone || e.Own && e.After == "" }

// replaces reports whether the pin's block now rests on another thing, or on none.
func (e Edit) replaces() bool {
	return e.Gone || e.Relinked || e.Kind == depend.Term && e.holder != e.was.Key
}
