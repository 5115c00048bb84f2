package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A walk is the first pass over a page. It hands each node to the canon, and each block that
// the detector finds to the stack. Where a block starts and ends decides what the canon
// writes, so all in the files walk*.go is frozen with h1.
type walk struct {
	detector
	page *Page
	open stack
}

func newWalk(doc *dom.Document, settings Settings) *walk {
	text := canon.NewWriter(doc)
	page := &Page{Doc: doc, Addresses: doc.Addresses(settings.Site), Text: &text.Text, writer: text, innermost: make([]*Block, len(doc.Nodes))}
	return &walk{
		detector: detector{vocabulary: markup.H1(), settings: settings, doc: doc, text: text},
		page:     page,
		open:     stack{page: page},
	}
}

// place tells the detector where the walk stands.
func (w *walk) place(s scope) place {
	return place{
		omitted: !s.isText(), inTitle: s.titleOf != nil, margin: s.margin,
		around: w.open.innermost(), afterStatement: w.open.prover.last != nil,
	}
}

func (w *walk) children(parent *dom.Node, s scope) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		w.open.position = n.Pos
		if n.IsElement() {
			before := w.text.Len()
			w.element(n, s)
			w.open.countSibling(n, w.text.Len() > before)
		} else {
			w.record(n, s.reading())
			if n.IsText() && s.isText() {
				w.text.Write(n.Data, s.titleOf != nil, s.verbatim)
			}
		}
		w.open.passed(n)
	}
}

func (w *walk) record(n *dom.Node, r canon.Reading) {
	w.text.Record(n, r)
	w.page.innermost[n.Pos] = w.open.top()
}

func (w *walk) element(n *dom.Node, outer scope) {
	if n.DataAtom == atom.Footer && outer.titleOf == nil {
		w.open.closeAtFooter(n)
	}
	sort := w.text.SortOf(n)
	s := w.enter(n, sort, outer)
	w.boundary(n, s)
	started := w.start(n, s)
	if started != nil {
		s.omitted, s.margin = canon.Kept, false
	}
	top := w.open.top()
	isTitle := top != nil && top.Head == n && s.titleOf == nil
	if isTitle {
		s.titleOf = top
	}
	w.record(n, s.reading())
	if n.ID != "" {
		w.noteID(n, s)
	}

	w.content(n, sort, s)

	w.open.position = n.End
	if isTitle {
		top.titled, top.body = true, w.text.Len()
	}
	if started != nil && started.rank == 0 {
		w.end(started, s)
	} else if !n.IsInline() {
		w.open.leave(n)
	}
	w.boundary(n, s)
}

func (w *walk) boundary(n *dom.Node, s scope) {
	if s.isText() && !n.IsInline() {
		w.text.Boundary()
	}
}

// start opens the block that starts with n, if there is one, and ends the headings that n succeeds.
func (w *walk) start(n *dom.Node, s scope) *Block {
	if top := w.open.top(); top != nil && top.Head == n {
		return nil // the title of the open block, and no block itself
	}
	if s.isText() && s.titleOf == nil {
		w.open.closeHeadings(reachRank(n))
	}
	plainInline := n.IsInline() && n.ID == "" && !n.Marked && w.settings.Blocks == nil
	if s.ignored || plainInline {
		return nil
	}
	b := w.detect(n, w.place(s))
	if b == nil || w.open.absorbs(b) {
		return nil
	}
	w.open.push(b)
	w.text.StartBlock(b.generated)
	return b
}

// end closes a block with its element, unless it goes on after that.
func (w *walk) end(b *Block, s scope) {
	w.open.closeDownTo(b.depth + 1)
	if top := w.open.at(b.depth); top != nil {
		s.titleOf = nil
		if last := w.reach(top, w.place(s)); last != nil {
			w.open.extend(b.depth, last)
			return
		}
	}
	w.open.closeDownTo(b.depth)
}

// content handles what is in an element, and what the element itself says.
func (w *walk) content(n *dom.Node, sort canon.Sort, s scope) {
	inner := func() { w.children(n, s) }
	readsLinks := s.isText() || s.cites
	switch {
	case n.Is(atom.Title, atom.Meta, atom.Base, atom.Template):
	case n.DataAtom == atom.Script:
		if s.isText() {
			w.text.Script(n)
		}
	case n.DataAtom == atom.A && readsLinks:
		w.link(n, s)
	case !s.isText():
		inner()
	default:
		reading := s.reading()
		reading.Formula = sort.Is(canon.Formula)
		w.text.Record(n, reading)
		w.text.Element(n, sort, inner)
	}
}

func (w *walk) link(n *dom.Node, s scope) {
	inner := func() { w.children(n, s) }
	href, ok := n.Lookup("href")
	if !ok {
		inner()
		return
	}
	target := w.page.Addresses.Resolve(strings.TrimSpace(href))
	if target.Path != "" {
		w.page.Links = append(w.page.Links, Link{target, n})
	}
	if !s.isText() {
		inner()
		return
	}
	if proof := s.titleOf; proof.Is(markup.Proof) && !target.External && target.ID != proof.ID && proof.proves == "" {
		if proof.Remote = target.Path != w.doc.Path; !proof.Remote {
			proof.proves = target.ID
		}
	}
	w.text.Link(n, target.External, inner)
}
