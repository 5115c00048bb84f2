package site

import (
	"context"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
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
	entries, err := repo.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	// The plumbing command trusts no more than the stat, and may name a page too many.
	out, err := repo.Run(ctx, "diff-index", "--name-only", "--relative", "--no-renames", "-z", commit, "--", ".")
	if err != nil {
		return nil, err
	}
	differs := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		differs[name] = true
	}

	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return !e.Regular() || !isPageName(e.Path) || l.owner(e.Path) == nil })
	var files []*file
	var needed []git.Entry
	for _, e := range entries {
		files = append(files, &file{path: e.Path, workspace: l.owner(e.Path)})
		if now := p.files[e.Path]; differs[e.Path] || now == nil || now.err != nil {
			needed = append(needed, e)
		}
	}
	contents, err := repo.Read(ctx, needed)
	if err != nil {
		return nil, diag.Errorf("the pages of %s are not all in this clone: %v", rev, err).Fixf("fetch them, or compare with a folder by --against")
	}
	err = inParallel(ctx, files, func(f *file) error {
		if data, ok := contents[f.path]; ok {
			f.parse(data)
		} else if now := p.files[f.path]; now.page != nil {
			f.page = now.page.Clone()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	then := newPages(p.cfg, p.root, files, nil)
	then.read = func(path string) ([]byte, error) {
		if data, ok := contents[path]; ok {
			return data, nil
		}
		return p.read(path)
	}
	return then, nil
}

func (p *Pages) noRevision(ctx context.Context, repo git.Repo, rev string) error {
	shallow, err := repo.Run(ctx, "rev-parse", "--is-shallow-repository")
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return diag.Errorf("%s is not in a git repository", p.File("")).Fixf("compare with an earlier copy of the site by --against DIR")
	case shallow == "true":
		return diag.Errorf("the site's repository has no revision %q, and is a shallow clone", rev).Fixf("run `git fetch --unshallow` in it")
	}
	return diag.Errorf("the site's repository has no revision %q", rev).Fixf("name a commit, a branch or a tag that `git log` shows there")
}
