package compose

import (
	"context"
	"fmt"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// addWanted looks up each entry of the model's `need`. Whatever an entry says, it is only ever
// compared with the keys, paths and words of the site's pages: no file is opened by it.
func (g *gatherer) addWanted(ctx context.Context, wanted []string) {
	const mostWanted, longest = 6, 200
	wanted = wanted[:min(len(wanted), mostWanted)]
	each := g.m.share(wantedBytes) / len(wanted)
	var report strings.Builder
	for _, words := range wanted {
		words = phrase.Line(words, longest)
		outcome := "nothing on the site's pages fits"
		if g.allow(each).addFor(ctx, words) {
			outcome = "what the pages have, solutions aside, is in the material"
		}
		fmt.Fprintf(&report, "%q: %s.\n", words, outcome)
	}
	g.m.add(part{rank: conversation, name: "looked-up", text: report.String()}, g.m.room)
}

// addFor reports whether it found anything.
func (a *allowance) addFor(ctx context.Context, words string) bool {
	const why = "the model asked for it"
	if page := a.pages.Page(words); page != nil {
		a.add(a.pageExcerpt("wanted-page", why, page), wantedBytes)
		return true
	}
	if b, err := a.pages.Lookup(words); err == nil {
		a.add(a.blockExcerpt(background, "wanted-block", why, b), wantedBytes)
		a.addProofsOf(b)
		return true
	}
	named := a.mentions(words)
	for _, m := range named {
		a.addMention("the model asked for", m)
		a.addProofsOf(m.Block)
	}
	found, _ := a.search(ctx, query{text: words}) // The search for the question has warned of a failure.
	a.addHits(why, found[0])
	return len(found[0])+len(named) > 0
}
