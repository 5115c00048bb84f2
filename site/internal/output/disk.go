package output

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

const cacheName = "output"

// A Cache spares a build the work that would come out as it did last time.
type Cache struct {
	Files    map[string]written   // by name
	Rendered map[string]rendering // by a note's text
	Spelt    map[string]spelling  // by page
}

type written struct {
	Stat cache.Stat
	From origin
}

type rendering struct{ HTML, For string }

// LoadCache returns what the last Write knew.
func LoadCache(cfg *config.Config) *Cache {
	c := cache.Load[Cache](cfg, cacheName)
	return &c
}

// Render is notes.Render for the texts that the last build did not have.
func (c *Cache) Render(list []notes.Note) {
	known := c.Rendered
	c.Rendered = make(map[string]rendering, len(list))
	for i := range list {
		n := &list[i]
		if r, ok := known[n.Text]; ok {
			n.HTML, n.HTMLFor = r.HTML, r.For
		} else {
			notes.Render(list[i : i+1])
		}
		c.Rendered[n.Text] = rendering{n.HTML, n.HTMLFor}
	}
}

// Revs is RevsOnDisk without reading the indexes that are as they were written.
func (c *Cache) Revs(cfg *config.Config, site *blocks.Index) RevStore {
	onDisk := RevsOnDisk(cfg, site)
	return func(p *blocks.Page) string {
		name := IndexFile(p.Path)
		if last := c.Files[name]; last.From.Sum == p.Sum+p.DrawingSum && last.Stat.Matches(cache.StatOf(cfg.Output(name))) {
			return last.From.Rev
		}
		return onDisk(p)
	}
}

// Write brings the generated files in gh-pages/ up to date, and counts those that it wrote
// or deleted. The set's own files are not its to write.
func (g Generator) Write(ctx context.Context, c *Cache) (int, error) {
	g.cache = c
	changes, err := g.removeStrays()
	if err != nil {
		return changes, err
	}
	var mu sync.Mutex
	now := make(map[string]written, len(c.Files))
	err = parallel.Each(ctx, g.files(), func(f file) error {
		record, changed, err := f.write(g.Config.Output(f.name), c.Files[f.name])
		mu.Lock()
		defer mu.Unlock()
		now[f.name] = record
		if changed {
			changes++
		}
		return err
	})
	if err == nil {
		c.Files = now
		cache.Save(g.Config, cacheName, c)
	}
	return changes, err
}

// write leaves alone a file that is still as it was last written, from the same things.
func (f file) write(path string, last written) (now written, changed bool, err error) {
	if f.from != nil {
		now.From = f.from()
		if now.From == last.From && last.Stat.Matches(cache.StatOf(path)) {
			return last, false, nil
		}
	}
	data, err := f.content()
	if err == nil {
		changed, err = atomicfile.Write(path, data, 0o644)
	}
	now.Stat = cache.StatOf(path)
	return now, changed, err
}

// strays returns the indexes in gh-pages/ whose pages are gone, and what a killed run left there.
func (g Generator) strays() (names []string) {
	linked := map[string]bool{}
	for _, p := range g.Site.Pages() {
		for _, other := range p.AlsoAt {
			linked[other] = true
		}
	}
	_ = fs.WalkDir(os.DirFS(g.Config.Output()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		page, isIndex := IndexedPage(name)
		if orphaned := isIndex && g.Site.Page(page) == nil && !linked[page]; orphaned || IsRetired(name) || atomicfile.IsTemporary(name) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (g Generator) removeStrays() (removed int, err error) {
	for _, name := range g.strays() {
		if err := os.Remove(g.Config.Output(name)); err != nil {
			return removed, err
		}
		removed++
		for dir := path.Dir(name); path.Dir(dir) != "." && os.Remove(g.Config.Output(dir)) == nil; {
			dir = path.Dir(dir) // it was empty
		}
	}
	return removed, nil
}

// Differences compares gh-pages/ with what a build would put there.
func (g Generator) Differences(ctx context.Context) (found diag.List, err error) {
	want, err := g.All(ctx)
	if err != nil {
		return nil, err
	}
	report := func(name, message string) {
		found = append(found, diag.Errorf("%s", message).At(g.Config.Output(name), 0).Fixf("run `cg site build` and commit the result"))
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got, err := os.ReadFile(g.Config.Output(name)); err != nil {
			report(name, "this generated file is missing")
		} else if !bytes.Equal(got, want[name]) {
			report(name, "this differs from what the build generates")
		}
	}
	for _, name := range g.strays() {
		report(name, "the build would delete this file, since it belongs to no page")
	}
	return found, nil
}

// Stamp names the state of every file of gh-pages/, or is "" if a change might not show.
func Stamp(cfg *config.Config) string {
	var stamp cache.Stamp
	_ = filepath.WalkDir(cfg.Output(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		stat := cache.StatOf(name)
		if stat.IsCoarse() || entry.Name() == notestore.NotesFile {
			stat = stat.Settled()
		}
		stamp.Add(name, stat)
		return nil
	})
	return stamp.Digest()
}
