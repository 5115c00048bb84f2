package notestore

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
)

// Working is the set in gh-pages/, with its state.
type Working struct {
	*State
	Set
	Render  func([]notes.Note) // notes.Render, unless it is replaced by one with a cache
	Written int                // files that Change has written or deleted

	files   map[string][]byte // the set's lists, as they were read or saved
	records *pin.File         // likewise
}

// Load reads the working set and the state.
func Load(cfg *config.Config) (*Working, error) {
	s, err := LoadState(cfg)
	if err != nil {
		return nil, err
	}
	data, err := atomicfile.Read(cfg.Output(NotesFile))
	if err != nil {
		return nil, err
	}
	w := &Working{State: s, Render: notes.Render}
	return w, w.read(data)
}

// read takes the set from the content of notes.json and from the files beside it.
// A missing notes.json deletes nothing: it is the base again.
func (w *Working) read(notesJSON []byte) error {
	results, err := atomicfile.Read(w.cfg.Output(ResultsFile))
	if err != nil {
		return err
	}
	w.files = map[string][]byte{NotesFile: notesJSON, ResultsFile: results}
	if notesJSON == nil && w.KnowsBranch() {
		notesJSON = w.Base
	}
	readFile := func(name string) []byte {
		switch name {
		case NotesFile:
			return notesJSON
		case ResultsFile:
			return results
		}
		data, _ := os.ReadFile(w.cfg.Output(name)) // The other files may be lost.
		return data
	}
	w.records = pin.NewFile(readFile(pin.FileName))
	w.Set, err = read(migrate.Files{Read: readFile, Names: w.names}, w.records, func(name string) string { return w.cfg.Output(name) })
	w.Results = checks.Compare(w.cfg, w.Results)
	if err == nil && len(w.Notes) == 0 {
		w.NotesFor = w.cfg.Public.URL // no notes were made for any other
	}
	return err
}

// names lists the files in gh-pages/.
func (w *Working) names() (names []string) {
	_ = fs.WalkDir(os.DirFS(w.cfg.Output()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// IsAsSaved reports whether notes.json is still what Change saved.
func (w *Working) IsAsSaved() bool {
	return atomicfile.Holds(w.cfg.Output(NotesFile), w.files[NotesFile])
}

// Change saves what change makes of the set, with the notes rendered. The caller holds the
// site's lock. If a person saves notes.json meanwhile, change is called again with theirs.
func (w *Working) Change(change func(Set) (Set, error)) error {
	var set Set
	var files, companions map[string][]byte
	changed, err := atomicfile.Update(w.cfg.Output(NotesFile), 0o644, func(now []byte) ([]byte, error) {
		current, err := w.current(now)
		if err != nil {
			return nil, err
		}
		set, err = change(current)
		if err != nil {
			return nil, err
		}
		w.Render(set.Notes)
		set.Results = checks.Compare(w.cfg, set.Results)
		files = set.lists()
		companions = notes.ChangesFiles(set.Notes)
		// All that notes.json may refer to is there before it is, and goes only after it.
		return files[NotesFile], cmp.Or(w.recordRemovals(set), w.writeRecords(set), w.writeCompanions(companions, files[ResultsFile]))
	})
	if err != nil {
		return err
	}
	if changed {
		w.Written++
	}
	err = w.removeCompanions(companions, files[ResultsFile])
	w.Set, w.files = set, files
	return cmp.Or(err, w.keepCopy())
}

// current returns a copy of the set, for the content that notes.json has now.
func (w *Working) current(notesJSON []byte) (Set, error) {
	if !atomicfile.Equal(notesJSON, w.files[NotesFile]) {
		if err := w.read(notesJSON); err != nil {
			return Set{}, err
		}
	}
	w.files[NotesFile] = notesJSON // so that only one copy stays in memory
	set := w.Set
	set.Notes = slices.Clone(set.Notes)
	return set, nil
}

// writeRecords saves those of the set's pins. A run that dies before notes.json is saved has lost the
// records of the pins that it replaced, which then show no difference and are marked all the same.
func (w *Working) writeRecords(set Set) error {
	pins := set.pins()
	if w.records.Serves(pins) {
		return nil
	}
	data := pin.Marshal(pins)
	w.records = pin.NewFile(data)
	if data == nil {
		return w.remove(pin.FileName)
	}
	return w.count(atomicfile.WriteDurable(w.cfg.Output(pin.FileName), data, 0o644))
}

func (w *Working) writeCompanions(changes map[string][]byte, results []byte) error {
	for name, data := range changes {
		if err := w.count(atomicfile.Write(w.cfg.Output(name), data, 0o644)); err != nil {
			return err
		}
	}
	if results == nil {
		return nil
	}
	return w.count(atomicfile.WriteDurable(w.cfg.Output(ResultsFile), results, 0o644))
}

func (w *Working) removeCompanions(changes map[string][]byte, results []byte) error {
	entries, _ := os.ReadDir(w.cfg.Output(notes.ChangesDir)) // There is no such folder while no note is marked.
	for _, entry := range entries {
		name := notes.ChangesDir + "/" + entry.Name()
		if !notes.IsChangesPath(name) || changes[name] != nil {
			continue
		}
		if err := w.remove(name); err != nil {
			return err
		}
	}
	if len(entries) > 0 && len(changes) == 0 {
		_ = os.Remove(w.cfg.Output(notes.ChangesDir)) // It stays if it holds something else.
	}
	if results == nil {
		return w.remove(ResultsFile)
	}
	return nil
}

func (w *Working) remove(name string) error {
	err := os.Remove(w.cfg.Output(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return w.count(err == nil, err)
}

// count adds a file that was written or deleted to Written.
func (w *Working) count(changed bool, err error) error {
	if changed {
		w.Written++
	}
	return err
}

// CatchUp makes the branch's set the base, and takes into the working one what the branch
// has changed since known. What was edited here in the meantime stays.
func (w *Working) CatchUp(known, onBranch Set) error {
	arrived, _, _ := notes.Difference(known.Notes, onBranch.Notes)
	w.Arrived = withIDs(w.Arrived, arrived)
	return w.follow(known, onBranch)
}

// Deployed is CatchUp after the maintainer has deployed the set that was offered.
func (w *Working) Deployed(offered, onBranch Set) error {
	w.NotesFor = w.cfg.Public.URL
	w.Arrived = nil
	w.Dismissed = nil
	if w.Base == nil { // at first sight the branch's notes are no news
		return w.follow(offered, onBranch)
	}
	return w.CatchUp(offered, onBranch)
}

func (w *Working) follow(known, onBranch Set) error {
	// The working set goes first. A run that dies in between then sees the same change on
	// both sides; the other way round it would see notes as deleted here.
	err := w.Change(func(now Set) (Set, error) {
		merged, _ := Merge(known, now, onBranch, notes.Local)
		return merged, nil
	})
	if err != nil {
		return err
	}
	w.saw(onBranch)
	_, err = w.Save()
	return err
}
