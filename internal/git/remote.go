package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var (
	offline = regexp.MustCompile(`(?i)could not resolve|unable to look up|failed to connect|couldn't connect|unable to connect|` +
		`connection (refused|reset|timed out|closed)|network is unreachable|no route to host|operation (timed out|too slow)|` +
		`empty reply|returned error: (5\d\d|429)|HTTP 5\d\d`)
	denied = regexp.MustCompile(`(?i)terminal prompts disabled|could not read (username|password)|authentication failed|` +
		`permission denied \(|permission to .* denied|returned error: 40[13]|host key verification failed`)
	absent = regexp.MustCompile(`(?i)repository .*not found|does not appear to be a git repository|repository .* does not exist`)
)

// Remote is Run for a command that talks to url. The failures that a user can mend come
// back with their fix, and a network that is down as diag.TryLater.
func (r Repo) Remote(ctx context.Context, url string, args ...string) (string, error) {
	options := []string{"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=45", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	if strings.HasPrefix(url, "https://github.com/") {
		// After the user's own helpers, and for this command only, the login of gh is tried.
		if gh, err := exec.LookPath("gh"); err == nil {
			options = append(options, "-c", "credential.helper=!"+ShellQuote(gh)+" auth git-credential")
		}
	}
	out, err := r.Run(ctx, append(options, args...)...)
	var failed *Error
	if !errors.As(err, &failed) {
		return out, err
	}
	switch url = Redact(url); {
	case denied.MatchString(failed.Stderr):
		err = diag.Errorf("git has no login that %s accepts, and cg never asks for a password (%v)", url, failed).
			Fixf("run `gh auth login`, or make `git ls-remote %s` work without a prompt", url)
	case offline.MatchString(failed.Stderr):
		err = diag.TryLater(diag.Errorf("cannot reach %s; check the network and try again (%v)", url, failed))
	case absent.MatchString(failed.Stderr):
		err = diag.Errorf("there is no git repository at %s, or your login cannot see it", url).
			Fixf("create it, or correct the address in cg.toml")
	}
	return out, err
}

// ShellQuote makes s one word for the shell that git gives helpers and hooks.
func ShellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Create makes an empty repository with one remote, origin, in place of whatever is in Dir.
func (r Repo) Create(ctx context.Context, origin string) error {
	if err := errors.Join(os.RemoveAll(r.Dir), os.MkdirAll(r.Dir, 0o700)); err != nil {
		return err
	}
	if _, err := r.Run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	_, err := r.Run(ctx, "config", "remote.origin.url", origin)
	return err
}

// Heads returns the commit of each of the refs that the remote has.
func (r Repo) Heads(ctx context.Context, url string, refs ...string) (map[string]string, error) {
	out, err := r.Remote(ctx, url, append([]string{"ls-remote", url}, refs...)...)
	heads := map[string]string{}
	for line := range strings.Lines(out) {
		if commit, ref, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			heads[ref] = commit
		}
	}
	return heads, err
}
