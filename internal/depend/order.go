package depend

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// An order is that in which a reader meets the pages of a site, as far as it can be told.
type order struct {
	pages []*blocks.Page
	rank  map[*blocks.Block]int
	book  map[*blocks.Page]*blocks.Page // the first of the pages whose links lead on to it
}

// findOrder follows each page's link to the next, and else goes by the paths, with 2 before 10.
func (g *Graph) findOrder() *order {
	var paths []string
	follows := map[*blocks.Page]bool{}
	for _, p := range g.Pages() {
		paths = append(paths, p.Path)
		if next := g.next(p); next != p {
			follows[next] = true
		}
	}
	collate.New(language.Und, collate.Numeric).SortStrings(paths)
	o := &order{rank: make(map[*blocks.Block]int, g.Len()), book: make(map[*blocks.Page]*blocks.Page, len(paths))}
	// The pages that follow another and are left after the first round are those of a ring.
	for _, inRing := range [...]bool{false, true} {
		for _, name := range paths {
			first := g.Page(name)
			for p := first; p != nil && follows[first] == inRing && o.book[p] == nil; p = g.next(p) {
				o.book[p] = first
				o.pages = append(o.pages, p)
			}
		}
	}
	for _, p := range o.pages {
		for _, b := range p.Blocks {
			o.rank[b] = len(o.rank)
		}
	}
	return o
}

// next returns the page that a page's navigation leads on to, or nil.
func (g *Graph) next(p *blocks.Page) *blocks.Page {
	if p.Facts.Next == "" {
		return nil
	}
	next, _ := g.Target(p.Facts.Next, "")
	return next
}

// isKnown reports whether the order of two pages is the author's, and not just the alphabet's.
func (o *order) isKnown(p, q *blocks.Page) bool {
	if o.book[p] == o.book[q] {
		return true
	}
	a, b := p.Path, q.Path
	number := len(strings.TrimRight(sharedStart(a, b), "0123456789"))
	return number < min(len(a), len(b)) && isDigit(a[number]) && isDigit(b[number])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func sharedStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// ReadingOrder returns the pages as their links to the next one order them. What that leaves open
// goes by the site's contents, and then by path, with 2 before 10.
func (g *Graph) ReadingOrder() []*blocks.Page {
	listed := g.contents()
	pages := slices.Clone(g.order().pages)
	rank := make(map[*blocks.Page]int, len(pages))
	for i, p := range pages {
		rank[p] = cmp.Or(listed[p], math.MaxInt)
		if i > 0 && g.next(pages[i-1]) == p {
			rank[p] = rank[pages[i-1]]
		}
	}
	slices.SortStableFunc(pages, func(a, b *blocks.Page) int { return cmp.Compare(rank[a], rank[b]) })
	return pages
}

// contents numbers the pages from 1, as the home page lists them, and the index pages that it leads to.
func (g *Graph) contents() map[*blocks.Page]int {
	listed := map[*blocks.Page]int{}
	var visit func(*blocks.Page)
	visit = func(p *blocks.Page) {
		if p == nil || listed[p] > 0 {
			return
		}
		listed[p] = len(listed) + 1
		folder, file := path.Split(p.Path)
		if !strings.HasPrefix(file, "index.") {
			return
		}
		for _, l := range p.Links {
			// The index of a folder speaks for that folder alone. Its other links are citations.
			if to, _ := g.Target(l.Path, ""); to != nil && strings.HasPrefix(to.Path, folder) {
				visit(to)
			}
		}
	}
	home, _ := g.Target("", "")
	visit(home)
	return listed
}
