package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

const draftPage = "drafts/quokka.html"

// withDraft puts the site under git, with a draft that it ignores and a note on that.
func (p *project) withDraft() {
	p.T.Helper()
	p.site.Write(draftPage, cgtest.Page(`<p id="thm-quokka">A result that is not ready.</p>`))
	p.site.Write(".gitignore", "drafts/\n")
	p.site.Git("init")
	p.build()
	p.site.Git("add", "--all")
	p.site.Git("commit", "--message=Pages")
	p.CG("note", "add", "w/thm-quokka", "--text", "The wombat step is doubtful.")
}

func (p *project) fetchPages() {
	p.Edit("cg.toml", "[[workspace]]", "git = \"../site\"\n[[workspace]]")
}

func (p *project) history() string { return p.remote.Git("log", "--patch", "gh-pages") }

func (p *project) wantAtHome(text string) {
	p.T.Helper()
	cgtest.Contains(p.T, p.Read("gh-pages/notes.json"), text)
}

func TestANoteOnADraftStaysAtHome(t *testing.T) {
	for name, arrange := range map[string]func(*project){
		"ignored":        func(*project) {},
		"with site.git":  (*project).fetchPages,
		"excluded":       func(p *project) { p.setInWorkspace(`exclude = ["drafts/**"]`) },
		"while away":     func(p *project) { p.site.Remove("drafts") },
		"away and built": func(p *project) { p.site.Remove("drafts"); p.build() },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.withDraft()
			arrange(p)
			for range 2 {
				cgtest.Contains(t, p.deploy().Stderr, "kept 1 note at home")
			}
			cgtest.Lacks(t, p.history(), "quokka", "wombat", "drafts")
			p.wantAtHome("wombat")
		})
	}
}

func TestADraftThatRepeatsAPublishedPageSharesNoNoteWithIt(t *testing.T) {
	const lemma = `<div class="lemma"><b>Lemma 1.</b> Every planar graph with no loops can be coloured with five colours, as is well known.</div>`
	for _, draft := range []string{"a-draft", "z-draft"} { // Either page may come first.
		t.Run(draft, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("m.html", cgtest.Page(lemma))
			p.site.Write(".gitignore", "*-draft.html\n")
			p.site.Git("init")
			p.site.Git("add", "--all")
			p.pinNotes("w/m/lemma-1")
			p.deploy()

			p.site.Write(draft+".html", cgtest.Page(lemma))
			p.site.Edit("m.html", "five", "four")
			cgtest.Contains(t, p.CG("note", "list").Stdout, "w/m/lemma-1", "[-five-]")
			p.site.Edit("m.html", "four", "five")

			p.CG("note", "add", "w/m/lemma-1", "--text", "For readers.")
			p.CG("note", "add", "w/"+draft+"/lemma-1", "--text", "The wombat step is doubtful.")
			p.build()
			p.deploy()
			cgtest.Contains(t, p.onBranch("notes.json"), "For readers.")
			cgtest.Lacks(t, p.history(), "wombat", draft)
			for _, n := range p.notes() {
				if onDraft := n.Page == draft+".html"; onDraft != strings.Contains(n.Text, "wombat") {
					t.Errorf("%q is on %s", n.Text, n.Page)
				}
			}
		})
	}
}

func TestANoteOnAnUnpushedBlockGoesOutWithIt(t *testing.T) {
	p := newProject(t)
	p.withDraft()
	p.fetchPages()
	p.site.Edit("a.html", "</body>", `<p id="lem-numbat">Lines are long.</p></body>`)
	p.CG("note", "add", "w/lem-numbat", "--text", "Compare the dingo.")
	p.deploy()
	cgtest.Lacks(t, p.history(), "numbat", "dingo")
	p.site.Git("commit", "--all", "--message=A lemma")
	p.deploy()
	cgtest.Contains(t, p.onBranch("notes.json"), "w/lem-numbat", "dingo")
}

func TestANoteOnUnpushedWordsGoesOutWithThem(t *testing.T) {
	for name, where := range map[string][]string{"a paragraph": {"a.html", "--quote", "numbat"}, "a block": {"w/def-a"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Edit("a.html", "</body>", "<h2>Lines</h2><p>They are straight.</p></body>")
			repo := p.publishSite()
			p.deploy()
			published := p.site.Read("a.html")
			p.site.Edit("a.html", "</body>", "<p>The numbat is new.</p></body>")
			p.site.Edit("a.html", "every line", "each line")
			p.CG(append([]string{"note", "add", "--text", "Compare the dingo."}, where...)...)
			if u := p.undeployed(); len(u.Unpublished) != 1 || u.Added != nil {
				t.Errorf("the next deploy is said to keep %d notes, and to add %d", len(u.Unpublished), len(u.Added))
			}
			cgtest.Contains(t, p.deploy().Stderr, "kept 1 note at home")

			edited := p.site.Read("a.html")
			p.site.Write("a.html", published)
			cgtest.Contains(t, p.deploy().Stderr, "kept 1 note at home")
			cgtest.Lacks(t, p.history(), "numbat", "dingo")
			p.site.Write("a.html", edited)
			push(repo)
			p.deploy()
			cgtest.Contains(t, p.onBranch("notes.json"), "dingo")
			cgtest.Lacks(t, p.onBranch("notes.json"), "stale")
		})
	}
}

func (p *project) undeployed() *site.Undeployed {
	p.T.Helper()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(p.T, err)
	pages, err := site.ToDeploy(p.T.Context(), cfg)
	cgtest.Must(p.T, err)
	placed, err := site.Notes(cfg, pages)
	cgtest.Must(p.T, err)
	working, err := site.Working(p.T.Context(), cfg)
	cgtest.Must(p.T, err)
	u, err := site.FindUndeployed(cfg, pages, working, placed)
	cgtest.Must(p.T, err)
	return u
}

func TestWordsThatWereWrittenForAnUnpushedEditGoOutWithIt(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.pinNotes("w/def-a")
	p.deploy()
	p.site.Edit("a.html", "every line", "every plane")
	p.CG("note", "edit", "1", "--text", "Planes are needed.")
	p.CG("note", "confirm", "1")
	if u := p.undeployed(); len(u.HeldBack) != 1 || u.Reworded != nil {
		t.Errorf("the next deploy is said to hold back %d notes, and to reword %d", len(u.HeldBack), len(u.Reworded))
	}
	for range 2 {
		cgtest.Contains(t, p.deploy().Stderr, "kept the new words of 1 note at home")
		p.wantOnBranch(pin.Current)
	}
	cgtest.Lacks(t, p.history(), "Planes")
	push(repo)
	p.refresh()
	p.wantOnBranch(pin.Changed)
	p.deploy()
	p.wantOnBranch(pin.Current)
	cgtest.Contains(t, p.onBranch("notes.json"), "Planes are needed.")
}

func TestAPublicNoteThatIsMovedToADraftDoesNotTellOfIt(t *testing.T) {
	p := newProject(t)
	p.withDraft()
	p.addNotes(1)
	p.deploy()
	p.CG("note", "confirm", "1", "--block", "w/thm-quokka")
	p.Edit("gh-pages/notes.json", `"text 1"`, `"reworded"`)
	for range 2 {
		cgtest.Contains(t, p.deploy().Stderr, "kept the new words of 1 note at home")
	}
	cgtest.Lacks(t, p.history(), "quokka", "reworded")
	cgtest.Contains(t, p.onBranch("notes.json"), "w/def-a", "text 1")
	cgtest.Contains(t, p.Read("gh-pages/notes.json"), "reworded")
	cgtest.Lacks(t, p.Read("gh-pages/notes.json"), `"w/def-a": [`)
}

func TestADeployTakesOffANoteWhosePageWasNeverPublished(t *testing.T) {
	p := newProject(t)
	p.site.Write("old.html", cgtest.Page(`<p id="lem-old">This page will be withdrawn.</p>`))
	p.withDraft()
	p.CG("note", "add", "w/lem-old", "--text", "An honest orphan.")
	p.deploy()
	// This is what an earlier release pushed.
	p.editBranch(func(clone *cgtest.Folder) { clone.Write("notes.json", p.Read("gh-pages/notes.json")) })
	p.site.Remove("drafts")
	p.site.Remove("old.html")
	p.Remove("local")
	p.Remove("gh-pages")
	cgtest.Contains(t, p.deploy().Stderr, "took 1 note off the branch")
	cgtest.Lacks(t, p.deploy().Stderr, "took")
	cgtest.Lacks(t, p.remote.Git("grep", "--text", "", "gh-pages"), "quokka", "wombat")
	cgtest.Contains(t, p.onBranch("notes.json"), "An honest orphan.")
	p.wantAtHome("wombat")
}

func TestADraftStaysOneOnABranchThatTracksNoPage(t *testing.T) {
	p := newProject(t)
	p.withDraft()
	p.deploy()
	p.site.Git("switch", "--orphan", "sources")
	cgtest.Contains(t, p.Exits(1, "site", "deploy", "--yes").Stderr, "found no blocks")
	p.Remove("local")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "2 of the 2 pages on the branch are gone", "for the first time: "+draftPage, "--yes")
	cgtest.Lacks(t, p.history(), "quokka", "wombat")
}

func TestADraftThatOnlyABuildHasSeenStaysOneOnAnotherBranch(t *testing.T) {
	p := newProject(t)
	p.build()
	p.site.Git("init")
	p.site.Git("add", "--all")
	p.site.Git("commit", "--message=Pages")
	p.site.Git("branch", "before-the-drafts")
	p.withDraft()
	p.site.Git("switch", "before-the-drafts")
	cgtest.Contains(t, p.deploy().Stderr, "left out 1 page")
	cgtest.Lacks(t, p.history(), "quokka", "wombat")
}

func TestAPatternMayBeSpeltAnyWay(t *testing.T) {
	p := newProject(t)
	p.site.Write("Brouillons/été.html", cgtest.Page(`<p id="thm-quokka">Not ready.</p>`))
	settings := p.Read("cg.toml")
	for _, pattern := range []string{
		"./Brouillons/**", "brouillons/**", "/Brouillons/", " Brouillons//*.HTML", "**/e\u0301te\u0301.html",
		"../site/Brouillons/**", p.site.Path("Brouillons"), "https://example.github.io/site/Brouillons/",
	} {
		p.Write("cg.toml", settings)
		p.setInWorkspace(fmt.Sprintf("exclude = [\"%s\"]", pattern))
		if r := p.build(); r.Pages != 2 || len(r.Warnings) > 0 {
			t.Errorf("with %q there are %d pages, and the warnings %v", pattern, r.Pages, r.Warnings)
		}
	}
}

func TestAPatternThatMatchesNothingIsReported(t *testing.T) {
	p := newProject(t)
	p.setInWorkspace("exclude = [\"draft/**\"]\nrender = [\"c.html\"]\npage_scoped = [\"eq-*\", \"def-*\"]")
	for _, command := range []string{"build", "build", "check", "deploy"} {
		said := p.CG("site", command).Stderr
		cgtest.Contains(t, said, `cg.toml:7: warning: the pattern "draft/**" in exclude matches no page`, `"c.html" in render`, `"eq-*" in page_scoped`)
		cgtest.Lacks(t, said, "def-*")
	}
}

func TestANoteThatWasTakenDownStaysDownWhenTheStateIsLost(t *testing.T) {
	p := newProject(t)
	p.addNotes(1, 2)
	p.deploy()
	p.editBranch(func(clone *cgtest.Folder) { withoutNote(clone, "notes.json", 1) })
	p.Remove("gh-pages/.cg-state.json")
	p.addNotes(3)
	p.deploy()
	p.wantNotes(2, 3)
	cgtest.Contains(t, p.Read("local/removed-notes.json"), "text 1")
}

func TestADeployStopsWhenPagesLookLost(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<p id="lem-c">A third page.</p>`))
	p.deploy()
	p.site.Write("a.html", "")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "now empty", "a.html")
	p.site.Remove("a.html")
	p.site.Remove("b")
	cgtest.Contains(t, p.deploy("--dry-run").Stderr, "will need --yes")
	cgtest.Contains(t, p.Exits(1, "site", "deploy").Stderr, "2 of the 3 pages", "a.html, b/index.html")
	if p.commits() != "1" {
		t.Error("something was pushed")
	}
	cgtest.Contains(t, p.deploy("--yes").Stdout, "delete blocks/a.html.json")
}

func TestAHalfWrittenPageKeepsItsIndexAndItsNotes(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	p.CG("note", "confirm", "1")
	p.deploy()
	start, _, _ := strings.Cut(p.site.Read("a.html"), "thick")
	p.site.Write("a.html", start)
	cgtest.Contains(t, p.CG("site", "build").Stderr, "a.html: warning: the page breaks off")
	p.wantStates(pin.Current)
	cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
	p.Exits(1, "site", "check")
}

func TestAPageThatCannotBeDrawnKeepsItsIndex(t *testing.T) {
	p := newDrawnProject(t)
	p.render()
	p.pinNotes(hullKey)
	p.deploy()
	index := p.onBranch("blocks/hull.html.json")
	p.Write("broken", "#!/bin/sh\nexit 1\n")
	p.Edit("cg.toml", "[site]", "[site]\nbrowser = \"./broken\"")
	p.Remove("local")
	p.build()
	cgtest.Contains(t, p.deploy().Stderr, "could not be drawn")
	if now := p.onBranch("blocks/hull.html.json"); now != index {
		t.Errorf("the index became %s", now)
	}
	p.wantStates(pin.Current)
}
