package public

import (
	"cmp"
	"fmt"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// Merge joins the working set and the branch's.
func (b *Branch) Merge(local notestore.Set, keep notes.Side) (notestore.Set, error) {
	base := b.base
	switch {
	case b.lost != nil && keep == notes.Neither:
		return notestore.Set{}, b.lostHistory()
	case keep == notes.Local:
		base = base.Without(b.lost).Without(b.takenDown)
	}
	merged, conflicts := notestore.Merge(base, local, b.Set, keep)
	merged.Results = checks.Compare(b.cfg, merged.Results)
	var list diag.List
	for _, c := range conflicts {
		list = append(list, diag.Errorf("the note %s was changed both here and on the branch\n  here:   %s\n  branch: %s", cmp.Or(c.Local, c.Branch), version(c.Local), version(c.Branch)).
			At(b.cfg.Output(notestore.NotesFile), 0).Fixf("write the text that you want here and run `cg site deploy --keep local`, or take the other with `--keep branch`"))
	}
	return merged, list.Err()
}

func version(n *notes.Note) string {
	if n == nil {
		return "(deleted)"
	}
	return fmt.Sprintf("%s  (by %s, %s, pinned to %s)", n.Text, n.By, n.Date, n.Hash+" "+n.Rev)
}

// Follow takes what a second writer's edit left on the branch into the working set, where
// that needs no decision of the maintainer's. Otherwise the next deploy asks for it.
func (e *Edit) Follow(w *notestore.Working) error {
	b := e.From
	if _, conflicts := notestore.Merge(b.base, w.Set, e.Set, notes.Neither); conflicts == nil && b.lost == nil {
		return w.CatchUp(b.base, e.Set)
	}
	if _, err := w.Save(); err != nil || b.lost == nil {
		return err
	}
	return b.lostHistory()
}

// Generated records that with the edit the branch agrees with the site.
func (e *Edit) Generated(s *notestore.State, site *depend.Graph) {
	s.TurnToBranch()
	s.Pages = output.Fingerprint(e.From.cfg, site)
	s.Script = cache.Digest(string(e.file(output.ScriptFile)))
}

// ForeignScript warns if the edit replaces a comments.js that this folder did not put there.
// Every reader's browser runs that file, and on a personal repository every reader can push.
func (e *Edit) ForeignScript(s *notestore.State) diag.List {
	old, had := e.From.files[output.ScriptFile]
	if _, replaced := e.write[output.ScriptFile]; !had || !replaced || s.Script == "" || s.Script == cache.Digest(string(old)) {
		return nil
	}
	return diag.List{diag.Warnf("the branch had a comments.js that cg did not write from this folder, and it is replaced").
		Fixf("if you did not deploy it from elsewhere, see who pushed it in the branch's history, and run `cg doctor`")}
}
