package github

import (
	"context"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// Pages is a repository's GitHub Pages site.
type Pages struct{ *gh.Pages }

// ByWorkflow reports whether a workflow makes the site, in which case its source means nothing.
func (p *Pages) ByWorkflow() bool { return p.GetBuildType() == "workflow" }

// Publishes reports whether the site is the top of a branch, as far as GitHub says.
func (p *Pages) Publishes(branch string) bool {
	from := p.GetSource()
	return !p.ByWorkflow() && (from.GetBranch() == "" || from.GetBranch() == branch && strings.Trim(from.GetPath(), "/") == "")
}

// Origin says what the site is made from.
func (p *Pages) Origin() string {
	if p.ByWorkflow() {
		return "what a workflow builds"
	}
	return "the folder " + p.GetSource().GetPath() + " of the branch " + p.GetSource().GetBranch()
}

// Pages returns the site of the repository OWNER/NAME, or nil if it has none.
func (c *Client) Pages(ctx context.Context, repo string) (*Pages, error) {
	owner, name := split(repo)
	pages, _, err := c.api.Repositories.GetPagesInfo(ctx, owner, name)
	if err != nil {
		return nil, unless(c.classify(ctx, err), http.StatusNotFound)
	}
	return &Pages{pages}, nil
}

// EnablePages makes sure that Pages is on. If it was off, it publishes the top of the branch.
func (c *Client) EnablePages(ctx context.Context, repo, branch string) error {
	owner, name := split(repo)
	site := &gh.Pages{BuildType: new("legacy"), Source: &gh.PagesSource{Branch: &branch, Path: new("/")}}
	_, resp, err := c.api.Repositories.EnablePages(ctx, owner, name, site)
	// Pushing a branch named gh-pages may have turned it on.
	return unless(c.confirm(ctx, err, created(resp)), http.StatusConflict)
}

// A Build is one attempt of Pages to publish a commit.
type Build struct {
	Commit  string
	State   BuildState
	Started time.Time
	Reason  string // why it failed

	id string
}

// BuildState is how far a Build is.
type BuildState int

// The states.
const (
	NoBuild BuildState = iota
	Building
	Built
	BuildFailed
	BuildHangs // GitHub should have given up on it by now, and may never do so
)

// buildTimeout is GitHub's own limit for a build.
const buildTimeout = 10 * time.Minute

// Problem says why the build will never publish its commit, or is "".
func (b Build) Problem() string {
	switch {
	case b.State == BuildHangs:
		return "the last build of GitHub Pages has hung since " + b.Started.Local().Format("Jan 2 15:04")
	case b.State == BuildFailed && b.Reason != "":
		return "the last build of GitHub Pages failed (" + b.Reason + ")"
	case b.State == BuildFailed:
		return "the last build of GitHub Pages failed"
	}
	return ""
}

// LatestBuild returns the zero Build before the first.
func (c *Client) LatestBuild(ctx context.Context, repo string) (Build, error) {
	owner, name := split(repo)
	latest, _, err := c.api.Repositories.GetLatestPagesBuild(ctx, owner, name)
	if err != nil {
		return Build{}, unless(c.classify(ctx, err), http.StatusNotFound)
	}
	b := Build{
		Commit: latest.GetCommit(), State: Building, Started: latest.GetCreatedAt().UTC(),
		Reason: strings.TrimSuffix(latest.GetError().GetMessage(), "."), id: latest.GetURL(),
	}
	switch {
	case latest.GetStatus() == "built":
		b.State = Built
	case latest.GetStatus() == "errored":
		b.State = BuildFailed
	case c.Now().Sub(b.Started) > buildTimeout:
		b.State = BuildHangs
	}
	return b, nil
}

// RequestBuild has Pages build the branch's latest commit, in place of any build under way.
func (c *Client) RequestBuild(ctx context.Context, repo string) error {
	owner, name := split(repo)
	_, resp, err := c.api.Repositories.RequestPageBuild(ctx, owner, name)
	return c.confirm(ctx, err, created(resp))
}
