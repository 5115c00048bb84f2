package source

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// A Folder is a copy of the site on disk.
type Folder struct {
	Progress func(done, total int) // of pages; may be nil, and is called from several goroutines

	cfg      *config.Config
	root     string
	cache    string // its name in the cache; "" for none
	version  string // under which its drawings are remembered
	partial  bool   // A workspace may be missing.
	hint     string // what else to do about one that is
	links    links
	deployed map[string]Indexed // the pages that it has to have, if it is the copy of the last deploy's
}

const workingCache = "working"

// Working returns the folder at site.root.
func Working(cfg *config.Config) Folder {
	return Folder{cfg: cfg, root: cfg.Site.Root, cache: workingCache, version: drawn.Working}
}

func (f Folder) isWorking() bool { return f.root == f.cfg.Site.Root }

// Copy returns another copy of the site, whose root is the absolute path dir.
func Copy(cfg *config.Config, dir string) Folder { return Folder{cfg: cfg, root: dir, partial: true} }

// Scan lists and reads the folder, and brings the cache up to date.
func (f Folder) Scan(ctx context.Context) (*Pages, error) {
	found, err := f.List()
	if err != nil {
		return nil, err
	}
	return found.Scan(ctx)
}

// Scan reads the listed files, and brings the cache up to date if they are all of the folder's.
func (l *Listing) Scan(ctx context.Context) (*Pages, error) {
	return l.scan(ctx, l.cache != "" && !l.isPart)
}

// Read is Scan that leaves the cache of the pages as it is.
func (l *Listing) Read(ctx context.Context) (*Pages, error) { return l.scan(ctx, false) }

func (l *Listing) scan(ctx context.Context, save bool) (*Pages, error) {
	known := loadScanCache(l.cfg, l.cache)
	awaitDrafts := l.askForDrafts(ctx)
	var done atomic.Int64
	err := parallel.Each(ctx, l.files, func(f *file) error {
		f.load(l.root, known)
		if l.Progress != nil {
			l.Progress(int(done.Add(1)), len(l.files))
		}
		return nil
	})
	awaitDrafts()
	if err != nil {
		return nil, err
	}
	if save {
		known.saveScans(l.files)
		known.saveReadings(l.files)
	}
	loaded := newLoaded(l)
	v := version{cfg: l.cfg, name: l.version, root: l.root, files: l.files, links: l.links, drafts: l.drafts, faults: l.faults, read: loaded.read}
	if l.deployed != nil {
		v.files = l.asDeployed()
	}
	pages, err := v.pages(ctx)
	if err == nil {
		pages.loaded, pages.xml = loaded, l.xml
	}
	return pages, err
}

// askForDrafts lets git work while the files are read. Reading needs no git. If git cannot tell, the deploy stops and says so.
func (l *Listing) askForDrafts(ctx context.Context) (await func()) {
	var asking sync.WaitGroup
	if l.isWorking() {
		asking.Go(func() { _, _ = l.Drafts(ctx) })
	}
	return asking.Wait
}

// Identify finds out the content of each file, for Digest. It reads those that were written since the last look, and parses none.
func (l *Listing) Identify(ctx context.Context) {
	known := loadScanCache(l.cfg, l.cache)
	defer l.askForDrafts(ctx)()
	l.identify(known)
	known.saveReadings(l.files)
}

func (l *Listing) identify(known *scanCache) {
	parallel.All(l.files, func(f *file) {
		if !f.recall(known) {
			f.read(l.root, func([]byte) {})
		}
	})
}

// Digest names all that the pages follow from, apart from the settings and the files that they load.
// It stays when a file is written again as it was. The files must have been identified or scanned.
func (l *Listing) Digest() string {
	var contents []string
	for _, f := range l.files {
		contents = append(contents, fmt.Sprint(f.path, f.content, f.err))
	}
	return cache.Digest(l.root, contents, l.xml, l.links, l.among(l.drafts), l.faults)
}

// Reread looks again at pages that have been given the script line since they were scanned.
// It reports whether that is all that happened to them; if not, the folder has to be listed again.
func (l *Listing) Reread(paths []string) bool {
	var edited atomic.Bool
	parallel.All(paths, func(path string) {
		f := l.file(path)
		was := f.content
		f.stat = cache.StatOf(filepath.Join(l.root, path))
		f.read(l.root, func([]byte) { f.moveLines(was.ScriptLines) })
		if f.err != nil || !f.content.hasSameBlocks(was) {
			edited.Store(true)
		}
	})
	(&scanCache{cfg: l.cfg, name: l.cache}).saveReadings(l.files)
	return !edited.Load()
}

// Bare returns the folder's files that lack the script line, in order. It parses and draws none.
func (f Folder) Bare(ours scriptline.Addresses) (paths []string) {
	found, err := f.List()
	if err != nil {
		return nil
	}
	found.identify(loadScanCache(f.cfg, f.cache))
	for _, page := range found.files {
		if page.err == nil && !ours.Among(page.path, page.content.Scripts) {
			paths = append(paths, page.path)
		}
	}
	return paths
}
