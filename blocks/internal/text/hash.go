package text

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Version names this reading, and starts each hash. It must change whenever a change to the
// outline, the writer or the canonical text gives another hash to a block of some real page.
const Version = "h2"

// Hash returns the version and 12 hex digits of the SHA-256 of a text.
func Hash(text []byte) string { return Version + ":" + shortSum(text) }

func shortSum(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:6])
}

// A Canon is the canonical text of a whole page. Blocks nest, so it is made once for all their hashes.
type Canon struct {
	text    []byte
	cuts    []int // the places in the Markdown at which a stretch may start or end, in order
	offsets []int // the same in text
	joined  []byte
}

// NewCanon prepares for the hashes of stretches that start and end at some of the cuts.
func NewCanon(t *Text, cuts []int) *Canon {
	cuts = append(cuts, 0, len(t.Markdown))
	slices.Sort(cuts)
	c := &Canon{text: make([]byte, 0, len(t.Markdown)), cuts: slices.Compact(cuts), offsets: make([]int, 1, len(cuts))}
	for i, end := range c.cuts[1:] {
		c.text = AppendCanonical(c.text, t.Markdown, Span{c.cuts[i], end}, t.Volatile)
		c.offsets = append(c.offsets, len(c.text))
	}
	return c
}

// Of returns the canonical text of some stretches, taken as one. It holds until the next call.
func (c *Canon) Of(spans ...Span) []byte {
	if len(spans) == 1 {
		return c.slice(spans[0])
	}
	c.joined = c.joined[:0]
	for _, s := range spans {
		c.joined = append(c.joined, c.slice(s)...)
	}
	return c.joined
}

func (c *Canon) slice(s Span) []byte {
	start, _ := slices.BinarySearch(c.cuts, s.Start)
	end, _ := slices.BinarySearch(c.cuts, s.End)
	return c.text[c.offsets[start]:c.offsets[end]]
}
