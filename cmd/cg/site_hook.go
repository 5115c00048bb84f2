package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/impact"
)

func siteHookCommand(a *app) *cobra.Command {
	return group("hook", "Keep a checklist of what each commit to the site touches", "  cg site hook install",
		hookInstallCommand(a), hookUninstallCommand(a), hookRunCommand(a),
	)
}

func hookInstallCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Add a post-commit hook that writes each commit's impact to local/REVIEW_ME.md",
		Long: "The hook never fails a commit and calls no model. A hook that is already there keeps running.\n" +
			"It does nothing in a rebase, in a linked worktree, or with CG_SKIP_HOOK set.",
		Example: "  cg site hook install\n  CG_SKIP_HOOK=1 git commit    # leave one commit out",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			change, err := impact.InstallHook(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			if a.report(change.Warnings); change.Changed {
				a.printf("Installed the hook in %s. Each commit's findings go to local/REVIEW_ME.md.", diag.ShortPath(change.File))
			} else {
				a.printf("The hook is already in %s.", diag.ShortPath(change.File))
			}
			return nil
		}),
	}
}

func hookUninstallCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove the hook, leaving the checklist and any other hook",
		Example: "  cg site hook uninstall",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			change, err := impact.UninstallHook(cmd.Context(), cfg)
			switch {
			case err != nil:
				return err
			case change.Changed:
				a.printf("Removed the hook from %s.", diag.ShortPath(change.File))
			default:
				a.printf("There is no hook of this project in %s.", diag.ShortPath(change.File))
			}
			return nil
		}),
	}
}

// hookRunCommand is named in installed hooks, so it must keep its name.
func hookRunCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "run [COMMIT]",
		Short:   "What the hook runs: add a commit's findings to the checklist",
		Example: "  cg site hook run HEAD",
		Hidden:  true,
		Args:    cobra.MaximumNArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			if len(args) == 0 {
				said, err := impact.AfterCommit(cmd.Context(), cfg, func(commit string) []string {
					return []string{"--config", cfg.File, "site", "hook", "run", commit}
				})
				if said != "" {
					a.notef("%s", said)
				}
				return err
			}
			file, findings, err := impact.RecordCommit(cmd.Context(), cfg, args[0])
			if err == nil && findings > 0 {
				a.printf("cg: %s to review in %s", diag.Count(findings, "finding"), diag.ShortPath(file))
			}
			return err
		}),
	}
}
