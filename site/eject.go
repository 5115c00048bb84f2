package site

import (
	"cmp"
	"context"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// Eject takes the script line out of every page, and returns how many had it.
func Eject(ctx context.Context, cfg *config.Config) (int, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return 0, err
	}
	defer release()
	state, err := notestore.LoadState(cfg)
	if err != nil {
		return 0, err
	}
	found, err := source.Working(cfg).List()
	if err != nil {
		return 0, err
	}
	found.Tidy()
	edits, err := scriptline.Rewrite(ctx, cfg.Site.Root, found.Paths(), scriptline.NewAddresses(cfg, state.URLs).Without)
	if err == nil && edits.Busy != nil {
		err = diag.TryLater(diag.Errorf("left as they are, since another program was writing them: %s", phrase.Few(edits.Busy)).
			Fixf("run `cg site eject` again when your generator has finished"))
	}
	return edits.Changed, cmp.Or(err, found.Faults().Err(), saveLined(cfg, nil))
}
