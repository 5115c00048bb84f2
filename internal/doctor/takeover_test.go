package doctor_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
)

const (
	treesURL  = "https://example.github.io/Trees/"
	graphs    = "subpages/case-study-1-ramifiedrelative/proof_graphs/"
	spherical = graphs + "spherical-generation/"
	iwahori   = graphs + "iwahori-generation/"
	oldJob    = "Library/LaunchAgents/com.example.comments.plist"
	oldPlist  = "<plist><dict><key>Label</key><string>com.example.comments</string><key>Program</key><string>bot/poll.sh</string></dict></plist>\n"
)

// prototypeThreads are the issues 1, 2 and so on. Each has a note under its label.
var prototypeThreads = []struct{ label, title, body, page, key string }{
	{"spherical/def-thick", "[spherical/def-thick] Why?", "Why?\n\n---\n[spherical/def-thick](" + treesURL + spherical + "spans.html#def-thick) · rev 2026-10-16",
		"spherical-generation/spans.html", "spherical/def-thick"},
	{"iwahori/step-1", "iwahori/step-1: a gap", "A gap.\r\n\r\n---\r\nblock: iwahori/step-1\r\npage: iwahori-generation/group.html\r\nrev: 2026-10-16",
		"group.html", "iwahori/group/step-1"},
	{"iwahori/step-1", "[iwahori/step-1]", "> Then\n\n--- \n<sub>iwahori/step-1 · " + treesURL + iwahori + "generation.html#step-1 · rev 2026-10-16</sub>",
		treesURL + iwahori + "generation.html", "iwahori/generation/step-1"},
	{"spherical/thm-mian", "[spherical/thm-mian] A slip", "", "spherical/spans", "spherical/thm-main"},
	{"iwahori/step-3", "The last step", "Only the label says where.", "/Trees/" + iwahori + "group.html", "iwahori/group/step-3"},
	{"Spherical/Prop-Fixed", "Spherical/Prop-Fixed is unclear", "", "./reflections", "spherical/prop-fixed"},
	{"spherical-generation/def-span", "[spherical-generation/def-span] Spans", "", "", "spherical/def-span"},
}

// prototype lays out a shell prototype that is live, with its last note not yet committed.
func prototype(t *testing.T) (l *laptop, trees *cgtest.Folder) {
	l = &laptop{laptoptest.New(t)}
	l.Configure(githubtest.Setup{PagesBranch: "gh-pages", Collaborators: []string{"alice"}})
	trees = l.Home.In("Trees")
	trees.Copy(filepath.Join(cgtest.Root(), "testdata", "site", "spherical"), spherical)
	trees.Copy(filepath.Join(cgtest.Root(), "testdata", "site", "iwahori"), iwahori)
	ours := regexp.MustCompile(`<script src="[^"]*/comments.js" defer></script>|<meta name="cg-rev"[^>]*>`)
	for name, page := range trees.Files() {
		trees.Write(name, strings.Replace(ours.ReplaceAllString(page, ""), "</body>", `<script src="`+l.Public.URL+`/comments.js"></script></body>`, 1))
	}
	l.Home.Git("init", "--quiet", "--bare", "Trees.git")
	trees.Git("init", "--quiet", "--initial-branch", "gh-pages")
	trees.Git("add", ".")
	trees.Git("commit", "--quiet", "-m", "Pages")
	trees.Git("remote", "add", "origin", l.Home.Path("Trees.git"))
	trees.Git("push", "--quiet", "-u", "origin", "gh-pages")

	l.Write("bot/poll.sh", "#!/bin/sh\n")
	l.Write(".gitignore", "local/\npages/\n")
	l.Git("init", "--quiet")
	l.Git("remote", "add", "origin", "https://github.com/"+githubtest.Repo+".git")
	l.Git("add", ".")
	l.Git("commit", "--quiet", "-m", "Scripts")
	l.Git("worktree", "add", "--quiet", "--detach", "pages")
	pages := l.In("pages")
	pages.Git("switch", "--quiet", "--orphan", "gh-pages")
	pages.Write("comments.js", "// written by hand\n")
	pages.Write("CNAME", "notes.example.org\n")
	// The page reflections.html has no rev here, and the first is older than its notes'.
	pages.Write("revs.json", `{"spherical-generation/spans.html": "2026-10-01", "iwahori/group": "2026-10-16T08:00:00Z", "`+treesURL+iwahori+`generation.html": "2026-10-16"}`)
	var entries []string
	for i, thread := range prototypeThreads {
		if i == len(prototypeThreads)-1 {
			pages.Git("add", ".")
			pages.Git("commit", "--quiet", "-m", "Notes")
			pages.Git("push", "--quiet", "origin", "gh-pages")
		}
		n := l.Hub.Open("alice", thread.title, thread.body)
		l.Hub.Label(n, thread.label)
		l.Write(fmt.Sprintf("local/threads/%d.md", n), "the prototype's copy\n")
		entries = append(entries, fmt.Sprintf(`%q: [{"issue": %d, "by": "author", "page": %q, "rev": "2026-10-16", "date": "2026-10-20", "text": "Note %d on $x$."}]`,
			thread.label, n, thread.page, n))
		pages.Write("notes.json", "{"+strings.Join(entries, ",\n")+"}\n")
	}
	l.Write("local/cursor", "2026-10-20T00:00:00Z\n")
	l.Home.Write(oldJob, oldPlist)
	l.Home.Write("running", "the prototype\n")
	return l, trees
}

// documented returns the shell commands in a section of a page of the manual.
func documented(t *testing.T, page, heading string) (commands []string) {
	text, err := os.ReadFile(filepath.Join(cgtest.Root(), "docs", page))
	cgtest.Must(t, err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(section, -1) {
		commands = append(commands, strings.Split(strings.ReplaceAll(block[1], "\\\n", ""), "\n")...)
	}
	if len(commands) == 0 {
		t.Fatalf("%s has no commands under %q", page, heading)
	}
	return commands
}

// shell runs a command of the manual as on a Mac, and returns all that it prints.
func (l *laptop) shell(command string) string {
	l.T.Helper()
	if strings.HasPrefix(command, "cg bot install") || strings.HasPrefix(command, "cg bot uninstall") {
		command += " --format launchd"
	}
	cmd := exec.Command("sh", "-c", `cg() { "$0" "$@"; }; `+command, cgtest.Binary(l.T))
	cmd.Dir = l.Dir
	cmd.Env = append(slices.Clip(l.Env), "GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.org", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.org")
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.T.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

// checkNotes fails unless the branch has each of the prototype's notes, current and under its block.
func checkNotes(t *testing.T, remote *cgtest.Folder) {
	t.Helper()
	var want, got []string
	for i, thread := range prototypeThreads {
		want = append(want, fmt.Sprintf("Note %d on $x$. %s ", i+1, thread.key))
	}
	for key, list := range cgtest.Decoded[map[string][]struct{ Text, Stale string }](t, remote.Git("show", "gh-pages:notes.json")) {
		for _, n := range list {
			got = append(got, n.Text+" "+key+" "+n.Stale)
		}
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// takeOver follows the manual, and does by hand what it says to do by hand.
func (l *laptop) takeOver(t *testing.T) {
	doctored := false
	for _, command := range documented(t, "takeover.md", "The steps") {
		out := l.shell(command)
		switch {
		case strings.HasPrefix(command, "cg init"):
			l.Edit("cg.toml", "[comments]\n", fmt.Sprintf("[public]\nurl = %q\n[comments]\napi_url = %q\n", l.Public.URL, l.Hub.URL))
		case command == "cg doctor" && !doctored:
			doctored = true
			cgtest.Contains(t, out, "unpushed work that is not committed: notes.json", "is not cg's", "spherical/thm-mian matches no block (its label; thread #4; note #4)")
			aliases := regexp.MustCompile(`(?m)^ +(".*" = ".*")$`).FindAllString(out, -1)
			l.Write("cg.toml", l.Read("cg.toml")+"[aliases]\n"+strings.Join(aliases, "\n")+"\n")
		case strings.Contains(command, "commit --all"):
			cgtest.Contains(t, l.findings(0)["prototype"], "1 unpushed commit")
		}
	}
}

func TestTakeoverAsDocumented(t *testing.T) {
	t.Parallel()
	l, trees := prototype(t)
	l.takeOver(t)

	l.CG("site", "build")
	l.CG("site", "deploy")
	if changed := trees.Git("status", "--porcelain"); changed != "" {
		t.Errorf("pages changed:\n%s", changed)
	}
	checkNotes(t, l.Remote)
	for i, thread := range prototypeThreads {
		labels := l.Hub.Issue(i + 1).Labels
		if !slices.Contains(labels, thread.label) || !slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, thread.key) }) {
			t.Errorf("#%d has the labels %q, want %s and %s", i+1, labels, thread.label, thread.key)
		}
		cgtest.Contains(t, l.Read(fmt.Sprintf("local/threads/%d.md", i+1)), "block: "+thread.key+"\n")
	}
	plists, _ := filepath.Glob(l.Home.Path("Library/LaunchAgents/*.plist"))
	if running := l.Home.Read("running"); len(plists) != 1 || running != plists[0]+"\n" || l.Home.Read(oldJob+".before-cg") != oldPlist {
		t.Errorf("want one job and a copy of the old one; the files are %q, and these run:\n%s", plists, running)
	}
	cgtest.Contains(t, l.Read("bot/poll.sh")+l.Read("local/cursor")+l.Remote.Git("show", "gh-pages:CNAME"), "#!/bin/sh", "2026-10-20", "notes.example.org")
	cgtest.Lacks(t, l.CG("status").Stdout, "Stale", "deploy is due")
	if found := l.findings(0); len(found) != 1 || found["push"] == "" {
		t.Errorf("want only the warning that readers can push, got %q", found)
	}

	for _, command := range documented(t, "takeover.md", "Going back") {
		l.shell(command)
	}
	if now, before := l.Remote.Git("rev-parse", "gh-pages^{tree}"), l.Git("rev-parse", "before-cg^{tree}"); now != before {
		t.Error("the branch is not the prototype's again")
	}
}

func TestMovingToTwoRepositoriesAndToAnotherLaptop(t *testing.T) {
	t.Parallel()
	l, trees := prototype(t)
	l.takeOver(t)

	second := l.Home.In("second.git")
	second.Git("init", "--quiet", "--bare")
	l.Edit("cg.toml", fmt.Sprintf("url = %q", l.Public.URL), fmt.Sprintf("url = %q\ngit = %q", l.Public.URL+"/second/", second.Dir))
	for _, command := range documented(t, "reference/setup.md", "Moving to two repositories") {
		l.shell(command)
	}
	checkNotes(t, second)
	page := trees.Read(spherical + "spans.html")
	cgtest.Contains(t, page, l.Public.URL+"/second/comments.js")
	if strings.Count(page, "comments.js") != 1 {
		t.Error("the page has two script lines")
	}

	threads := l.In("local/threads").Files()
	l.CG("bot", "uninstall", "--format", "launchd")
	l.Remove("local")
	l.Remove("gh-pages")
	for _, command := range documented(t, "reference/setup.md", "Moving to another laptop") {
		if command != "cg doctor" { // nothing serves the second address
			l.shell(command)
		}
	}
	checkNotes(t, second)
	if diff := cmp.Diff(threads, l.In("local/threads").Files()); diff != "" {
		t.Error(diff)
	}
	cgtest.Lacks(t, l.CG("status").Stdout, "Stale", "deploy is due")
}

func TestTakeoverInAnotherOrderMarksNoNote(t *testing.T) {
	t.Parallel()
	l, trees := prototype(t)
	// With this, only the workspace of its key says which page a note's "group.html" is.
	trees.Write(spherical+"group.html", cgtest.Page(`<h2 id="groups">Groups</h2><p>Text.</p>`))
	l.Write("cg.toml", fmt.Sprintf(`site = {root = "../Trees", url = %q}
workspace = [{name = "spherical", dir = %q}, {name = "iwahori", dir = %q}]
comments = {repo = %q, api_url = %q}
public = {url = %q}
`, treesURL, spherical, iwahori, githubtest.Repo, l.Hub.URL, l.Public.URL))
	l.In("pages").Git("commit", "--quiet", "-am", "The last note")
	l.In("pages").Git("push", "--quiet", "origin", "gh-pages")

	l.CG("site", "build") // dates every page today
	l.CG("site", "deploy", "--adopt")
	aliases := regexp.MustCompile(`(?m)^".*" = ".*"$`).FindAllString(l.findings(0)["keys"], -1)
	l.Write("cg.toml", l.Read("cg.toml")+"[aliases]\n"+strings.Join(aliases, "\n")+"\n")
	l.Deploy()
	checkNotes(t, l.Remote)
}
