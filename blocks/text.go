package blocks

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/canon"
)

// Reading is the version of the rule from a page to its text and hashes, with which each hash starts.
// Hashes of two readings cannot be compared.
const Reading = "h1"

// Digest returns the hash of a text, in the form that a block's has.
func Digest(text string) string { return canon.H1([]byte(text)) }

// A Span is a stretch of a page's Text, in bytes.
type Span = canon.Span

// HasText reports whether the page is from a scan. One that was read back from its published index has no text.
func (p *Page) HasText() bool { return p.Scanned }

// TextOf returns the text that a block's hash covers. That of a statement leaves out its proofs.
func (p *Page) TextOf(b *Block) string { return p.TextWithout(b, func(*Block) bool { return false }) }

// OwnText returns a block's text outside the blocks in it.
func (p *Page) OwnText(b *Block) string { return p.TextWithout(b, func(*Block) bool { return true }) }

// TextWithout is TextOf without some of the blocks in b. A nil b stands for the whole page.
func (p *Page) TextWithout(b *Block, leaveOut func(*Block) bool) string {
	var text strings.Builder
	for _, s := range p.spans(b, leaveOut) {
		text.WriteString(p.Text[s.Start:s.End])
	}
	return strings.TrimSpace(text.String())
}

// spans returns the stretches that make up TextWithout.
func (p *Page) spans(b *Block, leaveOut func(*Block) bool) []Span {
	whole := Span{End: len(p.Text)}
	if b != nil {
		whole = b.Span
	}
	var holes []Span
	for _, inner := range p.within(b) {
		ownProof := b != nil && b.IsStatement() && inner.Kind == Proof
		if ownProof || leaveOut(inner) {
			holes = append(holes, inner.Span)
		}
	}
	return whole.Without(holes)
}

// within returns the blocks in b, at any depth and in order. A nil b stands for the whole page.
func (p *Page) within(b *Block) []*Block {
	if b == nil {
		return p.Blocks
	}
	first := min(b.Position+1, len(p.Blocks))
	end := first
	for end < len(p.Blocks) && p.Blocks[end].Around >= b.Position {
		end++
	}
	return p.Blocks[first:end]
}

// A Stretch is some of a page's text that lies in one block, and in none inside that.
type Stretch struct {
	Key    string // "" outside all blocks
	Text   string
	SetOff []string // its words in bold or italics
}

// Stretches returns the whole of the page's text, in order.
func (p *Page) Stretches() (list []Stretch) {
	type keyed struct {
		Span
		key string
	}
	var spans []keyed
	all := func(*Block) bool { return true }
	for _, s := range p.spans(nil, all) {
		spans = append(spans, keyed{s, ""})
	}
	for _, b := range p.Blocks {
		for _, s := range p.spans(b, all) {
			spans = append(spans, keyed{s, b.Key})
		}
	}
	spans = slices.DeleteFunc(spans, keyed.IsEmpty)
	slices.SortFunc(spans, func(a, b keyed) int { return a.Start - b.Start })
	ahead := p.SetOff
	for _, span := range spans {
		s := Stretch{Key: span.key, Text: strings.TrimSpace(p.Text[span.Start:span.End])}
		for ; len(ahead) > 0 && ahead[0].Start < span.End; ahead = ahead[1:] {
			s.SetOff = append(s.SetOff, strings.TrimSpace(p.Text[ahead[0].Start:ahead[0].End]))
		}
		if s.Text != "" {
			list = append(list, s)
		}
	}
	return list
}
