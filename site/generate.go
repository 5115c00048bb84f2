package site

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// The files of the public branch.
const (
	scriptFile     = "comments.js"
	notesFile      = "notes.json"
	revsFile       = "revs.json"
	listFile       = "index.html"
	pagesFile      = "pages.json"
	noJekyllFile   = ".nojekyll"
	attributesFile = ".gitattributes"
	indexDir       = "blocks"
)

func indexFile(page string) string { return indexDir + "/" + page + ".json" }

func isIndexFile(name string) bool {
	return strings.HasPrefix(name, indexDir+"/") && path.Ext(name) == ".json" && isPageName(strings.TrimSuffix(name, ".json"))
}

// files is the content of gh-pages/ or of the branch, by path.
type files map[string][]byte

// generate returns every generated file, and notes.json. The notes must be placed and
// rendered, and the pages dated.
func generate(cfg *config.Config, site *blocks.Index, list []notes.Note) (files, error) {
	out, err := siteFiles(cfg, site, nil)
	if err != nil {
		return nil, err
	}
	index := indexer(cfg, site)
	for _, p := range site.Pages() {
		if out[indexFile(p.Path)], err = index(p); err != nil {
			return nil, err
		}
	}
	return out, out.addNotes(cfg, site, list)
}

// siteFiles returns the files that depend on neither one page nor the notes. It bundles the
// script unless it is given one.
func siteFiles(cfg *config.Config, site *blocks.Index, script []byte) (_ files, err error) {
	if script == nil {
		if script, err = assets.Bundle(assets.Settings{SiteURL: cfg.Site.URL, RepoURL: cfg.Comments.WebURL}); err != nil {
			return nil, err
		}
	}
	paths := make([]string, len(site.Pages()))
	for i, p := range site.Pages() {
		paths[i] = p.Path
	}
	list, err := json.Marshal(paths)
	return files{scriptFile: script, pagesFile: list, noJekyllFile: {}, attributesFile: withMarks(nil, marks)}, err
}

// addNotes adds notes.json and the files that follow from it.
func (out files) addNotes(cfg *config.Config, site *blocks.Index, list []notes.Note) (err error) {
	revs := map[string]string{}
	for _, n := range list {
		if p := site.Page(n.Page); p != nil {
			revs[p.Path] = p.Rev
		}
	}
	data, err := json.MarshalIndent(revs, "", "  ")
	if err != nil {
		return err
	}
	out[revsFile], out[notesFile] = append(data, '\n'), notes.Marshal(list)
	out[listFile], err = notesPage(cfg, site, list)
	return err
}

// indexer returns the function that makes a page's index.
func indexer(cfg *config.Config, site *blocks.Index) func(*blocks.Page) ([]byte, error) {
	settings := map[string]blocks.ScriptSettings{}
	for _, w := range cfg.Workspaces {
		settings[w.Name] = blocks.ScriptSettings{Maintainer: cfg.Comments.Maintainer, Select: w.Blocks, Ignore: w.Ignore}
	}
	former := map[string]map[string][]string{} // by page
	for key, labels := range site.FormerLabels() {
		page := site.Find(key, "").Page
		if former[page] == nil {
			former[page] = map[string][]string{}
		}
		former[page][key] = labels
	}
	return func(p *blocks.Page) ([]byte, error) {
		s := settings[p.Workspace]
		s.Aliases = former[p.Path]
		return p.MarshalIndex(s)
	}
}

// fingerprint names all that the generated files depend on, apart from the notes.
func (p *Pages) fingerprint() string {
	var sums strings.Builder
	for _, page := range p.Pages() {
		sums.WriteString(page.Path + "\x00" + page.Sum)
	}
	return digest(outputSettings(p.cfg), assets.Digest(), sums.String())
}

// ready returns the notes placed under the site's blocks and rendered.
func ready(site *blocks.Index, list []notes.Note) []notes.Note {
	list = notes.Place(site, list)
	notes.Render(list)
	return list
}
