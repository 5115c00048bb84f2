// Package cgtest runs the real cg binary and real git in throwaway folders, for tests.
// Nothing of the caller's reaches them: no credential, no git setting, no gh or claude.
package cgtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root returns the top folder of the source tree.
func Root() string { return root }

// root is the nearest folder with a go.mod. It is found before any test can change the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Missing skips a suite for want of something, or fails it where CG_NO_SKIP is set.
// `make test` lists the skipped suites from the file named by CG_SKIPPED.
func Missing(t testing.TB, suite, want string) {
	t.Helper()
	if os.Getenv("CG_NO_SKIP") != "" {
		t.Fatalf("the %s tests need %s", suite, want)
	}
	skip(t, suite, want)
}

func skip(t testing.TB, suite, want string) {
	t.Helper()
	if f, err := os.OpenFile(os.Getenv("CG_SKIPPED"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintf(f, "skipped: the %s tests, which need %s\n", suite, want)
		_ = f.Close()
	}
	t.Skipf("the %s tests need %s", suite, want)
}

// Corpus returns a path in the folder of real pages that CG_CORPUS names. They are not
// ours to ship and nothing can install them, so without them a test always skips.
func Corpus(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("CG_CORPUS")
	if dir == "" {
		skip(t, "corpus", "CG_CORPUS to name a folder of real pages")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// NodeModule returns a path under node_modules, which the named suite needs.
func NodeModule(t testing.TB, suite string, elem ...string) string {
	t.Helper()
	path := filepath.Join(Root(), "node_modules", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, suite, "`npm ci --ignore-scripts`")
	}
	return path
}

// build compiles cg into bin/test, where go build skips the link if it is up to date.
var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), "bin", "test")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// Test binaries of several packages get here at once.
	l := flock.New(filepath.Join(dir, ".lock"))
	if err := l.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = l.Unlock() }()
	built := filepath.Join(dir, "built")
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", built, "./cmd/cg")
	cmd.Dir = Root()
	cmd.Env = callerEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building cg: %w\n%s", err, out)
	}
	binary := filepath.Join(dir, "cg")
	return binary, moveIfOther(built, binary)
})

// moveIfOther leaves alone a binary that other packages' tests may be running. go build touches
// even one that is up to date, and cg would then take its caches for another program's.
func moveIfOther(built, binary string) error {
	fresh, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	old, _ := os.ReadFile(binary)
	if bytes.Equal(old, fresh) {
		return nil
	}
	return os.Rename(built, binary)
}

// callerEnv is taken before any test can change it, since go needs its caches.
var callerEnv = os.Environ()

// Binary returns the path of a cg built from this tree.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// GitSettings spare git what only a lasting repository needs: flushing, compressing, and the
// processes that it starts to tidy up.
const GitSettings = `[core]
fsync = none
compression = 0
[maintenance]
auto = false
[receive]
autogc = false
[fastimport]
unpackLimit = 0
`

// Environment returns all that a program under test may see: a home with nothing but GitSettings,
// and a PATH whose only folder (home/bin) holds git and the few tools that hooks and editors use.
func Environment(t testing.TB) []string {
	t.Helper()
	home := TempDir(t)
	if !IsBenchmark(t) {
		Must(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(GitSettings), 0o600))
	}
	bin := filepath.Join(home, "bin")
	Must(t, os.Mkdir(bin, 0o755))
	for _, name := range strings.Fields("git sh cat cp mv rm mkdir sed sleep touch env kill dirname basename uname") {
		if path, err := exec.LookPath(name); err == nil {
			Must(t, os.Symlink(path, filepath.Join(bin, name)))
		}
	}
	return []string{"HOME=" + home, "PATH=" + bin, "TMPDIR=" + TempDir(t), "GIT_CONFIG_NOSYSTEM=1"}
}

// A Folder is a working directory, and the environment of the programs that run in it.
type Folder struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewFolder returns an empty folder with an Environment of its own.
func NewFolder(t testing.TB) *Folder {
	t.Helper()
	return folderAt(t, TempDir(t))
}

// NewFolderOnDisk is NewFolder for a test of what only a disk's file system does.
func NewFolderOnDisk(t testing.TB) *Folder {
	t.Helper()
	return folderAt(t, t.TempDir())
}

func folderAt(t testing.TB, dir string) *Folder {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	Must(t, err)
	return &Folder{T: t, Dir: dir, Env: Environment(t)}
}

// In returns the folder at a relative path, making it if need be.
func (f *Folder) In(name string) *Folder {
	f.T.Helper()
	Must(f.T, os.MkdirAll(f.Path(name), 0o755))
	return &Folder{T: f.T, Dir: f.Path(name), Env: slices.Clone(f.Env)}
}

// Result is how a run of cg ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Command returns cg, ready to start in the folder.
func (f *Folder) Command(args ...string) *exec.Cmd {
	f.T.Helper()
	cmd := exec.Command(Binary(f.T), args...)
	cmd.Dir, cmd.Env = f.Dir, f.Env
	return cmd
}

// Try runs cg, whatever comes of it.
func (f *Folder) Try(args ...string) Result {
	f.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := f.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		f.T.Errorf("cg %s: %v", strings.Join(args, " "), err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Exits runs cg and stops the test unless it ends with the status.
func (f *Folder) Exits(status int, args ...string) Result {
	f.T.Helper()
	r := f.Try(args...)
	if r.Status != status {
		f.T.Fatalf("cg %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), r.Status, status, r.Stdout, r.Stderr)
	}
	return r
}

// CG runs cg and stops the test unless it succeeds.
func (f *Folder) CG(args ...string) Result {
	f.T.Helper()
	return f.Exits(0, args...)
}

// Git runs git as a made-up author, and returns its output without the last line end.
func (f *Folder) Git(args ...string) string {
	f.T.Helper()
	settings := []string{"-c", "user.name=Author", "-c", "user.email=author@example.org", "-c", "init.defaultBranch=main"}
	cmd := exec.Command("git", append(settings, args...)...)
	var stderr bytes.Buffer
	cmd.Dir = f.Dir
	cmd.Env = f.Env
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		f.T.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Decoded returns the value that a JSON text holds.
func Decoded[T any](t testing.TB, text string) (value T) {
	t.Helper()
	Must(t, json.Unmarshal([]byte(text), &value))
	return value
}

// Contains fails the test for each part that text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// Lacks fails the test for each part that text has.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%s", part, text)
		}
	}
}
