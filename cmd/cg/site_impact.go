package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/impact"
)

// findingsShown is how many findings of one kind are printed. The JSON has all.
const findingsShown = 50

func siteImpactCommand(a *app) *cobra.Command {
	var opts impact.Options
	var strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "impact [REV]",
		Short: "Show what an edit touches: blocks, their dependants, notes and threads",
		Long: "It compares the working pages with a git revision of the site (default: HEAD), with no checkout and\n" +
			"no network. Blocks that were only renumbered do not appear. --advise also asks the model for what links\n" +
			"cannot show; its answer is unverified, and changes no page, no mark and no exit status.",
		Example: "  cg site impact\n  cg site impact origin/main --strict\n  cg site impact --against ../site-before --advise",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			against := cmd.Flags().Changed("against")
			switch {
			case against && len(args) > 0:
				return diag.Usage(errors.New("give a revision or --against, not both"))
			case against && opts.Against == "", len(args) > 0 && args[0] == "":
				return diag.Usage(errors.New("the version to compare with is empty"))
			case !(0 <= opts.MinConfidence && opts.MinConfidence <= 1):
				return diag.Usage(fmt.Errorf("--min-confidence is %v, not between 0 and 1", opts.MinConfidence))
			}
			return nil
		},
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			if len(args) > 0 {
				opts.Revision = args[0]
			}
			impact, err := impact.Find(cmd.Context(), cfg, opts)
			if err != nil {
				return err
			}
			if a.report(impact.Diagnostics); asJSON {
				err = a.printJSON(impact)
			} else {
				a.printImpact(cfg, impact)
			}
			if err == nil && (impact.Diagnostics.Err() != nil || strict && len(impact.Dangling) > 0) {
				return errReported
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Against, "against", "", "compare with the copy of site.root in this `folder`")
	flags.BoolVar(&strict, "strict", false, "fail if the edit leaves a citation dangling")
	flags.BoolVar(&opts.Advise, "advise", false, "also ask the model what the edit may have left behind")
	flags.Float64Var(&opts.MinConfidence, "min-confidence", 0.7, "drop the model's observations below this `confidence`")
	flags.BoolVar(&asJSON, "json", false, "print all findings as JSON")
	return cmd
}

func (a *app) printImpact(cfg *config.Config, impact *impact.Impact) {
	lists := impact.Lists(findingsShown)
	switch {
	case impact.Against == "" && len(lists) > 0:
		a.printf("Nothing was compared. The working pages alone show this:\n")
	case impact.Against != "" && len(lists) == 0:
		a.printf("No block differs from %s.", impact.Against)
	}
	for i, list := range lists {
		if i > 0 {
			a.printf("")
		}
		a.printf("%s (%d)", list.Heading, list.Total)
		for _, f := range list.Items {
			a.printFinding(cfg, f)
		}
		if more := list.Total - len(list.Items); more > 0 {
			a.printf("  and %d more; --json lists all", more)
		}
	}
	if impact.Advice != nil && len(lists) > 0 {
		a.printAdvice(cfg, impact.Advice)
	}
}

func (a *app) printFinding(cfg *config.Config, f impact.Finding) {
	parts := []string{f.Name}
	if f.Title != "" {
		parts = append(parts, f.Title)
	}
	if f.Page != "" {
		parts = append(parts, diag.Diagnostic{File: diag.ShortPath(filepath.Join(cfg.Site.Root, f.Page)), Line: f.Line}.Place())
	}
	if a.printf("  %s", strings.Join(parts, "  ")); f.Detail != "" {
		a.printf("      %s", f.Detail)
	}
}

func (a *app) printAdvice(cfg *config.Config, advice *impact.Advice) {
	a.printf("\nAdvice, AI · unverified (%d)", len(advice.Observations))
	for _, o := range advice.Observations {
		title := fmt.Sprintf("%s, confidence %.2f", o.Type, o.Confidence)
		a.printFinding(cfg, impact.Finding{Name: o.Key, Title: title, Page: o.Page, Line: o.Line, Detail: "“" + o.Quote + "”"})
		a.printf("      %s", o.Message)
	}
	if advice.Dropped > 0 {
		a.printf("  Dropped %s for low confidence or for want of a true quote.", diag.Count(advice.Dropped, "observation"))
	}
	if advice.Unread > 0 {
		a.printf("  The edit is too large for one request: the model did not see %s.", diag.Count(advice.Unread, "edited block"))
	}
}
