package site

import (
	"context"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/preview"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// ServeOptions adjusts Serve.
type ServeOptions struct {
	Addr  string           // "" is port 8000 on loopback, or any port there if that is taken
	Ready func(url string) // called once, when it listens
	// Rebuilt is called after each later build, and after the first if that fails or warns.
	// The counts and the warnings are those of the last good build.
	Rebuilt func(Counts, diag.List, error)
}

// Serve previews the site until ctx ends. It writes no page and nothing in gh-pages/.
func Serve(ctx context.Context, cfg *config.Config, opts ServeOptions) error {
	var counts Counts
	var warnings diag.List
	build := func(ctx context.Context, cfg *config.Config) (preview.Site, error) {
		pages, err := sound(Working(ctx, cfg))
		if err != nil {
			return preview.Site{}, err
		}
		w, err := notestore.Load(cfg)
		if err != nil {
			return preview.Site{}, err
		}
		set := w.Ready(pages.Site)
		counts = count(pages, set.Notes)
		warnings = pages.Summary()
		files, err := output.Generator{Config: cfg, Site: pages.Graph, Set: set}.All(ctx)
		return preview.Site{Pages: pages, Files: files, Addresses: scriptline.NewAddresses(cfg, w.URLs), Warnings: warnings}, err
	}
	return preview.Serve(ctx, cfg, preview.Options{Addr: opts.Addr, Build: build, Ready: opts.Ready, Rebuilt: func(err error) { opts.Rebuilt(counts, warnings, err) }})
}
