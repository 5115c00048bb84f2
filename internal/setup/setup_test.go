package setup_test

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
)

const (
	siteURL   = "https://example.github.io/proofs/"
	notesRepo = laptoptest.NotesRepo
)

type laptop struct{ *laptoptest.Laptop }

// nothing is an account with no repository, on the free plan.
var nothing = githubtest.Setup{Absent: true, Unwatched: true, FreePlan: true}

// newLaptop has a site, and has run `cg init` for two repositories unless given other flags.
func newLaptop(t *testing.T, github githubtest.Setup, flags ...string) laptop {
	t.Parallel()
	l := laptop{laptoptest.New(t)}
	l.Configure(github)
	l.Home.Write("site/spans.html", cgtest.Page(`<div class="definition" id="def-thick"><b>Definition.</b> A set of unit vectors is thick if it spans.</div>`))
	for _, program := range []string{"notify-send", "osascript"} {
		l.Home.Write("programs/"+program, "#!/bin/sh\necho \"$@\" >>\"$HOME/notified\"\n")
	}
	if flags == nil {
		flags = []string{"--repo", githubtest.Repo, "--public-repo", notesRepo}
	}
	l.CG(append([]string{"init", "../site", "--site-url", siteURL, "--api-url", l.Hub.URL}, flags...)...)
	return l
}

func (l laptop) writes() []githubtest.Request {
	return slices.DeleteFunc(l.Hub.Requests(), func(r githubtest.Request) bool { return !r.Writes() })
}

// wantDone checks that the doctor finds no error, and that another run has nothing to do.
func (l laptop) wantDone() {
	l.T.Helper()
	l.Hub.Requests()
	head, settings := l.Remote.Git("rev-parse", "gh-pages"), l.Read("cg.toml")
	cgtest.Contains(l.T, l.CG("setup").Stdout, "Nothing is missing", "serves cg's script", "is installed and started")
	if writes := l.writes(); len(writes) > 0 || l.Remote.Git("rev-parse", "gh-pages") != head || l.Read("cg.toml") != settings {
		l.T.Errorf("another run changed something: %v", writes)
	}
}

func TestFromNothingToAMirroredComment(t *testing.T) {
	cgtest.NodeModule(t, "OpenAPI", githubtest.Description) // so that the traffic is checked
	l := newLaptop(t, nothing)
	pages := l.Home.In("site").Files()
	out := l.CG("setup", "--yes").Stdout
	cgtest.Contains(t, out, "create the private repository example/comments", "cg site build", "Watch, then All Activity", "no notification")
	cgtest.Contains(t, l.Home.Read("notified"), "notifications work")
	for repo, want := range map[string]bool{githubtest.Repo: true, notesRepo: false} {
		if exists, private := l.Hub.Repository(repo); !exists || private != want {
			t.Errorf("%s: exists %t, private %t", repo, exists, private)
		}
	}
	cgtest.Contains(t, l.Hub.File(githubtest.Repo+"/README.md"), siteURL, "choose **comment**")
	if !l.Hub.ActionsOff(githubtest.Repo) || l.Hub.ActionsOff(notesRepo) {
		t.Error("want Actions off for the comments alone")
	}
	if l.Home.Read("site/spans.html") != pages["spans.html"] {
		t.Error("a page was changed")
	}
	l.CG("site", "build")
	l.wantDone()
	cgtest.Lacks(t, l.CG("setup").Stdout, "cg site build")

	tab := browsertest.Start(t).Tab(t)
	tab.Mount(siteURL, l.Home.Path("site"))
	l.Home.Git("clone", "--quiet", "--branch=gh-pages", "remote.git", "served")
	tab.Mount(l.Public.URL+"/", l.Home.Path("served"))
	tab.Open(siteURL + "spans.html")
	const link = `document.querySelector('.cg-chip a[href*="/example/comments/issues/new"][href*="def-thick"]')`
	tab.Wait(link)
	form, err := url.Parse(browsertest.Eval[string](tab, link+".href"))
	cgtest.Must(t, err)
	l.Hub.Open("ann", form.Query().Get("title"), "Why unit vectors?"+form.Query().Get("body"))
	l.CG("bot", "poll")
	cgtest.Contains(t, l.Read("local/threads/1.md"), "block: proofs/def-thick", "Why unit vectors?")
}

func TestNothingIsDoneUnasked(t *testing.T) {
	l := newLaptop(t, nothing)
	cgtest.Contains(t, l.CG("setup", "--dry-run").Stdout, "create the public repository example/notes", "turn on GitHub Pages", "install the job")
	cgtest.Contains(t, l.Exits(1, "setup").Stderr, "--yes")
	if writes := l.writes(); len(writes) > 0 || l.Remote.Git("branch") != "" || l.Home.Files()["running"] != "" {
		t.Errorf("something was done: %v", writes)
	}
}

func TestATokenThatMayWatchDoesSo(t *testing.T) {
	github := nothing
	github.Scopes = "notifications, repo"
	l := newLaptop(t, github)
	out := l.CG("setup", "--yes").Stdout
	cgtest.Contains(t, out, "GitHub tells you of every comment")
	cgtest.Lacks(t, out, "All Activity")
}

// killAtRequest kills cg at the nth request of a kind, which still takes effect.
func killAtRequest(n int32, method, path string) func(laptop, func()) {
	return func(l laptop, kill func()) {
		var seen atomic.Int32
		l.Hub.Intercept(func(r githubtest.Request) *githubtest.Fault {
			if r.Method == method && strings.HasSuffix(r.Path, path) && seen.Add(1) == n {
				kill()
			}
			return nil
		})
	}
}

// killInScript has scripts kill cg, and fail, the first time that one runs with arguments that match.
func killInScript(arguments string, paths ...string) func(laptop, func()) {
	return func(l laptop, _ func()) {
		trap := `#!/bin/sh
[ -e "$HOME/killed" ] || case "$*" in ` + arguments + `)
	touch "$HOME/killed"
	until [ -s "$HOME/pid" ]; do sleep 0.1; done
	kill -9 "$(cat "$HOME/pid")"
	exit 1
esac
`
		for _, path := range paths {
			l.Home.Write(path, trap+l.Home.Files()[path])
		}
	}
}

func TestASecondRunFinishesOneThatWasKilled(t *testing.T) {
	for name, arm := range map[string]func(l laptop, kill func()){
		"the private repository": killAtRequest(1, "POST", "/repos"),
		"the public repository":  killAtRequest(2, "POST", "/repos"),
		"turning off Actions":    killAtRequest(1, "PUT", "/actions/permissions"),
		"before the push lands":  killInScript("*", "remote.git/hooks/pre-receive"),
		"after it has":           killInScript("*", "remote.git/hooks/post-receive"),
		"turning on Pages":       killAtRequest(1, "POST", "/pages"),
		"changing the address":   killAtRequest(2, "GET", "/pages"),
		"the wait":               killAtRequest(1, "GET", "/builds/latest"),
		"watching":               killAtRequest(1, "PUT", "/subscription"),
		"the notification":       killInScript("*", "programs/notify-send", "programs/osascript"),
		"starting the job":       killInScript("bootstrap*|*--now*", "programs/launchctl", "programs/systemctl"),
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaptop(t, githubtest.Setup{Absent: true, Unwatched: true, FreePlan: true, Scopes: "notifications, repo"})
			cmd, started := l.Command("setup", "--yes"), make(chan struct{})
			arm(l, func() {
				<-started
				_ = cmd.Process.Kill()
			})
			cgtest.Must(t, cmd.Start())
			l.Home.Write("pid", strconv.Itoa(cmd.Process.Pid))
			close(started)
			_ = cmd.Wait()
			if cmd.ProcessState.Exited() {
				t.Fatal("it was not killed")
			}
			cgtest.Contains(t, l.CG("setup", "--yes").Stdout, "Run `cg site build`", "GitHub tells you of every comment")
			l.wantDone()
		})
	}
}

func TestSetUpWaitsUntilTheScriptIsServed(t *testing.T) {
	l := newLaptop(t, nothing)
	l.Misses.Store(3)
	cgtest.Contains(t, l.CG("setup", "--yes").Stdout, "serves cg's script")
}

func TestThePlanNamesRepositoriesThatExist(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo})
	cgtest.Contains(t, l.CG("setup", "--yes").Stdout, "private repository example/comments exists already", "public repository example/notes exists already")
}

func TestAPlanWithoutPagesLeadsToASecondRepository(t *testing.T) {
	l := newLaptop(t, nothing, "--repo", githubtest.Repo)
	cgtest.Contains(t, l.Exits(1, "setup", "--yes").Stderr, "paid plan", "cg setup --public-repo")
	l.CG("setup", "--yes", "--public-repo", notesRepo)
	l.wantDone()
	cgtest.Contains(t, l.Read("cg.toml"), "# The settings of cg.", notesRepo+".git")
}

func TestOneRepositoryIsEnoughOnAPaidPlan(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{Absent: true}, "--repo", githubtest.Repo)
	cgtest.Contains(t, l.CG("setup", "--yes").Stdout, "every reader can push")
	if l.Hub.ActionsOff(githubtest.Repo) {
		t.Error("Actions are off, and Pages needs them")
	}
	l.wantDone()
}

func TestAnOrganization(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{Absent: true, Organization: true, Admins: []string{"ada"}})
	l.Env = append(l.Env, "GH_TOKEN=token-of-ada")
	l.CG("setup", "--yes")
	cgtest.Contains(t, l.Read("cg.toml"), `maintainer = "ada"`)
	l.wantDone()
}

func TestAnOrganizationThatRefuses(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{Absent: true, Organization: true, Admins: []string{"ada"}})
	l.Env = append(l.Env, "GH_TOKEN=token-of-ada")
	l.Hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: "/orgs/example/repos", Status: http.StatusForbidden})
	cgtest.Contains(t, l.Exits(1, "setup", "--yes").Stderr, "have an owner of example create it")
	l.CG("setup", "--yes")
	l.wantDone()
}

func TestABuildThatFailsIsAskedForAgain(t *testing.T) {
	github := nothing
	github.FailsBuilds = 2
	l := newLaptop(t, github)
	cgtest.Contains(t, l.Exits(1, "setup", "--yes").Stderr, "Page build failed", "/actions")
	l.CG("setup", "--yes")
	l.wantDone()
}

func TestABuildThatHangsIsAskedForAgain(t *testing.T) {
	github := nothing
	github.HangsBuilds = 1
	l := newLaptop(t, github)
	l.Hub.Intercept(func(r githubtest.Request) *githubtest.Fault {
		if strings.HasSuffix(r.Path, "/builds/latest") {
			l.Hub.Advance(6 * time.Minute)
		}
		return nil
	})
	cgtest.Contains(t, l.CG("setup", "--yes").Stdout, "serves cg's script")
}

func TestARepositoryInOtherUseGetsNoReadmeAndKeepsItsActions(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo, Files: map[string]string{githubtest.Repo + "/.github/workflows/test.yml": "on: push"}})
	l.CG("setup", "--yes")
	if l.Hub.ActionsOff(githubtest.Repo) || l.Hub.File(githubtest.Repo+"/README.md") != "" {
		t.Error("it was changed")
	}
}

func TestWhatStopsASetUp(t *testing.T) {
	siteIsPublic := func(l laptop) {
		l.Home.In("site").Git("init", "--quiet")
		l.Home.In("site").Git("remote", "add", "origin", "git@github.com:"+notesRepo+".git")
	}
	foreignBranch := func(l laptop) {
		other := l.Home.In("other")
		other.Git("init", "--quiet")
		other.Git("commit", "--quiet", "--allow-empty", "--message=Another site")
		other.Git("push", "--quiet", l.Remote.Dir, "HEAD:gh-pages")
	}
	edited := func(old, text string) func(laptop) {
		return func(l laptop) { l.Write("cg.toml", strings.ReplaceAll(l.Read("cg.toml"), old, text)) }
	}
	refusing := func(path string, status int) func(laptop) {
		return func(l laptop) { l.Hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: path, Status: status}) }
	}
	for name, c := range map[string]struct {
		github   githubtest.Setup
		spoil    func(laptop)
		want     string
		attempts bool // it gets as far as a write
	}{
		"public threads":     {github: githubtest.Setup{Public: true}, want: "make it private"},
		"another site":       {github: githubtest.Setup{PublicRepo: notesRepo, PagesBranch: "main"}, want: "are taken"},
		"the site's own":     {github: nothing, spoil: siteIsPublic, want: "never commits"},
		"the site's address": {github: nothing, spoil: edited(siteURL, "https://example.github.io/notes/proofs/"), want: "never commits"},
		"a taken branch":     {github: githubtest.Setup{PublicRepo: notesRepo}, spoil: foreignBranch, want: "files that cg did not write"},
		"a workflow's Pages": {github: githubtest.Setup{PublicRepo: notesRepo, PagesBranch: "gh-pages", PagesByWorkflow: true}, want: "what a workflow builds"},
		"a stranger's name":  {github: githubtest.Setup{PublicRepo: "stranger/notes"}, spoil: edited(notesRepo, "stranger/notes"), want: "may not write to"},
		"no scope":           {github: githubtest.Setup{Absent: true, Scopes: "gist"}, want: "gh auth refresh -h github.com -s repo"},
		"another's account":  {github: nothing, spoil: func(l laptop) { l.Env = append(l.Env, "GH_TOKEN=token-of-ada") }, want: "gh auth switch"},
		"an unseen name":     {github: nothing, spoil: refusing("/user/repos", 422), want: "comments.repo", attempts: true},
		"a narrow token":     {github: nothing, spoil: refusing("/user/repos", 403), want: "Administration", attempts: true},
		"no right for Pages": {github: nothing, spoil: refusing("/pages", 403), want: "settings/pages", attempts: true},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaptop(t, c.github)
			if c.spoil != nil {
				c.spoil(l)
			}
			cgtest.Contains(t, l.Exits(1, "setup", "--yes").Stderr, c.want)
			if c.attempts {
				l.CG("setup", "--yes")
			} else if writes := l.writes(); len(writes) > 0 {
				t.Errorf("it wrote %v", writes)
			}
		})
	}
}

func TestInitNamesTwoRepositoriesAfterTheSite(t *testing.T) {
	l := newLaptop(t, nothing, "--workspace", "w=.")
	cgtest.Contains(t, l.CG("setup", "--dry-run").Stdout, "private repository example/proofs-comments", "public repository example/proofs-notes")
	l.Remove("cg.toml")
	cgtest.Contains(t, l.Exits(2, "init", "../site", "--site-url", "https://example.org/").Stderr, "--repo", "--public-repo")
	cgtest.Contains(t, l.CG("init", "../site", "--site-url", "https://Example.github.io").Stdout, "example/site-comments", "example/site-notes")
}
