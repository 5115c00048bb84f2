package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func siteDeployCommand(a *app) *cobra.Command {
	var opts site.DeployOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Push the script, the indexes and the notes to the public branch",
		Long: "It merges your notes with the branch's one by one, generates the rest from the pages, and pushes\n" +
			"one commit. It never forces, and leaves alone every file that is not marked as its own.",
		Example: "  cg site deploy --dry-run\n  cg site deploy",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			if opts.Keep != notes.Neither && opts.Keep != notes.Local && opts.Keep != notes.Branch {
				return diag.Usage(fmt.Errorf("--keep is %q, not local or branch", opts.Keep))
			}
			d, err := site.Deploy(cmd.Context(), cfg, opts)
			if err != nil {
				return err
			}
			a.report(d.Warnings)
			if asJSON {
				return a.printJSON(d)
			}
			a.printDeployment(cfg, d, opts)
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.DryRun, "dry-run", false, "say what would change, and change nothing")
	flags.BoolVar(&opts.Adopt, "adopt", false, "replace files on the branch that cg did not write, take along notes made for another public.url, and tie each current note that has only a rev to its block")
	flags.BoolVar(&opts.Yes, "yes", false, "go on though most pages are gone, or notes.json lacks several notes or one that arrived since your last deploy")
	flags.StringVar((*string)(&opts.Keep), "keep", "", "of a note that both sides changed, or that one has lost, keep this `side`: local or branch")
	flags.BoolVar(&asJSON, "json", false, "print the changes as JSON")
	return cmd
}

func (a *app) printDeployment(cfg *config.Config, d *site.Deployment, opts site.DeployOptions) {
	for _, change := range []struct {
		verb  string
		notes []string
	}{{"add", d.Added}, {"edit", d.Edited}, {"remove", d.Removed}, {"from the branch,", d.Pulled}} {
		for _, note := range change.notes {
			a.printf("%s %s", change.verb, note)
		}
	}
	a.printMoves(d.Moves)
	if all := len(d.Written) + len(d.Deleted); all <= 12 {
		for _, name := range d.Written {
			a.printf("write %s", name)
		}
		for _, name := range d.Deleted {
			a.printf("delete %s", name)
		}
	}
	summary := fmt.Sprintf("%s written, %d deleted", diag.Count(len(d.Written), "file"), len(d.Deleted))
	switch {
	case len(d.Written)+len(d.Deleted) == 0:
		a.printf("Nothing to deploy: %s is up to date.", cfg.Public.Branch)
	case opts.DryRun:
		a.printf("Dry run, nothing pushed. A deploy to %s would have %s.", cfg.Public.Branch, summary)
	default:
		a.printf("Deployed %.7s to %s: %s.", d.Commit, cfg.Public.Branch, summary)
		if d.Created {
			a.notef("The branch is new: `cg setup` has GitHub Pages publish it.")
		}
	}
}
