package site

import (
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
)

// A BranchState is what a deploy would find on the public branch.
type BranchState struct {
	Commit   string       // "" if there is no such branch
	Deployed bool         // cg has deployed to it
	Notes    []notes.Note // its notes, merged with the working ones
}

// InspectBranch fetches the public branch, and changes neither it nor gh-pages/.
func InspectBranch(ctx context.Context, cfg *config.Config) (*BranchState, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	w, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	b, err := public.Fetch(ctx, cfg, w.State)
	if err != nil {
		return nil, err
	}
	merged, err := b.Merge(w.Set, notes.Local)
	if err != nil {
		return nil, err
	}
	return &BranchState{Commit: b.Commit, Deployed: b.IsIndexed(), Notes: merged.Notes}, nil
}

// FindNote returns the address of the block under which the branch has a note, or "" if it
// has no note with that id. It changes nothing.
func FindNote(ctx context.Context, cfg *config.Config, id string) (url string, err error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return "", err
	}
	defer release()
	state, err := notestore.LoadState(cfg)
	if err != nil {
		return "", err
	}
	b, err := public.Fetch(ctx, cfg, state)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(b.Set.Notes, func(n notes.Note) bool { return n.ID == id })
	if i < 0 {
		return "", nil
	}
	pages, err := b.Pages()
	return noteURL(cfg, blocks.PublishedIndex(pages, cfg.Aliases), b.Set.Notes[i]), err
}

// noteURL returns the address of a placed note's block, or of its page if the block is gone.
func noteURL(cfg *config.Config, site *blocks.Index, n notes.Note) string {
	b := site.Find(n.Key)
	if b == nil || n.Stale == pin.Orphaned {
		b = &blocks.Block{Page: n.Page}
	}
	return cfg.Site.URL + b.Href()
}

// DeployDue says, without the network, why the branch is behind. pages are ToDeploy.
func DeployDue(cfg *config.Config, pages *Pages) (reasons []string) {
	w, err := notestore.Load(cfg)
	if err != nil {
		return []string{err.Error()}
	}
	base, err := w.LastSeen()
	if err != nil {
		return []string{err.Error()}
	}
	if !w.KnowsBranch() || w.Pages == "" {
		return []string{"nothing has been deployed from this folder yet"}
	}
	if w.Pages != output.Fingerprint(cfg, pages.Graph) {
		reasons = append(reasons, "the pages, the settings or cg have changed since the last deploy")
	}
	if added, edited, removed := notes.Difference(base.Notes, w.Notes); len(added)+len(edited)+len(removed) > 0 {
		reasons = append(reasons, diag.Count(len(added)+len(edited)+len(removed), "note")+" changed since the last deploy")
	}
	if w.HasNewResults() {
		reasons = append(reasons, "the results of checks have changed since the last deploy")
	}
	return reasons
}
