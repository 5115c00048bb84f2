package source

import (
	"context"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// partTwins reads the pages whose keys clash again, with other keys, and returns the keys as they then are.
// A clash that cg's own way of making keys has caused always goes.
// The author's slips go if the settings say so, and else are faults.
func (p *Pages) partTwins(ctx context.Context, files []*file) (*blocks.KeyTable, error) {
	keys := p.keysOf(files)
	goOn := p.cfg.Site.OnDuplicate == config.Warn
	if goOn {
		p.tolerate(p.explain(slices.DeleteFunc(slices.Clone(keys.Clashes()), func(c blocks.Clash) bool { return !keys.IsSlip(c) })))
	}
	const mostRounds = 3 // a key that is given in place of one may be taken too
	for range mostRounds {
		due := keys.Exceptions(goOn)
		if len(due) == 0 {
			break
		}
		err := parallel.Each(ctx, slices.Collect(maps.Keys(due)), func(page string) error { return p.rescan(p.files[page], due[page]) })
		if err != nil {
			return nil, err
		}
		keys = p.keysOf(files)
	}
	p.Faults = append(p.Faults, p.explain(keys.Clashes())...)
	return keys, nil
}

func (p *Pages) explain(clashes []blocks.Clash) (list diag.List) {
	for _, clash := range clashes {
		list = append(list, clash.Diagnostic(p.File))
	}
	return list
}

// rescan adds to a page's exceptions. The cache keeps the page as it is without any, since they depend on other pages.
func (p *Pages) rescan(f *file, e blocks.Exceptions) error {
	f.exceptions = blocks.Exceptions{Keys: slices.Concat(f.exceptions.Keys, e.Keys), KeepExtension: f.exceptions.KeepExtension || e.KeepExtension}
	data, err := p.html(f)
	if err != nil {
		return err
	}
	page, _ := f.scanner().ScanDrawing(f.page.Path, data)
	if page == nil {
		return p.noLongerWhole(f.path)
	}
	routes := f.shown.Routes
	f.shown = f.shown.Rescanned(page)
	f.shown.Routes = routes
	if f.unread != nil {
		f.shown = f.shown.AsUnread()
	}
	return nil
}
