package source

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
)

// Survey adjusts the workspaces until the build would pass and see all that it can, and says what it chose.
// For a clash it tries the mildest remedy first: page-scoped ids, and only then twins without their ids.
func Survey(ctx context.Context, cfg *config.Config) (pages *Pages, choices []string, err error) {
	folder := Folder{cfg: cfg, root: cfg.Site.Root, version: drawn.Working}
	onDuplicate := cfg.Site.OnDuplicate
	cfg.Site.OnDuplicate = config.Stop // so that the clashes show
	pages, err = folder.Scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	choices, err = chooseRender(ctx, pages)
	if err != nil {
		return nil, nil, err
	}
	outdated := choices != nil
	for _, remedy := range []func(*Pages) []string{excludeFaulty, scopeCounters, scopeClashes} {
		if outdated {
			pages, err = folder.Scan(ctx)
			if err != nil {
				return nil, nil, err
			}
		}
		chosen := remedy(pages)
		choices = append(choices, chosen...)
		outdated = chosen != nil
	}
	cfg.Site.OnDuplicate = onDuplicate
	if outdated || pages.Clashes() != nil {
		pages, err = folder.Scan(ctx)
	}
	return pages, choices, err
}

func (p *Pages) workspaceOf(page string) *config.Workspace {
	name := p.files[page].workspace.Name
	return &p.cfg.Workspaces[slices.IndexFunc(p.cfg.Workspaces, func(w config.Workspace) bool { return w.Name == name })]
}

// scopeCounters page-scopes the ids that generators number through, before they ever clash.
// They mean something else on the next page or after the next edit.
func scopeCounters(p *Pages) (choices []string) {
	for b := range p.All() {
		if pattern := blocks.CounterPattern(b.ID); pattern != "" && b.IsStatement() {
			if w := p.workspaceOf(b.Page); !slices.Contains(w.PageScoped, pattern) {
				w.PageScoped = append(w.PageScoped, pattern)
				choices = append(choices, fmt.Sprintf("ids like %s are a generator's counters, so they are page-scoped (%s)", b.ID, pattern))
			}
		}
	}
	return choices
}

func scopeClashes(p *Pages) (choices []string) {
	added := map[*config.Workspace][]string{}
	for _, c := range p.Clashes() {
		w := p.workspaceOf(c.Second.Page)
		id := strings.ReplaceAll(c.Second.ID, "/", "-")
		pattern := literalPattern(id)
		if stem := strings.TrimRight(id, "0123456789"); stem != id {
			pattern = literalPattern(stem) + "[0-9]*"
		}
		if c.First.Page != c.Second.Page && c.Second.HasWorkspaceKey() && !slices.Contains(added[w], pattern) {
			added[w] = append(added[w], pattern)
		}
	}
	for i := range p.cfg.Workspaces {
		const mostPatterns = 8
		switch w := &p.cfg.Workspaces[i]; {
		case len(added[w]) > mostPatterns:
			w.PageScoped = []string{"*"}
			choices = append(choices, fmt.Sprintf("many ids of %s repeat from page to page, so all are page-scoped", w.Name))
		case len(added[w]) > 0:
			w.PageScoped = append(w.PageScoped, added[w]...)
			choices = append(choices, fmt.Sprintf("some ids of %s repeat from page to page, so they are page-scoped (%s)", w.Name, strings.Join(added[w], ", ")))
		}
	}
	return choices
}

func excludeFaulty(p *Pages) (choices []string) {
	exclude := func(page, why string) {
		w := p.workspaceOf(page)
		if pattern := literalPattern(strings.TrimPrefix(page, path.Clean(w.Dir)+"/")); !slices.Contains(w.Exclude, pattern) {
			w.Exclude = append(w.Exclude, pattern)
			choices = append(choices, fmt.Sprintf("%s is excluded until you mend it: %s", page, why))
		}
	}
	for _, f := range p.files {
		if f.err != nil {
			exclude(f.path, diag.From(f.err)[0].Message)
		}
	}
	for i := range p.cfg.Workspaces {
		slices.Sort(p.cfg.Workspaces[i].Exclude)
	}
	slices.Sort(choices)
	return choices
}
