// Package setup does on GitHub, on this machine and in cg.toml what the maintainer would
// otherwise do by hand: it sets a project up, invites readers and changes the bot's mode.
// It never changes who can see a repository that exists, and never writes to the site.
package setup

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/site"
)

// Options adjusts Prepare.
type Options struct {
	PublicRepo string // OWNER/NAME, to take the place of the one that cg.toml names
}

// A Plan is what a project lacks. It is read off GitHub and this machine, and a run leaves
// no record: whatever stops one, the next plan holds what is still missing.
type Plan struct {
	Steps    []Step
	Found    []string       // repositories that were there before cg, and that the steps will use
	Config   *config.Config // the settings as the steps leave them
	Left     []string       // what the user has to do; complete once the steps have run
	Warnings diag.List

	hub     *github.Client
	public  string            // OWNER/NAME; "" if the public branch is not on GitHub
	private bool              // the public branch is in the comments repository, or in another private one
	branch  *site.BranchState // the state of the public branch
	changes []config.Change   // the changes that the steps make in cg.toml
	moved   bool              // Options.PublicRepo names the repository
}

// A Step is one thing to do.
type Step struct {
	Title string
	run   func(context.Context) error
}

// Prepare finds what is missing, and changes nothing.
func Prepare(ctx context.Context, cfg *config.Config, opts Options) (*Plan, error) {
	p := &Plan{Config: cfg, branch: &site.BranchState{}}
	if err := p.logIn(ctx); err != nil {
		return nil, err
	}
	if err := p.move(ctx, opts.PublicRepo); err != nil {
		return nil, err
	}
	for _, look := range []func(context.Context) error{p.planLine, p.planRepositories, p.planDeploy, p.planPages, p.planWatching, p.planJob} {
		if err := look(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Run does the steps in order, and tells starting of each.
func (p *Plan) Run(ctx context.Context, starting func(Step)) error {
	for _, step := range p.Steps {
		starting(step)
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) add(run func(context.Context) error, format string, args ...any) {
	p.Steps = append(p.Steps, Step{fmt.Sprintf(format, args...), run})
}

func (p *Plan) leave(format string, args ...any) {
	if task := fmt.Sprintf(format, args...); !slices.Contains(p.Left, task) {
		p.Left = append(p.Left, task)
	}
}

// change plans an edit of cg.toml, and plans on as if it were made.
func (p *Plan) change(title string, changes ...config.Change) error {
	p.changes = append(p.changes, changes...)
	edited, err := p.Config.With(p.changes...)
	if err != nil {
		return err
	}
	*p.Config = *edited // The client holds the same settings, and so sees the change.
	p.add(func(context.Context) error { return config.Edit(p.Config.File, changes...) }, "%s", title)
	return nil
}

const (
	again       = "run `cg setup` again"
	refreshRepo = "run `gh auth refresh -h github.com -s repo`, or give a fine-grained token write access to Administration, Contents, Issues and Pages"
)

func (p *Plan) logIn(ctx context.Context) error {
	var err error
	p.hub, err = github.Connect(ctx, p.Config)
	if err != nil {
		return diag.From(err) // A poll would try later, but someone at a terminal should log in.
	}
	user, _, err := p.hub.User(ctx, "")
	switch {
	case err != nil:
		return err
	case p.hub.Lacks("repo"):
		return diag.Errorf("the GitHub token lacks the scope repo, which a private repository needs").Fixf("%s; then %s", refreshRepo, again)
	}
	mismatch := p.hub.CheckMaintainer(user)
	if mismatch == nil {
		return nil
	}
	// The maintainer is the repository's owner by default, which an organization cannot be.
	account, err := p.hub.Account(ctx, p.Config.Comments.Maintainer)
	if err != nil && !github.HasStatus(err, http.StatusNotFound) {
		return err
	} else if !account.IsOrganization() {
		return mismatch
	}
	return p.change(fmt.Sprintf("name you, %s, as the maintainer in cg.toml, since %s is an organization", user.Login, account.Login),
		config.Change{Name: "comments.maintainer", Value: user.Login})
}

// move plans to give the public branch another repository.
func (p *Plan) move(ctx context.Context, repo string) error {
	if repo != "" && !config.IsRepo(repo) {
		return diag.Usage(fmt.Errorf("--public-repo is %q, not OWNER/NAME", repo))
	}
	p.moved = repo != ""
	if !p.moved || strings.EqualFold(repo, p.Config.PublicRepo()) {
		return nil
	}
	old := *p.Config
	if branch, err := site.InspectBranch(ctx, &old); diag.IsTryLater(err) {
		return err
	} else if err == nil && branch.Deployed && len(branch.Notes) > 0 {
		p.add(func(ctx context.Context) error {
			_, err := site.Deploy(ctx, &old, site.DeployOptions{})
			return err
		}, "deploy to the old place once more, which fetches its notes")
		p.leave("Once the pages with the new script line are published, turn off Pages for the old repository.")
	}
	return p.change("name "+repo+" as the public repository in cg.toml",
		config.Change{Name: "public.url", Value: config.PagesURL(repo)},
		config.Change{Name: "public.git", Value: p.Config.RepoURL(repo) + ".git"})
}
