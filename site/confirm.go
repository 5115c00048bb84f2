package site

import (
	"context"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// ConfirmNote pins a note to the text that its block has today in the working pages, or
// to the block with the given key. which is an issue's number or a note's id.
func ConfirmNote(ctx context.Context, cfg *config.Config, which, key string) (notes.Note, error) {
	confirmed, err := ConfirmNotes(ctx, cfg, []string{which}, key)
	if err != nil {
		return notes.Note{}, err
	}
	return confirmed[0], nil
}

// ConfirmNotes is ConfirmNote for several notes. It confirms all of them or none.
func ConfirmNotes(ctx context.Context, cfg *config.Config, which []string, key string) ([]notes.Note, error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, err
	}
	return confirmIn(ctx, cfg, pages, which, func(n *notes.Note) error { return confirm(n, pages, key) })
}

// ConfirmPublished is ConfirmNotes for the text that readers had at the last deploy or poll. Where a step of publishing
// rewrites a block, only the author can tell that from an edit that is still to be published.
func ConfirmPublished(ctx context.Context, cfg *config.Config, which []string, key string) ([]notes.Note, error) {
	pages, err := sound(LastPublished(ctx, cfg))
	if pages != nil && len(pages.Pages()) == 0 {
		return nil, diag.Errorf("cg does not know yet what readers have").Fixf("run `cg site deploy` first")
	}
	if err != nil {
		return nil, err
	}
	working, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, err
	}
	return confirmIn(ctx, cfg, pages, which, func(n *notes.Note) error {
		// A note that accepts a removal would go on waiting for it.
		n.Pin = working.Judge(n.Pin).WithoutRemovals(n.Pin)
		return confirm(n, pages, key)
	})
}

func confirmIn(ctx context.Context, cfg *config.Config, pages *Pages, which []string, confirmOne func(*notes.Note) error) (confirmed []notes.Note, err error) {
	err = changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		set = set.Migrated(pages.Site)
		confirmed = nil
		for _, name := range which {
			i, err := findNote(set.Notes, name)
			if err == nil {
				err = confirmOne(&set.Notes[i])
			}
			if err != nil {
				return set, err
			}
			confirmed = append(confirmed, set.Notes[i])
		}
		return set, nil
	})
	return confirmed, err
}

// ConfirmStale confirms every note that is stale in the working pages. It warns of each that
// it cannot confirm, since its block is gone or cannot be read now.
func ConfirmStale(ctx context.Context, cfg *config.Config) (confirmed []notes.Note, warnings diag.List, err error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, nil, err
	}
	err = changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		set = set.Migrated(pages.Site)
		confirmed = nil
		warnings = nil
		for i, n := range notes.Place(pages.Site, set.Notes) {
			if n.Stale == pin.Current {
				continue
			}
			if n.OpenErratum() {
				warnings = append(warnings, diag.Warnf("the edit may have corrected the erratum %s, so that is not confirmed", n).
					Fixf("if so, run `cg note fixed %s`; if not, `cg note confirm %[1]s`", n.Name()))
				continue
			}
			if err := confirm(&n, pages, ""); err != nil {
				why := diag.From(err)[0]
				warnings = append(warnings, diag.Warnf("%s, so %s is not confirmed", why.Message, n).Fixf("%s", why.Fix))
				continue
			}
			set.Notes[i] = n
			confirmed = append(confirmed, n)
		}
		return set, nil
	})
	return confirmed, warnings, err
}

// confirm pins a note to its block as it is today, or to the one with the key.
func confirm(n *notes.Note, pages *Pages, key string) error {
	j := pages.Judge(n.Pin)
	var other *blocks.Block
	if key != "" {
		named, err := pages.Lookup(key)
		if err != nil {
			return err
		}
		if named != j.Block || pages.IsPublished() && n.Quoted {
			other = named
			j.WaitsFor = pages.WaitsFor(named)
		}
	}
	switch {
	case j.WaitsFor != "":
		return pages.Waiting(j.WaitsFor)
	case other != nil:
		n.Pin = pages.Pin(other)
	case pages.IsPublished() && (j.Block == nil || n.Quoted && pages.Place(n.Pin).Passage == ""):
		return diag.Errorf("the published pages lack the words that the note %s stands at", n).
			Fixf("publish them, or give it a published block with `cg note confirm %s --published --block KEY`", n.Name())
	case j.Block != nil:
		n.Pin = pages.Confirm(n.Pin, j)
	case n.Page != "" && pages.Page(n.Page) == nil:
		return diag.Errorf("the page of the note %s, %s, is not there", n, n.Page).
			Fixf("generate the site again; if the page is gone for good, give the note another block with `cg note confirm %s --block KEY`", n.Name())
	default:
		return diag.Errorf("the block of the note %s is gone", n).
			Fixf("give it another with `cg note confirm %s --block KEY`, or remove it with `cg note rm %[1]s`", n.Name())
	}
	*n = notes.Place(pages.Site, []notes.Note{*n})[0]
	return nil
}
