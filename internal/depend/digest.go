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
	d.visit(g, t)
	return t.node.digest
}

// digests makes one digest for each cycle of citations, or thing outside any, from its members'
// hashes and the digests of what is behind them. Tarjan's algorithm meets the cycles in just that
// order, so all digests together cost one pass over the graph.
type digests struct {
	mu      sync.Mutex // It guards the node of each thing too.
	visited int
	stack   []*Thing
}

// A node is what the pass has found out about a thing.
type node struct {
	order, low    int // Both are 0 before it is visited.
	behind        []*Thing
	cycle, digest string // Both are "" while it is on the stack.
}

func (d *digests) visit(g *Graph, t *Thing) {
	n := &t.node
	if n.order != 0 {
		return
	}
	d.visited++
	n.order, n.low = d.visited, d.visited
	n.behind = g.Behind(t)
	height := len(d.stack)
	d.stack = append(d.stack, t)
	for _, next := range n.behind {
		d.visit(g, next)
		if next.node.cycle == "" {
			n.low = min(n.low, next.node.low)
		}
	}
	if n.low == n.order {
		digestCycle(d.stack[height:])
		d.stack = d.stack[:height]
	}
}

// digestCycle gives the members of a cycle their digests.
func digestCycle(cycle []*Thing) {
	var parts []string
	for _, member := range cycle {
		parts = append(parts, member.Hash)
		for _, next := range member.node.behind {
			if next.node.cycle != "" {
				parts = append(parts, ">"+next.node.cycle)
			}
		}
	}
	slices.Sort(parts)
	digest := blocks.Digest(strings.Join(slices.Compact(parts), ""))
	for _, member := range cycle {
		member.node.behind = nil
		member.node.cycle = digest
		member.node.digest = blocks.Digest(member.Hash + digest)
	}
}
