package site_test

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/notes"
)

func TestDeployLeavesOutTheDraftsThatGitIgnores(t *testing.T) {
	p := newProject(t)
	p.site.Write("drafts/secret.html", cgtest.Page(`<p id="thm-secret">A secret result.</p>`))
	p.site.Write("b/secret too.html", cgtest.Page(`<p id="thm-secret-too">Another.</p>`))
	p.site.Write("new.html", cgtest.Page(`<p id="thm-new">Not added yet.</p>`))
	p.site.Write(".gitignore", "drafts/\nsecret*\n")
	p.site.Git("init")
	p.site.Git("add", "a.html", "b")
	onDraft := note(2)
	onDraft.Key = "w/thm-secret"
	p.Write("gh-pages/notes.json", string(notes.Marshal([]notes.Note{note(1), onDraft})))
	for range 2 {
		cgtest.Contains(t, p.deploy().Stderr, "left out 2 pages that the site's git ignores, or did: b/secret too.html, drafts/secret.html", "kept 1 note at home")
	}
	cgtest.Lacks(t, p.remote.Git("log", "--patch", "gh-pages"), "secret", "text 2")
	cgtest.Contains(t, p.onBranch("pages.json"), "new.html")
	cgtest.Lacks(t, p.CG("status").Stdout, "the pages, the settings or cg have changed")

	p.site.Remove(".gitignore")
	cgtest.Contains(t, p.deploy().Stderr, "left out 2 pages")
	p.site.Git("add", "--all")
	p.deploy()
	p.wantNotes(1, 2)
}

func TestASiteThatIsIgnoredWholeIsDeployed(t *testing.T) {
	p := newProject(t)
	p.top.Write(".gitignore", "site/\n")
	p.top.Write("template.html", "x")
	p.top.Git("init")
	p.top.Git("add", "template.html")
	cgtest.Lacks(t, p.deploy().Stderr, "left out")
	cgtest.Contains(t, p.onBranch("pages.json"), "a.html", "b/index.html")
}

func TestARenameByCaseAloneIsDeployed(t *testing.T) {
	p := newProject(t)
	p.Git("config", "--global", "core.ignorecase", "true")
	p.deploy()
	cgtest.Must(t, os.Rename(p.site.Path("b"), p.site.Path("B")))
	p.deploy()
	cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
	if got := p.remote.Git("ls-tree", "-r", "--name-only", "gh-pages:blocks"); got != "B/index.html.json\na.html.json" {
		t.Errorf("the indexes are\n%s", got)
	}
}

func TestDeployUsesTheRemotesHash(t *testing.T) {
	for remote, usersDefault := range map[string]string{"sha1": "sha256", "sha256": "sha1"} {
		t.Run(remote, func(t *testing.T) {
			p := newProject(t)
			p.top.Remove("public.git")
			p.top.In("public.git").Git("init", "--bare", "--object-format="+remote)
			p.site.Git("init", "--object-format="+remote)
			p.site.Git("add", "--all")
			p.site.Git("commit", "--message=Pages")
			p.Edit("cg.toml", "[[workspace]]", "git = \"../site\"\n[[workspace]]")
			p.Env = append(p.Env, "GIT_DEFAULT_HASH="+usersDefault)
			for issue := 1; issue <= 2; issue++ {
				p.addNotes(issue)
				p.deploy()
			}
			p.wantNotes(1, 2)
		})
	}
}

func TestALockedBranchIsPushedOnce(t *testing.T) {
	p := newProject(t)
	p.remote.Write("hooks/pre-receive", "#!/bin/sh\necho push >> pushes\necho Cannot change this locked branch >&2\nexit 1\n")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "refused the push", "locked branch")
	if got := p.remote.Read("pushes"); got != "push\n" {
		t.Errorf("it was pushed %d times", strings.Count(got, "\n"))
	}
}

// behindLogin serves the public repository on loopback to one password, and has git take
// that server for github.com.
func (p *project) behindLogin(password string) {
	backend := &cgi.Handler{
		Path: filepath.Join(p.Git("--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + p.top.Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=example"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, got, ok := r.BasicAuth(); {
		case !ok:
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		case got != password:
			w.WriteHeader(http.StatusForbidden)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	p.T.Cleanup(server.Close)
	p.Git("config", "--global", "url."+server.URL+"/.insteadOf", "https://github.com/example/")
	p.Edit("cg.toml", "../public.git", "https://github.com/example/public.git")
}

func TestGhsLoginComesFirstAndIsNeverStored(t *testing.T) {
	for _, accepted := range []string{"of-gh", "stored"} {
		t.Run(accepted, func(t *testing.T) {
			p := newProject(t)
			p.behindLogin(accepted)
			const answer = "#!/bin/sh\ncat >> '%s'\necho username=someone\necho password=%s\n"
			p.top.Write("wrapper/gh", fmt.Sprintf(answer, os.DevNull, "of-gh"))
			p.top.Write("wrapper/helper", fmt.Sprintf(answer, p.top.Path("told"), "stored"))
			p.top.Write("told", "")
			p.wrapGit("")
			p.Git("config", "--global", "credential.helper", p.top.Path("wrapper/helper"))
			p.addNotes(1)
			p.deploy()
			p.wantNotes(1)
			cgtest.Lacks(t, p.top.Read("told"), "of-gh")
		})
	}
}

func TestATokenInTheEnvironmentReachesGitWithoutGh(t *testing.T) {
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.behindLogin("of-the-environment")
			p.Git("config", "--global", "credential.helper", "store --file "+p.top.Path("stored"))
			p.top.Write("stored", "")
			p.Env = append(p.Env, name+"=of-the-environment")
			p.addNotes(1)
			p.deploy()
			p.wantNotes(1)
			cgtest.Lacks(t, p.top.Read("stored"), "of-the-environment")
		})
	}
}
