package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/status"
)

func reportCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a private page on who comments, and where",
		Long: `Write local/report.html and print its path. It is made offline, from the threads of the last poll or pull.
The page is one file that loads nothing. It quotes readers, so keep it private.`,
		Example: "  open \"$(cg report)\"\n  cg report --json",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			activity, err := status.WriteReport(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			a.report(activity.Warnings)
			if asJSON {
				return a.printJSON(activity)
			}
			a.notef("Wrote the report on %s from %s.", diag.Count(activity.Threads, "thread"), diag.Count(activity.Readers, "reader"))
			a.printf("%s", activity.File)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON, in place of the path")
	return cmd
}
