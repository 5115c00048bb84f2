package notebook

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/kept"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
)

// Working is the book in gh-pages/, with its state.
type Working struct {
	*State
	Book
	Render  func([]notes.Note) // notes.Render, unless it is replaced by one with a cache
	Written int                // files that Change has written or deleted

	files map[string][]byte // the book's lists, as they were read or saved
	kept  *kept.Folder
}

// Load reads the working book and the state.
func Load(cfg *config.Config) (*Working, error) {
	s, err := LoadState(cfg)
	if err != nil {
		return nil, err
	}
	data, err := atomicfile.Read(cfg.Output(NotesFile))
	if err != nil {
		return nil, err
	}
	w := &Working{State: s, Render: notes.Render, kept: kept.In(cfg.Output(), 0o644)}
	if info, err := os.Stat(cfg.Output(NotesFile)); err == nil {
		w.kept.Saved = info.ModTime()
	}
	return w, w.read(data)
}

// read takes the book from the content of notes.json and from the files beside it. The kept ones
// are read when they are needed. A missing notes.json deletes nothing: it is the base again.
func (w *Working) read(notesJSON []byte) error {
	results, err := atomicfile.Read(w.cfg.Output(ResultsFile))
	if err != nil {
		return err
	}
	w.files = map[string][]byte{NotesFile: notesJSON, ResultsFile: results}
	files := maps.Clone(w.files)
	if notesJSON == nil && w.KnowsBranch() {
		files[NotesFile] = w.Base
	}
	maps.DeleteFunc(files, func(_ string, data []byte) bool { return data == nil })
	w.Book, err = read(files, w.kept.Shelf(), func(name string) string { return w.cfg.Output(name) })
	w.Results = checks.Compare(w.cfg, w.Results)
	if err == nil && len(w.Notes) == 0 {
		w.NotesFor = w.cfg.Public.URL // no notes were made for any other
	}
	return err
}

// IsAsSaved reports whether notes.json is still what Change saved.
func (w *Working) IsAsSaved() bool {
	return atomicfile.Holds(w.cfg.Output(NotesFile), w.files[NotesFile])
}

// Change saves what change makes of the book, with the notes rendered. The caller holds the
// site's lock. If a person saves notes.json meanwhile, change is called again with theirs.
func (w *Working) Change(change func(Book) (Book, error)) error {
	var book Book
	var files map[string][]byte
	changed, err := atomicfile.Update(w.cfg.Output(NotesFile), 0o644, func(now []byte) (_ []byte, err error) {
		if book, err = w.current(now); err != nil {
			return nil, err
		}
		if book, err = change(book); err != nil {
			return nil, err
		}
		w.Render(book.Notes)
		book.Results = checks.Compare(w.cfg, book.Results)
		files = book.lists()
		// All that notes.json may refer to is there before it is, and goes only after it.
		return files[NotesFile], cmp.Or(w.recordRemovals(book), w.writeCompanions(book, files[ResultsFile]))
	})
	if err != nil {
		return err
	}
	if changed {
		w.Written++
	}
	err = w.removeCompanions(book)
	w.Book, w.files = book, files
	return cmp.Or(err, w.keepCopy())
}

// current returns a copy of the book, for the content that notes.json has now.
func (w *Working) current(notesJSON []byte) (Book, error) {
	if !atomicfile.Equal(notesJSON, w.files[NotesFile]) {
		if err := w.read(notesJSON); err != nil {
			return Book{}, err
		}
	}
	w.files[NotesFile] = notesJSON // so that only one copy stays in memory
	book := w.Book
	book.Notes = slices.Clone(book.Notes)
	return book, nil
}

func (w *Working) writeCompanions(book Book, results []byte) error {
	written, err := w.kept.Fill(book.keptFiles())
	if w.Written += written; err != nil || results == nil {
		return err
	}
	changed, err := atomicfile.WriteDurable(w.cfg.Output(ResultsFile), results, 0o644)
	if changed {
		w.Written++
	}
	return err
}

func (w *Working) removeCompanions(book Book) error {
	deleted, err := w.kept.Prune(book.keptFiles())
	if w.Written += deleted; err != nil || len(book.Results) > 0 || w.files[ResultsFile] == nil {
		return err
	}
	w.Written++
	return os.Remove(w.cfg.Output(ResultsFile))
}

// CatchUp makes the branch's book the base, and takes into the working one what the branch
// has changed since known. What was edited here in the meantime stays.
func (w *Working) CatchUp(known, onBranch Book) error {
	arrived, _, _ := notes.Difference(known.Notes, onBranch.Notes)
	w.Arrived = withIDs(w.Arrived, arrived)
	return w.follow(known, onBranch)
}

// Deployed is CatchUp after the maintainer has deployed the book that was offered.
func (w *Working) Deployed(offered, onBranch Book) error {
	w.NotesFor, w.Arrived, w.Dismissed = w.cfg.Public.URL, nil, nil
	if w.Base == nil { // at first sight the branch's notes are no news
		return w.follow(offered, onBranch)
	}
	return w.CatchUp(offered, onBranch)
}

func (w *Working) follow(known, onBranch Book) error {
	// The working book goes first. A run that dies in between then sees the same change on
	// both sides; the other way round it would see notes as deleted here.
	err := w.Change(func(now Book) (Book, error) {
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
