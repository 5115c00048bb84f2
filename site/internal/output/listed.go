package output

import (
	"cmp"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// The list shows each page that has notes, in it each block that has some, and under that the notes.
// Their JSON must hold all that it shows, since a digest of that decides whether it is written again.
type (
	listedPage struct {
		Number      int
		Path, Title string
		Count       int // of notes
		Blocks      []*listedBlock
	}
	listedBlock struct {
		Title, URL string // one that is gone has no URL
		Notes      []listedNote
		position   int
	}
	listedNote struct {
		ID, Key, By, Date, Question, BlockTitle string
		Kind                                    notes.Kind
		Stale                                   notes.State
		Changes                                 []notes.Change
		Voice, URL                              string        // it has no URL if its page is gone
		Body                                    template.HTML `json:"-"` // which follows from the text whose checksum is HTMLFor
		HTMLFor                                 string
		Causes                                  []notes.Cause // with whole addresses, and no key for a title
	}
)

// listedPages returns the pages in the site's order, and then one for the notes whose pages are gone.
func (g Generator) listedPages() (pages []listedPage) {
	byPage := map[*blocks.Page][]notes.Note{}
	for _, n := range g.Book.Notes {
		p := g.Site.Page(n.Page)
		byPage[p] = append(byPage[p], n)
	}
	for _, path := range g.order() {
		if p := g.Site.Page(path); p != nil && byPage[p] != nil {
			pages = append(pages, listedPage{len(pages), path, g.Site.PageTitle(path), len(byPage[p]), g.listedBlocks(p, byPage[p])})
		}
	}
	if list := byPage[nil]; list != nil {
		pages = append(pages, listedPage{len(pages), "", "From pages that are gone", len(list), g.listedBlocks(nil, list)})
	}
	return pages
}

// listedBlocks groups the notes of a page, which is nil if it is gone.
func (g Generator) listedBlocks(p *blocks.Page, list []notes.Note) (groups []*listedBlock) {
	type group struct {
		key    string
		isGone bool // an orphan's key may have gone to another block
	}
	slices.SortStableFunc(list, func(a, b notes.Note) int { return cmp.Compare(a.Key, b.Key) })
	byKey := map[group]*listedBlock{}
	for _, n := range list {
		key := group{n.Key, n.Stale == notes.Orphaned}
		if byKey[key] == nil {
			byKey[key] = g.listedBlock(p, n)
			groups = append(groups, byKey[key])
		}
		byKey[key].Notes = append(byKey[key].Notes, g.listedNote(p, n))
	}
	slices.SortStableFunc(groups, func(a, b *listedBlock) int { return cmp.Compare(a.position, b.position) })
	return groups
}

func (g Generator) listedBlock(p *blocks.Page, n notes.Note) *listedBlock {
	b := g.Site.Find(n.Key, "")
	if p == nil || b == nil || n.Stale == notes.Orphaned {
		return &listedBlock{Title: cmp.Or(n.BlockTitle, "An earlier passage"), position: math.MaxInt}
	}
	return &listedBlock{Title: fullTitle(g.Site, b), URL: g.Config.Site.URL + b.Href(), position: slices.Index(p.Blocks, b)}
}

func (g Generator) listedNote(p *blocks.Page, n notes.Note) listedNote {
	site, maintainer := g.Config.Site.URL, g.Config.Comments.Maintainer
	listed := listedNote{
		ID: n.ID, Key: n.Key, By: n.By, Date: n.Date, Question: n.Question, BlockTitle: n.BlockTitle,
		Kind: n.ShownKind(maintainer), Stale: n.Stale, Changes: n.Changes(), Voice: n.Voice(maintainer),
		Body: template.HTML(n.HTML), HTMLFor: n.HTMLFor, // Render has sanitised it
	}
	if p != nil {
		listed.URL = site + (&blocks.Block{Page: p.Path, Anchor: "cg-note-" + n.ID}).Href()
	}
	for _, cause := range n.Because {
		if cause.Title == cause.Key {
			cause.Title = "a passage that it cited"
		}
		if cause.Href != "" {
			cause.Href = site + cause.Href
		}
		listed.Causes = append(listed.Causes, cause)
	}
	return listed
}

// fullTitle names a proof or a step after its statement, which the list does not show above it.
func fullTitle(site *blocks.Index, b *blocks.Block) string {
	statement := site.Block(b.Statement)
	switch {
	case statement == nil, strings.Contains(b.Title, statement.Title):
		return b.Title
	case strings.EqualFold(b.Title, blocks.Proof):
		return "Proof of " + statement.Title
	}
	return statement.Title + ": " + b.Title
}
