package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
)

func doctorCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to mend it",
		Long: `Check the pages, the login, both repositories, GitHub Pages, the public URL, the labels, the job and the model.
It writes nothing to GitHub and calls no model. If claude has not answered the job for a day, it has
the job test that login at its next poll, with one small call.

The exit status is 1 if it found an error, else 75 if a check could not be made, else 0.`,
		Example: "  cg doctor",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			checkup, err := doctor.Run(cmd.Context(), cfg, func(c doctor.Check) {
				if !asJSON {
					a.printCheck(c)
				}
			})
			if err == nil && asJSON {
				err = a.printJSON(checkup)
			}
			switch {
			case err != nil:
				return err
			case checkup.Result == doctor.Failed:
				a.notef("Mend the errors from the top, and run `cg doctor` again.")
				return errReported
			case checkup.Result == doctor.Unknown:
				return diag.TryLater(errors.New("some checks could not be made; try again later"))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every check and its findings as JSON")
	return cmd
}

func (a *app) printCheck(c doctor.Check) {
	row := func(result doctor.Result, name, text string) {
		for line := range strings.SplitSeq(text, "\n") {
			a.printf("%-8s %-11s %s", result, name, line)
			result, name = "", ""
		}
	}
	if len(c.Findings) == 0 {
		row(c.Result, c.Name, c.Summary)
	}
	for _, d := range c.Findings {
		result := doctor.Result(d.Severity)
		if c.Result == doctor.Unknown {
			result = c.Result
		}
		d.File = diag.ShortPath(d.File)
		if d.File != "" {
			d.Message = d.Place() + ": " + d.Message
		}
		row(result, c.Name, d.Message+"\nfix: "+d.Fix)
	}
}
