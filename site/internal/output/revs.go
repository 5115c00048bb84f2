package output

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A RevStore returns the rev that it holds for a page as it is now, or "". Several goroutines call it.
type RevStore func(*blocks.Page) string

// Today returns the date as revs and notes spell it.
func Today() string { return time.Now().UTC().Format(time.DateOnly) }

// Date dates each page: by its own <meta>, else by the first store that knows it, else today.
func Date(site *blocks.Index, stores ...RevStore) {
	now := Today()
	parallel.All(site.Pages(), func(p *blocks.Page) {
		p.Rev = p.StatedRev
		for i := 0; i < len(stores) && p.Rev == ""; i++ {
			p.Rev = stores[i](p)
		}
		p.Rev = cmp.Or(p.Rev, now)
	})
}

// StoredRevs reads revs from a copy of the public branch. A page's index says which bytes
// its rev belongs to. A revs.json from before cg does not, and is taken at its word.
func StoredRevs(site *blocks.Index, read func(name string) []byte) RevStore {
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
		index := read(IndexFile(p.Path))
		if index == nil {
			return listed()[p.Path]
		}
		if p.Unread {
			rev, _ := blocks.IndexedRev(index)
			return rev
		}
		return p.RevIn(index)
	}
}

// RevsOnDisk returns the revs stored in gh-pages/.
func RevsOnDisk(cfg *config.Config, site *blocks.Index) RevStore {
	return StoredRevs(site, OnDisk(cfg))
}

// OnDisk returns a function that reads a file of gh-pages/, and gives nil for one that is missing.
func OnDisk(cfg *config.Config) func(name string) []byte {
	return func(name string) []byte {
		data, _ := os.ReadFile(cfg.Output(name))
		return data
	}
}

// RevsOfNotes dates a page by its newest note. It serves a branch from before cg that has
// no rev for the page, so that no note goes stale by the move.
func RevsOfNotes(site *blocks.Index, list []notes.Note) RevStore {
	revs := map[string]string{}
	for _, n := range list {
		page := site.PageNamed(n.Page) // an orphan counts too, since an alias may yet give it its block
		if b := cmp.Or(site.Find(n.Key), site.OnPage(n.Page, n.Key)); b != nil {
			page = site.Page(b.Page)
		}
		if page != nil && n.Hash == "" {
			revs[page.Path] = max(revs[page.Path], blocks.Day(n.Rev))
		}
	}
	return func(p *blocks.Page) string { return revs[p.Path] }
}
