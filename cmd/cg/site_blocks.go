package main

import (
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func siteBlocksCommand(a *app) *cobra.Command {
	var skipped, all, asJSON bool
	cmd := &cobra.Command{
		Use:     "blocks",
		Short:   "List the blocks, or the ids that are none",
		Example: "  cg site blocks\n  cg site blocks --skipped    # why has this no chip?",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			pages, err := site.Working(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			if skipped {
				err = a.printSkipped(pages, all, asJSON)
			} else {
				err = a.printBlocks(pages, asJSON)
			}
			a.report(pages.Faults)
			if err == nil && pages.Faults.Err() != nil {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&skipped, "skipped", false, "list each element with an id that is no block, and why")
	cmd.Flags().BoolVar(&all, "all", false, "with --skipped, give each element a line of its own")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	return cmd
}

// A listedBlock is a block as --json prints it.
type listedBlock struct {
	blocks.Block
	Uses []listedUse `json:"uses"`
}

type listedUse struct {
	Kind  depend.Kind `json:"kind"`
	Name  string      `json:"name"`
	Key   string      `json:"key,omitempty"`
	Title string      `json:"title"`
	Href  string      `json:"href,omitempty"`
}

func listBlock(pages *site.Pages, b *blocks.Block) listedBlock {
	listed := listedBlock{Block: *b, Uses: []listedUse{}}
	listed.Cites = append([]string{}, b.Cites...)
	for _, t := range pages.Uses(b) {
		use := listedUse{Kind: t.Kind, Name: t.Label, Key: t.Key, Title: t.Name, Href: t.Href()}
		switch {
		case t.Kind == depend.Macro:
			use.Href = pages.Page(b.Page).Href()
		case t.Kind == depend.Equation && t.Page != b.Page:
			use.Name = t.Page + "#" + t.Label
		}
		listed.Uses = append(listed.Uses, use)
	}
	return listed
}

func (a *app) printBlocks(pages *site.Pages, asJSON bool) error {
	if asJSON {
		return a.printJSON(parallel.Map(slices.AppendSeq([]*blocks.Block{}, pages.All()), func(b *blocks.Block) listedBlock { return listBlock(pages, b) }))
	}
	// A key is never cut, since it is there to be copied. A very long one overflows its column, and widens no other row.
	const widestKey = 64
	var keys, kinds, places int
	for b := range pages.All() {
		keys = max(keys, min(utf8.RuneCountInString(b.Key), widestKey))
		kinds = max(kinds, utf8.RuneCountInString(b.Kind))
		places = max(places, utf8.RuneCountInString(placeOf(b)))
	}
	for b := range pages.All() {
		a.printf("%-*s  %-*s  %-*s  %s", keys, b.Key, kinds, b.Kind, places, placeOf(b), notes.Plain(b.Name))
	}
	return nil
}

func placeOf(b *blocks.Block) string { return diag.Diagnostic{File: b.Page, Line: b.Line}.Place() }

// wholeDiff is a width that only a rewritten section fills.
const wholeDiff = 2000

// below returns the end of a table's row that puts a text on a line of its own, or "" for no text.
func below(text string, width int) string {
	if text == "" {
		return ""
	}
	return rowGoesOn + "      " + phrase.Line(text, width)
}

// rowGoesOn stands for a line break until the columns are aligned, since a real one would end them.
const rowGoesOn = "\u2028"

// table aligns the tab-separated columns that rows prints.
func (a *app) table(rows func(*app)) error {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	rows(&app{out: w, err: a.err})
	_ = w.Flush() // into memory
	_, err := io.WriteString(a.out, strings.ReplaceAll(aligned.String(), rowGoesOn, "\n"))
	return err
}
