package notestore

import (
	"encoding/json"
	"errors"
	"fmt"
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

// State is what gh-pages/ knows about itself. It is never deployed. It lies beside the
// working notes.json so that both are lost together: a base without its working file
// would read as the deletion of every note.
type State struct {
	Version  int      `json:"v"`
	NotesFor string   `json:"notes_for"` // the public.url that the notes were made for
	URLs     []string `json:"urls"`      // each public.url that went into a script line

	// Of the public branch, when it was last seen:
	Remote string          `json:"remote,omitempty"` // which one it was
	Pages  string          `json:"pages,omitempty"`  // the fingerprint of the pages that it was generated from
	Script string          `json:"script,omitempty"` // a digest of the comments.js that cg put there
	Base   json.RawMessage `json:"base,omitempty"`   // its notes: the base of the next merge
	Runs   []string        `json:"runs,omitempty"`   // its results of checks

	// The ids of notes, since the maintainer's own last deploy read notes.json:
	Arrived   []string `json:"arrived,omitempty"`   // those that came from the branch
	Dismissed []string `json:"dismissed,omitempty"` // those that cg took out

	cfg *config.Config
}

// LoadState reads the state alone, which a fault in the notes does not stop.
func LoadState(cfg *config.Config) (*State, error) {
	s := &State{Version: stateVersion, NotesFor: cfg.Public.URL, cfg: cfg}
	name := cfg.Output(stateFile)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	data, err = textfile.Decode(name, data)
	if err == nil {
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

// Save writes the state, and reports whether it differed.
func (s *State) Save() (changed bool, err error) {
	if !slices.Contains(s.URLs, s.cfg.Public.URL) {
		s.URLs = append(s.URLs, s.cfg.Public.URL)
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return false, err
	}
	return atomicfile.WriteDurable(s.cfg.Output(stateFile), append(data, '\n'), 0o644)
}

func (s *State) remoteName() string { return git.Redact(s.cfg.Public.Git) + " " + s.cfg.Public.Branch }

// KnowsBranch reports whether the branch that was last seen is the one in the settings.
func (s *State) KnowsBranch() bool { return s.Remote == s.remoteName() }

// TurnToBranch forgets what was seen of any other branch than the one in the settings.
func (s *State) TurnToBranch() {
	if !s.KnowsBranch() {
		s.Remote = s.remoteName()
		s.Base = nil
		s.Pages = ""
		s.Script = ""
	}
}

// LastSeen returns the branch's set as it was last seen, or none if that was another branch.
func (s *State) LastSeen() (Set, error) {
	if !s.KnowsBranch() || s.Base == nil {
		return Set{}, nil
	}
	list, err := ParseNotes(s.cfg.Output(stateFile), s.Base)
	return Set{Notes: list}, err
}

// saw makes the branch's set the base of the next merge.
func (s *State) saw(onBranch Set) {
	base := slices.Clone(onBranch.Notes)
	for i := range base {
		base[i].HTML, base[i].HTMLFor = "", ""
	}
	s.TurnToBranch()
	s.Base = notes.Marshal(base)
	s.Runs = runs(onBranch)
}

// HasNewResults reports whether the results of the checks differ from those last seen on the branch.
func (w *Working) HasNewResults() bool { return !slices.Equal(runs(w.Set), w.Runs) }

// runs names the results of a set, apart from all that placing them works out.
func runs(b Set) (list []string) {
	for _, r := range b.Results {
		list = append(list, fmt.Sprintf("%s %d %s %t %s", r.ID, r.Ran.UnixNano(), r.By, r.Altered, r.Accepts))
	}
	slices.Sort(list)
	return list
}
