package source

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// AtRevision returns the site as it is in a revision of its own repository, with no
// checkout and no network. p must be the working pages: only those that differ are parsed.
// The pages have no revs but those that they state.
func (p *Pages) AtRevision(ctx context.Context, rev string) (*Pages, error) {
	repo := git.Repo{Dir: p.root, Env: []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}}
	commit, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return nil, p.noRevision(ctx, repo, rev)
	}
	l, err := newLayout(p.cfg, p.root)
	if err != nil {
		return nil, err
	}
	entries, differs, err := compareTree(ctx, repo, commit)
	if err != nil {
		return nil, err
	}
	var files []*file
	var doubtful []git.Entry
	for _, e := range entries {
		if !e.Regular() || !IsPageName(e.Path) {
			continue
		}
		w := l.owner(e.Path)
		if w == nil {
			continue
		}
		files = append(files, &file{path: e.Path, workspace: w})
		if differs[e.Path] || !p.isAsScanned(e.Path) {
			doubtful = append(doubtful, e)
		}
	}
	var needed []git.Entry
	for i, isSame := range parallel.Map(doubtful, p.isAsCommitted) {
		differs[doubtful[i].Path] = !isSame
		if !isSame {
			needed = append(needed, doubtful[i])
		}
	}
	contents, err := repo.Read(ctx, needed)
	if err != nil {
		return nil, diag.Errorf("the pages of %s are not all in this clone: %v", rev, err).Fixf("fetch them, or compare with a folder by --against")
	}
	err = parallel.Each(ctx, files, func(f *file) error {
		now := p.files[f.path]
		data, wasRead := contents[f.path]
		if !wasRead {
			f.content = now.content
		} else {
			f.content = contentOf(data)
		}
		switch {
		case now == nil || now.err != nil || !f.content.hasSameBlocks(now.content):
			f.parse(data)
		case now.page != nil:
			f.page = now.page.Clone()
			f.breaksOff = now.breaksOff
			f.routeLinks = now.routeLinks
			f.moveLines(now.content.ScriptLines)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r := &revision{ctx: ctx, repo: repo, now: p, layout: l, entries: make(map[string]git.Entry, len(entries)), differs: differs, contents: contents}
	for _, e := range entries {
		r.entries[e.Path] = e
	}
	targets, _ := repo.Read(ctx, linksAmong(entries)) // a clone may lack them, and few pages need them
	r.links = linksTo(targets)
	return version{cfg: p.cfg, root: p.root, files: files, links: r.links, read: r.read}.pages(ctx)
}

// A revision reads the files of a commit, from disk where they are the same there.
type revision struct {
	ctx      context.Context
	repo     git.Repo
	now      *Pages
	layout   *layout
	entries  map[string]git.Entry
	links    links
	differs  map[string]bool
	contents map[string][]byte // of the pages that differ
}

func (r *revision) read(name string) ([]byte, error) {
	name = r.links.resolve(name)
	if data, ok := r.contents[name]; ok {
		return data, nil
	}
	entry := r.entries[name]
	if !entry.Regular() || !r.layout.isPublic(name) {
		return nil, fs.ErrNotExist
	}
	if !r.differs[name] {
		data, err := r.now.read(name)
		if savedSince := r.now.files[name] != nil && !r.now.isAsScanned(name); err == nil && !savedSince {
			return data, nil
		}
	}
	late, err := r.repo.Read(r.ctx, []git.Entry{entry})
	return late[name], err
}

// compareTree returns a commit's files, and the paths of those that may be otherwise on disk.
func compareTree(ctx context.Context, repo git.Repo, commit string) (entries []git.Entry, differs map[string]bool, err error) {
	var group errgroup.Group
	group.Go(func() (err error) {
		entries, err = repo.Tree(ctx, commit)
		return err
	})
	// The plumbing command trusts no more than the stat, and may name a page too many.
	out, err := repo.Run(ctx, "diff-index", "--name-only", "--relative", "--no-renames", "-z", commit, "--", ".")
	differs = map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		differs[name] = true
	}
	err = cmp.Or(group.Wait(), err)
	return entries, differs, err
}

// isAsCommitted reports whether a page was read as a commit has it, though a generator may have written it again since.
func (p *Pages) isAsCommitted(e git.Entry) (same bool) {
	again := file{path: e.Path}
	again.read(p.root, func(data []byte) { same = e.Holds(data) })
	return same && p.isAsScanned(e.Path)
}

// isAsScanned reports whether a page on disk is still the one that was read. What git says
// of it now holds for that one only then: the author may be saving or checking out meanwhile.
func (p *Pages) isAsScanned(path string) bool {
	f := p.files[path]
	return f != nil && f.err == nil && f.stat.Matches(cache.StatOf(filepath.Join(p.root, path)))
}

func (p *Pages) noRevision(ctx context.Context, repo git.Repo, rev string) error {
	shallow, err := repo.Run(ctx, "rev-parse", "--is-shallow-repository")
	var refused *git.Error
	switch {
	case err != nil && (!errors.As(err, &refused) || !strings.Contains(refused.Stderr, "not a git repository")):
		return err // git is missing, or distrusts the folder's owner
	case err != nil:
		return diag.Errorf("%s is not in a git repository", p.File("")).Fixf("compare with an earlier copy of the site by --against DIR")
	case rev == "HEAD":
		return diag.Errorf("the site's repository has no commit on its HEAD yet").Fixf("commit the pages, or compare with an earlier copy of them by --against DIR")
	case shallow == "true":
		return diag.Errorf("the site's repository has no revision %q, and is a shallow clone", rev).Fixf("run `git fetch --unshallow` in it")
	}
	return diag.Errorf("the site's repository has no revision %q", rev).Fixf("name a commit, a branch or a tag that `git log` shows there")
}
