package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/editor"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func noteAddCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add KEY",
		Short: "Put a hint or an erratum under a block, with no thread",
		Long: `Put a note of your own under a block. KEY is its key, or its name, label or address.
Without --text or --file it opens $VISUAL or $EDITOR.
It works offline, and takes effect at the next deploy.`,
		Example: "  cg note add spherical/thm-main --text 'Hint: take $v$ orthogonal to the span.'\n  cg note add 'Theorem 3.2' --erratum",
		Args:    cobra.ExactArgs(1),
	}
	flags := addWordingFlags(cmd)
	var hint site.Hint
	cmd.Flags().StringVar(&hint.Quote, "quote", "", "put the note at the paragraph or formula that has these `words`; no other then marks it")
	cmd.Flags().BoolVar(&hint.Erratum, "erratum", false, "say that the block is wrong, there and on the proofs that cite it")
	cmd.RunE = a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
		hint.Block = args[0]
		pages, err := site.Working(cmd.Context(), cfg)
		if err == nil {
			_, err = site.Pin(pages, hint.Block, hint.Quote) // This fails before anything is typed.
		}
		if err != nil {
			return err
		}
		return a.write(cmd.Context(), cfg, flags, args[0], site.Wording{}, !flags.hasText(), func(w site.Wording) error {
			n, added, err := site.AddNote(cmd.Context(), cfg, hint, w)
			if err == nil && added {
				a.printf("Added %s. `cg site deploy` publishes it.", described(n))
			} else if err == nil {
				a.printf("%s has that note already. `cg note edit %s` changes it.", n.Key, n.ID)
			}
			return err
		})
	})
	return cmd
}

func noteEditCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit N|ID",
		Short: "Change a note's text or its question",
		Long: `N is the number of the note's issue, and ID is the note's id. Without a flag it opens $VISUAL or $EDITOR.
It works offline, and takes effect at the next deploy. A stale note stays stale until you confirm it.`,
		Example: "  cg note edit 12\n  cg note edit 12 --question 'Must $V$ have finite dimension?'",
		Args:    cobra.ExactArgs(1),
	}
	flags := addWordingFlags(cmd)
	cmd.RunE = a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
		n, err := site.WorkingNote(cfg, args[0])
		if err != nil {
			return err
		}
		old := site.Wording{Text: n.Text, Question: n.Question}
		inEditor := !flags.hasText() && !cmd.Flags().Changed("question")
		return a.write(cmd.Context(), cfg, flags, n.ID, old, inEditor, func(w site.Wording) error {
			edited, err := site.RewordNote(cmd.Context(), cfg, n.ID, old, w)
			if err == nil {
				a.printEdit(n, edited)
			}
			return err
		})
	})
	return cmd
}

func (a *app) printEdit(old, n notes.Note) {
	if n.Text == old.Text && n.Question == old.Question {
		a.printf("%s is unchanged.", described(n))
	} else {
		a.printf("Edited %s. `cg site deploy` publishes that.", described(n))
	}
	if n.Stale != pin.Current {
		a.notef("It is still marked as stale. `cg note confirm %s` says that it holds for today's text.", n.Name())
	}
}

// wordingFlags are the flags that give a note's words.
type wordingFlags struct {
	cmd                  *cobra.Command
	text, file, question string
	yes                  bool
}

func addWordingFlags(cmd *cobra.Command) *wordingFlags {
	f := &wordingFlags{cmd: cmd}
	cmd.Flags().StringVar(&f.text, "text", "", "the note, in `Markdown`")
	cmd.Flags().StringVar(&f.file, "file", "", "read the note from a `file`, or from standard input for -")
	cmd.Flags().StringVar(&f.question, "question", "", "one `line` to show above the note")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "take the text even if the editor did not save it")
	cmd.MarkFlagsMutuallyExclusive("text", "file")
	return f
}

func (f *wordingFlags) hasText() bool {
	return f.cmd.Flags().Changed("text") || f.cmd.Flags().Changed("file")
}

// over returns w with all that the flags give.
func (f *wordingFlags) over(w site.Wording) (site.Wording, error) {
	var err error
	if f.cmd.Flags().Changed("question") {
		w.Question = f.question
	}
	if f.cmd.Flags().Changed("text") {
		w.Text = f.text
	} else if f.cmd.Flags().Changed("file") {
		w.Text, err = readText(f.file)
	}
	return w, cmp.Or(err, notes.CheckQuestion(strings.TrimSpace(w.Question)))
}

const unsaved = "The editor returned without saving. If its window is still open, save there before you answer.\n" +
	"To have it wait next time, set it as in EDITOR='code --wait'.\n"

// askAbout returns the question about a text that the author may not have read, and why it is asked.
func (a *app) askAbout(ctx context.Context, flags *wordingFlags, why string) func(text string) error {
	return func(text string) error {
		switch {
		case flags.yes:
		case text == "":
			a.notef("%sThe note is empty so far.", why)
		default:
			a.notef("%sThis text would become public:\n\n%s\n", why, strings.TrimSpace(flags.question+"\n"+text))
		}
		why = "" // If it is asked again, that is because the file was saved meanwhile.
		return a.agree(ctx, "Go on with it?", flags.yes)
	}
}

// write saves a wording as the flags, and perhaps the editor, have changed it. The editor's file
// is named after what is written. It stays after a failure, and the same command opens it again.
func (a *app) write(ctx context.Context, cfg *config.Config, flags *wordingFlags, name string, w site.Wording, inEditor bool, save func(site.Wording) error) error {
	w, err := flags.over(w)
	if err != nil {
		return err
	}
	if !inEditor {
		return save(w)
	}
	if err := cfg.MakeLocal(); err != nil {
		return err
	}
	path := cfg.Local("drafts", fmt.Sprintf("note-%.4x.md", sha256.Sum256([]byte(name+"\n"+w.Text))))
	w.Text, err = editor.Text{Path: path, Offered: w.Text, Open: editor.Open, Agree: a.askAbout(ctx, flags, unsaved)}.Edit()
	if err == nil {
		err = save(w)
	}
	switch {
	case errors.Is(err, site.ErrReworded):
		return diag.Errorf("%v, and yours is kept in %s", err, diag.ShortPath(path)).
			Fixf("`cg note edit %s` opens the other text, and `cg note edit %[1]s --file %s` puts yours in its place", name, diag.ShortPath(path))
	case err != nil:
		a.pointToSavedText(path)
		return err
	}
	_ = os.Remove(path) // A file that stays is only opened again.
	return nil
}

// pointToSavedText says after a failure where the author's words are, if the file is there.
func (a *app) pointToSavedText(path string) {
	if _, err := os.Stat(path); err == nil {
		a.notef("Your text is kept in %s, and the same command takes it up again.", diag.ShortPath(path))
	}
}

// readText reads a note from a file, or from standard input for "-". Of one that is far too long, it takes in no more than shows that.
func readText(file string) (string, error) {
	const largest = 1 << 20
	in := os.Stdin
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		in = opened
	}
	data, err := io.ReadAll(io.LimitReader(in, largest+1))
	if err != nil {
		return "", err
	}
	if len(data) > largest {
		return "", diag.Errorf("the text is over 1 MB, which is far too long for a note").At(file, 0).Fixf("name the file that has just the note")
	}
	data, err = textfile.Decode(file, data)
	return string(data), err
}
