package impact

import (
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A TouchedCheck is stale or has failed.
type TouchedCheck struct{ site.BlockCheck }

func (im *Impact) addChecks(cfg *config.Config, pages *site.Pages) {
	list, err := site.UnsoundChecks(cfg, pages)
	if err != nil {
		im.warn("checks are left out", err)
	}
	for _, c := range list {
		im.Checks = append(im.Checks, TouchedCheck{c})
	}
}

func (c TouchedCheck) finding() Finding {
	return Finding{Name: c.Check + " on " + c.Key, Page: c.Page, Line: c.Line, Detail: string(c.State) + ": " + c.Why}
}
