package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/scheduler"
)

const formatUsage = "launchd or systemd (default: this system's)"

func botInstallCommand(a *app) *cobra.Command {
	var every, format string
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Have the system poll for comments every few minutes",
		Long: `Install a job that runs "cg bot poll": a launchd agent on macOS, a systemd user timer on Linux.

It replaces any job named com.OWNER.REPO, and keeps a copy of one that cg did not write.
Run it again after moving the project folder, cg, gh or claude.`,
		Example: "  cg bot install\n  cg bot install --every 10m\n  cg bot install --print --format launchd",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			var interval config.Duration
			if err := interval.UnmarshalText([]byte(every)); err != nil {
				return diag.Usage(fmt.Errorf("--every: %w", err))
			}
			s, err := scheduler.New(cfg, format)
			if err != nil {
				return err
			}
			files, warnings, err := s.Files(interval.Duration)
			if err != nil {
				return err
			}
			a.report(warnings)
			if printOnly {
				var contents []string
				for _, file := range files {
					contents = append(contents, file.Content)
				}
				a.printf("%s", strings.TrimSuffix(strings.Join(contents, "\n"), "\n"))
				return nil
			}
			copies, err := s.Install(cmd.Context(), files)
			a.printCopies(copies)
			if err != nil {
				return err
			}
			for _, file := range files {
				a.printf("Wrote %s", file.Path)
			}
			a.printf("The job %s polls every %s. `cg status` shows how its last poll went.", s.Label, every)
			return nil
		}),
	}
	cmd.Flags().StringVar(&every, "every", "2m", "the `time` between polls")
	cmd.Flags().StringVar(&format, "format", "", formatUsage)
	cmd.Flags().BoolVar(&printOnly, "print", false, "show the job's files and change nothing")
	return cmd
}

func botUninstallCommand(a *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Stop the job that polls, and remove it",
		Example: "  cg bot uninstall",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			s, err := scheduler.New(cfg, format)
			if err != nil {
				return err
			}
			found, copies, err := s.Uninstall(cmd.Context())
			a.printCopies(copies)
			switch {
			case err != nil:
				return err
			case found:
				a.printf("Removed the job %s. Comments will wait on GitHub until the next poll.", s.Label)
			default:
				a.printf("There is no job %s to remove.", s.Label)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", formatUsage)
	return cmd
}

func (a *app) printCopies(copies []string) {
	for _, path := range copies {
		a.printf("Kept the earlier job as %s", path)
	}
}
