package site_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

const (
	leaves   = `<div class="lemma" id="n1"><b>Lemma 1.</b> A forest with an edge has two vertices of degree one.</div>`
	reworded = `<div class="lemma" id="n1"><b>Lemma 1.</b> Paths are bipartite graphs.</div>
		<div class="lemma" id="n2"><b>Lemma 2.</b> A forest with an edge contains two vertices of degree one.</div>`
)

// newNotedProject has a note on the lemma about leaves, which is not deployed yet.
func newNotedProject(t *testing.T) *project {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(leaves))
	p.addNotes(1)
	p.CG("note", "confirm", "1", "--block", "w/n1")
	return p
}

// textsOnBranch returns the content of the branch's files that may hold the text of a block.
func (p *project) textsOnBranch() (all string) {
	for name := range strings.FieldsSeq(p.remote.Git("ls-tree", "-r", "--name-only", "gh-pages", "kept/", pin.FileName)) {
		all += p.onBranch(name)
	}
	return all
}

func (p *project) wantFollowed() {
	p.T.Helper()
	n := parseNotes(p.T, p.onBranch("notes.json"))[0]
	if n.Key != "w/n2" || n.Stale != pin.Changed {
		p.T.Fatalf("on the branch the note is %s, %s", n, n.Stale)
	}
	cgtest.Contains(p.T, p.onBranch("kept/"+n.ChangesFile+".json"), "an edge has two", "an edge contains two")
}

func TestPinnedTextsSurviveALostFolderAndGoWithTheirNote(t *testing.T) {
	p := newNotedProject(t)
	p.deploy()
	p.Remove("gh-pages")
	p.site.Write("c.html", cgtest.Page(reworded))
	p.deploy()
	p.wantFollowed()
	for _, command := range []string{"note list", "note list --json", "status", "status --json"} {
		cgtest.Contains(t, p.CG(strings.Fields(command)...).Stdout, "an edge [-has-]{+contains+} two")
	}
	cgtest.Contains(t, p.CG("status").Stdout, "w/n2  1 note\n      Lemma 2. A forest")
	commits := p.commits()
	p.Remove("gh-pages/kept")
	p.Remove("gh-pages/" + pin.FileName)
	if p.deploy(); p.commits() != commits {
		t.Error("the loss of the local texts changed the branch")
	}

	p.editBranch(func(f *cgtest.Folder) { withoutNote(f, "notes.json", 1) })
	p.deploy()
	for name := range p.Files() {
		cgtest.Lacks(t, name, "kept/", pin.FileName)
	}
	if left := p.textsOnBranch(); left != "" {
		t.Errorf("the branch still keeps %s", left)
	}
}

func TestTheTextOfADraftStaysOffTheBranch(t *testing.T) {
	p := newNotedProject(t)
	p.deploy()
	draft := strings.Replace(leaves, "Lemma 1.", "Lemma 1 (SECRET).", 1)
	for _, page := range []string{draft, leaves + strings.Replace(draft, "n1", "n9", 1)} { // the block itself, and a look-alike
		p.site.Write("c.html", cgtest.Page(page))
		p.CG("note", "confirm", "1", "--block", "w/n1")
		p.site.Write("c.html", cgtest.Page(reworded))
		p.build()
		p.deploy()
		if n := parseNotes(t, p.onBranch("notes.json"))[0]; n.Key != "w/n2" {
			t.Errorf("on the branch the note is %s, %s", n, n.Stale)
		}
		cgtest.Lacks(t, p.remote.Git("log", "--patch", "gh-pages"), "SECRET")
	}
}

func TestANoteOfTheBotKeepsItsText(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(leaves))
	p.deploy()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	_, err = site.Amend(t.Context(), cfg, site.Amendment{Add: []site.NewNote{{ID: "n", Key: "w/n1", Issue: 1, By: "ann", Text: "x"}}})
	cgtest.Must(t, err)
	cgtest.Contains(t, p.textsOnBranch(), "has two vertices")
	p.site.Write("c.html", cgtest.Page(reworded))
	p.another("elsewhere").deploy()
	p.wantFollowed()
}

func TestADeployHasNothingToAddToANoteOfTheBot(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<h1>On \(K_n\)</h1><p id="lem-c"><b>Lemma 1 (The graph \(K_5\)).</b> It is not planar.</p>`))
	p.deploy()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	_, err = site.Amend(t.Context(), cfg, site.Amendment{Add: []site.NewNote{{ID: "n", Key: "w/lem-c", Issue: 1, By: "ann", Text: "x"}}})
	cgtest.Must(t, err)
	cgtest.Contains(t, p.onBranch("index.html"), "K_5")
	cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
}

func TestASecondAttemptThatNamesAnotherBlockMovesTheNote(t *testing.T) {
	p := newProject(t)
	p.deploy()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	for _, key := range []string{"w/def-a", "w/thm-b"} {
		attempt := site.NewNote{ID: "n", Key: key, Issue: 1, By: "ann", Text: "x", Corrects: true}
		_, err = site.Amend(t.Context(), cfg, site.Amendment{Add: []site.NewNote{attempt}})
		cgtest.Must(t, err)
		if list := parseNotes(t, p.onBranch("notes.json")); len(list) != 1 || list[0].Key != key {
			t.Errorf("the branch has %v, want one note on %s", list, key)
		}
	}
}

func TestAReleasedNoteGainsItsText(t *testing.T) {
	p := newNotedProject(t)
	p.Write("gh-pages/notes.json", `{"w/n1": [{"issue": 1, "text": "x", "hash": "`+p.notes()[0].Hash+`", "rests_on": {}}]}`)
	p.Remove("gh-pages/kept")
	p.Remove("gh-pages/" + pin.FileName)
	p.deploy()
	p.site.Write("c.html", cgtest.Page(reworded))
	p.deploy()
	p.wantFollowed()
}

func TestASolutionThatIsTakenDownLeavesTheBranch(t *testing.T) {
	const exercise, solution = `<div class="exercise" id="ex"><b>Exercise 1.</b> Count the edges of a star.`, `<div class="solution" id="sol"><b>Solution.</b> Count the edges by the MARZIPAN rule.</div>`
	for name, sheet := range map[string]string{"beside": exercise + "</div>" + solution, "within": exercise + solution + "</div>"} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("sheet.html", cgtest.Page(`<h2 id="sheet">Sheet</h2><p>Try these.</p>`+sheet))
			p.pinNotes("w/ex", "w/sheet/sheet")
			p.deploy()
			cgtest.Lacks(t, p.textsOnBranch(), "MARZIPAN", "w/sol")
			p.pinNotes("w/ex", "w/sheet/sheet", "w/sol")
			p.deploy()
			cgtest.Contains(t, p.textsOnBranch(), "MARZIPAN")

			p.site.Edit("sheet.html", solution, "")
			for range 2 {
				p.deploy()
				cgtest.Lacks(t, p.textsOnBranch()+p.onBranch("index.html"), "MARZIPAN")
				cgtest.Contains(t, p.onBranch("notes.json"), `"block_title": "Solution`, `"orphaned"`)
			}
			cgtest.Contains(t, p.CG("note", "list").Stdout, "MARZIPAN")
		})
	}
}

func TestNothingOfADraftGoesOutWithANoteThatRestsOnIt(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<script src="secret.js"></script><div class="lemma" id="lem-c">Each zorple has \(\Quux\) by <a href="b/hush.html#def-hush">this</a>.</div>`))
	repo := p.publishSite()
	p.site.Write("secret.js", `MathJax = {tex: {macros: {Quux: "HUSH"}}}`)
	p.site.Write("b/hush.html", cgtest.Page(`<div class="definition" id="def-hush"><b>Definition (Hush).</b> A <em>zorple</em> is a hush thing.</div>`))
	p.pinNotes("w/lem-c")
	cgtest.Contains(t, p.Read("gh-pages/notes.json"), "w/def-hush", "term:zorple", "macro:")
	for _, edit := range []string{"Each", "Every"} {
		p.site.Edit("c.html", "Each", edit)
		repo.Git("commit", "--allow-empty", "--message", "Edit", "docs/c.html")
		repo.Git("push", "origin", "main")
		p.deploy()
		p.wantOnBranch(map[string]pin.State{"Every": pin.Changed}[edit])
		cgtest.Lacks(t, strings.ToLower(p.remote.Git("log", "--patch", "gh-pages")), "hush", "term:zorple", "macro:")
	}

	// Once the draft is published, its edits mark the note.
	p.CG("note", "confirm", "1")
	push(repo)
	p.deploy()
	p.site.Edit("b/hush.html", "hush thing", "loud thing")
	push(repo)
	p.refresh()
	p.wantOnBranch(pin.Upstream)
}

func TestAMissingPageDecidesNothing(t *testing.T) {
	p := newChecked(t)
	p.site.Write("0.html", cgtest.Page(`<div class="definition" id="def-empty">A set is <em>vacuous</em> if it has no point.</div>`))
	p.site.Edit("b/index.html", "is empty.", "is vacuous.")
	p.pinNotes("w/thm-b")
	p.verify(0, "w/thm-b lines proven")
	p.site.Edit("b/index.html", "No ", "Each ")
	p.verify(0, "w/thm-b lines stale")
	away := func(name string, meanwhile func()) {
		page := p.site.Read(name)
		p.site.Remove(name)
		p.build()
		meanwhile()
		p.site.Write(name, page)
		p.build()
	}
	away("b/index.html", func() {
		refusal := p.Exits(1, "note", "confirm", "1").Stderr
		cgtest.Contains(t, refusal, "b/index.html, is not there")
		cgtest.Lacks(t, refusal, "note rm")
		cgtest.Contains(t, p.CG("note", "confirm", "--all").Stderr, "is not confirmed")
		p.CG("site", "verify")
	})
	p.verify(0, "w/thm-b lines stale")

	away("0.html", func() { p.CG("note", "confirm", "1") })
	p.site.Edit("0.html", "no point", "a point")
	p.build()
	p.wantStates(pin.Upstream)
}

func TestAMarkOutlastsTheDeployThoughReadersNeverHadWhatWent(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<div class="lemma" id="lem-c">This follows from <a href="d.html#def-hush">that</a>.</div>`))
	p.site.Write("d.html", cgtest.Page(`<div class="definition" id="def-hush"><b>Definition (Hush).</b> A hush thing is quiet.</div>`))
	p.pinNotes("w/lem-c")
	p.site.Write("d.html", cgtest.Page(leaves))
	for range 2 {
		p.deploy()
		p.wantStates(pin.Upstream)
		p.wantOnBranch(pin.Upstream)
	}
	cgtest.Lacks(t, strings.ToLower(p.history()), "hush")
}
