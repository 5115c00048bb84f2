package depend

import (
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// Digest covers the hashes of a thing and of all that is behind it. It covers no key and no
// name, so a renumbering or a move leaves it alone.
func (g *Graph) Digest(t *Thing) string {
	d := &g.digests
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.nodes == nil {
		d.nodes = map[*Thing]*node{}
	}
	return blocks.Digest(t.Hash + d.visit(g, t).digest)
}

// digests holds one digest for each cycle of citations, or thing outside any, made from its
// members' hashes and the digests of what is behind them. Tarjan's algorithm meets the cycles in
// just that order, so all digests together cost one pass over the graph.
type digests struct {
	mu    sync.Mutex
	nodes map[*Thing]*node
	stack []*node
}

type node struct {
	hash       string
	order, low int
	behind     []*node
	digest     string // "" while the node is on the stack
}

func (d *digests) visit(g *Graph, t *Thing) *node {
	if n := d.nodes[t]; n != nil {
		return n
	}
	n := &node{hash: t.Hash, order: len(d.nodes), low: len(d.nodes)}
	d.nodes[t] = n
	height := len(d.stack)
	d.stack = append(d.stack, n)
	for _, behind := range g.Behind(t) {
		next := d.visit(g, behind)
		n.behind = append(n.behind, next)
		if next.digest == "" {
			n.low = min(n.low, next.low)
		}
	}
	if n.low == n.order {
		digestCycle(d.stack[height:])
		d.stack = d.stack[:height]
	}
	return n
}

// digestCycle gives the members of a cycle their digest.
func digestCycle(cycle []*node) {
	var parts []string
	for _, member := range cycle {
		parts = append(parts, member.hash)
		for _, next := range member.behind {
			if next.digest != "" {
				parts = append(parts, ">"+next.digest)
			}
		}
	}
	slices.Sort(parts)
	digest := blocks.Digest(strings.Join(slices.Compact(parts), ""))
	for _, member := range cycle {
		member.digest, member.behind = digest, nil
	}
}
