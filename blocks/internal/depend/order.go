package depend

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/words"
)

// leadsOn recognises the link to the next page.
func leadsOn(n *dom.Node) bool {
	return n.Is(atom.A, atom.Link) && (strings.Contains(n.Get("rel"), "next") || strings.Contains(n.Class, "next")) && n.Get("href") != ""
}

// An Order is that in which a reader meets the pages of a site, as far as it can be told.
type Order struct {
	Paths []string
	pages map[string]*Page
}

// A Page is one in an Order.
type Page struct {
	Path string
	rank int
	book *Page // the first of the pages whose links lead on to it
}

// NewOrder follows each page's link to the next, and else goes by the paths, with 2 before 10.
// next has an entry for each page, which is "" if it leads on to none.
func NewOrder(next map[string]string) *Order {
	paths, follows := make([]string, 0, len(next)), map[string]bool{}
	for path, to := range next {
		paths, follows[to] = append(paths, path), follows[to] || to != path
	}
	slices.Sort(paths)
	collate.New(language.Und, collate.Numeric).SortStrings(paths)
	o := &Order{pages: make(map[string]*Page, len(next))}
	for _, inRing := range [...]bool{false, true} {
		for _, first := range paths {
			for path := first; path != "" && follows[first] == inRing && o.pages[path] == nil; path = next[path] {
				o.pages[path], o.Paths = &Page{Path: path, rank: len(o.Paths)}, append(o.Paths, path)
				o.pages[path].book = o.pages[first]
			}
		}
	}
	return o
}

// isKnown reports whether the order of two pages is the author's, and not just the alphabet's.
func isKnown(p, q *Page) bool {
	if p.book == q.book {
		return true
	}
	a, b := p.Path, q.Path
	number := sharedStart(a, b)
	for number > 0 && words.IsDigit(a[number-1]) {
		number--
	}
	return number < min(len(a), len(b)) && words.IsDigit(a[number]) && words.IsDigit(b[number])
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// A Place is where a block stands.
type Place struct {
	Page     *Page
	Position int
}

// Place returns that of a position on one of the order's pages.
func (o *Order) Place(path string, position int) Place { return Place{o.pages[path], position} }

// Nearest returns which of a term's definitions a reader would take at a place, or -1: the nearest
// before it. Where the pages have no order, as in a glossary, that is the only one.
func Nearest(definitions []Place, at Place) int {
	best, unordered, definedBelow := -1, []int(nil), false
	for i, d := range definitions {
		switch {
		case d == at:
			return -1
		case d.Page == at.Page && d.Position > at.Position:
			definedBelow = true
		case d.Page != at.Page && !isKnown(d.Page, at.Page):
			unordered = append(unordered, i)
		case compare(d, at) < 0 && (best < 0 || compare(d, definitions[best]) > 0):
			best = i
		}
	}
	if best >= 0 || definedBelow {
		return best
	}
	return likeliest(definitions, unordered, at)
}

// likeliest picks among definitions on pages in no known order: from the nearest folder, the only one or the last before.
func likeliest(definitions []Place, candidates []int, at Place) int {
	closeness := func(i int) int {
		return strings.Count(at.Page.Path[:sharedStart(at.Page.Path, definitions[i].Page.Path)], "/")
	}
	if len(candidates) == 0 {
		return -1
	}
	closest := closeness(slices.MaxFunc(candidates, func(a, b int) int { return closeness(a) - closeness(b) }))
	candidates = slices.DeleteFunc(candidates, func(i int) bool { return closeness(i) < closest })
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(i int) bool { return compare(definitions[i], at) > 0 })
	}
	if len(candidates) == 0 {
		return -1
	}
	return slices.MaxFunc(candidates, func(a, b int) int { return compare(definitions[a], definitions[b]) })
}

func compare(a, b Place) int {
	return cmp.Or(a.Page.rank-b.Page.rank, a.Position-b.Position)
}
