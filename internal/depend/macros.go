package depend

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// Macros returns those that a page defines, in its TeX, its settings and its scripts. Pages may share the map.
func (g *Graph) Macros(page string) tex.Macros {
	p := g.Page(page)
	if p == nil {
		return nil
	}
	return g.scopeAt(p, len(p.Blocks)).macros
}

// A scope is the macros that are in force at some places of a site.
type scope struct {
	macros tex.Macros
	things memo.Map[string, *Thing] // by name
}

// macrosIn returns the macros of a scope that a text itself names.
func (g *Graph) macrosIn(s *scope, text string) (list []*Thing) {
	if len(s.macros) == 0 {
		return nil
	}
	for name := range tex.Commands(text) {
		if m, defined := s.macros[name]; defined {
			list = append(list, s.things.Get(name, func() *Thing { return g.macroThing(s, m) }))
		}
	}
	return distinct(list)
}

// macroThing returns one thing for all scopes in which a macro, and each that it reaches, means the same.
func (g *Graph) macroThing(s *scope, m tex.Macro) *Thing {
	var meanings strings.Builder
	for _, reached := range s.macros.Reached(slices.Values([]string{m.Name})) {
		meanings.WriteString(reached.Meaning())
	}
	label := m.Label()
	return g.things.Get(thingID{Macro, label, meanings.String()}, func() *Thing {
		return &Thing{
			Kind: Macro, ID: "macro:" + label, Label: label, Name: "the macro " + label,
			Hash: blocks.Digest(label + " " + m.Meaning()), source: m.String(), scope: s, expansion: m.Expansion(),
		}
	})
}

// preambles reads each preamble of a site once. Places with the same ones share their scope.
type preambles struct {
	script func(path string) []tex.Macro // may be nil

	mu     sync.Mutex
	read   map[blocks.Preamble]*preamble // without their From
	scopes map[string]*scope             // by the numbers of their preambles
}

type preamble struct {
	number      int
	definitions []tex.Macro
}

var emptyScope = new(scope)

// scopeAt returns the macros of a page as the block at a position meets them. What is only defined
// further down counts too, since some pages keep their preamble at the foot.
func (g *Graph) scopeAt(p *blocks.Page, position int) *scope {
	if len(p.Facts.Preambles) == 0 {
		return emptyScope
	}
	ps := &g.preambles
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.read == nil {
		ps.read = map[blocks.Preamble]*preamble{}
		ps.scopes = map[string]*scope{}
	}
	// Settings are in force before any formula is read, wherever they stand.
	inOrder := slices.SortedStableFunc(slices.Values(p.Facts.Preambles), func(a, b blocks.Preamble) int { return a.From - b.From })
	var before, after []*preamble
	for _, source := range inOrder {
		switch read := ps.parse(source); {
		case len(read.definitions) == 0:
		case source.From <= position+1:
			before = append(before, read)
		default:
			after = append(after, read)
		}
	}
	key := numbers(before) + "|" + numbers(after)
	if ps.scopes[key] == nil {
		macros := define(after)
		maps.Copy(macros, define(before))
		ps.scopes[key] = &scope{macros: macros}
	}
	return ps.scopes[key]
}

func (ps *preambles) parse(source blocks.Preamble) *preamble {
	source.From = 0
	if known := ps.read[source]; known != nil {
		return known
	}
	read := &preamble{number: len(ps.read)}
	if source.Script == "" {
		read.definitions = tex.Definitions(source.TeX)
	} else if ps.script != nil {
		read.definitions = ps.script(source.Script)
	}
	ps.read[source] = read
	return read
}

func numbers(list []*preamble) string {
	var all strings.Builder
	for _, p := range list {
		all.WriteString(strconv.Itoa(p.number) + " ")
	}
	return all.String()
}

func define(list []*preamble) tex.Macros {
	macros := tex.Macros{}
	for _, p := range list {
		macros.Define(p.definitions...)
	}
	return macros
}
