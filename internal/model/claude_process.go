package model

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// inherited is all that a login needs. macOS finds the keychain's entry by USER.
var inherited = []string{
	"HOME", "PATH", "USER", "LOGNAME", "TMPDIR", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
	"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// withheld stays behind even if bot.pass_env names it: it opens all the user's repositories.
var withheld = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

var imposed = []string{
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=2", "API_TIMEOUT_MS=300000",
}

func (c *Claude) environment() []string {
	var env []string
	for _, name := range slices.Concat(inherited, c.passEnv) {
		if value, set := os.LookupEnv(name); set && !slices.Contains(withheld, name) {
			env = append(env, name+"="+value)
		}
	}
	return append(env, imposed...) // Of two entries for one name, the last counts.
}

// output is how a process ended.
type output struct {
	stdout, stderr []byte
	status         int // -1 after a signal
}

// run starts the program in a new empty folder. Its exit status is no error.
func (c *Claude) run(ctx context.Context, deadline time.Duration, stdin string, args ...string) (output, error) {
	dir, err := os.MkdirTemp("", "cg-empty-")
	if err != nil {
		return output{}, needsUser("cannot make a temporary folder for claude: %v", err)
	}
	defer os.RemoveAll(dir)

	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	cmd := exec.CommandContext(limited, c.program, args...)
	var stdout, stderr head
	cmd.Dir = dir
	cmd.Env = c.environment()
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	// The program may be a wrapper, whose children have to end with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		return output{}, ctx.Err()
	case limited.Err() != nil:
		return output{}, errHung
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return output{}, needsUser("the program %s was not found; install Claude Code, or give its path as bot.claude in cg.toml", c.program)
	case !errors.As(err, new(*exec.ExitError)):
		return output{}, needsUser("cannot start claude: %v; check bot.claude in cg.toml", err)
	}
	return output{stdout.start.Bytes(), stderr.start.Bytes(), cmd.ProcessState.ExitCode()}, nil
}

// head keeps the start of a stream, so that a program that never stops can't fill the memory.
type head struct{ start bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	const most = 8 << 20
	h.start.Write(p[:min(len(p), most-h.start.Len())])
	return len(p), nil
}
