package site

import (
	"fmt"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// merge joins the working notes and the branch's. A branch without notes.json, such as one
// that was deleted and made again, has deleted nothing.
func (s *state) merge(cfg *config.Config, local []notes.Note, b *branch, keep notes.Side) ([]notes.Note, error) {
	base, err := s.base(cfg)
	if _, ok := b.files[notesFile]; err != nil || !ok {
		return local, err
	}
	merged, conflicts := notes.Merge(base, local, b.notes, keep)
	var list diag.List
	for _, c := range conflicts {
		n := c.Local
		if n == nil {
			n = c.Branch
		}
		list = append(list, diag.Errorf("the note %s was changed both here and on the branch\n  here:   %s\n  branch: %s", n, version(c.Local), version(c.Branch)).
			At(cfg.Output(notesFile), 0).Fixf("write the text that you want here and run `cg site deploy --keep local`, or take the other with `--keep branch`"))
	}
	return merged, list.Err()
}

func version(n *notes.Note) string {
	if n == nil {
		return "(deleted)"
	}
	return fmt.Sprintf("%s  (by %s, %s, pinned to %s)", n.Text, n.By, n.Date, n.Hash+" "+n.Rev)
}

// catchUp makes the branch's notes the base, and takes into the working file what they
// changed since it was read as known. What was edited here in the meantime stays.
func (s *state) catchUp(cfg *config.Config, known, onBranch []notes.Note) error {
	now, err := s.workingNotes(cfg)
	if err != nil {
		return err
	}
	merged, _ := notes.Merge(known, now, onBranch, notes.Local)
	// The working file goes first. A run that dies in between then sees the same change on
	// both sides; the other way round it would see notes as deleted here.
	if err := saveNotes(cfg, now, merged); err != nil {
		return err
	}
	base := slices.Clone(onBranch)
	for i := range base {
		base[i].HTML, base[i].HTMLFor = "", ""
	}
	s.Remote, s.Base = remoteName(cfg), notes.Marshal(base)
	_, err = s.save(cfg)
	return err
}

// saveNotes replaces the working file. The notes that leave it are kept in
// local/removed-notes.json, in case that was a mistake.
func saveNotes(cfg *config.Config, before, after []notes.Note) error {
	if _, _, removed := notes.Difference(before, after); len(removed) > 0 {
		name := cfg.Local("removed-notes.json")
		data, _ := os.ReadFile(name)
		earlier, _ := notes.Parse(name, data)
		all, _ := notes.Merge(nil, removed, earlier, notes.Local)
		if err := cfg.MakeLocal(); err != nil {
			return err
		}
		if _, err := atomicfile.WriteDurable(name, notes.Marshal(all), 0o600); err != nil {
			return err
		}
	}
	notes.Render(after)
	_, err := atomicfile.WriteDurable(cfg.Output(notesFile), notes.Marshal(after), 0o644)
	return err
}

// generated records that the branch now agrees with the pages.
func (s *state) generated(pages *Pages, e *edit) {
	s.Pages, s.Script = pages.fingerprint(), digest(string(e.from.after(e).files[scriptFile]))
}

// foreignScript warns if the edit replaces a comments.js that this folder did not put there.
// Every reader's browser runs that file, and on a personal repository every reader can push.
func (s *state) foreignScript(e *edit) diag.List {
	old, had := e.from.files[scriptFile]
	if _, replaced := e.write[scriptFile]; !had || !replaced || s.Script == "" || s.Script == digest(string(old)) {
		return nil
	}
	return diag.List{diag.Warnf("the branch had a comments.js that cg did not write from this folder, and it is replaced").
		Fixf("if you did not deploy it from elsewhere, see who pushed it in the branch's history, and run `cg doctor`")}
}
