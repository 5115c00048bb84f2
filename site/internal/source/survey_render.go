package source

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
)

// A family is pages that look alike to their scripts, so that a few stand for all.
type family struct {
	workspace, mount, scripts string
	seemsDrawn                bool
}

// chooseRender draws some pages of each family, and turns render on where that shows more.
func chooseRender(ctx context.Context, p *Pages) (choices []string, err error) {
	families := map[family][]*blocks.Page{}
	var order []family
	seemsDrawn := p.guessDrawn()
	for _, page := range p.Pages() {
		if !page.MayDraw() || page.Signs.Redirect {
			continue
		}
		f := family{page.Workspace, page.Signs.Mount, page.Signs.Family, seemsDrawn(page)}
		families[f] = append(families[f], page)
		if len(families[f]) == 1 {
			order = append(order, f)
		}
	}
	// Most sites have scripts and are static all the same, so those that show no sign get a glance only.
	const closeLook, glance, mostGlances = 12, 2, 12
	slices.SortStableFunc(order, func(a, b family) int { return len(families[b]) - len(families[a]) })
	samples := map[family][]*drawn.Page{}
	glances := 0
	for _, f := range order {
		size := closeLook
		if !f.seemsDrawn {
			size, glances = glance, glances+1
			if glances > mostGlances {
				continue
			}
		}
		for _, page := range spread(families[f], size) {
			samples[f] = append(samples[f], p.files[page.Path].toDraw())
		}
	}
	all := slices.Concat(slices.Collect(maps.Values(samples))...)
	if err := drawn.New(p.cfg, drawn.Other, p.read).Draw(ctx, all, nil); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(all, func(page *drawn.Page) bool { return page.NoBrowser }) {
		return nil, nil // the summary says which to install
	}
	statesInFiles := p.statesInFiles()
	// Themes have scripts that fail or ask for other hosts. That says nothing of a page that is only short, among many that are not.
	fewSeemDrawn := 2*len(slices.DeleteFunc(slices.Clone(p.Pages()), seemsDrawn)) > len(p.Pages())
	mayShowMore := func(page *drawn.Page) bool {
		onlyShort := fewSeemDrawn && !page.Static.AwaitsText()
		return showsMoreText(page) || (isHindered(page) && !onlyShort)
	}
	for i := range p.cfg.Workspaces {
		w := &p.cfg.Workspaces[i]
		var needy, troubles []string
		for f, pages := range families {
			switch {
			case f.workspace != w.Name:
			case slices.ContainsFunc(samples[f], showsMoreMathematics),
				f.seemsDrawn && !statesInFiles[f.scripts] && slices.ContainsFunc(samples[f], mayShowMore):
				for _, page := range pages {
					needy = append(needy, page.Path)
				}
			case f.seemsDrawn:
				w.Render = false
				for _, page := range samples[f] {
					troubles = append(troubles, page.Troubles()...)
				}
			}
		}
		if choice := p.setRender(w, needy, troubles); choice != "" {
			choices = append(choices, choice)
		}
	}
	return choices, nil
}

// spread returns a few items from all over a list.
func spread[T any](list []T, most int) (sample []T) {
	size := min(most, len(list))
	for i := range size {
		sample = append(sample, list[(2*i+1)*len(list)/(2*size)])
	}
	return sample
}

// statesInFiles reports, for each set of scripts, whether the pages that load it tend to have their
// mathematics in their files. An empty page among those is just empty, whatever its scripts ask for.
func (p *Pages) statesInFiles() map[string]bool {
	const share = 4
	all := map[string]int{}
	stating := map[string]int{}
	result := map[string]bool{}
	for _, page := range p.Pages() {
		scripts := page.Signs.Family
		all[scripts]++
		if coverage(page).mathematics() > 0 {
			stating[scripts]++
		}
		result[scripts] = stating[scripts] > 1 && stating[scripts]*share >= all[scripts]
	}
	return result
}

func showsMoreMathematics(page *drawn.Page) bool {
	shown := page.Blocks()
	return shown != nil && coverage(shown).mathematics() > coverage(page.Static).mathematics()
}

func showsMoreText(page *drawn.Page) bool {
	const paragraph = 200
	shown := page.Blocks()
	return shown != nil && (len(page.Links) > 0 || coverage(shown).Sections > coverage(page.Static).Sections || page.MoreText > paragraph)
}

// isHindered reports whether a page may show more once it gets what it asks for.
func isHindered(page *drawn.Page) bool {
	shown := page.Blocks()
	if shown == nil {
		return !page.Redirects && len(page.Troubles()) > 0
	}
	return len(page.Refused) > 0 && coverage(shown).mathematics() == 0
}

// setRender names the pages if they are few among many, since drawing a page takes time.
func (p *Pages) setRender(w *config.Workspace, needy, troubles []string) (choice string) {
	const mostNamed, share = 8, 4
	slices.Sort(needy)
	switch {
	case needy == nil && w.Render == nil:
		return ""
	case needy == nil && troubles != nil:
		return fmt.Sprintf("some pages of %s look drawn by script, and cg could not tell, since on one %s; if their mathematics has no chips, change render = false to true",
			w.Name, slices.Min(troubles))
	case needy == nil:
		return fmt.Sprintf("some pages of %s look drawn by script, but a browser shows no more on them (render = false)", w.Name)
	case len(needy) > mostNamed || len(needy)*share > len(p.Pages()):
		w.Render = true
		w.Rendered = []string{"**"}
	default:
		for _, page := range needy {
			w.Rendered = append(w.Rendered, literalPattern(strings.TrimPrefix(page, w.Dir+"/")))
		}
		w.Render = w.Rendered
	}
	return fmt.Sprintf("scripts draw %s of %s, so cg reads them through a browser (render)", diag.Count(len(needy), "page"), w.Name)
}
