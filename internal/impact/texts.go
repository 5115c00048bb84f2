package impact

import (
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

// pageTexts is a version of the site that notes which pages it could not read.
type pageTexts struct {
	*site.Pages
	faulty map[string]bool      // by file
	failed map[string]diag.List // by page
}

func newPageTexts(pages *site.Pages) *pageTexts {
	t := &pageTexts{Pages: pages, faulty: map[string]bool{}, failed: map[string]diag.List{}}
	for _, d := range pages.Faults {
		t.faulty[diag.ShortPath(d.File)] = true
	}
	return t
}

func (t *pageTexts) unreadable(page string) bool {
	return t.Page(page) == nil && t.faulty[t.File(page)]
}

func (t *pageTexts) faults() diag.List {
	list := slices.Clone(t.Faults)
	for _, page := range slices.Sorted(maps.Keys(t.failed)) {
		list = append(list, t.failed[page]...)
	}
	return list
}

// says returns a block's text. That of a section leaves out the blocks in it.
func (t *pageTexts) says(b *blocks.Block) string {
	if b.Kind == blocks.Section {
		return t.own(b)
	}
	return t.of(b.Page).Block(b.Key)
}

func (t *pageTexts) own(b *blocks.Block) string { return t.of(b.Page).Own(b.Key) }

func (t *pageTexts) of(page string) *blocks.Text {
	text := t.PageText(page)
	if text == nil {
		t.failed[page] = diag.List{diag.Errorf("the page changed while it was being compared").At(t.File(page), 0).Fixf("run the command again")}
		return new(blocks.Text)
	}
	return text
}
