package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func noteCommand(a *app) *cobra.Command {
	return group("note", "Publish answers, and look after all notes", "  cg note publish 12\n  cg note list",
		notePublishCommand(a), noteListCommand(a), noteConfirmCommand(a), noteRemoveCommand(a),
	)
}

func noteListCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the notes and their states, offline",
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
	}
	rows := make([]keyed, len(list))
	for i, n := range list {
		n.Kind = n.ShownKind(maintainer)
		rows[i] = keyed{n.Key, n}
	}
	switch {
	case asJSON:
		return a.printJSON(rows)
	case len(rows) == 0:
		a.notef("There are no notes. `cg note publish N` makes one from your answer in thread N.")
	}
	return a.table(func(t *app) {
		for _, n := range rows {
			t.printf("#%d\t%s\t%s\t%s\t%s\t%s\t%s", n.Issue, n.Key, n.Stale, n.Kind, n.By, n.Date, n.Excerpt())
		}
	})
}

func noteConfirmCommand(a *app) *cobra.Command {
	var key string
	cmd := &cobra.Command{
		Use:     "confirm N",
		Short:   "Say that a note still holds for today's text",
		Long:    "N is the number of the note's issue, or the note's id. It works offline, and takes effect at the next deploy.",
		Example: "  cg note confirm 12\n  cg note confirm 12 --block spherical/def-thick    # give an orphan a new block",
		Args:    cobra.ExactArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			n, err := site.ConfirmNote(cmd.Context(), cfg, args[0], key)
			if err == nil {
				a.printf("Confirmed %s. `cg site deploy` publishes that.", n)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&key, "block", "", "put the note under the block with this `KEY`")
	return cmd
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
				a.printf("Removed %s; local/removed-notes.json keeps a copy. `cg site deploy` takes it off the page.", n)
			}
			return err
		}),
	}
}
