package site_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

// wantOnBranch checks the states that readers see, by the number of each note.
func (p *project) wantOnBranch(want ...pin.State) {
	p.T.Helper()
	list := parseNotes(p.T, p.onBranch("notes.json"))
	if len(list) != len(want) {
		p.T.Fatalf("the branch has %d notes, want %d", len(list), len(want))
	}
	for _, n := range list {
		if n.Stale != want[n.Issue-1] {
			p.T.Errorf("on the branch %s is %v, want %v: %s", n, n.Stale, want[n.Issue-1], n.Why())
		}
	}
}

// refresh does what a poll does when the published pages have changed.
func (p *project) refresh() {
	p.T.Helper()
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(p.T, err)
	published, err := site.Published(p.T.Context(), cfg)
	cgtest.Must(p.T, err)
	_, err = site.Amend(p.T.Context(), cfg, site.Amendment{Refresh: published})
	cgtest.Must(p.T, err)
}

func TestOneEditIsConfirmedForAllThatItMarks(t *testing.T) {
	p := newChecked(t)
	p.pinNotes("w/def-a", "w/thm-b", "w/thm-b.proof")
	p.verify(0, "w/thm-b lines proven")
	p.deploy()
	p.site.Edit("a.html", "every line", "each line")
	p.site.Edit("b/index.html", "There is a line", "There is no line")
	p.build()
	p.wantStates(pin.Changed, pin.Upstream, pin.Changed)

	cgtest.Contains(t, p.Exits(1, "note", "confirm", "--edit", "w/thm-b").Stderr, "no edit of w/thm-b marks", "w/def-a", "w/thm-b.proof")
	confirmed := p.CG("note", "confirm", "--edit", "def-a")
	cgtest.Contains(t, confirmed.Stdout+confirmed.Stderr, "no longer marks 3 notes and 1 check", "Other edits still mark 1 note")
	p.deploy()
	p.wantOnBranch(pin.Current, pin.Current, pin.Changed)
	p.verify(0, "w/thm-b lines proven", "--strict")

	// What was waved through hides no later edit of the same statement.
	p.site.Edit("b/index.html", "There is no line", "There is a line")
	p.build()
	p.wantStates(pin.Current, pin.Current, pin.Current)
	p.site.Edit("a.html", "each line", "no line")
	p.build()
	p.wantStates(pin.Changed, pin.Upstream, pin.Upstream)
}

func TestAJudgementIsMadeOnceAndTakesEffectWithItsEdit(t *testing.T) {
	for _, judge := range [][]string{{"--edit", "w/def-a"}, {"1", "2"}, {"--all"}} {
		t.Run(judge[0], func(t *testing.T) {
			p := newProject(t)
			repo := p.publishSite()
			p.pinNotes("w/def-a", "w/thm-b")
			p.deploy()
			p.site.Edit("a.html", "every line", "each unpushed line")
			p.CG(append([]string{"note", "confirm"}, judge...)...)
			for range 2 {
				p.deploy()
				p.wantOnBranch(pin.Current, pin.Current)
				p.wantStates(pin.Current, pin.Current)
			}
			cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
			cgtest.Lacks(t, p.remote.Git("log", "--patch", "gh-pages"), "unpushed")

			push(repo)
			p.refresh()
			p.wantOnBranch(pin.Current, pin.Current)
			cgtest.Lacks(t, p.onBranch("notes.json"), "accepts")
			p.site.Edit("a.html", "each unpushed line", "every line")
			push(repo)
			p.refresh()
			p.wantOnBranch(pin.Changed, pin.Upstream)
		})
	}
}

func TestWhatAnUnpushedEditCitesAnewGoesOnMarking(t *testing.T) {
	type edit struct{ key, page, old, new string }
	ofBlock := edit{"w/thm-b", "b/index.html", "is empty.", `is empty, by <a href="../c.html#lem-c">this</a>.`}
	ofCited := edit{"w/def-a", "a.html", "every line.", `every line, as in <a href="c.html#lem-c">this</a>.`}
	for name, c := range map[string]struct {
		accepted   edit
		other      []edit // which is undone before it is judged
		editsFirst bool   // The lemma is edited before the deploy.
	}{
		"the block's edit":                      {ofBlock, nil, true},
		"the block's edit, deployed":            {ofBlock, nil, false},
		"the block's edit, one of two":          {ofBlock, []edit{{"", "a.html", "every line", "each line"}}, true},
		"a cited definition's edit":             {ofCited, nil, true},
		"a cited definition's edit, deployed":   {ofCited, nil, false},
		"a cited definition's edit, one of two": {ofCited, []edit{{"", "b/index.html", "is empty", "is void"}}, true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("c.html", cgtest.Page(`<p id="lem-c">Every plane has a line.</p>`))
			repo := p.publishSite()
			p.pinNotes("w/thm-b")
			p.deploy()
			for _, e := range append(c.other, c.accepted) {
				p.site.Edit(e.page, e.old, e.new)
			}
			p.CG("note", "confirm", "--edit", c.accepted.key)
			for _, e := range c.other {
				p.site.Edit(e.page, e.new, e.old)
			}
			if !c.editsFirst {
				p.deploy()
				p.wantStates(pin.Current)
			}
			p.site.Edit("c.html", "a line", "no line")
			if c.editsFirst {
				p.deploy()
			}
			p.build()
			p.wantStates(pin.Upstream)
			p.wantOnBranch(pin.Current)
			cgtest.Lacks(t, p.onBranch("notes.json")+p.onBranch("pins.jsonl"), "lem-c")

			push(repo)
			p.refresh()
			p.wantOnBranch(pin.Upstream)
			p.deploy()
			p.wantOnBranch(pin.Upstream)
			p.CG("note", "confirm", "--edit", "w/lem-c")
			p.deploy()
			p.wantOnBranch(pin.Current)
			p.wantStates(pin.Current)
		})
	}
}

func TestUnpushedEditsLeaveADeployedNoteWhereItIs(t *testing.T) {
	const before = `<h2 id="s">Sums</h2><p>We begin.</p><p>So we get</p><p>\[x = 0\]</p><p>as we claimed.</p>`
	for name, edits := range map[string][][2]string{
		"its paragraph goes": {{`<p>\[x = 0\]</p>`, ""}},
		"all around it changes": {
			{"<p>So we get", `<h2 id="t">Zero</h2><p>So we get`}, {"So we get", "Hence"}, {"as we claimed.", "which ends it."}, {"x = 0", "x = 0 + 0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("c.html", cgtest.Page(before))
			repo := p.publishSite()
			p.CG("note", "add", "c.html", "--quote", "x = 0", "--text", "Since x is small.")
			p.Edit("gh-pages/notes.json", `"issue": 0`, `"issue": 1`)
			p.deploy()
			wantAtItsFormula := func() {
				t.Helper()
				if n := parseNotes(t, p.onBranch("notes.json"))[0]; n.Stale != pin.Current || n.Key != "w/c/s" || n.Passage != `\[x = 0\]` {
					t.Errorf("on the branch the note is %s under %s, at %q", n.Stale, n.Key, n.Passage)
				}
			}
			for _, e := range edits {
				p.site.Edit("c.html", e[0], e[1])
				p.build()
			}
			p.deploy()
			wantAtItsFormula()
			p.wantStates(pin.Changed)

			p.CG("note", "confirm", "--all")
			p.deploy()
			wantAtItsFormula()
			p.wantStates(pin.Current)
			push(repo)
			p.deploy()
			if n := parseNotes(t, p.onBranch("notes.json"))[0]; n.Stale != pin.Current {
				t.Errorf("once the edits are published, the confirmed note is %s", n.Stale)
			}
			cgtest.Contains(t, p.deploy().Stdout, "Nothing to deploy")
		})
	}
}

func TestALaterJudgementFromAnotherFolderStands(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.pinNotes("w/thm-b")
	p.deploy()
	p.site.Edit("a.html", "every line", "each line")
	p.CG("note", "confirm", "--edit", "w/def-a")
	p.deploy()
	other := p.another("second")
	other.Write("cg.toml", p.Read("cg.toml"))
	other.deploy()
	p.site.Edit("a.html", "each line", "all lines")
	other.CG("note", "confirm", "--edit", "w/def-a")
	other.deploy()

	p.deploy()
	push(repo)
	p.refresh()
	p.wantOnBranch(pin.Current)
	p.wantStates(pin.Current)
}

func TestAJudgementOfAPublishedEditIsNotPutDownToTheBranch(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.pinNotes("w/def-a", "w/thm-b")
	p.deploy()
	p.site.Edit("a.html", "every line", "each line")
	push(repo)
	p.deploy()
	p.CG("note", "confirm", "--edit", "w/def-a")
	said := p.deploy().Stdout
	cgtest.Contains(t, said, "#2 on w/thm-b is current: it stands for today's text")
	cgtest.Lacks(t, said, "from the branch")
}

func TestAdoptPinsTheNotesThatAreCurrent(t *testing.T) {
	p := newProject(t)
	p.editBranch(func(f *cgtest.Folder) {
		f.Write("notes.json", `{"w/thm-b": [{"issue": 1, "rev": "2026-01-02", "text": "x"}, {"issue": 2, "rev": "2026-01-01", "text": "y"}]}`)
	})
	p.deploy("--adopt")
	p.wantOnBranch(pin.Current, pin.Changed)
	p.site.Edit("b/index.html", "There is a line", "There is no line")
	p.deploy()
	p.wantOnBranch(pin.Current, pin.Changed)
	p.site.Edit("a.html", "every", "no")
	p.deploy()
	p.wantOnBranch(pin.Upstream, pin.Changed)
}

func TestANameThatSeveralBlocksHaveMeansTheEditedOne(t *testing.T) {
	p := newProject(t)
	p.site.Write("c.html", cgtest.Page(`<div class="lemma" id="lem-c"><b>Lemma 7 (Leaves).</b> A tree has two leaves.</div>`))
	p.site.Write("d.html", cgtest.Page(`<div class="lemma" id="lem-d"><b>Lemma 7 (Units).</b> A field has many units.</div>`))
	p.pinNotes("w/lem-c", "w/lem-d")
	p.site.Edit("c.html", "two", "2")
	p.site.Edit("d.html", "many", "lots of")
	cgtest.Contains(t, p.Exits(1, "note", "confirm", "--edit", "Lemma 7").Stderr, "fits 2 edits", "w/lem-c", "w/lem-d")
	p.CG("note", "confirm", "--edit", "w/lem-d")
	p.CG("note", "confirm", "--edit", "Lemma 7")
	p.wantStates(pin.Current, pin.Current)
}

func TestTheTerminalGetsShortRowsAndNoTeX(t *testing.T) {
	p := newProject(t)
	long := strings.Repeat("long-", 30) + "label"
	p.site.Write("c.html", cgtest.Page(`<div class="lemma" id="lem-c"><b>Lemma 7 (On \(\alpha\)).</b> Each \(\beta\) is odd.</div>
<div class="lemma" id="`+long+`"><b>Lemma 8.</b> So is the \(\gamma\) of <a href="#lem-c">Lemma 7</a>.</div>`))
	listed := p.CG("site", "blocks").Stdout
	cgtest.Contains(t, listed, "w/"+long, "On α")
	cgtest.Lacks(t, listed, strings.Repeat(" ", 80))

	p.pinNotes("w/lem-c", "w/"+long)
	p.site.Edit("c.html", "is odd", "is even")
	said := p.CG("site", "build").Stdout + p.CG("note", "list").Stdout
	cgtest.Contains(t, said, "(On α) changed", "β is [-odd-]{+even+}")
	cgtest.Lacks(t, said, `\(`)
}
