package site

import (
	"context"
	"fmt"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// DeployOptions adjusts Deploy.
type DeployOptions struct {
	DryRun bool
	Adopt  bool       // replace unmarked files, and take notes that were made for another public.url, and pin those with only a rev
	Yes    bool       // remove notes and pages that may be missing by accident
	Keep   notes.Side // of a note that both sides edited, or that one of them has lost
}

// Deploy merges the working notes with the branch's, generates everything else from the
// pages, and pushes the result as one commit. Then it brings gh-pages/ up to date.
func Deploy(ctx context.Context, cfg *config.Config, opts DeployOptions) (*Deployment, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	d := &deploy{cfg: cfg, opts: opts}
	for _, step := range []func(context.Context) error{d.readNotes, d.readPages, d.push} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	result := newDeployment(d.edit, d.pulled)
	result.Warnings = append(result.Warnings, d.warnings()...)
	if opts.DryRun {
		return result, nil
	}
	if err := d.follow(ctx); err != nil {
		return nil, fmt.Errorf("the branch is deployed, but gh-pages/ could not follow: %w", err)
	}
	return result, nil
}

// A deploy is what the steps of Deploy hand on to each other.
type deploy struct {
	cfg  *config.Config
	opts DeployOptions

	store   *notestore.Working
	pages   *Pages          // those that are deployed
	working *Pages          // nil if they cannot be read
	listing *source.Listing // of the working pages; nil with site.git
	drafts  []string        // those of them that stay private

	// These follow from the branch as it was last fetched.
	deployed    source.Deployed
	lostPages   error         // why leaving out pages takes Yes
	offered     notestore.Set // the working set, less the notes that stay at home
	merged      notestore.Set // that and the branch's, before it is placed in the published pages
	asDeployed  []notes.Note  // those that are offered with the pin that the branch has
	broughtHome []notes.Note  // those that are taken off the branch, and stay at home
	heldBack    []notes.Note  // those whose new words wait for an edit to be published
	doubtful    []notes.Note  // those whose removal takes Yes
	pulled      []string      // what the merge has changed in the working set
	edit        *public.Edit
}

func (d *deploy) readNotes(context.Context) (err error) {
	d.store, err = notestore.Load(d.cfg)
	if err != nil {
		return err
	}
	if d.store.NotesFor != d.cfg.Public.URL && !d.opts.Adopt {
		return diag.Errorf("these notes were made for %s, and public.url is %s", d.store.NotesFor, d.cfg.Public.URL).At(d.cfg.Output(notestore.NotesFile), 0).
			Fixf("to take them along, run `cg site deploy --adopt`; if they are not yours, delete gh-pages/")
	}
	return nil
}

// readPages takes the published pages where cg can fetch them, so that the branch describes
// what readers see, and the bot's refresh and a deploy agree.
func (d *deploy) readPages(ctx context.Context) error {
	if d.cfg.Site.Git == "" {
		return d.readWorkingPages(ctx)
	}
	// The working pages may be absent or half edited, and that is no fault of the deploy.
	d.working, _ = source.Working(d.cfg).Scan(ctx)
	published, err := source.Fetch(ctx, d.cfg)
	if err == nil {
		d.pages, err = sound(published.Scan(ctx))
	}
	return err
}

func (d *deploy) readWorkingPages(ctx context.Context) error {
	found, err := source.Working(d.cfg).List()
	if err != nil {
		return err
	}
	d.listing = found
	d.drafts, err = found.Drafts(ctx)
	if err != nil {
		return diag.Errorf("cannot tell which pages git ignores, and those must stay private: %v", err).Fixf("make `git status` work in the site's folder")
	}
	if !d.opts.DryRun {
		if err := found.RememberDrafts(); err != nil {
			return err
		}
	}
	d.pages, err = sound(found.WithoutDrafts().Scan(ctx))
	if err != nil {
		return err
	}
	d.working = d.pages
	if d.drafts != nil || d.pages.Unread() != nil {
		d.working, err = found.Scan(ctx)
	}
	return err
}

func (d *deploy) push(ctx context.Context) (err error) {
	site := d.pages.Index
	if d.working != nil && d.working.Sound() == nil { // A note of an earlier release was pinned to these, drafts and all.
		d.store.Set = d.store.Migrated(d.working.Site)
	}
	d.edit, err = public.Update(ctx, d.cfg, d.store.State, d.opts.DryRun, func(b *public.Branch) (*public.Edit, error) {
		if err := d.checkPages(b); err != nil {
			return nil, err
		}
		merged, err := d.merge(b)
		if err != nil {
			return nil, err
		}
		d.broughtHome, err = d.toBringHome(ctx, b, merged)
		if err != nil {
			return nil, err
		}
		merged = merged.Without(d.broughtHome)
		d.offered = d.offered.Without(d.broughtHome)
		d.pulled = describePulled(d.offered.Notes, merged.Notes)
		output.Date(site, b.Revs(site), output.RevsOnDisk(d.cfg, site))
		if d.opts.Adopt {
			merged = merged.Adopted(d.pages.Site)
		}
		if d.working != nil {
			b.Working = d.working.Site
		}
		d.merged = merged
		return b.Regenerate(ctx, d.pages.Site, merged, d.opts.Adopt)
	})
	return err
}

func (d *deploy) checkPages(b *public.Branch) error {
	d.deployed = b.Deployed()
	if d.opts.Yes {
		return nil
	}
	d.lostPages = suspectLoss(d.deployed, d.pages)
	if d.opts.DryRun {
		return nil
	}
	return d.lostPages
}

func (d *deploy) merge(b *public.Branch) (_ notestore.Set, err error) {
	d.offered, err = d.offer(b)
	if err != nil {
		return d.offered, err
	}
	merged, err := b.Merge(d.offered, d.opts.Keep)
	if err != nil || d.opts.Yes {
		return merged, err
	}
	_, _, removed := notes.Difference(b.Set.Notes, merged.Notes)
	d.doubtful = d.store.InDoubt(removed)
	switch {
	case d.opts.Keep == notes.Branch:
		merged.Notes = append(merged.Notes, d.doubtful...)
		d.doubtful = nil
	case len(d.doubtful) > 0 && !d.opts.DryRun:
		return merged, diag.Errorf("this deploy would remove %s that notes.json lacks, perhaps because an editor saved an older copy:\n  %s",
			diag.Count(len(d.doubtful), "note"), strings.Join(notestore.Describe("", d.doubtful), "\n  ")).
			Fixf("to remove, run `cg site deploy --yes`; to restore and deploy the rest, run `cg site deploy --keep branch`")
	}
	return merged, nil
}

// follow brings gh-pages/ up to date with the branch's notes and revs.
func (d *deploy) follow(ctx context.Context) error {
	if err := recordLined(d.cfg, d.store.State, d.pages); err != nil {
		return err
	}
	d.edit.Generated(d.store.State, d.pages.Graph)
	if err := d.keepAtHome(); err != nil {
		return err
	}
	if err := d.store.Deployed(d.offered, d.edit.Set); err != nil {
		return err
	}
	if d.cfg.Site.Git == "" {
		if err := d.pages.KeepAsPublished(ctx, d.edit.Deployed()); err != nil {
			return err
		}
	}
	if d.working == nil || d.working.Sound() != nil {
		return nil
	}
	site := d.working.Index
	output.Date(site, d.edit.Revs(site), output.RevsOnDisk(d.cfg, site))
	d.store.Set = d.store.Choosing(d.merged.Without(d.asDeployed), d.workingPin)
	_, err := writeOutput(ctx, d.cfg, d.working, d.store, output.LoadCache(d.cfg))
	return err
}
