package match

import "slices"

// Of more twins than this, only those near the remembered place are looked at.
const manyTwins = 64

// A fit is how well a block stands where a trace stood.
type fit int

const (
	sameNeighbour fit = 1  // for each step that it is nearer than the farthest
	samePage      fit = 16 // more than all neighbours together: a page may have been copied
	sameCites     fit = 32 // more than both
)

func fitOf(was, is Trace) (f fit) {
	if was.Page == is.Page {
		f += samePage
	}
	if len(was.Cites) > 0 && slices.Equal(was.Cites, is.Cites) {
		f += sameCites
	}
	return f + sideFit(was.Before, is.Before) + sideFit(was.After, is.After)
}

func sideFit(was, is []string) (f fit) {
	for i, landmark := range was {
		if j := slices.Index(is, landmark); j >= 0 {
			f += sameNeighbour * fit(neighbours-max(i, j))
		}
	}
	return f
}

// amongTwins chooses among the blocks with the remembered text: by what they cite, by their
// neighbours, and last by their order.
func (q *search) amongTwins() int {
	twins := q.twins(q.workspace, q.m.Hash)
	onPage := q.onPage(twins, q.m.Page)
	if len(twins) > manyTwins {
		twins = union(filter(q.near(), q.hasText), window(onPage, q.m.Rank, neighbours))
	}
	var best []int
	var bestFit fit
	contested := false // a twin of that time fits one of the best as well
	for _, i := range twins {
		place := q.place(i)
		switch own, theirs := fitOf(q.m.Trace, place), q.twinsFit(place); {
		case own < theirs, own < bestFit:
		case own > bestFit:
			best = []int{i}
			bestFit = own
			contested = own == theirs
		default:
			best = append(best, i)
			contested = contested || own == theirs
		}
	}
	switch {
	case len(best) == 1 && !contested && bestFit != 0 && bestFit != samePage:
		return best[0]
	case slices.Contains(best, q.m.ranked(onPage)):
		return q.m.ranked(onPage)
	case slices.Contains(best, q.keyed):
		return q.keyed
	}
	return None
}

// twinsFit is how well a place fits the likeliest of the remembered block's own twins.
func (q *search) twinsFit(place Trace) fit {
	best := fit(-1)
	for _, rival := range q.m.Rivals {
		if rival.Hash == q.m.Hash {
			best = max(best, fitOf(rival, place))
		}
	}
	return best
}

// near returns the blocks around the remembered place: by its key, by its neighbours, and failing both at the top of its page.
func (q *search) near() (list []int) {
	if q.keyed != None {
		list = q.around(q.keyed, nearby)
	}
	for _, landmark := range slices.Concat(q.m.Before, q.m.After) {
		if found := q.byLandmark(landmark); len(found) == 1 {
			list = union(list, q.around(found[0], nearby))
		}
	}
	if len(q.onPage(list, q.m.Page)) == 0 {
		list = union(list, window(q.byPage(q.m.Page), nearby, nearby))
	}
	return list
}

func union(a, b []int) []int {
	list := slices.Concat(a, b)
	slices.Sort(list)
	return slices.Compact(list)
}
