package pin

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// An Edit is one statement, equation, macro or figure whose text is not what a pin holds.
type Edit struct {
	Key   string // what the author calls it by: a block's key, PAGE#LABEL for an equation, a command or a file
	Name  string
	Kind  depend.Kind
	Block *blocks.Block // where it stands, or nil
	Href  string        // relative to the site's root; "" if it is gone

	Before, After string // Before is "" if that text is lost

	Own      bool     // it is of the pin's own block
	Gone     bool     // After is ""
	Relinked bool     // it is as it was, and the reference to it now leads to another, whose text After is
	Via      []string // the names of the first things on the way from the pin's block to it

	was      Version
	now      string // what a pin accepts it by
	holder   string // the key of the block that is or holds it
	label    string
	orBehind bool
}

// ID tells an edit from every other, and from a later one of the same thing.
func (e Edit) ID() string { return blocks.Digest(e.was.Hash + " " + e.now) }

// goneMark starts the entry in Accepts that says that a pin holds without the version whose hash follows.
const goneMark = "gone:"

// A Judgement is what a site makes of a pin.
type Judgement struct {
	Block *blocks.Block // nil for an orphan
	State State
	Edits []Edit // those that mark it, the nearest first; an orphan has none

	// WaitsFor is a page that the pin needs and that could not be read, or "". If there is one, nothing
	// may be decided: State is the stored one, and Block is nil unless it is plain which it is.
	WaitsFor string

	accepted []Edit // those that would mark it, had the author not accepted them
	passage  *passage
	things   []*depend.Thing
	added    []*depend.Thing // what the accepted edits have brought in
}

// HoldsByAcceptance reports whether the pin is current though it was made for another text.
func (j Judgement) HoldsByAcceptance() bool { return j.holds() && len(j.accepted) > 0 }

// HoldsAsItIs reports whether the pin was made for just this text.
func (j Judgement) HoldsAsItIs() bool { return j.holds() && len(j.accepted) == 0 }

// AgreesWith reports whether two judgements put a note in one place, and mark it for the same edits.
func (j Judgement) AgreesWith(other Judgement) bool {
	sameEdits := slices.EqualFunc(j.Edits, other.Edits, func(a, b Edit) bool { return a.ID() == b.ID() })
	return j.State == other.State && j.place() == other.place() && sameEdits
}

func (j Judgement) place() string {
	switch {
	case j.Block == nil:
		return ""
	case j.passage == nil:
		return j.Block.Key
	}
	return j.Block.Key + "@" + j.passage.Hash
}

// Judge returns the edits that mark a pin.
func (s *Site) Judge(p Pin) Judgement { return s.judge(p, math.MaxInt) }

// judge stops at so many edits.
func (s *Site) judge(p Pin, most int) Judgement {
	if s.isUnread(p.Page) {
		return Judgement{Block: s.home(s.Block(p.Key)), State: p.Stale, WaitsFor: p.Page}
	}
	b := s.Follow(p)
	if b == nil {
		return Judgement{State: Orphaned}
	}
	j := Judgement{Block: b, WaitsFor: s.WaitsFor(b)}
	if j.WaitsFor == "" {
		s.findEdits(&j, p, most)
	}
	switch {
	case j.WaitsFor != "":
		j.State, j.Edits = p.Stale, nil
	case len(j.Edits) > 0 && j.Edits[0].Own:
		j.State = Changed
	case len(j.Edits) > 0:
		j.State = Upstream
	}
	return j
}

func (s *Site) findEdits(j *Judgement, p Pin, most int) {
	seen := map[string]bool{}
	add := func(e Edit) {
		switch {
		case seen[e.ID()]:
		case slices.Contains(p.Accepts, e.now):
			j.accepted = append(j.accepted, e)
		default:
			j.Edits = append(j.Edits, e)
		}
		seen[e.ID()] = true
	}
	own, edited := s.ownEdit(j, p)
	if edited {
		add(own)
	}
	root := s.compare(p, j.Block, j.things, edited)
	if len(j.accepted) > 0 {
		j.added = slices.DeleteFunc(slices.Clone(j.things), root.leadsTo)
	}
	type reached struct {
		*pair
		via []string
	}
	queue := []reached{{pair: root}}
	queued := map[*pair]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, w := range from.nearest {
			if len(j.Edits) >= most {
				return
			}
			if queued[w.to] {
				continue
			}
			queued[w.to] = true
			if s.isUnread(w.to.was.Page) {
				j.WaitsFor = w.to.was.Page
			}
			via := w.names(from.via)
			e := s.editOf(w.to, p.records, j.Block, via)
			add(e)
			if slices.Contains(p.Accepts, e.now) {
				j.added = append(j.added, ofKind(w.to.gained, depend.Statement)...)
			}
			queue = append(queue, reached{w.to, onWay(via, w.to.name())})
		}
	}
}

// ownEdit compares the pin's block, or the part of it that the pin rests on. It notes what that rests on today.
func (s *Site) ownEdit(j *Judgement, p Pin) (e Edit, edited bool) {
	b := j.Block
	e = Edit{Key: b.Key, Name: b.Name, Kind: depend.Statement, Block: b, Href: b.Href(), Own: true, now: b.Hash, holder: b.Key}
	if p.Quoted {
		return s.passageEdit(j, p, e)
	}
	j.things = s.Direct(b)
	switch {
	case p.Hash == "":
		edited = !p.Unpinned() && s.Page(b.Page).Rev > blocks.Day(p.Rev)
	case p.Hash == b.Hash, p.Part != "" && p.Part == b.OwnHash:
	default:
		e.was, _ = p.records.Version(p.Hash)
		edited = !s.Says(b, e.was)
	}
	if !edited {
		return e, false
	}
	if b.IsSection() {
		e.was.Hash = cmp.Or(p.Part, p.Hash)
		e.now = cmp.Or(b.OwnHash, b.Hash)
	}
	e.setTexts(s.textOf(b))
	return e, true
}

func (e *Edit) setTexts(today string) {
	e.Before, e.After = e.was.Text, today
	if e.Before != "" && !Comparable(e.was.Hash) {
		e.Before = withoutEmphasis(e.Before)
		e.After = withoutEmphasis(e.After)
	}
}

// editOf returns the edit of a pair, with no more of the earlier version than some records have.
func (s *Site) editOf(p *pair, records Records, b *blocks.Block, via []string) Edit {
	was := p.was
	if !p.lost {
		was = namedAs(records, p.was)
	}
	e := Edit{Name: was.Name, Kind: was.Kind, Via: via, was: was, holder: was.Key, label: was.Label, Relinked: p.relinked}
	if p.now == nil {
		e.Key = keyOf(was)
		e.Gone = true
		e.Before = was.Text
		e.now = goneMark + was.Hash
		if was.Kind != depend.Macro && s.Block(e.Key) != nil {
			e.Key += ":gone" // Another block has its key today.
		}
		return e
	}
	now := s.ThingVersion(p.now)
	e.Key = keyOf(now)
	e.Name = now.Name
	e.Block = s.Block(now.Key)
	e.now = now.Hash
	e.holder = now.Key
	e.Href = cmp.Or(p.now.Href(), s.Page(b.Page).Href())
	e.setTexts(now.Text)
	if was.Kind != depend.Term {
		e.Kind, e.label = now.Kind, now.Label
	}
	if p.relinked {
		e.Key += ":link"
		e.Name = "the reference to " + was.Name
	}
	if p.lost {
		e.now = s.Digest(p.now)
		e.orBehind = len(s.Behind(p.now)) > 0
	}
	return e
}

// namedAs returns a version as some records have it. Pairs are shared, and another pin's records may have said more.
func namedAs(records Records, v Version) Version {
	own, ok := records.Version(v.Hash)
	if !ok {
		return Version{Hash: v.Hash, Kind: v.Kind, Name: versionNamed("").Name}
	}
	if v.Kind == depend.Term {
		own.Label = v.Label
	}
	return own
}

func keyOf(v Version) string {
	if v.Kind == depend.Equation {
		return v.Page + "#" + v.Label
	}
	return cmp.Or(v.Key, v.Label, v.Hash)
}

// name returns what a way through the pair is told by. Only statements are told.
func (p *pair) name() string {
	if p.now == nil || p.now.Kind != depend.Statement {
		return ""
	}
	return p.now.Name
}

// longestWay is the number of names that a way is told by.
const longestWay = 4

// names returns those on the way, after some that lead to its start.
func (w way) names(before []string) []string {
	names := before
	for next := w.through; next != w.to && len(names) <= longestWay; {
		names = onWay(names, next.name())
		next = next.nearest[slices.IndexFunc(next.nearest, func(onward way) bool { return onward.to == w.to })].through
	}
	return names
}

func onWay(names []string, name string) []string {
	switch {
	case name == "":
	case len(names) < longestWay:
		return append(slices.Clip(names), name)
	case len(names) == longestWay:
		return append(slices.Clip(names), "…")
	}
	return names
}

// cause returns the edit as notes.json tells it.
func (e Edit) cause() Cause {
	c := Cause{Key: cmp.Or(e.holder, e.label), Title: e.Name, Href: e.Href, Via: strings.Join(e.Via, " → "), OrBehind: e.orBehind}
	if e.Kind != depend.Statement {
		c.Kind, c.Name = e.Kind, e.label
	}
	if e.Kind == depend.Term {
		c.Via = "the term “" + e.label + "”"
	}
	return c
}
