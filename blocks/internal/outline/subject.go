package outline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A page or a section may be about one statement, and then its heading is that statement's too.

// weighHeading takes a heading for the page's own, if that is the best so far. They come in order.
func (p *Page) weighHeading(n *dom.Node) {
	switch {
	case p.Heading == nil:
		p.Heading = n
	case p.siteName == nil && p.namesSite(p.Heading, n):
		p.siteName, p.Heading = p.Heading, n
	case n.Rank() < p.Heading.Rank():
		p.Heading = n
	}
}

// namesSite reports whether a heading is the banner that a theme puts above each page's own:
// it is a link to a front page, or stands outside the main text, which has a heading as high.
func (p *Page) namesSite(heading, next *dom.Node) bool {
	if heading.Rank() != 1 {
		return false
	}
	if link := heading.FirstShown(); link != nil && link.DataAtom == atom.A && link.NextShown() == nil {
		to := p.Addresses.Resolve(link.Get("href"))
		folder, file := path.Split(to.Path)
		if file == "index.html" && to.Path != p.Path && strings.HasPrefix(p.Path, folder) {
			return true
		}
	}
	return next.Rank() == 1 && heading.Closest(isMargin) != nil && next.Closest(isMainText) != nil
}

// findPageStatement makes a statement of a page that has a title, a claim, and then a heading "Proof".
func (p *Page) findPageStatement() {
	at := slices.IndexFunc(p.Blocks, func(b *Block) bool { return !b.IsSection() })
	if at < 0 || p.Heading == nil || !p.isBareProofHeading(p.Blocks[at]) {
		return
	}
	page, proof := p.Blocks[0], p.Blocks[at]
	title := p.Blocks[1]
	between := p.Blocks[1:at]
	switch {
	case title.Head == p.Heading && title != proof && proof.Node.Pos < title.End && (p.Heading.Rank() == 1 || len(page.Inner) == 1):
		between = between[1:]
	case p.Heading.Closest(isMargin) != nil && page.Node.Holds(p.Heading) && p.Heading.End <= title.Node.Pos:
		title = nil // A title in the page's header has started no section.
	default:
		return
	}
	// Only lists of links may have a heading of their own between the two.
	if slices.ContainsFunc(between, func(b *Block) bool { return p.ListAt(b.Node) == nil }) || !p.claimsBetween(p.Heading.End, proof.Node.Pos) {
		return
	}
	// The proof must not lie within one of them.
	if around := proof.Around; around != title && (title != nil || around != page) {
		return
	}
	if title == nil {
		title = p.sectionUnderHeading()
	}
	for _, b := range between {
		b.End = min(b.End, p.ListAt(b.Node).End)
	}
	// What comes from the proof on is no part of the statement.
	first := slices.Index(title.Inner, proof)
	around := title.Around
	around.Inner = slices.Insert(around.Inner, slices.Index(around.Inner, title)+1, title.Inner[first:]...)
	for _, b := range title.Inner[first:] {
		b.Around = around
		if b.Kind == markup.Proof && b.Statement == nil {
			b.Statement = title
		}
	}
	title.Kind = markup.Statement
	title.Inner = title.Inner[:first]
	title.End = proof.Node.Pos
	// It starts with its heading's wrapper, so that the claim is among the elements that follow its own.
	for outer := title.Node.Parent; outer.End <= title.End && !p.saysBetween(outer.Pos, title.Node.Pos); outer = outer.Parent {
		title.Node = outer
	}
}

// isBareProofHeading reports whether b is a proof under a heading that names no statement.
func (p *Page) isBareProofHeading(b *Block) bool {
	return b.Kind == markup.Proof && b.Head != nil && b.Head.Rank() > 0 && markup.NameIn(p.opening(b.Head)) == ""
}

// sectionUnderHeading adds a section that runs from the page's heading to its end.
func (p *Page) sectionUnderHeading() *Block {
	page := p.Blocks[0]
	section := &Block{Kind: markup.Section, Node: p.Heading, Head: p.Heading, End: page.End, Around: page, Inner: page.Inner, sign: bySection}
	for _, b := range section.Inner {
		b.Around = section
	}
	page.Inner = []*Block{section}
	p.Blocks = slices.Insert(p.Blocks, 1, section)
	for i, b := range p.Blocks {
		b.Index = i
	}
	return section
}

// subjectOf returns the statement that a heading "Proof" proves, though other sections stand between the two, or nil.
func (p *Page) subjectOf(proof *Block) *Block {
	sole := proof.Around.soleStatement()
	if sole == nil || sole.Index > proof.Index || sole.proved || sole.Head == nil || !p.isBareProofHeading(proof) || sole.Head.Rank() != proof.Head.Rank() {
		return nil
	}
	return sole
}

// claimsBetween reports whether there is text from one position up to another, beside the lists of links.
func (p *Page) claimsBetween(from, to int) bool {
	for pos := from; pos < to; pos++ {
		if p.saysBetween(pos, pos+1) && p.ListAt(&p.Nodes[pos]) == nil {
			return true
		}
	}
	return false
}

// label matches a name such as def:generation, placid_scheme or Q1-L2-L3.
var label = regexp.MustCompile(`^(\pL+:[\pL\d_:.-]+|\pL[\pL\d]*(_[\pL\d]+)+|\p{Lu}\pL?\d+[a-z]?([-.]\pL{0,2}\d+[a-z]?)*)$`)

// labelsOf returns what the site itself calls a statement: the label that a generator kept from the
// source, and those in the heading of a section that states nothing else.
func (p *Page) labelsOf(b *Block) (labels []string) {
	if !b.IsStatement() {
		return nil
	}
	own := cmp.Or(b.Node.Get("data-label"), b.Node.Get("label"))
	if title := b.Node.Get("title"); strings.HasPrefix(title, "«") {
		own = strings.Trim(title, "«»")
	}
	if own != "" {
		labels = append(labels, own)
	}
	switch {
	case b.Head != nil && b.Head == p.Heading:
		labels = append(labels, p.labelsIn(b.Head)...)
	case b.Around.IsSection() && b.Around.Head != nil && b.Around.soleStatement() == b:
		labels = append(labels, p.labelsIn(b.Around.Head)...)
	}
	return slices.Compact(labels)
}

// soleStatement returns the one statement directly in b, remarks and examples after it aside, or nil.
func (b *Block) soleStatement() (sole *Block) {
	for _, inner := range b.Inner {
		switch {
		case !inner.IsStatement(), sole != nil && (inner.Kind == "remark" || inner.Kind == "example"):
		case sole != nil:
			return nil
		default:
			sole = inner
		}
	}
	return sole
}

// labelsIn returns the labels that a heading starts with, or sets as code.
func (p *Page) labelsIn(heading *dom.Node) (labels []string) {
	first, rest, _ := strings.Cut(p.opening(heading), " ")
	setOff := strings.HasSuffix(first, ":") || markup.SetsOff(rest)
	first = strings.TrimSuffix(first, ":")
	if setOff && label.MatchString(first) {
		labels = append(labels, first)
	}
	for pos := heading.Pos; pos < heading.End; pos++ {
		if n := &p.Nodes[pos]; n.DataAtom == atom.Code && label.MatchString(p.opening(n)) {
			labels = append(labels, p.opening(n))
		}
	}
	return labels
}
