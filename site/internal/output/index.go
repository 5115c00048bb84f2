package output

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// indexes returns a file for each page, which tells the script of its blocks.
func (g Generator) indexes() []file {
	settings := map[string]blocks.ScriptSettings{}
	for _, w := range g.Config.Workspaces {
		settings[w.Name] = blocks.ScriptSettings{Maintainer: g.Config.Comments.Maintainer, Ignore: w.Ignore}
	}
	former := formerLabelsByPage(g.Site.Index)
	var files []file
	for _, p := range g.Site.Pages() {
		told := sync.OnceValue(func() blocks.ScriptSettings {
			s := settings[p.Workspace]
			s.Aliases = former[p.Path]
			s.Macros = len(g.Site.Macros(p.Path)) > 0
			s.Checks = len(g.Set.Results) > 0 && p.HasChecks()
			s.Routes = routesOf(p)
			return s
		})
		files = append(files, file{
			name: IndexFile(p.Path),
			// All in an index but its rev, its relations to other pages, its macros and its checks follows from the page's own bytes, or its drawing.
			from: func() origin {
				return origin{p.Sum + p.DrawingSum, p.Rev, relations(g.Site.Index, p) + fmt.Sprint(told().Macros, told().Checks, told().Routes)}
			},
			content: func() ([]byte, error) { return g.Site.MarshalIndex(p, told()) },
		})
		for _, other := range p.AlsoAt {
			files = append(files, file{name: IndexFile(other), from: func() origin { return origin{Rest: p.Path} }, content: p.MarshalLink})
		}
	}
	return files
}

// formerLabelsByPage returns the old labels of each key, on each page that prints its block.
func formerLabelsByPage(site *blocks.Index) map[string]map[string][]string {
	former := map[string]map[string][]string{}
	for key, labels := range site.FormerLabels() {
		home := site.Home(site.Labelled(key))
		for _, b := range append([]*blocks.Block{home}, site.Copies(home)...) {
			if former[b.Page] == nil {
				former[b.Page] = map[string][]string{}
			}
			former[b.Page][home.Key] = slices.Sorted(slices.Values(slices.Concat(former[b.Page][home.Key], labels)))
		}
	}
	return former
}

// relations returns a digest of all in a page's index that other pages can change: keys, names, citations and homes.
func relations(site *blocks.Index, p *blocks.Page) string {
	sum := fnv.New64a()
	var line []byte
	add := func(fields ...string) {
		for _, field := range fields {
			line = append(append(line, field...), 0)
		}
	}
	for _, b := range p.Blocks {
		line = line[:0]
		add(b.Key, b.Name, b.SameAs)
		add(b.Cites...)
		if home := site.Home(b); home != b {
			add(home.Href(), home.Hash, site.Page(home.Page).Rev, strconv.FormatBool(b.Differs))
		}
		_, _ = sum.Write(append(line, '\n'))
	}
	return string(sum.Sum(nil))
}
