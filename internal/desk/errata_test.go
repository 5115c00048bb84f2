package desk_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

// readPage opens a page of the site as a reader does, with what is on the public branch now, and waits for its chips.
func (p *project) readPage(page string) *browsertest.Tab {
	p.T.Helper()
	branch := p.T.TempDir()
	p.Git("clone", "--quiet", "--branch", "gh-pages", "public.git", branch)
	tab := browsertest.Start(p.T).Tab(p.T)
	tab.Mount("https://example.github.io/proofs/", p.Path("site"))
	tab.Mount("https://example.github.io/collaborative-generation/", branch)
	tab.Open("https://example.github.io/proofs/" + page)
	tab.Wait(`document.querySelector(".cg-chip")`)
	return tab
}

// claim opens a thread as the chip of a block does, with a selection and the reader's words above the footer.
func (p *project) claim(login, key, text string) {
	p.T.Helper()
	tab := p.readPage("spherical/spans.html")
	defer tab.Close()
	link, err := url.Parse(browsertest.Eval[string](tab, `document.querySelector($0).href`, `.cg-chip[data-key="`+key+`"] [href*="/issues/new"]`))
	cgtest.Must(p.T, err)
	p.hub.Open(login, link.Query().Get("title"), text+link.Query().Get("body"))
}

func TestAClaimedErrorIsFollowedUntilItIsFixed(t *testing.T) {
	t.Parallel()
	const lemma, erratum = "spherical/lem-normal", "The subspace has to be closed."
	p := newProject(t, "live")
	p.claim("ann", lemma, "> proper subspace\n\nThis is wrong for a dense one.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll()
	cgtest.Contains(t, p.CG("status").Stdout, "1 flagged", "To settle: 1, with #1 above")

	s := p.openDesk()
	s.visit("waiting")
	s.awaitText(".block mark", "proper subspace")
	s.fill("#reply textarea", "You are right, I will fix it.")
	s.do("#reply .primary")
	s.awaitText(".settled", "It stays in To settle")
	cgtest.Contains(t, p.CG("status").Stdout, "No thread waits", "To settle: 1", "Lemma 4", "--erratum")

	s.visit("settle?thread=1&write=note")
	s.fill(".compose textarea", erratum)
	s.Click("[name=erratum]")
	s.await(".public .erratum-note")
	s.do(".compose .primary")
	s.awaitText("#rows h3", "Errata to fix")
	s.follow(".published a")
	s.awaitText(".graphs", "Proof of Theorem 5")
	cgtest.Contains(t, p.CG("status").Stdout, "To settle: 1", "cg note fixed N")

	reader := p.readPage("spherical/spans.html")
	reader.Wait(`document.querySelector(".cg-note")?.textContent.includes($0)`, erratum)
	reader.Wait(`document.body.innerText.includes("this uses has an erratum: Lemma 4")`)
	cgtest.Lacks(t, reader.Texts("body")[0], "ann ", "dense")
	reader.Close()

	p.Edit(spans, "Every proper", "Every closed proper")
	s.visit("settle")
	s.follow(".caution a")
	s.awaitText(".diff ins", "closed")
	s.awaitText(`[data-key="w"]`, "It is still wrong")
	if yes := s.Texts(`[data-key="y"]`); len(yes) > 0 {
		t.Errorf("under the question whether the edit fixed it, y means %q", yes)
	}
	cgtest.Contains(t, s.try("#fixed .primary"), "publish")
	if p.hub.Issue(1).Closed {
		t.Fatal("the reporter was told before the fix was published")
	}
	s.visit("deploy")
	s.do("#deploy .primary")
	s.visit("settle")
	s.follow(".caution a")
	s.await("#fixed")
	s.twice(click("#fixed .primary"))
	s.awaitText("#pane h1", "Nothing is left to settle")

	p.CG("note", "fixed", "1")
	p.poll()
	if issue := p.hub.Issue(1); !issue.Closed || p.comments("event=fixed") != 1 || !strings.Contains(issue.Comments[len(issue.Comments)-1].Body, "closed") {
		t.Errorf("the thread is %+v", issue)
	}
	cgtest.Lacks(t, p.readPage("spherical/spans.html").Texts("body")[0], "erratum")
}

func TestAFalseAlarmIsSettledInOnePress(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.Edit("cg.toml", "comments = {", `comments = {authors = ["olga"], `)
	p.hub.Invited("olga")
	p.hub.Accept("olga")
	p.hub.Label(p.ask("ann", "This is wrong", "Is it not?"), "needs-maintainer")
	p.poll()
	p.hub.Comment(1, "olga", "I will look at it.")
	p.poll()
	s := p.openDesk()
	s.visit("settle")
	s.awaitText("#rows h3", "Answered, and not settled")
	s.awaitText(".by-author header", "olga")
	s.fill("#reply textarea", "It is right as it stands.")
	s.do(`[formaction="do/reply-and-close"]`)
	s.awaitText("#pane h1", "Nothing is left to settle")
	p.poll()
	cgtest.Lacks(t, p.CG("status").Stdout, "flagged", "To settle")
	if !p.hub.Issue(1).Closed || p.comments("as it stands") != 1 {
		t.Errorf("the thread is %+v", p.hub.Issue(1))
	}
}
