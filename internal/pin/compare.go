package pin

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// A pair is a thing that a pin rests on, and what has become of it. Pairs are made only where the
// digests differ, and are shared by all pins, so that judging a whole site costs one pass over what its edits reach.
type pair struct {
	was      Version       // with no more than a name if its node is lost
	now      *depend.Thing // nil if it is gone
	edited   bool          // it does not only lead to an edit
	relinked bool          // it is as it was, and the reference leads to now instead
	lost     bool          // its node is, so was.Hash is its digest, and the edit may be anywhere behind it

	gained  []*depend.Thing // what is directly behind it today, and was not
	behind  []*pair
	nearest []way // to each edited pair behind it that no other edited one hides
}

// A way leads from a pair to an edited one.
type way struct {
	to, through *pair // through is the next pair on it
	length      int
}

type pairKey struct {
	digest string
	now    *depend.Thing
}

// comparisons has the pairs that a site has made.
type comparisons struct {
	mu    sync.Mutex
	pairs map[pairKey]*pair
}

// A comparison makes the pairs for one pin.
type comparison struct {
	*Site
	records Records
	block   *blocks.Block
	made    []*pair // each after those behind it, cycles aside
}

// An entry is a thing that something rested on directly.
type entry struct {
	Version
	digest string
	node   *Node // nil if it is lost
}

// compare returns a pair for the block itself, behind which are those for all that is not as the pin has it.
// things are what the block rests on today. Where it was edited, it may have given up some of the others.
func (s *Site) compare(p Pin, b *blocks.Block, things []*depend.Thing, edited bool) *pair {
	c := &comparison{Site: s, records: p.records, block: b}
	today := c.byDigest(things)
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(p.RestsOn)) {
		if digest := p.RestsOn[name]; today[digest] == nil {
			entries = append(entries, c.entry(digest, versionNamed(name)))
		}
	}
	root := new(pair)
	if entries == nil {
		return root
	}
	s.comparisons.mu.Lock()
	defer s.comparisons.mu.Unlock()
	root.behind = c.pairUp(entries, c.newAmong(things, p.digests()), edited)
	// The public branch lacks some names in RestsOn, and the order of the causes must not depend on those.
	slices.SortStableFunc(root.behind, func(a, b *pair) int {
		return cmp.Or(cmp.Compare(a.name(), b.name()), cmp.Compare(a.was.Hash, b.was.Hash))
	})
	c.made = append(c.made, root)
	for grown := true; grown; {
		grown = false
		for _, made := range c.made {
			grown = made.findWays() || grown
		}
	}
	return root
}

func (c *comparison) byDigest(things []*depend.Thing) map[string]*depend.Thing {
	digests := make(map[string]*depend.Thing, len(things))
	for _, t := range things {
		digests[c.Digest(t)] = t
	}
	return digests
}

// newAmong returns the things whose digests are not among the pinned ones.
func (c *comparison) newAmong(things []*depend.Thing, pinned []string) []*depend.Thing {
	pinned = slices.Sorted(slices.Values(pinned))
	return slices.DeleteFunc(slices.Clone(things), func(t *depend.Thing) bool {
		_, found := slices.BinarySearch(pinned, c.Digest(t))
		return found
	})
}

// entry returns the one with a digest. If its records are lost it is as named says.
func (c *comparison) entry(digest string, named Version) entry {
	e := entry{Version: named, digest: digest, node: c.records.Node(digest)}
	e.Hash = digest
	if e.node == nil {
		return e
	}
	e.Hash = e.node.Hash
	if v, ok := c.records.Version(e.Hash); ok {
		e.Version = v
		if named.Kind == depend.Term { // One definition may set off several terms.
			e.Label = named.Label
		}
	}
	return e
}

// pairUp says what became of the entries that something has lost, given the things that it has gained.
func (c *comparison) pairUp(lost []entry, gained []*depend.Thing, holderEdited bool) (pairs []*pair) {
	var unmatched []entry
	for _, e := range lost {
		if e.Kind == depend.Term {
			pairs = append(pairs, c.termPair(e, gained, holderEdited))
			continue
		}
		i := slices.IndexFunc(gained, func(t *depend.Thing) bool { return t.Hash == e.Hash })
		if i < 0 {
			unmatched = append(unmatched, e)
			continue
		}
		pairs = append(pairs, c.pair(e, gained[i]))
		gained = slices.Delete(gained, i, i+1)
	}
	var left []entry
	for _, e := range unmatched {
		i := c.successor(e, gained)
		if i < 0 {
			left = append(left, e)
			continue
		}
		pairs = append(pairs, c.pair(e, gained[i]))
		gained = slices.Delete(gained, i, i+1)
	}
	if !holderEdited {
		pairs = append(pairs, c.pairRest(left, gained)...)
	}
	return slices.DeleteFunc(pairs, func(p *pair) bool { return p == nil })
}

// successor returns the position of the thing that an entry was edited into, or -1.
func (c *comparison) successor(e entry, gained []*depend.Thing) int {
	if e.Kind != depend.Statement {
		return slices.IndexFunc(gained, func(t *depend.Thing) bool {
			shifted := t.Kind == depend.Equation && len(c.WithHash(e.Hash)) > 0
			return t.Kind == e.Kind && t.Label == e.Label && !shifted
		})
	}
	// Where its text still stands, only the block under its key can be an edit of it, beside an old copy.
	stands := c.matcher().firstWith(e.Hash) != nil
	var keys []string
	for _, t := range ofKind(gained, depend.Statement) {
		if !stands || t.Key == e.Key {
			keys = append(keys, t.Key)
		}
	}
	b := c.matcher().among(keys, e.Version)
	if b == nil && e.Text == "" && slices.Contains(keys, e.Key) {
		b = c.Block(e.Key)
	}
	return slices.IndexFunc(gained, func(t *depend.Thing) bool { return b != nil && t == c.Of(b) })
}

// pairRest says what became of the entries that nothing gained is an edit of. The text that refers to them is as it was.
func (c *comparison) pairRest(left []entry, gained []*depend.Thing) (pairs []*pair) {
	lostOfKind := map[depend.Kind]int{}
	for _, e := range left {
		lostOfKind[e.Kind]++
	}
	seenOfKind := map[depend.Kind]int{}
	for _, e := range left {
		var instead *depend.Thing
		others := ofKind(gained, e.Kind)
		if len(others) == lostOfKind[e.Kind] && e.Kind != depend.Macro {
			instead = others[seenOfKind[e.Kind]]
		}
		seenOfKind[e.Kind]++
		pairs = append(pairs, c.pairOfLeft(e, instead))
	}
	return pairs
}

// pairOfLeft is pairRest for one entry. instead is the thing that has taken its place, or nil.
func (c *comparison) pairOfLeft(e entry, instead *depend.Thing) *pair {
	var unchanged *depend.Thing
	if e.Kind == depend.Statement || e.Kind == depend.Equation {
		unchanged = firstOf(ofKind(c.WithHash(e.Hash), e.Kind))
	}
	switch {
	case unchanged != nil && instead != nil:
		return &pair{was: e.Version, now: instead, edited: true, relinked: true}
	case unchanged != nil: // It has moved, and the link has not followed. That is for a check of the links to report.
		return c.pair(e, unchanged)
	case instead != nil && (e.Kind != depend.Statement || e.node == nil):
		return c.pair(e, instead)
	case e.Kind == depend.Statement && e.Text != "":
		if b := c.FollowVersion(e.Version); b != nil {
			return c.pair(e, c.Of(b))
		}
	}
	return &pair{was: e.Version, edited: true, lost: e.node == nil}
}

// termPair returns nil if a term's definition says what it said, even if another is nearer today.
func (c *comparison) termPair(e entry, gained []*depend.Thing, holderEdited bool) *pair {
	nearest := c.Term(c.block, e.Label)
	if nearest != nil && (c.Digest(nearest) == e.digest || e.Text == c.ThingText(nearest) || c.isAsItWas(e.Version, nearest)) {
		return nil
	}
	stillUsed := slices.ContainsFunc(gained, func(t *depend.Thing) bool { return t.Kind == depend.Term && t.Label == e.Label })
	if c.Page(c.block.Page).NoTerms || holderEdited && !stillUsed {
		return nil
	}
	keys := []string{c.Alias(e.Key)}
	if nearest != nil {
		keys = append(keys, nearest.Key)
	}
	definition := c.matcher().among(keys, e.Version)
	// Where the reader's definition is an edit of the old one under its key, the old text elsewhere is that of a twin.
	editedInPlace := nearest != nil && definition == c.Block(nearest.Key) && nearest.Key == e.Key
	if !editedInPlace && len(c.WithHash(e.Hash)) > 0 {
		return nil
	}
	p := &pair{was: e.Version, edited: true}
	switch {
	case nearest != nil && (definition == c.Block(nearest.Key) || e.Text == ""):
		p.now = nearest
	case definition != nil && e.Text != "":
		p.now = c.Of(definition)
		p.edited = !SameText(e.Version, c.ThingVersion(p.now))
	}
	return p
}

// pair returns the pair of an entry and the thing that it has become, or nil if nothing has changed there.
func (c *comparison) pair(e entry, now *depend.Thing) *pair {
	if e.digest == c.Digest(now) {
		return nil
	}
	if e.node == nil {
		return &pair{was: e.Version, now: now, edited: true, lost: true}
	}
	key := pairKey{e.digest, now}
	if known := c.comparisons.pairs[key]; known != nil {
		return known
	}
	p := &pair{was: e.Version, now: now, edited: !c.isAsItWas(e.Version, now)}
	if c.comparisons.pairs == nil {
		c.comparisons.pairs = map[pairKey]*pair{}
	}
	c.comparisons.pairs[key] = p
	things := c.Behind(now)
	today := c.byDigest(things)
	var lost []entry
	for _, digest := range e.node.On {
		if today[digest] == nil {
			lost = append(lost, c.entry(digest, versionNamed("")))
		}
	}
	gained := c.newAmong(things, e.node.On)
	p.behind = c.pairUp(lost, slices.Clone(gained), p.edited)
	p.gained = slices.DeleteFunc(gained, p.leadsTo)
	c.made = append(c.made, p)
	return p
}

// isAsItWas reports whether a thing says what a version said.
func (s *Site) isAsItWas(v Version, t *depend.Thing) bool {
	if t.Kind == depend.Statement {
		return s.Says(s.Block(t.Key), v)
	}
	return v.Hash == t.Hash || !Comparable(v.Hash) && SameText(v, s.ThingVersion(t))
}

// Says reports whether a block says what a version said. It does if that is now a faithful copy of it.
func (s *Site) Says(b *blocks.Block, v Version) bool {
	if !Comparable(v.Hash) {
		return SameText(v, s.BlockVersion(b)) || SameText(v, Version{Text: s.TextOf(b)})
	}
	return v.Hash == b.Hash || slices.ContainsFunc(s.Copies(b), func(copied *blocks.Block) bool {
		return copied.Hash == v.Hash && !copied.Differs
	})
}

// leadsTo reports whether a thing is what one of the pairs directly behind p has become.
func (p *pair) leadsTo(t *depend.Thing) bool {
	return slices.ContainsFunc(p.behind, func(next *pair) bool { return next.now == t })
}

// findWays adds the ways that lead through the pairs directly behind p, and reports whether any is new or shorter.
func (p *pair) findWays() (grown bool) {
	at := make(map[*pair]int, len(p.nearest))
	for i, w := range p.nearest {
		at[w.to] = i
	}
	add := func(w way) {
		i, known := at[w.to]
		switch {
		case !known:
			at[w.to] = len(p.nearest)
			p.nearest = append(p.nearest, w)
		case w.length < p.nearest[i].length:
			p.nearest[i] = w
		default:
			return
		}
		grown = true
	}
	for _, next := range p.behind {
		if next.edited {
			add(way{next, next, 1})
			continue
		}
		for _, w := range next.nearest {
			add(way{w.to, next, w.length + 1})
		}
	}
	slices.SortStableFunc(p.nearest, func(a, b way) int { return cmp.Compare(a.length, b.length) })
	return grown
}

func ofKind(things []*depend.Thing, kind depend.Kind) []*depend.Thing {
	return slices.DeleteFunc(slices.Clone(things), func(t *depend.Thing) bool { return t.Kind != kind })
}

func firstOf(things []*depend.Thing) *depend.Thing {
	if len(things) == 0 {
		return nil
	}
	return things[0]
}
