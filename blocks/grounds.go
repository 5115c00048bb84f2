package blocks

import (
	"slices"
	"strings"
)

// A Ground is something that a block rested on: a cited block, or a use. Digests say that one has
// changed, and grounds say which. Kept files store them, so their JSON is a stored format.
type Ground struct {
	Use
	Digest string `json:"digest"`
	From   int    `json:"from"` // the ground that cites or uses it, by position; -1 is the block itself
	Text   string `json:"text,omitempty"`
}

// Each note stores its grounds, so they are bounded.
const (
	mostGrounds = 48
	groundTexts = 8 << 10 // bytes, after which only what the block itself cites or uses keeps its text
)

// Grounds returns what a block rests on, the nearest first. The far ones have no text, and the farthest are left out.
func (x *Index) Grounds(b *Block) (list []Ground) {
	seen := map[string]bool{}
	add := func(from int, uses []Use) {
		for _, u := range uses {
			g := Ground{Use: u, Digest: x.UseDigest(u), From: from}
			g.Href = "" // only that of today's is ever shown
			hasRoom := from < 0 || len(list) < mostGrounds
			if identity := u.pinName() + g.Digest; hasRoom && !seen[identity] {
				seen[identity], list = true, append(list, g)
			}
		}
	}
	add(-1, append(x.citations(b, hashOf), x.Uses(b)...))
	for i := 0; i < len(list) && len(list) < mostGrounds; i++ {
		if list[i].Kind == Citation {
			cited := x.Block(list[i].Key)
			add(i, append(x.citations(cited, hashOf), x.Notation(cited)...))
		}
	}
	size := 0
	for i := range list {
		if g := &list[i]; size < groundTexts || g.From < 0 || g.text != "" {
			g.Text = x.UseText(g.Use)
			size += len(g.Text)
		}
	}
	return list
}

// Restrict returns the ground without its title and text, unless the digest that vouches for them is public.
func (g Ground) Restrict(public func(hash string) bool) Ground {
	if hash, _, _ := strings.Cut(g.Digest, " "); !public(hash) {
		g.Title, g.Text = pinned(g.pinName(), "").Title, ""
	}
	return g
}

func hashOf(b *Block) string { return b.Hash }

// Changes returns those of a block's earlier grounds that have really changed, and not those
// that only lead to one. The block itself must be as it was.
func (x *Index) Changes(b *Block, then []Ground) (changes []Change) {
	type way struct {
		to     *Block
		titles []string
	}
	behind := map[int][]Use{}
	for _, g := range then {
		g.digest, g.text = g.Digest, g.Text
		behind[g.From] = append(behind[g.From], g.Use)
	}
	ways := map[int]way{-1: {to: b}}
	for i := -1; i < len(then); i++ {
		if i >= 0 {
			before, reached := ways[then[i].From]
			if !reached || then[i].Kind != Citation {
				continue
			}
			cited := x.RestsOn(before.to)
			at := slices.IndexFunc(cited, func(c *Block) bool { return c.Hash == then[i].Digest })
			if at < 0 {
				continue
			}
			ways[i] = way{cited[at], append(slices.Clip(before.titles), cited[at].Name)}
		}
		for _, c := range x.changesOf(ways[i].to, behind[i], hashOf) {
			c.Via = ways[i].titles
			changes = append(changes, c)
		}
	}
	return changes
}
