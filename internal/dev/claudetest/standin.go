// Package claudetest stands in for the model in tests, at two depths: a program for
// bot.claude, and a Messages API on loopback for the real CLI. It is not part of cg.
package claudetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/git"
)

// Email is an address for the Claude account.
const Email = "maintainer@account.example"

// A Call is one start of the stand-in.
type Call struct {
	Args   []string
	Env    map[string]string
	Dir    string
	Files  []string // the files in Dir
	System string   // the content of --system-prompt-file
	Prompt string   // its standard input, or the text of the message there
	Images [][]byte
}

// Flag returns the argument after a flag.
func (c Call) Flag(name string) string {
	if i := slices.Index(c.Args, name); i >= 0 && i+1 < len(c.Args) {
		return c.Args[i+1]
	}
	return ""
}

var taskLine = regexp.MustCompile(`(?m)^Task: (\w+)`)

// Task returns what the bot asked for: "reply", "note" or "summary".
func (c Call) Task() string {
	if m := taskLine.FindStringSubmatch(c.Prompt); m != nil {
		return m[1]
	}
	return ""
}

// A StandIn is a program that answers as the test tells it to. Until told otherwise it
// gives every question the answer Usual, and has a recent version.
type StandIn struct {
	Path string // the value for bot.claude

	mu      sync.Mutex
	starts  []Call
	queue   []Answer
	handler func(Call) Answer
	version Answer
}

// script hands its call to the test through one pipe and waits for the status on another.
// It is no Go program because a test binary built with -race takes a second to exit.
const script = `#!/bin/sh
call=%[1]s/$$
%[2]s "$call" && %[3]s "$call/status" || exit 70
printf '%%s\0' "$PWD" "$@" >"$call/args"
%[4]s >"$call/env"
%[5]s >"$call/stdin"
echo $$ >%[1]s/calls
read -r status <"$call/status"
%[5]s "$call/stdout"
%[5]s "$call/stderr" >&2
exit "$status"
`

// New returns a stand-in that lives as long as the test.
func New(t testing.TB) *StandIn {
	t.Helper()
	dir := cgtest.TempDir(t)
	s := &StandIn{Path: filepath.Join(dir, "claude"), version: Answer{Stdout: "2.1.358 (Claude Code)\n"}}
	words := []any{git.ShellQuote(dir)}
	for _, name := range []string{"mkdir", "mkfifo", "env", "cat"} {
		words = append(words, git.ShellQuote(systemTool(t, name)))
	}
	// A child that is forked while the file is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	err := os.WriteFile(s.Path, fmt.Appendf(nil, script, words...), 0o755)
	syscall.ForkLock.RUnlock()
	cgtest.Must(t, err)

	cgtest.Must(t, syscall.Mkfifo(filepath.Join(dir, "calls"), 0o600))
	calls, err := os.OpenFile(filepath.Join(dir, "calls"), os.O_RDWR, 0)
	cgtest.Must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		for lines := bufio.NewScanner(calls); lines.Scan() && lines.Text() != ""; {
			call := filepath.Join(dir, lines.Text())
			serving.Go(func() { s.serve(t, call) })
		}
	})
	t.Cleanup(func() {
		_, _ = calls.WriteString("\n")
		serving.Wait()
		_ = calls.Close()
	})
	return s
}

// systemTool does not count on PATH, which a test may have emptied.
func systemTool(t testing.TB, name string) string {
	for _, candidate := range []string{"/usr/bin/" + name, "/bin/" + name, name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Fatalf("the stand-in for claude needs %s", name)
	return ""
}

func (s *StandIn) serve(t testing.TB, dir string) {
	answer := s.answer(readCall(dir))
	if answer.hang {
		return
	}
	for name, content := range map[string]string{"stdout": answer.Stdout, "stderr": answer.Stderr} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Error(err)
		}
	}
	// Opened for reading too, the pipe doesn't block if the script was killed meanwhile.
	// It stays open, since a pipe that nobody holds forgets what was written to it.
	status, err := os.OpenFile(filepath.Join(dir, "status"), os.O_RDWR, 0)
	if err != nil {
		t.Error(err)
		return
	}
	t.Cleanup(func() { _ = status.Close() })
	_, _ = fmt.Fprintln(status, answer.Status)
}

func readCall(dir string) Call {
	read := func(path string) string {
		data, _ := os.ReadFile(path)
		return string(data)
	}
	args := strings.Split(strings.TrimSuffix(read(filepath.Join(dir, "args")), "\x00"), "\x00")
	call := Call{Dir: args[0], Args: args[1:], Env: map[string]string{}, Prompt: read(filepath.Join(dir, "stdin"))}
	if call.Flag("--input-format") == "stream-json" {
		var line struct{ Message struct{ Content content } }
		_ = json.Unmarshal([]byte(call.Prompt), &line)
		call.Prompt = line.Message.Content.text()
		call.Images = line.Message.Content.images()
	}
	call.System = read(call.Flag("--system-prompt-file"))
	for line := range strings.Lines(read(filepath.Join(dir, "env"))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if !slices.Contains([]string{"PWD", "OLDPWD", "SHLVL", "_", "__CF_USER_TEXT_ENCODING"}, name) { // The shell sets these itself.
			call.Env[name] = value
		}
	}
	entries, _ := os.ReadDir(call.Dir)
	for _, entry := range entries {
		call.Files = append(call.Files, entry.Name())
	}
	return call
}

func (s *StandIn) answer(call Call) Answer {
	s.mu.Lock()
	s.starts = append(s.starts, call)
	answer, handler := Usual, s.handler
	switch {
	case slices.Contains(call.Args, "--version"):
		answer, handler = s.version, nil
	case !call.asks():
		answer = Answer{Stderr: "cg has no business with this command", Status: 1}
		handler = nil
	case len(s.queue) > 0:
		answer = s.queue[0]
		s.queue = s.queue[1:]
		handler = nil
	}
	s.mu.Unlock()
	if handler != nil {
		return handler(call)
	}
	return answer
}

func (c Call) asks() bool { return slices.Contains(c.Args, "-p") }

// Queue sets the answers to the next questions, one each.
func (s *StandIn) Queue(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, answers...)
}

// Handle sets who answers once the queue is empty. The function runs while cg waits for
// the model, so it can also change the world behind cg's back.
func (s *StandIn) Handle(handler func(Call) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
}

// SetVersion sets what `--version` prints.
func (s *StandIn) SetVersion(version Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version = version
}

// Starts returns every start of the program so far.
func (s *StandIn) Starts() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.starts)
}

// Calls returns the starts that asked the model a question.
func (s *StandIn) Calls() []Call {
	return slices.DeleteFunc(s.Starts(), func(c Call) bool { return !c.asks() })
}
