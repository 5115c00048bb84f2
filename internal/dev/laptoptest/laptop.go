// Package laptoptest is a maintainer's machine for tests, with all that lies around it on
// loopback or on disk: GitHub, its Pages, the model and the scheduler. It is not part of cg.
package laptoptest

import (
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// NotesRepo is the public repository of the layout with two.
const NotesRepo = "example/notes"

// schedulerStandIn is launchctl and systemctl. Each job that runs is a line of $HOME/running.
const schedulerStandIn = `#!/bin/sh
[ "$1" = --user ] && shift
case "$1 $2" in
bootstrap*|"enable --now") echo "$3" >>"$HOME/running" ;;
bootout*|disable*) rm "$HOME/running" ;;
print*|is-active*) [ -e "$HOME/running" ] ;;
esac
`

// A Laptop is an empty project folder in a home folder. To git, both repositories on github.com
// are the folder Remote, and it may use no other transport.
type Laptop struct {
	*cgtest.Folder
	Home, Remote *cgtest.Folder
	Hub          *githubtest.Server
	Model        *claudetest.StandIn
	Public       *httptest.Server // serves the remote's branch, as GitHub Pages would
	Misses       atomic.Int32     // how many more requests Public answers with 404, as a cache may after a first build
}

// New returns a Laptop that lives as long as the test.
func New(t testing.TB) *Laptop {
	home := cgtest.NewFolder(t)
	l := &Laptop{Home: home, Hub: githubtest.New(t), Model: claudetest.New(t)}
	for _, name := range []string{"launchctl", "systemctl"} {
		home.Write("programs/"+name, schedulerStandIn)
	}
	home.Write("programs/gh", "#!/bin/sh\necho "+githubtest.Token+"\n")
	home.Write(".gitconfig", cgtest.GitSettings+fmt.Sprintf("[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n"+
		"[url %q]\ninsteadOf = https://github.com/%s.git\ninsteadOf = https://github.com/%s.git\n", home.Path("remote.git"), githubtest.Repo, NotesRepo))
	home.Env = append(home.Env, "HOME="+home.Dir, home.Env[1]+":"+home.Path("programs"))
	l.Folder = home.In("project")
	l.Remote = home.In("remote.git")
	l.Remote.Git("init", "--quiet", "--bare")

	l.Public = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the public URL was sent a credential")
		}
		data, err := l.git("show", "gh-pages:"+strings.TrimPrefix(r.URL.Path, "/"))
		if err != nil || l.Misses.Add(-1) >= 0 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
		_, _ = w.Write(data)
	}))
	t.Cleanup(l.Public.Close)
	return l
}

// WithExample returns a Laptop that has the example's pages and the layout with two repositories. Nothing has been run yet.
func WithExample(t testing.TB) *Laptop {
	l := New(t)
	l.Home.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "site")
	l.Configure(githubtest.Setup{PublicRepo: NotesRepo, PagesBranch: "gh-pages"})
	l.Write("cg.toml", fmt.Sprintf(`[site]
root = "../site"
url = "https://example.org/proofs/"
[[workspace]]
name = "spherical"
dir = "spherical"
[[workspace]]
name = "iwahori"
dir = "iwahori"
[aliases]
[comments]
repo = %q
api_url = %q
[public]
url = %q
git = "https://github.com/%s.git"
[bot]
mode = "mirror"
since = 2026-01-01T00:00:00Z
claude = %q
`, githubtest.Repo, l.Hub.URL, l.Public.URL, NotesRepo, l.Model.Path))
	return l
}

// Deploy builds the site and deploys it.
func (l *Laptop) Deploy() {
	l.T.Helper()
	l.CG("site", "build")
	l.CG("site", "deploy")
}

// Configure sets GitHub up, with its Pages at Public.
func (l *Laptop) Configure(setup githubtest.Setup) {
	setup.PagesURL = l.Public.URL + "/"
	setup.Head = func() string {
		commit, _ := l.git("rev-parse", "--quiet", "--verify", "gh-pages")
		return strings.TrimSpace(string(commit))
	}
	l.Hub.Configure(setup)
}

func (l *Laptop) git(args ...string) ([]byte, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = l.Remote.Dir
	cmd.Env = l.Remote.Env
	return cmd.Output()
}
