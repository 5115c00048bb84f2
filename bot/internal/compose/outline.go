package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

const longestTitle = 60

// addOutline lists the statements and steps of the block's page, so that the model can link them, and
// the pages around it, so that it knows what it may ask for.
func (g *gatherer) addOutline() {
	var out strings.Builder
	room := g.m.share(2*outlineBytes) * 2 / 5
	page := g.pages.Page(g.here())
	if page != nil {
		listed := slices.DeleteFunc(slices.Clone(page.Blocks), func(b *blocks.Block) bool {
			return b != g.block && (b.Anchor == "" || b.IsSection() || b.Kind == blocks.Proof || g.isWithheld(page, b))
		})
		fmt.Fprintf(&out, "On the block's page, %s:\n", g.cfg.Site.URL+page.Href())
		out.WriteString(linesAround(listed, slices.Index(listed, g.block), room, func(b *blocks.Block) string {
			return strings.TrimPrefix(b.Link(), page.Href()) + " " + phrase.Line(b.Title, longestTitle)
		}))
	}
	pages := g.companions
	which := "The pages that belong with the statement"
	if pages == nil {
		pages = g.pages.ReadingOrder()
		which = "The site's pages"
	}
	fmt.Fprintf(&out, "%s, under %s:\n", which, g.cfg.Site.URL)
	out.WriteString(linesAround(pages, slices.Index(pages, page), room, func(p *blocks.Page) string {
		return p.Path + " " + phrase.Line(p.Title, longestTitle)
	}))
	g.m.add(part{rank: background, name: "outline", why: "it shows what else there is", text: out.String()}, g.m.room)
}

// linesAround returns a line for as many items around one as fit in room.
func linesAround[T any](items []T, at, room int, line func(T) string) string {
	var text strings.Builder
	offset := 0
	for i, item := range items {
		if i == at {
			offset = text.Len()
		}
		text.WriteString(line(item) + "\n")
	}
	lines := strings.SplitAfter(window(text.String(), offset, room), "\n")
	for i, l := range lines {
		if strings.Contains(l, gap) { // Half a line would be a wrong address.
			lines[i] = gap + "\n"
		}
	}
	return strings.Join(lines, "")
}
