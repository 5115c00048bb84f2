package public

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// A Branch is one commit of the public branch, fetched into a scratch repository.
// Nothing is checked out, so no hook, filter or setting of the user's touches its files.
type Branch struct {
	Commit string // "" if there is no branch yet
	Set    notestore.Set

	Working *pin.Site // as in pin.Branch; a deploy sets it

	cfg     *config.Config
	repo    git.Repo
	entries []git.Entry
	files   output.Files // those whose names cg uses
	listed  func() map[string]pin.Version

	base      notestore.Set // what it and the working set last had in common
	lost      []notes.Note  // those of the base that it lacks, or has otherwise, because it has lost history
	takenDown []notes.Note  // those of the base that only its history tells of
}

func fetch(ctx context.Context, cfg *config.Config, repo git.Repo) (*Branch, error) {
	b := &Branch{cfg: cfg, repo: repo, files: output.Files{}}
	b.listed = sync.OnceValue(b.listedVersions)
	err := b.download(ctx, "--depth=1")
	if failed := new(git.Error); errors.As(err, &failed) && strings.Contains(failed.Stderr, "couldn't find remote ref") {
		return b, nil
	} else if err != nil {
		return nil, err
	}
	b.Commit, err = repo.Run(ctx, "rev-parse", "refs/cg/branch")
	if err != nil {
		return nil, err
	}
	b.entries, err = repo.Tree(ctx, b.Commit)
	if err != nil {
		return nil, err
	}
	b.files, err = repo.Read(ctx, slices.DeleteFunc(slices.Clone(b.entries), func(e git.Entry) bool { return e.Mode == "160000" || !isOurName(e.Path) }))
	if err != nil {
		return nil, err
	}
	b.Set, err = notestore.Read(b.files, b.where)
	if err != nil {
		d := diag.From(err)[0]
		return nil, d.Fixf("%s, in the file on the branch %s of %s", d.Fix, cfg.Public.Branch, git.Redact(cfg.Public.Git))
	}
	return b, nil
}

func (b *Branch) download(ctx context.Context, depth string) error {
	_, err := b.repo.Remote(ctx, b.cfg.Public.Git, "fetch", "--quiet", "--no-tags", depth, "origin", "+refs/heads/"+b.cfg.Public.Branch+":refs/cg/branch")
	return err
}

// isShared reports whether a file is one that people edit too, and that needs no mark.
func isShared(name string) bool { return notestore.Holds(name) || name == output.AttributesFile }

func isOurName(name string) bool {
	return isShared(name) || output.IsRetired(name) || slices.Contains(output.Marks, output.MarkOf(name))
}

func (b *Branch) where(name string) string { return b.cfg.Public.Branch + ":" + name }

// IsIndexed reports whether cg has deployed to the branch.
func (b *Branch) IsIndexed() bool {
	return output.MarksIndexes(b.files[output.AttributesFile]) && b.files[output.PagesFile] != nil
}

// Pages reads the branch's own indexes.
func (b *Branch) Pages() ([]*blocks.Page, error) {
	var pages []*blocks.Page
	for name, data := range b.files {
		if _, ok := output.IndexedPage(name); ok {
			p, err := blocks.UnmarshalIndex(data)
			if err != nil {
				return nil, diag.Errorf("%v", err).At(b.where(name), 0).Fixf("run `cg site deploy` to write it again")
			}
			if isLink := p.Path == ""; !isLink {
				pages = append(pages, p)
			}
		}
	}
	return pages, nil
}

// Revs returns the branch's revs for the site.
func (b *Branch) Revs(site *blocks.Index) output.RevStore {
	stored := output.StoredRevs(site, func(name string) []byte { return b.files[name] })
	if b.IsIndexed() {
		return stored
	}
	ofNotes := output.RevsOfNotes(site, b.Set.Notes)
	return func(p *blocks.Page) string { return cmp.Or(stored(p), ofNotes(p)) }
}

// holdsSite goes by the files too, since one repository has many addresses.
func (b *Branch) holdsSite(site *blocks.Index) bool {
	pages, public := b.cfg.Site, b.cfg.Public
	sameAddress := pages.Branch == public.Branch && strings.TrimSuffix(pages.Git, ".git") == strings.TrimSuffix(public.Git, ".git")
	return sameAddress || slices.ContainsFunc(b.entries, func(e git.Entry) bool {
		return e.Path != output.ListFile && site.Page(strings.TrimPrefix(e.Path, pages.Path+"/")) != nil
	})
}
