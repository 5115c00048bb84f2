package outline

import (
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A prover knows which statement a proof or a step is about, going by its place. It is
// told of each block as that opens and closes.
type prover struct {
	last *Block // the statement that a proof here would prove
}

func (p *prover) open(b *Block) {
	b.Statement = p.statementFor(b)
	b.lastBefore = p.last
	if b.IsSection() || b.Kind == markup.Proof {
		p.last = nil
	}
}

func (p *prover) close(b *Block) {
	switch {
	case b.IsStatement():
		p.last = b
	case b.IsSection():
		p.last = nil
	default:
		p.last = b.lastBefore
	}
	if b.Kind == markup.Proof && b.Statement != nil {
		b.Statement.proved = true
	}
}

func (p *prover) statementFor(b *Block) *Block {
	if b.IsStatement() || b.IsSection() {
		return nil
	}
	around := b.Around.OutsideSections()
	last := p.last
	if around != nil {
		followsClaim := b.Kind == markup.Proof && last != nil && last.Node.Pos >= around.Node.Pos
		switch {
		case followsClaim:
		case around.IsStatement():
			return around
		default:
			return around.Statement
		}
	}
	if last.Is("remark") && awaitsProof(last.lastBefore) { // a remark between a theorem and its proof
		return last.lastBefore
	}
	return last
}

func awaitsProof(b *Block) bool { return b != nil && b.Kind != "remark" && !b.proved }
