package site

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	stateFile    = ".cg-state.json"
	stateVersion = 1
)

// state is what gh-pages/ knows about itself. It is never deployed. It lies beside the
// working notes.json so that both are lost together: a base without its working file
// would read as the deletion of every note.
type state struct {
	Version  int      `json:"v"`
	NotesFor string   `json:"notes_for"` // the public.url that the notes were made for
	URLs     []string `json:"urls"`      // each public.url that went into a script line

	// Of the public branch, when it was last seen:
	Remote string          `json:"remote,omitempty"` // which one it was
	Pages  string          `json:"pages,omitempty"`  // the fingerprint of the pages that it was generated from
	Script string          `json:"script,omitempty"` // a digest of the comments.js that cg put there
	Base   json.RawMessage `json:"base,omitempty"`   // its notes: the base of the next merge
}

func loadState(cfg *config.Config) (*state, error) {
	s := &state{Version: stateVersion, NotesFor: cfg.Public.URL}
	name := cfg.Output(stateFile)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(name, data); err == nil {
		err = json.Unmarshal(data, s)
	}
	switch {
	case err != nil:
		return nil, diag.Errorf("the file is damaged: %v", err).At(name, 0).
			Fixf("delete it: no note is lost, but those that you removed since the last deploy come back")
	case s.Version > stateVersion:
		return nil, diag.Errorf("a newer cg wrote this file").At(name, 0).Fixf("update cg")
	}
	return s, nil
}

func (s *state) save(cfg *config.Config) (changed bool, err error) {
	if !slices.Contains(s.URLs, cfg.Public.URL) {
		s.URLs = append(s.URLs, cfg.Public.URL)
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return false, err
	}
	return atomicfile.WriteDurable(cfg.Output(stateFile), append(data, '\n'), 0o644)
}

func remoteName(cfg *config.Config) string {
	return git.Redact(cfg.Public.Git) + " " + cfg.Public.Branch
}

// base returns the branch's notes as last seen, or none if that was another branch.
func (s *state) base(cfg *config.Config) ([]notes.Note, error) {
	if s.Remote != remoteName(cfg) || s.Base == nil {
		return nil, nil
	}
	return notes.Parse(cfg.Output(stateFile), s.Base)
}

// workingNotes reads gh-pages/notes.json. A missing file deletes nothing: it is the base again.
func (s *state) workingNotes(cfg *config.Config) (list []notes.Note, err error) {
	data, err := os.ReadFile(cfg.Output(notesFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		list, err = s.base(cfg)
	case err == nil:
		list, err = notes.Parse(cfg.Output(notesFile), data)
	}
	if err == nil && len(list) == 0 {
		s.NotesFor = cfg.Public.URL // no notes were made for any other
	}
	return list, err
}

// loadNotes returns the state and the working notes.
func loadNotes(cfg *config.Config) (*state, []notes.Note, error) {
	s, err := loadState(cfg)
	if err != nil {
		return nil, nil, err
	}
	list, err := s.workingNotes(cfg)
	return s, list, err
}
