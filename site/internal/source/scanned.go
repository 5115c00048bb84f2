package source

import (
	"maps"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// The cache spares a page two things. While a file's stat stays, its content is known without
// reading it. While its content stays, its blocks are known without parsing it, however often a
// generator has written the file again, with the script line or without.

// A content is what a look at a file's bytes tells.
type content struct {
	Sum         string   // of the bytes, apart from the script line
	HasMark     bool     // It starts with a byte-order mark, which Sum leaves out and which sets the encoding.
	Scripts     []string // the address of each comments.js that it loads
	ScriptLines []int    // the numbers of the lines that those take up
}

func (c content) hasSameBlocks(other content) bool {
	return c.Sum == other.Sum && c.HasMark == other.HasMark
}

// A reading is a file's content, with the stat that the file had then.
type reading struct {
	Stat    cache.Stat
	Content content
}

// A scan is what parsing a content gave, beside the page.
type scan struct {
	Content    content
	BreaksOff  bool
	RouteLinks []string
}

// A scanCache is what is cached of one folder. Several goroutines may ask it.
type scanCache struct {
	cfg      *config.Config
	name     string // "" if nothing is stored
	readings map[string]reading
	scans    *cache.Pages[scan]
	working  *scanCache // of another folder, whose pages are mostly the same as the working ones
}

func loadScanCache(cfg *config.Config, name string) *scanCache {
	c := &scanCache{cfg: cfg, name: name}
	c.readings = cache.Load[map[string]reading](cfg, c.file())
	c.scans = cache.OpenPages[scan](cfg, c.file())
	if name != workingCache {
		c.working = loadScanCache(cfg, workingCache)
	}
	return c
}

func (c *scanCache) file() string { return "pages/" + c.name }

// own returns the scan that is stored for this folder.
func (c *scanCache) own(f *file) (cache.Entry[scan], bool) {
	e, ok := c.scans.Get(f.path)
	return e, ok && e.About.Content.hasSameBlocks(f.content)
}

// lookUp gives a file the scan of its content, and reports whether there is one.
func (c *scanCache) lookUp(f *file) bool {
	e, ok := c.own(f)
	if !ok {
		return c.working != nil && c.working.lookUp(f)
	}
	f.page = e.Page
	f.breaksOff = e.About.BreaksOff
	f.routeLinks = e.About.RouteLinks
	f.moveLines(e.About.Content.ScriptLines)
	return true
}

// saveScans stores those of the files. The pages must not be in an index yet.
func (c *scanCache) saveScans(files []*file) {
	entries := make(map[string]cache.Entry[scan], len(files))
	isStored := make(map[string]bool, len(files))
	for _, f := range files {
		if f.err == nil {
			entries[f.path] = cache.Entry[scan]{Page: f.page, About: scan{f.content, f.breaksOff, f.routeLinks}}
			_, isStored[f.path] = c.own(f)
		}
	}
	c.scans.Save(entries, func(path string) bool { return !isStored[path] })
}

// saveReadings stores the files' stats, if any is new.
func (c *scanCache) saveReadings(files []*file) {
	now := make(map[string]reading, len(files))
	for _, f := range files {
		if f.err == nil {
			now[f.path] = reading{f.stat, f.content}
		}
	}
	if !maps.EqualFunc(now, c.readings, func(a, b reading) bool { return a.Stat == b.Stat }) {
		cache.Save(c.cfg, c.file(), now)
	}
}
