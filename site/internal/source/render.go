package source

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
)

// draw shows each page that the settings name as its scripts draw it, and returns the routes that the site links to.
func (p *Pages) draw(ctx context.Context, files []*file) (routes []*file, err error) {
	var pages []*drawn.Page
	for _, f := range files {
		if f.page != nil && f.unread == nil && f.page.MayDraw() && f.workspace.matches(f.workspace.Rendered, f.path) {
			f.drawing = f.toDraw()
			pages = append(pages, f.drawing)
		}
	}
	if pages == nil {
		return nil, nil
	}
	links := newCrawl(p, files)
	if err := p.drawn.Draw(ctx, pages, links.next); err != nil {
		return nil, err
	}
	var findings diag.List
	for _, page := range pages {
		findings = append(findings, p.show(p.files[page.Path()])...)
	}
	routes, ofRoutes := links.pages()
	for _, r := range routes {
		pages = append(pages, r.drawing)
	}
	p.tolerate(slices.Concat(noBrowser(pages), p.refusedHosts(pages)))
	p.tolerate(append(findings, ofRoutes...))
	return routes, nil
}

// show gives a file or a route the page that was drawn, and returns what the author should know of that.
func (p *Pages) show(f *file) diag.List {
	page := f.drawing
	drawing := page.Blocks()
	// The last good drawing may show what has been withdrawn since, so what goes out has not even its titles.
	goesOut := p.version == drawn.Published || p.version == drawn.Deployable
	switch {
	case drawing != nil && (page.Failure == "" || !goesOut):
		f.shown = drawing
	case page.Route != "":
		f.shown, _ = page.Scanner.ScanDrawing(f.page.Path, []byte(emptyPage))
		f.shown.Sum = f.page.Sum
	}
	isStub := page.Redirects && drawing == nil && f.page.Signs.Mount == "" // It has nothing to miss.
	if page.Failure != "" && !isStub {
		f.leaveUnread(diag.Warnf("could not be drawn: %s", page.Failure).Fixf("%s", cmp.Or(page.Fix, "open it in a browser and mend it")))
	}
	return p.InFiles(page.Findings())
}

const emptyPage = "<!doctype html>"

// html returns what a page's blocks were read from.
func (p *Pages) html(f *file) ([]byte, error) {
	if f.isDrawn() {
		return p.drawn.HTML(f.drawing)
	}
	return p.read(f.page.Path)
}

// noBrowser returns one warning for all the pages that wait for a browser.
func noBrowser(pages []*drawn.Page) diag.List {
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *drawn.Page) bool { return !p.NoBrowser })
	if len(pages) == 0 {
		return nil
	}
	return diag.List{diag.Warnf("%s could not be drawn, so notes and questions there wait: %s",
		diag.Count(len(pages), "page"), pages[0].Failure).Fixf("%s", pages[0].Fix)}
}

// refusedHosts returns a warning for each workspace whose pages wanted other hosts, with the line that would allow those.
func (p *Pages) refusedHosts(pages []*drawn.Page) (list diag.List) {
	for _, w := range p.cfg.Workspaces {
		var wanting, hosts []string
		for _, page := range pages {
			if page.Static.Workspace == w.Name && len(page.Refused) > 0 {
				wanting = append(wanting, page.Path())
				hosts = append(hosts, page.Refused...)
			}
		}
		if wanting == nil {
			continue
		}
		slices.Sort(hosts)
		hosts = slices.Compact(hosts)
		subject := "the page"
		if others := len(wanting) - 1; others > 0 {
			subject += " and " + diag.Count(others, "other")
		}
		list = append(list, diag.Warnf("%s wanted scripts or data from %s, which cg may not ask", subject, strings.Join(hosts, ", ")).At(p.File(wanting[0]), 0).
			Fixf("if the text needs them, give the workspace %s in cg.toml the line render_hosts = %s", w.Name, tomlList(slices.Concat(w.RenderHosts, hosts))))
	}
	return list
}

func tomlList(items []string) string {
	data, _ := json.Marshal(items) // a JSON list of strings is a TOML one too
	return strings.ReplaceAll(string(data), `","`, `", "`)
}
