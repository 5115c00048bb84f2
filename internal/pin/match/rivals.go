package match

import "slices"

// A rival is a block that stood beside the remembered one, and may have been edited too.
type rival struct {
	Trace
	words    bag
	likeness float64 // to the remembered text
	gone     bool    // no block has its text today, so it too is looking for its block
}

func (q *search) readRivals() []rival {
	list := make([]rival, len(q.m.Rivals))
	for n, trace := range q.m.Rivals {
		list[n] = rival{trace, q.words(), 1, true} // the text of a twin says nothing of where it went
		if trace.Hash != q.m.Hash {
			words := q.bagOf(q.m.Role, trace.Title, trace.Text)
			list[n] = rival{trace, words, q.words().likeness(words), len(q.byHash(trace.Hash)) == 0}
		}
	}
	return list
}

// claimed reports whether block i is as likely to be what became of a rival.
func (q *search) claimed(i int, rivals []rival) bool {
	place := q.place(i)
	named := namesOf(place, q.Block(i).Role)
	own := candidate{at: i, likeness: q.words().likeness(q.bag(i)), fit: fitOf(q.m.Trace, place)}
	return slices.ContainsFunc(rivals, func(r rival) bool {
		hasOwnName := named.agree(namesOf(q.m.Trace, q.m.Role))
		hasTheirName := named.agree(namesOf(r.Trace, q.m.Role))
		theirs := candidate{at: None, likeness: r.words.likeness(q.bag(i)), fit: fitOf(r.Trace, place)}
		switch {
		case r.Key == place.Key && !q.Counted(i):
			return true
		case !r.gone, theirs.likeness < worthNoting:
			return false
		case hasOwnName != hasTheirName:
			return hasTheirName
		case theirs.likeness == own.likeness && theirs.fit == own.fit:
			return i != q.keyed
		case theirs.likeness > own.likeness:
			return true
		case q.words().sidesWith(q.bag(i), r.words):
			return false
		}
		return clearlyBest([]candidate{own, theirs}) != i
	})
}

// frameOf returns the words that most of some rivals have.
func frameOf(rivals []rival) (frame bag) {
	var all bag
	for _, r := range rivals {
		all = append(all, slices.Compact(slices.Clone(r.words))...)
	}
	slices.Sort(all)
	most := len(rivals)/2 + 1
	for i := 0; i+most <= len(all); i++ {
		if all[i] == all[i+most-1] {
			frame = append(frame, all[i])
		}
	}
	return frame
}

// withoutTwins returns the rivals that had another text than the remembered block.
func (q *search) withoutTwins(rivals []rival) []rival {
	return slices.DeleteFunc(slices.Clone(rivals), func(r rival) bool { return r.Hash == q.m.Hash })
}
