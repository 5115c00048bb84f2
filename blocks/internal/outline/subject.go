package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A page or a section may be about one statement, and then its heading is that statement's too.

// findPageStatement makes a statement of a page that has a title, a claim, and then a heading "Proof".
func (p *Page) findPageStatement() {
	at := slices.IndexFunc(p.Blocks, func(b *Block) bool { return !b.IsSection() })
	if at < 2 {
		return
	}
	title, proof := p.Blocks[1], p.Blocks[at]
	isProof := proof.Kind == markup.Proof && proof.Head != nil && proof.Head.Rank() > 1 && markup.NameIn(p.opening(proof.Head)) == ""
	if !isProof || title.Head != p.Heading || title.Head.Rank() != 1 || proof.Node.Pos >= title.End {
		return
	}
	// Only lists of links may have a heading of their own between the two.
	between := p.Blocks[2:at]
	if slices.ContainsFunc(between, func(b *Block) bool { return p.ListAt(b.Node) == nil }) || !p.claimsBetween(title.Head.End, proof.Node.Pos) {
		return
	}
	for _, b := range between {
		b.End = min(b.End, p.ListAt(b.Node).End)
	}
	// What comes from the proof on is no part of the statement.
	page, first := title.Around, slices.IndexFunc(title.Inner, func(b *Block) bool { return b.Node.Pos >= proof.Node.Pos })
	if first < 0 {
		return
	}
	page.Inner = slices.Insert(page.Inner, 1, title.Inner[first:]...)
	for _, b := range title.Inner[first:] {
		b.Around = page
		if b.Kind == markup.Proof && b.Statement == nil {
			b.Statement = title
		}
	}
	title.Kind, title.Inner, title.End = markup.Statement, title.Inner[:first], proof.Node.Pos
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
