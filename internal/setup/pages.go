package setup

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/site"
)

const (
	buildDeadline = 15 * time.Minute // This is long enough to see one build hang and another succeed.
	buildStart    = time.Minute      // A build that has not begun by then is asked for.
	requestShows  = 15 * time.Second // For this long after a request, the latest build may still be the old one.
	cachesExpire  = 2 * time.Minute  // For this long after a first build, the address may still answer 404.
	longestPause  = 5 * time.Second
)

const addLine = "Run `cg site build`, which adds the script line to your pages, and publish them as you always do."

func (p *Plan) planLine(ctx context.Context) error {
	pages, err := site.Working(ctx, p.Config)
	if err == nil && len(site.PagesWithoutLine(p.Config, pages)) > 0 {
		p.leave(addLine)
	}
	return err
}

// planDeploy leaves a branch that something else wrote to the user: it may be a site, even their
// own, or be private until Pages is turned on.
func (p *Plan) planDeploy(context.Context) error {
	if p.branch.Deployed {
		p.Found = nil // cg uses these repositories already, so they need no mention.
		return nil
	}
	cfg := p.Config
	if p.branch.Commit != "" {
		return diag.Errorf("the branch %s of %s is taken: it has files that cg did not write", cfg.Public.Branch, git.Redact(cfg.Public.Git)).
			Fixf("%s; or, if cg may add to those files and they may be public, run `cg site deploy` (see docs/takeover.md), and %s", otherPublic, again)
	}
	p.add(func(ctx context.Context) error { return p.deploy(ctx, p.Config, p.moved) },
		"deploy the script, and the keys and titles of your blocks, to the branch %s of %s", cfg.Public.Branch, git.Redact(cfg.Public.Git))
	return nil
}

func (p *Plan) deploy(ctx context.Context, cfg *config.Config, adopt bool) error {
	d, err := site.Deploy(ctx, cfg, site.DeployOptions{Adopt: adopt})
	if err != nil {
		return err
	}
	p.Warnings = d.Warnings
	p.branch, err = site.InspectBranch(ctx, cfg)
	return err
}

func (p *Plan) planPages(ctx context.Context) error {
	if p.public == "" {
		p.leave("Have a web server publish the branch %s at %s, since it is not on GitHub.", p.Config.Public.Branch, p.Config.Public.URL)
		return nil
	}
	pages, err := p.pages(ctx)
	if err != nil {
		return err
	}
	var build github.Build
	if pages == nil {
		p.add(p.enablePages, "turn on GitHub Pages for %s, which makes that branch public", p.public)
	} else {
		build, err = p.hub.LatestBuild(ctx, p.public)
	}
	if err != nil {
		return p.explainPages(err)
	}
	if pages == nil || p.misguessed(pages) {
		p.add(p.takeAddress, "ask GitHub for the address of that site, and write it in cg.toml if it is not %s", p.Config.Public.URL)
	}
	if !p.branch.Deployed || !p.serves(build) {
		p.add(p.awaitServed, "wait until Pages serves the script, which takes a minute or so")
	}
	return nil
}

// pages returns the site, or nil if Pages is off. It fails if Pages publishes something else, which is some
// other site and not for cg to replace.
func (p *Plan) pages(ctx context.Context) (*github.Pages, error) {
	pages, err := p.hub.Pages(ctx, p.public)
	if pages != nil && !pages.Publishes(p.Config.Public.Branch) {
		return nil, diag.Errorf("the Pages of %s are taken: they publish %s", p.public, pages.Origin()).
			Fixf("%s; or, under %s/settings/pages, choose the branch %s and the folder / (root)", otherPublic, p.Config.RepoURL(p.public), p.Config.Public.Branch)
	}
	return pages, p.explainPages(err)
}

func (p *Plan) enablePages(ctx context.Context) error {
	err := p.hub.EnablePages(ctx, p.public, p.Config.Public.Branch)
	if p.private && github.HasStatus(err, http.StatusUnprocessableEntity) {
		return diag.Errorf("%s is private, and Pages on a private repository needs a paid plan: %v", p.public, err).
			Fixf("give the script and the notes a public repository of their own: %s", otherPublic)
	}
	return p.explainPages(err)
}

func (p *Plan) explainPages(err error) error {
	if !github.Refused(err) {
		return err
	}
	return diag.Errorf("GitHub does not let cg set up Pages for %s: %v", p.public, err).
		Fixf("under %s/settings/pages, deploy from the branch %s and the folder / (root), or %s; then %s",
			p.Config.RepoURL(p.public), p.Config.Public.Branch, refreshRepo, again)
}

// misguessed reports whether public.url is the usual address and the site has another, as it
// does where its owner has a domain. Once there are notes, a change is for the user to make.
func (p *Plan) misguessed(pages *github.Pages) bool {
	guess := p.Config.Public.URL
	return guess == config.PagesURL(p.public) && pages.GetHTMLURL() != "" && !config.SameAddress(pages.GetHTMLURL(), guess) && (p.moved || len(p.branch.Notes) == 0)
}

func (p *Plan) takeAddress(ctx context.Context) error {
	pages, err := p.pages(ctx)
	if pages == nil || !p.misguessed(pages) {
		return err
	}
	change := config.Change{Name: "public.url", Value: secure(pages.GetHTMLURL())}
	edited, err := p.Config.With(change)
	if err != nil {
		return err
	}
	// cg.toml goes last, so that a run which is killed leaves the whole step to do again.
	if err := p.deploy(ctx, edited, p.moved); err != nil {
		return err
	}
	*p.Config = *edited
	p.leave(addLine)
	return config.Edit(edited.File, change)
}

// secure returns an address with https, which GitHub serves before it reports it.
func secure(address string) string {
	if u, err := url.Parse(address); err == nil && net.ParseIP(u.Hostname()).IsLoopback() {
		return address
	}
	return strings.Replace(address, "http://", "https://", 1)
}

func (p *Plan) serves(b github.Build) bool {
	return b.State == github.Built && b.Commit == p.branch.Commit
}

// awaitServed leaves it to the doctor to say what is wrong with an address that stays empty.
func (p *Plan) awaitServed(ctx context.Context) error {
	switch built, err := await(ctx, buildDeadline, p.watchBuild(ctx)); {
	case err != nil:
		return p.explainPages(err)
	case !built:
		return diag.TryLater(errors.New("GitHub Pages has not published the branch yet; " + again + " later"))
	}
	_, err := await(ctx, cachesExpire, func() (bool, error) {
		checkup, err := doctor.Run(ctx, p.Config, func(doctor.Check) {}, "url")
		return err == nil && checkup.Result != doctor.Failed, err
	})
	return err
}

// watchBuild returns a test of whether the branch's commit is built. The test asks for a build
// of its own once, if the branch's fails, hangs or does not begin.
func (p *Plan) watchBuild(ctx context.Context) func() (bool, error) {
	start := time.Now()
	var replaced *github.Build // the build that was the latest when another was asked for
	var asked time.Time
	return func() (bool, error) {
		build, err := p.hub.LatestBuild(ctx, p.public)
		ours := build.Commit == p.branch.Commit
		failed := ours && build.Problem() != ""
		overdue := !ours && time.Since(start) > buildStart
		switch {
		case err != nil:
			return false, err
		case replaced == nil && (failed || overdue):
			replaced = &build
			asked = time.Now()
			return false, p.hub.RequestBuild(ctx, p.public)
		case failed && (build != *replaced || time.Since(asked) > requestShows):
			return false, diag.Errorf("GitHub Pages has not published the branch: %s", build.Problem()).
				Fixf("see why under %s/actions, and %s", p.Config.RepoURL(p.public), again)
		}
		return p.serves(build), nil
	}
}

// await asks until the answer is yes or an error, or the time is up.
func await(ctx context.Context, limit time.Duration, ready func() (bool, error)) (bool, error) {
	start := time.Now()
	for pause := 100 * time.Millisecond; time.Since(start) < limit; pause = min(2*pause, longestPause) {
		if ok, err := ready(); ok || err != nil {
			return ok, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pause):
		}
	}
	return false, nil
}
