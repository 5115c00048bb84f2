package site

import (
	"context"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// The published site is the only source of anything that leaves the laptop: for a poll, a prompt,
// a single note and the branch. With site.git it is the fetched commit. Without, it is the pages as
// the last deploy took them in.

// Published brings the published site up to date, and reads it. If that takes the network and the
// network fails, it reads the last copy and adds a warning to Faults.
func Published(ctx context.Context, cfg *config.Config) (*Pages, error) {
	release, failure := lock.Site(ctx, cfg.Dir)
	if failure == nil {
		defer release()
		failure = updatePublished(ctx, cfg)
	}
	pages, err := LastPublished(ctx, cfg)
	switch {
	case failure != nil && (err != nil || len(pages.Pages()) == 0 && cfg.Bot.Mode.AtLeast(config.Shadow)):
		return nil, failure
	case err != nil:
		return nil, err
	case failure != nil && len(pages.Pages()) == 0:
		pages.Faults = append(pages.Faults, diag.Warnf("the published pages could not be fetched, so no thread has its block: %v", failure))
	case failure != nil:
		pages.Faults = append(pages.Faults, diag.Warnf("the published pages could not be fetched, so an earlier copy is used: %v", failure))
	case len(pages.Pages()) == 0 && cfg.Site.Git == "":
		pages.Faults = append(pages.Faults, nothingPublished())
	default:
		if state, err := notestore.LoadState(cfg); err == nil { // Whoever reads the notes reports a damaged one.
			return pages, recordLined(cfg, state, pages)
		}
	}
	return pages, nil
}

func nothingPublished() diag.Diagnostic {
	return diag.Warnf("no page has been deployed yet, so questions and notes wait").Fixf("run `cg site build && cg site deploy`")
}

// LastPublished is Published without the network. Before the first fetch or deploy it has no pages.
func LastPublished(ctx context.Context, cfg *config.Config) (*Pages, error) {
	pages, err := source.Published(ctx, cfg)
	return dated(cfg, pages, err)
}

// ToDeploy reads, without the network, the pages that a deploy would take in: the last fetched commit
// of site.git, or else the working pages less the drafts. They may be unpublished, so only the author may see them.
func ToDeploy(ctx context.Context, cfg *config.Config) (*Pages, error) {
	if _, ok := source.LastFetched(cfg); ok {
		return LastPublished(ctx, cfg)
	}
	found, err := source.Working(cfg).List()
	if err != nil {
		return nil, err
	}
	_, _ = found.Drafts(ctx) // If git cannot tell, the deploy stops and says so.
	pages, err := found.WithoutDrafts().Scan(ctx)
	return dated(cfg, pages, err)
}

// NotesToSend returns the notes that may leave the laptop with the pages, ready to be placed in them. With the
// published site those are the deployed ones, in their deployed words. With the author's own pages they are all.
func NotesToSend(cfg *config.Config, pages *Pages) ([]notes.Note, error) {
	w, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	if !pages.IsPublished() {
		return w.Migrated(pages.Site).Notes, nil
	}
	branch, err := w.LastSeen()
	if err != nil {
		return nil, err
	}
	working := map[string]notes.Note{}
	for _, n := range w.Notes {
		working[n.ID] = n
	}
	set := w.Set
	set.Notes = nil
	for _, deployed := range branch.Notes {
		if n, ok := working[deployed.ID]; ok {
			n.Text = deployed.Text
			n.Question = deployed.Question
			set.Notes = append(set.Notes, n)
		}
	}
	return set.Migrated(pages.Site).Notes, nil
}

// updatePublished fetches site.git, or else sees that the copy agrees with the public branch, to
// which another machine may have deployed. The caller holds the site's lock.
func updatePublished(ctx context.Context, cfg *config.Config) error {
	if cfg.Site.Git != "" {
		_, err := source.Fetch(ctx, cfg)
		return err
	}
	head, err := public.Head(ctx, cfg)
	if err != nil {
		return err
	}
	if last := source.LastDeployed(cfg); last.Commit == head && len(last.Missing(cfg)) == 0 {
		return nil
	}
	b, err := public.Peek(ctx, cfg)
	if err != nil {
		return err
	}
	return source.Restore(ctx, cfg, b.Deployed(), b.PublicMacros())
}

// suspectLoss returns an error if pages that the branch has an index of look lost rather than
// withdrawn: most of them are gone, or some file is no whole page any more.
func suspectLoss(deployed source.Deployed, pages *Pages) error {
	shown := map[source.Indexed]bool{}
	var added, gone, emptied []string
	for _, page := range pages.Pages() {
		shown[source.Indexed{Sum: page.Sum, Drawing: page.Drawing}] = true
		if _, known := deployed.Pages[page.Path]; !known {
			added = append(added, page.Path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(deployed.Pages)) {
		switch hasMoved := shown[deployed.Pages[path]]; {
		case pages.IsFragment(path):
			emptied = append(emptied, path)
		case pages.Page(path) == nil && !hasMoved && !pages.Excludes(path):
			gone = append(gone, path)
		}
	}
	const fix = "generate the site again, or check out the branch that has it; if that is as you want it, run `cg site deploy --yes`"
	if emptied != nil {
		return diag.Errorf("these deployed pages are now empty or no whole pages, as if they were half written: %s", phrase.Few(emptied)).Fixf(fix)
	}
	if 2*len(gone) <= len(deployed.Pages) {
		return nil
	}
	loss := diag.Errorf("%d of the %s on the branch are gone from the site: %s", len(gone), diag.Count(len(deployed.Pages), "page"), phrase.Few(gone))
	if added != nil {
		loss.Message += "; and these would go out for the first time: " + phrase.Few(added)
	}
	return loss.Fixf(fix)
}
