package site_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

func (p *project) init(args ...string) cgtest.Result {
	p.T.Helper()
	p.Remove("cg.toml")
	return p.CG(append([]string{"init", "../site", "--repo", "example/comments", "--site-url", "https://example.github.io/My-Site"}, args...)...)
}

func (p *project) blocks() (list []blocks.Block) {
	p.T.Helper()
	cgtest.Must(p.T, json.Unmarshal([]byte(p.CG("site", "blocks", "--json").Stdout), &list))
	return list
}

func TestInitChoosesSettingsWithWhichTheBuildPasses(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<p class="lemma" id="Thmlemma1">x</p><p id="case-1">x</p><p id="def-a">y</p>`))
	p.site.Write("d.html", cgtest.Page(`<p id="case-1">x</p>`))
	p.site.Write("twice [1].html", cgtest.Page(`<p id="lem-x">x</p><p id="lem-x">y</p>`))
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Git("remote", "add", "origin", "https://me:secret@git.example.org/site.git")

	r := p.init("--public-repo", "example/notes")
	cgtest.Contains(t, r.Stdout, "Thmlemma1 are a generator's counters", "on 5 pages")
	cgtest.Contains(t, r.Stderr, "twice [1].html:8: warning: the key my-site/lem-x is used twice")
	cgtest.Lacks(t, p.Read("cg.toml"), "exclude")
	cgtest.Contains(t, p.Read("cg.toml"), `name = "my-site"`, `page_scoped = ["Thm*", "def-a", "case-[0-9]*"]`,
		`git = "https://git.example.org/site.git"`, `branch = "main"`, `url = "https://example.github.io/notes/"`)
	p.build()

	before := p.Read("cg.toml")
	cgtest.Contains(t, p.Exits(1, "init", "../site", "--repo", "a/b", "--site-url", "https://example.org/").Stderr, "never overwrites")
	if p.Read("cg.toml") != before {
		t.Error("cg.toml was overwritten")
	}
}

func TestInitTakesThePublishedBranchAndNotWorkInProgress(t *testing.T) {
	p := newProject(t)
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Git("commit", "--message=Pages")
	p.site.Git("remote", "add", "origin", "../public.git")
	p.site.Git("checkout", "-b", "draft")
	p.site.Git("push", "--set-upstream", "origin", "draft")
	p.init()
	cgtest.Contains(t, p.Read("cg.toml"), `branch = "draft"`)
	p.site.Git("push", "origin", "main")
	p.init("--site-url", "https://example.org/book/index.html")
	cgtest.Contains(t, p.Read("cg.toml"), `branch = "main"`, `name = "book"`)
}

func TestInitWithWorkspaces(t *testing.T) {
	p := newProject(t)
	p.init("--workspace", "top=.", "--workspace", "sub=b")
	if got := p.blocks(); len(got) != 3 || got[1].Key != "sub/thm-b" || got[1].Cites[0] != "top/def-a" {
		t.Errorf("%+v", got)
	}
	p.Remove("cg.toml")
	p.Exits(2, "init", "../site", "--repo", "comments", "--site-url", "https://example.org/")
}

func TestInitBlamesTheCommandLineForAWrongFolder(t *testing.T) {
	p := newProject(t)
	p.Remove("cg.toml")
	p.site.Write("index.html", pages["a.html"])
	p.site.Write("studies/one/graphs/trees/index.html", pages["a.html"])
	p.top.Write("sources/trees.tex", "")
	for args, fix := range map[string]string{
		"../stie":                            "perhaps ../site",
		"../sources":                         "perhaps ../site",
		"../site/index.html":                 "such as ../site",
		"../site --workspace t=graphs/trees": "write --workspace t=studies/one/graphs/trees",
		"../site --workspace t=B":            "write --workspace t=b",
		"../site --workspace t=../sources":   "a folder that holds it",
	} {
		said := p.Exits(1, strings.Fields("init --site-url https://example.github.io/site/ "+args)...).Stderr
		cgtest.Contains(t, said, fix)
		cgtest.Lacks(t, said, "cg.toml")
	}
	p.site.Write("figures/tree.svg", "")
	said := p.init("--workspace", "t=../site/studies/one/graphs/trees/", "--workspace", "b="+p.site.Path("b"), "--workspace", "f=figures").Stderr
	cgtest.Contains(t, p.Read("cg.toml"), `dir = "studies/one/graphs/trees"`, `dir = "b"`)
	cgtest.Contains(t, said, "the workspace f has no page")
}

func TestInitNoticesAFolderAboveTheSite(t *testing.T) {
	p := newProject(t)
	p.top.Remove("site")
	p.site.Write("_book/a.html", pages["a.html"])
	cgtest.Contains(t, p.init().Stderr, "under https://example.github.io/My-Site/_book/", "with that folder")
}

func TestRealSitesBuildWithNoEditedSetting(t *testing.T) {
	sites, _ := filepath.Glob(cgtest.Corpus(t, "pages", "*", "*"))
	if len(sites) == 0 {
		t.Fatal("the corpus has no sites")
	}
	for _, dir := range sites {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			p := newProject(t)
			p.top.Remove("site")
			p.top.Copy(dir, "site")
			before := p.site.Files()
			p.init()
			p.build()
			if r := p.build(); r.Parsed+r.Written+r.Injected != 0 {
				t.Errorf("the second build: %+v", r)
			}
			p.CG("site", "eject")
			wantFiles(t, before, p.site.Files())
		})
	}
}

func TestRealRevisionsMarkOnlyEditedBlocks(t *testing.T) {
	// From the diffs of the two revisions, with numbers and counters left aside.
	// These notes have only a hash, so the sections and pages around an edit are marked too.
	const inBlueprint = "C3 chp-dictionary/chp:dictionary chp-dictionary/page chp-mainthm/a0000000010 chp-mainthm/page"
	for generator, edited := range map[string]string{"leanblueprint": inBlueprint, "sphinx": ""} {
		t.Run(generator, func(t *testing.T) {
			p := newProject(t)
			show := func(revision string) {
				p.top.Remove("site")
				p.top.Copy(cgtest.Corpus(t, "history", generator, revision), "site")
			}
			show("before")
			p.init()
			var list []notes.Note
			for _, b := range p.blocks() {
				list = append(list, notes.Note{Pin: pin.Pin{Key: b.Key, Hash: b.Hash}, ID: b.Key, Text: b.Title})
			}
			p.Write("gh-pages/notes.json", string(notes.Marshal(list)))
			show("after")
			p.build()
			hashes := map[string]string{}
			for _, b := range p.blocks() {
				hashes[b.Key] = b.Hash
			}
			var marked []string
			for _, n := range p.notes() {
				if n.Stale != pin.Current {
					marked = append(marked, strings.TrimPrefix(n.ID, "my-site/"))
				} else if hashes[n.Key] != n.Hash {
					t.Errorf("the note of %s is under other text, at %s", n.ID, n.Key)
				}
			}
			if got := strings.Join(marked, " "); got != edited || len(list) < 10 {
				t.Errorf("of %d notes, marked %q, want %q", len(list), got, edited)
			}
		})
	}
}
