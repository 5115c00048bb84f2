package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/laptoptest"
)

// The guide's author has the example site. Each `console` block is typed at their terminal and must print
// what it shows, and each `diff` block is an edit of their pages.
func TestTheGuidesExamplesPrintWhatItShows(t *testing.T) {
	t.Parallel()
	author := newAuthor(t)
	examples := regexp.MustCompile("(?s)```(console|diff)\n(.*?)\n```").FindAllStringSubmatch(manual(t)["docs/guide.md"], -1)
	for _, example := range examples {
		if example[1] == "diff" {
			old, replacement, _ := strings.Cut(strings.TrimPrefix(example[2], "-"), "\n+")
			author.edit(strings.ReplaceAll(old, "\n-", "\n"), strings.ReplaceAll(replacement, "\n+", "\n"))
			continue
		}
		for _, exchange := range strings.Split("\n"+example[2], "\n$ ")[1:] {
			command, shown, _ := strings.Cut(exchange, "\n")
			printed := author.run(command)
			if !pattern(shown).MatchString(printed) {
				t.Errorf("$ %s\nThe guide shows:\n%s\nIt prints:\n%s", command, shown, printed)
			}
			if strings.HasPrefix(command, "cg init") {
				author.setUp()
			}
		}
	}
	cgtest.Contains(t, author.Remote.Git("show", "gh-pages:notes.json"), "may be infinite", `"fixed"`)
}

// pattern matches what an example shows. A line "…" stands for any lines, and one that ends so
// goes on. Ids, dates, times and the widths of columns may differ.
func pattern(shown string) *regexp.Regexp {
	varying := regexp.MustCompile(`(?m)(^| )note-[a-z0-9]{6}|\b[0-9a-f]{7,8}\b|\d{4}-\d\d-\d\d|\d+ hours| …$`)
	var lines strings.Builder
	for line := range strings.Lines(shown + "\n") {
		if line == "…\n" {
			lines.WriteString(`(.*\n)*`)
			continue
		}
		line = varying.ReplaceAllLiteralString(regexp.QuoteMeta(line), `.+`)
		lines.WriteString(regexp.MustCompile(` {2,}`).ReplaceAllLiteralString(line, ` +`))
	}
	return regexp.MustCompile(`\A` + lines.String() + `\z`)
}

// An author is the one whom the guide addresses.
type author struct {
	*laptoptest.Laptop
	site *cgtest.Folder
}

// newAuthor has the example's pages without their script lines, and with the error that a reader finds.
func newAuthor(t *testing.T) *author {
	l := laptoptest.New(t)
	l.Home.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "site")
	a := &author{Laptop: l, site: l.Home.In("site")}
	line := regexp.MustCompile(`<script src="https:[^"]*/comments.js" defer></script>`)
	for name, content := range a.site.Files() {
		a.site.Write(name, line.ReplaceAllString(content, ""))
	}
	a.edit("Every proper subspace", "Every subspace")
	return a
}

// edit replaces some words on the one page that has them.
func (a *author) edit(old, replacement string) {
	a.T.Helper()
	for name, content := range a.site.Files() {
		if strings.Contains(content, old) {
			a.site.Edit(name, old, replacement)
			return
		}
	}
	a.T.Fatalf("no page says %q", old)
}

// setUp does what the guide leaves to GitHub and to the readers: there are two repositories and two threads.
func (a *author) setUp() {
	a.Edit("cg.toml", "example/site-comments", githubtest.Repo)
	a.Edit("cg.toml", "example/site-notes", laptoptest.NotesRepo)
	a.Edit("cg.toml", "https://example.github.io/site-notes", a.Public.URL)
	a.Edit("cg.toml", "[comments]", fmt.Sprintf("[comments]\napi_url = %q", a.Hub.URL))
	a.Configure(githubtest.Setup{PublicRepo: laptoptest.NotesRepo, PagesBranch: "gh-pages"})
	a.CG("site", "deploy")
	a.Hub.Open("ada", "[example/def-essential] Must it be finite?", "Does an essential family have to be finite?")
	a.Hub.Open("emmy", "[example/lem-normal] False for W = V", "No nonzero vector is orthogonal to the whole space.")
	a.CG("bot", "poll")
}

// run types a command into a shell, and returns all that it prints.
func (a *author) run(command string) string {
	a.T.Helper()
	shell := exec.Command("sh", "-c", `cg() { "$0" "$@"; }; `+command, cgtest.Binary(a.T))
	shell.Dir, shell.Env = a.Dir, a.Env
	out, err := shell.CombinedOutput()
	if err != nil {
		a.T.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}
