package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func siteVerifyCommand(a *app) *cobra.Command {
	var opts site.VerifyOptions
	var strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Run your own checks of the blocks that ask for one",
		Long: "A block asks for a check with <!-- verify: NAME -->, and [checks.NAME] in cg.toml says what to run.\n" +
			"Those that are not proven are run, and it fails if one does. No other command runs a check.",
		Example: "  cg site verify && cg site deploy\n  cg site verify --confirm algebra/thm-energy    # the check still fits the edited text",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			bar := newProgress(a.err, "Running checks")
			opts.Progress = bar.update
			list, err := site.Verify(cmd.Context(), cfg, opts)
			bar.finish()
			if err != nil {
				return err
			}
			counts := map[notes.Verdict]int{}
			for _, c := range list {
				counts[c.State]++
			}
			if asJSON {
				err = a.printJSON(list)
			} else {
				err = a.printVerified(list, counts)
			}
			unproven := strict && counts[notes.Proven] < len(list)
			if err == nil && (counts[notes.Failed] > 0 || unproven) {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on stale and pending checks too")
	cmd.Flags().StringArrayVar(&opts.Confirm, "confirm", nil, "the checks of the block with this `KEY` fit its text as it is today")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	return cmd
}

func (a *app) printVerified(list []site.BlockCheck, counts map[notes.Verdict]int) error {
	if len(list) == 0 {
		a.printf("No block asks for a check. Put <!-- verify: NAME --> in one, and [checks.NAME] in cg.toml.")
		return nil
	}
	err := a.table(func(t *app) {
		for _, c := range list {
			t.printf("%s", checkRow(c))
		}
	})
	for _, c := range list {
		if c.Output != "" {
			a.printf("\nThe check %s of %s printed:\n  %s", c.Check, c.Key, strings.ReplaceAll(c.Output, "\n", "\n  "))
		}
	}
	var parts []string
	for _, state := range []notes.Verdict{notes.Proven, notes.Outdated, notes.Failed, notes.Pending} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	a.printf("\n%s: %s.", diag.Count(len(list), "check"), strings.Join(parts, ", "))
	if counts[notes.Outdated] > 0 {
		a.printf("A stale check was written for an earlier text. Bring its files up to date, or run `cg site verify --confirm KEY` if it still fits.")
	}
	return err
}

func checkRow(c site.BlockCheck) string {
	return fmt.Sprintf("%s\t%s\t%s\t%s", c.State, phrase.Line(c.Key, 60), phrase.Line(c.Check, 30), phrase.Line(c.Why, 200))
}

// printChecks is the part of the status that lists stale and failed checks.
func (a *app) printChecks(list []site.BlockCheck, all bool) error {
	const screenChecks = 2
	if len(list) == 0 {
		return nil
	}
	a.printf("Checks that are stale or failed: %d. `cg site verify` runs them.", len(list))
	return screenful(a, list, screenChecks, all, func(c site.BlockCheck) string {
		return fmt.Sprintf("%s\t%s\t%s\t%s", c.State, phrase.Line(notes.Plain(c.BlockName()), 50), phrase.Line(c.Check, 30), phrase.Line(notes.Plain(c.Why), 200))
	})
}
