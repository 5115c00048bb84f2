package bot_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

const (
	author    = githubtest.Owner
	thick     = "spherical/def-thick"
	spans     = "site/spherical/spans.html"
	siteURL   = "https://example.github.io/proofs/"
	publicURL = "https://example.github.io/collaborative-generation/" // which the example's pages name
	day       = 24 * time.Hour
)

// A project is the example site with a real git remote, a GitHub and a model.
type project struct {
	*cgtest.Folder
	hub   *githubtest.Server
	model *claudetest.StandIn
}

// example is a project that has been built and deployed, without its settings.
var example cgtest.Template

// newProject returns a project whose site is built and deployed.
func newProject(t testing.TB, mode config.Mode) *project {
	t.Helper()
	p := newEmpty(t, mode)
	example.CopyTo(p.Folder, func() *cgtest.Folder {
		first := configured(t, config.Mirror).withExample()
		first.CG("site", "build")
		first.CG("site", "deploy")
		first.Remove("cg.toml")
		return first.Folder
	})
	return p
}

// newUndeployed returns a project that cg has not touched yet.
func newUndeployed(t testing.TB, mode config.Mode) *project {
	t.Helper()
	return newEmpty(t, mode).withExample()
}

func (p *project) withExample() *project {
	p.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "site")
	p.Git("init", "--quiet", "--bare", "--template=", "public.git")
	return p
}

func newEmpty(t testing.TB, mode config.Mode) *project {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	return configured(t, mode)
}

// configured returns a project that has only its settings.
func configured(t testing.TB, mode config.Mode) *project {
	p := &project{cgtest.NewFolder(t), githubtest.New(t), claudetest.New(t)}
	// In runs this short, collecting garbage would take a quarter of the time.
	p.Env = append(p.Env, "GH_TOKEN="+githubtest.Token, "GOGC=800")
	p.Write("cg.toml", fmt.Sprintf(`
[site]
root = "site"
url = %q

[[workspace]]
name = "spherical"
dir = "spherical"

[comments]
repo = %q
api_url = %q

[public]
url = %q
git = "public.git"

[bot]
mode = %q
since = %s
claude = %q
`, siteURL, githubtest.Repo, p.hub.URL, publicURL, mode, githubtest.Start.Format(time.RFC3339), p.model.Path))
	return p
}

func (p *project) deployed() *project {
	p.T.Helper()
	p.CG("site", "deploy")
	return p
}

// set adds a line under [bot].
func (p *project) set(line string) { p.Write("cg.toml", p.Read("cg.toml")+line+"\n") }

func (p *project) ask(login, question string) int {
	return p.hub.Open(login, "["+thick+"] A question", question)
}

// poll lets time pass, and polls.
func (p *project) poll(after time.Duration) cgtest.Result {
	p.T.Helper()
	p.hub.Advance(after)
	p.Remove("local/rate-limit.json") // The laptop's clock has not moved, so cg would really wait between writes.
	return p.CG("bot", "poll")
}

// said returns cg's comments in a thread, and fails unless there are that many.
func (p *project) said(number, want int) (bodies []string) {
	p.T.Helper()
	for _, c := range p.hub.Issue(number).Comments {
		if c.Author == author && strings.Contains(c.Body, "<!-- cg:") {
			bodies = append(bodies, c.Body)
		}
	}
	if len(bodies) != want {
		p.T.Fatalf("cg has %d comments in #%d, want %d: %q", len(bodies), number, want, bodies)
	}
	return bodies
}

func (p *project) wantCalls(want int) []claudetest.Call {
	p.T.Helper()
	calls := p.model.Calls()
	if len(calls) != want {
		p.T.Fatalf("the model was called %d times, want %d", len(calls), want)
	}
	return calls
}

func (p *project) wantClosed(number int, want bool) {
	p.T.Helper()
	if p.hub.Issue(number).Closed != want {
		p.T.Fatalf("#%d: closed is %t", number, !want)
	}
}

func (p *project) wantLabels(number int, want ...string) {
	p.T.Helper()
	if got := p.hub.Issue(number).Labels; !slices.Equal(got, want) {
		p.T.Errorf("#%d has the labels %q, want %q", number, got, want)
	}
}

func (p *project) writes() []githubtest.Request {
	return slices.DeleteFunc(p.hub.Requests(), func(r githubtest.Request) bool { return !r.Writes() })
}

func (p *project) head() string { return p.Git("-C", "public.git", "rev-parse", "gh-pages") }

type note struct{ Kind, By, Text, Stale string }

// wantNotes checks the notes under a block, on the public branch.
func (p *project) wantNotes(key string, want ...note) {
	p.T.Helper()
	var all map[string][]note
	cgtest.Must(p.T, json.Unmarshal([]byte(p.Git("-C", "public.git", "show", "gh-pages:notes.json")), &all))
	if !slices.Equal(all[key], want) {
		p.T.Errorf("the notes under %s are %+v, want %+v", key, all[key], want)
	}
}

func (p *project) settings() *config.Config {
	p.T.Helper()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(p.T, err)
	return cfg
}

func (p *project) overview() *bot.Overview {
	p.T.Helper()
	o, err := bot.Inspect(p.settings())
	cgtest.Must(p.T, err)
	return o
}

func (p *project) state(number int) bot.ThreadState {
	p.T.Helper()
	all := p.overview().Threads
	return all[slices.IndexFunc(all, func(s bot.ThreadState) bool { return s.Number == number })]
}

func (p *project) wantWait(number int, want bot.Wait) {
	p.T.Helper()
	if got := p.state(number).Waits; got != want {
		p.T.Errorf("#%d waits for %q, want %q", number, got, want)
	}
}

func (p *project) wantToSettle(number int, want bool) {
	p.T.Helper()
	if got := p.state(number).ToSettle; got != want {
		p.T.Errorf("#%d: to settle is %t", number, got)
	}
}

// editor sets $EDITOR to a script, in which "$1" is the file.
func (p *project) editor(script string) {
	p.Write("my editor", "#!/bin/sh\n"+script+"\n")
	p.Env = append(p.Env, "EDITOR="+p.Path("my editor"))
}

// recordNotifications has each notification added to the file "notified".
func (p *project) recordNotifications() {
	bin := cgtest.Folder{T: p.T, Dir: strings.TrimPrefix(p.Env[1], "PATH=")}
	for _, program := range []string{"notify-send", "osascript"} {
		bin.Write(program, "#!/bin/sh\necho \"$@\" >>'"+p.Path("notified")+"'\n")
	}
	p.Write("notified", "")
}

// withPage writes a page, and deploys the site.
func (p *project) withPage(name, body string) *project {
	p.T.Helper()
	p.Write(name, cgtest.Page(body))
	return p.deployed()
}
