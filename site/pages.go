// Package site is the author's pages on one side and the public branch on the other:
// it builds, checks, previews and deploys.
//
// Of a page it changes the script line and no other byte. It never commits or pushes to
// the site's repository, never forces a push, and needs no GitHub login to build.
package site

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

// Pages is one version of the site. A page that cannot be read is left out, and of two
// blocks with one key the first is kept, so that a faulty page stops nobody but the build.
type Pages struct {
	*blocks.Index
	Faults diag.List

	cfg    *config.Config
	root   string
	files  map[string]*file
	parsed int                               // how many the cache did not have
	read   func(path string) ([]byte, error) // a page's bytes
}

// Working reads the pages at site.root.
func Working(ctx context.Context, cfg *config.Config) (*Pages, error) {
	return working(cfg).dated(ctx)
}

// Published reads the pages at site.git, after fetching them. If that fails it reads the
// last copy, and adds a warning to Faults. Without site.git it is Working. With no copy yet,
// the working pages stand in only where no model could repeat their unpublished text.
func Published(ctx context.Context, cfg *config.Config) (*Pages, error) {
	if cfg.Site.Git == "" {
		return Working(ctx, cfg)
	}
	release, err := lock.Site(ctx, cfg.Dir)
	if err == nil {
		defer release()
		_, err = fetchPages(ctx, cfg)
	}
	if err == nil {
		return LastPublished(ctx, cfg)
	}
	used := "an earlier copy is"
	if _, ok := lastFetched(cfg); !ok {
		if cfg.Bot.Mode.AtLeast(config.Shadow) {
			return nil, err
		}
		used = "your working pages are"
	}
	pages, readErr := LastPublished(ctx, cfg)
	if readErr != nil {
		return nil, err
	}
	pages.Faults = append(pages.Faults, diag.Warnf("the published pages could not be fetched, so %s used: %v", used, err))
	return pages, nil
}

// LastPublished is Published without the network. Before the first fetch it is Working.
func LastPublished(ctx context.Context, cfg *config.Config) (*Pages, error) {
	if f, ok := lastFetched(cfg); ok {
		return f.dated(ctx)
	}
	return Working(ctx, cfg)
}

// InFolder reads another copy of the site, whose root is dir.
func InFolder(ctx context.Context, cfg *config.Config, dir string) (*Pages, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return folder{cfg: cfg, root: dir, partial: true}.scan(ctx)
}

func (f folder) dated(ctx context.Context) (*Pages, error) {
	pages, err := f.scan(ctx)
	if err == nil {
		setRevs(pages.Index, loadMemory(f.cfg).revs(pages.Index))
	}
	return pages, err
}

func newPages(cfg *config.Config, root string, files []*file, faults diag.List) *Pages {
	p := &Pages{cfg: cfg, root: root, Faults: faults, files: make(map[string]*file, len(files))}
	p.read = func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(root, path)) }
	var pages []*blocks.Page
	for _, f := range files {
		p.files[f.path] = f
		if f.err != nil {
			p.Faults = append(p.Faults, p.placed(diag.From(f.err))...)
		} else if f.page != nil {
			pages = append(pages, f.page)
		}
		if f.parsed {
			p.parsed++
		}
	}
	p.Index = blocks.NewIndex(pages, cfg.Aliases)
	for _, clash := range p.Clashes() {
		p.Faults = append(p.Faults, clash.Diagnostic(p.File))
	}
	return p
}

// File returns where a page is on disk, in the form in which to show it.
func (p *Pages) File(page string) string { return diag.ShortPath(filepath.Join(p.root, page)) }

// placed returns diagnostics about pages with their files where the user can open them.
func (p *Pages) placed(list diag.List) diag.List {
	list = slices.Clone(list)
	for i := range list {
		list[i].File = p.File(list[i].File)
	}
	return list
}

// URL returns where readers see a block.
func (p *Pages) URL(b *blocks.Block) string { return p.cfg.Site.URL + b.Href() }

// Text reads a page again, for what it says.
func (p *Pages) Text(page string) (*blocks.Text, error) {
	f := p.files[page]
	if f == nil || f.page == nil {
		return nil, fmt.Errorf("the site has no page %s", page)
	}
	data, err := p.read(page)
	if err != nil {
		return nil, err
	}
	text, err := f.workspace.Text(page, data)
	if text == nil && err == nil {
		err = fmt.Errorf("%s is no longer a whole page", p.File(page))
	}
	return text, err
}

// Skipped lists each element with an id that is no block, and why.
func (p *Pages) Skipped() ([]blocks.Skipped, error) {
	list := []blocks.Skipped{}
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		switch f := p.files[path]; {
		case f.page != nil:
			text, err := p.Text(path)
			if err != nil {
				return nil, err
			}
			list = append(list, text.Skipped...)
		case f.err == nil:
			data, err := p.read(path)
			if err != nil {
				return nil, err
			}
			list = append(list, blocks.SkippedInFragment(path, data)...)
		}
	}
	return list, nil
}

// sound returns why nothing should be generated from these pages, or nil.
func (p *Pages) sound() error {
	if err := p.Faults.Err(); err != nil {
		return err
	}
	switch {
	case len(p.Pages()) == 0:
		return diag.Errorf("found no blocks, since there is no whole HTML page in the workspaces under %s", p.File("")).
			Fixf("generate the site first, or correct site.root and each workspace's dir and exclude in cg.toml")
	case p.Len() == 0 && !slices.ContainsFunc(p.Pages(), func(page *blocks.Page) bool { return page.Dynamic }):
		return diag.Errorf("found no blocks in %s: no statement or heading on them has an id", diag.Count(len(p.Pages()), "page")).
			Fixf("give each statement an id such as thm-main, or name them with the workspace's blocks; `cg site blocks --skipped` shows the ids that were passed over")
	}
	return nil
}

// sortedFiles returns the whole pages' files in the order of their paths.
func (p *Pages) sortedFiles() (files []*file) {
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		if f := p.files[path]; f.page != nil {
			files = append(files, f)
		}
	}
	return files
}
