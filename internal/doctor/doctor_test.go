package doctor_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
)

type laptop struct{ *laptoptest.Laptop }

func soundLaptop(t *testing.T) *laptop {
	l := &laptop{laptoptest.WithExample(t)}
	l.Edit("cg.toml", `"mirror"`, `"live"`)
	l.Deploy()
	l.CG("bot", "install")
	return l
}

// findings runs the doctor, and returns all that it found as text, by check.
func (l *laptop) findings(status int) map[string]string {
	l.T.Helper()
	found := map[string]string{}
	for _, c := range cgtest.Decoded[doctor.Checkup](l.T, l.Exits(status, "doctor", "--json").Stdout).Checks {
		for _, d := range c.Findings {
			if d.Fix == "" {
				l.T.Errorf("%s: %q has no fix", c.Name, d.Message)
			}
			found[c.Name] += fmt.Sprintf("%s: %v\n", c.Result, d)
		}
	}
	return found
}

func TestDoctorPassesASoundSetUpAndChangesNothing(t *testing.T) {
	t.Parallel()
	l := soundLaptop(t)
	l.Hub.Label(l.Hub.Open("alice", "[spherical/def-thick] Why?", ""), "spherical/def-thick")
	for _, label := range []string{"question", "needs-maintainer", "area/docs", "definitions"} {
		l.Hub.Label(1, label)
	}
	cgtest.Contains(t, l.CG("doctor").Stdout, "the job will test the login")
	l.CG("bot", "poll")
	l.CG("bot", "poll")
	if calls := l.Model.Calls(); len(calls) != 1 || len(l.Model.Starts()) != 2 {
		t.Fatalf("want one look at the version and one call by the job, got %v", l.Model.Starts())
	}
	l.Hub.Requests()
	commit, output := l.Remote.Git("rev-parse", "gh-pages"), l.In("gh-pages").Files()
	out := l.CG("doctor").Stdout
	cgtest.Lacks(t, out, "warning", "error", githubtest.Token)
	if ok := regexp.MustCompile(`(?m)^ok `).FindAllString(out, -1); len(ok) != strings.Count(out, "\n")-1 {
		t.Errorf("want every check to pass but that of a prototype:\n%s", out)
	}
	if slices.ContainsFunc(l.Hub.Requests(), githubtest.Request.Writes) || len(l.Model.Calls()) > 1 ||
		l.Remote.Git("rev-parse", "gh-pages") != commit || fmt.Sprint(l.In("gh-pages").Files()) != fmt.Sprint(output) {
		t.Error("the doctor wrote something, or called the model")
	}
}

func TestDoctorFindsEachFault(t *testing.T) {
	t.Parallel()
	setup := func(change func(*githubtest.Setup)) func(*laptop) {
		return func(l *laptop) {
			s := githubtest.Setup{PublicRepo: laptoptest.NotesRepo, PagesBranch: "gh-pages"}
			change(&s)
			l.Configure(s)
		}
	}
	oneRepository := func(s githubtest.Setup) func(*laptop) {
		return func(l *laptop) {
			l.Edit("cg.toml", laptoptest.NotesRepo, githubtest.Repo)
			l.Configure(s)
		}
	}
	serve := func(handler http.HandlerFunc) func(*laptop) {
		return func(l *laptop) {
			server := httptest.NewServer(handler)
			l.T.Cleanup(server.Close)
			l.Edit("cg.toml", l.Public.URL, server.URL)
		}
	}
	claude := func(version string) func(*laptop) {
		return func(l *laptop) {
			l.Model.SetVersion(claudetest.Answer{Stdout: version})
		}
	}
	local := func(model string, pages map[string]string) func(*laptop) {
		return func(l *laptop) {
			server := modeltest.New(l.T)
			for pattern, text := range pages {
				server.Serve(pattern, text)
			}
			l.Edit("cg.toml", "[bot]", fmt.Sprintf("[bot]\nserver = %q\nmodel = %q", server.Address, model))
			if model == "down" {
				server.Close()
			}
		}
	}
	ollama := func(shown, loaded string) func(*laptop) {
		return local("tiny", map[string]string{"/api/show": `{"capabilities":[]` + shown + `}`, "/api/ps": `{"models":[` + loaded + `]}`})
	}
	token := func(value string) func(*laptop) {
		return func(l *laptop) { l.Env = append(l.Env, "GH_TOKEN="+value) }
	}
	for _, c := range []struct {
		name   string
		spoil  func(*laptop)
		status int
		check  string
		want   string // a regular expression
	}{
		{"no token", func(l *laptop) { l.Home.Write("programs/gh", "#!/bin/sh\nexit 1\n") }, 1, "login", "gh auth login"},
		{"a wrong token", token("wrong"), 1, "login", "does not accept the token"},
		{"a reader's token", token("token-of-alice"), 1, "login", "alice's.*gh auth switch"},
		{"GitHub is down", func(l *laptop) {
			l.Hub.Intercept(func(githubtest.Request) *githubtest.Fault { return &githubtest.Fault{} })
		}, 75, "login", "^unknown: cannot reach"},
		{"no such repository", func(l *laptop) { l.Edit("cg.toml", githubtest.Repo, "example/other") }, 1, "repository", "gh repo create example/other --private"},
		{"public threads", setup(func(s *githubtest.Setup) { s.Public = true }), 1, "repository", "is public.*make it private"},
		{"a token that cannot read issues", func(l *laptop) { l.Hub.Fail(githubtest.Fault{Path: "/issues", Status: 403}) }, 1, "repository", "may not read its issues"},
		{"not watched", setup(func(s *githubtest.Setup) { s.Unwatched = true }), 0, "watching", "not watching.*All Activity"},
		{"not watched, to a token that may ask", setup(func(s *githubtest.Setup) { s.Unwatched, s.Scopes = true, "notifications, repo" }), 0, "watching", "not watching"},
		{"no Pages", setup(func(s *githubtest.Setup) { s.PagesBranch = "" }), 1, "pages", "example/notes/settings/pages"},
		{"Pages from another branch", setup(func(s *githubtest.Setup) { s.PagesBranch = "main" }), 1, "pages", "branch main"},
		{"no Pages on a private repository", oneRepository(githubtest.Setup{}), 1, "pages", "paid plan"},
		{"one personal repository", oneRepository(githubtest.Setup{PagesBranch: "gh-pages"}), 0, "push", "every reader can push.*two repositories"},
		{"writers in an organization", oneRepository(githubtest.Setup{PagesBranch: "gh-pages", Organization: true, Collaborators: []string{"alice"}}), 0, "push", "alice can push.*Read role"},
		{"one repository that only its Pages give away", func(l *laptop) {
			l.Edit("cg.toml", "https://github.com/"+laptoptest.NotesRepo+".git", l.Remote.Dir)
			l.Configure(githubtest.Setup{PagesBranch: "gh-pages"})
		}, 0, "push", "every reader can push"},
		{"no branch", func(l *laptop) { l.Remote.Git("branch", "-D", "gh-pages") }, 1, "branch", "no branch gh-pages.*cg site deploy"},
		{"no script", serve(http.NotFound), 1, "url", "answers 404"},
		{"a page for the script", serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Log in</html>") }), 1, "url", "no script"},
		{"another script, closed to other origins", serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "alert(1)") }), 0, "url", "(?s)Allow-Origin.*not the script"},
		{"the public URL is down", func(l *laptop) { l.Public.Close() }, 75, "url", "cannot reach"},
		{"a page without the line", func(l *laptop) { l.CG("site", "eject") }, 0, "site", "lacks the script line.*4 more"},
		{"no site", func(l *laptop) { l.Home.Remove("site") }, 1, "site", "^error"},
		{"no published site", func(l *laptop) { l.Edit("cg.toml", "[site]", "[site]\ngit = \"../gone.git\"") }, 1, "site", "no git repository"},
		{"threads in git", func(l *laptop) {
			l.Write("local/threads/1.md", "private")
			l.Git("init", "--quiet")
			l.Git("add", "--force", "local/threads")
		}, 1, "local", "local/threads/1.md.*git rm"},
		{"no job", func(l *laptop) { l.CG("bot", "uninstall") }, 0, "job", "no job.*cg bot install"},
		{"a stopped job", func(l *laptop) { l.Home.Remove("running") }, 1, "job", "not started"},
		{"a failed poll", func(l *laptop) {
			l.Hub.Fail(githubtest.Fault{Path: "/user", Status: 401})
			l.Exits(1, "bot", "poll")
		}, 0, "job", "last poll failed"},
		{"no claude", func(l *laptop) { l.Edit("cg.toml", l.Model.Path, "./absent") }, 1, "claude", "not found.*install Claude Code"},
		{"an old claude", claude("2.1.9 (Claude Code)"), 1, "claude", "2.1.9.*claude update"},
		{"claude logged out in the job", func(l *laptop) {
			l.Model.Queue(claudetest.NotLoggedIn)
			l.CG("doctor")
			l.Exits(1, "bot", "poll")
		}, 0, "claude", "paused.*not logged in"},
		{"the account's issue templates", setup(func(s *githubtest.Setup) {
			s.Files = map[string]string{"example/.github/.github/ISSUE_TEMPLATE/bug.md": "A bug"}
		}), 0, "templates", "example/.github.*blank_issues_enabled: true"},
		{"no blank issues", setup(func(s *githubtest.Setup) {
			s.Files = map[string]string{githubtest.Repo + "/.github/ISSUE_TEMPLATE/config.yml": "blank_issues_enabled: false\n"}
		}), 0, "templates", "of example/comments"},
		{"a build that hangs", func(l *laptop) {
			setup(func(s *githubtest.Setup) { s.HangsBuilds = 1 })(l)
			l.CG("doctor")
			l.Hub.Advance(time.Hour)
		}, 1, "pages", "has hung.*cg setup"},
		{"a wrapper for claude", claude("hello"), 0, "claude", "cg bot try"},
		{"a server that is down", local("down", nil), 1, "server", "does not answer.*start it"},
		{"a server without the model", local("huge", nil), 1, "server", "no model huge.*it has: tiny"},
		{"a server that names no context", local("tiny", nil), 0, "server", "8192 tokens.*bot.context"},
		{"a server with Ollama's usual context", ollama("", `{"name":"tiny:latest","context_length":4096}`), 1, "server", "4096 tokens.*OLLAMA_CONTEXT_LENGTH"},
		{"a server that cannot load the model", ollama("", ""), 1, "server", "could not load"},
		{"a server that passes the text on", ollama(`,"remote_host":"https://cloud.example"`, ""), 0, "server", "on to https://cloud.example"},
		{"no prompt", func(l *laptop) { l.Edit("cg.toml", "[bot]", "[bot]\nprompt = \"gone.md\"") }, 1, "claude", "bot.prompt"},
		{"an alias to nothing", func(l *laptop) { l.Edit("cg.toml", "[aliases]", "[aliases]\n\"a/b\" = \"spherical/gone\"") }, 0, "keys", "which is no block"},
		{"a label like no key", func(l *laptop) { l.Hub.Label(l.Hub.Open("alice", "?", ""), "spherical/xyzzy") }, 0, "keys", "spherical/xyzzy matches no block.*thread #1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l := soundLaptop(t)
			c.spoil(l)
			if found := l.findings(c.status); !regexp.MustCompile(c.want).MatchString(found[c.check]) {
				t.Errorf("want %s to find %q, got %q", c.check, c.want, found)
			}
		})
	}
}

func TestDoctorGivesTheAliasOfAShortenedLabelWhoseThreadFollowedItsText(t *testing.T) {
	t.Parallel()
	l := &laptop{laptoptest.WithExample(t)}
	const id = "ex-A-plane-with-a-name-that-is-far-too-long-for-any-label"
	l.Home.Edit("site/spherical/spans.html", `id="ex-plane"`, `id="`+id+`"`)
	for _, b := range cgtest.Decoded[[]struct{ Key, ID, Hash string }](t, l.CG("site", "blocks", "--json").Stdout) {
		if b.ID == id {
			l.Hub.Open("alice", "["+b.Key+"] Why?", "---\n["+b.Key+"](https://example.org/proofs/spherical/spans.html) · rev 2026-10-16 · "+b.Hash)
		}
	}
	l.Deploy() // A thread is labelled only with a block that is published.
	l.CG("bot", "poll")
	l.Home.Edit("site/spherical/spans.html", id, "ex-flat")
	l.Deploy()
	line := `"spherical/` + id + `" = "spherical/ex-flat"`
	cgtest.Contains(t, l.findings(0)["keys"], line)
	l.Edit("cg.toml", "[aliases]", "[aliases]\n"+line)
	if found := l.findings(0)["keys"]; found != "" {
		t.Errorf("after the alias: %s", found)
	}
}

func TestARepositorysOwnSettingOverridesTheAccountsTemplates(t *testing.T) {
	t.Parallel()
	l := soundLaptop(t)
	l.Configure(githubtest.Setup{PublicRepo: laptoptest.NotesRepo, PagesBranch: "gh-pages", Files: map[string]string{
		"example/.github/.github/ISSUE_TEMPLATE/bug.md":        "A bug",
		githubtest.Repo + "/.github/ISSUE_TEMPLATE/config.yml": "blank_issues_enabled: true\n",
	}})
	if found := l.findings(0)["templates"]; found != "" {
		t.Error(found)
	}
}
