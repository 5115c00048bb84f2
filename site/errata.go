package site

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// Erratum returns one of the working file. which is its id, or the number of its issue, whose
// other notes do not count, and whose fixed errata count only if it has no open one.
func Erratum(cfg *config.Config, which string) (notes.Note, error) {
	w, err := notestore.Load(cfg)
	if err != nil {
		return notes.Note{}, err
	}
	named := slices.DeleteFunc(slices.Clone(w.Notes), func(n notes.Note) bool {
		return n.ID != which && strconv.Itoa(n.Issue) != strings.TrimPrefix(which, "#")
	})
	errata := slices.DeleteFunc(slices.Clone(named), func(n notes.Note) bool { return n.Kind != notes.Erratum })
	open := slices.DeleteFunc(slices.Clone(errata), func(n notes.Note) bool { return !n.OpenErratum() })
	switch {
	case len(open) == 0 && len(errata) > 0:
		return errata[len(errata)-1], nil
	case len(open) == 0 && len(named) > 0:
		return notes.Note{}, diag.Errorf("the note %s is no erratum", named[0]).Fixf("`cg note confirm %s` keeps it for today's text, and `cg note rm %[1]s` removes it", which)
	}
	i, err := findNote(open, which)
	if err != nil {
		return notes.Note{}, err
	}
	return open[i], nil
}

// A Correction is what has become of an erratum's block on the published site.
type Correction struct {
	Name  string     // of the block
	URL   string     // "" if it is gone
	Edits []pin.Edit // of the block and of what it rests on, since the erratum was written
}

// FindCorrection fails unless readers can see the correction of an erratum. explained says that
// the author tells in their own words what changed, so that it may lie where the erratum does not rest.
func FindCorrection(ctx context.Context, cfg *config.Config, published *Pages, erratum notes.Note, explained bool) (*Correction, error) {
	seen := published.Judge(erratum.Pin)
	if seen.WaitsFor != "" {
		return nil, published.Waiting(seen.WaitsFor)
	}
	if len(published.Pages()) == 0 {
		return nil, unpublishedFix(cfg, erratum)
	}
	// A machine that only polls has no working pages, and so no edit that could be waiting.
	working, err := Working(ctx, cfg)
	if err == nil && len(working.Pages()) > 0 && isAhead(working, published, erratum, seen) {
		return nil, unpublishedFix(cfg, erratum)
	}
	if seen.State == pin.Current && !explained {
		return nil, diag.Errorf("%s is as it was when the erratum was written or last confirmed", notes.Plain(seen.Block.Name)).
			Fixf("correct it and publish that first; if the correction is elsewhere, say where with `cg note fixed %s --text …`", erratum.Name())
	}
	if left := pagesWithOldText(published, seen); left != nil && !explained {
		return nil, diag.Errorf("the text that the erratum is about is still published, on %s", phrase.Few(left)).
			Fixf("correct it there too and publish that; if it is to stay, say so with `cg note fixed %s --text …`", erratum.Name())
	}
	if seen.Block == nil {
		return &Correction{Name: erratum.BlockTitle}, nil
	}
	return &Correction{Name: seen.Block.Name, URL: cfg.Site.URL + seen.Block.Link(), Edits: seen.Edits}, nil
}

// pagesWithOldText returns the pages that print a statement as it was before it was corrected.
// Such a copy has ceased to be one, so it is found by its words.
func pagesWithOldText(published *Pages, seen pin.Judgement) (paths []string) {
	const substantial = 40 // Fewer bytes may be the whole of an unrelated statement.
	i := slices.IndexFunc(seen.Edits, func(e pin.Edit) bool { return e.Own })
	if i < 0 {
		return nil
	}
	edit := seen.Edits[i]
	for _, page := range published.Pages() {
		isOld := func(b *blocks.Block) bool {
			if !b.IsStatement() || b == seen.Block {
				return false
			}
			body := page.Body(b)
			return len(body) >= substantial && strings.HasSuffix(edit.Before, body) && !strings.Contains(edit.After, body)
		}
		if slices.ContainsFunc(page.Blocks, isOld) {
			paths = append(paths, page.Path)
		}
	}
	return paths
}

// isAhead reports whether the working pages have an edit that readers lack, and that may be the correction.
func isAhead(working, published *Pages, erratum notes.Note, seen pin.Judgement) bool {
	written := working.Judge(erratum.Pin)
	sameEdit := func(a, b pin.Edit) bool { return a.ID() == b.ID() }
	if written.State != seen.State || !slices.EqualFunc(written.Edits, seen.Edits, sameEdit) {
		return true
	}
	if seen.State != pin.Current {
		return false
	}
	// The correction is not in what the erratum rests on. It is likely to be nearby, as in the proof.
	nearby := append(published.PagesWith(seen.Block), published.Page(seen.Block.Page))
	return slices.ContainsFunc(nearby, func(p *blocks.Page) bool {
		mine := working.Page(p.Path)
		return mine != nil && mine.Hash != p.Hash
	})
}

func unpublishedFix(cfg *config.Config, erratum notes.Note) error {
	publish := "publish your pages, run `cg site deploy`"
	if cfg.Site.Git != "" {
		publish = "push your pages"
	}
	return diag.TryLater(diag.Errorf("your correction is not published yet, so the erratum stays and nobody is told").
		Fixf("%s, and run `cg note fixed %s` again", publish, erratum.Name()))
}

// MarkFixed takes an erratum off its block, on the public branch and in the working file.
func MarkFixed(ctx context.Context, cfg *config.Config, id string) (diag.List, error) {
	outcome, err := Amend(ctx, cfg, Amendment{Fixed: []string{id}})
	if err != nil {
		return nil, err
	}
	_, err = editNote(ctx, cfg, id, func(list []notes.Note, _ int) ([]notes.Note, error) {
		markFixed(list, id) // The branch lacks an erratum that was never deployed.
		return list, nil
	})
	return outcome.Warnings, err
}

func markFixed(list []notes.Note, ids ...string) {
	for i, n := range list {
		if n.OpenErratum() && slices.Contains(ids, n.ID) {
			list[i].Fixed = output.Today()
		}
	}
}
