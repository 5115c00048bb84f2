package site

import (
	"context"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// CheckOptions adjusts Check.
type CheckOptions struct {
	Generated bool // compare gh-pages/ with what a build would write
	Published bool // check the pages at site.git
}

// Check returns every fault and warning of the site. It changes no page and no output.
// An error means that it could not look.
func Check(ctx context.Context, cfg *config.Config, opts CheckOptions) (Counts, diag.List, error) {
	pages, err := pagesToCheck(ctx, cfg, opts.Published)
	if err != nil {
		return Counts{}, nil, err
	}
	var found diag.List
	if err := pages.Sound(); err != nil {
		found = diag.From(err)
	}
	w, err := notestore.Load(cfg)
	if err != nil {
		found = append(found, diag.From(err)...)
		w = &notestore.Working{State: new(notestore.State)}
	}
	output.Date(pages.Index, output.RevsOnDisk(cfg, pages.Index))
	if opts.Generated && found == nil {
		found, err = (output.Generator{Config: cfg, Site: pages.Graph, Set: w.Ready(pages.Site), Stored: output.OnDisk(cfg)}).Differences(ctx)
		if err != nil {
			return Counts{}, nil, err
		}
	}
	found = append(found, pages.Warnings(scriptline.NewAddresses(cfg, w.URLs))...)
	found = append(found, pages.InFiles(pages.CitationWarnings())...)
	found.Sort()
	return count(pages, w.Placed(pages.Site).Notes), found, nil
}

// pagesToCheck uses the cache, and leaves it as it is.
func pagesToCheck(ctx context.Context, cfg *config.Config, published bool) (*Pages, error) {
	folder := source.Working(cfg)
	if published {
		if cfg.Site.Git == "" {
			return nil, diag.Errorf("--published needs site.git").At(cfg.File, 0).Fixf(`under [site], add git = "URL of the site's repository"`)
		}
		release, err := lock.Site(ctx, cfg.Dir)
		if err != nil {
			return nil, err
		}
		defer release()
		folder, err = source.Fetch(ctx, cfg)
		if err != nil {
			return nil, err
		}
	}
	found, err := folder.List()
	if err != nil {
		return nil, err
	}
	return found.Read(ctx)
}
