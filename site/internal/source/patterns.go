package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// matches reports whether one of the patterns names a file or folder of the workspace, by its path from the site's root.
func (w *workspace) matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return w.match(pattern, name) })
}

// match takes a pattern as relative to the workspace or to the site's root, whichever fits. A
// pattern that names a folder names all that is in it. Like a Mac's disk, it overlooks letter case and
// how an accent is spelt.
func (w *workspace) match(pattern, name string) bool {
	fold := func(s string) string { return strings.ToLower(norm.NFC.String(s)) }
	pattern = fold(pattern)
	prefix := fold(w.prefix())
	for at := strings.TrimPrefix(fold(name), prefix); at != "." && at != "" && at+"/" != prefix; at = path.Dir(at) {
		if doublestar.MatchUnvalidated(pattern, at) || doublestar.MatchUnvalidated(pattern, prefix+at) {
			return true
		}
	}
	return false
}

// Excludes reports whether the settings leave out a page that lies in a workspace.
func (p *Pages) Excludes(page string) bool {
	l, err := newLayout(p.cfg, p.root)
	return err == nil && slices.ContainsFunc(l.workspaces, func(w *workspace) bool {
		return strings.HasPrefix(page, w.prefix()) && w.matches(w.Exclude, page)
	})
}

// IdlePatterns warns of each pattern in the settings that matches nothing. Only the working pages
// can tell, since the others lack what is excluded.
func (p *Pages) IdlePatterns() (list diag.List) {
	if p.loaded == nil || !p.loaded.listing.isWorking() {
		return nil
	}
	l := p.loaded.listing
	names := append(l.Paths(), l.passedOver...)
	for i, settings := range p.cfg.Workspaces {
		w := &workspace{Workspace: settings}
		report := func(setting string, patterns []string, what string, matches func(pattern string) bool) {
			for _, pattern := range slices.DeleteFunc(slices.Clone(patterns), matches) {
				list = append(list, diag.Warnf("the pattern %q in %s matches no %s", pattern, setting, what).
					At(p.cfg.File, p.cfg.Line(fmt.Sprintf("workspace.%d.%s", i, setting))).Fixf("correct it, or remove it"))
			}
		}
		namesPage := func(pattern string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, w.prefix()) && w.match(pattern, name) })
		}
		report("exclude", w.Exclude, "page under "+p.File(w.Dir)+", and so keeps none private", namesPage)
		report("render", w.Rendered, "page under "+p.File(w.Dir), namesPage)
		report("dynamic", w.Dynamic, "page under "+p.File(w.Dir), namesPage)
		report("page_scoped", w.PageScoped, "id", func(pattern string) bool { return p.Unread() != nil || p.hasID(w.Name, pattern) })
	}
	return list
}

func (p *Pages) hasID(workspace, pattern string) bool {
	matches := func(a blocks.Anchor) bool {
		return doublestar.MatchUnvalidated(pattern, strings.ReplaceAll(a.ID, "/", "-"))
	}
	return slices.ContainsFunc(p.Pages(), func(page *blocks.Page) bool {
		return page.Workspace == workspace && slices.ContainsFunc(page.Anchors, matches)
	})
}
