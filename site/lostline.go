package site

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// linedFile lists, in local/, the published pages that have been seen with the script line.
// It tells a page that has lost the line from one that is still to get it.
const linedFile = "lined-pages.json"

// PagesWithoutLine returns the paths of the pages that a build would give the script line.
func PagesWithoutLine(cfg *config.Config, pages *Pages) []string {
	return pages.Bare(scriptline.NewAddresses(cfg, nil))
}

// PagesThatLostLine returns the paths of the published pages that have had the script line and
// lack it, as after their generator has run again. It uses no network.
func PagesThatLostLine(cfg *config.Config, published *Pages) []string {
	state, err := notestore.LoadState(cfg)
	if err != nil {
		return nil // whoever reads the notes reports it
	}
	wasLined := among(linedBefore(cfg, state, published))
	ours := scriptline.NewAddresses(cfg, state.URLs)
	bare := published.Bare(ours)
	if cfg.Site.Git == "" { // The author uploads the working pages, and cg does not hear of it.
		bare = source.Working(cfg).Bare(ours)
	}
	return slices.DeleteFunc(bare, func(page string) bool { return !wasLined(page) })
}

// LostLine is PagesThatLostLine as a warning, or nil if there are none.
func LostLine(cfg *config.Config, published *Pages) *diag.Diagnostic {
	lost := PagesThatLostLine(cfg, published)
	if len(lost) == 0 {
		return nil
	}
	warning := diag.Warnf("the published pages have lost the script line, so readers see no chips and no notes on %d of %d: %s",
		len(lost), len(published.Pages()), phrase.Few(lost)).
		Fixf("run `cg site build` and publish the pages; docs/reference/generators.md says how to have your generator write the line")
	return &warning
}

// linedBefore takes every page to have had the line if the site was deployed and nothing is recorded.
func linedBefore(cfg *config.Config, state *notestore.State, published *Pages) (paths []string) {
	data, _ := os.ReadFile(cfg.Local(linedFile))
	if json.Unmarshal(data, &paths) != nil && state.Pages != "" {
		for _, p := range published.Pages() {
			paths = append(paths, p.Path)
		}
	}
	return paths
}

// recordLined adds the published pages that have the line. The caller holds the site's lock.
func recordLined(cfg *config.Config, state *notestore.State, published *Pages) error {
	paths := linedBefore(cfg, state, published)
	isBare := among(published.Bare(scriptline.NewAddresses(cfg, state.URLs)))
	for _, p := range published.Pages() {
		if !isBare(p.Path) {
			paths = append(paths, p.Path)
		}
	}
	slices.Sort(paths)
	return saveLined(cfg, slices.Compact(paths))
}

func saveLined(cfg *config.Config, paths []string) error {
	data, err := json.Marshal(paths)
	err = cmp.Or(err, cfg.MakeLocal())
	if err == nil {
		_, err = atomicfile.Write(cfg.Local(linedFile), data, 0o600)
	}
	return err
}
