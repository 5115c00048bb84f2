// Package doctor checks the set-up: this machine, the two repositories, the published site and the keys.
// It gives the fix for each finding, and changes nothing. It may ask the job to test the model.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Checkup is the outcome of every check of the set-up.
type Checkup struct {
	Result Result  `json:"result"` // the gravest result of any check
	Checks []Check `json:"checks"`
}

// A Check is one question about the set-up.
type Check struct {
	Name     string    `json:"name"`
	Result   Result    `json:"result"`
	Summary  string    `json:"summary,omitempty"` // what is in order, or why it was skipped
	Findings diag.List `json:"findings"`          // each with its fix
}

// Result is how a check ended.
type Result string

// The results.
const (
	Skipped Result = "skipped" // it does not apply, or an earlier check stands in its way
	Passed  Result = "ok"
	Warned  Result = "warning"
	Unknown Result = "unknown" // it could not be made now, as when the network is down
	Failed  Result = "error"
)

var gravity = map[Result]int{Passed: 1, Warned: 2, Unknown: 3, Failed: 4}

func (r *Result) raise(to Result) {
	if gravity[to] > gravity[*r] {
		*r = to
	}
}

// A doctor holds what one check learns for the later ones. A field is nil where its check failed.
type doctor struct {
	cfg     *config.Config
	hub     *github.Client
	repo    *github.Repository // the comments repository
	mirror  *threads.Mirror
	pages   *site.Pages
	branch  *site.BranchState
	hosting string // the repository OWNER/NAME that holds the public branch; "" if it is not on GitHub
}

// Run checks the set-up, and hands each check to done as it ends. One that fails does
// not stop the rest, so the only error is ctx's. Given names, it makes those checks alone.
func Run(ctx context.Context, cfg *config.Config, done func(Check), only ...string) (*Checkup, error) {
	d := &doctor{cfg: cfg, hosting: cfg.PublicRepo()}
	checkup := &Checkup{Result: Passed}
	type question struct {
		name string
		run  func(context.Context, *Check)
	}
	model := question{"claude", d.checkModel}
	if cfg.Bot.Server != "" {
		model.name = "server"
	}
	for _, step := range []question{
		{"site", d.checkSite},
		{"local", d.checkLocal},
		{"login", d.checkLogin},
		{"repository", d.checkRepository},
		{"templates", d.checkTemplates},
		{"watching", d.checkWatching},
		{"invitations", d.checkInvitations},
		{"authors", d.checkAuthors},
		{"branch", d.checkBranch},
		{"pages", d.checkPages},
		{"url", d.checkURL},
		{"push", d.checkPush},
		{"keys", d.checkKeys},
		{"prototype", d.checkPrototype},
		{"job", d.checkJob},
		model,
	} {
		if only != nil && !slices.Contains(only, step.name) {
			continue
		}
		c := Check{Name: step.name, Result: Skipped, Findings: diag.List{}}
		step.run(ctx, &c)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		done(c)
		checkup.Checks = append(checkup.Checks, c)
		checkup.Result.raise(c.Result)
	}
	return checkup, nil
}

// pass says what is in order, unless the check has a finding.
func (c *Check) pass(format string, args ...any) {
	if len(c.Findings) == 0 {
		c.Result = Passed
		c.Summary = fmt.Sprintf(format, args...)
	}
}

func (c *Check) skip(format string, args ...any) { c.Summary = fmt.Sprintf(format, args...) }

func (c *Check) add(findings ...diag.Diagnostic) {
	for _, d := range findings {
		c.Findings = append(c.Findings, d)
		if d.Severity == diag.Error {
			c.Result.raise(Failed)
		}
		c.Result.raise(Warned)
	}
}

// fail records why the check could not go on. fix is for an error that brings none.
func (c *Check) fail(err error, fix string) {
	list := diag.From(err)
	if inner, ok := errors.AsType[diag.Diagnostic](err); ok && inner.Error() == err.Error() {
		list = diag.List{inner} // A wrapper without words of its own must not fold the fix into the message.
	}
	later := diag.IsTryLater(err)
	if later {
		fix = "run `cg doctor` again later; if this stays, check the network"
		c.Result.raise(Unknown)
	}
	for _, d := range list {
		if d.Fix == "" {
			d.Fix = fix
		}
		if later {
			d.Severity = diag.Warning
		}
		c.add(d)
	}
}
