package blocks

import (
	"cmp"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// A pageTable has the pages of a site, and finds the one at an address.
type pageTable struct {
	pages          []*Page
	byPath         map[string]*Page
	byComposedPath map[string]*Page     // those whose path has an accent as a character of its own
	titles         map[string]pageTitle // by path
	unread         []string
	links          map[*Page]func() [][]Hyperlink // by the position of the innermost block that holds them
}

func newPageTable(pages []*Page) *pageTable {
	t := &pageTable{
		pages:          slices.SortedFunc(slices.Values(pages), func(a, b *Page) int { return strings.Compare(a.Path, b.Path) }),
		byPath:         make(map[string]*Page, len(pages)),
		byComposedPath: map[string]*Page{},
		links:          make(map[*Page]func() [][]Hyperlink, len(pages)),
	}
	for _, p := range t.pages {
		t.byPath[p.Path] = p
		t.links[p] = sync.OnceValue(p.linksByBlock)
		if composed := norm.NFC.String(p.Path); composed != p.Path {
			t.byComposedPath[composed] = p
		}
		if p.Unread {
			t.unread = append(t.unread, p.Path)
		}
	}
	t.titles = titlePages(t.pages)
	return t
}

// Pages returns the pages, sorted by path.
func (t *pageTable) Pages() []*Page { return t.pages }

// Page returns the page at a path relative to the site's root, or nil. The routes of a page that
// could not be read are not known, so that page stands for each.
func (t *pageTable) Page(path string) *Page {
	if p := t.byPath[path]; p != nil || t.unread == nil {
		return p
	}
	file, _ := SplitRoute(path)
	if p := t.byPath[file]; p != nil && p.Unread {
		return p
	}
	return nil
}

// IsRead reports whether the site has a page, and it was read whole.
func (t *pageTable) IsRead(page string) bool {
	p := t.Page(page)
	return p != nil && !p.Unread
}

// Unread returns the paths of the pages that could not be read whole, in order.
func (t *pageTable) Unread() []string { return t.unread }

// All yields the blocks, page by page and in the order of each page.
func (t *pageTable) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, p := range t.pages {
			for _, b := range p.Blocks {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// TextOf returns the text that a block's hash covers.
func (t *pageTable) TextOf(b *Block) string {
	if p := t.byPath[b.Page]; p != nil {
		return p.TextOf(b)
	}
	return ""
}

// resolve returns the page that a link leads to, or nil, and the id that it names there. Its fragment may be a route.
func (t *pageTable) resolve(toPath, fragment string) (p *Page, id string) {
	p = t.pageAt(toPath)
	if p == nil || len(p.Routes) == 0 {
		return p, fragment
	}
	route, id := Route("", fragment)
	if shown, ok := p.Routes[route]; ok {
		return t.pageAt(shown), id
	}
	return p, fragment
}

// pageAt returns the page that a server has at a path, or nil.
func (t *pageTable) pageAt(path string) *Page {
	if p := lookUpPage(t.byPath, path); p != nil {
		return p
	}
	// macOS and its tools may write the accents of a name as characters of their own.
	path = norm.NFC.String(path)
	return cmp.Or(lookUpPage(t.byPath, path), lookUpPage(t.byComposedPath, path))
}

// lookUpPage finds a page as a web server does.
func lookUpPage(pages map[string]*Page, path string) *Page {
	if p := pages[path]; p != nil {
		return p
	}
	for _, ending := range [...]string{".html", "/index.html", ".htm", "/index.htm"} {
		if p := pages[strings.TrimPrefix(strings.TrimSuffix(path, "/")+ending, "/")]; p != nil {
			return p
		}
	}
	return nil
}

// PageNamed finds a page by a name that something other than cg wrote down: its path, its
// URL, or its path under the workspace. It returns nil unless exactly one page fits.
func (t *pageTable) PageNamed(name string) *Page {
	if p := t.byPath[name]; p != nil || name == "" {
		return p
	}
	if u, err := url.Parse(name); err == nil {
		name = u.Path
	}
	name = strings.TrimLeft(name, "./")
	for tail, more := name, true; more && tail != ""; _, tail, more = strings.Cut(tail, "/") {
		// The index of a folder that is gone is not the home page.
		if strings.HasPrefix(tail, "index.") && strings.Count(name, "/") > 1 {
			break
		}
		if p, _ := t.resolve(tail, ""); p != nil {
			return p
		}
	}
	var found *Page
	for _, p := range t.pages {
		if p.Scope == strings.TrimSuffix(name, path.Ext(name)) || strings.HasSuffix(p.Path, "/"+name) || strings.HasSuffix(p.Path, "/"+name+".html") {
			if found != nil {
				return nil
			}
			found = p
		}
	}
	return found
}
