package blocks

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// ReadingOrder returns the pages as their links to the next one order them. What that leaves open
// goes by the site's contents, and then by path, with 2 before 10.
func (x *Index) ReadingOrder() (pages []*Page) {
	listed := x.contents()
	rank := make(map[*Page]int, len(x.pages))
	var next *Page
	for _, name := range x.usage.order().Paths {
		p := x.byPath[name]
		rank[p] = cmp.Or(listed[p], math.MaxInt)
		if p == next {
			rank[p] = rank[pages[len(pages)-1]]
		}
		pages, next = append(pages, p), nil
		if p.Facts.Next != "" {
			next, _ = x.Target(p.Facts.Next, "")
		}
	}
	slices.SortStableFunc(pages, func(a, b *Page) int { return cmp.Compare(rank[a], rank[b]) })
	return pages
}

// contents numbers the pages from 1, as the home page lists them, and the index pages that it leads to.
func (x *Index) contents() map[*Page]int {
	listed := map[*Page]int{}
	var visit func(*Page)
	visit = func(p *Page) {
		if p == nil || listed[p] > 0 {
			return
		}
		listed[p] = len(listed) + 1
		if !strings.HasPrefix(path.Base(p.Path), "index.") {
			return
		}
		for _, l := range p.Links {
			// The index of a folder speaks for that folder alone. Its other links are citations.
			if to, _ := x.Target(l.Path, ""); to != nil && strings.HasPrefix(to.Path, p.Path[:strings.LastIndex(p.Path, "/")+1]) {
				visit(to)
			}
		}
	}
	visit(x.pageAt(""))
	return listed
}
