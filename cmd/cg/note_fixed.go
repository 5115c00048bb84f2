package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

func noteFixedCommand(a *app) *cobra.Command {
	var fix bot.Fix
	cmd := &cobra.Command{
		Use:   "fixed N|ID",
		Short: "Say that the error of an erratum is corrected",
		Long: `Take an erratum off its block, keep a dated line in the public list of notes, tell its threads what changed, and close them.
N is the number of one of those threads, and ID is the erratum's id.

It does nothing until the correction is published. After a failure, run it again: no thread is told twice.`,
		Example: "  cg note fixed 12\n  cg note fixed 12 --text 'The statement was right. Step 1 of its proof now treats $n=0$.'",
		Args:    cobra.ExactArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			fix.Note = args[0]
			sent, err := bot.FixErratum(cmd.Context(), cfg, fix)
			a.report(sent.Warnings)
			switch {
			case err != nil:
				return err
			case sent.Already:
				a.printf("That erratum is marked as fixed already.")
			case fix.DryRun:
				a.printf("Would mark the erratum as fixed, and tell its threads:\n\n%s", sent.Text)
			default:
				a.printf("The erratum is off the page, and the list of notes says that it was corrected.")
				a.printThreads(sent.Threads, stillWaits)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&fix.Text, "text", "", "what changed, in `Markdown`; needed if the block itself was not edited")
	cmd.Flags().BoolVar(&fix.DryRun, "dry-run", false, "print what the threads would be told")
	return cmd
}

const stillWaits = "since something in it still waits"

// printThreads says how each thread that was told of a note was left, and why if it is open.
func (a *app) printThreads(told []bot.Told, whyOpen string) {
	for _, t := range told {
		if t.Closed {
			a.printf("#%d has been told, and is closed.", t.Thread)
		} else {
			a.printf("#%d has been told, and stays open, %s.", t.Thread, whyOpen)
		}
	}
}
