package blocks

import (
	"slices"
	"strings"
	"sync"
)

// RestsOn returns the blocks that b depends on directly: those it cites, and the statement
// of a proof or a step. Dependence is the closure of this relation. A statement does not
// rest on its proof, so it passes through statements and not through their proofs.
func (x *Index) RestsOn(b *Block) []*Block {
	var list []*Block
	if s := x.byKey[b.Statement]; s != nil && !slices.Contains(b.Cites, b.Statement) {
		list = append(list, s)
	}
	for _, key := range b.Cites {
		if cited := x.byKey[key]; cited != nil {
			list = append(list, cited)
		}
	}
	return list
}

// Digest covers the hashes of b and of all that b depends on. It does not cover their
// keys, so a renumbering leaves it alone. Notes store it: the rule is a stored format.
func (x *Index) Digest(b *Block) string {
	d := &x.digests
	d.Lock()
	defer d.Unlock()
	if d.nodes == nil {
		d.nodes = map[*Block]*digestNode{}
	}
	return h1([]byte(b.Hash + d.visit(x, b).digest))
}

// digests holds one digest for each cycle of citations, or block outside any, made from
// its members' hashes and the digests of what they cite. Tarjan's algorithm meets the
// cycles in just that order, so all digests together cost one pass over the citations.
type digests struct {
	sync.Mutex
	nodes map[*Block]*digestNode
	stack []*digestNode
}

type digestNode struct {
	block      *Block
	order, low int
	restsOn    []*digestNode
	digest     string // "" while the node is on the stack
}

func (d *digests) visit(x *Index, b *Block) *digestNode {
	if n := d.nodes[b]; n != nil {
		return n
	}
	n := &digestNode{block: b, order: len(d.nodes), low: len(d.nodes)}
	d.nodes[b] = n
	height := len(d.stack)
	d.stack = append(d.stack, n)
	for _, cited := range x.RestsOn(b) {
		next := d.visit(x, cited)
		if n.restsOn = append(n.restsOn, next); next.digest == "" {
			n.low = min(n.low, next.low)
		}
	}
	if n.low < n.order {
		return n
	}
	cycle := d.stack[height:]
	d.stack = d.stack[:height]
	var parts []string
	for _, member := range cycle {
		parts = append(parts, member.block.Hash)
		for _, next := range member.restsOn {
			if next.digest != "" {
				parts = append(parts, ">"+next.digest)
			}
		}
	}
	slices.Sort(parts)
	digest := h1([]byte(strings.Join(slices.Compact(parts), "")))
	for _, member := range cycle {
		member.digest, member.restsOn = digest, nil
	}
	return n
}
