package site_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/site"
)

const checkSettings = `
[checks.lines]
by = "a shell"
run = ["sh", "check.sh"]
files = ["check.sh"]
`

// newChecked returns a project whose theorem asks for a check, which logs each run.
func newChecked(t *testing.T) *project {
	p := newProject(t)
	p.site.Edit("b/index.html", "is empty.", "is empty. <!-- verify: lines -->")
	p.Write("cg.toml", p.Read("cg.toml")+checkSettings)
	p.Write("check.sh", "echo $CG_BLOCK >>runs; cat >>runs; . ./outcome\n")
	p.Write("outcome", "")
	p.Write("runs", "")
	return p
}

// verify runs the checks, and stops the test unless they end with a status and in the states.
func (p *project) verify(status int, want string, args ...string) (list []site.BlockCheck) {
	p.T.Helper()
	cgtest.Must(p.T, json.Unmarshal([]byte(p.Exits(status, append([]string{"site", "verify", "--json"}, args...)...).Stdout), &list))
	var got []string
	for _, c := range list {
		got = append(got, fmt.Sprint(c.Key, " ", c.Check, " ", c.State))
	}
	if strings.Join(got, ", ") != want {
		p.T.Fatalf("got %q, want %s", got, want)
	}
	return list
}

func TestOnlyVerifyRunsACheckAndOnlyWhenItIsDue(t *testing.T) {
	p := newChecked(t)
	p.site.Edit("a.html", `id="def-a"`, `id="def-a" data-cg-verify="touch"`)
	p.build()
	p.deploy()
	p.CG("status")
	p.verify(0, "w/def-a touch pending, w/thm-b lines proven")
	p.verify(1, "w/def-a touch pending, w/thm-b lines proven", "--strict")
	if got := p.Read("runs"); got != "w/thm-b\nNo thick set is empty.\n" {
		t.Errorf("the check was given %q", got)
	}
	cgtest.Contains(t, p.CG("status").Stdout, "the results of checks have changed")
	p.deploy()
	cgtest.Contains(t, p.onBranch("checks.json"), `"w/thm-b"`, `"state": "proven"`, `"by": "a shell"`)
	cgtest.Contains(t, p.onBranch("blocks/b/index.html.json"), `"checks":true`)
	cgtest.Lacks(t, p.onBranch("notes.json")+p.CG("note", "list").Stdout, "lines")
	cgtest.Lacks(t, p.CG("status").Stdout, "A deploy is due")

	p.Remove("gh-pages")
	p.site.Edit("b/index.html", "thm-b", "thm-renamed")
	p.deploy()
	p.verify(0, "w/def-a touch pending, w/thm-renamed lines proven")
	cgtest.Lacks(t, p.Read("runs"), "renamed")

	p.Edit("cg.toml", checkSettings, "")
	p.deploy()
	cgtest.Lacks(t, p.remote.Git("ls-tree", "gh-pages"), "checks.json")
}

func TestARerunAloneDoesNotClearAStaleCheck(t *testing.T) {
	p := newChecked(t)
	p.verify(0, "w/thm-b lines proven")
	p.site.Edit("a.html", "every", "some")
	p.build()
	cgtest.Contains(t, p.Read("gh-pages/checks.json"), `"state": "stale"`)
	cgtest.Contains(t, p.CG("status").Stdout, "stale or failed: 1", "Theorem (thm-b)")
	cgtest.Contains(t, p.CG("site", "impact", "--against", "../site").Stdout, "lines on Theorem (thm-b)  w/thm-b", "stale: Definition (def-a) changed")
	p.verify(0, "w/thm-b lines stale")
	p.Write("outcome", "exit 1")
	p.verify(1, "w/thm-b lines failed")
	p.Write("outcome", "")
	p.verify(1, "w/thm-b lines stale", "--strict")
	cgtest.Contains(t, p.Exits(1, "site", "verify", "--confirm", "w/def-a").Stderr, "no block w/def-a asks for a check")
	p.verify(0, "w/thm-b lines proven", "--confirm", "w/thm-b")

	p.site.Edit("b/index.html", "is empty", "is ever empty")
	p.verify(0, "w/thm-b lines stale")
	p.Edit("check.sh", "cat", "true; cat")
	p.verify(0, "w/thm-b lines proven")

	p.build()
	p.Edit("check.sh", "true; ", "")
	p.build()
	cgtest.Contains(t, p.Read("gh-pages/checks.json"), `"state": "stale"`)
	p.verify(0, "w/thm-b lines proven")
}

func TestAFailedCheckSaysWhyAndPublishesNoOutput(t *testing.T) {
	p := newChecked(t)
	p.Write("outcome", "echo the sides differ >&2; exit 3")
	cgtest.Contains(t, p.Exits(1, "site", "verify").Stdout, "exit status 3", "the sides differ")
	cgtest.Contains(t, p.CG("status").Stdout, "its last run failed")
	p.deploy()
	cgtest.Lacks(t, p.onBranch("checks.json"), "differ", "proven")

	for _, c := range [][3]string{
		{`files = [`, "timeout = \"50ms\"\nfiles = [", "did not finish in 50ms"},
		{`["sh", `, `["no-such-program", `, "no-such-program was not found"},
		{`files = [`, `files = ["gone.py", `, "gone.py cannot be read"},
	} {
		p.Write("outcome", "sleep 600 & sleep 600")
		p.Edit("cg.toml", c[0], c[1])
		cgtest.Contains(t, p.verify(1, "w/thm-b lines failed")[0].Why, c[2])
	}
	p.Write("gh-pages/checks.json", "{")
	cgtest.Contains(t, p.Exits(1, "site", "build").Stderr, "checks.json", "delete the file")
}

func TestTheExamplesCheckRunsWithSymPy(t *testing.T) {
	const python = "/usr/bin/python3" // Debian's, which sees python3-sympy
	if exec.Command(python, "-c", "import sympy").Run() != nil {
		cgtest.Missing(t, "SymPy", "python3-sympy")
	}
	f := cgtest.NewFolder(t)
	f.Copy(cgtest.Root()+"/testdata/site", "testdata/site")
	f.Copy(cgtest.Root()+"/testdata/checks", "testdata/checks")
	f.Write("cg.toml", (&cgtest.Folder{T: t, Dir: cgtest.Root()}).Read("cg.toml"))
	f.Edit("cg.toml", `"python3"`, `"`+python+`"`)
	cgtest.Contains(t, f.CG("site", "verify", "--strict").Stdout, "1 proven")
	f.Edit("testdata/checks/bruhat.py", "-a / c", "a / c")
	cgtest.Contains(t, f.Exits(1, "site", "verify").Stdout, "AssertionError")
}
