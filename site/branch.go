package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A branch is one commit of the public branch, fetched into a scratch repository.
// Nothing is checked out, so no hook, filter or setting of the user's touches its files.
type branch struct {
	cfg     *config.Config
	repo    git.Repo
	commit  string // "" if there is no branch yet
	entries []git.Entry
	files   files // those whose names cg uses
	notes   []notes.Note
}

// onBranch calls plan with the branch as it is, and pushes the edit that plan returns.
// If another writer gets there first, it starts over. It returns the edit that went through.
func onBranch(ctx context.Context, cfg *config.Config, dryRun bool, plan func(*branch) (*edit, error)) (*edit, error) {
	if err := cfg.MakeLocal(); err != nil {
		return nil, err
	}
	// A killed run's git may still be at work in its folder, so each run has its own.
	_ = os.RemoveAll(cfg.Local("deploy"))
	defer os.RemoveAll(cfg.Local("deploy"))
	repo := git.Repo{Dir: cfg.Local("deploy", fmt.Sprint(os.Getpid()))}
	if err := repo.Create(ctx, cfg.Public.Git); err != nil {
		return nil, err
	}
	const attempts = 60
	var refused error
	var parent string
	for attempt := range attempts {
		b, err := fetchBranch(ctx, cfg, repo)
		if err != nil {
			return nil, err
		}
		// Nobody was first, so the push itself is the trouble; or else the winner still holds the ref.
		if refused != nil && b.commit == parent && (attempt > attempts/2 || !strings.Contains(refused.Error(), "lock")) {
			return nil, diag.Errorf("%s refused the push to %s: %v", git.Redact(cfg.Public.Git), cfg.Public.Branch, refused).
				Fixf("check that you may push there and that no rule protects the branch; nothing was changed")
		}
		e, err := plan(b)
		if err != nil || dryRun || e.isEmpty() {
			return e, err
		}
		if refused = b.push(ctx, e); !errors.As(refused, new(*git.Error)) {
			return e, refused
		}
		parent = b.commit
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rand.N(time.Duration(min(attempt+1, 15)) * 60 * time.Millisecond)):
		}
	}
	return nil, diag.TryLater(fmt.Errorf("others pushed to %s first, %d times over; try again", cfg.Public.Branch, attempts))
}

func fetchBranch(ctx context.Context, cfg *config.Config, repo git.Repo) (*branch, error) {
	b, ref := &branch{cfg: cfg, repo: repo, files: files{}}, "refs/heads/"+cfg.Public.Branch
	_, err := repo.Remote(ctx, cfg.Public.Git, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", "+"+ref+":refs/cg/branch")
	if failed := new(git.Error); errors.As(err, &failed) && strings.Contains(failed.Stderr, "couldn't find remote ref") {
		return b, nil
	} else if err != nil {
		return nil, err
	}
	if b.commit, err = repo.Run(ctx, "rev-parse", "refs/cg/branch"); err != nil {
		return nil, err
	}
	if b.entries, err = repo.Tree(ctx, b.commit); err != nil {
		return nil, err
	}
	b.files, err = repo.Read(ctx, slices.DeleteFunc(slices.Clone(b.entries), func(e git.Entry) bool {
		return e.Mode == "160000" || e.Path != notesFile && e.Path != attributesFile && !slices.Contains(marks, markOf(e.Path))
	}))
	if err != nil {
		return nil, err
	}
	if data, ok := b.files[notesFile]; ok {
		if b.notes, err = notes.Parse(cfg.Public.Branch+":"+notesFile, data); err != nil {
			d := diag.From(err)[0]
			return nil, d.Fixf("%s, in the file on the branch %s of %s", d.Fix, cfg.Public.Branch, git.Redact(cfg.Public.Git))
		}
	}
	return b, nil
}

// isIndexed reports whether cg has deployed to the branch.
func (b *branch) isIndexed() bool {
	return marked(b.files[attributesFile])[indexPattern] && b.files[pagesFile] != nil
}

// pages reads the branch's own indexes.
func (b *branch) pages() ([]*blocks.Page, error) {
	var pages []*blocks.Page
	for name, data := range b.files {
		if isIndexFile(name) {
			p, err := blocks.UnmarshalIndex(data)
			if err != nil {
				return nil, diag.Errorf("%v", err).At(b.cfg.Public.Branch+":"+name, 0).Fixf("run `cg site deploy` to write it again")
			}
			pages = append(pages, p)
		}
	}
	return pages, nil
}

// revs returns the branch's revs for the site.
func (b *branch) revs(site *blocks.Index) revStore {
	stored := storedRevs(site, func(name string) []byte { return b.files[name] })
	if b.isIndexed() {
		return stored
	}
	ofNotes := revsOfNotes(site, b.notes)
	return func(p *blocks.Page) string {
		if rev := stored(p); rev != "" {
			return rev
		}
		return ofNotes(p)
	}
}

// An edit is one commit's worth of changes to the branch.
type edit struct {
	from    *branch
	write   files
	remove  []string
	message string
	notes   []notes.Note // all that the branch has after it
	commit  string       // once it is pushed
}

func (e *edit) isEmpty() bool { return len(e.write)+len(e.remove) == 0 }

// editTo returns the edit that puts the wanted files on the branch. If they are complete,
// the indexes that are not among them go. Unless adopt is set, it fails for a file in the
// way that the branch does not mark as cg's.
func (b *branch) editTo(want files, complete, adopt bool) (*edit, error) {
	e, ours := &edit{from: b, write: files{}}, marked(b.files[attributesFile])
	claimed := slices.Clone(marks)
	if _, has := b.files[noJekyllFile]; has && !ours[markOf(noJekyllFile)] { // anyone's will do
		delete(want, noJekyllFile)
		claimed = slices.DeleteFunc(claimed, func(mark string) bool { return mark == markOf(noJekyllFile) })
	}
	folders := map[string]bool{}
	for name := range want {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	var inTheWay []string
	for _, entry := range b.entries {
		name := entry.Path
		top, _, _ := strings.Cut(name, "/")
		_, wanted := want[name]
		_, underWanted := want[top]
		stray := complete && isIndexFile(name) && !wanted
		switch {
		case name == notesFile || name == attributesFile:
		case folders[name], underWanted && !wanted, (wanted || stray) && !ours[markOf(name)]:
			inTheWay = append(inTheWay, name)
			if !wanted {
				e.remove = append(e.remove, name)
			}
		case stray:
			e.remove = append(e.remove, name)
		}
	}
	if len(inTheWay) > 0 && !adopt {
		return nil, diag.Errorf("the branch %s has files that are not marked as cg's, and that a deploy would replace: %s", b.cfg.Public.Branch, some(inTheWay)).
			Fixf("if they may go (git's history keeps them), run `cg site deploy --adopt`")
	}
	if complete {
		want[attributesFile] = withMarks(b.files[attributesFile], claimed)
	}
	for name, data := range want {
		if old, ok := b.files[name]; !ok || !bytes.Equal(old, data) {
			e.write[name] = data
		}
	}
	return e, nil
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const few = 8
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

// push commits an edit on top of the branch and pushes it, which succeeds only as a
// fast-forward. The commit bears the maintainer's no-reply address, since it is public.
func (b *branch) push(ctx context.Context, e *edit) error {
	login := b.cfg.Comments.Maintainer
	commit, err := b.repo.Commit(ctx, git.Change{
		Parent: b.commit, Author: login + " <" + login + "@users.noreply.github.com>", Message: e.message, Write: e.write, Remove: e.remove,
	})
	if err != nil {
		return fmt.Errorf("making the commit: %v", err) //nolint:errorlint // a *git.Error would read as a refused push
	}
	_, err = b.repo.Remote(ctx, b.cfg.Public.Git, "push", "--quiet", "--no-verify", "--no-follow-tags", "origin", commit+":refs/heads/"+b.cfg.Public.Branch)
	if err == nil {
		e.commit = commit
	}
	return err
}

func (e *edit) written() []string { return slices.Sorted(maps.Keys(e.write)) }
