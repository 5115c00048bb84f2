package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// An earlier version is one that a pin keeps in the place of today's.
type earlier struct {
	pin.Version
	marked bool // the pin was marked for it, so it has to differ even if its text is today's
	gone   bool
}

// earlierUnder returns the versions that a pin keeps: the doubted ones, and one for each other cause that it was marked for.
func (m *migration) earlierUnder(old located) (list []earlier) {
	covered := map[string]bool{}
	add := func(e earlier) {
		covered[e.Key] = true
		covered[e.Label] = true
		if e.Kind == depend.Statement && !e.gone {
			b := m.blockOf(e.Version)
			e.gone = b == nil
			if b != nil {
				covered[b.Key] = true
			}
		}
		list = append(list, e)
	}
	for _, v := range m.doubtedUnder(old) {
		add(earlier{Version: v})
	}
	for _, c := range old.Because {
		if !covered[c.Key] {
			add(earlier{Version: m.versionOf(old, c), marked: true, gone: c.Href == ""})
		}
	}
	return list
}

// versionOf returns the version that a pin has for one of its stored causes, or one without a text.
func (m *migration) versionOf(old located, c pin.Cause) pin.Version {
	v := pin.Version{Kind: cmp.Or(c.Kind, depend.Statement), Key: c.Key, Label: equationLabel(c.Kind, c.Name), Name: c.Title}
	if c.Kind == "" {
		return m.withoutText(v) // The text of a cited block is as it was, or it would be in doubt.
	}
	for _, held := range m.versionsUnder(old.Pin, func(digest string) []string { return m.records.Node(digest).On }) {
		if held.Kind == v.Kind && held.Label == v.Label {
			return held
		}
	}
	return m.withoutText(v)
}

// A target is what a thing and its earlier version have in common: a statement's key today, or a kind and a label.
type target struct {
	kind depend.Kind
	name string
}

func targetOf(t *depend.Thing) target {
	if t.Kind == depend.Statement {
		return target{t.Kind, t.Key}
	}
	return target{t.Kind, t.Label}
}

func (m *migration) targetOf(e earlier) target {
	if e.Kind == depend.Statement {
		return target{e.Kind, m.Of(m.blockOf(e.Version)).Key}
	}
	return target{e.Kind, e.Label}
}

// A step is a thing that a block rests on, and what a pin holds in its place.
type step struct {
	depend.Dependency
	hash     string // of the earlier version, or ""
	digest   string // of its node with earlier versions in it or behind it, once that is made
	replaced int    // how many of those there are
}

// withEarlier returns the RestsOn of a new pin with earlier versions in the place of today's.
func (m *migration) withEarlier(p pin.Pin, old located, list []earlier) map[string]string {
	sought := map[target]earlier{}
	var names []string
	for _, e := range slices.Backward(list) { // Of two for one thing the nearer is kept.
		if !e.gone {
			sought[m.targetOf(e)] = e
			names = append(names, e.Hash+e.Key+e.Label)
		}
	}
	// The pins of one chain keep the same versions, and share the nodes that lead to them.
	slices.Sort(names)
	known := m.rewritten.Get(strings.Join(names, " "), func() map[*depend.Thing]string { return map[*depend.Thing]string{} })
	count := len(sought)
	steps := m.search(old, sought, known)
	restsOn := m.rewrite(p, steps)
	for _, s := range steps {
		if s.replaced >= count && s.digest != "" {
			known[s.Thing] = s.digest
		}
	}
	for _, e := range list {
		if e.gone || sought[m.targetOf(e)].Hash != "" {
			digest := m.addNode(pin.Node{Hash: e.Hash})
			restsOn[nameOf(e.Version)] = digest
		}
	}
	return restsOn
}

func nameOf(v pin.Version) string {
	if v.Kind == depend.Statement {
		return "earlier:" + v.Key
	}
	return string(v.Kind) + ":" + v.Label
}

// search goes through what a pin's block rests on, the nearest first, and takes out of sought what it meets.
// It ends at a known thing, behind which is all that is sought.
func (m *migration) search(old located, sought map[target]earlier, known map[*depend.Thing]string) (steps []step) {
	count := len(sought)
	for d := range m.RestsOn(old.block) {
		if len(sought) == 0 {
			break
		}
		s := step{Dependency: d, digest: known[d.Thing]}
		if s.digest != "" {
			s.replaced = count
			clear(sought)
		} else if e, ok := sought[targetOf(d.Thing)]; ok {
			s.hash = m.standingFor(e, d.Thing).Hash
			s.replaced = 1
			delete(sought, targetOf(d.Thing))
		}
		steps = append(steps, s)
	}
	return steps
}

// standingFor returns an earlier version as one that is paired with a thing, and marks a pin if it has to.
func (m *migration) standingFor(e earlier, t *depend.Thing) pin.Version {
	v := e.Version
	if v.Text != "" && (!e.marked || !pin.SameText(v, m.ThingVersion(t))) || v.Text == "" && v.Key == t.Key {
		return v
	}
	v.Key = t.Key
	return m.withoutText(v)
}

// rewrite returns a pin's RestsOn with the earlier versions of some steps. Only the nodes on the way to those are new.
func (m *migration) rewrite(p pin.Pin, steps []step) map[string]string {
	// A site offers a node once the one before it has been read.
	nodes := make([]*pin.Node, len(steps))
	var nodeAt func(i int) *pin.Node
	nodeAt = func(i int) *pin.Node {
		if nodes[i] == nil {
			if via := steps[i].Via; via >= 0 {
				nodeAt(via)
			}
			nodes[i] = m.copyOfNode(p, steps[i].Thing)
		}
		return nodes[i]
	}
	restsOn := maps.Clone(p.RestsOn)
	for i := range slices.Backward(steps) {
		s := &steps[i]
		if s.replaced == 0 {
			continue
		}
		if s.digest == "" {
			node := nodeAt(i)
			node.Hash = cmp.Or(s.hash, node.Hash)
			s.digest = m.addNode(*node)
		}
		if s.Via < 0 {
			restsOn[pin.EntryName(s.Thing)] = s.digest
			continue
		}
		steps[s.Via].replaced += s.replaced
		on := nodeAt(s.Via).On
		if at := slices.Index(on, m.Digest(s.Thing)); at >= 0 {
			on[at] = s.digest
		}
	}
	return restsOn
}

func (m *migration) copyOfNode(p pin.Pin, t *depend.Thing) *pin.Node {
	node := &pin.Node{Hash: t.Hash}
	if today := p.Records().Node(m.Digest(t)); today != nil {
		node.On = slices.Clone(today.On)
	}
	return node
}

func (m *migration) addNode(n pin.Node) (digest string) {
	digest = digestOf(n)
	m.table.AddNode(digest, n)
	return digest
}
