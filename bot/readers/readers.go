// Package readers keeps what the bot remembers of each reader: one short summary, as
// local/readers/LOGIN.md, in a git repository with no remote. It calls no model and no
// server. Whoever calls Put holds lock.Bot.
package readers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

const lockWait = 15 * time.Second

// A Store is the summaries of one project. Logins are compared without regard to case.
type Store struct {
	cfg *config.Config
	dir string
}

// Open returns the project's store. Nothing is made on disk until the first Put.
func Open(cfg *config.Config) *Store { return &Store{cfg: cfg, dir: cfg.Local("readers")} }

// A login becomes a file name, a git pattern and a TOML string, and is safe as each.
var validLogin = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}$`)

func checkLogin(login string) error {
	if !validLogin.MatchString(login) {
		return diag.Usage(fmt.Errorf("%q is not a GitHub login", login))
	}
	return nil
}

// Forgotten reports whether bot.forget names the reader.
func (s *Store) Forgotten(login string) bool {
	return slices.ContainsFunc(s.cfg.Bot.Forget, func(name string) bool {
		return strings.EqualFold(strings.TrimPrefix(name, "@"), login)
	})
}

// All returns every reader's summary.
func (s *Store) All() ([]Summary, error) {
	logins, err := s.stored()
	var all []Summary
	for _, login := range slices.DeleteFunc(logins, s.Forgotten) {
		summary, err := s.Need(login)
		if err != nil {
			return nil, err
		}
		all = append(all, *summary)
	}
	return all, err
}

func (s *Store) stored() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var logins []string
	for _, entry := range entries {
		if login, ok := strings.CutSuffix(entry.Name(), ".md"); ok && validLogin.MatchString(login) {
			logins = append(logins, login)
		}
	}
	return logins, nil
}

// file returns the name of a reader's file, which keeps the spelling that it first had.
func (s *Store) file(login string) (string, error) {
	if err := checkLogin(login); err != nil {
		return "", err
	}
	logins, err := s.stored()
	if i := slices.IndexFunc(logins, func(l string) bool { return strings.EqualFold(l, login) }); i >= 0 {
		login = logins[i]
	}
	return login + ".md", err
}

// Get returns a reader's summary, or nil if there is none. Nobody has one who is
// forgotten, or whose name is no login, such as "dependabot[bot]".
func (s *Store) Get(login string) (*Summary, error) {
	if !validLogin.MatchString(login) || s.Forgotten(login) {
		return nil, nil
	}
	name, err := s.file(login)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(s.dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, err = textfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	summary := parse(strings.TrimSuffix(name, ".md"), string(data))
	return &summary, nil
}

// Need is Get for a login that the user typed: where there is no summary, it says why.
func (s *Store) Need(login string) (*Summary, error) {
	if err := s.Keeps(login); err != nil {
		return nil, err
	}
	summary, err := s.Get(login)
	if summary == nil && err == nil {
		err = diag.Errorf("there is no summary of %s", login).Fixf("check the login, or make one now with `cg reader rebuild %s`", login)
	}
	return summary, err
}

// Keeps reports why no summary may be kept under a login, or nil.
func (s *Store) Keeps(login string) error {
	if s.Forgotten(login) {
		return diag.Errorf("no summary is kept of %s", login).Fixf("to keep one again, take the login out of bot.forget in %s", config.FileName)
	}
	return checkLogin(login)
}

// Put replaces a reader's summary, and keeps the one before it in the history.
func (s *Store) Put(ctx context.Context, summary Summary) error {
	name, err := s.file(summary.Login)
	if err != nil {
		return err
	}
	if err := s.Keeps(summary.Login); err != nil {
		return err
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	path := filepath.Join(s.dir, name)
	_, err = atomicfile.Update(path, 0o600, func([]byte) (_ []byte, err error) {
		if info, statErr := os.Stat(path); statErr == nil {
			err = s.commit(ctx, name, "Keep an edit of "+name, info.ModTime())
		}
		return []byte(summary.String()), err
	})
	if err != nil {
		return err
	}
	return s.commit(ctx, name, "Rebuild "+name, summary.Updated)
}

// Forget removes a reader's summary with all its history, and adds the login to
// bot.forget so that no other is made. After a failure it can be run again. It takes
// lock.Bot itself, so that a poll under way can't put the summary back.
func (s *Store) Forget(ctx context.Context, login string) error {
	if err := checkLogin(login); err != nil {
		return err
	}
	release, err := lock.Bot(ctx, s.cfg.Dir, lockWait)
	if err != nil {
		return err
	}
	defer release()
	name := login + ".md"
	// The decision goes first: were it lost, the next poll would bring the summary back.
	if !s.Forgotten(login) {
		if err := config.Edit(s.cfg.File, config.Change{Name: "bot.forget", Value: login, Append: true}); err != nil {
			return err
		}
		s.cfg.Bot.Forget = append(s.cfg.Bot.Forget, login)
	}
	// An editor's backup, or what a killed Put left, is a copy too.
	copyOf := regexp.MustCompile(`(?i)^[.#]?` + regexp.QuoteMeta(name))
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if copyOf.MatchString(entry.Name()) {
			if err := os.Remove(filepath.Join(s.dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return s.purge(ctx, name)
}
