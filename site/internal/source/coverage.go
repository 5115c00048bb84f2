package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/browser"
)

// Coverage counts the blocks by what they are. Sections alone are no sign that the mathematics was found.
type Coverage struct {
	Statements int `json:"statements"`
	Proofs     int `json:"proofs"`
	Steps      int `json:"steps"` // and cases
	Sections   int `json:"sections"`
}

func (c Coverage) mathematics() int { return c.Statements + c.Proofs + c.Steps }

// Coverage counts the site's blocks.
func (p *Pages) Coverage() Coverage { return coverage(p.Pages()...) }

func coverage(pages ...*blocks.Page) (c Coverage) {
	for _, page := range pages {
		for _, b := range page.Blocks {
			switch {
			case b.Kind == blocks.WholePage:
			case b.IsSection():
				c.Sections++
			case b.Kind == blocks.Proof:
				c.Proofs++
			case b.IsStatement():
				c.Statements++
			default:
				c.Steps++
			}
		}
	}
	return c
}

const markStatements = `start each with its name in bold, as in "Theorem 2.", or name them with a CSS selector as the workspace's blocks in cg.toml; ` +
	"`cg site blocks --skipped` shows the ids that were passed over"

// unseen says why the site may have statements that are no blocks.
func (p *Pages) unseen() diag.List {
	list := append(p.unread(), p.undrawn()...)
	c := p.Coverage()
	failed := slices.ContainsFunc(p.Pages(), func(page *blocks.Page) bool { return page.Unread })
	if list == nil && !failed && c.mathematics() == 0 {
		list = append(list, diag.Warnf("no statement was recognised, so readers can comment only on sections and passages").Fixf("%s", markStatements))
	}
	return list
}

// unread names the files that cg cannot read as pages, if the site's mathematics seems to be in them.
func (p *Pages) unread() (list diag.List) {
	statements := p.Coverage().Statements
	var fragments []string
	for name, f := range p.files {
		if f.page == nil && f.err == nil {
			fragments = append(fragments, name)
		}
	}
	if slices.Sort(fragments); len(fragments) > 0 && len(fragments) >= len(p.Pages()) && (statements == 0 || p.onlyIn(fragments) > statements) {
		list = append(list, diag.Warnf("%d of the %s are fragments, with no doctype, <html>, <head> or <title>, and only whole pages are read: %s",
			len(fragments), diag.Count(len(p.files), "HTML file"), phrase.Few(fragments)).
			Fixf("if a generator makes pages of them, set site.root in cg.toml to its output; if a page's script loads them, add render = true to the workspace"))
	}
	const filesPerStatement = 4
	holdMost := func(files []string) bool { return len(files) > statements*filesPerStatement }
	if !holdMost(p.xml) {
		return list
	}
	if pages := slices.DeleteFunc(slices.Clone(p.xml), func(name string) bool { return !p.isXMLPage(name) }); holdMost(pages) {
		list = append(list, diag.Warnf("the site has %s in XML, and cg reads only HTML: %s", diag.Count(len(pages), "page"), phrase.Few(pages)).
			Fixf("publish them as HTML, with your generator's option for that or with xsltproc and their style sheet, and set site.root in cg.toml to the result"))
	}
	return list
}

// onlyIn estimates how many statements the fragments have and the pages lack. Some generators
// write a copy of each statement into a fragment, for a pop-up.
func (p *Pages) onlyIn(fragments []string) int {
	known := map[string]bool{}
	for b := range p.All() {
		known[b.Hash] = true
	}
	const most = 24
	sample := spread(fragments, most)
	lacking := 0
	for _, name := range sample {
		data, _ := p.read(name)
		if page, _ := p.files[name].workspace.Scan(name, append([]byte("<!doctype html>"), data...)); page != nil {
			lacking += len(slices.DeleteFunc(page.Blocks, func(b *blocks.Block) bool { return !b.IsStatement() || known[b.Hash] }))
		}
	}
	return lacking * len(fragments) / len(sample)
}

func isXMLName(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".xml") || strings.EqualFold(ext, ".xhtml")
}

// isXMLPage tells what a browser shows as a page from data, feeds and site maps.
func (p *Pages) isXMLPage(name string) bool {
	const start = 1000
	data, _ := p.read(name)
	has := func(mark string) bool { return bytes.Contains(data[:min(len(data), start)], []byte(mark)) }
	return slices.ContainsFunc([]string{"<?xml-stylesheet", "<html"}, has) && !slices.ContainsFunc([]string{"<rss", "<feed", "<urlset", "<sitemapindex"}, has)
}

// guessDrawn returns Page.SeemsDrawn as corrected by the rest of the site: a page that is merely
// short is static if most of the pages that load the same scripts are.
func (p *Pages) guessDrawn() func(*blocks.Page) bool {
	majority := map[string]int{} // by family; above zero if that is static
	for _, page := range p.Pages() {
		if page.SeemsDrawn() {
			majority[page.Signs.Family]--
		} else {
			majority[page.Signs.Family]++
		}
	}
	return func(page *blocks.Page) bool {
		return page.AwaitsText() || page.SeemsDrawn() && majority[page.Signs.Family] <= 0
	}
}

// undrawn names the pages that seem to need a browser, in workspaces whose settings have no word on that.
func (p *Pages) undrawn() diag.List {
	var paths []string
	seemsDrawn := p.guessDrawn()
	for _, page := range p.Pages() {
		if p.files[page.Path].workspace.Render == nil && seemsDrawn(page) {
			paths = append(paths, page.Path)
		}
	}
	if paths == nil {
		return nil
	}
	fix := "add render = true to the workspace in cg.toml, or render = false if they have no mathematics"
	if _, err := browser.Find(p.cfg.Site.Browser); err != nil {
		fix = diag.From(err)[0].Fix + "; then " + fix
	}
	return diag.List{diag.Warnf("the blocks of %s seem to be drawn by script, so their statements and steps have no chips: %s",
		diag.Count(len(paths), "page"), phrase.Few(paths)).Fixf("%s", fix)}
}
