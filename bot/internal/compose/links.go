package compose

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
)

// checkLinks fails if a link into the site leads nowhere. A reader follows such a link to check
// the text, so a made-up one is worse than none.
func (c *Composer) checkLinks(ctx context.Context, text string) error {
	for _, address := range markdown.Links(text) {
		if u, err := url.Parse(address); err == nil && u.Scheme == "" && u.Host == "" {
			return fmt.Errorf("the link %s is relative, and leads nowhere from where the text is shown; use an address that the material gives", address)
		}
		if file, fragment, onSite := c.onSite(address); onSite && !c.exists(ctx, file, fragment) {
			return fmt.Errorf("the link %s leads to no block or page of the site; use an address that the material gives, or none", address)
		}
	}
	return nil
}

// onSite returns the path of an address from the site's root, if it lies under site.url.
func (c *Composer) onSite(address string) (file, fragment string, ok bool) {
	site, err := url.Parse(c.cfg.Site.URL)
	if err != nil {
		return "", "", false
	}
	u, err := site.Parse(address)
	if err != nil || !strings.EqualFold(u.Host, site.Host) {
		return "", "", false
	}
	if u.Path+"/" == site.Path {
		return "", u.Fragment, true
	}
	file, ok = strings.CutPrefix(u.Path, site.Path)
	return file, u.Fragment, ok
}

// target is Index.Target, and also knows the anchors that the script gives to blocks without an id.
func (c *Composer) target(file, fragment string) (*blocks.Page, *blocks.Block) {
	page, b := c.pages.Target(file, fragment)
	if page == nil || b != nil || fragment == "" {
		return page, b
	}
	if i := slices.IndexFunc(page.Blocks, func(b *blocks.Block) bool { return b.Anchor == fragment }); i >= 0 {
		b = page.Blocks[i]
	}
	return page, b
}

func (c *Composer) exists(ctx context.Context, file, fragment string) bool {
	if page, _ := c.pages.Target(file, ""); page != nil {
		return fragment == "" || page.HasAnchor(fragment)
	}
	// A paper, or a page outside the workspaces.
	return c.pages.HasAsset(ctx, file) || c.pages.HasAsset(ctx, path.Join(file, "index.html"))
}
