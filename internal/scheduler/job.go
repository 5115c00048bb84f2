package scheduler

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/self"
)

// UsualInterval is the time between polls, unless the user names another.
const UsualInterval = 2 * time.Minute

const shortestInterval = 30 * time.Second

// A job is what either system is told. It starts with next to no environment, so it gets
// absolute paths and a PATH of its own.
type job struct {
	program  string
	settings string // cg.toml
	every    time.Duration
	env      map[string]string
}

func (j job) command() []string { return []string{j.program, "--config", j.settings, "bot", "poll"} }

func (j job) dir() string { return filepath.Dir(j.settings) }

func (j job) variables() []string { return slices.Sorted(maps.Keys(j.env)) }

// carried are the variables that say where a login or the network is, and are no secret.
var carried = []string{
	"HOME", "USER", "XDG_CONFIG_HOME", "GH_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

var proxies = []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"}

func hasPassword(proxy string) bool { return strings.Contains(os.Getenv(proxy), "@") }

func newJob(cfg *config.Config, every time.Duration) (job, error) {
	if every < shortestInterval {
		return job{}, diag.Usage(fmt.Errorf("polls must be at least %v apart", shortestInterval))
	}
	program, err := self.Path()
	if err != nil {
		return job{}, err
	}
	j := job{program: program, settings: cfg.File, every: every.Round(time.Second), env: map[string]string{"PATH": searchPath(cfg)}}
	for _, name := range slices.Concat(carried, slices.DeleteFunc(slices.Clone(proxies), hasPassword)) {
		if value := os.Getenv(name); value != "" {
			j.env[name] = value
		}
	}
	for _, value := range slices.AppendSeq(j.command(), maps.Values(j.env)) {
		if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return job{}, diag.Errorf("a job's file cannot hold %q", value).Fixf("use a name of printable characters")
		}
	}
	return j, nil
}

// searchPath keeps the folders of the user's PATH that hold a program which a poll runs, in
// their order. The usual places follow, for what is installed later.
func searchPath(cfg *config.Config) string {
	var needed []string
	for _, name := range []string{"git", "gh", cfg.Bot.Claude, "node", "ssh", "notify-send"} {
		if path, err := exec.LookPath(name); err == nil {
			needed = append(needed, filepath.Dir(path))
		}
	}
	usual := []string{"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	if home, err := os.UserHomeDir(); err == nil {
		usual = slices.Insert(usual, 0, filepath.Join(home, ".local", "bin"))
	}
	var dirs []string
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), needed) {
		dir = filepath.Clean(dir)
		if filepath.IsAbs(dir) && slices.Contains(needed, dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	usual = slices.DeleteFunc(usual, func(dir string) bool { return slices.Contains(dirs, dir) })
	return strings.Join(append(dirs, usual...), ":")
}

// finds reports whether the job could start a program.
func (j job) finds(name string) bool {
	return slices.ContainsFunc(filepath.SplitList(j.env["PATH"]), func(dir string) bool {
		if filepath.IsAbs(name) {
			dir = ""
		}
		_, err := exec.LookPath(filepath.Join(dir, name))
		return err == nil
	})
}
