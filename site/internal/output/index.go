package output

import (
	"fmt"
	"hash/fnv"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// indexes returns a file for each page, which tells the script of its blocks.
func (g Generator) indexes() []file {
	settings := map[string]blocks.ScriptSettings{}
	for _, w := range g.Config.Workspaces {
		settings[w.Name] = blocks.ScriptSettings{Maintainer: g.Config.Comments.Maintainer, Select: w.Blocks, Ignore: w.Ignore}
	}
	former := formerLabelsByPage(g.Site)
	var files []file
	for _, p := range g.Site.Pages() {
		told := sync.OnceValue(func() blocks.ScriptSettings {
			s := settings[p.Workspace]
			s.Aliases, s.Macros, s.Checks = former[p.Path], len(g.Site.Macros(p.Path)) > 0, len(g.Book.Results) > 0 && p.HasChecks()
			return s
		})
		files = append(files, file{
			name: indexFile(p.Path),
			// All in an index but its rev, its keys, its citations, its macros and its checks follows from the page's own bytes, or its drawing.
			from: func() origin {
				return origin{p.Sum + p.DrawingSum, p.Rev, citations(p) + fmt.Sprint(told().Macros, told().Checks)}
			},
			content: func() ([]byte, error) { return p.MarshalIndex(told()) },
		})
		for _, other := range p.AlsoAt {
			files = append(files, file{name: indexFile(other), from: func() origin { return origin{Rest: p.Path} }, content: p.MarshalLink})
		}
	}
	return files
}

func formerLabelsByPage(site *blocks.Index) map[string]map[string][]string {
	former := map[string]map[string][]string{}
	for key, labels := range site.FormerLabels() {
		page := site.Find(key, "").Page
		if former[page] == nil {
			former[page] = map[string][]string{}
		}
		former[page][key] = labels
	}
	return former
}

// citations returns a digest of a page's keys, which a twin on another page changes, and of what they cite.
func citations(p *blocks.Page) string {
	var line []byte
	sum := fnv.New64a()
	for _, b := range p.Blocks {
		line = append(line[:0], b.Key...)
		for _, key := range b.Cites {
			line = append(append(line, ' '), key...)
		}
		line = append(line, '\n')
		_, _ = sum.Write(line)
	}
	return string(sum.Sum(nil))
}
