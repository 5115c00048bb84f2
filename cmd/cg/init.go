package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

func initCommand(a *app) *cobra.Command {
	var opts site.InitOptions
	cmd := &cobra.Command{
		Use:   "init DIR --site-url URL",
		Short: "Look at the pages in DIR and write a cg.toml for them",
		Long:  "Run it in a new folder beside your site. It changes no page, and never overwrites a cg.toml.",
		Example: `  cg init ../site --site-url https://example.github.io/site/
  cg init ../site --repo example/comments --public-repo example/notes \
    --site-url https://example.github.io/site/ --workspace algebra=books/algebra`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.File = cmp.Or(a.configFile, config.FileName)
			opts.Root = args[0]
			setup, err := site.Init(cmd.Context(), opts)
			if err != nil {
				return err
			}
			a.printf("Wrote %s for %s on %s: %s.", opts.File, diag.Count(setup.Blocks, "block"), diag.Count(setup.Pages, "page"), describeCoverage(setup.Coverage))
			for _, choice := range setup.Choices {
				a.printf("  - %s", choice)
			}
			for _, r := range setup.Recipes {
				a.printf("\n%s wipes the script line each time it runs. To have it write the line itself,\n%s:\n\n%s\n", r.Generator, r.Where, r.Lines)
			}
			a.report(setup.Warnings)
			a.notef("Next: `cg site serve` previews the chips, and `cg setup` does all that GitHub needs.")
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Repo, "repo", "", "the private repository, `OWNER/NAME`, whose issues are the threads (default: two repositories, named after the site)")
	flags.StringVar(&opts.SiteURL, "site-url", "", "the `URL` at which DIR is published")
	flags.StringVar(&opts.PublicRepo, "public-repo", "", "a second repository, `OWNER/NAME`, for the script and the notes (recommended)")
	flags.StringArrayVar(&opts.Workspaces, "workspace", nil, "a workspace, `NAME=DIR`; may be repeated (default: one for the whole site)")
	flags.StringVar(&opts.APIURL, "api-url", "", "the `URL` of GitHub's API, if it is not github.com's")
	_ = cmd.MarkFlagRequired("site-url")
	return cmd
}
