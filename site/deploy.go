package site

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// DeployOptions adjusts Deploy.
type DeployOptions struct {
	DryRun bool
	Adopt  bool       // replace unmarked files, and take notes that were made for another public.url
	Yes    bool       // remove more than one note
	Keep   notes.Side // of a note that both sides edited
}

// A Deployment is what a deploy changed on the branch, or would change.
type Deployment struct {
	Commit  string   `json:"commit"` // "" if none was made
	Created bool     `json:"created"`
	Written []string `json:"written"`
	Deleted []string `json:"deleted"`

	// Notes, each as a line of text.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Removed []string `json:"removed"`
	Pulled  []string `json:"pulled"` // what the branch changed in the working file
	Moves   []Move   `json:"moves"`

	Warnings diag.List `json:"warnings"`
}

// Deploy merges the working notes with the branch's, generates everything else from the
// pages, and pushes the result as one commit. Then it brings gh-pages/ up to date.
func Deploy(ctx context.Context, cfg *config.Config, opts DeployOptions) (*Deployment, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	s, local, err := loadNotes(cfg)
	if err != nil {
		return nil, err
	}
	if s.NotesFor != cfg.Public.URL && !opts.Adopt {
		return nil, diag.Errorf("these notes were made for %s, and public.url is %s", s.NotesFor, cfg.Public.URL).At(cfg.Output(notesFile), 0).
			Fixf("to take them along, run `cg site deploy --adopt`; if they are not yours, delete gh-pages/")
	}
	pages, warnings, err := pagesToDeploy(ctx, cfg, s)
	if err != nil {
		return nil, err
	}
	localRevs := loadMemory(cfg).revs(pages.Index)

	e, err := onBranch(ctx, cfg, opts.DryRun, func(b *branch) (*edit, error) {
		merged, err := s.merge(cfg, local, b, opts.Keep)
		if err != nil {
			return nil, err
		}
		if _, _, removed := notes.Difference(b.notes, merged); len(removed) > 1 && !opts.Yes && !opts.DryRun {
			return nil, diag.Errorf("this deploy would remove %d notes:\n  %s", len(removed), strings.Join(describe("", removed), "\n  ")).
				Fixf("if that is right, run `cg site deploy --yes`; if not, delete gh-pages/notes.json to get them back")
		}
		setRevs(pages.Index, b.revs(pages.Index), localRevs)
		return b.regenerate(pages, merged, opts.Adopt)
	})
	if err != nil {
		return nil, err
	}
	d := e.deployment(local)
	d.Warnings = append(append(d.Warnings, warnings...), s.foreignScript(e)...)
	if opts.DryRun {
		return d, nil
	}

	s.NotesFor = cfg.Public.URL
	s.generated(pages, e)
	if err := s.catchUp(cfg, local, e.notes); err != nil {
		return nil, fmt.Errorf("the branch is deployed, but gh-pages/ could not follow: %w", err)
	}
	// With site.git the working pages may be absent or half edited, and that is no fault of the deploy.
	if _, err := build(ctx, cfg, BuildOptions{NoInject: true}, e.from.after(e).revs(pages.Index)); err != nil && cfg.Site.Git == "" {
		return nil, fmt.Errorf("the branch is deployed, but gh-pages/ could not follow: %w", err)
	}
	return d, nil
}

// pagesToDeploy returns the published pages where cg can fetch them, so that the branch
// describes what readers see, and the bot's refresh and a deploy agree.
func pagesToDeploy(ctx context.Context, cfg *config.Config, s *state) (pages *Pages, warnings diag.List, err error) {
	f := working(cfg)
	if cfg.Site.Git != "" {
		if f, err = fetchPages(ctx, cfg); err != nil {
			return nil, nil, err
		}
	}
	if pages, err = f.scan(ctx); err != nil {
		return nil, nil, err
	}
	if err := pages.sound(); err != nil {
		return nil, nil, err
	}
	a := newAddresses(cfg, s)
	var unpushed, bare []string
	if local, err := working(cfg).scan(ctx); cfg.Site.Git != "" && err == nil {
		for _, f := range local.sortedFiles() {
			if public := pages.files[f.path]; public == nil || public.page == nil || public.page.Sum != f.page.Sum || a.hasLine(f) && !a.hasLine(public) {
				unpushed = append(unpushed, f.path)
			}
		}
	}
	for _, f := range pages.sortedFiles() {
		if _, named := slices.BinarySearch(unpushed, f.path); !named && !a.hasLine(f) {
			bare = append(bare, f.path)
		}
	}
	if len(unpushed) > 0 {
		warnings = append(warnings, diag.Warnf("not pushed to site.git yet, so deployed as published: %s", some(unpushed)).
			Fixf("commit and push the site, then deploy again"))
	}
	if len(bare) > 0 {
		warnings = append(warnings, diag.Warnf("without the script line, so without chips: %s", some(bare)).Fixf("run `cg site build` and publish the pages"))
	}
	return pages, warnings, nil
}

// regenerate returns the edit that makes every file of cg's agree with the pages and the notes.
func (b *branch) regenerate(pages *Pages, list []notes.Note, adopt bool) (*edit, error) {
	if b.holdsSite(pages) {
		return nil, diag.Errorf("the branch %s of public.git holds the site's own pages, and cg never pushes there", b.cfg.Public.Branch).At(b.cfg.File, 0).
			Fixf("under [public], name a repository or a branch that is for the script and the notes alone")
	}
	list = ready(pages.Index, list)
	want, err := generate(b.cfg, pages.Index, list)
	if err != nil {
		return nil, err
	}
	e, err := b.editTo(want, true, adopt)
	if err != nil {
		return nil, err
	}
	e.setNotes(list)
	return e, nil
}

// holdsSite goes by the files too, since one repository has many addresses.
func (b *branch) holdsSite(pages *Pages) bool {
	site, public := b.cfg.Site, b.cfg.Public
	return site.Branch == public.Branch && strings.TrimSuffix(site.Git, ".git") == strings.TrimSuffix(public.Git, ".git") ||
		slices.ContainsFunc(b.entries, func(e git.Entry) bool {
			return e.Path != listFile && pages.Page(strings.TrimPrefix(e.Path, site.Path+"/")) != nil
		})
}

// setNotes records the notes after the edit, and words the commit. No text of a reader's goes into it.
func (e *edit) setNotes(list []notes.Note) {
	e.notes, e.message = list, "Update the indexes"
	added, edited, removed := notes.Difference(e.from.notes, list)
	var parts []string
	for i, changed := range [][]notes.Note{added, edited, removed} {
		if len(changed) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", len(changed), [...]string{"added", "edited", "removed"}[i]))
		}
	}
	if parts != nil {
		e.message = "Update the notes: " + strings.Join(parts, ", ")
	}
}

// after returns the branch's files as they are once the edit is made.
func (b *branch) after(e *edit) *branch {
	next := &branch{cfg: b.cfg, files: files{}, notes: e.notes}
	for _, from := range []files{b.files, e.write} {
		for name, data := range from {
			next.files[name] = data
		}
	}
	return next
}

func (e *edit) deployment(local []notes.Note) *Deployment {
	added, edited, removed := notes.Difference(e.from.notes, e.notes)
	newHere, editedHere, removedHere := notes.Difference(local, e.notes)
	return &Deployment{
		Commit: e.commit, Created: e.from.commit == "", Written: append([]string{}, e.written()...), Deleted: append([]string{}, e.remove...),
		Added: describe("", added), Edited: describe("", edited), Removed: describe("", removed),
		Pulled: append(append(describe("new: ", newHere), describe("edited: ", editedHere)...), describe("removed: ", removedHere)...),
		Moves:  append([]Move{}, moves(e.from.notes, e.notes)...), Warnings: diag.List{},
	}
}

func describe(prefix string, list []notes.Note) []string {
	lines := []string{}
	for _, n := range list {
		lines = append(lines, fmt.Sprintf("%s%s, by %s: %s", prefix, n, n.By, n.Excerpt()))
	}
	return lines
}

// DeployDue says, without the network, why the branch is behind. pages are LastPublished.
func DeployDue(cfg *config.Config, pages *Pages) (reasons []string) {
	s, local, err := loadNotes(cfg)
	if err != nil {
		return []string{err.Error()}
	}
	base, err := s.base(cfg)
	if err != nil {
		return []string{err.Error()}
	}
	if s.Remote != remoteName(cfg) || s.Pages == "" {
		return []string{"nothing has been deployed from this folder yet"}
	}
	if s.Pages != pages.fingerprint() {
		reasons = append(reasons, "the pages, the settings or cg have changed since the last deploy")
	}
	if added, edited, removed := notes.Difference(base, local); len(added)+len(edited)+len(removed) > 0 {
		reasons = append(reasons, diag.Count(len(added)+len(edited)+len(removed), "note")+" changed since the last deploy")
	}
	return reasons
}
