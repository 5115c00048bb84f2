package impact_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

const (
	checklist  = "local/REVIEW_ME.md"
	postCommit = ".git/hooks/post-commit"
)

// awaitChecklist returns the checklist once it has the text. On a busy machine the hook
// leaves its work to finish after the commit.
func (a author) awaitChecklist(text string) string {
	a.T.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		data, _ := os.ReadFile(a.Path(checklist))
		if strings.Contains(string(data), text) {
			return string(data)
		} else if time.Now().After(deadline) {
			a.T.Fatalf("the checklist lacks %q:\n%s", text, data)
		}
	}
}

// commitEdit commits a change to the definition of a span, under a message of that word.
func (a author) commitEdit(word string) {
	a.site.Edit(spansPage, " sums ", " "+word+" sums ")
	a.commit(word)
}

func TestHookKeepsAChecklist(t *testing.T) {
	t.Parallel()
	a := authorIn(cgtest.NewFolder(t).In(`it's "my" $project`))
	model := a.withModel()
	a.openThreads("[spherical/def-span] `<img src=x>`")
	a.CG("site", "hook", "install")
	cgtest.Contains(t, a.CG("site", "hook", "install").Stdout, "already")

	a.site.Edit(spansPage, wordOfSpan, "staged sums")
	a.site.Git("add", "-A")
	a.site.Edit(spansPage, "equal or opposite", "unstaged")
	a.site.Edit("iwahori/group.html", "lower left entry", "unstaged")
	a.site.Git("commit", "-m", "First edit `<img src=x>`")
	first := a.awaitChecklist("First edit")
	cgtest.Contains(t, first, "- [ ] `Definition 1 (Span)` `spherical/def-span`", "`` First edit `<img src=x>` ``", "{+staged+}", "1 open thread (#1)", "7 affected")
	if boxes := strings.Count(first, "- [ ]"); boxes != 1 {
		t.Errorf("one edit has left %d boxes:\n%s", boxes, first)
	}
	cgtest.Lacks(t, first, "unstaged", "ex-plane", "iwahori")

	ticked := strings.Replace(first, "- [ ]", "- [x]", 1) + "My own words, with no line end"
	a.Write(checklist, ticked)
	a.site.Git("commit", "--amend", "-m", "Reworded")
	a.site.Git("commit", "--allow-empty", "-m", "Nothing")
	a.commit("Second edit")
	second, ok := strings.CutPrefix(a.awaitChecklist("Second edit"), ticked+"\n")
	if !ok {
		t.Errorf("what the author wrote is lost:\n%s", second)
	}
	cgtest.Contains(t, second, "spherical/ex-plane", "iwahori/def-borel")
	cgtest.Lacks(t, second, "Reworded", "Nothing", "{+staged+}")
	if len(model.Starts()) > 0 || a.site.Git("status", "--porcelain") != "" {
		t.Error("the hook called the model, or wrote in the site")
	}

	a.CG("site", "hook", "uninstall")
	cgtest.Contains(t, a.CG("site", "hook", "uninstall").Stdout, "no hook")
	if _, err := os.Stat(a.site.Path(postCommit)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the hook is still there: %v", err)
	}
}

func TestHookStaysOut(t *testing.T) {
	a := newAuthor(t)
	a.site.Git("config", "--global", "core.hooksPath", "~/hooks")
	a.CG("site", "hook", "install")

	skipping := author{a.Folder, a.site.In(".")}
	skipping.site.Env = append(skipping.site.Env, "CG_SKIP_HOOK=1")
	skipping.commitEdit("skipped")

	a.site.Git("worktree", "add", "-q", "-b", "side", a.Path("linked"), "HEAD~1")
	linked := author{a.Folder, a.In("linked")}
	linked.site.Edit("iwahori/group.html", "lower left entry", "linked")
	linked.commit("linked")
	for _, backend := range []string{"--merge", "--apply"} {
		a.site.Git("rebase", "-q", "--force-rebase", backend, "side")
	}
	a.Git("clone", "-q", a.site.Dir, "other")
	author{a.Folder, a.In("other")}.commitEdit("elsewhere")

	a.commitEdit("counted")
	if list := a.awaitChecklist("counted"); strings.Count(list, "\n## ") != 1 {
		t.Errorf("more than one commit is listed:\n%s", list)
	}
}

func TestHookBesideAnother(t *testing.T) {
	const shell = "#!/bin/sh -e\necho ran >> ../ran\nexit 0\n"
	for name, c := range map[string]struct {
		plant func(site *cgtest.Folder, hook string)
		runs  bool
	}{
		"a shell script":  {func(site *cgtest.Folder, hook string) { site.Write(hook, shell) }, true},
		"another program": {func(site *cgtest.Folder, hook string) { site.Write(hook, "#!/usr/bin/sed -nf\n") }, false},
		"no first line": {func(site *cgtest.Folder, hook string) {
			site.Write(hook, "echo ran >> ../ran")
			cgtest.Must(site.T, os.Chmod(site.Path(hook), 0o755))
		}, true},
		"a link": {func(site *cgtest.Folder, hook string) {
			site.Write(".hooks/shared", shell)
			cgtest.Must(site.T, os.Symlink("shared", site.Path(hook)))
		}, true},
		"switched off": {func(site *cgtest.Folder, hook string) {
			site.Write(hook, shell)
			cgtest.Must(site.T, os.Chmod(site.Path(hook), 0o644))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAuthor(t)
			const hook = ".hooks/post-commit"
			a.site.Git("config", "core.hooksPath", ".hooks")
			c.plant(a.site, hook)
			a.Write("testdata/ran", "")
			files := a.site.In(".hooks").Files()
			info, _ := os.Lstat(a.site.Path(hook))

			a.CG("site", "hook", "install")
			a.CG("site", "hook", "install")
			a.commitEdit("edited")
			a.awaitChecklist("edited")
			if ran := a.Read("testdata/ran"); (ran == "ran\n") != c.runs {
				t.Errorf("the other hook wrote %q", ran)
			}
			a.CG("site", "hook", "uninstall")
			if after, err := os.Lstat(a.site.Path(hook)); err != nil || after.Mode() != info.Mode() || !maps.Equal(files, a.site.In(".hooks").Files()) {
				t.Errorf("the other hook is not as it was: %v, %v", err, a.site.In(".hooks").Files())
			}
		})
	}
}

func TestHookOfSeveralProjects(t *testing.T) {
	a := newAuthor(t)
	second := a.In("second")
	second.Write("cg.toml", strings.Replace(a.Read("cg.toml"), "testdata/site", "../testdata/site", 1))
	a.CG("site", "hook", "install")
	second.CG("site", "hook", "install")
	a.CG("site", "hook", "uninstall")
	a.site.Write(postCommit, a.site.Read(postCommit)+"echo mine\n")
	a.commitEdit("edited")
	author{second, a.site}.awaitChecklist("edited")

	cgtest.Must(t, os.Rename(second.Dir, a.Path("moved")))
	a.In("moved").CG("site", "hook", "uninstall")
	cgtest.Contains(t, a.site.Read(postCommit), "echo mine")
	cgtest.Lacks(t, a.site.Read(postCommit), "hook run")
}

func TestHookNeitherFailsNorHoldsACommit(t *testing.T) {
	a := newAuthor(t)
	a.CG("site", "hook", "install")
	lock := flock.New(a.In("local").Dir, flock.SetFlag(os.O_RDONLY))
	cgtest.Must(t, lock.Lock())
	a.commitEdit("waiting") // returns, though the checklist cannot be written yet
	a.commitEdit("queued")
	cgtest.Must(t, lock.Unlock())
	a.awaitChecklist("{+waiting+}")
	a.awaitChecklist("{+queued+}")

	a.Write("cg.toml", "not settings")
	a.commitEdit("unsettled")
	a.site.Edit(postCommit, cgtest.Binary(t), a.Path("uninstalled"))
	a.commitEdit("orphaned")
	if subject := a.site.Git("log", "-1", "--format=%s"); subject != "orphaned" {
		t.Errorf("the last commit is %q", subject)
	}
}

func TestHookNeedsARepositoryWithHooks(t *testing.T) {
	a := newAuthor(t)
	a.site.Git("config", "core.hooksPath", os.DevNull)
	cgtest.Contains(t, a.Exits(1, "site", "hook", "install").Stderr, "core.hooksPath")
	a.site.Remove(".git")
	a.Env = append(a.Env, "GIT_CEILING_DIRECTORIES="+a.Dir)
	cgtest.Contains(t, a.Exits(1, "site", "hook", "install").Stderr, "not in a git repository")
}
