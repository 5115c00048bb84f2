package delta

import (
	"regexp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// match pairs old blocks with new ones. Where two would become one, a text that stayed comes first.
func (d *Delta) match() {
	successors := parallel.Map(d.olds, func(old *blocks.Block) *blocks.Block { return d.now.Successor(d.then, old) })
	var edited []Pair
	for i, old := range d.olds {
		switch b := successors[i]; {
		case b == nil, !d.differs[b.Page]:
		case b.Hash == old.Hash:
			d.pair(old, b)
		default:
			edited = append(edited, Pair{old, b})
		}
	}
	for _, p := range edited {
		d.pair(p.Then, p.Now)
	}
}

func (d *Delta) pair(old, b *blocks.Block) {
	if d.toOld[b] == nil {
		d.toNow[old], d.toOld[b] = b, old
	}
}

// counter matches the numbers in an id, such as those of S2.Thmtheorem3 or sec-rings-4-2.
var counter = regexp.MustCompile(`(?:[-._:]?[0-9]+)+`)

// isMove tells a renamed id or another page from a counter that shifted.
func isMove(old, b *blocks.Block) bool {
	renamed := func(was, is string) bool {
		return was != is && counter.ReplaceAllString(was, "") != counter.ReplaceAllString(is, "")
	}
	return old.Page != b.Page || renamed(old.Key, b.Key) || b.Kind != blocks.Proof && renamed(old.ID, b.ID)
}
