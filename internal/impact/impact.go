// Package impact says what an edit of the pages touches, and keeps the checklist of the commit hook.
// It changes no page, note or thread.
package impact

import (
	"cmp"
	"context"
	"os"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// Options adjusts Find.
type Options struct {
	Revision      string // of the site's repository; "" is HEAD
	Against       string // a folder to compare with instead
	Advise        bool
	MinConfidence float64 // of an observation that is kept
}

// An Impact is what an edit touches. No list is nil.
type Impact struct {
	Against  string          `json:"against"` // "" if there was nothing to compare with
	Edits    []Edit          `json:"edits"`   // those that mark most notes first
	Changed  []ChangedBlock  `json:"changed"`
	Added    []BlockRef      `json:"added"`
	Moved    []MovedBlock    `json:"moved"`
	Removed  []BlockRef      `json:"removed"` // as they were
	Affected []AffectedBlock `json:"affected"`
	Dangling []DanglingLink  `json:"dangling"`
	Notes    []TouchedNote   `json:"notes"`
	Threads  []TouchedThread `json:"threads"`
	Checks   []TouchedCheck  `json:"checks"`
	Advice   *Advice         `json:"advice,omitempty"`

	// Diagnostics say what could not be looked at. With an error among them, nothing was compared.
	Diagnostics diag.List `json:"diagnostics"`
}

// Find compares the working pages with an earlier version, with no network unless it
// is to advise. If that version cannot be had, the result has the cause and what the working
// pages show alone: every dangling link and every stale note.
func Find(ctx context.Context, cfg *config.Config, opts Options) (*Impact, error) {
	now, err := site.Working(ctx, cfg)
	if err != nil {
		return nil, err
	}
	then, err := earlierPages(ctx, cfg, now, opts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return impactAlone(cfg, now, err), nil
	}
	c := compare(then.Site, now.Site)
	impact := c.impact(cfg, then, now, cmp.Or(opts.Against, opts.Revision, "HEAD"))
	if opts.Advise {
		var dependants []*blocks.Block
		for _, a := range impact.Affected {
			dependants = append(dependants, a.dependant.Block)
		}
		impact.Advice, err = advise(ctx, cfg, c.now, c.subjects(impact.Edits), dependants, opts.MinConfidence)
		impact.warn("the model gave no advice", err)
	}
	return impact, ctx.Err()
}

func earlierPages(ctx context.Context, cfg *config.Config, now *site.Pages, opts Options) (*site.Pages, error) {
	if opts.Against == "" {
		return now.AtRevision(ctx, cmp.Or(opts.Revision, "HEAD"))
	}
	if info, err := os.Stat(opts.Against); err != nil || !info.IsDir() {
		return nil, diag.Errorf("there is no folder %s", opts.Against).Fixf("give --against an earlier copy of site.root")
	}
	return site.InFolder(ctx, cfg, opts.Against)
}

func newImpact(against string) *Impact {
	return &Impact{
		Against: against, Edits: []Edit{}, Changed: []ChangedBlock{}, Added: []BlockRef{}, Moved: []MovedBlock{}, Removed: []BlockRef{},
		Affected: []AffectedBlock{}, Dangling: []DanglingLink{}, Notes: []TouchedNote{}, Threads: []TouchedThread{},
		Checks: []TouchedCheck{}, Diagnostics: diag.List{},
	}
}

func impactAlone(cfg *config.Config, now *site.Pages, cause error) *Impact {
	impact := newImpact("")
	impact.Diagnostics = diag.From(cause)
	impact.warn("", now.Faults)
	for _, l := range now.Dangling() {
		impact.Dangling = append(impact.Dangling, danglingLink(l))
	}
	list, edits := impact.readNotes(cfg, now)
	for _, n := range list {
		if n.Stale != pin.Current {
			impact.Notes = append(impact.Notes, touchedNote(n, ""))
		}
	}
	for _, found := range edits {
		if e := status.NewEdit(found, nil); e.Touches() != "" {
			impact.Edits = append(impact.Edits, Edit{Edit: e})
		}
	}
	impact.addChecks(cfg, now)
	return impact
}

// readNotes returns the notes as they are placed in some pages, and the edits that mark them.
func (im *Impact) readNotes(cfg *config.Config, pages *site.Pages) ([]notes.Note, []site.Edit) {
	list, edits, err := site.Edits(cfg, pages)
	im.warn("notes are left out", err)
	return list, edits
}

// warn records a failure that leaves the other findings standing. It does nothing with a nil error.
func (im *Impact) warn(context string, err error) {
	if err == nil {
		return
	}
	for _, d := range diag.From(err) {
		d.Severity = diag.Warning
		if context != "" {
			d.Message = context + ": " + d.Message
		}
		im.Diagnostics = append(im.Diagnostics, d)
	}
}

func (c *comparison) impact(cfg *config.Config, then, now *site.Pages, against string) *Impact {
	im := newImpact(against)
	list, unjudged := im.readNotes(cfg, now)
	c.addBlocks(im)
	c.addDangling(im)
	c.addNotes(im, list)
	c.addEdits(im, unjudged, c.addThreads(im, cfg))
	im.addChecks(cfg, now)
	im.addWarnings(then, now)
	return im
}

// addWarnings names what the findings do not cover.
func (im *Impact) addWarnings(then, now *site.Pages) {
	im.warn("", now.Faults)
	faulty := map[string]bool{}
	for _, d := range now.Faults {
		faulty[diag.ShortPath(d.File)] = true
	}
	for _, d := range then.Faults {
		if !faulty[diag.ShortPath(d.File)] {
			im.warn("in "+im.Against, d)
		}
	}
	switch {
	case len(now.Pages()) == 0:
		im.warn("", diag.Errorf("there is no page in the workspaces under %s", now.File("")).Fixf("generate the site, or correct site.root in cg.toml"))
	case len(then.Pages()) == 0:
		im.warn("", diag.Errorf("%s has no page of any workspace, so every block counts as added", im.Against).
			Fixf("if git does not track the pages, give --against an earlier copy of site.root"))
	}
}
