package impact

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

// pageTexts is a version of the site that notes which pages it could not read.
type pageTexts struct {
	*site.Pages
	faulty map[string]bool // by file
}

func newPageTexts(pages *site.Pages) *pageTexts {
	t := &pageTexts{Pages: pages, faulty: map[string]bool{}}
	for _, d := range pages.Faults {
		t.faulty[diag.ShortPath(d.File)] = true
	}
	return t
}

func (t *pageTexts) unreadable(page string) bool {
	return t.Page(page) == nil && t.faulty[t.File(page)]
}

func (t *pageTexts) faults() diag.List { return slices.Clone(t.Faults) }

// says returns a block's text. That of a section leaves out the blocks in it.
func (t *pageTexts) says(b *blocks.Block) string {
	if b.Kind == blocks.Section {
		return t.own(b)
	}
	return t.TextOf(b)
}

func (t *pageTexts) own(b *blocks.Block) string { return t.Page(b.Page).OwnText(b) }
