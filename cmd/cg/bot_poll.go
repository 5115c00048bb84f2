package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

func botPullCommand(a *app) *cobra.Command {
	var full, asJSON bool
	cmd := &cobra.Command{
		Use:   "pull",
		Short: "Copy the issues to local/threads/",
		Long: `Copy each issue to local/threads/N.md. Nothing is written to GitHub.

A pull reads only what changed. Once a day it reads everything, which also finds what was deleted or transferred.`,
		Example: "  cg bot pull\n  cg bot pull --full",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			report, err := bot.Pull(cmd.Context(), cfg, full)
			return a.printPoll(report, err, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "read everything now")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func botPollCommand(a *app) *cobra.Command {
	var dryRun, takeOver, asJSON bool
	cmd := &cobra.Command{
		Use:   "poll",
		Short: "Pull, and do what is due and bot.mode allows",
		Long: `This is what the installed job runs.

A poll that is stopped, at any point, is finished by the next. Each is logged in local/bot.log.

If two machines poll, the first does all the writing, and the other only copies the threads.`,
		Example: "  cg bot poll\n  cg bot poll --dry-run\n  cg bot poll --take-over",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			poll := bot.Poll
			if takeOver {
				poll = bot.TakeOver
			}
			report, err := poll(cmd.Context(), cfg, dryRun)
			return a.printPoll(report, err, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the plan with its reasons; call no model and write nothing")
	cmd.Flags().BoolVar(&takeOver, "take-over", false, "do the writing on this machine from now on, in place of another that polls")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// printPoll prints what was done, also by a run that then failed, and returns the failure.
func (a *app) printPoll(report *bot.Report, failure error, asJSON bool) error {
	a.report(report.Warnings)
	if asJSON {
		report.Steps = append([]bot.Step{}, report.Steps...)
		if err := a.printJSON(report); err != nil {
			return err
		}
		return failure
	}
	for _, step := range report.Steps {
		a.printf("%s", step)
	}
	if failure == nil {
		a.printf("%s", report.Totals())
	}
	return failure
}
