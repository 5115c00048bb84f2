package match

import (
	"slices"
	"strings"
	"sync"
)

// A search is the looking for one block.
type search struct {
	*Site
	m         *Memory
	workspace string
	keyed     int  // the block that has its key today, or None
	renamed   bool // the author says so, by an alias
	alias     func(string) string
	words     func() bag // of the remembered text
	rivals    func() []rival
}

// Follow returns the position of the block that m remembers, or None if no block is convincingly
// that one. alias returns today's name of a key that the author has renamed, and else the key.
func (s *Site) Follow(m *Memory, alias func(key string) string) int {
	q := s.newSearch(m, alias)
	switch {
	case q.labelled() && q.hasText(q.keyed):
		return q.keyed
	case m.bare():
		return first(q.byKeyAndHash, q.byUniqueText, q.byBareKey)
	}
	if page := s.PageOf(m); page != m.Page && !q.renamed {
		m.complete()
		q = s.newSearch(s.movedTo(m, page), alias)
	}
	if m.Statement != nil {
		return q.part()
	}
	return first(q.besideOldCopies, q.byUniqueText, q.amongTwins, q.edited)
}

func (s *Site) newSearch(m *Memory, alias func(key string) string) *search {
	q := &search{Site: s, m: m, keyed: s.Position(m.Key), alias: alias}
	key := alias(m.Key)
	q.workspace, _, _ = strings.Cut(key, "/")
	q.words = sync.OnceValue(func() bag { return s.bagOf(m.Role, m.Title, m.Text) })
	q.rivals = sync.OnceValue(q.readRivals)
	if renamed := s.Position(key); key != m.Key && renamed != None && !q.hasText(q.keyed) {
		q.keyed, q.renamed = renamed, true
	}
	return q
}

// edited finds a block whose text no block has today.
func (q *search) edited() int {
	q.m.complete()
	return first(q.byOwnKey, q.byLikeness, q.recast, q.readAnew)
}

// besideOldCopies keeps to a block that was edited on its page while its copies still have the old text.
func (q *search) besideOldCopies() int {
	if !q.m.Copied || len(q.onPage(q.twins(q.workspace, q.m.Hash), q.m.Page)) > 0 {
		return None
	}
	if i := q.edited(); i != None && q.Block(i).Page == q.m.Page {
		return i
	}
	return None
}

// readAnew keeps to the key where the reading has changed, so that neither the text nor its neighbours are known again.
func (q *search) readAnew() int {
	if !q.m.OtherReading || q.keyed == None || q.wasAnother(q.keyed) {
		return None
	}
	if q.words().within(q.bag(q.keyed)) < alikeOnPage || q.claimed(q.keyed, q.rivals()) {
		return None
	}
	return q.keyed
}

// Successor is Follow for block i of an earlier version that is at hand.
func (s *Site) Successor(then *Site, i int, alias func(key string) string) int {
	return s.Follow(then.recallLazily(i), alias)
}

// Among returns which of the blocks that a link or a term now leads to is an earlier one, edited,
// or None. Being led to counts for as much as standing in its place.
func (s *Site) Among(list []int, was Trace) int {
	if keyed := s.Position(was.Key); slices.Contains(list, keyed) && !s.Counted(keyed) {
		return keyed
	}
	var alike []candidate
	for _, i := range list {
		if was.Text == "" { // nothing speaks against it
			alike = append(alike, candidate{at: i})
		} else if likeness := s.bagOf(s.Block(i).Role, was.Title, was.Text).likeness(s.bag(i)); likeness >= alikeInPlace {
			alike = append(alike, candidate{at: i, likeness: likeness})
		}
	}
	return clearlyBest(alike)
}

// first tries the rules in turn.
func first(rules ...func() int) int {
	for _, rule := range rules {
		if found := rule(); found != None {
			return found
		}
	}
	return None
}

func (q *search) hasText(i int) bool { return i != None && q.Block(i).Hash == q.m.Hash }

// labelled reports whether the block that has the key has it by the author's choice.
func (q *search) labelled() bool { return q.keyed != None && (q.renamed || !q.Counted(q.keyed)) }

// byUniqueText follows a text that one block had and one block has.
func (q *search) byUniqueText() int {
	if twins := q.twins(q.workspace, q.m.Hash); len(twins) == 1 && !q.m.Shared && !q.Block(twins[0]).Stock {
		return twins[0]
	}
	return None
}

// byOwnKey keeps to the author's label, unless it has passed to another statement.
func (q *search) byOwnKey() int {
	if !q.labelled() {
		return None
	}
	if q.renamed || q.words().likeness(q.bag(q.keyed)) >= alikeOnPage {
		return q.keyed
	}
	if other := q.byLikeness(); other != None && q.words().likeness(q.bag(other)) >= alikeElsewhere {
		return other
	}
	if q.wasAnother(q.keyed) && !q.Shared(q.keyed) {
		return None
	}
	return q.keyed
}

// wasAnother reports whether block i has a text that stood beside the remembered one.
func (q *search) wasAnother(i int) bool { return slices.Contains(q.m.Others, q.Block(i).Hash) }

// byKeyAndHash is for a bare memory, in which only what the block cites can tell it from its twins.
func (q *search) byKeyAndHash() int {
	citesTheSame := func(i int) bool { return slices.Equal(q.Cites(i), q.m.Cites) }
	if q.hasText(q.keyed) && (len(q.m.Cites) == 0 || citesTheSame(q.keyed)) {
		return q.keyed
	}
	if twins := q.twins(q.workspace, q.m.Hash); len(q.m.Cites) > 0 && len(twins) <= manyTwins {
		if found := only(twins, citesTheSame); found != None && q.Block(found).Page == q.m.Page {
			return found
		}
	}
	if q.hasText(q.keyed) {
		return q.keyed
	}
	return None
}

// byBareKey is for a bare memory whose text is gone. A counter alone places nothing,
// but without a hash that can be compared the key is all there is.
func (q *search) byBareKey() int {
	if q.labelled() || q.m.Hash == "" || q.m.OtherReading {
		return q.keyed
	}
	return None
}

// only returns the one block of a list that passes a test, or None.
func only(list []int, test func(int) bool) int {
	if passed := filter(list, test); len(passed) == 1 {
		return passed[0]
	}
	return None
}

// filter returns the blocks of a list that pass a test. If all do, that is the list itself.
func filter(list []int, test func(int) bool) []int {
	first := slices.IndexFunc(list, func(i int) bool { return !test(i) })
	if first < 0 {
		return slices.Clip(list)
	}
	passed := slices.Clone(list[:first])
	for _, i := range list[first+1:] {
		if test(i) {
			passed = append(passed, i)
		}
	}
	return passed
}
