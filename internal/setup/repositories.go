package setup

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/site"
)

const (
	otherComments = "write another name as comments.repo in cg.toml, and " + again
	otherPublic   = "run `cg setup --public-repo OWNER/NAME` with a name that is free"
)

func (p *Plan) planRepositories(ctx context.Context) error {
	p.public = p.Config.PublicRepo()
	if p.isTheSites(ctx, p.public) {
		return diag.Errorf("%s is the repository of your site, to which cg never commits", p.public).Fixf(otherPublic)
	}
	comments, err := p.planComments(ctx)
	if err != nil {
		return err
	}
	p.private = strings.EqualFold(p.public, p.Config.Comments.Repo)
	if err := p.planWelcome(ctx, comments != nil); err != nil {
		return err
	}
	public := comments
	if p.public != "" && !p.private {
		public, err = p.planPublic(ctx)
		if err != nil {
			return err
		}
	}
	if p.public != "" && public == nil {
		return nil
	}
	p.branch, err = site.InspectBranch(ctx, p.Config)
	return err
}

// found tells of a repository that exists, since its name may be taken by other work.
func (p *Plan) found(repo *github.Repository, use string) {
	visibility := "public"
	if repo.GetPrivate() {
		visibility = "private"
	}
	p.Found = append(p.Found, fmt.Sprintf("The %s repository %s exists already. %s", visibility, repo.GetFullName(), use))
}

// isTheSites reports whether a repository holds the site's own pages, by any sign that there is.
func (p *Plan) isTheSites(ctx context.Context, repo string) bool {
	cfg := p.Config
	remotes, _ := git.Repo{Dir: cfg.Site.Root}.Run(ctx, "config", "--get-regexp", `^remote\..*\.url$`) // Outside a repository there are none.
	for _, remote := range append(strings.Fields(remotes), cfg.Site.Git) {
		if repo != "" && strings.EqualFold(cfg.RepoAt(remote), repo) {
			return true
		}
	}
	return repo != "" && strings.HasPrefix(strings.ToLower(cfg.Site.URL), strings.ToLower(cfg.Public.URL))
}

// planComments returns the comments repository, or nil if it has yet to be created.
func (p *Plan) planComments(ctx context.Context) (*github.Repository, error) {
	name := p.Config.Comments.Repo
	repo, err := p.find(ctx, name, otherComments)
	switch {
	case err != nil:
		return nil, err
	case repo == nil:
		p.add(p.creation(name, true, "Readers' questions on "+p.Config.Site.URL, otherComments), "create the private repository %s, for the threads", name)
	case !repo.GetPrivate():
		return nil, diag.Errorf("%s exists and is public, so anyone could read the threads; cg does not change who can see a repository", name).
			Fixf("make it private under %s/settings, or %s", p.Config.Comments.WebURL, otherComments)
	default:
		p.found(repo, "Each of its issues will be a thread.")
	}
	return repo, nil
}

func (p *Plan) planPublic(ctx context.Context) (*github.Repository, error) {
	repo, err := p.find(ctx, p.public, otherPublic)
	if repo != nil {
		p.private = repo.GetPrivate()
		p.found(repo, "cg will write to its branch "+p.Config.Public.Branch+" alone.")
	} else if err == nil {
		p.add(p.creation(p.public, false, "The comment script and the notes of "+p.Config.Site.URL, otherPublic),
			"create the public repository %s, for the script and the notes", p.public)
	}
	return repo, err
}

// find returns nil if there is no such repository. other says how to choose another name.
func (p *Plan) find(ctx context.Context, name, other string) (*github.Repository, error) {
	repo, err := p.hub.Repository(ctx, name)
	switch {
	case github.HasStatus(err, http.StatusNotFound):
		return nil, nil
	case github.HasStatus(err, http.StatusMovedPermanently):
		return nil, diag.Errorf("the name %s leads to a repository that was renamed or moved", name).Fixf("%s", other)
	case github.Refused(err):
		return nil, diag.Errorf("the token may not see %s: %v", name, err).Fixf("%s; an organization may also have to approve the token", refreshRepo)
	case err != nil:
		return nil, err
	case repo.ReadOnly():
		return nil, diag.Errorf("the name %s is taken, by a repository that you may not write to", name).Fixf("%s", other)
	}
	return &repo, nil
}

func (p *Plan) creation(name string, private bool, description, other string) func(context.Context) error {
	return func(ctx context.Context) error {
		err := p.hub.CreateRepository(ctx, name, private, description)
		owner, _, _ := strings.Cut(name, "/")
		switch {
		case github.HasStatus(err, http.StatusUnprocessableEntity):
			return diag.Errorf("cannot create %s; its name may be taken by a repository that the token cannot see: %v", name, err).Fixf("%s", other)
		case github.Refused(err) && strings.EqualFold(owner, p.Config.Comments.Maintainer):
			return diag.Errorf("the token may not create %s: %v", name, err).Fixf("%s; then %s", refreshRepo, again)
		case github.Refused(err):
			return diag.Errorf("cannot create %s, since %s is not an organization that lets you and this token do so: %v", name, owner, err).
				Fixf("have an owner of %s create it and make you its admin, and %s; or, for your own account, %s", owner, again, other)
		}
		return err
	}
}

func (p *Plan) planWatching(ctx context.Context) error {
	watching, err := p.hub.Watching(ctx)
	if err != nil && !github.Refused(err) {
		return err
	}
	byHand := fmt.Sprintf("Have GitHub mail you each comment: open %s and choose Watch, then All Activity.\n"+
		"Or run `gh auth refresh -h github.com -s %s`, and %s.", p.Config.Comments.WebURL, github.WatchScope, again)
	switch {
	case watching:
	case p.hub.Lacks(github.WatchScope):
		p.leave("%s", byHand)
	default:
		p.addOptional(p.hub.Watch, "watch "+p.Config.Comments.Repo+", so that GitHub mails you each comment", byHand)
	}
	return nil
}
