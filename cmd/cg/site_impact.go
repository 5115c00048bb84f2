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
	"github.com/cwlin4916/collaborative-generation/notes"
)

func siteImpactCommand(a *app) *cobra.Command {
	var opts impact.Options
	var all, strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "impact [REV]",
		Short: "Show each edit of the pages, with the notes, checks and threads that it touches",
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
			a.report(impact.Diagnostics)
			if asJSON {
				err = a.printJSON(impact)
			} else {
				a.printImpact(cfg, impact, all)
			}
			if err == nil && (impact.Diagnostics.Err() != nil || strict && len(impact.Dangling) > 0) {
				return errReported
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Against, "against", "", "compare with the copy of site.root in this `folder`")
	flags.BoolVar(&all, "all", false, "list every finding, also the blocks that were added, moved, removed or affected")
	flags.BoolVar(&strict, "strict", false, "fail if the edit leaves a citation dangling")
	flags.BoolVar(&opts.Advise, "advise", false, "also ask the model what the edit may have left behind")
	flags.Float64Var(&opts.MinConfidence, "min-confidence", impact.UsualConfidence, "drop the model's observations below this `confidence`")
	flags.BoolVar(&asJSON, "json", false, "print all findings as JSON")
	return cmd
}

func (a *app) printImpact(cfg *config.Config, impact *impact.Impact, all bool) {
	lists := impact.Brief()
	counts := impact.Counts()
	if all {
		lists = impact.All()
	}
	switch {
	case impact.Against == "" && len(lists) > 0:
		a.printf("Nothing was compared. The working pages alone show this:\n")
	case impact.Against != "" && len(lists) == 0 && counts == "":
		a.printf("No block differs from %s.", impact.Against)
	case impact.Against != "" && (len(lists) == 0 || !lists[0].ToDo):
		a.printf("Nothing here needs a decision.\n")
	}
	for _, list := range lists {
		a.printf("%s (%d)", list.Heading, list.Total)
		for _, f := range list.Items {
			a.printFinding(cfg, f)
		}
		if more := list.Total - len(list.Items); more > 0 {
			a.printf("  and %d more, which --all lists", more)
		}
		if list.Advice != "" {
			a.printf("  %s", list.Advice)
		}
		a.printf("")
	}
	if counts != "" && !all {
		a.printf("Blocks: %s. --all lists them.", counts)
	}
	if impact.Advice != nil && (len(lists) > 0 || counts != "") {
		a.printAdvice(cfg, impact.Advice)
	}
}

func (a *app) printFinding(cfg *config.Config, f impact.Finding) {
	parts := []string{f.Name}
	if f.Key != "" {
		parts = append(parts, f.Key)
	}
	if f.Page != "" {
		parts = append(parts, diag.Diagnostic{File: diag.ShortPath(filepath.Join(cfg.Site.Root, f.Page)), Line: f.Line}.Place())
	}
	a.printf("  %s", strings.Join(parts, "  "))
	for _, detail := range f.Details {
		a.printf("      %s", detail)
	}
}

func (a *app) printAdvice(cfg *config.Config, advice *impact.Advice) {
	a.printf("\nAdvice, AI · unverified (%d)", len(advice.Observations))
	for _, o := range advice.Observations {
		quote := fmt.Sprintf("“%s”: %s, confidence %.2f", notes.Plain(o.Quote), o.Type, o.Confidence)
		a.printFinding(cfg, impact.Finding{Name: notes.Plain(o.Name), Key: o.Key, Page: o.Page, Line: o.Line, Details: []string{quote, notes.Plain(o.Message)}})
	}
	if advice.Dropped > 0 {
		a.printf("  Dropped %s for low confidence or for want of a true quote.", diag.Count(advice.Dropped, "observation"))
	}
	if advice.Unread > 0 {
		a.printf("  The edit is too large for one request: the model did not see %s.", diag.Count(advice.Unread, "edited block"))
	}
}
