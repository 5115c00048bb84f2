package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

func siteCheckCommand(a *app) *cobra.Command {
	var opts site.CheckOptions
	var strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find duplicate keys, dead links and other faults, changing nothing",
		Long: "It fails on duplicate keys, and on pages or notes that cannot be read or drawn. It warns of pages\n" +
			"without the script line, and of links to blocks that do not exist.",
		Example: "  cg site check --strict\n  cg site check --published    # in CI, where the pages are not at hand",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			counts, found, err := site.Check(cmd.Context(), cfg, opts)
			if err != nil {
				return err
			}
			errors := len(found.Only(diag.Error))
			warnings := len(found.Only(diag.Warning))
			if asJSON {
				err = a.printJSON(struct {
					site.Counts
					Diagnostics diag.List `json:"diagnostics"`
				}{counts, append(diag.List{}, found...)})
			} else {
				a.report(found)
				a.annotate(found)
				a.printf("Checked %s: %s, %s.", describeCounts(counts), diag.Count(errors, "error"), diag.Count(warnings, "warning"))
			}
			if err == nil && (errors > 0 || strict && warnings > 0) {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&opts.Generated, "generated", false, "fail if gh-pages/ is not what a build would write")
	cmd.Flags().BoolVar(&opts.Published, "published", false, "check the pages at site.git, not those at site.root")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// annotate repeats diagnostics in the form that GitHub Actions shows beside the file.
func (a *app) annotate(list diag.List) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	for _, d := range list {
		place := ""
		if d.File != "" {
			place = " file=" + escapeProperty(inCheckout(d.File))
		}
		if d.Line > 0 {
			place += fmt.Sprintf(",line=%d", d.Line)
		}
		a.printf("::%s%s::%s", d.Severity, place, escapeMessage(d.At("", 0).Error()))
	}
}

// inCheckout returns a path relative to the workflow's checkout, if it lies there.
func inCheckout(file string) string {
	absolute, _ := filepath.Abs(file)
	if rel, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return diag.ShortPath(file)
}
