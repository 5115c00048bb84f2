package site

import (
	"context"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

// addresses tells our comments.js from a script of the same name that is someone else's.
type addresses struct {
	site    *url.URL
	current string
	former  []string
}

func newAddresses(cfg *config.Config, s *state) addresses {
	site, _ := url.Parse(cfg.Site.URL) // the settings were checked
	a := addresses{site: site, current: cfg.Public.URL + scriptFile}
	for _, former := range append(slices.Clip(s.URLs), config.PagesURL(cfg.Comments.Repo)) {
		a.former = append(a.former, former+scriptFile)
	}
	return a
}

// names reports whether src, on a page, is the address, however it is spelt.
func (a addresses) names(page, src, address string) bool {
	if src == address {
		return true
	}
	got, err := a.site.ResolveReference(&url.URL{Path: "./" + page}).Parse(src)
	want, _ := url.Parse(address)
	return err == nil && want != nil && strings.EqualFold(got.Host, want.Host) && filepath.Clean(got.Path) == filepath.Clean(want.Path)
}

func (a addresses) isCurrent(page, src string) bool { return a.names(page, src, a.current) }

func (a addresses) isOurs(page, src string) bool {
	return a.isCurrent(page, src) || slices.ContainsFunc(a.former, func(former string) bool { return a.names(page, src, former) })
}

func (a addresses) hasLine(f *file) bool {
	return slices.ContainsFunc(f.scripts, func(src string) bool { return a.isCurrent(f.path, src) })
}

func (a addresses) ours(page string, data []byte) []scriptLine {
	return slices.DeleteFunc(scriptLines(data), func(line scriptLine) bool { return !a.isOurs(page, line.src) })
}

// inject returns the page with the line: kept if it is there, updated if it has an
// earlier address, and else added.
func (a addresses) inject(page string, data []byte) []byte {
	lines := a.ours(page, data)
	switch {
	case slices.ContainsFunc(lines, func(line scriptLine) bool { return a.isCurrent(page, line.src) }):
		return data
	case len(lines) > 0:
		return slices.Concat(data[:lines[0].srcStart], []byte(html.EscapeString(a.current)), data[lines[0].srcEnd:])
	}
	return withTag(data, scriptTag(a.current))
}

// rewrite edits pages, and counts those that changed. It reads each one afresh, since
// the author may have saved it after the scan.
func rewrite(ctx context.Context, root string, files []*file, edit func(page string, data []byte) []byte) (int, error) {
	var changes atomic.Int64
	err := inParallel(ctx, files, func(f *file) error {
		name := filepath.Join(root, f.path)
		data, err := os.ReadFile(name)
		if err != nil {
			return unreadable(name, err)
		}
		changed, err := atomicfile.WriteDurable(name, edit(f.path, data), 0o644)
		if err != nil {
			return fmt.Errorf("%s is left as it was, since it cannot be replaced: %w", name, err)
		}
		if changed {
			changes.Add(1)
		}
		return nil
	})
	return int(changes.Load()), err
}

// Eject takes the script line out of every page, and returns how many had it.
func Eject(ctx context.Context, cfg *config.Config) (int, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return 0, err
	}
	defer release()
	s, err := loadState(cfg)
	if err != nil {
		return 0, err
	}
	found, err := working(cfg).list()
	if err != nil {
		return 0, err
	}
	a := newAddresses(cfg, s)
	ejected, err := rewrite(ctx, cfg.Site.Root, found.files, func(page string, data []byte) []byte { return without(data, a.ours(page, data)) })
	if err != nil {
		return ejected, err
	}
	return ejected, found.faults.Err()
}
