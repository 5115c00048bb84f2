package readers

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/git"
)

// The git folders in the store. The last two exist only while purge runs, or if it was killed.
const (
	current  = ".git"
	next     = ".git-next"
	previous = ".git-previous"
)

// impersonal keeps the user's hooks, signing and name out of the history.
var impersonal = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_PARAMETERS=", "GIT_CONFIG_COUNT=0",
	"GIT_AUTHOR_NAME=cg", "GIT_AUTHOR_EMAIL=cg@localhost", "GIT_COMMITTER_NAME=cg", "GIT_COMMITTER_EMAIL=cg@localhost",
}

// repo names its git folder outright, since git might otherwise turn to the project's own
// repository, which has a remote.
func (s *Store) repo(gitDir string) git.Repo {
	place := []string{"GIT_DIR=" + filepath.Join(s.dir, gitDir), "GIT_WORK_TREE=" + s.dir}
	return git.Repo{Dir: s.dir, Env: append(place, impersonal...)}
}

func (s *Store) has(elem ...string) bool {
	_, err := os.Stat(filepath.Join(s.dir, filepath.Join(elem...)))
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *Store) rename(from, to string) error {
	return os.Rename(filepath.Join(s.dir, from), filepath.Join(s.dir, to))
}

// create makes an empty repository in the folder next.
func (s *Store) create(ctx context.Context) error {
	// Told of its work tree, git would store that path, and the project could not be moved.
	r := git.Repo{Dir: s.dir, Env: impersonal}
	if _, err := r.Run(ctx, "init", "--quiet", "--bare", "--template=", "--initial-branch=main", next); err != nil {
		return err
	}
	_, err := r.Run(ctx, "config", "--file", filepath.Join(next, "config"), "core.bare", "false")
	return err
}

// prepare makes the repository if need be, and clears up after a run that was killed.
func (s *Store) prepare(ctx context.Context) error {
	if err := errors.Join(s.cfg.MakeLocal(), os.MkdirAll(s.dir, 0o700)); err != nil {
		return err
	}
	if !s.has(current) && s.has(previous) {
		if err := s.rename(previous, current); err != nil {
			return err
		}
	}
	// Under lock.Bot no other run of cg can own a lock of git's.
	for _, left := range []string{next, previous, ".git/index.lock", ".git/HEAD.lock", ".git/refs/heads/main.lock"} {
		if err := os.RemoveAll(filepath.Join(s.dir, left)); err != nil {
			return err
		}
	}
	if s.has(current) {
		return nil
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	return s.rename(next, current)
}

// commit records one file, if it differs from what was recorded last. No commit holds two
// readers, so that purge can drop whole commits, message and all.
func (s *Store) commit(ctx context.Context, name, message string, at time.Time) error {
	r := s.repo(current)
	if _, err := r.Run(ctx, "add", "--force", "--", name); err != nil {
		return err
	}
	if changed, err := r.Run(ctx, "diff", "--cached", "--name-only", "--", name); err != nil || changed == "" {
		return err
	}
	if !at.IsZero() {
		r.Env = append(r.Env, "GIT_AUTHOR_DATE="+at.UTC().Format(time.RFC3339))
	}
	_, err := r.Run(ctx, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--message", message, "--", name)
	return err
}

// History returns every summary that a reader has had, the newest first.
func (s *Store) History(ctx context.Context, login string) ([]Summary, error) {
	if err := checkLogin(login); err != nil || s.Forgotten(login) || !s.has(current) {
		return nil, err
	}
	r := s.repo(current)
	log, err := r.Run(ctx, "log", "--all", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM", "--", ":(icase)"+login+".md")
	if err != nil {
		return nil, err
	}
	var versions []git.Entry
	for line := range strings.Lines(log) {
		// A line gives the two modes, the two objects, the status and the path.
		if fields := strings.Fields(line); len(fields) == 6 {
			versions = append(versions, git.Entry{Path: fields[3], Object: fields[3]})
		}
	}
	contents, err := r.Read(ctx, versions)
	if err != nil {
		return nil, err
	}
	var history []Summary
	for _, version := range versions {
		history = append(history, parse(login, string(contents[version.Path])))
	}
	return history, nil
}

// purge copies all the history but one file's into a new repository, and deletes the old.
// Unlike rewriting in place, that leaves no object, log or pack to be overlooked.
func (s *Store) purge(ctx context.Context, name string) error {
	if !s.has(current) && !s.has(previous) {
		return nil
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	others, err := s.repo(current).Pipe(ctx, nil, "fast-export", "--branches", "--", ".", ":(exclude,icase)"+name)
	if err != nil {
		return err
	}
	if err := s.create(ctx); err != nil {
		return err
	}
	r := s.repo(next)
	if _, err := r.Pipe(ctx, bytes.NewReader(others), "fast-import", "--quiet"); err != nil {
		return err
	}
	if branch, err := s.repo(current).Run(ctx, "symbolic-ref", "HEAD"); err == nil {
		if _, err := r.Run(ctx, "symbolic-ref", "HEAD", branch); err != nil {
			return err
		}
	}
	// The reset fills the index.
	if _, err := r.Run(ctx, "reset", "--quiet"); err != nil {
		return err
	}
	if err := s.rename(current, previous); err != nil {
		return err
	}
	if err := s.rename(next, current); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(s.dir, previous))
}
