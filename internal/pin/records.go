package pin

import (
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A Version is a block, or a thing that blocks rest on, with the text that it had at one time.
type Version struct {
	Hash  string      `json:"-"`
	Kind  depend.Kind `json:"kind"`
	Role  match.Role  `json:"role,omitempty"`  // of a block
	Key   string      `json:"key,omitempty"`   // of the block that is, holds or defines it
	Label string      `json:"label,omitempty"` // an equation's label, a command, a term or a file
	Page  string      `json:"page,omitempty"`
	Name  string      `json:"name,omitempty"`
	Title string      `json:"title,omitempty"` // of a block, as its text starts with it
	Text  string      `json:"text,omitempty"`
}

// A Node is a thing in the graph of what pins rest on. It is known by its digest, and holds no text.
type Node struct {
	Hash string   `json:"hash"`         // of its Version
	On   []string `json:"on,omitempty"` // the digests of what is directly behind it
}

// A record holds one of a version, a node and a memory. Its ID is the kind and the hash or digest.
type record struct {
	ID      string        `json:"id"`
	Version *Version      `json:"version,omitempty"`
	Node    *Node         `json:"node,omitempty"`
	Memory  *match.Memory `json:"memory,omitempty"` // without its texts and titles, which are versions
	Reduced bool          `json:"reduced,omitzero"` // what must not be public was taken out

	line []byte // stands for all of a version that goes from one file into the next
}

// The starts of the ids.
const (
	versionID = "version:"
	nodeID    = "node:"
	memoryID  = "memory:"
)

// needs returns the ids of the records that one refers to.
func (r *record) needs() (ids []string) {
	if r.Node != nil {
		ids = append(ids, versionID+r.Node.Hash)
		for _, digest := range r.Node.On {
			ids = append(ids, nodeID+digest)
		}
	}
	if r.Memory != nil {
		for _, t := range r.Memory.Traces() {
			if t.Key != "" {
				ids = append(ids, versionID+t.Hash)
			}
		}
	}
	return ids
}

// needs returns the ids of the records that a pin refers to.
func (p Pin) needs() (ids []string) {
	for _, hash := range [...]string{p.Hash, p.Part, p.Under} {
		if hash != "" {
			ids = append(ids, versionID+hash)
		}
	}
	if p.Memory != "" {
		ids = append(ids, memoryID+p.Memory)
	}
	for _, digest := range p.digests() {
		ids = append(ids, nodeID+digest)
	}
	return ids
}

// digests returns those of RestsOn, in the order of their names.
func (p Pin) digests() (list []string) {
	for _, name := range slices.Sorted(maps.Keys(p.RestsOn)) {
		list = append(list, p.RestsOn[name])
	}
	return list
}

// Records are where a pin's versions, nodes and memory are to be had: in files, or in the site
// that it was made from. The zero value has none. They may be read by several goroutines.
type Records struct{ sources []source }

// A source is a pointer, so that two can be compared.
type source interface {
	get(id string) *record // nil if it is missing or damaged
	has(id string) bool    // whether it is there and not reduced, without reading it
}

// With returns the records of both. Of two with one id, one that is not reduced comes first.
func (r Records) With(other Records) Records {
	sources := slices.Clip(r.sources)
	for _, s := range other.sources {
		if !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
	}
	return Records{sources}
}

func (r Records) get(id string) (found *record) {
	for _, s := range r.sources {
		switch rec := s.get(id); {
		case rec != nil && !rec.Reduced:
			return rec
		case found == nil:
			found = rec
		}
	}
	return found
}

func (r Records) has(id string) bool {
	return slices.ContainsFunc(r.sources, func(s source) bool { return s.has(id) })
}

// Version returns the one with a hash. If it is lost, that has no more than the hash.
func (r Records) Version(hash string) (v Version, ok bool) {
	rec := r.get(versionID + hash)
	ok = rec != nil && rec.Version != nil
	if ok {
		v = *rec.Version
	}
	v.Hash = hash
	return v, ok
}

// Node returns the one with a digest, or nil if it is lost.
func (r Records) Node(digest string) *Node {
	if rec := r.get(nodeID + digest); rec != nil {
		return rec.Node
	}
	return nil
}

// Memory returns a copy of the one with a name, with as many of its texts as are to be had, or nil.
func (r Records) Memory(name string) *match.Memory {
	rec := r.get(memoryID + name)
	if rec == nil || rec.Memory == nil {
		return nil
	}
	m := rec.Memory.Clone()
	for _, t := range m.Traces() {
		v, _ := r.Version(t.Hash)
		t.Title, t.Text = v.Title, v.Text
	}
	return m
}

// withoutTexts returns a memory as a record holds it.
func withoutTexts(m *match.Memory) *match.Memory {
	m = m.Clone()
	for _, t := range m.Traces() {
		t.Title, t.Text = "", ""
	}
	return m
}

// A Table is records that are put together by hand, as a migration does. It must be complete before several goroutines read it.
type Table struct{ byID map[string]*record }

// Records returns the table as records.
func (t *Table) Records() Records { return Records{[]source{t}} }

// AddVersion adds one, unless the table has it with a text.
func (t *Table) AddVersion(v Version) {
	if known := t.get(versionID + v.Hash); known == nil || known.Reduced {
		t.add(&record{ID: versionID + v.Hash, Version: &v, Reduced: v.Text == ""})
	}
}

// AddNode adds one under its digest.
func (t *Table) AddNode(digest string, n Node) { t.add(&record{ID: nodeID + digest, Node: &n}) }

// AddMemory adds one under a name. Its texts are left out, since they are versions.
func (t *Table) AddMemory(name string, m *match.Memory) {
	t.add(&record{ID: memoryID + name, Memory: withoutTexts(m)})
}

func (t *Table) add(r *record) {
	if t.byID == nil {
		t.byID = map[string]*record{}
	}
	t.byID[r.ID] = r
}

func (t *Table) get(id string) *record { return t.byID[id] }
func (t *Table) has(id string) bool    { return t.byID[id] != nil && !t.byID[id].Reduced }
