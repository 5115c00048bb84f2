package source

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// loaded reads a folder's files, and notes those that a listing does not watch: scripts and data.
type loaded struct {
	listing *Listing
	mu      sync.Mutex
	stats   Loaded
}

// Loaded is the files beside the pages that were read, or looked for, as they were then.
type Loaded map[string]cache.Stat

// absent is the stat of a file that was looked for and is not there.
var absent = cache.Stat{Size: -1}

func newLoaded(l *Listing) *loaded { return &loaded{listing: l, stats: Loaded{}} }

// read returns no file that is private or outside the site, since a page's script chooses the name.
func (l *loaded) read(name string) ([]byte, error) {
	if !l.listing.layout.isPublic(name) {
		return nil, fs.ErrNotExist
	}
	if l.listing.file(name) == nil {
		l.note(name)
	}
	root := RealPath(l.listing.root)
	target, _ := filepath.Rel(root, RealPath(filepath.Join(root, l.listing.links.resolve(name))))
	if !l.listing.layout.isPublic(target) || l.listing.private.cover(target) {
		return nil, fs.ErrNotExist
	}
	in, err := os.Open(filepath.Join(root, target))
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, largestFile))
}

const largestFile = 2 * blocks.MaxPageSize

func (l *loaded) note(name string) {
	stat := l.listing.statOf(name)
	if stat != absent {
		stat = stat.Settled()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, seen := l.stats[name]; !seen {
		l.stats[name] = stat
	}
}

// isUnchanged reports whether a file is as it was when it was first read. One whose stat could not tell counts as such.
func (l *loaded) isUnchanged(name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	first := l.stats[name]
	return first == cache.Stat{} || first == l.listing.statOf(name)
}

func (f Folder) statOf(name string) cache.Stat {
	if stat := cache.StatOf(filepath.Join(f.root, name)); stat != (cache.Stat{}) {
		return stat
	}
	return absent
}

// Unchanged reports whether the files are as they were when they were loaded.
func (f Folder) Unchanged(files Loaded) bool {
	for name, stat := range files {
		if !stat.Matches(f.statOf(name)) {
			return false
		}
	}
	return true
}

// ReadFile returns a file of this version of the site, by its path from the site's root.
func (p *Pages) ReadFile(name string) ([]byte, error) { return p.read(name) }

// Loaded returns the files of a folder that these pages have so far depended on beside their own.
// The second result is false if reading them again could give other pages though no file changed.
func (p *Pages) Loaded() (Loaded, bool) {
	for _, f := range p.files {
		if f.drawing != nil && !f.drawing.IsFinal() {
			return nil, false
		}
	}
	p.loaded.mu.Lock()
	defer p.loaded.mu.Unlock()
	return maps.Clone(p.loaded.stats), true
}
