package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/scheduler"
)

// checkLocal looks for the ways in which local/ could leave the machine.
func (d *doctor) checkLocal(ctx context.Context, c *Check) {
	if rel, err := filepath.Rel(d.cfg.Site.Root, d.cfg.Dir); err == nil && filepath.IsLocal(rel) {
		c.add(diag.Warnf("the project folder is inside the site, so the private threads in local/ could be published with the pages").
			Fixf("move cg.toml, gh-pages/ and local/ to a folder of their own, and correct site.root"))
	}
	// A .gitignore does nothing for files that were committed before it.
	if tracked, err := (git.Repo{Dir: d.cfg.Dir}).Run(ctx, "ls-files", "--", "local", ":!local/.gitignore"); err == nil && tracked != "" {
		c.add(diag.Errorf("git tracks private files, which the next push would publish: %s", phrase.Few(strings.Split(tracked, "\n"))).
			Fixf("run `git rm -r --cached local` in the project folder, and commit"))
	}
	c.pass("local/ is outside the site, and git tracks nothing in it")
}

// checkPrototype looks at the worktree through which a shell prototype published. cg reads
// only the branch, so a note that never left pages/ would be left behind.
func (d *doctor) checkPrototype(ctx context.Context, c *Check) {
	repo := git.Repo{Dir: filepath.Join(d.cfg.Dir, "pages"), Env: []string{"GIT_OPTIONAL_LOCKS=0"}}
	_, err := os.Lstat(filepath.Join(repo.Dir, ".git"))
	if rel, relErr := filepath.Rel(repo.Dir, d.cfg.Site.Root); err != nil || relErr == nil && filepath.IsLocal(rel) {
		c.skip("there is no worktree pages/ of an earlier tool")
		return
	}
	fix := "commit it, and run `git -C pages push origin HEAD:" + d.cfg.Public.Branch + "` before the first deploy; cg reads only the branch"
	if d.branch != nil && d.branch.Deployed {
		fix = "copy the notes that you want into gh-pages/notes.json, run `cg site deploy`, and remove pages/"
	}
	changed, err := repo.Run(ctx, "status", "--porcelain")
	if err != nil {
		c.add(diag.Warnf("cannot tell whether pages/ has unpushed work: %v", err).Fixf("run `git worktree repair pages`, or compare pages/notes.json with the branch's"))
		return
	}
	if changed != "" {
		var names []string
		for line := range strings.Lines(changed) {
			names = append(names, strings.TrimSpace(line[len("XY "):]))
		}
		c.add(diag.Warnf("pages/ has unpushed work that is not committed: %s", phrase.Few(names)).Fixf("%s", fix))
	}
	// A push to a URL moves no remote-tracking branch, so the branch's own commit counts too.
	args := []string{"rev-list", "--ignore-missing", "HEAD", "--not", "--remotes"}
	if d.branch != nil && d.branch.Commit != "" {
		args = append(args, d.branch.Commit)
	}
	if commits, err := repo.Run(ctx, args...); err == nil && commits != "" {
		c.add(diag.Warnf("pages/ has %s", diag.Count(len(strings.Fields(commits)), "unpushed commit")).Fixf("%s", strings.TrimPrefix(fix, "commit it, and ")))
	}
	c.pass("all that is in pages/ has been pushed")
}

func (d *doctor) checkJob(ctx context.Context, c *Check) {
	// `cg bot install --format` can write either kind on either system.
	var label string
	var present, absent diag.List
	jobs := 0
	for _, format := range []string{"launchd", "systemd"} {
		s, err := scheduler.New(d.cfg, format)
		if err != nil {
			c.fail(err, "set HOME")
			return
		}
		installed, findings := s.Check(ctx)
		label = s.Label
		if installed || slices.ContainsFunc(findings, func(f diag.Diagnostic) bool { return f.File != "" }) {
			present = append(present, findings...)
			jobs++
		} else {
			absent = findings
		}
	}
	c.add(present...)
	switch jobs {
	case 0:
		c.add(absent...)
	case 2:
		c.add(diag.Warnf("both launchd and systemd have a job %s", label).Fixf("remove one with `cg bot uninstall --format launchd` or `--format systemd`"))
	}
	// The job has its own environment and logins, which only its own polls put to the test.
	if o, err := bot.Inspect(d.cfg); err != nil {
		c.fail(err, "delete local/, which the next poll makes again; keep local/readers/ for its history")
	} else if o.Polls.Failure != "" {
		c.add(diag.Warnf("the last poll failed: %s", o.Polls.Failure).Fixf("run `cg bot poll`; if that works here and the job's polls go on failing, see docs/reference/scheduling.md"))
	}
	c.pass("%s is installed and started", label)
}
