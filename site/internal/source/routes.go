package source

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
)

// mostRoutes is how many routes of one file are drawn. A calendar's links, for one, never end.
const mostRoutes = 300

// longestRoute leaves room, in a file's name, for a route whose signs are all escaped.
const longestRoute = 120

// A crawl follows the site's links to the routes of the files that are drawn.
type crawl struct {
	*Pages
	pending []string                   // links that have yet to be followed
	named   map[*file]map[string]*file // the routes of each file, by their names
	cut     map[string]string          // by file, which of its routes are past a limit
	routes  []*file
}

func newCrawl(p *Pages, files []*file) *crawl {
	c := &crawl{Pages: p, named: map[*file]map[string]*file{}, cut: map[string]string{}}
	for _, f := range files {
		c.pending = append(c.pending, f.routeLinks...)
	}
	return c
}

// next returns the routes that are new among the links of some pages that were just drawn.
func (c *crawl) next(pages []*drawn.Page) (due []*drawn.Page) {
	for _, page := range pages {
		c.pending = append(c.pending, page.Links...)
	}
	for _, link := range c.pending {
		name, route, _ := strings.Cut(link, "\x00")
		f := c.drawnFileAt(name)
		if f == nil {
			continue
		}
		if c.named[f] == nil {
			c.named[f] = map[string]*file{}
			f.routes = map[string]*file{}
		}
		routeName := blocks.RouteName(route)
		switch same := c.named[f][routeName]; {
		case same != nil:
			f.routes[route] = same
		case len(c.named[f]) == mostRoutes:
			c.cut[f.path] = fmt.Sprintf("more than %d routes of this page, and the rest are", mostRoutes)
		case len(route) > longestRoute:
			c.cut[f.path] = fmt.Sprintf("routes of this page that are longer than %d bytes, and those are", longestRoute)
		default:
			r := &file{path: f.path + route, workspace: f.workspace, content: f.content, page: f.page, drawing: f.drawing.At(route)}
			c.named[f][routeName] = r
			f.routes[route] = r
			c.routes = append(c.routes, r)
			due = append(due, r.drawing)
		}
	}
	c.pending = nil
	return due
}

// drawnFileAt finds a file as a web server does, if it is one that is drawn.
func (c *crawl) drawnFileAt(name string) *file {
	for _, candidate := range []string{name, name + ".html", path.Join(name, "index.html"), path.Join(name, "index.htm")} {
		if f := c.files[candidate]; f != nil && f.drawing != nil {
			return f
		}
	}
	return nil
}

// pages returns the routes that are pages, and tells each file of its own. A route that shows the
// same as its file, or as an earlier route, is only another address of that.
func (c *crawl) pages() (kept []*file, findings diag.List) {
	showing := map[[2]string]*file{} // by file and text
	for f := range c.named {
		showing[[2]string{f.path, f.shown.Drawing}] = f
	}
	standsFor := map[*file]*file{}
	for _, r := range c.routes {
		base := c.files[r.page.Path]
		if r.drawing.Forwards() {
			continue
		}
		if r.drawing.LeadsNowhere() {
			findings = append(findings, diag.Warnf("the site links to this route, which shows nothing: %s", r.drawing.Failure).At(c.File(r.path), 0).Fixf("correct the link"))
			continue
		}
		findings = append(findings, c.show(r)...)
		text := [2]string{base.path, r.shown.Drawing}
		if same := showing[text]; same != nil && r.unread == nil && same.unread == nil {
			standsFor[r] = same
			continue
		}
		showing[text] = r
		standsFor[r] = r
		c.files[r.path] = r
		kept = append(kept, r)
	}
	for f := range c.named {
		f.shown.Routes = map[string]string{}
		for route, r := range f.routes {
			if page := standsFor[r]; page != nil {
				f.shown.Routes[route] = page.path
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.cut)) {
		findings = append(findings, diag.Warnf("the site links to %s not read", c.cut[name]).At(c.File(name), 0).
			Fixf("if they never end, leave the page out of the workspace's render in cg.toml"))
	}
	return kept, findings
}
