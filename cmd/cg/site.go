package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func siteCommand(a *app) *cobra.Command {
	return group("site", "Build, check, preview and deploy", "  cg site build && cg site deploy",
		siteBuildCommand(a), siteCheckCommand(a), siteBlocksCommand(a), siteServeCommand(a), siteDeployCommand(a), siteEjectCommand(a),
		siteImpactCommand(a), siteVerifyCommand(a), siteHookCommand(a),
	)
}

func siteBuildCommand(a *app) *cobra.Command {
	var opts site.BuildOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "build",
		Short:   "Index the blocks, write gh-pages/ and add the script line to each page",
		Long:    "It needs no login, and no network but for render_hosts. Of a page it changes that one line and nothing else.",
		Example: "  cg site build\n  cg site build --no-inject    # the line is in your generator's template",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			start := time.Now()
			bar := newProgress(a.err, "Reading pages")
			opts.Progress = bar.update
			r, err := site.Build(cmd.Context(), cfg, opts)
			bar.finish()
			if err != nil {
				return err
			}
			a.report(r.Warnings)
			if asJSON {
				return a.printJSON(r)
			}
			a.printMoves(r.Moves)
			if r.Injected > 0 {
				a.printf("Added the script line to %s: publish them as you always do.", diag.Count(r.Injected, "page"))
			}
			a.printf("Found %s.", describeCoverage(r.Coverage))
			a.printf("Built %s; parsed %s and wrote %s in %.2fs.",
				describeCounts(r.Counts), diag.Count(r.Parsed, "page"), diag.Count(r.Written, "file"), time.Since(start).Seconds())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&opts.NoInject, "no-inject", false, "change no page")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	return cmd
}

func describeCounts(c site.Counts) string {
	text := fmt.Sprintf("%s on %s, with %s", diag.Count(c.Blocks, "block"), diag.Count(c.Pages, "page"), diag.Count(c.Notes, "note"))
	if c.Stale > 0 {
		text += fmt.Sprintf(" (%d stale)", c.Stale)
	}
	return text
}

func describeCoverage(c site.Coverage) string {
	return fmt.Sprintf("%s, %s and %s, beside %s",
		diag.Count(c.Statements, "statement"), diag.Count(c.Proofs, "proof"), diag.Count(c.Steps, "step"), diag.Count(c.Sections, "section"))
}

func (a *app) printMoves(moves []site.Move) {
	for _, m := range moves {
		a.printf("Note %s is %s: %s.", m.Note, m.State, notes.Plain(m.Why))
	}
}

func siteServeCommand(a *app) *cobra.Command {
	opts := site.ServeOptions{
		Ready: func(url string) {
			a.printf("Serving %s", url)
			a.notef("All notes are at /_cg/. Pages reload when you save them; Ctrl-C stops.")
		},
		Rebuilt: func(c site.Counts, warnings diag.List, err error) {
			switch {
			case err == nil:
				a.report(warnings)
				a.notef("Rebuilt %s.", describeCounts(c))
			case c.Pages == 0:
				a.report(diag.From(err))
				a.notef("Chips and notes appear when this is mended.")
			default:
				a.report(diag.From(err))
				a.notef("The last good build is still served.")
			}
		},
	}
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Preview the site with its chips and notes, changing no page",
		Example: "  cg site serve\n  cg site serve --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			return site.Serve(cmd.Context(), cfg, opts)
		}),
	}
	cmd.Flags().StringVar(&opts.Addr, "addr", "", "the `host:port` to listen on (default: 127.0.0.1:8000, or any port if that is taken)")
	return cmd
}

func siteEjectCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "eject",
		Short:   "Take the script line out of every page",
		Long:    "The pages are then byte for byte as they were. Notes and threads stay.",
		Example: "  cg site eject",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			count, err := site.Eject(cmd.Context(), cfg)
			if err == nil || count > 0 {
				a.printf("Took the script line out of %s.", diag.Count(count, "page"))
			}
			return err
		}),
	}
}
