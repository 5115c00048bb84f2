package blocks

import (
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
)

// A note stores a digest of all that its block reaches by citations. A block that comes to
// light changes what is reached, though nobody edited a word. So the index has two views of a
// site: today's, and that of the blocks which were known when the format h1 was fixed. A digest
// holds if it holds in either.

// A view is one of those two.
type view bool

const (
	today view = false
	inH1  view = true
)

func (v view) pick(positionToday, positionInH1 int) int {
	if v == inH1 {
		return positionInH1
	}
	return positionToday
}

// A standing is what a block is to the others on its page.
type standing struct {
	kind      string
	statement string
	parent    int
}

func (b *Block) standing(v view) standing {
	if v == inH1 && b.inH1 != nil {
		return *b.inH1
	}
	return standing{b.Kind, b.Statement, b.parent}
}

// citeInH1 notes what the blocks of a page rest on in h1, where that is not what they rest on today.
func (x *Index) citeInH1(p *Page) {
	cites, _ := x.citesOf(p, inH1)
	for i, b := range p.Blocks {
		b.restedOn = nil
		// A block goes on citing what it did, though the link or its target now lies in a block that has come to light.
		if !slices.Equal(b.Cites, cites[i]) {
			b.Cites = slices.Compact(slices.Sorted(slices.Values(append(b.Cites, cites[i]...))))
		}
		if then := groundKeys(b.standing(inH1).statement, cites[i]); !b.isNew && !slices.Equal(then, groundKeys(b.Statement, b.Cites)) {
			b.restedOn = append([]string{}, then...)
		}
	}
}

func (x *Index) restsOnInH1(b *Block) []*Block {
	if b.restedOn == nil {
		return x.RestsOn(b)
	}
	return x.blocksWith(b.restedOn)
}

// GroundDigests returns the digests of the blocks that b rests on directly, in both views.
func (x *Index) GroundDigests(b *Block) map[string]bool {
	digests := map[string]bool{}
	for _, cited := range x.RestsOn(b) {
		digests[x.Digest(cited)] = true
	}
	if x.digestsInH1 != nil {
		for _, cited := range x.restsOnInH1(b) {
			digests[x.digestsInH1.Of(cited)] = true
		}
	}
	return digests
}

// prepareH1 makes the digests of h1, unless they are today's.
func (x *Index) prepareH1() {
	for b := range x.All() {
		if b.restedOn != nil {
			x.digestsInH1 = depend.NewDigests(func(b *Block) string { return b.Hash }, x.restsOnInH1)
			return
		}
	}
}

// aliasFormerKeys leads the key that a block had from a figure in it to the block, as an alias of the author's would.
func (x *Index) aliasFormerKeys() {
	aliases := map[string]string{}
	for b := range x.All() {
		if b.former != "" && x.Block(b.former) == nil {
			aliases[b.former] = b.Key
		}
	}
	if len(aliases) > 0 {
		maps.Copy(aliases, x.aliases)
		x.aliases = aliases
	}
}
