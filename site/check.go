package site

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// CheckOptions adjusts Check.
type CheckOptions struct {
	Generated bool // compare gh-pages/ with what a build would write
	Published bool // check the pages at site.git
}

// Check returns every fault and warning of the site. It changes no page and no output.
// An error means that it could not look.
func Check(ctx context.Context, cfg *config.Config, opts CheckOptions) (Counts, diag.List, error) {
	f := working(cfg)
	if opts.Published {
		if cfg.Site.Git == "" {
			return Counts{}, nil, diag.Errorf("--published needs site.git").At(cfg.File, 0).Fixf(`under [site], add git = "URL of the site's repository"`)
		}
		release, err := lock.Site(ctx, cfg.Dir)
		if err != nil {
			return Counts{}, nil, err
		}
		defer release()
		if f, err = fetchPages(ctx, cfg); err != nil {
			return Counts{}, nil, err
		}
	}
	f.readOnly = true
	pages, err := f.dated(ctx)
	if err != nil {
		return Counts{}, nil, err
	}
	found := pages.Faults.Only(diag.Warning)
	if err := pages.sound(); err != nil {
		found = append(found, diag.From(err)...)
	}
	s, list, err := loadNotes(cfg)
	if err != nil {
		found, s = append(found, diag.From(err)...), new(state)
	}
	list = notes.Place(pages.Index, list)
	if opts.Generated && found.Err() == nil {
		differences, err := pages.differences(list)
		if err != nil {
			return Counts{}, nil, err
		}
		found = append(found, differences...)
	}
	found = append(found, pages.warnings(newAddresses(cfg, s))...)
	found.Sort()
	return count(pages, list), found, nil
}

func (p *Pages) warnings(a addresses) (list diag.List) {
	for _, f := range p.sortedFiles() {
		list = append(append(list, f.page.Warnings...), f.page.Unnamed...)
		if !a.hasLine(f) {
			list = append(list, diag.Warnf("the page lacks the script line, so it has no chips and no notes").At(f.path, 0).
				Fixf("run `cg site build` and publish the page, or put the line in your generator's template"))
		}
	}
	for _, l := range p.Dangling() {
		list = append(list, diag.Warnf("the link to %s#%s leads to no block: %s", l.ToPath, l.ToID, p.whyDangling(l)).At(l.Page, l.Line).
			Fixf("correct the link, or restore its target"))
	}
	return p.placed(list)
}

// Dangling returns the links to an id that is gone, or to an id on a page that is gone.
func (p *Pages) Dangling() []blocks.Link {
	l, err := newLayout(p.cfg, p.root)
	return slices.DeleteFunc(p.Index.Dangling(), func(link blocks.Link) bool {
		page, _ := p.Target(link.ToPath, "")
		// Of a file that is not cg's to read, nothing is known.
		return page == nil && (err != nil || !isPageName(link.ToPath) || l.owner(link.ToPath) == nil || p.files[link.ToPath] != nil || p.isLink(link.ToPath))
	})
}

func (p *Pages) isLink(name string) bool {
	info, err := os.Lstat(filepath.Join(p.root, name))
	return err == nil && !info.Mode().IsRegular()
}

func (p *Pages) whyDangling(l blocks.Link) string {
	if page, _ := p.Target(l.ToPath, ""); page == nil {
		return "there is no such page"
	}
	return "the page has no such id"
}

// differences compares gh-pages/ with what a build would put there. The notes must be placed.
func (p *Pages) differences(list []notes.Note) (found diag.List, err error) {
	notes.Render(list)
	want, err := generate(p.cfg, p.Index, list)
	if err != nil {
		return nil, err
	}
	report := func(name, message string) {
		found = append(found, diag.Errorf("%s", message).At(p.cfg.Output(name), 0).Fixf("run `cg site build` and commit the result"))
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got, err := os.ReadFile(p.cfg.Output(name)); err != nil {
			report(name, "this generated file is missing")
		} else if !bytes.Equal(got, want[name]) {
			report(name, "this differs from what the build generates")
		}
	}
	for _, name := range strayIndexes(p) {
		report(name, "the page of this index is gone")
	}
	return found, nil
}
