package blocks

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Link is a link from one place in the site to another.
type Link struct {
	Page string
	Line int
	From *Block // the innermost block that holds it, or nil

	ToPath, ToID string // as the link has them; ToPath is relative to the site's root
}

// Target returns the page that a link leads to, and the innermost block that holds its id. For a
// link with no id that is the page's own main statement. Either may be nil.
func (x *Index) Target(toPath, toID string) (*Page, *Block) {
	toPath, toID = x.throughRoute(toPath, toID)
	switch p := x.pageAt(toPath); {
	case p == nil:
		return nil, nil
	case toID == "":
		return p, x.main[p]
	default:
		return p, p.holder(toID)
	}
}

// pageAt returns the page that a link leads to, or nil.
func (x *Index) pageAt(path string) *Page {
	if p := lookUpPage(x.byPath, path); p != nil {
		return p
	}
	// macOS and its tools may write the accents of a name as characters of their own.
	path = norm.NFC.String(path)
	return cmp.Or(lookUpPage(x.byPath, path), lookUpPage(x.byComposedPath, path))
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

func (x *Index) noteSpelling(p *Page) {
	if composed := norm.NFC.String(p.Path); composed != p.Path {
		x.byComposedPath[composed] = p
	}
}

func (p *Page) findAnchor(id string) (int, bool) {
	return slices.BinarySearchFunc(p.Anchors, id, func(a Anchor, id string) int { return strings.Compare(a.ID, id) })
}

func (p *Page) holder(id string) *Block {
	if i, ok := p.findAnchor(id); ok && p.Anchors[i].Block >= 0 {
		return p.Blocks[p.Anchors[i].Block]
	}
	return nil
}

func (p *Page) export(l Hyperlink) Link {
	out := Link{Page: p.Path, Line: l.Line, ToPath: l.Path, ToID: l.ID}
	if p.Drawing != "" {
		out.Line = 0 // a line of the drawing is none of the file's
	}
	if l.Block >= 0 {
		out.From = p.Blocks[l.Block]
	}
	return out
}

// Links returns the links in a block, also those to sections and whole pages, in order.
func (x *Index) Links(b *Block) (links []Link) {
	p := x.byPath[b.Page]
	for _, l := range p.Links {
		if l.Block >= 0 && p.Holds(b, p.Blocks[l.Block]) {
			links = append(links, p.export(l))
		}
	}
	return links
}

// Dangling returns the links to an id that its page lacks, and those to an id on a page
// that the index lacks, which may yet be a file of the site.
func (x *Index) Dangling() (links []Link) {
	for _, p := range x.pages {
		for _, l := range p.Links {
			// Browsers, text fragments, routers and MathJax give these a meaning.
			if l.ID == "" || l.ID == "top" || strings.ContainsRune(":!/", rune(l.ID[0])) || strings.HasPrefix(l.ID, "mjx-") {
				continue
			}
			if to, _ := x.Target(l.Path, ""); to != nil {
				if _, ok := to.findAnchor(l.ID); ok || to.Signs.Shell || x.linked(p, l) != nil {
					continue
				}
			}
			links = append(links, p.export(l))
		}
	}
	return links
}
