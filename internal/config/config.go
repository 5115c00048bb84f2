// Package config reads cg.toml. A Config that Load returns is complete: defaults are
// filled in, paths are absolute, and every value has been checked.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// FileName is the name under which the settings are looked for.
const FileName = "cg.toml"

// Config is the content of cg.toml.
type Config struct {
	File string `toml:"-"` // where it was read from
	Dir  string `toml:"-"` // the project folder

	Site       Site              `toml:"site"`
	Workspaces []Workspace       `toml:"workspace"`
	Aliases    map[string]string `toml:"aliases"`
	Checks     map[string]Check  `toml:"checks"`
	Comments   Comments          `toml:"comments"`
	Public     Public            `toml:"public"`
	Bot        Bot               `toml:"bot"`

	lines lines `toml:"-"`
}

// Line returns the line of File that has a setting, such as "workspace.0.exclude".
func (c *Config) Line(setting string) int { return c.lines.of(setting) }

// Site says where the author's pages are.
type Site struct {
	Root   string `toml:"root"`
	URL    string `toml:"url"` // ends in a slash
	Git    string `toml:"git"`
	Branch string `toml:"branch"` // "" is gh-pages where there is one, else the default branch
	Path   string `toml:"path"`   // the folder of the repository that root stands for; "" is its top

	Browser     string `toml:"browser"`      // "" to look for one, a bare name, or an absolute path
	OnDuplicate string `toml:"on_duplicate"` // Stop or Warn
}

// A Workspace is a folder of pages whose ids share one namespace.
type Workspace struct {
	Name       string   `toml:"name"`
	Dir        string   `toml:"dir"` // clean and relative to Site.Root, with slashes
	PageScoped []string `toml:"page_scoped"`
	Blocks     string   `toml:"blocks"`
	Ignore     string   `toml:"ignore"`
	Exclude    []string `toml:"exclude"`
	Dynamic    []string `toml:"dynamic"`
	Terms      bool     `toml:"terms"`

	Render      any      `toml:"render"` // as written: true, false or a list
	Rendered    []string `toml:"-"`      // the same as patterns of pages under Dir
	RenderHosts []string `toml:"render_hosts"`
}

// Comments names the private repository whose issues are the threads.
type Comments struct {
	Repo       string   `toml:"repo"`
	Maintainer string   `toml:"maintainer"`
	Authors    []string `toml:"authors"` // logins that speak for the site beside the maintainer
	APIURL     string   `toml:"api_url"` // ends in a slash
	APIVersion string   `toml:"api_version"`
	WebURL     string   `toml:"-"` // the repository in a browser, without a final slash
}

// Owner returns the first half of Repo.
func (c Comments) Owner() string { owner, _, _ := strings.Cut(c.Repo, "/"); return owner }

// Name returns the second half of Repo.
func (c Comments) Name() string { _, name, _ := strings.Cut(c.Repo, "/"); return name }

// IssueURL returns the address of a thread in a browser.
func (c Comments) IssueURL(number int) string { return fmt.Sprintf("%s/issues/%d", c.WebURL, number) }

// Public says where the script and the notes are published.
type Public struct {
	URL    string `toml:"url"` // ends in a slash
	Git    string `toml:"git"`
	Branch string `toml:"branch"`
	KaTeX  string `toml:"katex"` // a folder's address that ends in a slash; "" for the usual one, or "off"
}

// Bot holds the settings of cg bot.
type Bot struct {
	Mode           Mode      `toml:"mode"`
	Since          time.Time `toml:"since"`
	Forget         []string  `toml:"forget"`
	Refresh        bool      `toml:"refresh"`
	ReplyAfter     Duration  `toml:"reply_after"`
	CloseAfter     Duration  `toml:"close_after"`
	Model          string    `toml:"model"`
	Server         string    `toml:"server"`  // "" for claude, or the address of an OpenAI-compatible API, without a final slash
	Context        int       `toml:"context"` // the model's context, in tokens; 0 leaves it to the server
	Claude         string    `toml:"claude"`  // a bare name, or an absolute path
	Prompt         string    `toml:"prompt"`  // "" or an absolute path
	PassEnv        []string  `toml:"pass_env"`
	CallsPerPoll   int       `toml:"calls_per_poll"`
	CallsPerReader int       `toml:"calls_per_reader"` // the most calls for one reader in a day
}

// Mode says how much the bot may do. Each mode includes the ones before it.
type Mode string

// The modes, in order.
const (
	Mirror  Mode = "mirror"
	Shadow  Mode = "shadow"
	Live    Mode = "live"
	Publish Mode = "publish"
)

var modes = []Mode{Mirror, Shadow, Live, Publish}

// AtLeast reports whether m allows all that other does.
func (m Mode) AtLeast(other Mode) bool { return slices.Index(modes, m) >= slices.Index(modes, other) }

// Output returns a path in gh-pages/, the build's output.
func (c *Config) Output(elem ...string) string {
	return filepath.Join(c.Dir, "gh-pages", filepath.Join(elem...))
}

// Local returns a path in local/, the private folder. Call MakeLocal before writing there.
func (c *Config) Local(elem ...string) string {
	return filepath.Join(c.Dir, "local", filepath.Join(elem...))
}

// MakeLocal makes sure that local/ exists, is closed to other users and is ignored by git.
func (c *Config) MakeLocal() error {
	if info, err := os.Stat(c.Local()); err == nil && info.Mode().Perm() != 0o700 {
		if err := os.Chmod(c.Local(), 0o700); err != nil {
			return err
		}
	}
	const ignoreAll = "*\n"
	if data, _ := os.ReadFile(c.Local(".gitignore")); string(data) == ignoreAll {
		return nil
	}
	// It is written in place, since callers hold no lock and all write the same.
	return errors.Join(os.MkdirAll(c.Local(), 0o700), os.WriteFile(c.Local(".gitignore"), []byte(ignoreAll), 0o600))
}

// PagesURL returns where GitHub Pages publishes the repository OWNER/NAME.
func PagesURL(repo string) string {
	owner, name, _ := strings.Cut(repo, "/")
	host := strings.ToLower(owner) + ".github.io"
	if strings.EqualFold(name, host) {
		return "https://" + host + "/"
	}
	return "https://" + host + "/" + name + "/"
}
