package doctor

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

const (
	needsLogin      = "needs the login"
	needsRepository = "needs the comments repository"
	checkScopes     = "check the account and the scopes that `gh auth status` shows; cg needs `repo`"
	twoRepositories = "use two repositories: give the script and the notes a public one of their own, with no collaborators: `cg setup --public-repo OWNER/NAME`"
)

func (d *doctor) checkLogin(ctx context.Context, c *Check) {
	hub, err := github.Connect(ctx, d.cfg)
	if err != nil {
		c.add(diag.From(err)...) // A poll waits for gh to have a token, but someone at a terminal should log in.
		return
	}
	user, _, err := hub.User(ctx, "")
	if err == nil {
		err = hub.CheckMaintainer(user)
	}
	if err != nil {
		c.fail(err, "check comments.api_url, and run `gh auth login`")
		return
	}
	d.hub = hub
	c.pass("the token is that of %s, the maintainer", user.Login)
}

func (d *doctor) checkRepository(ctx context.Context, c *Check) {
	if d.hub == nil {
		c.skip(needsLogin)
		return
	}
	name := d.cfg.Comments.Repo
	repo, err := d.hub.Repository(ctx, name)
	if err != nil {
		c.fail(unreadable(err, name, "comments.repo", "--private"), checkScopes)
		return
	}
	d.repo = &repo
	if !repo.GetPrivate() {
		c.add(diag.Errorf("%s is public, so anyone can read the threads, open one, and spend your model calls", name).
			Fixf("make it private under %s/settings, and invite your readers as collaborators", d.cfg.Comments.WebURL))
	}
	if repo.GetArchived() {
		c.add(diag.Errorf("%s is archived, so nobody can comment", name).Fixf("unarchive it under %s/settings", d.cfg.Comments.WebURL))
	}
	if !repo.GetHasIssues() {
		c.add(diag.Errorf("%s has its issues turned off, so nobody can comment", name).Fixf("run `gh repo edit %s --enable-issues`", name))
		return
	}
	// This copy is never saved, so it needs no lock.
	mirror, err := threads.Open(d.cfg)
	if err == nil {
		_, err = mirror.Sync(ctx, d.hub, false)
	}
	if err != nil {
		c.fail(err, checkScopes)
		return
	}
	d.mirror = mirror
	c.pass("%s is private, and has %s", name, diag.Count(len(mirror.All()), "thread"))
}

// unreadable explains GitHub's answer to a request for a repository.
func unreadable(err error, repo, setting, visibility string) error {
	switch {
	case github.HasStatus(err, http.StatusNotFound):
		return diag.Errorf("the repository %s does not exist, or the token may not see it", repo).
			Fixf("correct %s, or create it with `cg setup` or `gh repo create %s %s`", setting, repo, visibility)
	case github.HasStatus(err, http.StatusMovedPermanently, http.StatusTemporaryRedirect):
		return diag.Errorf("the repository %s has moved or was renamed", repo).Fixf("write its new name in %s", setting)
	}
	return err
}

const (
	templateFolder = ".github/ISSUE_TEMPLATE"
	templateConfig = "config.yml"
)

var forbidsBlank = regexp.MustCompile(`(?m)^\s*blank_issues_enabled\s*:\s*false`)

// checkTemplates looks for a template chooser, which drops what a comment link has filled in. A
// repository without a folder of templates gets those of its owner's repository .github.
func (d *doctor) checkTemplates(ctx context.Context, c *Check) {
	if d.repo == nil {
		c.skip(needsRepository)
		return
	}
	own := d.cfg.Comments.Repo
	defaults := d.repo.GetOwner().GetLogin() + "/.github"
	for _, place := range []struct{ repo, folder string }{{own, templateFolder}, {defaults, templateFolder}, {defaults, "ISSUE_TEMPLATE"}} {
		names, err := d.hub.Folder(ctx, place.repo, place.folder)
		var settings string
		if slices.Contains(names, templateConfig) {
			settings, err = d.hub.File(ctx, place.repo, place.folder+"/"+templateConfig)
		}
		switch {
		case github.Refused(err):
			c.skip("the token may not read the files of %s", place.repo)
			return
		case err != nil:
			c.fail(err, checkScopes)
			return
		case len(names) == 0:
			continue
		}
		if slices.Equal(names, []string{templateConfig}) && !forbidsBlank.MatchString(settings) {
			break
		}
		c.add(diag.Warnf("the issue templates of %s can send a reader to a chooser, which drops the block that they asked about", place.repo).
			Fixf("in %s, let the folder %s hold only a file %s with the line `blank_issues_enabled: true`", own, templateFolder, templateConfig))
		break
	}
	c.pass("no issue template stands between a comment link and its form")
}

func (d *doctor) checkWatching(ctx context.Context, c *Check) {
	if d.repo == nil {
		c.skip(needsRepository)
		return
	}
	const watch = "choose Watch, then All Activity"
	switch watching, err := d.hub.Watching(ctx); {
	case github.Refused(err):
		c.add(diag.Warnf("the token may not ask whether you watch the repository: %v", err).Fixf("look at %s, and %s", d.cfg.Comments.WebURL, watch))
	case err != nil:
		c.fail(err, checkScopes)
	case !watching:
		c.add(diag.Warnf("you are not watching %s, so GitHub will not tell you of new comments", d.cfg.Comments.Repo).
			Fixf("open %s and %s", d.cfg.Comments.WebURL, watch))
	}
	c.pass("GitHub tells you of every comment")
}

func (d *doctor) checkInvitations(ctx context.Context, c *Check) {
	if d.repo == nil {
		c.skip(needsRepository)
		return
	}
	open, err := d.hub.Invitations(ctx)
	if github.Refused(err) {
		c.skip("only an administrator of %s may list them", d.cfg.Comments.Repo)
		return
	} else if err != nil {
		c.fail(err, checkScopes)
	}
	for _, i := range open {
		if login := i.Invitee.Login; i.Expired {
			c.add(diag.Warnf("the invitation of %s has expired", login).Fixf("run `cg reader invite %s`", login))
		} else {
			c.add(diag.Warnf("%s has not accepted the invitation of %s, so a comment link shows them a 404", login, i.CreatedAt.Format(time.DateOnly)).
				Fixf("ask them to accept it at %s/invitations", d.cfg.Comments.WebURL))
		}
	}
	c.pass("none is open; `cg reader invite LOGIN` invites a reader")
}

func (d *doctor) checkPages(ctx context.Context, c *Check) {
	public := d.cfg.Public
	if d.repo == nil {
		c.skip(needsRepository)
		return
	}
	if d.hosting == "" {
		// Behind a domain of the user's own, only GitHub can say whose site it is.
		if pages, _ := d.hub.Pages(ctx, d.cfg.Comments.Repo); pages == nil || !config.SameAddress(pages.GetHTMLURL(), public.URL) {
			c.skip("neither public.git nor public.url is on GitHub, so cg cannot ask whether Pages publishes the branch")
			return
		}
		d.hosting = d.cfg.Comments.Repo
	}
	web := d.cfg.RepoURL(d.hosting)
	choose := "under " + web + "/settings/pages, deploy from the branch " + public.Branch + " and the folder / (root)"
	switch pages, err := d.hub.Pages(ctx, d.hosting); {
	case err != nil:
		c.fail(unreadable(err, d.hosting, "public.git", "--public"), checkScopes)
	case pages == nil && d.sharesRepository() && d.repo.GetPrivate():
		c.add(diag.Errorf("GitHub Pages is off for %s", d.hosting).Fixf("%s; a private repository needs a paid plan for that, so on the free one %s", choose, twoRepositories))
	case pages == nil:
		c.add(diag.Errorf("GitHub Pages is off for %s", d.hosting).Fixf("run `cg setup`, or %s", choose))
	case pages.ByWorkflow():
		c.skip("a workflow publishes the Pages of %s, so cg cannot tell whether from the branch %s", d.hosting, public.Branch)
		return
	case !pages.Publishes(public.Branch):
		c.add(diag.Errorf("GitHub Pages publishes %s, and cg deploys to the top of the branch %s", pages.Origin(), public.Branch).Fixf("%s", choose))
	case pages.GetHTMLURL() != "" && !config.SameAddress(pages.GetHTMLURL(), public.URL):
		c.add(diag.Warnf("GitHub Pages publishes at %s, and public.url is %s", pages.GetHTMLURL(), public.URL).
			Fixf("unless the one leads to the other, write url = %q under [public], and run `cg site build` and `cg site deploy --adopt`", pages.GetHTMLURL()))
	}
	if c.Result != Failed && c.Result != Unknown {
		if build, _ := d.hub.LatestBuild(ctx, d.hosting); build.Problem() != "" {
			c.add(diag.Errorf("%s, so readers still see what was there before", build.Problem()).
				Fixf("run `cg setup`, which asks for another; if that fails too, see why under %s/actions", web))
		}
	}
	c.pass("GitHub Pages publishes the branch %s of %s", public.Branch, d.hosting)
}

func (d *doctor) sharesRepository() bool { return strings.EqualFold(d.hosting, d.cfg.Comments.Repo) }

func (d *doctor) checkPush(ctx context.Context, c *Check) {
	const danger = "can push to the public branch, and so change the script that runs on every page"
	switch {
	case d.repo == nil:
		c.skip(needsRepository)
		return
	case d.hosting == "":
		c.skip("cg cannot see who may push to %s; if readers can, use two repositories (docs/reference/setup.md)", git.Redact(d.cfg.Public.Git))
		return
	case d.sharesRepository() && !d.repo.InOrganization():
		c.add(diag.Warnf("every reader %s: %s is a personal repository, where all collaborators may write", danger, d.hosting).Fixf(twoRepositories))
		return
	}
	people, err := d.hub.Collaborators(ctx, d.hosting)
	if github.Refused(err) {
		c.add(diag.Warnf("cannot list who may push to %s: %v", d.hosting, err).Fixf("check that it exists, that you may push there, and that no reader may"))
		return
	} else if err != nil {
		c.fail(err, checkScopes)
		return
	}
	var others []string
	for _, p := range people {
		if p.Permissions.Push && !strings.EqualFold(p.Login, d.cfg.Comments.Maintainer) {
			others = append(others, p.Login)
		}
	}
	switch {
	case len(others) == 0:
		c.pass("only you can push to %s", d.hosting)
	case d.sharesRepository():
		c.add(diag.Warnf("%s %s", phrase.Few(others), danger).Fixf("give readers the Read role, or %s", twoRepositories))
	default:
		c.add(diag.Warnf("%s %s", phrase.Few(others), danger).Fixf("remove readers from the collaborators of %s; they need only %s", d.hosting, d.cfg.Comments.Repo))
	}
}
