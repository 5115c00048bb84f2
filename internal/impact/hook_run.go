package impact

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/self"
	"github.com/cwlin4916/collaborative-generation/site"
)

// hookPatience is how long a commit waits to hear of its findings.
const hookPatience = time.Second

// AfterCommit is what the hook does, in the work tree that git runs it in. If the commit is
// one to report on, it starts cg again with the arguments that record returns, apart from the
// terminal. It returns what that run printed if it ends soon, and else leaves it running.
func AfterCommit(ctx context.Context, cfg *config.Config, record func(commit string) []string) (string, error) {
	commit, err := freshCommit(ctx, cfg)
	if commit == "" {
		return "", err
	}
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	cmd := exec.Command(program, record(commit)...)
	cmd.Stdout = &out
	cmd.Stderr = &out
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // if it failed, it has said why
		close(done)
	}()
	select {
	case <-done:
		return strings.TrimSpace(out.String()), nil
	case <-time.After(hookPatience):
	case <-ctx.Done():
	}
	return "cg: any findings of this commit will be in " + diag.ShortPath(cfg.Local(checklistFile)), nil
}

// freshCommit returns the commit that was just made, or "" if it is part of a rebase or was
// made in another work tree: a linked one, or another repository with the same core.hooksPath.
func freshCommit(ctx context.Context, cfg *config.Config) (string, error) {
	top, err := siteWorkTree(ctx, cfg)
	if err != nil || !self.SameFile(top, ".") {
		return "", err
	}
	out, err := git.Repo{Dir: top}.Run(ctx, "rev-parse", "HEAD", "--absolute-git-dir")
	if err != nil {
		return "", err
	}
	commit, gitDir, _ := strings.Cut(out, "\n")
	for _, state := range [...]string{"rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(gitDir, state)); err == nil {
			return "", nil
		}
	}
	return commit, nil
}

// RecordCommit adds what a commit changed against its first parent to the checklist, and
// returns the checklist's path and the number of boxes added. Uncommitted edits play no
// part. Nobody may be watching, so a failure to compare is written down too.
func RecordCommit(ctx context.Context, cfg *config.Config, rev string) (file string, findings int, err error) {
	out, err := git.Repo{Dir: cfg.Site.Root}.Run(ctx, "log", "-1", "--no-show-signature", "--format=%H%n%P%n%cs%n%s", "--end-of-options", rev, "--")
	if err != nil {
		return "", 0, err
	}
	var c commitHeader
	c.hash, out, _ = strings.Cut(out, "\n")
	c.parent, out, _ = strings.Cut(out, "\n")
	c.date, c.subject, _ = strings.Cut(out, "\n")
	c.parent, _, _ = strings.Cut(c.parent, " ")
	if c.parent == "" {
		return "", 0, nil // before a first commit, nothing rested on anything
	}
	impact, err := commitImpact(ctx, cfg, c)
	if err != nil {
		impact = &Impact{Diagnostics: diag.From(err)}
	}
	findings, err = addToChecklist(ctx, cfg, c, impact)
	return cfg.Local(checklistFile), findings, err
}

type commitHeader struct{ hash, parent, date, subject string }

func commitImpact(ctx context.Context, cfg *config.Config, c commitHeader) (*Impact, error) {
	working, err := site.Working(ctx, cfg) // only to spare parsing the pages that it shares with them
	if err != nil {
		return nil, err
	}
	now, err := working.AtRevision(ctx, c.hash)
	if err != nil {
		return nil, err
	}
	then, err := working.AtRevision(ctx, c.parent)
	if err != nil {
		return nil, err
	}
	return compare(then.Site, now.Site).impact(cfg, then, now, "the commit before"), nil
}
