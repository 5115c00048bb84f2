package migrate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// withEarlier returns the RestsOn of a new pin with earlier versions in the place of today's: the
// doubted ones, and one for each other cause that the old pin was marked for.
func (m *migration) withEarlier(p pin.Pin, old located, doubted []pin.Version) map[string]string {
	today := m.RestsOn(old.block)
	replaced := map[int]pin.Version{} // by position in today
	var gone []pin.Version
	covered := map[string]bool{}
	put := func(v pin.Version, position int) {
		covered[v.Key] = true
		covered[v.Label] = true
		if position < 0 {
			gone = append(gone, v)
			return
		}
		t := today[position]
		covered[t.Key] = true
		if _, taken := replaced[position]; !taken {
			replaced[position] = m.underKeyOf(v, t.Thing)
		}
	}
	for _, v := range doubted {
		put(v, m.position(today, v))
	}
	for _, c := range old.Because {
		if !covered[c.Key] {
			v := m.versionOf(old, c)
			position := -1
			if c.Href != "" {
				position = m.position(today, v)
			}
			put(m.differing(v, today, position), position)
		}
	}
	restsOn := m.replace(p, today, replaced)
	for _, v := range gone {
		digest := m.addNode(pin.Node{Hash: v.Hash})
		restsOn[cmp.Or(nameOf(v), digest)] = digest
	}
	return restsOn
}

func nameOf(v pin.Version) string {
	if v.Kind == depend.Statement {
		return "earlier:" + v.Key
	}
	return string(v.Kind) + ":" + v.Label
}

// position returns where the thing that has become of a version is in a list, or -1.
func (m *migration) position(today []depend.Dependency, v pin.Version) int {
	var b *blocks.Block
	if v.Kind == depend.Statement {
		b = m.blockOf(v)
	}
	return slices.IndexFunc(today, func(d depend.Dependency) bool {
		if v.Kind == depend.Statement {
			return b != nil && d.Thing == m.Of(b)
		}
		return d.Kind == v.Kind && d.Label == v.Label
	})
}

// versionOf returns the version that a pin has for one of its stored causes, or one without a text.
func (m *migration) versionOf(old located, c pin.Cause) pin.Version {
	v := pin.Version{Kind: cmp.Or(c.Kind, depend.Statement), Key: c.Key, Label: equationLabel(c.Kind, c.Name), Name: c.Title}
	if c.Kind == "" {
		return m.withoutText(v) // The text of a cited block is as it was, or it would be in doubt.
	}
	m.walk(old.Pin, func(_ string, held pin.Version) bool {
		if v.Hash == "" && held.Kind == v.Kind && held.Label == v.Label {
			v = held
		}
		return v.Hash == ""
	})
	if v.Hash == "" {
		return m.withoutText(v)
	}
	return v
}

// differing returns a version that is sure to mark a pin, though its text may be today's.
func (m *migration) differing(v pin.Version, today []depend.Dependency, position int) pin.Version {
	if position >= 0 && pin.SameText(v, m.ThingVersion(today[position].Thing)) {
		return m.withoutText(v)
	}
	return v
}

// underKeyOf returns a version under today's key of the thing that it has become, so that the two are paired.
func (m *migration) underKeyOf(v pin.Version, t *depend.Thing) pin.Version {
	if v.Key != t.Key && v.Text == "" {
		v.Key = t.Key
		return m.withoutText(v)
	}
	return v
}

// replace returns a pin's RestsOn with some versions in the place of today's. Only the nodes on the way to those are new.
func (m *migration) replace(p pin.Pin, today []depend.Dependency, replaced map[int]pin.Version) map[string]string {
	// A site offers a node once the one before it has been read.
	nodes := make([]*pin.Node, len(today))
	var nodeAt func(position int) *pin.Node
	nodeAt = func(position int) *pin.Node {
		if nodes[position] == nil {
			if via := today[position].Via; via >= 0 {
				nodeAt(via)
			}
			nodes[position] = m.copyOfNode(p, today[position].Thing)
		}
		return nodes[position]
	}
	for position, v := range replaced {
		nodeAt(position).Hash = v.Hash
	}
	restsOn := maps.Clone(p.RestsOn)
	for position, node := range slices.Backward(nodes) {
		if node == nil {
			continue
		}
		d := today[position]
		digest := m.addNode(*node)
		if d.Via < 0 {
			restsOn[pin.EntryName(d.Thing)] = digest
		} else if i := slices.Index(nodes[d.Via].On, m.Digest(d.Thing)); i >= 0 {
			nodes[d.Via].On[i] = digest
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
