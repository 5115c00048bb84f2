// Package drawn gives pages the blocks that their scripts draw. It remembers each drawing under
// the page and every file that the page loaded, starts a browser only for what has changed, and
// keeps a page's last good drawing for when the next one fails.
//
// It reads the site through its caller, and writes only to the cache.
package drawn

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/site/internal/browser"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// The versions of a site. Any may use another's drawing of the same files, but only its own as the last good one.
const (
	Working    = "working"
	Deployable = "deployable" // the working pages without what is private
	Published  = "published"
	Other      = "other" // a revision or a copy, of which only the last is remembered
)

// A Site is one version of the site.
type Site struct {
	cfg     *config.Config
	version string
	read    func(path string) ([]byte, error)
	outside *browser.Outside
	digests memo.Map[string, string] // by path
	html    sync.Map                 // page → its drawing, where the cache has no record of it to read
}

// New returns the version whose files read returns.
func New(cfg *config.Config, version string, read func(path string) ([]byte, error)) *Site {
	return &Site{cfg: cfg, version: cmp.Or(version, Other), read: read}
}

// A Page is a file to draw, at one address. Draw fills in its Result and Scanned.
type Page struct {
	Static  *blocks.Page // as its file has it
	Route   string       // "" for the file's own address
	Scanner *blocks.Scanner
	Hosts   []string

	Result
	Scanned *blocks.Page // the drawing to use; nil if there is none
}

// Path returns the path that the drawn page has in the site.
func (p *Page) Path() string { return p.Static.Path + p.Route }

// At returns the same file at a route, yet to be drawn.
func (p *Page) At(route string) *Page {
	return &Page{Static: p.Static, Route: route, Scanner: p.Scanner.AtRoute(route), Hosts: p.Hosts}
}

// A Result is what came of a page, ready for use.
type Result struct {
	Attempt
	Unsteady string   // the block that was not the same in two drawings
	Links    []string // the routes that the drawing links to, as RouteLinks gives them
	Digest   string   // of its bytes
	Version  string   // whose record has that drawing
}

// Blocks returns the page as it was drawn, or after a failure as it was last drawn, or else nil.
func (p *Page) Blocks() *blocks.Page {
	if p.Scanned == nil {
		return nil
	}
	return p.Static.WithDrawing(p.Scanned.Clone(), p.Digest)
}

// Draw brings the pages' results up to date, and then those of the pages that next returns for
// them, until it returns none. next may be nil. Draw fails only when ctx ends.
func (s *Site) Draw(ctx context.Context, pages []*Page, next func(drawn []*Page) []*Page) error {
	s.outside = browser.NewOutside(ctx)
	known := s.results()
	now := map[string]cache.Entry[Result]{}
	updated := map[string]bool{}
	d := newDrawer(ctx, s)
	defer d.close()
	for len(pages) > 0 {
		parallel.All(pages, func(p *Page) {
			stored, _ := known.Get(p.Path())
			p.Result = stored.About
			p.Scanned = stored.Page
		})
		due := slices.DeleteFunc(slices.Clone(pages), s.mayUse)
		// In this order the first few pages are a fair sample, by which the drawer may give up.
		slices.SortStableFunc(due, func(a, b *Page) int { return cmp.Compare(a.Static.Sum, b.Static.Sum) })
		d.total += len(due)
		if err := parallel.Each(ctx, due, d.update); err != nil {
			return err
		}
		for _, p := range due {
			updated[p.Path()] = true
		}
		for _, p := range pages {
			now[p.Path()] = cache.Entry[Result]{Page: p.Scanned, About: p.Result}
		}
		if next == nil {
			break
		}
		pages = next(pages)
	}
	if s.version == Other {
		return nil
	}
	for _, gone := range known.Save(now, func(path string) bool { return updated[path] }) {
		cache.Remove(s.cfg, recordName(s.version, gone))
	}
	return nil
}

// results spares reading and scanning the drawings again. A revision or a copy starts from
// those of the working version, from which it mostly differs little.
func (s *Site) results() *cache.Pages[Result] {
	if s.version == Other {
		return cache.OpenPages[Result](s.cfg, "pages/drawn-"+Working)
	}
	return cache.OpenPages[Result](s.cfg, "pages/drawn-"+s.version)
}

func (s *Site) mayUse(p *Page) bool {
	return s.holds(p.Attempt, p) && (p.Version == s.version || p.Failure == "")
}

// HTML returns the drawing that a page's blocks are from.
func (s *Site) HTML(p *Page) ([]byte, error) {
	if html, ok := s.html.Load(p.Path()); ok {
		return []byte(html.(string)), nil
	}
	if good := s.load(p.Version, p.Path()).Good; digest([]byte(good.HTML)) == p.Digest {
		return []byte(good.HTML), nil
	}
	s.results().Forget(p.Path())
	return nil, fmt.Errorf("the drawing of %s has changed meanwhile; run the command again", p.Path())
}

// digestOf reads a file once, however many pages load it. A missing one has the digest "".
func (s *Site) digestOf(path string) string {
	return s.digests.Get(path, func() string { return digestIfRead(s.read(path)) })
}

func digestIfRead(data []byte, err error) string {
	if err != nil {
		return ""
	}
	return digest(data)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}
