package bot

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/site"
)

const (
	// hourlyBuilds leaves two of GitHub's ten to the maintainer's own deploys.
	hourlyBuilds = 8
	// checkBuildEvery is how soon the build of a deploy is looked at. The bot's own is at the next poll.
	checkBuildEvery = 15 * time.Minute
	// firstRebuildWait doubles with each build that is asked for in vain, up to longestRebuildWait.
	firstRebuildWait   = 10 * time.Minute
	longestRebuildWait = 6 * time.Hour
)

// A Build is one of GitHub Pages that has failed or hangs, so that readers do not see what was pushed.
type Build struct {
	Problem string    `json:"problem"` // a sentence, with what cg does about it
	Since   time.Time `json:"since"`
	URL     string    `json:"url"` // where GitHub shows why
}

// mayBuild reports whether the bot may cause another build now.
func (p *poll) mayBuild() bool {
	p.health.Builds = slices.DeleteFunc(p.health.Builds, func(at time.Time) bool { return p.hub.Now().Sub(at) >= time.Hour })
	return p.cfg.PublicRepo() == "" || len(p.health.Builds) < hourlyBuilds
}

func (p *poll) countBuild() {
	p.health.Builds = append(p.health.Builds, p.hub.Now())
	p.health.BuildChecked = time.Time{}
}

// push publishes notes unless the hour's builds are used up. Notes that have to wait go out in one later push.
func (p *poll) push(ctx context.Context, add []site.NewNote, refresh bool) (*site.Outcome, error) {
	if !p.mayBuild() {
		if len(add) == 0 {
			return &site.Outcome{}, nil
		}
		return nil, diag.TryLater(errors.New("GitHub Pages takes ten builds an hour, so the notes wait for a later poll"))
	}
	outcome, err := p.session.push(ctx, add, refresh)
	if err == nil && outcome.Commit != "" {
		p.countBuild()
	}
	return outcome, err
}

// checkBuild notices a build that has failed or hangs, and asks for another. It never fails
// the poll: a token may lack the right to see builds, and all else is tried again next time.
func (p *poll) checkBuild(ctx context.Context) {
	repo := p.cfg.PublicRepo()
	now := p.hub.Now()
	if repo == "" {
		p.health.Build = nil
		return
	}
	if p.halted || now.Sub(p.health.BuildChecked) < checkBuildEvery {
		return
	}
	build, err := p.latestBuild(ctx, repo)
	switch {
	case err != nil && !github.Refused(err), build.State == github.Building:
		return
	case build.Problem() == "":
		p.health.Build = nil
		p.health.Rebuilds = 0
		p.health.BuildChecked = now
		return
	}

	since := build.Started
	if p.health.Build != nil {
		since = p.health.Build.Since
	}
	p.health.Build = &Build{
		Problem: "Readers do not see the latest notes: " + build.Problem() + ". The bot asks for another, less often each time.",
		Since:   since, URL: p.cfg.RepoURL(repo) + "/actions",
	}
	p.rebuild(ctx, repo, build)
}

// latestBuild returns no build that has a problem unless it is of the public branch.
func (p *poll) latestBuild(ctx context.Context, repo string) (github.Build, error) {
	build, err := p.hub.LatestBuild(ctx, repo)
	if build.Problem() == "" {
		return build, err
	}
	pages, err := p.hub.Pages(ctx, repo)
	if pages == nil || !pages.Publishes(p.cfg.Public.Branch) {
		return github.Build{}, err
	}
	return build, nil
}

// rebuild tells the maintainer from the second failure on, since one more build cures most.
func (p *poll) rebuild(ctx context.Context, repo string, failed github.Build) {
	h := &p.health
	wait := min(firstRebuildWait<<min(h.Rebuilds, 10)/2, longestRebuildWait)
	if h.Rebuilds > 0 && p.hub.Now().Sub(h.Rebuilt) < wait || !p.mayBuild() {
		return
	}
	if h.Rebuilds == 1 {
		p.notify(ctx, "cg: readers do not see the latest notes", failed.Problem()+"; see "+h.Build.URL)
	}
	h.Rebuilds++
	h.Rebuilt = p.hub.Now()
	p.countBuild()
	step := Step{Action: "rebuild", Reason: failed.Problem(), Outcome: Done}
	if err := p.requestBuild(ctx, repo); err != nil {
		step.Outcome = Failed
		step.Detail = err.Error()
	}
	p.report.Steps = append(p.report.Steps, step)
}
