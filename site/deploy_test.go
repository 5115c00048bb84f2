package site_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func TestDeployCreatesTheBranchOnce(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	before := p.In("gh-pages").Files()
	cgtest.Contains(t, p.deploy("--dry-run").Stdout, "add #1 on w/def-a", "nothing pushed")
	if wantFiles(t, before, p.In("gh-pages").Files()); p.remote.Git("branch") != "" {
		t.Fatal("the dry run pushed")
	}
	p.deploy()
	cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
	got := p.remote.Git("ls-tree", "-r", "--name-only", "gh-pages") + "\n" + p.commits()
	if want := ".gitattributes .nojekyll blocks/a.html.json blocks/b/index.html.json comments.js index.html macros.json notes.json pages.json revs.json statements.json 1"; strings.ReplaceAll(got, "\n", " ") != want {
		t.Errorf("the branch and its count of commits:\n%s", got)
	}
	p.editBranch(func(f *cgtest.Folder) {
		cgtest.Contains(t, f.Git("check-attr", "linguist-generated", "notes.json", "blocks/b/index.html.json"), "notes.json: linguist-generated: unspecified", "json: linguist-generated: set")
		f.Write("CNAME", "example.org")
	})
	p.CG("site", "check", "--generated")
}

func TestDeployTouchesOnlyWhatIsMarked(t *testing.T) {
	p := newProject(t)
	theirs := map[string]string{"CNAME": "example.org", "blocks/theirs.json": "{}", "docs/index.html": "x", ".nojekyll": "mine"}
	p.editBranch(func(f *cgtest.Folder) {
		for name, content := range theirs {
			f.Write(name, content)
		}
		f.Write("comments.js", "// by hand")
		f.Write(".gitattributes", "*.js linguist-generated\n/docs/** linguist-generated")
	})
	p.top.Write("attributes", "* linguist-generated\n")
	p.Git("config", "--global", "core.attributesFile", p.top.Path("attributes"))
	p.build()
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "would replace: comments.js\n", "--adopt")
	p.deploy("--adopt")
	p.site.Remove("b")
	cgtest.Contains(t, p.deploy().Stdout, "delete blocks/b/index.html.json")
	for name, content := range theirs {
		if p.onBranch(name) != content {
			t.Errorf("%s was changed", name)
		}
	}
	cgtest.Contains(t, p.onBranch(".gitattributes"), "/docs/** linguist-generated\n/comments", "\n/comments.js linguist-generated\n")

	p.editBranch(func(f *cgtest.Folder) { f.Write("comments.js", "steal()") })
	cgtest.Contains(t, p.deploy().Stderr, "a comments.js that cg did not write")
}

func TestDeletionsTravelBothWays(t *testing.T) {
	p := newProject(t)
	p.addNotes(1, 2, 3, 4, 5)
	p.deploy()
	p.editBranch(func(f *cgtest.Folder) { withoutNote(f, "notes.json", 1) })
	withoutNote(p.Folder, "gh-pages/notes.json", 2)
	cgtest.Contains(t, p.deploy().Stdout, "remove #2 on w/def-a", "from the branch, removed: #1")
	p.wantNotes(3, 4, 5)
	cgtest.Lacks(t, p.onBranch("index.html"), "text 1", "text 2")

	withoutNote(p.Folder, "gh-pages/notes.json", 3)
	withoutNote(p.Folder, "gh-pages/notes.json", 4)
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "#3 on w/def-a", "#4 on w/def-a", "--yes")
	p.deploy("--yes")
	p.wantNotes(5)
}

func TestNotesSurviveWhatIsLost(t *testing.T) {
	for name, lose := range map[string]func(*project){
		"gh-pages/":  func(p *project) { p.Remove("gh-pages") },
		"notes.json": func(p *project) { p.Remove("gh-pages/notes.json") },
		"the base":   func(p *project) { p.Remove("gh-pages/.cg-state.json"); p.Write("gh-pages/notes.json", "{}") },
		"local/":     func(p *project) { p.Remove("local") },
		"the branch": func(p *project) { p.remote.Git("branch", "-D", "gh-pages") },
		"the remote": func(p *project) {
			p.remote = p.top.In("new.git")
			p.remote.Git("init", "--bare")
			p.another("other").Edit("cg.toml", "public.git", "new.git")
			p.top.In("other").CG("site", "deploy")
			p.Edit("cg.toml", "public.git", "new.git")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.addNotes(1)
			p.deploy()
			lose(p)
			p.addNotes(2)
			p.deploy()
			p.wantNotes(1, 2)
		})
	}
}

func TestANoteEditedOnBothSidesStopsTheDeploy(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	p.deploy()
	p.editBranch(func(f *cgtest.Folder) { f.Edit("notes.json", `"text": "text 1"`, `"text": "theirs"`) })
	p.Edit("gh-pages/notes.json", `"text": "text 1"`, `"text": "mine"`)
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "here:   mine", "branch: theirs")
	cgtest.Contains(t, p.onBranch("notes.json"), "theirs")
	p.deploy("--keep", "local")
	cgtest.Contains(t, p.onBranch("notes.json"), `"html": "<p>mine</p>"`)
}

func TestAFaultyFileOnTheBranchStopsTheDeploy(t *testing.T) {
	p := newProject(t)
	p.editBranch(func(f *cgtest.Folder) { f.Write("notes.json", "{\n\"w/def-a\": [],\n}") })
	p.addNotes(1)
	if cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "gh-pages:notes.json:2: error: a comma"); p.commits() != "1" {
		t.Error("something was pushed")
	}
}

func TestNotesMadeForAnotherAddressNeedAdopt(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	p.Edit("cg.toml", "[public]", "[public]\nurl = \"https://notes.example.org/\"")
	p.build()
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "made for https://example.github.io/comments/", "--adopt")
	p.deploy("--adopt")
	p.deploy()
	p.wantNotes(1)
}

func TestANoteThatLandsBetweenFetchAndPushStays(t *testing.T) {
	p := newProject(t)
	p.remote.Git("config", "receive.denyNonFastForwards", "true")
	rival := p.another("rival")
	rival.addNotes(2)
	p.addNotes(1)
	p.wrapGit(fmt.Sprintf(`case "$*" in *" push "*) (cd '%s' && '%s' site deploy) >&2;; esac`, rival.Dir, cgtest.Binary(t)))
	p.deploy()
	if p.wantNotes(1, 2); p.commits() != "2" {
		t.Errorf("%s commits, want 2", p.commits())
	}
}

func TestTwentyDeploysRace(t *testing.T) {
	p := newProject(t)
	var racers []*project
	var issues []int
	for i := 1; i <= 20; i++ {
		racers, issues = append(racers, p.another(fmt.Sprint("racer", i))), append(issues, i)
		racers[i-1].addNotes(i)
	}
	var race sync.WaitGroup
	for _, racer := range racers {
		race.Go(func() {
			if r := racer.Try("site", "deploy"); r.Status != 0 {
				t.Errorf("a deploy failed: %s", r.Stderr)
			}
		})
	}
	race.Wait()
	p.deploy()
	p.wantNotes(issues...)
}

func TestTwoRunsInOneFolderTakeTurns(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	var runs sync.WaitGroup
	for _, command := range []string{"deploy", "deploy", "build", "deploy"} {
		runs.Go(func() {
			if r := p.Try("site", command); r.Status != 0 {
				t.Errorf("%s failed: %s", command, r.Stderr)
			}
		})
	}
	runs.Wait()
	if p.wantNotes(1); p.commits() != "1" {
		t.Errorf("%s commits, want 1", p.commits())
	}
}

func TestNotesSurviveAKillAtAnyStep(t *testing.T) {
	p := newProject(t)
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Git("commit", "--message", "Pages")
	p.Edit("cg.toml", "[[workspace]]", "git = \"../site\"\n[[workspace]]")
	// The wrapper counts git commands down, lets the last one finish, and kills cg.
	p.wrapGit(fmt.Sprintf(`left=$(cat '%[1]s'); echo $((left - 1)) > '%[1]s'
		if [ "$left" = 0 ]; then git "$@" >/dev/null; kill -9 $PPID; exit 1; fi`, p.top.Path("left")))
	var issues []int
	for step, killed := 0, true; killed; step++ {
		p.site.Git("commit", "--allow-empty", "--message", "Move on")
		p.addNotes(step + 1)
		issues = append(issues, step+1)
		p.top.Write("left", fmt.Sprint(step))
		killed = p.Try("site", "deploy").Status != 0
		p.top.Write("left", "-1")
		p.deploy()
		p.wantNotes(issues...)
	}
	if len(issues) < 10 {
		t.Errorf("only %d steps were tried", len(issues))
	}

	// After the last git command come two files: the notes, then the base.
	state := p.Read("gh-pages/.cg-state.json")
	p.addNotes(99)
	p.deploy()
	p.Write("gh-pages/.cg-state.json", state)
	p.deploy()
	p.wantNotes(append(issues, 99)...)
}

func TestAPushThatCannotHappenSaysWhy(t *testing.T) {
	p := newProject(t)
	p.build()
	p.remote.Write("hooks/pre-receive", "#!/bin/sh\necho protected branch >&2\nexit 1\n")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "refused the push", "protected branch")

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	p.Edit("cg.toml", "../public.git", server.URL+"/public.git")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "never asks for a password", "gh auth login")
	server.Close()
	cgtest.Contains(t, p.Exits(75, "site", "deploy").Stderr, "cannot reach")
}

// publishSite makes the site the folder docs/ of a repository with a remote, and returns that repository.
func (p *project) publishSite() *cgtest.Folder {
	p.build()
	repo := p.top.In("repo")
	cgtest.Must(p.T, os.Rename(p.site.Dir, repo.Path("docs")))
	p.site = repo.In("docs")
	repo.Write("docs/scan.pdf", "large")
	repo.Write("elsewhere/page.html", pages["a.html"])
	p.top.In("pages.git").Git("init", "--bare")
	p.top.In("pages.git").Git("config", "uploadpack.allowFilter", "true")
	repo.Git("init")
	repo.Git("remote", "add", "origin", "../pages.git")
	push(repo)
	p.Edit("cg.toml", `"../site"`, "\"../repo/docs\"\ngit = \"../pages.git\"")
	return repo
}

func push(repo *cgtest.Folder) {
	repo.Git("add", "--all")
	repo.Git("commit", "--message", "Publish")
	repo.Git("push", "origin", "main")
}

func TestWithSiteGitTheBranchFollowsThePublishedPages(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.addNotes(1)
	p.CG("note", "confirm", "1")
	p.site.Edit("a.html", "every", "some")
	p.build()
	before := repo.Files()
	cgtest.Contains(t, p.deploy().Stderr, "your edits of these pages are not pushed yet, so this deploy leaves them out: a.html\n")
	cgtest.Lacks(t, p.onBranch("notes.json"), "changed")
	wantFiles(t, before, repo.Files())

	push(repo)
	cgtest.Contains(t, p.deploy().Stdout, "#1 on w/def-a is changed")
	clone := p.In("local/site")
	if got := clone.Git("rev-list", "--count", "HEAD"); got != "1" {
		t.Errorf("the clone has %s commits", got)
	}
	cgtest.Contains(t, clone.Git("rev-list", "--objects", "--missing=print", "HEAD"), "?")
	for name := range clone.Files() {
		if _, page := pages[strings.TrimPrefix(name, "docs/")]; !page && !strings.HasPrefix(name, ".git/") {
			t.Errorf("the clone has %s", name)
		}
	}

	p.site.Write("c.html", pages["a.html"])
	p.CG("site", "check", "--published", "--strict")
	push(repo)
	cgtest.Contains(t, p.Exits(1, "site", "check", "--published").Stderr, "used twice")
}

func TestAmendPushesNoUndeployedWork(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.addNotes(1, 2)
	p.deploy()
	p.addNotes(3)
	p.CG("note", "rm", "2")
	p.site.Edit("a.html", "every", "some")
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	amend := func(add ...site.NewNote) *site.Outcome {
		pages, err := site.Published(t.Context(), cfg)
		cgtest.Must(t, err)
		a := site.Amendment{Add: add}
		if add == nil {
			a.Refresh = pages
		}
		out, err := site.Amend(t.Context(), cfg, a)
		cgtest.Must(t, err)
		return out
	}

	add := []site.NewNote{{ID: "n4", Issue: 4, Key: "w/thm-b", Kind: notes.Reader, Text: "text 4"}, {ID: "lost", Key: "w/gone", Text: "x"}}
	for range 2 {
		if out := amend(add...); out.Added["n4"] != "https://example.github.io/site/b/index.html#thm-b" || out.Refused["lost"] == nil || p.commits() != "2" {
			t.Errorf("%+v, with %s commits", out, p.commits())
		}
	}
	if out := amend(); out.Commit != "" {
		t.Error("a refresh pushed although the published pages are the same")
	}
	push(repo)
	if out := amend(); !out.Refreshed {
		t.Error("a refresh missed the edit")
	}
	cgtest.Contains(t, p.onBranch("notes.json"), "text 2", `"stale": "upstream"`)
	cgtest.Lacks(t, p.onBranch("notes.json"), "text 3")

	p.deploy()
	p.wantNotes(1, 3, 4)
}

func TestDeployNeverPushesToTheSitesOwnBranch(t *testing.T) {
	p := newProject(t)
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Git("commit", "--message=Pages")
	p.site.Git("push", "../public.git", "HEAD:gh-pages")
	p.build()
	cgtest.Contains(t, p.Exits(1, "site", "deploy", "--adopt").Stderr, "holds the site's own pages")
	if p.commits() != "1" {
		t.Errorf("the site's branch has %s commits", p.commits())
	}
}

func TestDeployReportsEmptyListsAsLists(t *testing.T) {
	p := newProject(t)
	p.build()
	cgtest.Lacks(t, p.deploy("--json").Stdout, "null")
}
