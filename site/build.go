package site

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// BuildOptions adjusts Build.
type BuildOptions struct {
	NoInject bool
	Progress func(done, total int) // of pages; may be nil, and is called from several goroutines
}

// Build writes gh-pages/ and puts the script line on each page. If the pages or the notes
// have a fault, it writes neither.
func Build(ctx context.Context, cfg *config.Config, opts BuildOptions) (*Report, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	return build(ctx, cfg, opts, nil)
}

// build is Build under the lock. The branch's revs, if given, count before the local ones.
func build(ctx context.Context, cfg *config.Config, opts BuildOptions, branch revStore) (*Report, error) {
	f := working(cfg)
	f.progress = opts.Progress
	remembered := sync.OnceValue(func() *memory { return loadMemory(cfg) })
	go remembered()
	found, err := f.list()
	if err != nil {
		return nil, err
	}
	m := remembered()
	if branch == nil && m.Inputs != "" && m.Inputs == inputs(cfg, found, !opts.NoInject) {
		return &m.Report, nil
	}

	var s *state
	var before []notes.Note
	var reading errgroup.Group
	reading.Go(func() (err error) {
		s, before, err = loadNotes(cfg)
		m.render(before)
		return err
	})
	pages, saveCache, err := f.read(ctx, found)
	if notesErr := reading.Wait(); err == nil {
		if err = pages.sound(); err == nil {
			err = notesErr
		}
	}
	if err != nil {
		return nil, err
	}

	// The state goes first, since it has to know an address before any page does.
	report := &Report{Parsed: pages.parsed}
	if changed, err := s.save(cfg); err != nil {
		return nil, err
	} else if changed {
		report.Written++
	}
	if !opts.NoInject {
		a := newAddresses(cfg, s)
		if report.Injected, err = rewrite(ctx, f.root, slices.DeleteFunc(pages.sortedFiles(), a.hasLine), a.inject); err != nil {
			return nil, err
		}
	}
	if report.Injected > 0 { // the line has moved the lines after it
		saveCache()
		if found, err = f.list(); err != nil {
			return nil, err
		}
		if pages, saveCache, err = f.read(ctx, found); err != nil {
			return nil, err
		}
	}

	var saving sync.WaitGroup
	saving.Go(saveCache)
	defer saving.Wait()
	stores := []revStore{m.revs(pages.Index)}
	if branch != nil {
		stores = slices.Insert(stores, 0, branch)
	}
	setRevs(pages.Index, stores...)
	after, written, err := writeOutput(ctx, pages, before, m)
	if err != nil {
		return nil, err
	}
	report.Written += written
	report.Counts, report.Warnings = count(pages, after), append(pages.summary(), unpinned(cfg, after)...)
	m.Inputs, m.Report = inputs(cfg, found, !opts.NoInject), Report{Counts: report.Counts, Warnings: report.Warnings}
	m.save()
	report.Moves = moves(before, after)
	return report, nil
}

// writeOutput brings gh-pages/ up to date. It returns the notes as placed, and the number
// of files that it wrote or deleted.
func writeOutput(ctx context.Context, pages *Pages, list []notes.Note, m *memory) ([]notes.Note, int, error) {
	cfg := pages.cfg
	var written atomic.Int64
	write := func(name string, data []byte) error {
		save := atomicfile.Write
		if name == notesFile {
			save = atomicfile.WriteDurable
		}
		changed, err := save(cfg.Output(name), data, 0o644)
		if changed {
			written.Add(1)
		}
		return err
	}
	writeAll := func(out files) error {
		return inParallel(ctx, slices.Collect(maps.Keys(out)), func(name string) error { return write(name, out[name]) })
	}

	var group errgroup.Group
	group.Go(func() error {
		list = notes.Place(pages.Index, list)
		out := files{}
		if err := out.addNotes(cfg, pages.Index, list); err != nil {
			return err
		}
		return writeAll(out)
	})
	group.Go(func() error {
		out, err := siteFiles(cfg, pages.Index, m.Script)
		if err != nil {
			return err
		}
		m.Script = out[scriptFile]
		for _, name := range strayIndexes(pages) {
			if err := os.Remove(cfg.Output(name)); err != nil {
				return err
			}
			written.Add(1)
			for dir := path.Dir(name); dir != indexDir && os.Remove(cfg.Output(dir)) == nil; {
				dir = path.Dir(dir) // it was empty
			}
		}
		return writeAll(out)
	})
	group.Go(func() error {
		index := indexer(cfg, pages.Index)
		return inParallel(ctx, pages.Pages(), func(p *blocks.Page) error {
			if m.isCurrent(p) {
				return nil
			}
			data, err := index(p)
			if err == nil {
				err = write(indexFile(p.Path), data)
			}
			m.wrote(p)
			return err
		})
	})
	err := group.Wait()
	return list, int(written.Load()), err
}

// strayIndexes returns the indexes in gh-pages/ whose pages are gone.
func strayIndexes(pages *Pages) (names []string) {
	_ = fs.WalkDir(os.DirFS(pages.cfg.Output()), indexDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isIndexFile(name) && pages.Page(name[len(indexDir+"/"):len(name)-len(".json")]) == nil {
			names = append(names, name)
		}
		return nil
	})
	return names
}
