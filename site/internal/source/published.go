package source

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// Without site.git, the published site is a copy in local/ of the pages that the last deploy took
// in, with the scripts, data and figures that they use. Each function here that writes to the copy
// needs the site's lock.

// Deployed is what the indexes on the public branch say of the site.
type Deployed struct {
	Commit string             `json:"commit"`
	Pages  map[string]Indexed `json:"pages"`
	Links  map[string]string  `json:"links,omitempty"` // the page to which each other path leads
}

// Indexed tells one version of a page from another.
type Indexed struct {
	Sum     string `json:"sum"`
	Drawing string `json:"drawing,omitempty"`
}

const deployedFile = ".deployed.json"

func copyPath(cfg *config.Config, name string) string { return cfg.Local("published", name) }

// LastDeployed returns what the copy is a copy of. It has no pages if there is no copy.
func LastDeployed(cfg *config.Config) (d Deployed) {
	data, _ := os.ReadFile(copyPath(cfg, deployedFile))
	if json.Unmarshal(data, &d) != nil {
		return Deployed{}
	}
	return d
}

func (d Deployed) save(cfg *config.Config) error {
	data, err := json.Marshal(d)
	if err == nil {
		_, err = atomicfile.Write(copyPath(cfg, deployedFile), data, 0o600)
	}
	return err
}

// filesOf returns those of some pages that are no routes, in order.
func filesOf(pages map[string]Indexed) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pages)), func(page string) bool {
		_, route := blocks.SplitRoute(page)
		return route != ""
	})
}

// Missing returns the deployed files that the copy lacks, in order.
func (d Deployed) Missing(cfg *config.Config) []string {
	return slices.DeleteFunc(filesOf(d.Pages), func(page string) bool {
		_, err := os.Stat(copyPath(cfg, page))
		return err == nil
	})
}

// Published reads the published site, with no network. Before the first fetch or deploy it has no pages.
func Published(ctx context.Context, cfg *config.Config) (*Pages, error) {
	if clone, ok := LastFetched(cfg); ok {
		return clone.Scan(ctx)
	}
	d := LastDeployed(cfg)
	if cfg.Site.Git != "" || len(d.Pages) == 0 {
		return version{cfg: cfg, read: func(string) ([]byte, error) { return nil, fs.ErrNotExist }}.pages(ctx)
	}
	folder := Folder{cfg: cfg, root: copyPath(cfg, ""), cache: "published", version: drawn.Published, partial: true, links: d.Links, deployed: d.Pages}
	return folder.Scan(ctx)
}

// asDeployed returns a file for each deployed page, given those of the copy. One that the copy
// lacks, or has in another version, is an empty page.
func (l *Listing) asDeployed() (files []*file) {
	for _, path := range filesOf(l.deployed) {
		w := l.layout.owner(path)
		f := l.file(path)
		switch {
		case w == nil: // It has been excluded since.
		case f != nil && f.page != nil && f.page.Sum == l.deployed[path].Sum:
			files = append(files, f)
		default:
			empty, _ := w.Scan(path, []byte(emptyPage))
			empty.Sum = l.deployed[path].Sum
			files = append(files, &file{path: path, workspace: w, page: empty, notAtHand: true})
		}
	}
	return files
}

// findNotAtHand leaves unread the deployed pages that the copy lacks.
func (p *Pages) findNotAtHand(files []*file) {
	reason := diag.Warnf("is not at hand as it was deployed").Fixf("run `cg site build && cg site deploy`")
	var paths []string
	for _, f := range files {
		if f.notAtHand {
			f.leaveUnread(reason)
			paths = append(paths, f.path)
		}
	}
	if paths != nil {
		p.tolerate(diag.List{diag.Warnf("this folder has no copy of %s as deployed, so questions and notes there wait: %s",
			diag.Count(len(paths), "page"), phrase.Few(paths)).Fixf("%s", reason.Fix)})
	}
}

// KeepAsPublished makes the copy hold these pages, which a deploy has just taken in, and nothing else.
func (p *Pages) KeepAsPublished(ctx context.Context, d Deployed) error {
	// A run that is killed halfway leaves no copy, rather than a mixture of two.
	if err := os.RemoveAll(copyPath(p.cfg, deployedFile)); err != nil {
		return err
	}
	names := slices.Concat(p.wholePages(), p.dependencies(), p.figures())
	slices.Sort(names)
	names = slices.Compact(names)
	if err := pruneCopy(p.cfg, names); err != nil {
		return err
	}
	if err := p.copyFiles(ctx, names); err != nil {
		return err
	}
	return d.save(p.cfg)
}

// Restore makes the copy agree with a branch that was deployed from elsewhere, or after the copy
// was lost. Of the working pages it takes those that are as the branch's indexes have them, and
// whose macros isPublic knows. Nothing vouches for a working figure, so none is taken.
func Restore(ctx context.Context, cfg *config.Config, d Deployed, isPublic func(name, definition string) bool) error {
	if !maps.Equal(d.Pages, LastDeployed(cfg).Pages) {
		if err := os.RemoveAll(copyPath(cfg, "")); err != nil {
			return err
		}
	}
	if err := d.save(cfg); err != nil {
		return err
	}
	working := Working(cfg)
	working.version = drawn.Other // Only some of the pages are read, and the drawings of the rest have to stay.
	found, err := working.List()
	if err != nil {
		return nil //nolint:nilerr // With no working pages, those that the copy lacks stay unread.
	}
	// The files that a page loads are not told apart by page, so the pages are read again until none is in doubt.
	for wanted := d.Missing(cfg); len(wanted) > 0; {
		pages, err := found.Only(wanted).Read(ctx)
		if err != nil {
			return err
		}
		same := pages.sameAs(d, isPublic)
		if len(same) == len(wanted) {
			return pages.copyFiles(ctx, slices.Concat(same, pages.newToCopy()))
		}
		wanted = same
	}
	return nil
}

// sameAs returns the pages that are as they were deployed, with all that they load.
func (p *Pages) sameAs(d Deployed, isPublic func(name, definition string) bool) []string {
	// A drawing vouches for the files that it was made from, and not for others of those names in the copy.
	agreesWithCopy := !slices.ContainsFunc(p.dependencies(), func(name string) bool {
		copied, err := os.ReadFile(copyPath(p.cfg, name))
		data, _ := p.read(name)
		return err == nil && !slices.Equal(copied, data)
	})
	differs := map[string]bool{} // by file
	for _, page := range p.Pages() {
		isSame := !page.Unread && d.Pages[page.Path] == Indexed{page.Sum, page.Drawing} && (page.Drawing == "" || agreesWithCopy)
		for name, definition := range p.Macros(page.Path).KaTeX() {
			isSame = isSame && isPublic(name, definition)
		}
		if file, _ := blocks.SplitRoute(page.Path); !isSame {
			differs[file] = true
		}
	}
	return slices.DeleteFunc(p.wholePages(), func(path string) bool { return differs[path] })
}

// newToCopy returns the dependencies that the copy lacks.
func (p *Pages) newToCopy() []string {
	return slices.DeleteFunc(p.dependencies(), func(name string) bool {
		_, err := os.Stat(copyPath(p.cfg, name))
		return err == nil
	})
}

func (p *Pages) wholePages() (paths []string) {
	for _, page := range p.Pages() {
		if !page.Unread && !p.files[page.Path].isRoute() {
			paths = append(paths, page.Path)
		}
	}
	return paths
}

// dependencies returns the files other than pages from which the pages have their macros and their drawings.
func (p *Pages) dependencies() []string {
	names := map[string]bool{}
	for _, name := range p.Scripts() {
		names[name] = true
	}
	for _, f := range p.files {
		for _, drawnAt := range append(slices.Collect(maps.Values(f.routes)), f) {
			if drawnAt.drawing == nil || drawnAt.unread != nil {
				continue
			}
			for name := range drawnAt.drawing.Files {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (p *Pages) figures() (names []string) {
	for _, page := range p.Pages() {
		names = append(names, figuresOf(page)...)
	}
	return names
}

func figuresOf(page *blocks.Page) (names []string) {
	for _, m := range page.Mentions {
		if m.Path != "" {
			names = append(names, m.Path)
		}
	}
	return names
}

// copyFiles leaves out a file that is private or absent, and one that has been edited since it was read.
func (p *Pages) copyFiles(ctx context.Context, names []string) error {
	return parallel.Each(ctx, names, func(name string) error {
		if !filepath.IsLocal(name) {
			return nil
		}
		data, err := p.read(name)
		if err != nil || !p.isAsRead(name, data) {
			return os.RemoveAll(copyPath(p.cfg, name))
		}
		_, err = atomicfile.Write(copyPath(p.cfg, name), data, 0o600)
		return err
	})
}

func (p *Pages) isAsRead(name string, data []byte) bool {
	if page := p.Page(name); page != nil {
		_, sum := scriptline.Scan(data)
		return sum == page.Sum
	}
	return p.loaded.isUnchanged(name)
}

// pruneCopy removes all but the named files, which are in order.
func pruneCopy(cfg *config.Config, names []string) error {
	var folders []string
	err := fs.WalkDir(os.DirFS(copyPath(cfg, "")), ".", func(name string, entry fs.DirEntry, err error) error {
		_, wanted := slices.BinarySearch(names, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			folders = append(folders, name)
		case !wanted:
			return os.Remove(copyPath(cfg, name))
		}
		return nil
	})
	for _, name := range slices.Backward(folders) {
		_ = os.Remove(copyPath(cfg, name)) // Only an empty one goes.
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
