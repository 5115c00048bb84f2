package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/bmatcuk/doublestar/v4"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var (
	repoName      = regexp.MustCompile(`^[A-Za-z0-9][\w-]*/[\w.-]*[\w-][\w.-]*$`)
	workspaceName = regexp.MustCompile(`^[\pL\pN_][\pL\pN\pM_.-]*$`)
	branchName    = regexp.MustCompile(`^[^-\s~^:?*\[\\][^\s~^:?*\[\\]*$`)
	userNamed     = regexp.MustCompile(`^(aliases|checks)\.`)
	remoteAddress = regexp.MustCompile(`^[^/]+:`) // a URL, or scp's host:path
)

var loginName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*$`)

// IsLogin reports whether a name has the form of a login on GitHub.
func IsLogin(name string) bool { return loginName.MatchString(name) }

// IsRepo reports whether name is OWNER/NAME.
func IsRepo(name string) bool { return repoName.MatchString(name) }

// checker fills in a Config's defaults and collects its faults.
type checker struct {
	*Config
	faults diag.List
}

func (c *Config) complete(at lines) error {
	c.lines = at
	k := checker{Config: c}
	for name := range at { // The decoder overlooks letter case.
		if lower := strings.ToLower(name); lower != name && !userNamed.MatchString(name) {
			k.fail(name, "unknown setting "+name, "did you mean "+lower+"?")
		}
	}
	k.site()
	k.workspaces()
	k.aliases()
	k.checks()
	k.repositories()
	k.bot()
	k.faults.Sort()
	return k.faults.Err()
}

func (k *checker) fail(setting, message, fix string) {
	k.faults = append(k.faults, diag.Errorf("%s", message).At(k.File, k.Line(setting)).Fixf("%s", fix))
}

func (k *checker) site() {
	s := &k.Site
	if s.Root == "" {
		k.fail("site.root", "site.root is missing", `under [site], name the folder of the pages: root = "../site"`)
	}
	s.Root = k.absolute(s.Root)
	s.URL = k.address("site.url", s.URL)
	s.Git = k.remote("site.git", s.Git)
	k.branch("site.branch", s.Branch)
	k.onDuplicate()
	if strings.Contains(s.Browser, "/") {
		s.Browser = k.absolute(s.Browser)
	}
	s.Path = k.inside("site.path", s.Path)
	if s.Path == "." {
		s.Path = ""
	}
}

func (k *checker) workspaces() {
	if len(k.Workspaces) == 0 {
		k.fail("workspace", "there is no workspace", `add a [[workspace]] table with name = "main" and dir = "."`)
	}
	for i := range k.Workspaces {
		w := &k.Workspaces[i]
		table := fmt.Sprintf("workspace.%d.", i)
		if !workspaceName.MatchString(w.Name) {
			k.fail(table+"name", fmt.Sprintf("%q cannot name a workspace", w.Name), `use letters, digits and "-": it begins every key`)
		}
		w.Dir = k.inside(table+"dir", w.Dir)
		for _, earlier := range k.Workspaces[:i] {
			if strings.EqualFold(earlier.Name, w.Name) {
				k.fail(table+"name", fmt.Sprintf("two workspaces are named %q", w.Name), "rename one")
			} else if earlier.Dir == w.Dir {
				k.fail(table+"dir", fmt.Sprintf("two workspaces have the folder %q", w.Dir), "remove one")
			}
		}
		k.selector(table+"blocks", w.Blocks)
		k.selector(table+"ignore", w.Ignore)
		k.patterns(table+"page_scoped", w.PageScoped)
		k.pagePatterns(table+"exclude", w.Exclude)
		k.pagePatterns(table+"dynamic", w.Dynamic)
		k.render(table, w)
	}
}

func (k *checker) selector(setting, selector string) {
	if _, err := cascadia.ParseGroup(selector); selector != "" && err != nil {
		k.fail(setting, fmt.Sprintf("%q is not a CSS selector: %v", selector, err), `write one such as ".claim-box"`)
	}
}

func (k *checker) patterns(setting string, patterns []string) {
	for _, p := range patterns {
		if !doublestar.ValidatePattern(p) {
			k.fail(setting, fmt.Sprintf("%q is not a pattern", p), `close each "[" and "{", or put a backslash before it`)
		}
	}
}

// pagePatterns spells each pattern as a clean relative path. It may be written with "./", with the
// site's folder or with the site's address before it.
func (k *checker) pagePatterns(setting string, patterns []string) {
	for i, pattern := range patterns {
		pattern = strings.TrimPrefix(strings.TrimSpace(pattern), k.Site.URL)
		inRoot, isInRoot := strings.CutPrefix(k.absolute(pattern), k.Site.Root+"/")
		if isInRoot && (!filepath.IsLocal(pattern) || strings.HasPrefix(pattern, "~/")) {
			pattern = inRoot
		}
		patterns[i] = strings.TrimPrefix(path.Clean(pattern), "/")
	}
	k.patterns(setting, patterns)
}

func (k *checker) aliases() {
	for _, old := range slices.Sorted(maps.Keys(k.Aliases)) {
		key := k.Aliases[old]
		if !strings.Contains(key, "/") {
			k.fail("aliases."+old, fmt.Sprintf("%q is not a key", key), "write the whole key, as `cg site blocks` lists it")
		}
		for hops := len(k.Aliases); hops > 0 && key != old; hops-- {
			key = k.Aliases[key]
		}
		if key == old {
			k.fail("aliases."+old, fmt.Sprintf("the alias %q leads back to itself", old), "keep only the line from the old key to today's")
		}
	}
}

func (k *checker) repositories() {
	c, p := &k.Comments, &k.Public
	if !IsRepo(c.Repo) {
		k.fail("comments.repo", fmt.Sprintf("comments.repo is %q, not OWNER/NAME", c.Repo), `under [comments], write repo = "example/comments"`)
		return
	}
	c.Maintainer = cmp.Or(c.Maintainer, c.Owner())
	for i, login := range c.Authors {
		c.Authors[i] = strings.TrimPrefix(login, "@")
		if !IsLogin(c.Authors[i]) {
			k.fail("comments.authors", fmt.Sprintf("comments.authors has %q, which is not a GitHub login", login), "write the name in the address of that person's profile")
		}
	}
	c.APIURL = k.address("comments.api_url", cmp.Or(c.APIURL, "https://api.github.com/"))
	c.WebURL = k.RepoURL(c.Repo)
	p.URL = k.address("public.url", cmp.Or(p.URL, PagesURL(c.Repo)))
	p.Git = k.remote("public.git", cmp.Or(p.Git, c.WebURL+".git"))
	p.Branch = cmp.Or(p.Branch, "gh-pages")
	k.branch("public.branch", p.Branch)
	if p.KaTeX != "" && p.KaTeX != "off" {
		p.KaTeX = k.address("public.katex", p.KaTeX)
	}
	if sameRemote(p.Git, k.Site.Git) && p.Branch == k.Site.Branch {
		k.fail("public.git", "the public branch is the branch of the site's own pages, to which cg never pushes", "give [public] a repository of its own")
	}
}

func sameRemote(a, b string) bool {
	bare := func(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "/"), ".git") }
	return strings.EqualFold(bare(a), bare(b))
}

// server checks the settings of a local model. Without one, it gives bot.model Claude's default.
func (k *checker) server() {
	const example = `write it as in server = "http://127.0.0.1:11434/v1"`
	b := &k.Bot
	if b.Context < 0 {
		k.fail("bot.context", "bot.context cannot be negative", "write the model's context in tokens, such as 32768")
	}
	if b.Server == "" {
		b.Model = cmp.Or(b.Model, "sonnet")
		return
	}
	b.Server = strings.TrimRight(b.Server, "/")
	switch u, err := url.Parse(b.Server); {
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Host == "":
		k.fail("bot.server", "bot.server is not a web address", example)
	case u.User != nil, u.RawQuery != "", u.Fragment != "":
		k.fail("bot.server", "bot.server cannot hold a password, a query or a fragment", example)
	case u.Path == "":
		b.Server += "/v1"
	}
	if b.Model == "" {
		k.fail("bot.server", "bot.server needs bot.model", `add the model's name on that server, as in model = "qwen3:14b"`)
	}
}

func (k *checker) bot() {
	b := &k.Bot
	if !slices.Contains(modes, b.Mode) {
		k.fail("bot.mode", fmt.Sprintf("there is no mode %q", b.Mode), `write "mirror", "shadow", "live" or "publish"`)
	} else if b.Mode != Mirror && b.Since.IsZero() {
		k.fail("bot.mode", fmt.Sprintf("mode %q needs bot.since, so that the bot leaves older threads alone", b.Mode),
			"add this line under [bot]: since = "+time.Now().UTC().Format(time.RFC3339))
	}
	if b.CloseAfter.Duration == 0 {
		k.fail("bot.close_after", "bot.close_after cannot be zero", `write a time such as "14d"`)
	}
	if b.CallsPerPoll < 1 {
		k.fail("bot.calls_per_poll", "bot.calls_per_poll must be at least 1", `to call no model, write mode = "mirror"`)
	}
	if b.CallsPerReader < 1 {
		k.fail("bot.calls_per_reader", "bot.calls_per_reader must be at least 1", `to call no model, write mode = "mirror"`)
	}
	k.server()
	if strings.Contains(b.Claude, "/") {
		b.Claude = k.absolute(b.Claude)
	}
	if b.Prompt != "" {
		b.Prompt = k.absolute(b.Prompt)
	}
}

// absolute resolves a path against the project folder, or against the home folder after "~/".
func (k *checker) absolute(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(k.Dir, name)
}

func (k *checker) inside(setting, dir string) string {
	dir = path.Clean(strings.ReplaceAll(dir, `\`, "/"))
	if !filepath.IsLocal(dir) {
		k.fail(setting, fmt.Sprintf("the folder %q is outside the site", dir), `write a relative path without ".."`)
	}
	return dir
}

func (k *checker) address(setting, value string) string {
	u, err := url.Parse(value)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || strings.ContainsAny(value, "?#") || strings.HasSuffix(u.Path, ".html") {
		k.fail(setting, fmt.Sprintf("%s is not the address of a folder on the web", setting), `write one such as "https://example.github.io/notes/"`)
		return value
	}
	return strings.TrimSuffix(u.String(), "/") + "/"
}

func (k *checker) remote(setting, value string) string {
	if strings.HasPrefix(value, "-") {
		k.fail(setting, fmt.Sprintf("%q is not a git address", value), "write a URL or a path")
	}
	if value == "" || remoteAddress.MatchString(value) {
		return value
	}
	return k.absolute(value)
}

func (k *checker) branch(setting, name string) {
	if name != "" && (!branchName.MatchString(name) || strings.Contains(name, "..")) {
		k.fail(setting, fmt.Sprintf("%q is not the name of a branch", name), `write one such as "gh-pages"`)
	}
}
