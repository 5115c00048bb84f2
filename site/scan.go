package site

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// A folder is a copy of the site on disk.
type folder struct {
	cfg      *config.Config
	root     string
	cache    string // its name in local/cache; "" for none
	readOnly bool   // use the cache, and leave it as it is
	partial  bool   // a workspace may be missing
	hint     string // what else to do about one that is
	progress func(done, total int)
}

func working(cfg *config.Config) folder {
	return folder{cfg: cfg, root: cfg.Site.Root, cache: "working"}
}

// A file is one HTML file of a folder.
type file struct {
	path      string
	workspace *workspace
	stat      stat

	page    *blocks.Page // nil for a fragment, or with err
	scripts []string     // the address of each comments.js that it loads
	err     error
	parsed  bool
	cached  string // its entry in the cache
}

func (f folder) scan(ctx context.Context) (*Pages, error) {
	found, err := f.list()
	if err != nil {
		return nil, err
	}
	pages, saveCache, err := f.read(ctx, found)
	if err == nil && !f.readOnly {
		saveCache()
	}
	return pages, err
}

// read parses, in parallel, those of the listed files that the cache does not have.
func (f folder) read(ctx context.Context, found *listing) (pages *Pages, saveCache func(), err error) {
	cache := loadCache(f.cfg, f.cache)
	var done atomic.Int64
	err = inParallel(ctx, found.files, func(file *file) error {
		if file.cached = cache.entry(file); file.cached == "" {
			file.load(filepath.Join(f.root, file.path))
		}
		if f.progress != nil {
			f.progress(int(done.Add(1)), len(found.files))
		}
		return nil
	})
	if err == nil {
		err = inParallel(ctx, found.files, func(file *file) error {
			if file.unpack() == nil {
				return nil
			}
			file.load(filepath.Join(f.root, file.path)) // the cache is damaged under its seal
			return file.unpack()
		})
	}
	if err != nil {
		return nil, nil, err
	}
	return newPages(f.cfg, f.root, found.files, found.faults), func() { cache.save(found.files) }, nil
}

var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (f *file) load(name string) {
	f.stat, f.cached = f.stat.settled(), ""
	buffer := readBuffers.Get().(*bytes.Buffer)
	defer readBuffers.Put(buffer)
	buffer.Reset()
	in, err := os.Open(name)
	if err == nil {
		defer in.Close()
		_, err = buffer.ReadFrom(io.LimitReader(in, blocks.MaxPageSize+1))
	}
	if err != nil {
		f.err = unreadable(f.path, err)
		return
	}
	if f.parse(buffer.Bytes()); f.err == nil {
		f.pack(buffer.Bytes()[:0])
	}
}

func (f *file) parse(data []byte) {
	f.parsed = true
	if f.page, f.err = f.workspace.Scan(f.path, data); f.page == nil {
		return
	}
	lines := scriptLines(data)
	f.page.Sum = sumWithout(data, lines)
	for _, line := range lines {
		f.scripts = append(f.scripts, line.src)
	}
}

// inParallel calls do for each item, on every core, and stops at the first error.
func inParallel[T any](ctx context.Context, items []T, do func(T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := do(items[i]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
