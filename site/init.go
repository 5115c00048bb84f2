package site

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// InitOptions is what only the user can know.
type InitOptions struct {
	File       string // the cg.toml to write
	Root       string
	Repo       string // "" names this and PublicRepo after SiteURL
	PublicRepo string // "" is Repo
	APIURL     string // "" is github.com's
	SiteURL    string
	Workspaces []string // each NAME=DIR; none is one workspace for the whole site
}

// A Setup is what Init found and chose.
type Setup struct {
	Counts
	Choices  []string
	Warnings diag.List
	Recipes  []Recipe // for the generators that wrote the pages
}

// Init looks at the pages and writes settings with which they build. It overwrites nothing.
func Init(ctx context.Context, opts InitOptions) (*Setup, error) {
	file, err := filepath.Abs(opts.File)
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(file); err == nil {
		return nil, settingsExist(file)
	}
	draft, choices, err := draftSettings(ctx, file, opts)
	if err != nil {
		return nil, err
	}
	cfg, err := checkDraft(file, draft)
	if err != nil {
		return nil, err
	}
	pages, surveyed, err := source.Survey(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := pages.Faults.Err(); err != nil {
		return nil, err
	}
	if len(pages.Pages()) == 0 {
		return nil, diag.From(pages.Sound())[0].Fixf("%s", nameTheSite(cfg.Site.Root))
	}
	draft.Workspaces = cfg.Workspaces
	setup := &Setup{Counts: count(pages, nil), Choices: append(choices, surveyed...), Warnings: setupWarnings(cfg, pages), Recipes: recipes(cfg, pages)}
	return setup, createSettings(file, settingsText(draft))
}

func settingsExist(file string) error {
	return diag.Errorf("the file exists, and cg init never overwrites it").At(file, 0).Fixf("edit it, or run cg init in another folder")
}

// checkDraft blames the flags for a fault, since the file that has their lines is not written.
func checkDraft(file string, draft *config.Config) (*config.Config, error) {
	cfg, err := config.Parse(file, settingsText(draft))
	if err == nil {
		return cfg, nil
	}
	var list diag.List
	for _, d := range diag.From(err) {
		list = append(list, d.At("", 0).Fixf("correct the flag that gives it"))
	}
	return nil, diag.Usage(list)
}

func setupWarnings(cfg *config.Config, pages *Pages) diag.List {
	warnings := pages.Summary()
	if err := pages.Sound(); err != nil {
		d := diag.From(err)[0]
		warnings = diag.List{diag.Warnf("%s", d.Message).Fixf("%s", d.Fix)}
	}
	warnings = append(warnings, folderWarnings(cfg, pages)...)
	if rel, err := filepath.Rel(cfg.Site.Root, cfg.Dir); err == nil && filepath.IsLocal(rel) {
		warnings = append(warnings, diag.Warnf("the project folder is inside the site, so its private local/ could be published with the pages").
			Fixf("move cg.toml to a folder of its own, and correct site.root"))
	}
	return warnings
}

func createSettings(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return settingsExist(file)
	} else if err != nil {
		return err
	}
	_, err = out.Write(text)
	return errors.Join(err, out.Close())
}

// draftSettings returns the settings as the file will spell them, before any page is read.
func draftSettings(ctx context.Context, file string, opts InitOptions) (draft *config.Config, choices []string, err error) {
	root, err := siteFolder(opts.Root)
	if err != nil {
		return nil, nil, err
	}
	opts.SiteURL = strings.TrimSuffix(opts.SiteURL, "/index.html") // as a browser's address bar has it
	layout, err := opts.nameRepositories()
	if err != nil {
		return nil, nil, err
	}
	choices = []string{layout}
	draft = &config.Config{Site: config.Site{Root: root, URL: opts.SiteURL}, Comments: config.Comments{Repo: opts.Repo, APIURL: opts.APIURL}}
	if rel, err := filepath.Rel(source.RealPath(filepath.Dir(file)), source.RealPath(root)); err == nil {
		draft.Site.Root = rel
	}
	if opts.PublicRepo != "" {
		if !config.IsRepo(opts.PublicRepo) {
			return nil, nil, diag.Usage(fmt.Errorf("--public-repo is %q, not OWNER/NAME", opts.PublicRepo))
		}
		draft.Public = config.Public{URL: config.PagesURL(opts.PublicRepo), Git: config.WebRoot(opts.APIURL) + opts.PublicRepo + ".git"}
	}
	for _, flag := range opts.Workspaces {
		w, err := parseWorkspace(root, flag)
		if err != nil {
			return nil, nil, err
		}
		draft.Workspaces = append(draft.Workspaces, w)
	}
	if draft.Workspaces == nil {
		draft.Workspaces = []config.Workspace{{Name: workspaceName(opts.SiteURL, root), Dir: "."}}
		choices = append(choices, fmt.Sprintf("the site is one workspace, so every key starts with %s/", draft.Workspaces[0].Name))
	}
	if findRemote(ctx, root, &draft.Site) {
		choices = append(choices, fmt.Sprintf("the published pages are taken from the branch %s of %s", draft.Site.Branch, draft.Site.Git))
	}
	return draft, choices, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// outputFolders are named for their use, and say nothing of a site.
var outputFolders = strings.Fields("docs doc site public public-html build dist out output html htdocs www web gh-pages pages static en latest stable dev")

// workspaceName takes the first telling name from the end of the site's address, its folder and its host.
// The name is short, since a label has room for 50 characters.
func workspaceName(siteURL, root string) string {
	var names []string
	u, err := url.Parse(siteURL)
	if err != nil {
		u = new(url.URL)
	}
	for _, name := range slices.Backward(strings.Split(u.Path, "/")) {
		names = append(names, name)
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(u.Hostname(), "www."), ".")
	if net.ParseIP(u.Hostname()) != nil {
		host = ""
	}
	for _, name := range append(names, filepath.Base(root), host) {
		const longest = 16
		generated := strings.HasPrefix(name, "_") // as are _site, _book and _build
		name = strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "-"), "-")
		if name != "" && !generated && !slices.Contains(outputFolders, name) {
			return strings.Trim(name[:min(len(name), longest)], "-")
		}
	}
	return "main"
}

// findRemote fills in where the pages can be fetched, if they are tracked and there is a remote.
func findRemote(ctx context.Context, root string, site *config.Site) bool {
	ask := func(args ...string) string {
		out, err := git.Repo{Dir: root}.Run(ctx, args...)
		if err != nil {
			return ""
		}
		return out
	}
	branch := ask("symbolic-ref", "--quiet", "--short", "HEAD")
	remotes := strings.Fields(ask("remote"))
	pages := slices.DeleteFunc(strings.Split(ask("ls-files", "-z"), "\x00"), func(name string) bool { return !source.IsPageName(name) })
	if branch == "" || len(remotes) == 0 || len(pages) == 0 {
		return false
	}
	remote := ask("config", "branch."+branch+".remote")
	if !slices.Contains(remotes, remote) {
		remote = remotes[max(0, slices.Index(remotes, "origin"))]
	}
	site.Git = git.Redact(ask("config", "remote."+remote+".url"))
	if !strings.Contains(site.Git, ":") && !filepath.IsAbs(site.Git) {
		site.Git = filepath.Join(ask("rev-parse", "--show-toplevel"), site.Git)
	}
	site.Branch = cmp.Or(strings.TrimPrefix(ask("config", "branch."+branch+".merge"), "refs/heads/"), branch)
	// What is checked out may be work in progress, and the same pages published from a usual branch.
	tracking := "refs/remotes/" + remote + "/"
	usual := []string{"gh-pages", strings.TrimPrefix(ask("symbolic-ref", "--quiet", tracking+"HEAD"), tracking), "main", "master"}
	hasPages := func(name string) bool {
		entries, _ := git.Repo{Dir: root}.Tree(ctx, tracking+name) // none, if the remote has no such branch
		return slices.ContainsFunc(entries, func(e git.Entry) bool {
			_, found := slices.BinarySearch(pages, e.Path)
			return found
		})
	}
	if !slices.Contains(usual, site.Branch) {
		if i := slices.IndexFunc(usual, hasPages); i >= 0 {
			site.Branch = usual[i]
		}
	}
	site.Path = strings.TrimSuffix(ask("rev-parse", "--show-prefix"), "/")
	return true
}

//go:embed init.toml.tmpl
var settingsTemplate string

func settingsText(draft *config.Config) []byte {
	quote := func(s string) string { // a JSON string is a TOML string too
		data, _ := json.Marshal(s)
		return string(data)
	}
	value := func(v any) string {
		if on, ok := v.(bool); ok {
			return strconv.FormatBool(on)
		}
		if list, ok := v.([]string); ok {
			var items []string
			for _, item := range list {
				items = append(items, quote(item))
			}
			return "[" + strings.Join(items, ", ") + "]"
		}
		return quote(fmt.Sprint(v))
	}
	var out bytes.Buffer
	if err := template.Must(template.New("").Funcs(template.FuncMap{"toml": value}).Parse(settingsTemplate)).Execute(&out, draft); err != nil {
		panic(err) // the template and the types are both ours
	}
	return out.Bytes()
}
