package public

import (
	"cmp"
	"fmt"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
	"github.com/cwlin4916/collaborative-generation/site/internal/notebook"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// Merge joins the working book and the branch's.
func (b *Branch) Merge(local notebook.Book, keep notes.Side) (notebook.Book, error) {
	base := b.base
	switch {
	case b.lost != nil && keep == notes.Neither:
		return notebook.Book{}, b.lostHistory()
	case keep == notes.Local:
		base = base.Without(b.lost).Without(b.takenDown)
	}
	merged, conflicts := notebook.Merge(base, local, b.Book, keep)
	merged.Results = checks.Compare(b.cfg, merged.Results)
	var list diag.List
	for _, c := range conflicts {
		list = append(list, diag.Errorf("the note %s was changed both here and on the branch\n  here:   %s\n  branch: %s", cmp.Or(c.Local, c.Branch), version(c.Local), version(c.Branch)).
			At(b.cfg.Output(notebook.NotesFile), 0).Fixf("write the text that you want here and run `cg site deploy --keep local`, or take the other with `--keep branch`"))
	}
	return merged, list.Err()
}

func version(n *notes.Note) string {
	if n == nil {
		return "(deleted)"
	}
	return fmt.Sprintf("%s  (by %s, %s, pinned to %s)", n.Text, n.By, n.Date, n.Hash+" "+n.Rev)
}

// Follow takes what a second writer's edit left on the branch into the working book, where
// that needs no decision of the maintainer's. Otherwise the next deploy asks for it.
func (e *Edit) Follow(w *notebook.Working) error {
	b := e.From
	if _, conflicts := notebook.Merge(b.base, w.Book, e.Book, notes.Neither); conflicts == nil && b.lost == nil {
		return w.CatchUp(b.base, e.Book)
	}
	if _, err := w.Save(); err != nil || b.lost == nil {
		return err
	}
	return b.lostHistory()
}

// Generated records that with the edit the branch agrees with the site.
func (e *Edit) Generated(s *notebook.State, site *depend.Graph) {
	s.TurnToBranch()
	s.Pages, s.Script = output.Fingerprint(e.From.cfg, site), cache.Digest(string(e.file(output.ScriptFile)))
}

// ForeignScript warns if the edit replaces a comments.js that this folder did not put there.
// Every reader's browser runs that file, and on a personal repository every reader can push.
func (e *Edit) ForeignScript(s *notebook.State) diag.List {
	old, had := e.From.files[output.ScriptFile]
	if _, replaced := e.write[output.ScriptFile]; !had || !replaced || s.Script == "" || s.Script == cache.Digest(string(old)) {
		return nil
	}
	return diag.List{diag.Warnf("the branch had a comments.js that cg did not write from this folder, and it is replaced").
		Fixf("if you did not deploy it from elsewhere, see who pushed it in the branch's history, and run `cg doctor`")}
}
