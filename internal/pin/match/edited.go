package match

import (
	"cmp"
	"slices"
)

// The likeness that an edited block needs. The more there is to say that it stands where the
// remembered one stood, the less its text has to. docs/dev/trials.md has what they come to on real histories.
const (
	alikeElsewhere = 0.65
	alikeOnPage    = 0.5
	alikeInPlace   = 0.35

	// So alike, and more so than any rival was, a text convinces even if the edit is in just the words that set it apart.
	nearlySame = 0.8

	// A text that was extended or cut, and stands in place, needs so much of the shorter in the longer.
	mostlyWithin = 0.75

	// A bag of this size, about ten words, is not what two statements have in common by chance.
	telling = 20

	// The best is clear if it differs from the remembered text by at most this share of what the next does.
	clearLead = 0.7
)

type candidate struct {
	at       int
	likeness float64
	fit      fit
}

// byLikeness returns the block whose text is clearly the most like the remembered one.
func (q *search) byLikeness() int {
	own := namesOf(q.m.Trace, q.m.Role)
	rivals := q.rivals()
	frame := frameOf(q.withoutTwins(rivals))
	was := q.words().without(frame)
	var list, named []candidate
	for _, i := range q.unknown() {
		if q.Block(i).Role != q.m.Role || !q.convinces(i, frame, was) || q.claimed(i, rivals) {
			continue
		}
		c := candidate{i, q.words().likeness(q.bag(i)), fitOf(q.m.Trace, q.place(i))}
		list = append(list, c)
		if q.names(i).agree(own) {
			named = append(named, c)
		}
	}
	// A section starts much as its first subsection does, and only their names tell them apart.
	if q.m.Role == Section && named != nil {
		return clearlyBest(named)
	}
	return clearlyBest(list)
}

// recast finds a text that has come to play another role, as when a paragraph under a heading is made a definition.
func (q *search) recast() int {
	i := only(q.unknown(), func(i int) bool { return q.words().likeness(q.bag(i)) >= nearlySame })
	if i == None || len(q.words()) < telling || q.Block(i).Role == q.m.Role || q.Block(i).Statement != "" {
		return None
	}
	return i
}

// unknown returns the blocks that could be the remembered one, and whose texts it did not know as those of others.
func (q *search) unknown() []int {
	found := slices.Concat(q.resembling(q.m.Text, fewResembling), q.namesakes(q.workspace, namesOf(q.m.Trace, q.m.Role)))
	return filter(union(q.near(), found), func(i int) bool { return q.Block(i).workspace() == q.workspace && !q.hasText(i) && !q.wasAnother(i) })
}

// convinces reports whether block i would do, if no other came near it. The frame that the
// statements around it were written to, such as "Let G be a group. Then", is no evidence.
// was is the remembered text without it.
func (q *search) convinces(i int, frame, was bag) bool {
	b := q.Block(i)
	whole := q.words().likeness(q.bag(i))
	if whole >= nearlySame && q.rivalsAsClose(i, whole) == 0 {
		return true
	}
	if whole < worthNoting && b.Role != Section && q.words().within(q.bag(i)) < mostlyWithin {
		return false
	}
	own := namesOf(q.m.Trace, q.m.Role)
	named := q.names(i)
	hasName := named.agree(own) && !slices.ContainsFunc(q.rivals(), func(r rival) bool { return namesOf(r.Trace, b.Role).agree(named) })
	is := q.bag(i).without(frame)
	switch likeness, inPlace, onPage := was.likeness(is), q.inPlace(i), b.Page == q.m.Page; {
	case hasName && (inPlace || onPage):
		return true
	case hasName && !q.m.Namesakes && len(q.namesakes(q.workspace, own)) == 1:
		return whole >= worthNoting
	case b.Role != Section && named.differ(own): // its place may as well have gone to a new statement
		return likeness >= alikeElsewhere
	case inPlace:
		extended := min(len(was), len(is)) >= telling && was.within(is) >= mostlyWithin
		return extended || likeness >= alikeInPlace
	case likeness < alikeOnPage, q.rivalsAsClose(i, whole) >= mostRivals: // Many statements are as like it as that.
		return false
	default:
		return onPage || named.agree(own) || likeness >= alikeElsewhere
	}
}

// rivalsAsClose counts the rivals that were as like the remembered text as block i is, and in the same way.
func (q *search) rivalsAsClose(i int, likeness float64) (count int) {
	for _, r := range q.rivals() {
		if r.Hash != q.m.Hash && r.likeness >= likeness && !q.words().sidesWith(q.bag(i), r.words) {
			count++
		}
	}
	return count
}

// inPlace reports whether block i has a nearest neighbour that the remembered block had, or is as that one was the only one of its role on that page.
func (q *search) inPlace(i int) bool {
	sameNearest := func(was, is []string) bool { return len(was) > 0 && len(is) > 0 && was[0] == is[0] }
	wasAlone := q.m.Alone || len(q.m.Before)+len(q.m.After) == 0 && !q.m.Shared
	alone := wasAlone && q.Block(i).Page == q.m.Page && q.isAlone(i)
	return alone || sameNearest(q.m.Before, q.landmarks(i, -1)) || sameNearest(q.m.After, q.landmarks(i, +1))
}

// clearlyBest lets the place decide between texts that are about as alike.
func clearlyBest(list []candidate) int {
	if len(list) == 0 {
		return None
	}
	best := slices.MaxFunc(list, func(a, b candidate) int { return cmp.Compare(a.likeness, b.likeness) })
	list = slices.DeleteFunc(list, func(c candidate) bool { return 1-best.likeness < clearLead*(1-c.likeness) })
	slices.SortFunc(list, func(a, b candidate) int { return cmp.Compare(b.fit, a.fit) })
	if len(list) > 1 && list[0].fit == list[1].fit {
		return None
	}
	return list[0].at
}
