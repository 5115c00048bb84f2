package site

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notebook"
)

// Notes returns the working notes, placed under the blocks of the given pages.
func Notes(cfg *config.Config, pages *Pages) ([]notes.Note, error) {
	w, err := notebook.Load(cfg)
	if err != nil {
		return nil, err
	}
	return w.Placed(pages.Index).Notes, nil
}

// ConfirmNote pins a note to the text that its block has today in the working pages, or
// to the block with the given key. which is an issue's number or a note's id.
func ConfirmNote(ctx context.Context, cfg *config.Config, which, key string) (notes.Note, error) {
	confirmed, err := ConfirmNotes(ctx, cfg, []string{which}, key)
	if err != nil {
		return notes.Note{}, err
	}
	return confirmed[0], nil
}

// ConfirmNotes is ConfirmNote for several notes. It confirms all of them or none.
func ConfirmNotes(ctx context.Context, cfg *config.Config, which []string, key string) (confirmed []notes.Note, err error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, err
	}
	err = changeBook(ctx, cfg, func(book notebook.Book) (notebook.Book, error) {
		confirmed = nil
		for _, name := range which {
			i, err := findNote(book.Notes, name)
			if err == nil {
				err = pin(&book.Notes[i], pages, name, key)
			}
			if err != nil {
				return book, err
			}
			confirmed = append(confirmed, book.Notes[i])
		}
		return book, nil
	})
	return confirmed, err
}

// ConfirmStale confirms every note that is stale in the working pages, but for the orphans,
// which have no block to be pinned to.
func ConfirmStale(ctx context.Context, cfg *config.Config) (confirmed, orphans []notes.Note, err error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, nil, err
	}
	err = changeBook(ctx, cfg, func(book notebook.Book) (notebook.Book, error) {
		confirmed, orphans = nil, nil
		for i, n := range notes.Place(pages.Index, book.Notes) {
			if n.Stale == notes.Orphaned {
				orphans = append(orphans, n)
			} else if n.Stale != notes.Current {
				book.Notes[i].Pin(pages.Index, pages.Labelled(n.Key))
				confirmed = append(confirmed, book.Notes[i])
			}
		}
		return book, nil
	})
	return confirmed, orphans, err
}

// pin pins a note to its block, or to the one with the key. name is what the user called the note.
func pin(n *notes.Note, pages *Pages, name, key string) (err error) {
	b := n.Block(pages.Index)
	switch {
	case key != "":
		b, err = Block(pages, key)
	case b == nil:
		err = diag.Errorf("the block of the note %s is gone", n).
			Fixf("give it another with `cg note confirm %s --block KEY`, or remove it with `cg note rm %s`", name, name)
	}
	if err == nil {
		n.Pin(pages.Index, b)
	}
	return err
}

// Block returns the block that the user named.
func Block(pages *Pages, key string) (*blocks.Block, error) {
	return pages.Lookup(key)
}

// RemoveNote takes a note out of the working file. which is an issue's number or a note's id.
func RemoveNote(ctx context.Context, cfg *config.Config, which string) (notes.Note, error) {
	return editNote(ctx, cfg, which, func(list []notes.Note, i int) ([]notes.Note, error) {
		return slices.Concat(list[:i], list[i+1:]), nil
	})
}

// editNote returns the note as change leaves it, or as it was if change removes it.
func editNote(ctx context.Context, cfg *config.Config, which string, change func([]notes.Note, int) ([]notes.Note, error)) (n notes.Note, err error) {
	err = changeBook(ctx, cfg, func(book notebook.Book) (notebook.Book, error) {
		list := book.Notes
		i, err := findNote(list, which)
		if err != nil {
			return book, err
		}
		book.Notes, err = change(list, i)
		n = list[i]
		return book, err
	})
	return n, err
}

// changeBook loads, changes and saves the working notes under the site's lock.
func changeBook(ctx context.Context, cfg *config.Config, change func(notebook.Book) (notebook.Book, error)) error {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return err
	}
	defer release()
	w, err := notebook.Load(cfg)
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
			found, choices = append(found, i), append(choices, notebook.Describe(n.ID+"  ", list[i:i+1])...)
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
