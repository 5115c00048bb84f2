package site_test

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func wantFiles(t *testing.T, want, got map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the files differ (-want +got):\n%s", diff)
	}
}

func TestBuildAddsOneLineAndEjectTakesItOut(t *testing.T) {
	p := newProject(t)
	p.site.Write("ünï cödé/Latin 1.HTM", "<html><head><meta charset=latin1>\r\n</head>\r\n<div style='white-space:pre' id=def-c>M\xf6bius  % TeX\r\n</div>")
	p.site.Write("bom.html", "\ufeff<!doctype html><title>x</title><script>'</head>'</script><p id=def-d>x")
	p.site.Write("fragment.html", `<p id="def-a">a copy</p>`)
	p.site.Write("empty.html", "")
	p.site.Write(".hidden/a.html", pages["a.html"])
	cgtest.Must(t, os.Symlink(".", p.site.Path("loop")))
	cgtest.Must(t, os.Symlink("a.html", p.site.Path("same.html")))
	cgtest.Must(t, os.Chmod(p.site.Path("a.html"), 0o660))
	before := p.site.Files()

	if r := p.build(); r.Pages != 4 || r.Blocks != 6 || r.Injected != 4 {
		t.Errorf("the first build: %+v", r)
	}
	want := maps.Clone(before)
	for name, edit := range map[string][2]string{
		"a.html": {"</head>", line + "\n</head>"}, "b/index.html": {"</head>", line + "\n</head>"},
		"ünï cödé/Latin 1.HTM": {"</head>", line + "\r\n</head>"}, "bom.html": {"<p", line + "<p"},
	} {
		want[name] = strings.Replace(want[name], edit[0], edit[1], 1)
	}
	wantFiles(t, want, p.site.Files())
	if info, _ := os.Stat(p.site.Path("a.html")); info.Mode().Perm() != 0o660 {
		t.Errorf("the page's mode became %v", info.Mode())
	}
	cgtest.Contains(t, p.CG("site", "blocks").Stdout, "w/def-a", "a.html:9")

	built := p.Files()
	if r := p.build(); r.Parsed+r.Injected+r.Written != 0 || r.Blocks != 6 {
		t.Errorf("the second build: %+v", r)
	}
	wantFiles(t, built, p.Files())
	p.CG("site", "check", "--strict", "--generated")
	p.CG("site", "eject")
	wantFiles(t, before, p.site.Files())
}

func TestALineThatIsThereIsKeptOrUpdated(t *testing.T) {
	p := newProject(t)
	const theirs = `<script src="js/comments.js"></script>`
	p.site.Edit("a.html", "</body>", theirs+`<SCRIPT SRC='/comments/comments.js?v=2'></SCRIPT></body>`)
	p.site.Edit("b/index.html", "</head>", "<!-- "+line+" --></head>")
	before := p.site.Read("a.html")
	if r := p.build(); r.Injected != 1 || p.site.Read("a.html") != before {
		t.Errorf("%d pages got the line, and a.html is\n%s", r.Injected, p.site.Read("a.html"))
	}
	p.Edit("cg.toml", "[public]", "[public]\nurl = \"https://notes.example.org/\"")
	p.build()
	p.Edit("cg.toml", "notes.example.org", "new.example.org")
	p.build()
	cgtest.Contains(t, p.site.Read("a.html"), theirs+`<SCRIPT SRC='https://new.example.org/comments.js'></SCRIPT></body>`)
	cgtest.Lacks(t, p.site.Read("b/index.html"), "notes.example.org")
}

func TestAFaultyBuildWritesNothingButTheCache(t *testing.T) {
	for name, c := range map[string]struct{ file, content, want string }{
		"duplicate key": {"site/c.html", cgtest.Page(`<p id="def-a">x</p>`), `at ../site/a.html:8 and at ../site/c.html:8` + "\n" + `  fix: rename one id, or add page_scoped = ["def-a"]`},
		"UTF-16":        {"site/c.html", "\xff\xfe<\x00", "../site/c.html: error: the page is UTF-16"},
		"notes":         {"project/gh-pages/notes.json", "{\n\"w/def-a\": [],\n}", "gh-pages/notes.json:2: error: a comma"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.top.Write(c.file, c.content)
			before := p.top.Files()
			cgtest.Contains(t, p.Exits(1, "site", "check").Stderr, c.want)
			wantFiles(t, before, p.top.Files())
			cgtest.Contains(t, p.Exits(1, "site", "build").Stderr, c.want)
			cgtest.Must(t, os.RemoveAll(p.Path("local/cache")))
			cgtest.Must(t, os.Remove(p.Path("local/.gitignore")))
			wantFiles(t, before, p.top.Files())
		})
	}
}

func TestNoBlocksIsAnError(t *testing.T) {
	p := newProject(t)
	p.site.Remove("b")
	p.site.Write("a.html", cgtest.Page(`<p>x</p>`))
	cgtest.Contains(t, p.CG("site", "build").Stderr, "warning: no statement was recognised", "--skipped")
	p.site.Write("a.html", cgtest.Page(""))
	cgtest.Contains(t, p.Exits(1, "site", "build").Stderr, "found no blocks", "no text")
}

func TestTheProjectFolderMayLieInTheSite(t *testing.T) {
	p := newProject(t)
	p.Edit("cg.toml", "../site", "..")
	p.Write("local/report.html", pages["a.html"])
	p.build()
	if r := p.build(); r.Pages != 2 {
		t.Errorf("local/ or gh-pages/ was scanned: %+v", r)
	}
}

func TestTheCacheIsNeverTrustedOverTheTruth(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *project)
		parsed int
	}{
		"a same-size edit with its time set back": {func(p *project) {
			info, _ := os.Stat(p.site.Path("a.html"))
			p.site.Edit("a.html", "thick", "thack")
			cgtest.Must(p.T, os.Chtimes(p.site.Path("a.html"), info.ModTime(), info.ModTime()))
		}, 1},
		"a cited id that went": {func(p *project) { p.site.Edit("a.html", "def-a", "def-z") }, 1},
		"a page that went":     {func(p *project) { p.site.Remove("b") }, 0},
		"changed settings":     {func(p *project) { p.Edit("cg.toml", `dir = "."`, "dir = \".\"\npage_scoped = [\"*\"]") }, 2},
		"an edited note":       {func(p *project) { p.Edit("gh-pages/notes.json", `"text": "text 1"`, `"text": "text 2"`) }, 0},
		"an edited index":      {func(p *project) { p.Edit("gh-pages/blocks/a.html.json", "Definition", "Defunition") }, 0},
		"a page written again": {func(p *project) { p.site.Write("a.html", p.site.Read("a.html")) }, 0},
		"a deleted script":     {func(p *project) { p.Remove("gh-pages/comments.js") }, 0},
		"a corrupt cache": {func(p *project) {
			for name, data := range p.In("local/cache/pages").Files() {
				p.Write("local/cache/pages/"+name, strings.ReplaceAll(data, "w/", "x/"))
			}
			p.Write("local/cache/build", "garbage")
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.addNotes(1)
			p.build()
			c.change(p)
			if r := p.build(); r.Parsed != c.parsed {
				t.Errorf("parsed %d pages, want %d", r.Parsed, c.parsed)
			}
			warm := p.In("gh-pages").Files()
			p.Remove("local")
			p.Remove("gh-pages/blocks")
			p.build()
			wantFiles(t, p.In("gh-pages").Files(), warm)
		})
	}
}

func TestABuildSeesThatAPageHasBecomeADraftThoughNoPageHasChanged(t *testing.T) {
	p := newProject(t)
	const statement = `<p><b>Lemma 1.</b> Every finite tree with two or more vertices has at least two leaves.</p>`
	p.site.Write("c.html", cgtest.Page(statement))
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Write("d.html", cgtest.Page(statement))
	p.build()
	cgtest.Contains(t, p.Read("gh-pages/blocks/d.html.json"), "same_as")

	p.site.Write(".gitignore", "d.html\n")
	p.build()
	cgtest.Lacks(t, p.Read("gh-pages/blocks/d.html.json"), "same_as")
	cgtest.Contains(t, p.Read("local/draft-pages.json"), "d.html")
	p.CG("site", "check", "--generated")
}

func TestANewCgReadsEveryPageAgain(t *testing.T) {
	p := newProject(t)
	p.build()
	// Written from here, the file could still be open in a child that another test forks.
	cgtest.Must(t, exec.Command("cp", cgtest.Binary(t), p.top.Path("cg")).Run())
	cmd := p.Command("site", "build")
	cmd.Path = p.top.Path("cg")
	out, err := cmd.Output()
	cgtest.Must(t, err)
	cgtest.Contains(t, string(out), "parsed 2 pages and wrote 0 files")
}

func TestARevStaysWhileThePageDoes(t *testing.T) {
	p := newProject(t)
	p.site.Edit("b/index.html", "<title>", `<meta name="cg-rev" content="2020-02-02"><title>`)
	p.build("--no-inject")
	index := p.Read("gh-pages/blocks/a.html.json")
	today := regexp.MustCompile(`"rev":"[\d-]+"`).FindString(index)
	p.Edit("gh-pages/blocks/a.html.json", today, `"rev":"2021-01-01"`)

	p.site.Write("a.html", strings.ReplaceAll(p.site.Read("a.html"), "\n", "\r\n"))
	p.build()
	cgtest.Contains(t, p.Read("gh-pages/blocks/a.html.json"), `"rev":"2021-01-01"`)
	cgtest.Contains(t, p.Read("gh-pages/blocks/b/index.html.json"), `"rev":"2020-02-02"`)
	p.site.Edit("a.html", "thick", "fat")
	p.build()
	cgtest.Lacks(t, p.Read("gh-pages/blocks/a.html.json"), "2021-01-01")
}

func TestTheBuildSaysWhichNotesChangedState(t *testing.T) {
	p := newProject(t)
	p.addNotes(1, 2)
	cgtest.Contains(t, p.CG("site", "build").Stderr, "can never be marked stale: #1 on w/def-a, #2")
	p.CG("note", "confirm", "1")
	p.CG("note", "confirm", "2", "--block", "w/thm-b")
	p.site.Edit("a.html", "every", "some")
	cgtest.Contains(t, p.CG("site", "build").Stdout,
		"#1 on w/def-a is changed: the block's text was edited", "#2 on w/thm-b is upstream: Definition (def-a) changed")
	cgtest.Contains(t, p.Read("gh-pages/index.html"), `href="https://example.github.io/site/b/index.html#thm-b"`, "written for an earlier version")

	p.site.Edit("a.html", `def-a">A set is thick if it meets some line`, `def-new">Call 1 a unit`)
	cgtest.Contains(t, p.CG("note", "list").Stdout, "orphaned")
	cgtest.Contains(t, p.Exits(1, "note", "confirm", "1").Stderr, "--block KEY")
	p.CG("note", "confirm", "1", "--block", "w/def-new")
	p.CG("note", "rm", "2")
	cgtest.Contains(t, p.CG("note", "list", "--json").Stdout, `"key": "w/def-new"`)
	cgtest.Lacks(t, p.CG("note", "list", "--json").Stdout, "stale", "text 2")
	cgtest.Contains(t, p.Read("local/removed-notes.json"), "text 2")
}

func TestCheck(t *testing.T) {
	p := newProject(t)
	p.build()
	p.site.Write("c, d.html", cgtest.Page("<p class=lemma>x</p>\n<a href='a.html#def-gone'>x</a> <a href='gone.html#x'>y</a> <a href='paper.pdf#page=2'>z</a>"))
	cgtest.Contains(t, p.CG("site", "check").Stderr, "c, d.html: warning: the page lacks the script line",
		"c, d.html:9: warning: the link to a.html#def-gone", "gone.html#x leads to no block: there is no such page")
	cgtest.Contains(t, p.Exits(1, "site", "check", "--strict").Stdout, "0 errors, 3 warnings")
	cgtest.Contains(t, p.Exits(1, "site", "check", "--generated").Stderr, "c, d.html.json: error: this generated file is missing", "pages.json: error")

	p.site.Edit("c, d.html", "class=lemma", "id=def-a")
	p.Env = append(p.Env, "GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+p.top.Dir)
	cgtest.Contains(t, p.Exits(1, "site", "check").Stdout, "::error file=site/c%2C d.html,line=8::the key w/def-a is used twice")
}

func TestCheckCountsTheStaleNotesOfThePagesThatItReads(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	p.CG("note", "confirm", "1")
	p.build()
	p.site.Edit("a.html", "every", "some")
	cgtest.Contains(t, p.CG("site", "check").Stdout, "(1 stale)")
}

func TestSkippedExplainsAFragment(t *testing.T) {
	p := newProject(t)
	p.site.Write("part.html", "<h1>Notes</h1>\n<div id=thm-part>x</div>")
	p.site.Write("terse.html", "<meta charset=utf-8><div id=thm-terse>x</div>")
	skipped := p.CG("site", "blocks", "--skipped").Stdout
	cgtest.Contains(t, skipped, "part.html:2", "thm-part", "is a fragment")
	cgtest.Lacks(t, skipped, "thm-terse")
}

func TestBadUsageExitsWith2(t *testing.T) {
	p := newProject(t)
	for _, args := range []string{"sight", "site biuld", "site build --nope", "site build extra", "init ../site", "note rm", "site deploy --keep both"} {
		p.Exits(2, strings.Fields(args)...)
	}
	cgtest.Contains(t, p.site.Exits(1, "site", "build").Stderr, "there is no cg.toml")
	p.In("deeper").CG("site", "build")
	p.site.CG("site", "build", "--config", "../project/cg.toml")
}
