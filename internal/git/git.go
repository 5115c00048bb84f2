// Package git runs the git program, so that the user's own credentials work. A command
// never prompts, always has a deadline, and changes no setting of the user's.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const deadline = 10 * time.Minute

// A Repo is a folder in which to run git.
type Repo struct {
	Dir string
	Env []string // added to the environment
}

// Error is a git command that failed.
type Error struct {
	Command string // such as "fetch"
	Status  int
	Stderr  string // without credentials
}

func (e *Error) Error() string {
	var lines []string
	for line := range strings.Lines(e.Stderr) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	if len(lines) == 0 {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.Status)
	}
	return "git " + e.Command + ": " + strings.Join(lines, " ")
}

// Run runs git and returns its output without the last line end.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Pipe(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Pipe runs git on the given input and returns its output, also when it fails.
func (r Repo) Pipe(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	cmd.Stdin = stdin
	cmd.Env = append(environment(), r.Env...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// Without a terminal of its own, ssh fails where it would ask for a passphrase.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second

	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // A helper that git started may outlive it.
		return stdout.Bytes(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, diag.TryLater(fmt.Errorf("git %s did not finish in time; check the network and try again", subcommand(args)))
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, diag.Errorf("git is not on the PATH").Fixf("install git")
	case errors.As(err, &exit):
		return stdout.Bytes(), &Error{Command: subcommand(args), Status: exit.ExitCode(), Stderr: Redact(stderr.String())}
	}
	return nil, fmt.Errorf("running git: %w", err)
}

func subcommand(args []string) string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// inherited are set by git for its hooks, and would aim our commands at the hook's repository.
var inherited = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH",
}

func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	})
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
}

var userinfo = regexp.MustCompile(`(?i)(https?://)[^/@\s]+@`)

// Redact removes the credentials from every URL in text.
func Redact(text string) string { return userinfo.ReplaceAllString(text, "$1") }
