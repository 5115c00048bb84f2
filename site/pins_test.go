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
	cgtest.Contains(t, p.CG("status").Stdout, "text was edited\n      Lemma 2. A forest")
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
