package source

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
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

// A scan is what parsing a content gave.
type scan struct {
	Content    content
	Page       *blocks.Page // nil for a fragment
	BreaksOff  bool
	RouteLinks []string
	Text       blocks.Span // where the page's text is among those of its shard
}

// The scans are spread over several files, which are decoded side by side, and of which an edit replaces one.
const shardCount = 32

func shardOf(path string) int { return int(crc32.ChecksumIEEE([]byte(path)) % shardCount) }

// A scanCache is what is cached of one folder. Several goroutines may ask it.
type scanCache struct {
	cfg      *config.Config
	name     string // "" if nothing is stored
	readings map[string]reading
	shards   [shardCount]func() map[string]scan
	working  *scanCache // of another folder, whose pages are mostly the same as the working ones
}

func loadScanCache(cfg *config.Config, name string) *scanCache {
	c := &scanCache{cfg: cfg, name: name}
	for i := range c.shards {
		c.shards[i] = sync.OnceValue(func() map[string]scan { return c.loadShard(i) })
	}
	if name != workingCache {
		c.working = loadScanCache(cfg, workingCache)
	}
	c.readings = cache.Load[map[string]reading](cfg, c.readingsFile())
	return c
}

func (c *scanCache) shardFile(i int) string { return fmt.Sprintf("pages/%s-%02d", c.name, i) }
func (c *scanCache) readingsFile() string   { return "pages/" + c.name }

func (c *scanCache) loadShard(i int) map[string]scan {
	scans, text := cache.LoadWithText[map[string]scan](c.cfg, c.shardFile(i))
	for _, s := range scans {
		if s.Page != nil {
			s.Page.Text = text[s.Text.Start:s.Text.End]
		}
	}
	return scans
}

func (c *scanCache) saveShard(i int, files []*file) {
	scans := make(map[string]scan, len(files))
	var texts []string
	end := 0
	for _, f := range files {
		s := scan{Content: f.content, BreaksOff: f.breaksOff, RouteLinks: f.routeLinks}
		if f.page != nil {
			withoutText := *f.page
			withoutText.Text = ""
			s.Page = &withoutText
			s.Text = blocks.Span{Start: end, End: end + len(f.page.Text)}
			end = s.Text.End
			texts = append(texts, f.page.Text)
		}
		scans[f.path] = s
	}
	cache.Save(c.cfg, c.shardFile(i), scans, texts...)
}

// own returns the scan that is stored for this folder.
func (c *scanCache) own(f *file) (scan, bool) {
	s, ok := c.shards[shardOf(f.path)]()[f.path]
	return s, ok && s.Content.hasSameBlocks(f.content)
}

// lookUp gives a file the scan of its content, and reports whether there is one.
func (c *scanCache) lookUp(f *file) bool {
	s, ok := c.own(f)
	if !ok {
		return c.working != nil && c.working.lookUp(f)
	}
	f.page = s.Page
	f.breaksOff = s.BreaksOff
	f.routeLinks = s.RouteLinks
	f.moveLines(s.Content.ScriptLines)
	return true
}

// saveScans stores the shards that lack a file's scan, or have one of a file that is gone. The pages must not be in an index yet.
func (c *scanCache) saveScans(files []*file) {
	var byShard [shardCount][]*file
	for _, f := range files {
		if f.err == nil {
			byShard[shardOf(f.path)] = append(byShard[shardOf(f.path)], f)
		}
	}
	numbers := make([]int, shardCount)
	for i := range numbers {
		numbers[i] = i
	}
	parallel.All(numbers, func(i int) {
		isNew := func(f *file) bool {
			_, stored := c.own(f)
			return !stored
		}
		if len(byShard[i]) != len(c.shards[i]()) || slices.ContainsFunc(byShard[i], isNew) {
			c.saveShard(i, byShard[i])
		}
	})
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
		cache.Save(c.cfg, c.readingsFile(), now)
	}
}
