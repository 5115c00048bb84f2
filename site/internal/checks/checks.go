// Package checks runs the author's own checks, and knows when one has been edited.
//
// Its commands come from the settings alone. It reads no page and writes no file.
package checks

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// Digest covers a check's command and the content of its files. If one cannot be read, it covers the others.
func Digest(c config.Check) (digest string, err error) {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", c.Run)
	for _, file := range c.Files {
		data, readErr := os.ReadFile(file)
		if readErr != nil {
			err = fmt.Errorf("its file %s cannot be read (%w); correct its files in cg.toml", diag.ShortPath(file), errors.Unwrap(readErr))
		}
		fmt.Fprintf(sum, "%x", sha256.Sum256(data))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:12]), err
}

// Digests returns that of each check, by name.
func Digests(cfg *config.Config) map[string]string {
	digests := map[string]string{}
	for name, c := range cfg.Checks {
		digests[name], _ = Digest(c) // a file that went is an edit like any other
	}
	return digests
}

// Compare returns the results of the checks that the settings have, and notes which were edited since.
func Compare(cfg *config.Config, list []notes.Result) (current []notes.Result) {
	digests := Digests(cfg)
	for _, r := range list {
		if c, ok := cfg.Checks[r.Check]; ok {
			r.By = c.By
			r.Altered = r.Files != "" && r.Files != digests[r.Check]
			current = append(current, r)
		}
	}
	return current
}

// Run starts a check in the project folder, with a block's text on standard input and its key in
// CG_BLOCK. It returns the end of what the check printed, and why it did not pass.
func Run(ctx context.Context, cfg *config.Config, c config.Check, key, text string) (output string, failure error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout.Duration)
	defer cancel()
	var printed tail
	cmd := exec.CommandContext(ctx, c.Run[0], c.Run[1:]...)
	cmd.Dir = cfg.Dir
	cmd.Env = append(cmd.Environ(), "CG_BLOCK="+key)
	cmd.Stdin = strings.NewReader(text + "\n")
	cmd.Stdout = &printed
	cmd.Stderr = &printed
	// In a session of its own it cannot wait on the terminal, and its children end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		failure = fmt.Errorf("it did not finish in %v; give it a longer timeout in cg.toml if it needs one", c.Timeout)
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		failure = fmt.Errorf("the program %s was not found; install it, or correct the check's run in cg.toml", c.Run[0])
	case errors.As(err, new(*exec.ExitError)):
		failure = fmt.Errorf("it ended with %w", err)
	default:
		failure = fmt.Errorf("it cannot be started: %w", err)
	}
	return printed.String(), failure
}

// tail keeps the end of a stream, where a program says what went wrong.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	const most = 8 << 10
	t.kept = append(t.kept, p...)
	if len(t.kept) > most {
		t.kept = t.kept[len(t.kept)-most:]
		t.cut = true
	}
	return len(p), nil
}

func (t *tail) String() string {
	text := strings.TrimRight(strings.ToValidUTF8(string(t.kept), ""), " \r\n")
	if t.cut {
		return "…" + text
	}
	return text
}
