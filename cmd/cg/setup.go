package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
	"github.com/cwlin4916/collaborative-generation/internal/setup"
)

func setupCommand(a *app) *cobra.Command {
	var opts setup.Options
	var yes, dryRun bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Create the repositories, publish the script, and start the job that polls",
		Long: `Run it after "cg init". It shows its plan, asks once, and ends with what is left to you.

Run again, it does only what is missing. It never changes who can see a repository that exists,
and never commits to your site's.`,
		Example: "  cg setup\n  cg setup --dry-run\n  cg setup --public-repo example/notes",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			plan, err := setup.Prepare(cmd.Context(), cfg, opts)
			if err != nil {
				return err
			}
			a.printPlan(plan)
			if dryRun {
				a.printLeft(plan.Left)
				return nil
			}
			if err := a.agree(cmd.Context(), "Go ahead?", yes || len(plan.Steps) == 0); err != nil {
				return err
			}
			return a.runPlan(cmd.Context(), plan)
		}),
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the plan, and change nothing")
	cmd.Flags().StringVar(&opts.PublicRepo, "public-repo", "", "give the script and the notes this repository, `OWNER/NAME`, and write that in cg.toml")
	return cmd
}

func (a *app) printPlan(plan *setup.Plan) {
	if len(plan.Steps) == 0 {
		a.printf("Nothing is missing that cg can do.")
		return
	}
	for _, found := range plan.Found {
		a.printf("%s", found)
	}
	a.printf("The plan:")
	for i, step := range plan.Steps {
		a.printf("  %d. %s", i+1, step.Title)
	}
}

func (a *app) runPlan(ctx context.Context, plan *setup.Plan) error {
	n := 0
	err := plan.Run(ctx, func(step setup.Step) {
		n++
		doing, _, _ := strings.Cut(step.Title, ",")
		a.notef("[%d/%d] %s", n, len(plan.Steps), doing)
	})
	if a.report(plan.Warnings); err != nil {
		return err
	}
	a.printf("\nWhat `cg doctor` finds:")
	checkup, err := doctor.Run(ctx, plan.Config, a.printCheck)
	if err != nil {
		return err
	}
	if checkup.Result == doctor.Unknown {
		plan.Left = append(plan.Left, "Run `cg doctor` later, for the checks that could not be made.")
	}
	a.printLeft(append(plan.Left, "Invite your readers: `cg reader invite LOGIN...`"))
	if checkup.Result == doctor.Failed {
		a.notef("Mend the errors from the top, and run `cg setup` again.")
		return errReported
	}
	return nil
}

func (a *app) printLeft(left []string) {
	if len(left) > 0 {
		a.printf("\nLeft to you:")
	}
	for _, task := range left {
		a.printf("  - %s", strings.ReplaceAll(task, "\n", "\n    "))
	}
}
