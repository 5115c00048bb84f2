package notestore

import (
	"bytes"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// The private files by which no note goes without a trace.
const (
	removedFile = "removed-notes.json"
	copyFile    = "last-notes.json" // notes.json as cg last saved it, which shows what an editor has taken out
)

// recordRemovals keeps the notes that the next set lacks, whether cg or an editor took them out.
func (w *Working) recordRemovals(next Set) error {
	_, _, byCG := notes.Difference(w.Notes, next.Notes)
	if err := KeepRemoved(w.cfg, append(w.removedByHand(), byCG...)); err != nil || byCG == nil {
		return err
	}
	w.Dismissed = withIDs(w.Dismissed, byCG)
	_, err := w.Save()
	return err
}

func (w *Working) removedByHand() []notes.Note {
	if atomicfile.Holds(w.cfg.Local(copyFile), w.files[NotesFile]) {
		return nil
	}
	data, _ := os.ReadFile(w.cfg.Local(copyFile))
	last, _ := ParseNotes(copyFile, data) // a copy that is missing or damaged shows nothing
	_, _, removed := notes.Difference(last, w.Notes)
	return removed
}

func (w *Working) keepCopy() error {
	err := w.cfg.MakeLocal()
	if err == nil {
		_, err = atomicfile.Write(w.cfg.Local(copyFile), w.files[NotesFile], 0o600)
	}
	return err
}

// KeepRemoved adds notes to local/removed-notes.json, in case their removal was a mistake.
func KeepRemoved(cfg *config.Config, removed []notes.Note) error {
	if len(removed) == 0 {
		return nil
	}
	if err := cfg.MakeLocal(); err != nil {
		return err
	}
	name := cfg.Local(removedFile)
	_, err := atomicfile.Update(name, 0o600, func(old []byte) (_ []byte, err error) {
		var earlier []notes.Note
		if len(bytes.TrimSpace(old)) > 0 {
			earlier, err = ParseNotes(name, old)
		}
		all, _ := notes.Merge(nil, removed, earlier, notes.Local)
		return notes.Marshal(all), err
	})
	return err
}

// InDoubt returns those of the notes that a deploy would remove which may be missing by
// accident: one that arrived while an editor had the file open, or several at once.
// What a command has removed is never in doubt.
func (s *State) InDoubt(removed []notes.Note) []notes.Note {
	byHand := slices.DeleteFunc(slices.Clone(removed), func(n notes.Note) bool { return slices.Contains(s.Dismissed, n.ID) })
	if len(byHand) == 1 && !slices.Contains(s.Arrived, byHand[0].ID) {
		return nil
	}
	return byHand
}

func withIDs(ids []string, list []notes.Note) []string {
	for _, n := range list {
		if !slices.Contains(ids, n.ID) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}
