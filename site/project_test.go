package site_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const line = `<script src="https://example.github.io/comments/comments.js" defer></script>`

var pages = map[string]string{
	"a.html":       cgtest.Page(`<p id="def-a">A set is thick if it meets every line.</p>`),
	"b/index.html": cgtest.Page(`<p id="thm-b">No <a href="../a.html#def-a">thick</a> set is empty.</p>` + "\n" + `<p class="proof">There is a line.</p>`),
}

// A project is a project folder, with a site and a bare repository for the public branch beside it.
type project struct {
	*cgtest.Folder
	top, site, remote *cgtest.Folder
}

func newProject(t *testing.T) *project {
	t.Parallel()
	return projectIn(cgtest.NewFolder(t))
}

func projectIn(top *cgtest.Folder) *project {
	p := &project{top: top, site: top.In("site"), remote: top.In("public.git")}
	for name, page := range pages {
		p.site.Write(name, page)
	}
	p.remote.Git("init", "--bare")
	return p.another("project")
}

// another returns a second project folder for the same site and branch.
func (p *project) another(name string) *project {
	other := &project{p.top.In(name), p.top, p.site, p.remote}
	other.Write("cg.toml", `[site]
root = "../site"
url = "https://example.github.io/site/"
[[workspace]]
name = "w"
dir = "."
[comments]
repo = "example/comments"
[public]
git = "../public.git"
`)
	return other
}

func (p *project) build(args ...string) (r site.Report) {
	p.T.Helper()
	cgtest.Must(p.T, json.Unmarshal([]byte(p.CG(append([]string{"site", "build", "--json"}, args...)...).Stdout), &r))
	return r
}

func (p *project) deploy(args ...string) cgtest.Result {
	p.T.Helper()
	return p.CG(append([]string{"site", "deploy"}, args...)...)
}

func parseNotes(t testing.TB, text string) []notes.Note {
	t.Helper()
	list, err := notes.Parse("notes.json", []byte(text))
	cgtest.Must(t, err)
	return list
}

func (p *project) notes() []notes.Note { return parseNotes(p.T, p.Read("gh-pages/notes.json")) }

func note(issue int) notes.Note {
	return notes.Note{Pin: pin.Pin{Key: "w/def-a"}, Issue: issue, By: "example", Date: "2026-10-20", ID: fmt.Sprint("n", issue), Text: fmt.Sprint("text ", issue)}
}

// addNotes adds notes to the working file, as an editor would.
func (p *project) addNotes(issues ...int) {
	p.T.Helper()
	p.build()
	list := p.notes()
	for _, issue := range issues {
		list = append(list, note(issue))
	}
	p.Write("gh-pages/notes.json", string(notes.Marshal(list)))
}

func (p *project) onBranch(name string) string { return p.remote.Git("show", "gh-pages:"+name) }
func (p *project) commits() string             { return p.remote.Git("rev-list", "--count", "gh-pages") }

// editBranch commits to the public branch as someone on github.com would.
func (p *project) editBranch(edit func(*cgtest.Folder)) {
	p.T.Helper()
	p.top.Remove("clone")
	clone := p.top.In("clone")
	clone.Git("init")
	if p.remote.Git("branch") != "" {
		clone.Git("pull", p.remote.Dir, "gh-pages")
	}
	edit(clone)
	clone.Git("add", "--all")
	clone.Git("commit", "--message", "Edit")
	clone.Git("push", p.remote.Dir, "HEAD:refs/heads/gh-pages")
}

func withoutNote(f *cgtest.Folder, file string, issue int) {
	f.Write(file, string(notes.Marshal(slices.DeleteFunc(parseNotes(f.T, f.Read(file)), func(n notes.Note) bool { return n.Issue == issue }))))
}

// wantNotes checks which notes the branch and the working file have.
func (p *project) wantNotes(issues ...int) {
	p.T.Helper()
	for where, list := range map[string][]notes.Note{"the branch": parseNotes(p.T, p.onBranch("notes.json")), "gh-pages/": p.notes()} {
		var got []int
		for _, n := range list {
			got = append(got, n.Issue)
		}
		if slices.Sort(got); !slices.Equal(got, issues) {
			p.T.Errorf("%s has the notes %v, want %v", where, got, issues)
		}
	}
}

// wrapGit puts a script in the place of git. It runs before each git command of cg's, with $GIT the real one.
func (p *project) wrapGit(script string) {
	p.T.Helper()
	i := slices.IndexFunc(p.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	path := strings.TrimPrefix(p.Env[i], "PATH=")
	p.top.Write("wrapper/git", "#!/bin/sh\nPATH='"+path+"'\nGIT=git\n"+script+"\nexec git \"$@\"\n")
	p.Env[i] = "PATH=" + p.top.Path("wrapper") + ":" + path
}
