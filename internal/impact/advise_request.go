package impact

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

const (
	adviceBudget   = 120_000 // bytes in one prompt, of which the edits get at most half
	longestExcerpt = 8_000   // bytes of one block
	adviceReach    = 12      // blocks on each side of an edit
)

// An adviceRequest is all that the model sees: the author's pages, and no note or thread.
type adviceRequest struct {
	Edits  []adviceExcerpt `json:"edits"`
	Blocks []adviceExcerpt `json:"blocks"`

	shown  map[string]*blocks.Block // today's blocks among them, by key
	size   int
	unread int
}

type adviceExcerpt struct {
	Key    string `json:"key"`
	Role   string `json:"role"`
	Page   string `json:"page"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Text   string `json:"text,omitempty"`
}

func (e adviceExcerpt) size() int {
	const syntax = 100
	return syntax + len(e.Key) + len(e.Page) + len(e.Before) + len(e.After) + len(e.Text)
}

// adviceRequest fills the budget with the edits, and then with what is nearest to them.
func (c *comparison) adviceRequest() *adviceRequest {
	r := &adviceRequest{shown: map[string]*blocks.Block{}, Blocks: []adviceExcerpt{}}
	var around [adviceReach][]*blocks.Block // by distance
	var cited []*blocks.Block
	edit := func(role string, old, b *blocks.Block) {
		if r.size >= adviceBudget/2 {
			r.unread++
			return
		}
		var e adviceExcerpt
		if old != nil {
			e = adviceExcerpt{Key: old.Key, Page: old.Page, Before: shortened(c.then.says(old), longestExcerpt)}
		}
		if b == nil {
			eachNeighbour(c.then.Page(old.Page), old, func(distance int, n *blocks.Block) { around[distance] = append(around[distance], c.Now(n)) })
		} else {
			e.Key, e.Page, e.After = b.Key, b.Page, shortened(c.now.says(b), longestExcerpt)
			r.shown[b.Key], cited = b, append(cited, c.now.Cited(b)...)
			eachNeighbour(c.now.Page(b.Page), b, func(distance int, n *blocks.Block) { around[distance] = append(around[distance], n) })
		}
		e.Role = role
		r.Edits, r.size = append(r.Edits, e), r.size+e.size()
	}
	// What went or changed can leave something behind. What is new seldom does.
	for _, old := range c.Removed {
		edit("removed", old, nil)
	}
	for _, p := range c.Changed {
		edit("changed", p.Then, p.Now)
	}
	for _, b := range c.Added {
		edit("added", nil, b)
	}

	show := func(role string, list ...*blocks.Block) {
		for _, b := range list {
			if b != nil && r.shown[b.Key] == nil && r.size < adviceBudget {
				e := adviceExcerpt{Key: b.Key, Role: role, Page: b.Page, Text: shortened(c.now.says(b), longestExcerpt)}
				r.Blocks, r.size, r.shown[b.Key] = append(r.Blocks, e), r.size+e.size(), b
			}
		}
	}
	// Dependants and neighbours take turns, so that a crowd of the one leaves room for the other.
	dependants := c.Affected
	for _, neighbours := range around {
		const share = 16
		turn := min(len(dependants), share)
		for _, a := range dependants[:turn] {
			show("dependant", a.Block)
		}
		dependants = dependants[turn:]
		show("neighbour", neighbours...)
	}
	show("cited", cited...)
	for _, a := range dependants {
		show("dependant", a.Block)
	}
	return r
}

// eachNeighbour visits the blocks around b, with 0 as the distance of those next to it. The
// section before it counts as next to it too, since that is where notation is set up.
func eachNeighbour(page *blocks.Page, b *blocks.Block, visit func(distance int, n *blocks.Block)) {
	at := slices.Index(page.Blocks, b)
	for _, n := range slices.Backward(page.Blocks[:at]) {
		if n.Kind == blocks.Section {
			visit(0, n)
			break
		}
	}
	for distance := range adviceReach {
		for _, i := range [...]int{at + 1 + distance, at - 1 - distance} {
			if 0 <= i && i < len(page.Blocks) {
				visit(distance, page.Blocks[i])
			}
		}
	}
}

// prompt writes the request as JSON, in which no page's text can pass for ours. It spells
// "@" as an escape, since claude would take @path for a file to attach.
func (r *adviceRequest) prompt() string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", " ")
	_ = enc.Encode(r) // it holds only strings
	return strings.ReplaceAll(out.String(), "@", `\u0040`)
}
