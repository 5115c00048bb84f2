package bot_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func (p *project) visit(browser *browsertest.Browser) *browsertest.Tab {
	p.T.Helper()
	return p.visitPage(browser, "spherical/spans.html")
}

// visitPage opens a page as a reader gets it, with what is on the public branch now.
func (p *project) visitPage(browser *browsertest.Browser, page string) *browsertest.Tab {
	p.T.Helper()
	branch := p.T.TempDir()
	p.Git("clone", "--quiet", "--branch=gh-pages", "public.git", branch)
	tab := browser.Tab(p.T)
	tab.Mount(siteURL, p.Path("site"))
	tab.Mount(publicURL, branch)
	tab.Open(siteURL + page)
	tab.Wait(`document.querySelector(".cg-chip")`)
	return tab
}

// submit follows the chip's link to GitHub's form, and submits that with a question.
func (p *project) submit(tab *browsertest.Tab, id, login, question string) int {
	p.T.Helper()
	form, err := url.Parse(browsertest.Eval[string](tab, `document.querySelector('.cg-chip[data-key$=' + $0 + '] a[href*="/issues/new"]').href`, id))
	cgtest.Must(p.T, err)
	body := strings.ReplaceAll(question+form.Query().Get("body"), "\n", "\r\n")
	return p.hub.Open(login, form.Query().Get("title")+"A question", body)
}

func shownNotes(tab *browsertest.Tab) string {
	tab.Wait(`document.querySelector(".cg-note")`)
	return strings.Join(tab.Texts(".cg-note"), "\n")
}

func TestFromAChipToTheAuthorsStaleAnswer(t *testing.T) {
	p := newProject(t, config.Mirror)
	browser := browsertest.Start(t)
	n := p.submit(p.visit(browser), "def-thick", "ann", "Why unit vectors?")

	p.poll(time.Minute)
	p.wantLabels(n, thick)
	cgtest.Contains(t, p.Read("local/threads/1.md"), "author: ann\nstate: open\nblock: "+thick+"\npage: spherical/spans.html\nanchor: def-thick\nrev: 20", "Why unit vectors?")
	p.wantWait(n, bot.Unanswered)

	p.hub.Comment(n, author, "Dear Ann: length plays no part.")
	p.editor(`sed 's/Dear Ann: l/L/' "$1" >"$1.new" && mv "$1.new" "$1"`)
	p.CG("note", "publish", "1")
	p.wantNotes(thick, note{Kind: "answer", By: author, Text: "Length plays no part."})
	p.wantClosed(n, true)
	cgtest.Contains(t, p.said(n, 1)[0], siteURL+"spherical/spans.html#cg-note-answer-1-")
	shown := shownNotes(p.visit(browser))
	cgtest.Contains(t, shown, "Length plays no part.", "answer from the author")
	cgtest.Lacks(t, shown, "earlier version")

	p.Edit(spans, "of unit vectors is <em>thick", "of vectors is <em>thick")
	cgtest.Contains(t, shownNotes(p.deployed().visit(browser)), "Length plays no part.", "written for an earlier version")
	if starts := p.model.Starts(); len(starts) > 0 {
		t.Errorf("mirror started the model: %v", starts)
	}
}

func TestFromAChipToAReadersNoteAndSummary(t *testing.T) {
	p := newProject(t, config.Publish)
	browser := browsertest.Start(t)
	n := p.submit(p.visit(browser), "def-thick", "ann", "Why unit vectors? I am a CANARY-chemist.")

	p.poll(19 * time.Minute)
	p.said(n, 0)
	p.poll(time.Minute)
	if reply := p.said(n, 1)[0]; !strings.HasPrefix(reply, "AI · unverified\n") || !strings.HasSuffix(reply, claudetest.UsualReply) {
		t.Errorf("the reply is %q", reply)
	}
	cgtest.Contains(t, p.wantCalls(1)[0].Prompt, "Why unit vectors?", "no nonzero vector is orthogonal")

	p.hub.Comment(n, "ann", "/publish")
	p.model.Queue(claudetest.Note("Only directions matter."), claudetest.Summary("A CANARY-chemist who likes examples."))
	p.poll(time.Minute)
	p.wantNotes(thick, note{Kind: "reader", By: "ann", Text: "Only directions matter."})
	p.wantClosed(n, true)
	cgtest.Contains(t, p.said(n, 2)[1], siteURL+"spherical/spans.html#cg-note-reader-1-")
	cgtest.Contains(t, shownNotes(p.visit(browser)), "Only directions matter.", "reader note · not checked by the author")
	cgtest.Contains(t, p.Read("local/readers/ann.md"), "# ann · updated 2026-11-02 from #1\n", "likes examples")

	p.hub.Comment(n, "ann", "/summary")
	p.poll(time.Minute)
	summary := p.said(n, 3)[2]
	cgtest.Contains(t, summary, "likes examples", "`#1`")
	p.wantClosed(n, true)

	// The summary informs her next reply. It never enters a note, even if she quotes it.
	p.hub.Comment(n, "ann", "> A CANARY-chemist who likes examples.\n\nAnd an example?")
	p.poll(20 * time.Minute)
	p.hub.Comment(n, "ann", "/publish")
	p.poll(time.Minute)
	calls := p.wantCalls(6)
	cgtest.Contains(t, calls[3].Prompt, "likes examples")
	cgtest.Lacks(t, calls[4].Prompt, "likes examples", "Published as")
	cgtest.Lacks(t, p.Git("-C", "public.git", "log", "--patch", "gh-pages"), "CANARY", "Why unit vectors", claudetest.UsualReply)
}

func TestFromASelectionToANoteAtItsParagraph(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.Write(treesPage, cgtest.Page(sections))
	p.CG("site", "build")
	browser := browsertest.Start(t)
	tab := p.deployed().visitPage(browser, "spherical/trees.html")
	tab.Run(`const words = document.querySelectorAll("p")[1].firstChild;
		getSelection().setBaseAndExtent(words, words.data.indexOf("group"), words, words.data.indexOf(" fixes"))`)
	tab.Wait(`document.querySelector('.cg-chip a[href*="mathrm"]')`) // The link is made again once the macros have come.
	n := p.submit(tab, "trees", "ann", "")
	p.poll(time.Minute)
	if c := p.view(n); !strings.Contains(c.Quote, `\mathrm{Aut}`) || !strings.HasPrefix(c.Address, siteURL+"spherical/trees.html?cg=") {
		t.Errorf("the quote is %q, and the address %q", c.Quote, c.Address)
	}

	p.CG("note", "publish", "1", "--text", "Its centre is one or the other.")
	tab = p.visitPage(browser, "spherical/trees.html")
	shownNotes(tab)
	shown := browsertest.Eval[string](tab, `document.body.innerText`)
	second, note, third := strings.Index(shown, "SECOND"), strings.Index(shown, "Its centre"), strings.Index(shown, "THIRD")
	if !slices.IsSorted([]int{0, second, note, third}) {
		t.Errorf("the page shows %q", shown)
	}
}
