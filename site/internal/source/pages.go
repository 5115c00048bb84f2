// Package source lists and reads pages: from a folder, from a revision of the site's
// repository, or from a clone of what is published.
//
// It changes no page, and knows nothing of notes or of gh-pages/.
package source

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// Pages is one version of the site. A page that cannot be read is Unread, and of two
// blocks with one key the first is kept, so that a faulty page stops nobody but the build.
type Pages struct {
	*pin.Site
	Faults diag.List

	cfg     *config.Config
	root    string
	version string
	files   map[string]*file
	drafts  gitNames
	parsed  int                               // how many the cache did not have
	read    func(path string) ([]byte, error) // any file of this version
	drawn   *drawn.Site
	loaded  *loaded
	xml     []string  // the XML files among the pages
	notices diag.List // the warnings among Faults in full, with an error for each that only a check fails on
}

// A version is the files of one version of the site, each with the page that its own bytes hold.
type version struct {
	cfg    *config.Config
	name   string // under which its drawings are remembered; "" for a revision or a copy
	root   string
	files  []*file
	links  links
	drafts gitNames
	faults diag.List
	read   func(path string) ([]byte, error)
}

// pages draws what is drawn by script, and joins the pages into a site.
func (v version) pages(ctx context.Context) (*Pages, error) {
	p := &Pages{cfg: v.cfg, root: v.root, version: v.name, read: v.read, drafts: v.drafts, files: make(map[string]*file, len(v.files)), drawn: drawn.New(v.cfg, v.name, v.read)}
	p.Faults = slices.Clone(v.faults)
	p.notices = v.faults.Only(diag.Warning)
	for _, f := range v.files {
		p.files[f.path], f.shown = f, f.page
		if f.err != nil {
			faults := diag.From(f.err)
			p.Faults = append(p.Faults, p.InFiles(faults)...)
			f.shown, _ = f.workspace.Scan(f.path, []byte(emptyPage))
			f.leaveUnread(diag.Warnf("has a fault: %s", faults[0].Message).Fixf("%s", faults[0].Fix))
		}
		if f.parsed {
			p.parsed++
		}
	}
	p.findNotAtHand(v.files)
	p.findHalfWritten(v.files)
	routes, err := p.draw(ctx, v.files)
	if err != nil {
		return nil, err
	}
	keys, err := p.partTwins(ctx, slices.Concat(v.files, routes))
	if err != nil {
		return nil, err
	}
	p.Site = pin.NewSite(depend.New(keys.Join(), p.macrosInScripts()))
	p.PageBytes = p.read
	p.addLinks(v.links)
	return p, nil
}

func (p *Pages) keysOf(files []*file) *blocks.KeyTable {
	var pages []*blocks.Page
	for _, f := range files {
		if f.shown != nil {
			name, _ := blocks.SplitRoute(f.path)
			f.shown.Draft = p.drafts.cover(name)
			pages = append(pages, f.shown)
		}
	}
	return blocks.NewKeyTable(pages, p.cfg.Aliases)
}

// tolerate takes in findings that stop no build. Faults gets the first few, as warnings.
func (p *Pages) tolerate(list diag.List) {
	p.notices = append(p.notices, list...)
	for _, d := range firstFew(list) {
		d.Severity = diag.Warning
		p.Faults = append(p.Faults, d)
	}
}

// File returns where a page is on disk, in the form in which to show it.
func (p *Pages) File(page string) string { return diag.ShortPath(filepath.Join(p.root, page)) }

// InFiles returns diagnostics about pages with their files where the user can open them.
func (p *Pages) InFiles(list diag.List) diag.List {
	list = slices.Clone(list)
	for i := range list {
		list[i].File = p.File(list[i].File)
	}
	return list
}

// URL returns where readers see a block.
func (p *Pages) URL(b *blocks.Block) string { return p.cfg.Site.URL + b.Href() }

// HTML returns the source from which a page was scanned.
func (p *Pages) HTML(page string) ([]byte, error) {
	f := p.files[page]
	if f == nil || f.page == nil {
		return nil, fmt.Errorf("the site has no page %s", page)
	}
	return p.html(f)
}

func (p *Pages) noLongerWhole(page string) error {
	return diag.Errorf("%s is no longer a whole page", p.File(page)).Fixf("run the command again when it has been written")
}

// Skipped lists each element with an id that is no block, and why.
func (p *Pages) Skipped() ([]blocks.Skipped, error) {
	list := []blocks.Skipped{}
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		switch f := p.files[path]; {
		case f.page != nil:
			data, err := p.html(f)
			if err != nil {
				return nil, err
			}
			skipped, err := f.scanner().Skipped(f.page.Path, data)
			if err != nil {
				return nil, err
			}
			for _, s := range skipped {
				if f.shown.Drawing != "" {
					s.Line = 0 // a line of the drawing is none of the file's
				}
				list = append(list, s)
			}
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

// Sound returns why nothing should be generated from these pages, or nil.
func (p *Pages) Sound() error {
	if err := p.Faults.Err(); err != nil {
		return err
	}
	if p.Len() > 0 || slices.ContainsFunc(p.Pages(), (*blocks.Page).SeemsDrawn) {
		return nil
	}
	if causes := p.unread(); causes != nil {
		return diag.Errorf("found no blocks, since %s", causes[0].Message).Fixf("%s", causes[0].Fix)
	}
	if len(p.Pages()) == 0 {
		return diag.Errorf("found no blocks, since there is no whole HTML page in the workspaces under %s", p.File("")).
			Fixf("generate the site first, or correct site.root and each workspace's dir and exclude in cg.toml")
	}
	return diag.Errorf("found no blocks, since there is no text in %s", diag.Count(len(p.Pages()), "page")).
		Fixf("generate the site again; if a script draws the text, add render = true to the workspace in cg.toml")
}

// Root returns the folder that the pages' paths start from.
func (p *Pages) Root() string { return p.root }

// IsPublished reports whether these are the pages that readers see.
func (p *Pages) IsPublished() bool { return p.version == drawn.Published }

// Parsed counts the pages that the cache did not have.
func (p *Pages) Parsed() int { return p.parsed }

// IsFragment reports whether a file was read and is no whole page.
func (p *Pages) IsFragment(name string) bool {
	return p.files[name] != nil && p.files[name].page == nil
}

// Bare returns the paths of the pages that lack the script line, in order.
func (p *Pages) Bare(ours scriptline.Addresses) (paths []string) {
	for _, page := range p.Pages() {
		if f := p.files[page.Path]; f.err == nil && !f.notAtHand && !f.isRoute() && !ours.Among(page.Path, f.content.Scripts) {
			paths = append(paths, page.Path)
		}
	}
	return paths
}
