// Package output turns an index and a set of notes into the public files. One generator
// feeds gh-pages/, the public branch and the preview, so the three cannot differ.
//
// It reads no page and no network, and of gh-pages/ it writes only what can be generated again.
package output

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// The generated files.
const (
	ScriptFile     = scriptline.Script
	ListFile       = "index.html"
	PagesFile      = "pages.json"
	NoJekyllFile   = ".nojekyll"
	AttributesFile = ".gitattributes"
	revsFile       = "revs.json"
	indexDir       = "blocks"
)

// Files is the content of gh-pages/ or of the branch, by path.
type Files map[string][]byte

// A Generator makes the files of one site. The pages must be dated, and the set ready.
type Generator struct {
	Config *config.Config
	Site   *depend.Graph
	Set    notestore.Set
	Stored func(name string) []byte // a file as it was last generated, or nil; may be nil
	Order  []string                 // of the pages, as pages.json has it; nil if the site knows it

	cache *Cache // It is nil but in Write.
}

// A file is a generated one, whose content is made only when it is needed.
type file struct {
	name    string
	from    func() origin // nil if that is as costly to work out as the content
	content func() ([]byte, error)
}

// An origin names all that a file's content follows from, beside cg and the settings.
type origin struct {
	Sum, Rev string // of a page
	Rest     string
}

func settingsAlone() origin { return origin{} }

// All returns every generated file, and the set's.
func (g Generator) All(ctx context.Context) (Files, error) { return g.withSet(ctx, g.files()) }

// OfNotes returns the set's files and those that follow from it.
func (g Generator) OfNotes(ctx context.Context) (Files, error) { return g.withSet(ctx, g.noteFiles()) }

func (g Generator) withSet(ctx context.Context, files []file) (Files, error) {
	var mu sync.Mutex
	out := g.Set.Files()
	return out, parallel.Each(ctx, files, func(f file) error {
		data, err := f.content()
		mu.Lock()
		defer mu.Unlock()
		out[f.name] = data
		return err
	})
}

// files has the slowest first, so that the cores finish together.
func (g Generator) files() []file {
	return g.keepUnread(slices.Concat(g.noteFiles(), g.siteFiles(), g.indexes()))
}

func (g Generator) noteFiles() []file {
	return []file{g.listFile(), {name: revsFile, content: g.revs}}
}

func (g Generator) siteFiles() []file {
	return []file{
		g.statementsFile(),
		{name: ScriptFile, from: settingsAlone, content: g.script},
		{name: MacrosFile, content: g.macros},
		{name: PagesFile, content: g.pagePaths},
		{name: NoJekyllFile, content: func() ([]byte, error) { return []byte{}, nil }},
		{name: AttributesFile, content: func() ([]byte, error) { return WithMarks(nil, Marks), nil }},
	}
}

func (g Generator) script() ([]byte, error) {
	return assets.Bundle(assets.Settings{SiteURL: g.Config.Site.URL, RepoURL: g.Config.Comments.WebURL})
}

func (g Generator) pagePaths() ([]byte, error) { return json.Marshal(g.order()) }

// order returns every path of a page, in the order in which a reader meets them.
func (g Generator) order() []string {
	if g.Order != nil {
		return g.Order
	}
	paths := make([]string, 0, len(g.Site.Pages()))
	for _, p := range g.Site.ReadingOrder() {
		if !g.mayBeNoPage(p) {
			paths = append(append(paths, p.Path), p.AlsoAt...)
		}
	}
	return paths
}

// revs dates each page that has a note.
func (g Generator) revs() ([]byte, error) {
	revs := map[string]string{}
	for _, n := range g.Set.Notes {
		if p := g.Site.Page(n.Page); p != nil {
			revs[p.Path] = p.Rev
		}
	}
	data, err := json.MarshalIndent(revs, "", "  ")
	return append(data, '\n'), err
}

// Fingerprint names all that the generated files depend on, apart from the set.
func Fingerprint(cfg *config.Config, site *depend.Graph) string {
	var sums strings.Builder
	for _, page := range site.Pages() {
		sums.WriteString(page.Path + "\x00" + page.Sum + page.DrawingSum + strings.Join(page.AlsoAt, "\x00"))
	}
	return cache.Digest(cache.Settings(cfg), assets.Digest(), sums.String(), macrosOf(site))
}
