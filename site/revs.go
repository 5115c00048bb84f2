package site

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A revStore returns the rev that it holds for a page as it is now, or "".
type revStore func(*blocks.Page) string

func today() string { return time.Now().UTC().Format(time.DateOnly) }

// setRevs dates each page: by its own <meta>, else by the first store that knows it, else today.
func setRevs(site *blocks.Index, stores ...revStore) {
	now := today()
	for _, p := range site.Pages() {
		p.Rev = p.StatedRev
		for i := 0; i < len(stores) && p.Rev == ""; i++ {
			p.Rev = stores[i](p)
		}
		p.Rev = cmp.Or(p.Rev, now)
	}
}

// storedRevs reads revs from a copy of the public branch. A page's index says which bytes
// its rev belongs to. A revs.json from before cg does not, and is taken at its word.
func storedRevs(site *blocks.Index, read func(name string) []byte) revStore {
	listed := sync.OnceValue(func() map[string]string {
		var byName map[string]string
		data, _ := textfile.Decode(revsFile, read(revsFile))
		_ = json.Unmarshal(data, &byName) // what cannot be read is no stored rev
		revs := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if p := site.PageNamed(name); p != nil {
				revs[p.Path] = blocks.Day(byName[name])
			}
		}
		return revs
	})
	return func(p *blocks.Page) string {
		index := read(indexFile(p.Path))
		if index == nil {
			return listed()[p.Path]
		}
		if rev, sum := blocks.IndexedRev(index); sum == p.Sum {
			return blocks.Day(rev)
		}
		return ""
	}
}

// revsOfNotes dates a page by its newest note. It serves a branch from before cg that has
// no rev for the page, so that no note goes stale by the move.
func revsOfNotes(site *blocks.Index, list []notes.Note) revStore {
	revs := map[string]string{}
	for _, n := range list {
		page := site.PageNamed(n.Page) // an orphan counts too, since an alias may yet give it its block
		if b := n.Block(site); b != nil {
			page = site.Page(b.Page)
		}
		if page != nil && n.Hash == "" {
			revs[page.Path] = max(revs[page.Path], blocks.Day(n.Rev))
		}
	}
	return func(p *blocks.Page) string { return revs[p.Path] }
}
