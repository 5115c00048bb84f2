// Package site is the author's pages on one side and the public branch on the other:
// it builds, checks, previews and deploys.
//
// Of a page it changes the script line and no other byte. It never commits or pushes to
// the site's repository, never forces a push, and needs no GitHub login to build.
package site

import (
	"context"
	"path/filepath"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// Pages is one version of the site. A page that cannot be read is Unread, and of two
// blocks with one key the first is kept, so that a faulty page stops nobody but the build.
type Pages = source.Pages

// Working reads the pages at site.root.
func Working(ctx context.Context, cfg *config.Config) (*Pages, error) {
	pages, err := source.Working(cfg).Scan(ctx)
	return dated(cfg, pages, err)
}

// InFolder reads another copy of the site, whose root is dir.
func InFolder(ctx context.Context, cfg *config.Config, dir string) (*Pages, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return source.Copy(cfg, dir).Scan(ctx)
}

// dated gives the pages that were just read the revs that gh-pages/ has for them.
func dated(cfg *config.Config, pages *Pages, err error) (*Pages, error) {
	if err == nil {
		output.Date(pages.Index, output.RevsOnDisk(cfg, pages.Index))
	}
	return pages, err
}

// sound adds to the result of reading pages why nothing should be generated from them.
func sound(pages *Pages, err error) (*Pages, error) {
	if err != nil {
		return nil, err
	}
	return pages, pages.Sound()
}
