package pin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A Site is one version of the pages, in which pins are made, followed and judged. It may be used by several goroutines.
type Site struct {
	*depend.Graph
	PageBytes func(path string) ([]byte, error) // gives a migration the bytes of a page; may be nil

	matcher     func() *matcher
	passages    func() map[string][]*blocks.Block
	offered     offered
	comparisons comparisons
}

// NewSite returns the site of a graph. It works nothing out before it is asked.
func NewSite(graph *depend.Graph) *Site {
	s := &Site{Graph: graph}
	s.matcher = sync.OnceValue(s.newMatcher)
	s.passages = sync.OnceValue(s.holdersOfPassages)
	return s
}

// Pin returns the pin of a block as it is today. That of a copy is its home's, and that of a
// section or a page rests on its own prose alone.
func (s *Site) Pin(b *blocks.Block) Pin {
	b = s.Home(b)
	p := s.Locate(b, Records{})
	if b.IsSection() {
		p.Part = b.OwnHash
	}
	p.RestsOn = s.digestsOf(s.Direct(b))
	p.records = s.records()
	return p
}

// Locate returns a pin that is only to be followed, as a thread's is: it rests on nothing but its block.
// It makes no record again that is among the known ones.
func (s *Site) Locate(b *blocks.Block, known Records) Pin {
	b = s.Home(b)
	p := Pin{Rev: s.Page(b.Page).Rev, Hash: b.Hash, Shared: s.matcher().isShared(b), records: known}
	return s.under(p, b)
}

// under returns a pin standing under a block, with a memory of it.
func (s *Site) under(p Pin, b *blocks.Block) Pin {
	p.Key = b.Key
	p.Page = b.Page
	p.BlockTitle = b.Name
	p.Under = ""
	p.otherKey = ""
	if p.Hash == "" {
		return p
	}
	if p.Hash != b.Hash {
		p.Under = b.Hash
	}
	p.Memory = s.memoryName(b)
	if p.Memory != "" && (!p.records.has(memoryID+p.Memory) || !p.records.has(versionID+b.Hash)) {
		s.offerBlock(b)
		p.records = s.records().With(p.records)
	}
	return p
}

// memoryName names all that a memory of b would go by, so that one is made again only when its page
// or its statement's has changed. It is "" for the second of two blocks with one key.
func (s *Site) memoryName(b *blocks.Block) string {
	if s.Block(b.Key) != b {
		return ""
	}
	about := fmt.Sprintln(b.Key, b.Name, b.Hash, b.Page, s.Page(b.Page).Hash, s.matcher().PathEnd(b.Page), len(s.Copies(b)) > 0)
	if s.matcher().isShared(b) {
		about += fmt.Sprintln("shared", s.citedDigests(b))
	}
	if statement := s.statementOf(b); statement != nil {
		about += fmt.Sprintln(statement.Key, statement.Page, s.Page(statement.Page).Hash)
	}
	return blocks.Digest(about)
}

func (s *Site) statementOf(b *blocks.Block) *blocks.Block {
	if statement := s.Block(b.Statement); statement != nil {
		return s.Home(statement)
	}
	return nil
}

// digestsOf returns RestsOn for some things.
func (s *Site) digestsOf(things []*depend.Thing) map[string]string {
	digests := make(map[string]string, len(things))
	for _, t := range things {
		digests[EntryName(t)] = s.offerThing(t)
	}
	return digests
}

// EntryName returns a thing's name in RestsOn: the key of a block, and else its kind and its label.
func EntryName(t *depend.Thing) string {
	switch t.Kind {
	case depend.Statement:
		return t.Key
	case depend.Term:
		return string(t.Kind) + ":" + t.Label
	default:
		return t.ID
	}
}

// versionNamed returns as much of a version as its name in RestsOn tells.
func versionNamed(name string) Version {
	kind, label, _ := strings.Cut(name, ":")
	switch v := (Version{Kind: depend.Kind(kind), Label: label, Name: "the " + kind + " " + label}); v.Kind {
	case depend.Equation:
		v.Page, v.Label, _ = strings.Cut(label, "#")
		v.Name = "the equation " + v.Label
		return v
	case depend.Term:
		v.Name = "the definition of “" + label + "”"
		return v
	case depend.Macro, depend.Figure:
		return v
	default:
		return Version{Kind: depend.Statement, Key: name, Name: "something that it cites"}
	}
}

// BlockVersion returns a block as a pin holds it. Its text leaves out the blocks in a section, which
// speak for themselves, and any solution, which may be taken down while the block stays.
func (s *Site) BlockVersion(b *blocks.Block) Version {
	v := Listed(b)
	v.Text = s.textOf(b)
	return v
}

// Listed returns as much of a block's version as a page's index tells.
func Listed(b *blocks.Block) Version {
	return Version{Hash: b.Hash, Kind: depend.Statement, Role: roleOf(b), Key: b.Key, Page: b.Page, Name: cmp.Or(b.Name, b.Title), Title: b.Title}
}

func (s *Site) textOf(b *blocks.Block) string {
	if s.Block(b.Key) != b {
		return ""
	}
	return s.Page(b.Page).TextWithout(b, func(inner *blocks.Block) bool { return b.IsSection() || inner.Solution })
}

// ThingVersion returns a thing as a pin holds it.
func (s *Site) ThingVersion(t *depend.Thing) Version {
	b := s.Block(t.Key)
	if t.Kind == depend.Statement {
		return s.BlockVersion(b)
	}
	v := Version{Hash: t.Hash, Kind: t.Kind, Key: t.Key, Label: t.Label, Page: t.Page, Name: t.Name, Text: s.ThingText(t)}
	if t.Kind == depend.Term {
		v.Role = roleOf(b)
		v.Title = b.Title
	}
	return v
}

// offered are the records that a site could give. Each is made when it is read, and then offers
// those that it needs. So a pin costs little until it is stored, however much lies behind it.
type offered struct{ makers sync.Map }

func (o *offered) add(id string, build func() record) {
	if !o.has(id) {
		o.makers.LoadOrStore(id, sync.OnceValue(func() *record {
			r := build()
			r.ID = id
			return &r
		}))
	}
}

func (o *offered) has(id string) bool {
	_, ok := o.makers.Load(id)
	return ok
}

func (o *offered) get(id string) *record {
	if build, ok := o.makers.Load(id); ok {
		return build.(func() *record)()
	}
	return nil
}

func (s *Site) records() Records { return Records{[]source{&s.offered}} }

// offerVersion offers the version with a block's hash. Of twins it takes the first, so that a record does not depend on who asked for it.
func (s *Site) offerVersion(b *blocks.Block) {
	s.offered.add(versionID+b.Hash, func() record {
		v := s.BlockVersion(cmp.Or(s.matcher().firstWith(b.Hash), b))
		return record{Version: &v}
	})
}

func (s *Site) offerBlock(b *blocks.Block) {
	s.offerVersion(b)
	s.offered.add(memoryID+s.memoryName(b), func() record {
		m := s.matcher().Recall(s.matcher().Position(b.Key))
		for _, t := range m.Traces() {
			s.offerVersion(s.Block(t.Key))
		}
		return record{Memory: withoutTexts(m)}
	})
}

// offerThing returns a thing's digest.
func (s *Site) offerThing(t *depend.Thing) string {
	digest := s.Digest(t)
	if t.Kind == depend.Statement {
		s.offerVersion(s.Block(t.Key))
	} else {
		s.offered.add(versionID+t.Hash, func() record {
			v := s.ThingVersion(cmp.Or(firstOf(s.WithHash(t.Hash)), t))
			return record{Version: &v}
		})
	}
	s.offered.add(nodeID+digest, func() record {
		n := &Node{Hash: t.Hash}
		for _, behind := range s.Behind(t) {
			n.On = append(n.On, s.offerThing(behind))
		}
		return record{Node: n}
	})
	return digest
}

// WaitsFor returns an unread page that a pin of b would need, or "".
func (s *Site) WaitsFor(b *blocks.Block) string {
	if len(s.Unread()) == 0 {
		return ""
	}
	direct := s.Direct(b)
	if i := slices.IndexFunc(direct, func(t *depend.Thing) bool { return s.isUnread(t.Page) }); i >= 0 {
		return direct[i].Page
	}
	return s.Graph.WaitsFor(b)
}

func (s *Site) isUnread(page string) bool { return s.Page(page) != nil && !s.IsRead(page) }

func roleOf(b *blocks.Block) match.Role {
	switch {
	case b.IsSection():
		return match.Section
	case b.IsStatement():
		return match.Statement
	case b.Kind == blocks.Proof:
		return match.Proof
	}
	return match.Step
}
