package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var (
	offline = regexp.MustCompile(`(?i)could not resolve|unable to look up|failed to connect|couldn't connect|unable to connect|` +
		`connection (refused|reset|timed out|closed)|network is unreachable|no route to host|operation (timed out|too slow)|` +
		`empty reply|returned error: (5\d\d|429)|HTTP 5\d\d`)
	denied = regexp.MustCompile(`(?i)terminal prompts disabled|could not read (username|password)|authentication failed|` +
		`permission denied \(|permission to .* denied|returned error: 40[13]|host key verification failed`)
	absent    = regexp.MustCompile(`(?i)repository .*not found|does not appear to be a git repository|repository .* does not exist`)
	otherHash = regexp.MustCompile(`mismatched algorithms|does not support this repository's hash algorithm`)
	noRepo    = regexp.MustCompile(`not a git repository`)
	refInUse  = regexp.MustCompile(`(?i)cannot lock ref|failed to lock|unable to create '.*\.lock'`)
)

// says reports whether err is a failure of git's whose message matches.
func says(err error, message *regexp.Regexp) bool {
	var failed *Error
	return errors.As(err, &failed) && message.MatchString(failed.Stderr)
}

// IsRefInUse reports whether a push failed because another one held the branch at that moment.
func IsRefInUse(err error) bool { return says(err, refInUse) }

// IsOtherHash reports whether a command failed because the remote names its objects by another hash.
func IsOtherHash(err error) bool { return says(err, otherHash) }

// IsNoRepository reports whether a command failed because its folder is in no repository.
func IsNoRepository(err error) bool { return says(err, noRepo) }

// Remote is Run for a command that talks to url. The failures that a user can mend come
// back with their fix, and a network that is down as diag.TryLater.
func (r Repo) Remote(ctx context.Context, url string, args ...string) (string, error) {
	patience := []string{"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=45", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	var out string
	var err error
	for _, login := range logins(url) {
		out, err = r.Run(ctx, slices.Concat(patience, login, args)...)
		if !says(err, denied) && !says(err, absent) {
			break
		}
	}
	var failed *Error
	if !errors.As(err, &failed) {
		return out, err
	}
	url = Redact(url)
	switch {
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

// tokenHelper gives git the token that cg itself uses. The shell reads it from the environment,
// so that it shows in no process's arguments.
const tokenHelper = `!f() { test "$1" = get && printf 'username=x-access-token\npassword=%s\n' ${GH_TOKEN:-$GITHUB_TOKEN}; }; f`

// logins returns git's options for each way to log in to url, in the order in which to try them.
// The account that cg acts as comes first: the environment's token, or else gh's. It is tried with
// the user's own helpers switched off, or git would hand them the token to store.
func logins(url string) [][]string {
	var usersOwn []string
	if !strings.HasPrefix(url, "https://github.com/") {
		return [][]string{usersOwn}
	}
	helper := tokenHelper
	if os.Getenv("GH_TOKEN")+os.Getenv("GITHUB_TOKEN") == "" {
		gh, err := exec.LookPath("gh")
		if err != nil {
			return [][]string{usersOwn}
		}
		helper = "!" + ShellQuote(gh) + " auth git-credential"
	}
	return [][]string{{"-c", "credential.helper=", "-c", "credential.helper=" + helper}, usersOwn}
}

// ShellQuote makes s one word for the shell that git gives helpers and hooks.
func ShellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Afresh makes an empty repository with one remote, origin, in place of whatever is in Dir,
// and calls use. A repository can talk only to one with the same hash, whatever the user's
// default is, and an empty remote does not tell its own. So use may be called once more.
func (r Repo) Afresh(ctx context.Context, origin string, use func() error) (err error) {
	for _, hash := range []string{"sha1", "sha256"} {
		if err := r.create(ctx, origin, hash); err != nil {
			return err
		}
		err = use()
		if !IsOtherHash(err) {
			break
		}
	}
	return err
}

func (r Repo) create(ctx context.Context, origin, hash string) error {
	if err := errors.Join(os.RemoveAll(r.Dir), os.MkdirAll(r.Dir, 0o700)); err != nil {
		return err
	}
	r.Env = append(slices.Clip(r.Env), "GIT_DEFAULT_HASH="+hash)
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
