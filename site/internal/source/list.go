package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// A workspace is one of the settings' with its scanner.
type workspace struct {
	config.Workspace
	*blocks.Scanner
	siteURL     string
	siteIsDrawn bool // Some workspace has pages that are drawn, and so may have routes.
}

// A layout says which files under a site's root are pages, and whose.
type layout struct {
	workspaces []*workspace // the deepest folder first, so that it wins over one around it
	own        []string     // gh-pages/ and local/, where the project folder lies in the site
}

func newLayout(cfg *config.Config, root string) (*layout, error) {
	l := new(layout)
	for _, w := range cfg.Workspaces {
		scanner, err := blocks.NewScanner(blocks.Rules{
			SiteURL: cfg.Site.URL, Name: w.Name, Dir: w.Dir, PageScoped: w.PageScoped, Blocks: w.Blocks, Ignore: w.Ignore, Dynamic: w.Dynamic, NoTerms: !w.Terms,
		})
		if err != nil {
			return nil, err
		}
		l.workspaces = append(l.workspaces, &workspace{w, scanner, cfg.Site.URL, rendersAny(cfg)})
	}
	slices.SortStableFunc(l.workspaces, func(a, b *workspace) int { return len(b.prefix()) - len(a.prefix()) })
	for _, root := range []string{root, cfg.Site.Root} {
		if project, err := filepath.Rel(RealPath(root), RealPath(cfg.Dir)); err == nil && filepath.IsLocal(project) {
			l.own = append(l.own, path.Join(project, "gh-pages"), path.Join(project, "local"))
		}
	}
	return l, nil
}

// RealPath resolves the symbolic links in a path, if it exists.
func RealPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// prefix is what the paths of the workspace's pages start with.
func (w *workspace) prefix() string { return strings.TrimPrefix(w.Dir+"/", "./") }

// IsPageName reports whether a file's name is that of a page.
func IsPageName(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".html") || strings.EqualFold(ext, ".htm")
}

// isOwn reports whether a file or folder is cg's own.
func (l *layout) isOwn(name string) bool {
	return slices.ContainsFunc(l.own, func(own string) bool { return name == own || strings.HasPrefix(name, own+"/") })
}

// isPublic reports whether a page may load a file: it is in the site, and neither hidden nor cg's.
func (l *layout) isPublic(name string) bool {
	return filepath.IsLocal(name) && !strings.Contains("/"+name, "/.") && !l.isOwn(name)
}

// owner returns the workspace of a file or folder, or nil if cg leaves it alone.
func (l *layout) owner(name string) *workspace {
	if l.isOwn(name) {
		return nil
	}
	for _, w := range l.workspaces {
		rest, ok := strings.CutPrefix(name+"/", w.prefix())
		if !ok {
			continue
		}
		if strings.Contains("/"+rest, "/.") || strings.Contains("/"+rest, "/node_modules/") || w.matches(w.Exclude, name) {
			return nil
		}
		return w
	}
	return nil
}

// A Listing is what a folder holds, before any page is read.
type Listing struct {
	Folder
	layout     *layout
	files      []*file  // sorted by path
	xml        []string // the files that may be pages in XML
	leftovers  []string // the temporary files of a run that was killed
	faults     diag.List
	passedOver []string // the pages and folders that are excluded, hidden or another workspace's
	isPart     bool     // Some files have been left out.

	drafts  gitNames // once Drafts has asked
	private gitNames // which no page may load
}

// file returns the listed file with a path, or nil.
func (l *Listing) file(path string) *file {
	i, found := slices.BinarySearchFunc(l.files, path, func(f *file, path string) int { return strings.Compare(f.path, path) })
	if !found {
		return nil
	}
	return l.files[i]
}

// Paths returns those of the HTML files, whole pages or not, in order.
func (l *Listing) Paths() []string {
	paths := make([]string, len(l.files))
	for i, f := range l.files {
		paths[i] = f.path
	}
	return paths
}

// Tidy removes what a killed run left among the pages. The caller holds the site's lock.
func (l *Listing) Tidy() {
	for _, name := range l.leftovers {
		_ = os.Remove(name) // if that is refused, so is the next edit of a page, which says why
	}
}

// Faults returns what could not be listed.
func (l *Listing) Faults() diag.List { return l.faults }

// AddTo adds every file that Read depends on to a stamp.
func (l *Listing) AddTo(stamp *cache.Stamp) {
	for _, f := range l.files {
		stamp.Add(f.path, f.stat)
	}
	for _, name := range slices.Sorted(maps.Keys(l.links)) {
		stamp.Add(name+"\x00"+l.links[name], absent)
	}
}

// List finds the pages. It follows no symbolic link: what one leads to is either found
// under its own name, or is outside the site and not ours to write to.
func (f Folder) List() (*Listing, error) {
	l, err := newLayout(f.cfg, f.root)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(f.root); err != nil || !info.IsDir() {
		return nil, diag.Errorf("the site's folder %s does not exist", diag.ShortPath(f.root)).Fixf("generate the site, or correct site.root in cg.toml")
	}
	found := &Listing{Folder: f, layout: l}
	found.links = links{}
	maps.Copy(found.links, f.links)
	for _, w := range l.workspaces {
		err := fs.WalkDir(os.DirFS(f.root), w.Dir, func(name string, entry fs.DirEntry, err error) error {
			full := filepath.Join(f.root, name)
			switch {
			case name == w.Dir && errors.Is(err, fs.ErrNotExist):
				return err
			case err != nil:
				found.faults = append(found.faults, unreadable(full, err))
			case atomicfile.IsTemporary(name):
				found.leftovers = append(found.leftovers, full)
			case entry.Type().IsRegular() && isXMLName(name) && l.owner(name) == w:
				found.xml = append(found.xml, name)
			case !entry.IsDir() && !IsPageName(name) && entry.Type()&fs.ModeSymlink == 0:
			case name != w.Dir && l.owner(name) != w:
				found.passedOver = append(found.passedOver, name)
				if entry.IsDir() {
					return fs.SkipDir
				}
			case entry.IsDir():
			case entry.Type().IsRegular():
				found.files = append(found.files, &file{path: name, workspace: w, stat: cache.StatOf(full)})
			default:
				found.addLink(name)
			}
			return nil
		})
		if err != nil && !f.partial {
			found.faults = append(found.faults, diag.Errorf("the folder of the workspace %s does not exist", w.Name).
				At(filepath.Join(f.root, w.Dir), 0).Fixf("correct its dir in cg.toml%s", f.hint))
		}
	}
	slices.SortFunc(found.files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return found, nil
}

func unreadable(name string, err error) diag.Diagnostic {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return diag.Errorf("cannot be read: %v", err).At(name, 0).Fixf("make it readable, or add it to exclude in cg.toml")
}
