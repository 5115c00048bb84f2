package site

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// Notes returns the working notes, placed under the blocks of the given pages.
func Notes(cfg *config.Config, pages *Pages) ([]notes.Note, error) {
	w, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	return w.Placed(pages.Site).Notes, nil
}

// RemoveNote takes a note out of the working file. which is an issue's number or a note's id.
func RemoveNote(ctx context.Context, cfg *config.Config, which string) (notes.Note, error) {
	return editNote(ctx, cfg, which, func(list []notes.Note, i int) ([]notes.Note, error) {
		return slices.Concat(list[:i], list[i+1:]), nil
	})
}

// editNote returns the note as change leaves it, or as it was if change removes it.
func editNote(ctx context.Context, cfg *config.Config, which string, change func([]notes.Note, int) ([]notes.Note, error)) (n notes.Note, err error) {
	err = changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		list := set.Notes
		i, err := findNote(list, which)
		if err != nil {
			return set, err
		}
		set.Notes, err = change(list, i)
		n = list[i]
		return set, err
	})
	return n, err
}

// changeSet loads, changes and saves the working notes under the site's lock.
func changeSet(ctx context.Context, cfg *config.Config, change func(notestore.Set) (notestore.Set, error)) error {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return err
	}
	defer release()
	w, err := notestore.Load(cfg)
	if err != nil {
		return err
	}
	return w.Change(change)
}

func findNote(list []notes.Note, which string) (int, error) {
	var found []int
	var choices []string
	for i, n := range list {
		if n.ID == which {
			return i, nil
		}
		if strconv.Itoa(n.Issue) == strings.TrimPrefix(which, "#") {
			found = append(found, i)
			choices = append(choices, notestore.Describe(n.ID+"  ", list[i:i+1])...)
		}
	}
	switch len(found) {
	case 0:
		return 0, diag.Errorf("there is no note %s here", which).Fixf("`cg note list` shows the notes, and `cg site deploy` fetches those on the branch")
	case 1:
		return found[0], nil
	}
	return 0, diag.Errorf("issue %s has %d notes:\n  %s", which, len(found), strings.Join(choices, "\n  ")).Fixf("name one by its id")
}
