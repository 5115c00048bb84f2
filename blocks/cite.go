package blocks

import (
	"cmp"
	"iter"
	"path"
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

// cite works out the citations of a scanned page's blocks.
func (x *Index) cite(p *Page) {
	if !p.HasText() {
		return
	}
	for _, b := range p.Blocks {
		b.Cites = nil
	}
	for _, l := range p.Links {
		if l.Block < 0 {
			continue
		}
		page, target := x.Target(l.Path, l.ID)
		if target == nil && page != nil && page != p && l.ID == "" {
			target = page.SoleStatement()
		}
		if target == nil || target.IsSection() {
			continue
		}
		for i := range p.citing(l.Block, target, page == p) {
			p.Blocks[i].Cites = append(p.Blocks[i].Cites, target.Key)
		}
	}
	for _, b := range p.Blocks {
		slices.Sort(b.Cites)
		b.Cites = slices.Compact(b.Cites)
	}
}

// citing yields the blocks for which a link counts: each whose text it is in, from the
// innermost on, unless the target is its own. A statement's text leaves out its proof.
func (p *Page) citing(from int, target *Block, samePage bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		inProof, inTarget := false, samePage && !target.IsStatement() && p.Holds(target, p.Blocks[from])
		aroundTarget := target.Parent // climbs in step with i
		for i := from; i >= 0; i = p.Blocks[i].Parent {
			b := p.Blocks[i]
			for samePage && aroundTarget > i {
				aroundTarget = p.Blocks[aroundTarget].Parent
			}
			related := b == target || i == aroundTarget || inTarget || target.Statement == b.Key
			own, inOwnProof := samePage && related, inProof && b.IsStatement()
			if !own && !inOwnProof && !yield(i) {
				return
			}
			inProof, inTarget = inProof || b.Kind == Proof, inTarget && b != target
		}
	}
}

// SoleStatement returns the one statement of a page, remarks and what is within a block aside, or nil.
func (p *Page) SoleStatement() (sole *Block) {
	for _, b := range p.Blocks {
		if !b.IsStatement() || b.Kind == "remark" || b.Parent >= 0 {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = b
	}
	return sole
}

// Holds reports whether inner is outer or lies within it.
func (p *Page) Holds(outer, inner *Block) bool {
	for inner != outer && inner.Parent >= 0 {
		inner = p.Blocks[inner.Parent]
	}
	return inner == outer
}

// Target returns the page that a link leads to, and the innermost block that holds its id.
// Either may be nil.
func (x *Index) Target(toPath, toID string) (*Page, *Block) {
	p := x.pageAt(toPath)
	if p == nil { // macOS and its tools may write the accents of a name as characters of their own
		toPath = norm.NFC.String(toPath)
		p = cmp.Or(x.pageAt(toPath), lookUpPage(x.byComposedPath, toPath))
	}
	if p == nil {
		return nil, nil
	}
	return p, p.named(toID)
}

func (x *Index) pageAt(path string) *Page { return lookUpPage(x.byPath, path) }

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

// named returns the block that a link to the page names with an id, which may be empty, or nil.
func (p *Page) named(id string) *Block {
	if id != "" {
		return p.holder(id)
	}
	// Gerby links to tag/0ABC, the page of the statement 0ABC.
	if b := p.holder(path.Base(p.Scope)); b != nil && b.ID == path.Base(p.Scope) {
		return b
	}
	return nil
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
				if _, ok := to.findAnchor(l.ID); ok || to.Dynamic {
					continue
				}
			}
			links = append(links, p.export(l))
		}
	}
	return links
}
