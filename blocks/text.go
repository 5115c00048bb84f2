package blocks

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
)

// Reading is the version of the rule from a page to its text and hashes, with which each hash starts.
// Hashes of two readings cannot be compared.
const Reading = text.Version

// Digest returns the hash of a text, in the form that a block's has.
func Digest(s string) string { return text.Hash([]byte(s)) }

// A Span is a stretch of a page's Text, in bytes.
type Span = text.Span

// TextOf returns the text that a block's hash covers. That of a statement leaves out its proofs.
func (p *Page) TextOf(b *Block) string { return p.TextWithout(b, noBlock) }

// OwnText returns a block's text outside the blocks in it.
func (p *Page) OwnText(b *Block) string { return p.TextWithout(b, anyBlock) }

// Body is TextOf without the block's title.
func (p *Page) Body(b *Block) string { return p.join(withoutTitle(p.spans(b, noBlock), b)) }

// TextWithout is TextOf without some of the blocks in b. A nil b stands for the whole page.
func (p *Page) TextWithout(b *Block, leaveOut func(*Block) bool) string {
	return p.join(p.spans(b, leaveOut))
}

func noBlock(*Block) bool  { return false }
func anyBlock(*Block) bool { return true }

// bodyWithoutNumbering is Body without the stretches that no hash covers, such as the number in a link.
func (p *Page) bodyWithoutNumbering(b *Block) string {
	first, _ := slices.BinarySearchFunc(p.Volatile, b.Span.Start+1, func(v Span, at int) int { return v.End - at })
	end, _ := slices.BinarySearchFunc(p.Volatile, b.Span.End, func(v Span, at int) int { return v.Start - at })
	var left []Span
	for _, s := range withoutTitle(p.spans(b, noBlock), b) {
		left = append(left, s.Without(p.Volatile[first:max(first, end)])...)
	}
	return p.join(left)
}

// join returns some stretches as one text, in which a part that is left out leaves no more than one empty line.
func (p *Page) join(spans []Span) string {
	if len(spans) == 1 {
		return strings.TrimSpace(p.Text[spans[0].Start:spans[0].End])
	}
	var joined strings.Builder
	for _, s := range spans {
		joined.WriteString(strings.TrimRight(p.Text[s.Start:s.End], " \n"))
	}
	return strings.TrimSpace(joined.String())
}

func withoutTitle(spans []Span, b *Block) (left []Span) {
	for _, s := range spans {
		left = append(left, s.Without([]Span{b.TitleSpan})...)
	}
	return left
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
