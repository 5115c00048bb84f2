package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func noteCommand(a *app) *cobra.Command {
	return group("note", "Publish answers, and look after all notes", "  cg note publish 12\n  cg note list",
		notePublishCommand(a), noteAddCommand(a), noteEditCommand(a), noteListCommand(a), noteConfirmCommand(a), noteFixedCommand(a), noteRemoveCommand(a),
	)
}

func noteListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the notes, their states and what changed under them, offline",
		Example: "  cg note list",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			pages, err := site.Working(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			list, err := site.Notes(cfg, pages)
			if err != nil {
				return err
			}
			a.report(pages.Faults)
			return a.printNotes(list, cfg.Comments.Maintainer, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of notes, each with its key")
	return cmd
}

func (a *app) printNotes(list []notes.Note, maintainer string, asJSON bool) error {
	type keyed struct {
		Key string `json:"key"`
		notes.Note
		Diff string `json:"diff,omitempty"`
	}
	rows := make([]keyed, len(list))
	for i, n := range list {
		n.Kind = n.ShownKind(maintainer)
		rows[i] = keyed{n.Key, n, n.Diff()}
	}
	switch {
	case asJSON:
		return a.printJSON(rows)
	case len(rows) == 0:
		a.notef("There are no notes. `cg note publish N` makes one from your answer in thread N.")
	}
	return a.table(func(t *app) {
		for _, n := range rows {
			state := n.Stale.String()
			if n.Fixed != "" {
				state = "fixed " + n.Fixed
			}
			t.printf("%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s%s", listedName(n.Note), blockName(n.Note), n.Key, state, n.Kind, n.By, n.Date, n.Excerpt(), below(whatChanged(n.Note), wholeDiff))
		}
	})
}

// whatChanged says why a note is stale, with the diff where there is one.
func whatChanged(n notes.Note) string {
	why := notes.Plain(n.Why())
	switch diff := n.PlainDiff(); {
	case n.Stale == pin.Current:
		return ""
	case diff == "":
		return why
	case n.Stale == pin.Changed:
		return diff
	default:
		return why + ". " + diff
	}
}

// blockName returns the name that a note's block last had, short enough for a table.
func blockName(n notes.Note) string {
	const longest = 50
	return phrase.Line(notes.Plain(n.BlockTitle), longest)
}

// described names a note and its block in a message: "#12 on spherical/def-thick (Definition 2)".
func described(n notes.Note) string {
	if n.BlockTitle == "" {
		return n.String()
	}
	return n.String() + " (" + blockName(n) + ")"
}

func listedName(n notes.Note) string {
	if n.Issue == 0 {
		return n.ID
	}
	return "#" + n.Name()
}

func noteConfirmCommand(a *app) *cobra.Command {
	var key, edit string
	var all, published bool
	cmd := &cobra.Command{
		Use:   "confirm N...",
		Short: "Say that notes still hold for today's text",
		Long:  "N is the number of a note's issue, or the note's id. It works offline, and takes effect at the next deploy.",
		Example: `  cg note confirm 12 15
  cg note confirm --edit spherical/def-thick        # this edit changes no mathematics, for any note or check
  cg note confirm --all                             # every stale note that has its block
  cg note confirm 12 --block spherical/def-thick    # give an orphan a new block`,
		Args: func(_ *cobra.Command, args []string) error {
			if (all || edit != "") == (len(args) > 0) {
				return errors.New("name the notes to confirm, or give --edit KEY or --all")
			}
			return nil
		},
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) (err error) {
			if edit != "" {
				return a.confirmEdit(cmd.Context(), cfg, edit)
			}
			var confirmed []notes.Note
			var warnings diag.List
			switch {
			case all:
				confirmed, warnings, err = site.ConfirmStale(cmd.Context(), cfg)
			case published:
				confirmed, err = site.ConfirmPublished(cmd.Context(), cfg, args, key)
			default:
				confirmed, err = site.ConfirmNotes(cmd.Context(), cfg, args, key)
			}
			if err == nil {
				a.printConfirmed(confirmed, warnings)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&key, "block", "", "put the notes under the block with this `KEY`, name or address")
	cmd.Flags().BoolVar(&all, "all", false, "confirm every stale note whose block is still there")
	cmd.Flags().StringVar(&edit, "edit", "", "the edit with this `KEY` changes no mathematics: clear it from every note and check")
	cmd.Flags().BoolVar(&published, "published", false, "confirm the notes for the text that readers have, so that they need not wait for yours")
	cmd.MarkFlagsMutuallyExclusive("all", "block", "edit")
	cmd.MarkFlagsMutuallyExclusive("all", "published", "edit")
	return cmd
}

func (a *app) confirmEdit(ctx context.Context, cfg *config.Config, name string) error {
	e, err := site.ConfirmEdit(ctx, cfg, name, "")
	if err != nil {
		return err
	}
	cleared := diag.Count(len(e.Notes), "note")
	if len(e.Checks) > 0 {
		cleared += " and " + diag.Count(len(e.Checks), "check")
	}
	a.printf("The edit of %s no longer marks %s. `cg site deploy` publishes that.", notes.Plain(e.Name), cleared)
	if still := slices.DeleteFunc(e.Notes, func(n notes.Note) bool { return n.Stale == pin.Current }); len(still) > 0 {
		a.notef("Other edits still mark %s. `cg status` lists those.", diag.Count(len(still), "note"))
	}
	return nil
}

func (a *app) printConfirmed(confirmed []notes.Note, warnings diag.List) {
	for i, n := range confirmed {
		if i < len(confirmed)-1 {
			a.printf("Confirmed %s.", described(n))
		} else {
			a.printf("Confirmed %s. `cg site deploy` publishes that.", described(n))
		}
	}
	a.report(warnings)
	if len(confirmed)+len(warnings) == 0 {
		a.printf("No note is stale.")
	}
}

func noteRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "rm N",
		Short:   "Remove a note",
		Long:    "N is the number of the note's issue, or the note's id. It works offline, and takes effect at the next deploy.",
		Example: "  cg note rm 12",
		Args:    cobra.ExactArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			n, err := site.RemoveNote(cmd.Context(), cfg, args[0])
			if err == nil {
				a.printf("Removed %s; local/removed-notes.json keeps a copy. `cg site deploy` takes it off the page.", described(n))
			}
			return err
		}),
	}
}
