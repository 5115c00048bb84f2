package output

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// keepUnread leaves the files as they are stored that would lose what an unread page has: its
// index, that of an unchanged page whose blocks rest on it, and the table of statements.
func (g Generator) keepUnread(files []file) []file {
	if g.Stored == nil || g.Site.Unread() == nil {
		return files
	}
	waits := func(b *blocks.Block) bool { return g.Site.WaitsFor(b) != "" }
	var kept []file
	for _, f := range files {
		path, _ := IndexedPage(f.name)
		p := g.Site.Page(path)
		stored := g.Stored(f.name)
		isUnread := p != nil && p.Unread
		restsOnUnread := p != nil && p.RevIn(stored) != "" && slices.ContainsFunc(p.Blocks, waits)
		switch {
		case stored != nil && (isUnread || restsOnUnread || f.name == statementsFile):
			kept = append(kept, file{name: f.name, content: func() ([]byte, error) { return stored, nil }})
		case p == nil || !g.mayBeNoPage(p):
			kept = append(kept, f)
		}
	}
	return kept
}

// mayBeNoPage reports whether p is a route that has never been drawn.
func (g Generator) mayBeNoPage(p *blocks.Page) bool {
	if !p.Unread || g.Stored == nil {
		return false
	}
	_, route := blocks.SplitRoute(p.Path)
	return route != "" && g.Stored(IndexFile(p.Path)) == nil
}
