package blocks

import (
	"iter"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A listed is a citation from a list of "uses". It counts for the proofs of a statement, which may be on other pages.
type listed struct {
	statement, target *Block
	inStatement       bool // the list is within the statement's own box
}

// A citer works out what the blocks of a site cite.
type citer struct{ *Index }

func findCitations(x *Index) {
	c := citer{x}
	lists := slices.Concat(parallel.Map(x.pages, c.citeOn)...)
	if len(lists) > 0 {
		c.citeFromProofs(lists)
	}
	parallel.All(x.pages, func(p *Page) {
		for _, b := range p.Blocks {
			slices.Sort(b.Cites)
			b.Cites = slices.Compact(b.Cites)
		}
	})
}

// citeOn notes the citations of one page's blocks, and returns those of its statements' lists.
func (c citer) citeOn(p *Page) (lists []listed) {
	for _, b := range p.Blocks {
		b.Cites = nil
	}
	cite := func(from int, target *Block) {
		for i := range p.citing(from, target, target.Page == p.Path) {
			c.addCitation(p.Blocks[i], target)
		}
	}
	for _, l := range p.Links {
		if l.List == Backlinks || l.Block < 0 && l.List != UsesList {
			continue
		}
		target := c.linked(p, l)
		if target == nil {
			continue
		}
		if statement := c.ownerOfList(p, l); statement != nil {
			lists = append(lists, listed{statement, target, statement.Position == l.Block})
		} else if l.Block >= 0 {
			cite(l.Block, target)
		}
	}
	for _, b := range p.Blocks {
		for _, name := range b.StatedUses {
			if target := c.statedUse(b, name); target != nil {
				cite(b.Position, target)
			}
		}
	}
	return lists
}

// addCitation notes that b cites a block's home, unless that is b itself or a part of b's own proof.
func (c citer) addCitation(b, target *Block) {
	home := c.Home(target)
	if statement := c.Block(home.Statement); home != c.Home(b) && (statement == nil || c.Home(statement) != c.Home(b)) {
		b.Cites = append(b.Cites, home.Key)
	}
}

// ownerOfList returns the statement whose list of "uses" a link is in, or nil. A list in a proof
// or a step has no owner, since its links count as any others there do.
func (c citer) ownerOfList(p *Page, l Hyperlink) *Block {
	switch {
	case l.List != UsesList:
		return nil
	case l.Block >= 0 && p.Blocks[l.Block].IsStatement():
		return p.Blocks[l.Block]
	case l.Block >= 0 && !p.Blocks[l.Block].IsSection():
		return nil
	case c.main[p] != nil:
		return c.main[p]
	}
	// The list follows its statement, or else opens that statement's section.
	next, _ := slices.BinarySearchFunc(p.Blocks, l.Span.Start, func(b *Block, at int) int { return b.Span.Start - at })
	for i := next - 1; i >= 0; i-- {
		b := p.Blocks[i]
		if b.IsStatement() && b.Parent < 0 {
			return b
		}
		if b.IsSection() && i != l.Block {
			break
		}
		if b.IsSection() && next < len(p.Blocks) && p.Blocks[next].IsStatement() && p.Blocks[next].Around == i {
			return p.Blocks[next]
		}
	}
	return nil
}

// citeFromProofs gives the citations of each statement's list to its proofs, or to the statement
// if it has none. The statement also keeps what its own box lists, where that is a definition or
// the proof has a list of its own: those are what it takes to state it.
func (c citer) citeFromProofs(lists []listed) {
	proofs := map[*Block][]*Block{}
	hasList := map[*Block]bool{}
	for _, p := range c.pages {
		for _, b := range p.Blocks {
			if statement := c.Block(b.Statement); b.Kind == Proof && statement != nil && b.SameAs == "" {
				proofs[c.Home(statement)] = append(proofs[c.Home(statement)], b)
			}
		}
		for _, l := range p.Links {
			if l.List == UsesList && l.Block >= 0 {
				hasList[p.Blocks[l.Block]] = true
			}
		}
	}
	for _, l := range lists {
		home := c.Home(l.statement)
		from := proofs[home]
		proofHasList := slices.ContainsFunc(from, func(proof *Block) bool { return hasList[proof] })
		if len(from) == 0 || l.inStatement && (proofHasList || settingKinds[l.target.Kind]) {
			from = []*Block{l.statement, home}
		}
		for _, b := range from {
			c.addCitation(b, l.target)
		}
	}
	for _, list := range proofs {
		for _, proof := range list {
			for _, b := range c.copies[proof] {
				b.Cites = append(b.Cites, proof.Cites...)
			}
		}
	}
}

// citing yields the blocks for which a link counts: each whose text it is in, from the
// innermost on, unless the target is its own. A statement's text leaves out its proof.
func (p *Page) citing(from int, target *Block, samePage bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		inProof := false
		inTarget := samePage && !target.IsStatement() && p.Holds(target, p.Blocks[from])
		aroundTarget := target.Parent // climbs in step with i
		for i := from; i >= 0; i = p.Blocks[i].Parent {
			b := p.Blocks[i]
			for samePage && aroundTarget > i {
				aroundTarget = p.Blocks[aroundTarget].Parent
			}
			related := b == target || i == aroundTarget || inTarget || target.Statement == b.Key
			own := samePage && related
			inOwnProof := inProof && b.IsStatement()
			if !own && !inOwnProof && !yield(i) {
				return
			}
			inProof = inProof || b.Kind == Proof
			inTarget = inTarget && b != target
		}
	}
}

// Holds reports whether inner is outer or lies within it.
func (p *Page) Holds(outer, inner *Block) bool {
	for inner != outer && inner.Parent >= 0 {
		inner = p.Blocks[inner.Parent]
	}
	return inner == outer
}
