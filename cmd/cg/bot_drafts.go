package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
)

func botDraftsCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "drafts",
		Short:   "Show each unsent reply beside what a person answered, and each held note",
		Example: "  cg bot drafts\n  cg bot drafts --json",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(_ *cobra.Command, cfg *config.Config, _ []string) error {
			drafts, err := bot.Drafts(cfg)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(drafts)
			case len(drafts) == 0:
				a.notef(`There are no drafts. In the mode "shadow", a poll writes one for each comment that is due.`)
			}
			for i, d := range drafts {
				if i > 0 {
					a.printf("")
				}
				a.printDraft(d)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) printDraft(d bot.Draft) {
	a.printf("#%d %s", d.Thread, d.Title)
	if d.Name != "" {
		a.printf("  about %s", notes.Plain(d.Name))
	}
	if d.Question != nil {
		a.printIndented(d.Question.By+" wrote", d.Question.Text)
	}
	heading := "drafted reply"
	if d.Kind == "note" {
		heading = "held note"
	}
	if d.By != "" {
		heading = "held answer of " + d.By
	}
	if d.Flagged {
		heading += ", which calls for the maintainer"
	}
	a.printIndented(heading, cmp.Or(d.Text, "(none)"))
	if d.Answer != nil {
		a.printIndented(d.Answer.By+" answered", d.Answer.Text)
	}
	if d.Sendable {
		a.printf("  `cg bot send %d` sends it, with any changes that you make in %s", d.Thread, diag.ShortPath(d.File))
	}
}

func (a *app) printIndented(heading, text string) {
	a.printf("  %s:", heading)
	for line := range strings.SplitSeq(text, "\n") {
		a.printf("%s", strings.TrimRight("    "+line, " "))
	}
}

func botSendCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "send N",
		Short: "Post a thread's drafted reply, or release its held note",
		Long: `Publish the note that thread N holds, or else post its drafted reply, with your edits in local/drafts/.

Nothing is sent if you have emptied the file, and no reply if anyone has written in the thread since it was drafted.`,
		Example: "  cg bot send 12",
		Args:    cobra.ExactArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			number, err := issueNumber(args[0])
			if err != nil {
				return err
			}
			sent, err := bot.Send(cmd.Context(), cfg, bot.Act{Thread: number, DryRun: dryRun})
			return a.printSent(number, sent, err, dryRun)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print what would be sent")
	return cmd
}

func (a *app) printSent(number int, sent *bot.Sent, failure error, dryRun bool) error {
	a.report(sent.Warnings)
	switch {
	case failure != nil:
		return failure
	case sent.Already && sent.Note:
		a.printf("The note from #%d is already published.", number)
	case sent.Already:
		a.printf("#%d already has its reply.", number)
	case dryRun:
		a.printf("Would send to %s:\n\n%s", sent.URL, sent.Text)
	case !sent.Note:
		a.printf("Posted the reply: %s", sent.URL)
	case sent.Erratum:
		a.printf("Published the erratum at %s. Once you have published the correction, `cg note fixed %d` tells the thread and closes it.", sent.URL, number)
	case sent.Closed:
		a.printf("Published the note at %s, and #%d is closed.", sent.URL, number)
	default:
		a.printf("Published the note at %s. #%d stays open, since a comment in it waits.", sent.URL, number)
	}
	if sent.Passage != "" {
		a.notef("Its place is the paragraph with “%s”.", phrase.Line(notes.Plain(sent.Passage), 60))
	}
	if sent.Note && !sent.Already && !dryRun {
		whyOpen := stillWaits
		if sent.Erratum {
			whyOpen = "until the error is fixed"
		}
		a.printThreads(sent.Threads[1:], whyOpen)
		a.notef("It shows there once the branch has been built, which GitHub Pages takes a few minutes for.")
	}
	return nil
}
