package blocks

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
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
	if p.anchors == nil {
		return
	}
	cites, grown := x.citesOf(p, today)
	for i, b := range p.Blocks {
		b.Cites, b.restedOn = cites[i], nil
	}
	if grown {
		x.citeInH1(p)
	}
}

// citesOf returns the keys that each block of a page cites, and whether they may be others in h1.
func (x *Index) citesOf(p *Page, v view) (cites [][]string, grown bool) {
	cites, grown = make([][]string, len(p.Blocks)), p.grown
	for l := range p.allLinks() {
		from := v.pick(l.block, l.blockInH1)
		if from < 0 {
			continue
		}
		page, target, isNew := x.target(p, l, v)
		grown = grown || isNew
		if target == nil || target.standing(v).kind == Section {
			continue
		}
		for i := range p.citing(from, target, page == p, v) {
			cites[i] = append(cites[i], target.Key)
		}
	}
	for i := range cites {
		slices.Sort(cites[i])
		cites[i] = slices.Compact(cites[i])
	}
	return cites, grown
}

// target returns where a link of a page leads, and whether it may lead elsewhere in h1.
func (x *Index) target(from *Page, l link, v view) (page *Page, b *Block, isNew bool) {
	if page = x.pageAt(l.path); page != nil {
		b, isNew = page.named(l.id, v), page.grown
	} else if v == today {
		page, b = x.Target(l.path, l.id)
		isNew = b != nil
	}
	if b == nil && page != nil && page != from && l.id == "" && v == today {
		b = page.SoleStatement()
		isNew = isNew || b != nil
	}
	return page, b, isNew
}

// citing yields the blocks for which a link counts: each whose text it is in, from the
// innermost on, unless the target is its own. A statement's text leaves out its proof.
func (p *Page) citing(from int, target *Block, samePage bool, v view) iter.Seq[int] {
	return func(yield func(int) bool) {
		to := target.standing(v)
		inProof, inTarget := false, samePage && !markup.IsStatement(to.kind) && p.holdsIn(v, target, p.Blocks[from])
		aroundTarget := to.parent // climbs in step with i
		for i := from; i >= 0; i = p.Blocks[i].standing(v).parent {
			b, kind := p.Blocks[i], p.Blocks[i].standing(v).kind
			for samePage && aroundTarget > i {
				aroundTarget = p.Blocks[aroundTarget].standing(v).parent
			}
			related := b == target || i == aroundTarget || inTarget || to.statement == b.Key
			own, inOwnProof := samePage && related, inProof && markup.IsStatement(kind)
			if !own && !inOwnProof && !yield(i) {
				return
			}
			inProof, inTarget = inProof || kind == Proof, inTarget && b != target
		}
	}
}

// SoleStatement returns the one statement of a page, remarks and what is within a block aside, or nil.
func (p *Page) SoleStatement() (sole *Block) {
	for _, b := range p.Blocks {
		if !b.IsStatement() || b.Kind == "remark" || b.parent >= 0 {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = b
	}
	return sole
}

// holds reports whether inner is outer or lies within it.
func (p *Page) holds(outer, inner *Block) bool { return p.holdsIn(today, outer, inner) }

func (p *Page) holdsIn(v view, outer, inner *Block) bool {
	for inner != outer && inner.standing(v).parent >= 0 {
		inner = p.Blocks[inner.standing(v).parent]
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
	return p, p.named(toID, today)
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
func (p *Page) named(id string, v view) *Block {
	if id != "" {
		return p.holderIn(v, id)
	}
	// Gerby links to tag/0ABC, the page of the statement 0ABC.
	if b := p.holderIn(v, path.Base(p.scope)); b != nil && b.ID == path.Base(p.scope) {
		return b
	}
	return nil
}

func (p *Page) findAnchor(id string) (int, bool) {
	return slices.BinarySearchFunc(p.anchors, id, func(a anchor, id string) int { return strings.Compare(a.id, id) })
}

func (p *Page) holder(id string) *Block { return p.holderIn(today, id) }

func (p *Page) holderIn(v view, id string) *Block {
	if i, ok := p.findAnchor(id); ok {
		if position := v.pick(p.anchors[i].block, p.anchors[i].blockInH1); position >= 0 {
			return p.Blocks[position]
		}
	}
	return nil
}

func (p *Page) export(l link) Link {
	out := Link{Page: p.Path, Line: l.line, ToPath: l.path, ToID: l.id}
	if p.Drawing != "" {
		out.Line = 0 // a line of the drawing is none of the file's
	}
	if l.block >= 0 {
		out.From = p.Blocks[l.block]
	}
	return out
}

// Links returns the links in a block, also those to sections and whole pages, in order.
func (x *Index) Links(b *Block) (links []Link) {
	p := x.byPath[b.Page]
	for l := range p.allLinks() {
		if l.block >= 0 && p.holds(b, p.Blocks[l.block]) {
			links = append(links, p.export(l))
		}
	}
	return links
}

// Dangling returns the links to an id that its page lacks, and those to an id on a page
// that the index lacks, which may yet be a file of the site.
func (x *Index) Dangling() (links []Link) {
	for _, p := range x.pages {
		for l := range p.allLinks() {
			// Browsers, text fragments, routers and MathJax give these a meaning.
			if l.id == "" || l.id == "top" || strings.ContainsRune(":!/", rune(l.id[0])) || strings.HasPrefix(l.id, "mjx-") {
				continue
			}
			if to, _ := x.Target(l.path, ""); to != nil {
				if _, ok := to.findAnchor(l.id); ok || to.Dynamic {
					continue
				}
			}
			links = append(links, p.export(l))
		}
	}
	return links
}
