package blocks

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// UseKind says what sort of thing a block uses.
type UseKind string

// The kinds of use.
const (
	Equation UseKind = "equation"
	Macro    UseKind = "macro"
	Term     UseKind = "term"
	Figure   UseKind = "figure"
	Citation UseKind = "block" // only among a block's Grounds
)

// A Use is something that a block rests on, though it cites no block for it.
type Use struct {
	Kind  UseKind `json:"kind"`
	Name  string  `json:"name"`          // a label or id, a command, a term, a file
	Key   string  `json:"key,omitempty"` // of the block that holds or defines it
	Title string  `json:"title"`
	Href  string  `json:"href,omitempty"` // relative to the site's root

	digest, text string // a term's are worked out on demand
}

// usage is what an index works out about uses, each part when it is first needed.
type usage struct {
	preambles depend.Preambles
	pages     map[*Page]func() pageMentions
	labels    func() map[string]*Page
	order     func() *depend.Order
	glossary  func() glossary
	common    func() map[*term]bool
	indirect  *depend.Digests[*Block]
	digests   func() map[string]bool
	equations func() map[string]bool // their digests
	hasAny    func() bool
}

func (x *Index) prepareUses() {
	u := &x.usage
	u.pages = make(map[*Page]func() pageMentions, len(x.pages))
	for _, p := range x.pages {
		u.pages[p] = sync.OnceValue(func() pageMentions { return x.sortMentions(p) })
	}
	u.labels, u.order, u.hasAny = sync.OnceValue(x.labelledPages), sync.OnceValue(x.readingOrder), sync.OnceValue(x.hasNotation)
	u.glossary, u.common = sync.OnceValue(x.collectTerms), sync.OnceValue(x.commonTerms)
	u.digests, u.equations = sync.OnceValue(x.notationDigests), sync.OnceValue(x.equationDigests)
	u.indirect = depend.NewDigests(x.notationDigest, x.RestsOn)
}

// Uses returns the equations, macros, figures and terms in a block's text, and for a section in
// its text outside the blocks in it. For the terms it may have to read the page again.
func (x *Index) Uses(b *Block) []Use { return append(x.Notation(b), x.termsOf(b)...) }

// Notation returns the uses that are no terms. Unlike those, they pass on to all that rests on the block.
func (x *Index) Notation(b *Block) (list []Use) {
	p, position, mentions := x.mentionsOf(b)
	var commands []string
	var inEquations []Use
	for _, m := range mentions {
		switch m.Kind {
		case depend.Commands:
			commands = append(commands, m.Name)
		case depend.Figure:
			list = append(list, Use{Kind: Figure, Name: m.Name, Title: "the figure " + m.Name, Href: (&Page{Path: m.Path}).Href(), digest: canon.H1([]byte(m.Name)), text: m.Name})
		case depend.Reference:
			if home, e := x.equation(p, m); e != nil {
				list = append(list, equationUse(p, home, e))
				inEquations = append(inEquations, x.macrosIn(home, e.After-1, e.TeX)...)
			}
		}
	}
	if commands != nil {
		list = append(list, x.macrosIn(p, position, strings.Join(commands, ""))...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(list, inEquations...), func(u Use) bool {
		repeated := seen[u.pinName()]
		seen[u.pinName()] = true
		return repeated
	})
}

// UseText returns what a use stands for: an equation's TeX, a macro's definition, a figure's
// file, or the text of the block that defines a term.
func (x *Index) UseText(u Use) string {
	if b := x.Block(u.Key); b != nil && u.text == "" {
		return x.TextOf(b)
	}
	return u.text
}

// Figures returns the files of the site that a block shows, from the site's root.
func (x *Index) Figures(b *Block) (paths []string) {
	_, _, mentions := x.mentionsOf(b)
	for _, m := range mentions {
		if shown := m.Kind == depend.Figure || m.Kind == depend.Picture; shown && m.Path != "" && !slices.Contains(paths, m.Path) {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

func (p *Page) hasMention(kind depend.MentionKind) bool {
	for _, m := range p.Mentions {
		if m.Kind == kind {
			return true
		}
	}
	return false
}

// mentioned returns the distinct names of a block's mentions of one kind.
func (x *Index) mentioned(b *Block, kind depend.MentionKind) (names []string) {
	_, _, mentions := x.mentionsOf(b)
	for _, m := range mentions {
		if m.Kind == kind {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A pageMentions has those of each block of a page.
type pageMentions struct {
	positions map[*Block]int
	byBlock   [][]depend.Mention
}

// mentionsOf returns a block's page, its position there, and all that its text mentions.
// A block that is in no page's HTML has the position -1.
func (x *Index) mentionsOf(b *Block) (p *Page, position int, mentions []depend.Mention) {
	p = x.byPath[b.Page]
	sorted := x.usage.pages[p]()
	if position, ok := sorted.positions[b]; ok {
		return p, position, sorted.byBlock[position]
	}
	return p, -1, nil
}

func (x *Index) sortMentions(p *Page) pageMentions {
	sorted := pageMentions{make(map[*Block]int, len(p.Blocks)), make([][]depend.Mention, len(p.Blocks))}
	for i, b := range p.Blocks {
		sorted.positions[b] = i
	}
	for _, m := range append(slices.Clone(p.Mentions), x.equationLinks(p)...) {
		// It counts for each block whose text it is in. A statement's text leaves out its proof.
		inProof := false
		for i := m.Block; i >= 0; i = p.Blocks[i].Parent {
			if !inProof || !p.Blocks[i].IsStatement() {
				sorted.byBlock[i] = append(sorted.byBlock[i], m)
			}
			if inProof = inProof || p.Blocks[i].Kind == Proof; m.Kind == depend.Check {
				break
			}
		}
	}
	return sorted
}

// equationLinks returns a page's links to equations, as references that name their page.
func (x *Index) equationLinks(p *Page) (list []depend.Mention) {
	for _, l := range p.Links {
		if to, _ := x.Target(l.Path, ""); to != nil && to.Facts.Equation(l.ID) != nil {
			list = append(list, depend.Mention{Block: l.Block, Kind: depend.Reference, Name: l.ID, Path: to.Path})
		}
	}
	return list
}

// equation returns the one that a reference on a page names, and its page.
func (x *Index) equation(from *Page, m depend.Mention) (*Page, *depend.Equation) {
	home := cmp.Or(x.byPath[m.Path], from)
	if e := home.Facts.Equation(m.Name); e != nil {
		return home, e
	}
	if home = x.usage.labels()[from.Workspace+"/"+m.Name]; home == nil {
		return nil, nil
	}
	return home, home.Facts.Equation(m.Name)
}

// labelledPages returns the page of each equation, by workspace and name; nil if several have one so named.
func (x *Index) labelledPages() map[string]*Page {
	pages := map[string]*Page{}
	for _, p := range x.pages {
		for _, e := range p.Facts.Equations {
			name := p.Workspace + "/" + e.Name
			if other, taken := pages[name]; taken && other != p {
				pages[name] = nil
			} else {
				pages[name] = p
			}
		}
	}
	return pages
}

func equationUse(from, home *Page, e *depend.Equation) Use {
	u := Use{Kind: Equation, Name: e.Name, Title: "the equation " + e.Name, Href: home.Href(), digest: e.Digest(), text: e.TeX}
	if home != from {
		u.Name = home.Path + "#" + e.Name
	}
	if e.Number != "" {
		u.Title = "equation (" + e.Number + ")"
	}
	if e.Block >= 0 {
		holder := home.Blocks[e.Block]
		u.Key, u.Href = holder.Key, holder.Href()
		if holder.IsStatement() && holder.Title != "" {
			u.Title += " in " + holder.Title
		}
	}
	if e.IsID {
		u.Href = (&Block{Page: home.Path, Anchor: e.Name}).Href()
	}
	return u
}

// Scripts returns the scripts of the site that the pages load, from the site's root and sorted.
func (x *Index) Scripts() []string {
	scripts := map[string]bool{}
	for _, p := range x.pages {
		for _, preamble := range p.Facts.Preambles {
			scripts[preamble.Script] = true
		}
	}
	delete(scripts, "")
	return slices.Sorted(maps.Keys(scripts))
}

// ReadScriptsWith tells the index, before it is asked about any use, which macros each of its Scripts defines.
func (x *Index) ReadScriptsWith(macros func(path string) []tex.Macro) {
	x.usage.preambles.Script = macros
}

// Macros returns those that a page defines, in its TeX, its settings and its scripts. Pages may share the map.
func (x *Index) Macros(page string) tex.Macros {
	p := x.byPath[page]
	if p == nil {
		return nil
	}
	return x.usage.preambles.At(p.Facts.Preambles, len(p.Blocks))
}

func (x *Index) macrosIn(p *Page, position int, text string) (list []Use) {
	for _, m := range x.usage.preambles.At(p.Facts.Preambles, position).Used(text) {
		name := `\` + m.Name
		list = append(list, Use{Kind: Macro, Name: name, Title: "the macro " + name, Href: p.Href(), digest: canon.H1([]byte(m.Meaning())), text: m.String()})
	}
	return list
}

// HasNotation reports whether the site has any equation, figure or macro that a block could use.
func (x *Index) HasNotation() bool { return x.usage.hasAny() }

func (x *Index) hasNotation() bool {
	return slices.ContainsFunc(x.pages, func(p *Page) bool {
		return len(p.Facts.Equations) > 0 || p.hasMention(depend.Figure) || len(x.Macros(p.Path)) > 0
	})
}

// HoldsNotation reports whether the site has in use an equation, a macro or a figure with a digest.
func (x *Index) HoldsNotation(digest string) bool { return x.usage.digests()[digest] }

func (x *Index) notationDigests() map[string]bool {
	digests := map[string]bool{}
	for b := range x.All() {
		for _, u := range x.Notation(b) {
			digests[u.digest] = true
		}
	}
	return digests
}
