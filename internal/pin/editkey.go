package pin

import "github.com/cwlin4916/collaborative-generation/internal/depend"

// EditKey returns the Key that an edit of a thing would have.
func EditKey(g *depend.Graph, t *depend.Thing) string {
	if holder := g.Block(t.Key); t.Kind == depend.Equation && (holder == nil || holder.IsSection()) {
		return t.Page + "#" + t.Label
	}
	return keyOf(Version{Key: t.Key, Label: t.Label, Hash: t.Hash})
}
