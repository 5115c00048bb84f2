package impact

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

const (
	adviceBudget   = 120_000 // bytes in one prompt at most, of which the edits get half
	longestExcerpt = 8_000   // bytes of one block
	adviceReach    = 12      // blocks on each side of an edit
)

// A subject is one edit on which advice is asked.
type subject struct {
	adviceExcerpt
	at *blocks.Block // today's block that it is in, or that stands nearest to where it was; may be nil
}

func subjectOf(e pin.Edit) subject {
	s := subject{adviceExcerpt{Key: e.Key, Role: "changed", Before: e.Before, After: e.After}, e.Block}
	if e.Gone {
		s.Role = "removed"
	}
	if e.Block != nil {
		s.Page = e.Block.Page
	}
	return s
}

// subjects has what went or changed first, since that can leave something behind, and what is new seldom does.
func (c *comparison) subjects(edits []Edit) (list []subject) {
	var last *blocks.Block
	for _, p := range c.pairings {
		if p.block != nil {
			last = p.block
		} else {
			list = append(list, subject{adviceExcerpt{Key: p.old.Key, Role: "removed", Page: p.old.Page, Before: c.then.BlockVersion(p.old).Text}, last})
		}
	}
	for _, e := range edits {
		if !e.Gone || e.Kind != depend.Statement && e.Kind != depend.Term {
			list = append(list, subjectOf(e.Found.Edit))
		}
	}
	for _, b := range c.added {
		list = append(list, subject{adviceExcerpt{Key: b.Key, Role: "added", Page: b.Page, After: c.now.BlockVersion(b).Text}, b})
	}
	return list
}

// An adviceRequest is all that the model sees: the author's pages, and no note or thread.
type adviceRequest struct {
	Edits  []adviceExcerpt `json:"edits"`
	Blocks []adviceExcerpt `json:"blocks"`

	site         *pin.Site
	shown        map[string]*blocks.Block // today's blocks among them, by key
	size, budget int
	unread       int
}

type adviceExcerpt struct {
	Key    string `json:"key"`
	Role   string `json:"role"`
	Page   string `json:"page"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Text   string `json:"text,omitempty"`
}

// add puts an excerpt into a list if it fits within a limit, and reports whether it did.
func (r *adviceRequest) add(list *[]adviceExcerpt, e adviceExcerpt, limit int) bool {
	longest := min(longestExcerpt, r.budget/6)
	e.Before = shortened(e.Before, longest)
	e.After = shortened(e.After, longest)
	e.Text = shortened(e.Text, longest)
	const indentation = 40
	size := len(asPrompt(e)) + indentation
	if r.size+size > limit {
		return false
	}
	*list = append(*list, e)
	r.size += size
	return true
}

// newAdviceRequest fills a budget with the edits, and then with what is nearest to them.
func newAdviceRequest(now *pin.Site, subjects []subject, dependants []*blocks.Block, budget int) *adviceRequest {
	r := &adviceRequest{site: now, shown: map[string]*blocks.Block{}, Blocks: []adviceExcerpt{}, budget: budget}
	var around [adviceReach][]*blocks.Block // by distance
	var cited []*blocks.Block
	for _, s := range subjects {
		if !r.add(&r.Edits, s.adviceExcerpt, budget/2) {
			r.unread++
			continue
		}
		if s.at == nil {
			continue
		}
		if s.Key == s.at.Key && s.Role != "removed" {
			r.shown[s.Key] = s.at
			cited = append(cited, now.Cited(s.at)...)
		}
		around[0] = append(around[0], s.at)
		eachNeighbour(now.Page(s.at.Page), s.at, func(distance int, n *blocks.Block) { around[distance] = append(around[distance], n) })
	}
	// Dependants and neighbours take turns, so that a crowd of the one leaves room for the other.
	for _, neighbours := range around {
		const share = 16
		turn := min(len(dependants), share)
		r.show("dependant", dependants[:turn])
		r.show("neighbour", neighbours)
		dependants = dependants[turn:]
	}
	r.show("cited", cited)
	r.show("dependant", dependants)
	return r
}

func (r *adviceRequest) show(role string, list []*blocks.Block) {
	for _, b := range list {
		if r.shown[b.Key] == nil && r.add(&r.Blocks, adviceExcerpt{Key: b.Key, Role: role, Page: b.Page, Text: r.site.BlockVersion(b).Text}, r.budget) {
			r.shown[b.Key] = b
		}
	}
}

// eachNeighbour visits the blocks around b, with 0 as the distance of those next to it. The
// section before it counts as next to it too, since that is where notation is set up.
func eachNeighbour(page *blocks.Page, b *blocks.Block, visit func(distance int, n *blocks.Block)) {
	for _, n := range slices.Backward(page.Blocks[:b.Position]) {
		if n.IsSection() {
			visit(0, n)
			break
		}
	}
	for distance := range adviceReach {
		for _, i := range [...]int{b.Position + 1 + distance, b.Position - 1 - distance} {
			if 0 <= i && i < len(page.Blocks) {
				visit(distance, page.Blocks[i])
			}
		}
	}
}

// asPrompt writes a request as JSON, in which no page's text can pass for ours. It spells
// "@" as an escape, since claude would take @path for a file to attach.
func asPrompt(request any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", " ")
	_ = enc.Encode(request) // it holds only strings
	return strings.ReplaceAll(out.String(), "@", `\u0040`)
}
