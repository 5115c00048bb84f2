package output

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// The list shows each page that has notes, in it each block that has some, and under that the notes.
// Their JSON must hold all that it shows, since a digest of that decides whether it is written again.
type (
	listedPage struct {
		Number int
		Title  string
		Count  int // of notes
		Blocks []*listedBlock
	}
	listedBlock struct {
		Title, URL string // one that is gone has no URL
		Page       string // whose macros its formulas have
		Notes      []listedNote
		position   int
	}
	listedNote struct {
		ID, Key, By, Date, Fixed, Question, BlockTitle string
		Kind                                           notes.Kind
		Stale                                          pin.State
		Changes                                        []notes.Change
		Voice, URL                                     string        // it has no URL if its page is gone
		Body                                           template.HTML `json:"-"` // which follows from the text whose checksum is HTMLFor
		HTMLFor                                        string
		Causes                                         []pin.Cause // with whole addresses, and no key for a title
	}
)

// listedPages returns the open and the corrected errata, the pages in the site's order, and then
// the notes whose pages are gone.
func (g Generator) listedPages() (pages []listedPage) {
	add := func(title string, list []notes.Note) {
		if list != nil {
			pages = append(pages, listedPage{len(pages), title, len(list), g.listedBlocks(list)})
		}
	}
	var open, corrected []notes.Note
	byPage := map[*blocks.Page][]notes.Note{}
	for _, n := range g.Set.Notes {
		switch {
		case n.OpenErratum():
			open = append(open, n)
		case n.Fixed != "":
			corrected = append(corrected, n)
		default:
			p := g.Site.Page(n.Page)
			byPage[p] = append(byPage[p], n)
		}
	}
	add("Open errata", open)
	add("Corrected errata", corrected)
	for _, path := range g.order() {
		if p := g.Site.Page(path); p != nil {
			add(g.Site.PageTitle(path), byPage[p])
		}
	}
	add("From pages that are gone", byPage[nil])
	return pages
}

// listedBlocks groups some notes by their blocks, in the order of each page.
func (g Generator) listedBlocks(list []notes.Note) (groups []*listedBlock) {
	type group struct {
		key    string
		isGone bool // an orphan's key may have gone to another block
	}
	slices.SortStableFunc(list, func(a, b notes.Note) int { return cmp.Compare(a.Key, b.Key) })
	byKey := map[group]*listedBlock{}
	for _, n := range list {
		key := group{n.Key, n.Stale == pin.Orphaned}
		if byKey[key] == nil {
			byKey[key] = g.listedBlock(n)
			groups = append(groups, byKey[key])
		}
		byKey[key].Notes = append(byKey[key].Notes, g.listedNote(n))
	}
	slices.SortStableFunc(groups, func(a, b *listedBlock) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.position, b.position))
	})
	return groups
}

func (g Generator) listedBlock(n notes.Note) *listedBlock {
	b := g.Site.Find(n.Key)
	if b == nil || n.Stale == pin.Orphaned {
		return &listedBlock{Title: cmp.Or(n.BlockTitle, "An earlier passage"), Page: n.Page, position: math.MaxInt}
	}
	return &listedBlock{Title: b.Name, URL: g.Config.Site.URL + b.Link(), Page: b.Page, position: b.Position}
}

func (g Generator) listedNote(n notes.Note) listedNote {
	site := g.Config.Site.URL
	maintainer := g.Config.Comments.Maintainer
	listed := listedNote{
		ID: n.ID, Key: n.Key, By: n.By, Date: n.Date, Fixed: n.Fixed, Question: n.Question, BlockTitle: n.BlockTitle,
		Kind: n.ShownKind(maintainer), Stale: n.Stale, Changes: n.Changes(), Voice: n.Voice(maintainer),
		Body: template.HTML(n.HTML), HTMLFor: n.HTMLFor, // Render has sanitised it
	}
	if p := g.Site.Page(n.Page); p != nil && n.Fixed == "" {
		listed.URL = blocks.AddressOf("cg-note-"+n.ID, site+p.Href())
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
