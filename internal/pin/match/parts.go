package match

import "slices"

// part finds a proof or a step. It goes where its statement goes, whatever its own text,
// since many say the same and few have an id.
func (q *search) part() int {
	var peers []int
	if statement := q.Follow(q.m.Statement, q.alias); statement != None {
		peers = q.parts(q.Block(statement).Key, q.m.Role)
	}
	ranked := q.m.ranked(peers)
	if q.hasText(ranked) {
		return ranked
	}
	q.m.complete()
	var same, open []candidate
	rivals := q.withoutTwins(q.rivals()) // Its twins are under other statements, and go with those.
	for _, i := range window(peers, q.m.Rank, nearby) {
		switch place := q.place(i); {
		case q.hasText(i):
			if own := fitOf(q.m.Trace, place); own >= q.twinsFit(place) || len(peers) >= q.m.Peers {
				same = append(same, candidate{i, 1, own})
			}
		case !q.wasAnother(i) && !q.claimed(i, rivals):
			open = append(open, candidate{i, q.words().likeness(q.bag(i)), fitOf(q.m.Trace, place)})
		}
	}
	alike := slices.DeleteFunc(slices.Clone(open), func(c candidate) bool { return c.likeness < alikeInPlace })
	return first(
		func() int { return clearlyBest(same) },
		func() int { return clearlyBest(alike) },
		q.byLongText,
		func() int { return q.rewritten(open, ranked) },
		func() int { return q.byOwnLabel(peers) },
		q.readAnew,
	)
}

// byLongText follows a text to another statement, unless it is short enough to have been written twice.
func (q *search) byLongText() int {
	if len(q.words()) < 2*telling {
		return None
	}
	return q.byUniqueText()
}

// rewritten returns the new text that stands where the remembered one stood.
func (q *search) rewritten(open []candidate, ranked int) int {
	switch {
	case slices.ContainsFunc(open, func(c candidate) bool { return c.at == ranked }):
		return ranked
	case len(open) == 1 && q.m.Role == Proof:
		return open[0].at
	}
	return None
}

// byOwnLabel is for a part that the author has labelled. Once its statement is found, it has to be among that one's.
func (q *search) byOwnLabel(peers []int) int {
	if q.labelled() && (len(peers) == 0 || slices.Contains(peers, q.keyed)) && !q.wasAnother(q.keyed) {
		return q.keyed
	}
	return None
}
