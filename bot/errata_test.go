package bot_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

const (
	treesPage  = "site/spherical/trees.html"
	leafLemma  = "spherical/lem-leaf"
	wrongLemma = "Every tree has at least two leaves, and removing any one of them gives a smaller tree."
	rightLemma = "Every tree with an edge has at least two leaves, and removing any one of them gives a smaller tree."
	admitted   = "A single vertex is a tree, so the lemma needs an edge."
)

const wrongLemmaBox = `<div class="lemma" id="lem-leaf"><b>Lemma 1.</b> ` + wrongLemma + `</div>`

const afterLemma = `<div class="proof"><b>Proof.</b> Take the two ends of a longest path.</div>
<div class="theorem" id="thm-edges"><b>Theorem 2.</b> A tree has one edge fewer than it has vertices.</div>
<div class="proof"><b>Proof.</b> Remove a leaf, by <a href="#lem-leaf">Lemma 1</a>, and use induction.</div>`

// withWrongLemma is a deployed project with a false lemma, which another proof cites.
func withWrongLemma(t *testing.T, mode config.Mode) *project {
	return newProject(t, mode).withPage(treesPage, wrongLemmaBox+afterLemma)
}

// withErratum has the threads of that many readers share one erratum on the lemma.
func withErratum(t *testing.T, readers int) *project {
	p := withWrongLemma(t, config.Mirror)
	command := []string{"note", "publish", "--erratum", "--text", admitted}
	for range readers {
		command = append(command, fmt.Sprint(p.hub.Open("ann", "["+leafLemma+"]", "This is false.")))
	}
	cgtest.Contains(t, p.CG(command...).Stdout, "cg note fixed 1")
	return p
}

// wantFixed checks that the branch has just one note, and whether that is a corrected erratum.
func (p *project) wantFixed(want bool) {
	p.T.Helper()
	var all []struct{ Kind, Fixed string }
	for _, list := range cgtest.Decoded[map[string][]struct{ Kind, Fixed string }](p.T, p.Git("-C", "public.git", "show", "gh-pages:notes.json")) {
		all = append(all, list...)
	}
	if len(all) != 1 || all[0].Kind != "erratum" || (all[0].Fixed != "") != want {
		p.T.Errorf("the branch has %+v", all)
	}
}

func TestAnErrorIsFollowedFromItsClaimToItsFix(t *testing.T) {
	p := withWrongLemma(t, config.Live)
	p.CG("site", "build")
	p.deployed()
	browser := browsertest.Start(t)
	const page = "spherical/trees.html"
	n := p.submit(p.visitPage(browser, page), "lem-leaf", "rosalind", "CANARY: this is false for one vertex.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.wantLabels(n, leafLemma, "needs-maintainer")

	p.hub.Comment(n, author, "You are right, I will fix it.")
	p.poll(20 * day)
	p.wantClosed(n, false)
	status := cgtest.Decoded[struct {
		ToSettle []struct{ Issue int } `json:"to_settle"`
	}](t, p.CG("status", "--json").Stdout)
	if len(status.ToSettle) != 1 || status.ToSettle[0].Issue != n {
		t.Errorf("to settle are %+v", status.ToSettle)
	}

	p.CG("note", "publish", "1", "--erratum", "--text", admitted)
	p.wantClosed(n, false)
	cgtest.Contains(t, p.said(n, 2)[1], admitted, "when the error is fixed")
	tab := p.visitPage(browser, page)
	cgtest.Contains(t, shownNotes(tab), admitted, "rratum")
	tab.Wait(`document.querySelector(".cg-warning")`)
	if lines := tab.Texts(".cg-warning"); len(lines) != 1 || !strings.Contains(lines[0], "Lemma 1") {
		t.Errorf("the proofs say %q", lines)
	}

	p.Edit(treesPage, wrongLemma, rightLemma)
	cgtest.Contains(t, p.CG("status").Stdout, "cg note fixed")
	cgtest.Contains(t, p.Exits(75, "note", "fixed", "1").Stderr, "not published yet", "cg site deploy")
	p.said(n, 2)
	p.wantFixed(false)

	p.deployed()
	cgtest.Contains(t, p.CG("note", "fixed", "1").Stdout, "#1 has been told, and is closed")
	cgtest.Contains(t, p.CG("note", "fixed", "1").Stdout, "already")
	p.poll(time.Hour)
	cgtest.Contains(t, p.said(n, 3)[2], wrongLemma, rightLemma, siteURL+page)
	p.wantClosed(n, true)
	p.wantToSettle(n, false)
	p.wantFixed(true)

	// The hint shows once the notes have come, so by then the erratum would too.
	p.CG("note", "add", "Theorem 2", "--text", "A hint.")
	tab = p.deployed().visitPage(browser, page)
	if shown := shownNotes(tab) + strings.Join(tab.Texts(".cg-warning"), ""); !strings.Contains(shown, "A hint.") || strings.Contains(shown, "rratum") {
		t.Errorf("the page shows %q", shown)
	}
	cgtest.Contains(t, p.Git("-C", "public.git", "show", "gh-pages:index.html"), admitted, time.Now().Format(time.DateOnly), "orrected")
	cgtest.Lacks(t, p.Git("-C", "public.git", "log", "--patch", "gh-pages"), "CANARY", "rosalind")
}

func TestAFixIsToldOnceInEachThreadWhateverFails(t *testing.T) {
	p := withErratum(t, 2)
	p.hub.Open("bob", "["+leafLemma+"]", "This is false for me too.")
	cgtest.Contains(t, p.CG("note", "publish", "1", "3").Stdout, "#3 has been told, and stays open, until the error is fixed")
	p.Edit(treesPage, wrongLemma, rightLemma)
	p.deployed()
	p.hub.Delete(1)
	for _, fault := range []githubtest.Fault{
		{Method: http.MethodPatch, Status: 502},
		{Method: http.MethodPatch, Status: 502, After: true},
		{Method: http.MethodPost, Status: 502},
		{Method: http.MethodPost, Status: 502, After: true},
	} {
		p.hub.Fail(fault)
		p.Exits(75, "note", "fixed", "2")
		p.hub.Advance(5 * time.Minute)
		p.wantFixed(false)
	}
	p.Remove("local/journal.json")
	p.failNextPush()
	if p.Try("note", "fixed", "2").Status == 0 {
		t.Fatal("the push did not fail")
	}
	p.CG("note", "fixed", "2")
	p.wantFixed(true)
	for _, n := range []int{2, 3} {
		cgtest.Contains(t, p.said(n, 2)[1], rightLemma)
		p.wantClosed(n, true)
		p.wantToSettle(n, false)
	}
}

func TestAnErratumWhoseStatementIsMovedCopiedOrEditedElsewhere(t *testing.T) {
	p := withErratum(t, 1)
	notFixed := func() {
		t.Helper()
		p.deployed()
		cgtest.Contains(t, p.Exits(1, "note", "fixed", "1").Stderr, "is as it was", "--text")
		p.wantNotes(leafLemma, note{Kind: "erratum", By: author, Text: admitted})
	}
	notFixed()
	const moved = "site/spherical/graphs/trees.html"
	p.Write(moved, p.Read(treesPage))
	p.Remove(treesPage)
	notFixed()
	p.Write("site/spherical/summary.html", cgtest.Page(strings.Replace(wrongLemmaBox, "lem-leaf", "again", 1)))
	p.Edit(moved, "one edge fewer", "one edge less")
	notFixed()

	p.Edit(moved, "a longest path", "a longest path, which has two")
	cgtest.Contains(t, p.Exits(75, "note", "fixed", "1", "--text", "See the proof.").Stderr, "not published yet")
	p.said(1, 1)
	p.deployed().CG("note", "fixed", "1", "--text", "See the proof.")
	cgtest.Contains(t, p.said(1, 2)[1], "See the proof.", "graphs/trees.html")
}

func TestAnErratumIsNotFixedWhileACopyHasTheError(t *testing.T) {
	const summary = "site/spherical/summary.html"
	p := withErratum(t, 1).withPage(summary, strings.Replace(wrongLemmaBox, "lem-leaf", "again", 1))
	p.Edit(treesPage, wrongLemma, rightLemma)
	cgtest.Contains(t, p.deployed().Exits(1, "note", "fixed", "1").Stderr, "spherical/summary.html", "still")
	p.said(1, 1)
	p.Edit(summary, wrongLemma, rightLemma)
	p.deployed().CG("note", "fixed", "1")
	p.wantFixed(true)
}

func TestAnErratumWhoseStatementIsWithdrawn(t *testing.T) {
	p := withErratum(t, 1)
	p.Edit(treesPage, wrongLemmaBox, "")
	p.Exits(75, "note", "fixed", "1")
	p.deployed()
	p.hub.Comment(1, "bob", "And what becomes of Theorem 2?")
	cgtest.Contains(t, p.CG("note", "fixed", "1").Stdout, "stays open")
	cgtest.Contains(t, p.said(1, 2)[1], "withdrawn or replaced Lemma 1")
	p.wantToSettle(1, true)
	p.wantFixed(true)
}

func TestAnErratumWithNoThread(t *testing.T) {
	p := withWrongLemma(t, config.Mirror)
	cgtest.Contains(t, p.CG("note", "add", "Lemma 1", "--erratum", "--text", admitted).Stdout, "Lemma 1")
	id := cgtest.Decoded[[]struct{ ID string }](t, p.CG("note", "list", "--json").Stdout)[0].ID
	p.deployed()
	p.Edit(treesPage, wrongLemma, rightLemma)
	cgtest.Contains(t, p.CG("note", "confirm", "--all").Stderr, "cg note fixed "+id)
	p.deployed()
	p.hub.Requests()
	p.CG("note", "fixed", id)
	p.wantFixed(true)
	cgtest.Contains(t, p.CG("note", "list").Stdout, "fixed 20")
	if requests := p.hub.Requests(); len(requests) > 0 {
		t.Errorf("it asked GitHub: %v", requests)
	}

	p.CG("note", "add", "Lemma 1", "--text", "A hint.")
	for _, n := range cgtest.Decoded[[]struct{ ID string }](t, p.CG("note", "list", "--json").Stdout) {
		if n.ID != id {
			cgtest.Contains(t, p.Exits(1, "note", "fixed", n.ID).Stderr, "is no erratum")
		}
	}
	cgtest.Contains(t, p.Exits(1, "note", "fixed", "7").Stderr, "no note 7")
}
