// Command cg lets the readers of a static mathematics site comment on one block of it.
//
// This package turns flags into calls and results into text. It decides nothing else.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

// version is set by the Makefile.
var version string

const (
	exitFailed   = 1
	exitUsage    = 2
	exitTryLater = 75 // EX_TEMPFAIL
)

// errReported fails a command that has already printed why.
var errReported = errors.New("reported")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(run(ctx, &app{out: os.Stdout, err: os.Stderr}, os.Args[1:]))
}

func run(ctx context.Context, a *app, args []string) int {
	root := rootCommand(a)
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetErr(a.err)
	started := false // cobra's own errors, which come before this hook, are all about usage
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(site.WithDrawingProgress(ctx, a.drawingProgress()))
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted; it is safe to run the command again")
	}
	a.report(diag.From(err))
	switch {
	case !started, diag.IsUsage(err):
		a.notef("Run `%s --help` for usage.", cmd.CommandPath())
		return exitUsage
	case diag.IsTryLater(err):
		return exitTryLater
	}
	return exitFailed
}

func rootCommand(a *app) *cobra.Command {
	root := group("cg", "Let readers comment on the definitions and proofs of a static site",
		`  cg init ../site --site-url https://example.github.io/site/
  cg setup && cg site build`,
		initCommand(a), setupCommand(a), siteCommand(a), noteCommand(a), botCommand(a), readerCommand(a),
		deskCommand(a), statusCommand(a), reportCommand(a), doctorCommand(a),
	)
	root.AddCommand(completionCommand(a))
	root.Version = buildVersion()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.PersistentFlags().StringVar(&a.configFile, "config", "", "the settings `file` (default: cg.toml here or in a folder above)")
	return root
}

// group returns a command that only holds others. Unlike cobra's default, it fails on a
// word that names none of them.
func group(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example, SuggestionsMinimumDistance: 2,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			d := diag.Errorf("%s has no command %q", cmd.CommandPath(), args[0])
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return d.Fixf("did you mean `%s %s`?", cmd.CommandPath(), near[0])
			}
			return d
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	switch {
	case version != "":
		return version
	case ok && info.Main.Version != "":
		return info.Main.Version
	}
	return "unknown"
}
