package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
		if file := r.Addresses.Resolve(address).Path; address != "" && isScript(file) {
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

// isScript reports whether a file's name is that of a script which may hold a site's macros.
func isScript(name string) bool {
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
