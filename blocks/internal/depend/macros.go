package depend

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A Preamble is a place that may define macros for a page: TeX in it, or a script of the site.
type Preamble struct {
	TeX    string
	Script string // from the site's root
	From   int    // how many blocks start before it; for a script, none
}

// script notes a script of the site, or the macros in one that stands in the page.
func (r *reader) script(n *dom.Node) {
	for _, attribute := range [...]string{"src", "data-main"} { // require.js loads the second
		address, _, _ := strings.Cut(strings.TrimSpace(n.Get(attribute)), "?")
		if file := r.Addresses.Resolve(address).Path; address != "" && IsScript(file) {
			r.Preambles = append(r.Preambles, Preamble{Script: file})
		}
	}
	text, _ := n.OnlyText()
	var definitions []string
	for _, m := range tex.Settings([]byte(text)) {
		definitions = append(definitions, m.String())
	}
	if definitions != nil {
		r.Preambles = append(r.Preambles, Preamble{TeX: strings.Join(definitions, "\n")})
	}
}

// IsScript reports whether a file's name is that of a script which may hold a site's macros.
func IsScript(name string) bool {
	return slices.Contains([]string{".js", ".mjs"}, path.Ext(name)) && path.Base(name) != "comments.js"
}

// blocksBefore counts the blocks that start before a node, or with it.
func (r *reader) blocksBefore(n *dom.Node) int {
	i, _ := slices.BinarySearchFunc(r.Blocks, n.Pos+1, func(b *outline.Block, pos int) int { return cmp.Compare(b.Node.Pos, pos) })
	for ; i > 0; i-- {
		if b := r.Blocks[i-1]; r.Innermost(b.Node) == b && r.holder(b.Node) >= 0 {
			return r.holder(b.Node) + 1
		}
	}
	return 0
}

// Preambles reads each preamble of a site once, and pages with the same ones share their macros.
// It may be used by several goroutines.
type Preambles struct {
	Script func(path string) []tex.Macro // may be nil

	mu     sync.Mutex
	read   map[Preamble][]tex.Macro
	merged map[string]tex.Macros
}

// At returns the macros of a page as the block at a position meets them. What is only defined
// further down counts too, since some pages keep their preamble at the foot.
func (ps *Preambles) At(page []Preamble, position int) tex.Macros {
	if len(page) == 0 {
		return nil
	}
	var before, after []Preamble
	for _, p := range page {
		if p.From <= position+1 {
			before = append(before, p)
		} else {
			after = append(after, p)
		}
	}
	// Settings are in force before any formula is read, wherever they stand.
	slices.SortStableFunc(before, func(a, b Preamble) int { return a.From - b.From })
	ps.mu.Lock()
	defer ps.mu.Unlock()
	key := name(before) + "\x01" + name(after)
	if ps.merged == nil {
		ps.read, ps.merged = map[Preamble][]tex.Macro{}, map[string]tex.Macros{}
	}
	if ps.merged[key] == nil {
		ps.merged[key] = ps.define(after)
		maps.Copy(ps.merged[key], ps.define(before))
	}
	return ps.merged[key]
}

func name(list []Preamble) string {
	var all strings.Builder
	for _, p := range list {
		all.WriteString(p.Script + "\x00" + p.TeX + "\x00")
	}
	return all.String()
}

func (ps *Preambles) define(list []Preamble) tex.Macros {
	macros := tex.Macros{}
	for _, p := range list {
		p.From = 0
		definitions, known := ps.read[p]
		switch {
		case known:
		case p.Script == "":
			definitions = tex.Definitions(p.TeX)
		case ps.Script != nil:
			definitions = ps.Script(p.Script)
		}
		ps.read[p] = definitions
		macros.Define(definitions...)
	}
	return macros
}
