package migrate

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// Pins returns pins with those of another reading moved to today's.
//
// A version that a pin holds is today's if its page is byte for byte as a stored index had it,
// or else if its text is the same. The pin is made anew with those. It keeps each of the others,
// and each that it was marked for, so these mark it as any edit does. A pin whose block is not found
// or cannot be read stays as it is, and is tried again.
func Pins(site *pin.Site, pins []pin.Pin, stored ...*Stored) []pin.Pin {
	if !slices.ContainsFunc(pins, isEarlier) {
		return pins
	}
	m := newMigration(site, stored)
	located := parallel.Map(pins, m.locate)
	m.findDoubts(located)
	moved := slices.Clone(pins)
	for i, p := range located {
		if p.block != nil {
			moved[i] = m.move(p)
		}
	}
	return moved
}

// Follower returns site.Follow for pins that may be of another reading. It is for those that are only to be followed, as a thread's is.
func Follower(site *pin.Site) func(pin.Pin) *blocks.Block {
	m := newMigration(site, nil)
	return func(p pin.Pin) *blocks.Block {
		if !isEarlier(p) {
			return site.Follow(p)
		}
		if b := m.follow(p, lastVersion(p)); b != nil {
			return site.Home(b)
		}
		return nil
	}
}

// lastVersion returns a pin's block as it last saw it.
func lastVersion(p pin.Pin) pin.Version {
	last, _ := p.Records().Version(cmp.Or(p.Under, p.Hash))
	last.Key, last.Page = p.Key, p.Page
	return last
}

func isEarlier(p pin.Pin) bool { return p.Hash != "" && !pin.Comparable(cmp.Or(p.Under, p.Hash)) }

// A migration is one call of Pins or Follower.
type migration struct {
	*pin.Site
	stored []*Stored

	records   pin.Records         // those of all the pins
	doubted   map[string]bool     // the nodes whose versions are not known to be today's, by digest
	nearest   map[string][]string // the doubted nodes behind each node that no other doubted one hides
	labelled  func() map[string][]*depend.Thing
	anyEdited func() bool // whether some page is not as an index had it
	table     pin.Table

	rewritten  memo.Map[string, map[*depend.Thing]string] // for some earlier versions, the digests of the things that have them all behind
	statements func() []statement
	successors memo.Map[pin.Version, *blocks.Block]
	blockWords memo.Map[*blocks.Block, blockWords]
	essences   memo.Map[string, string]            // of the text of a page, by path
	backlinks  memo.Map[string, *strings.Replacer] // by path
	fileWords  memo.Map[string, map[string]bool]   // by path
}

func newMigration(site *pin.Site, stored []*Stored) *migration {
	m := &migration{Site: site, stored: stored}
	m.labelled = sync.OnceValue(m.notationByLabel)
	m.statements = sync.OnceValue(m.listStatements)
	m.anyEdited = sync.OnceValue(func() bool {
		return slices.ContainsFunc(m.Pages(), func(p *blocks.Page) bool { return m.unchanged(p.Path) == nil })
	})
	return m
}

// A located pin is one of another reading, with its block.
type located struct {
	pin.Pin
	block    *blocks.Block // nil if the pin stays as it is
	unedited bool          // an index shows that the block is as the pin last saw it
}

func (m *migration) locate(p pin.Pin) located {
	if !isEarlier(p) || m.Page(p.Page) != nil && !m.IsRead(p.Page) {
		return located{}
	}
	last := lastVersion(p)
	b := m.follow(p, last)
	if b == nil || m.WaitsFor(m.Home(b)) != "" {
		return located{}
	}
	l := located{Pin: p, block: m.Home(b)}
	_, indexed := m.indexedKey(last)
	l.unedited = indexed && p.Stale != pin.Orphaned && m.isInUnchangedFile(last) && m.vouchesForHome(b, p.Page)
	return l
}

// vouchesForHome reports whether a page that is unchanged shows that a block's home is too.
func (m *migration) vouchesForHome(b *blocks.Block, page string) bool {
	return b.Page == page && !b.Differs || m.unchanged(m.Home(b).Page) != nil
}

// findDoubts looks once at each node that the pins reach, so that the whole costs no more than their number.
func (m *migration) findDoubts(list []located) {
	var digests []string
	behind := map[string][]string{} // the nodes that each is directly behind
	reach := func(digest, from string) {
		if behind[digest] == nil {
			digests = append(digests, digest)
		}
		behind[digest] = append(behind[digest], from)
	}
	for _, p := range list {
		m.records = m.records.With(p.Records())
		for _, digest := range p.RestsOn {
			reach(digest, "")
		}
	}
	for i := 0; i < len(digests); i++ {
		if node := m.records.Node(digests[i]); node != nil {
			for _, next := range node.On {
				reach(next, digests[i])
			}
		}
	}
	m.doubted = map[string]bool{}
	for i, doubted := range parallel.Map(digests, m.isDoubted) {
		m.doubted[digests[i]] = doubted
	}
	m.nearest = map[string][]string{}
	for _, digest := range digests {
		if m.doubted[digest] {
			m.passOn(digest, behind)
		}
	}
}

// passOn tells a doubt to the nodes that rest on it, as far as the next that is doubted itself.
func (m *migration) passOn(doubt string, behind map[string][]string) {
	for queue := []string{doubt}; len(queue) > 0; queue = queue[1:] {
		for _, from := range behind[queue[0]] {
			if told := m.nearest[from]; len(told) > 0 && told[len(told)-1] == doubt {
				continue
			}
			m.nearest[from] = append(m.nearest[from], doubt)
			if !m.doubted[from] {
				queue = append(queue, from)
			}
		}
	}
}

func (m *migration) isDoubted(digest string) bool {
	node := m.records.Node(digest)
	if node == nil || node.Hash == "" {
		return false // See onEditedPages.
	}
	v, _ := m.records.Version(node.Hash)
	switch v.Kind {
	case depend.Statement:
		if _, ok := m.indexedKey(v); ok && m.isInUnchangedFile(v) {
			return false
		}
	case depend.Macro: // It may be defined in a script, of which no index has the sum.
		if macro, ok := m.Macros(v.Page)[strings.TrimPrefix(v.Label, `\`)]; ok && v.Text != "" {
			return !pin.SameText(v, pin.Version{Text: macro.String()})
		}
		if v.Text == "" && m.isInUnchangedFile(v) {
			return false
		}
	default:
		if m.isInUnchangedFile(v) {
			return false
		}
	}
	return !m.isStillSaid(v)
}

// isStillSaid reports whether the site has a thing with a version's text.
func (m *migration) isStillSaid(v pin.Version) bool {
	if v.Kind == depend.Statement || v.Kind == depend.Term {
		b := m.blockOf(v)
		return b != nil && m.says(b, v)
	}
	return slices.ContainsFunc(m.labelled()[v.Label], func(t *depend.Thing) bool { return t.Kind == v.Kind && pin.SameText(v, m.ThingVersion(t)) })
}

func (m *migration) notationByLabel() map[string][]*depend.Thing {
	things := map[string][]*depend.Thing{}
	for _, t := range m.Notation() {
		things[t.Label] = append(things[t.Label], t)
	}
	return things
}

// move returns a pin of today's reading in place of one whose block is found.
func (m *migration) move(old located) pin.Pin {
	b := old.block
	p := m.Pin(b)
	if old.Quoted {
		p = m.movePassage(old)
	}
	p.Rev = old.Rev
	p.Stale = old.Stale
	p.Because = old.Because
	p = p.WithRecords(p.Records().With(m.table.Records()).With(old.Records()))
	if hash, differs := m.ownVersion(old, p); differs {
		p.Hash = hash
		p.Under = b.Hash
		p.Part = ""
		p.Quoted = false
		if old.Quoted && hash == old.Hash {
			p.Part, p.Quoted = old.Part, true
		}
	}
	if list := m.earlierUnder(old); len(list) > 0 {
		p.RestsOn = m.withEarlier(p, old, list)
	}
	return p
}

// movePassage returns the pin of the passage that says what the old one said, or else one of the whole block.
func (m *migration) movePassage(old located) pin.Pin {
	if p, err := m.PinPassage(old.block, old.Passage); err == nil {
		return p
	}
	return m.Pin(old.block)
}

// ownVersion returns the hash of a version of a pin's block that is not today's, if the pin is for one.
// moved is the pin of today's block or passage.
func (m *migration) ownVersion(old located, moved pin.Pin) (hash string, differs bool) {
	if old.unedited && old.Stale != pin.Changed {
		return "", false
	}
	if old.Quoted && moved.Quoted {
		was, _ := old.Records().Version(old.Part)
		if is, _ := moved.Records().Version(moved.Part); pin.SameText(was, is) {
			return "", false
		}
	}
	b := old.block
	v, _ := old.Records().Version(old.Hash)
	same := m.says(b, v)
	switch {
	case same && !old.unedited:
		return "", false
	case same || b.IsSection() && old.Part == "": // The texts would not show what has changed, or would show the blocks within.
		return m.withoutText(v).Hash, true
	}
	return old.Hash, true
}

// withoutText returns a version that no text is the same as.
func (m *migration) withoutText(v pin.Version) pin.Version {
	v.Hash = "earlier:" + strings.TrimPrefix(blocks.Digest(v.Hash+v.Key+v.Label), blocks.Reading+":")
	v.Text = ""
	m.table.AddVersion(v)
	return v
}

// doubtedUnder returns the versions that a pin rests on and that are not known to be today's.
func (m *migration) doubtedUnder(old located) (list []pin.Version) {
	for digest, v := range m.versionsUnder(old.Pin, m.doubtsBehind) {
		if m.doubted[digest] && (len(old.Accepts) == 0 || !slices.Contains(old.Accepts, m.todaysHashIn(v))) {
			list = append(list, v)
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(old.RestsOn)), func(digest string) bool { return m.records.Node(digest) == nil }) {
		list = append(list, m.onEditedPages(old.block)...)
	}
	return list
}

// doubtsBehind returns the nearest doubted nodes behind one. What lay behind a block that is gone is no cause of its own.
func (m *migration) doubtsBehind(digest string) []string {
	if m.doubted[digest] {
		if v, _ := m.records.Version(m.records.Node(digest).Hash); v.Kind == depend.Statement && m.blockOf(v) == nil {
			return nil
		}
	}
	return m.nearest[digest]
}

// onEditedPages stands in for the records that a pin has lost: all is in doubt that its block rests on, unless its page is unchanged.
func (m *migration) onEditedPages(b *blocks.Block) (list []pin.Version) {
	if !m.anyEdited() {
		return nil // This spares each pin a walk through all that it rests on.
	}
	for d := range m.RestsOn(b) {
		if d.Page != "" && m.unchanged(d.Page) == nil {
			list = append(list, m.withoutText(m.ThingVersion(d.Thing)))
		}
	}
	return list
}

// todaysHashIn returns the hash that the stored indexes give the block under a version's key, or "".
func (m *migration) todaysHashIn(v pin.Version) string {
	for _, x := range m.unchanged(v.Page) {
		if i := slices.IndexFunc(x.Blocks, func(b indexedBlock) bool { return b.Key == v.Key }); i >= 0 {
			return x.Blocks[i].Hash
		}
	}
	return ""
}

// versionsUnder yields the digests and versions of the nodes that a pin rests on, and of those that next leads to from there.
func (m *migration) versionsUnder(p pin.Pin, next func(digest string) []string) iter.Seq2[string, pin.Version] {
	return func(yield func(string, pin.Version) bool) {
		seen := map[string]bool{}
		for queue := slices.Sorted(maps.Values(p.RestsOn)); len(queue) > 0; queue = queue[1:] {
			node := m.records.Node(queue[0])
			if node == nil || seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			if v, _ := m.records.Version(node.Hash); !yield(queue[0], v) {
				return
			}
			queue = append(queue, next(queue[0])...)
		}
	}
}
