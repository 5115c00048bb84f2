package site_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// The files under testdata/formats are what users have stored. They are never regenerated:
// if one of these tests fails, the code has to change, or to gain a migration.

// frozenProject returns a copy of one that a release has left.
func frozenProject(t *testing.T, path ...string) *project {
	p := newProject(t)
	frozen := filepath.Join(cgtest.Root(), "testdata", "formats", filepath.Join(path...))
	for _, name := range []string{"site", "project"} {
		p.top.Remove(name)
		p.top.Copy(filepath.Join(frozen, name), name)
	}
	return p
}

// wantListed builds, and looks for some words in the list of notes.
func (p *project) wantListed(want ...string) {
	p.T.Helper()
	p.CG("site", "build", "--no-inject")
	cgtest.Contains(p.T, strings.Join(strings.Fields(p.CG("note", "list").Stdout), " "), want...)
}

func TestAVersion1ProjectOpensWhole(t *testing.T) {
	p := frozenProject(t, "v1")
	var keys strings.Builder
	for _, b := range p.blocks() {
		fmt.Fprintf(&keys, "%s\t%s\t\n", b.Key, b.Label)
	}
	for line := range strings.Lines(p.site.Read("blocks.tsv")) {
		cgtest.Contains(t, keys.String(), line[:strings.LastIndexByte(line, '\t')+1])
	}

	revs := p.Read("gh-pages/revs.json")
	for range 2 {
		if r := p.build(); len(r.Moves) > 0 || r.Injected > 0 || r.Notes != 6 || p.Read("gh-pages/revs.json") != revs {
			t.Errorf("the build: %+v", r)
		}
	}
	if id := parseNotes(t, `{"w/def-a": [{"issue": 1, "date": "2026-10-20", "text": "x"}]}`)[0].ID; id != "n-ff7a06ae2694" {
		t.Errorf("an entry without an id gets %s", id)
	}
}

// This project has no indexes, so its texts alone vouch for its notes.
func TestVersion2NotesAndChecksOpenWhole(t *testing.T) {
	p := frozenProject(t, "v2", "notes")
	for range 2 {
		p.wantListed(
			"w/a/lemma-2 current", "w/a/lemma-3 changed", "[-connected-]{+bipartite+}", "w/a/theorem-4 upstream", "Definition 1 changed, by way of the term “leaf”",
			"{+at most+} one", "w/a/remark-5 orphaned", "its block, Remark 5, is gone", "w/a/lemma-2.proof current",
		)
	}
	p.verify(0, "w/a/lemma-2 sum proven", "--strict")

	p.site.Edit("a.html", "{N}", "{Z}")
	p.wantListed("w/a/lemma-2 upstream", `the macro \K changed`, "[-N-]{+Z+}")
	p.verify(0, "w/a/lemma-2 sum stale")
	p.site.Remove("a.html")
	p.site.Write("b.html", cgtest.Page(`<div class="lemma"><b>Lemma 9.</b> Each graph without a cycle of odd length is bipartite, and so it can be coloured properly.</div>`))
	p.wantListed("w/b/lemma-9 changed")
}

// wholeProject returns the one of the second release, with its branch.
func wholeProject(t *testing.T) *project {
	p := frozenProject(t, "v2", "whole")
	p.editBranch(func(f *cgtest.Folder) {
		f.Copy(filepath.Join(cgtest.Root(), "testdata", "formats", "v2", "whole", "branch"), ".")
	})
	p.Edit("gh-pages/.cg-state.json", "/public.git", p.remote.Dir)
	return p
}

var wholeStates = []string{
	"w/basics/words changed", "w/cor-paths upstream", "Lemma 4 changed, by way of Theorem 2", "[-twice-]{+double+}", "w/def-leaf current",
	"w/ex-star current", "w/lem-sum current", "w/thm-bridges current", "w/thm-leaves upstream", "w/thm-leaves.proof upstream",
	"w/trees/lemma-1 changed", "Each {+nonempty+} connected", "w/trees/remark-4 orphaned", "its block, Remark 4, is gone",
}

func TestTheFirstDeployKeepsEveryStateAndTakesWithdrawnTextsOffTheBranch(t *testing.T) {
	for name, first := range map[string]func(*project){
		"after a build":         func(p *project) { p.build() },
		"with no build":         func(*project) {},
		"with gh-pages/ lost":   func(p *project) { p.Remove("gh-pages") },
		"after another command": func(p *project) { p.CG("note", "edit", "note-yfnjec", "--text", "Reworded.") },
	} {
		t.Run(name, func(t *testing.T) {
			p := wholeProject(t)
			cgtest.Contains(t, p.textsOnBranch(), "marzipan", "quillwort")
			first(p)
			p.deploy()
			p.wantListed(wholeStates...)
			p.verify(0, "w/lem-sum sum proven, w/thm-leaves sum stale")
			cgtest.Lacks(t, p.textsOnBranch()+p.onBranch("index.html"), "marzipan", "quillwort")
			cgtest.Contains(t, p.textsOnBranch(), "twice the number")
			cgtest.Contains(t, p.onBranch("notes.json"), `"block_title": "Remark 4"`)
			cgtest.Lacks(t, p.onBranch("notes.json")+p.onBranch("checks.json"), `"grounds"`, `"kept"`, `"uses"`)
			p.deploy()
			cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")

			p.site.Edit("basics.html", "double the number", "twice the number")
			p.site.Edit("trees.html", "Each nonempty", "Each")
			p.wantListed("w/cor-paths current", "w/thm-leaves current", "w/trees/lemma-1 current")
		})
	}
}

func TestAnEditBeforeTheFirstNewBuildIsMarked(t *testing.T) {
	for _, c := range []struct {
		page, old, edited string
		want              []string
	}{
		{"basics.html", "degree one", "degree two", []string{"w/def-leaf changed", "[-one-]{+two+}", "w/lem-sum current", "w/thm-bridges current"}},
		{"basics.html", "no cycle", "a cycle", []string{"w/thm-bridges upstream", "by way of the term “bridge”", "w/def-leaf current"}},
		{"basics.html", "n(n+1)/2", "n(n-1)/2", []string{"w/lem-sum changed", "w/thm-bridges upstream"}},
		{"basics.html", "{N}", "{Z}", []string{"w/lem-sum upstream", `the macro \K changed`, "w/thm-bridges current"}},
		{"trees.html", "Theorem 5", "Theorem 6", wholeStates},
		{"basics.html", "</body>", "<!-- Generated anew. --></body>", wholeStates},
	} {
		t.Run(c.edited, func(t *testing.T) {
			p := wholeProject(t)
			p.site.Edit(c.page, c.old, c.edited)
			p.wantListed(c.want...)
		})
	}
}

func TestAPageThatIsAwayAtTheUpgradeCostsNoNoteItsState(t *testing.T) {
	p := wholeProject(t)
	basics := p.site.Read("basics.html")
	p.site.Remove("basics.html")
	p.build()
	p.site.Write("basics.html", basics)
	p.wantListed(slices.DeleteFunc(slices.Clone(wholeStates), func(want string) bool { return strings.Contains(want, "by way of") })...)
	p.verify(0, "w/lem-sum sum proven, w/thm-leaves sum stale")
	p.site.Edit("basics.html", "no cycle", "a cycle")
	p.wantListed("w/thm-bridges upstream")
}

// readOtherwise makes all that is stored look as if another reading had made it: every hash is
// another, bold is spelt otherwise, and a display's text was lost.
func (p *project) readOtherwise() {
	hash := regexp.MustCompile(blocks.Reading + `:[0-9a-f]{12}`)
	rewrite := func(f *cgtest.Folder, dir string) {
		for name, content := range f.In(dir).Files() {
			if !strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".jsonl") {
				continue
			}
			content = hash.ReplaceAllStringFunc(content, func(old string) string { return fmt.Sprintf("h0:%.6x", sha256.Sum256([]byte(old))) })
			f.Write(filepath.Join(dir, name), strings.NewReplacer("**", "__", "n(n+1)/2", "[formula]").Replace(content))
		}
	}
	rewrite(p.Folder, "gh-pages")
	p.editBranch(func(f *cgtest.Folder) { rewrite(f, ".") })
}

func TestTheSameMigrationCarriesTheNextChangeOfTheReading(t *testing.T) {
	for name, c := range map[string]struct {
		first func(*project)
		want  []string
	}{
		"as it is":            {func(*project) {}, wholeStates},
		"with gh-pages/ lost": {func(p *project) { p.Remove("gh-pages") }, wholeStates},
		"after an edit": {
			func(p *project) { p.site.Edit("trees.html", "Each edge", "No edge") },
			[]string{"w/thm-bridges changed", "[-Each-]{+No+} edge", "w/lem-sum current", "w/cor-paths upstream"},
		},
		"after an edit beside a text that is read otherwise": {
			func(p *project) { p.site.Edit("basics.html", "degree one", "degree two") },
			[]string{"w/def-leaf changed", "w/lem-sum changed", "w/ex-star current"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := wholeProject(t)
			p.deploy()
			p.readOtherwise()
			c.first(p)
			p.build()
			p.deploy()
			p.wantListed(c.want...)
		})
	}
}
