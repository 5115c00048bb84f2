package bot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

const (
	lemmaPage = "site/spherical/marsupials.html"
	lemmaKey  = "spherical/lem-pouch"
)

// withLemma adds a page whose one block has a word that stands nowhere else.
func (p *project) withLemma() *project {
	p.Write(lemmaPage, cgtest.Page(`<p id="lem-pouch">Every wallaby is finite.</p>`))
	return p
}

func (p *project) askOnLemma() int {
	return p.hub.Open("ann", "["+lemmaKey+"] Why?", "Why is that so?")
}

func (p *project) lastPrompt() string {
	p.T.Helper()
	calls := p.model.Calls()
	if len(calls) == 0 {
		p.T.Fatal("the model was not called")
	}
	return calls[len(calls)-1].Prompt
}

func TestAPollReadsThePagesAsTheyWereDeployed(t *testing.T) {
	for name, change := range map[string]func(*project){
		"after an edit":    func(p *project) { p.Edit(lemmaPage, "wallaby", "quokka"); p.CG("site", "build") },
		"after make clean": func(p *project) { p.Remove("site") },
		"half written":     func(p *project) { p.Write(lemmaPage, "<!doctype html><html><body><p>quokka") },
		"with a draft alone": func(p *project) {
			p.Remove("site/spherical")
			p.Write("site/spherical/draft.html", cgtest.Page(`<p id="lem-pouch">Every quokka is finite.</p>`))
		},
		"with the copy lost": func(p *project) {
			p.Remove("local")
			p.Edit(spans, "</body>", "<p>Why is that so? Ask the quokka.</p></body>")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newUndeployed(t, config.Live).withLemma().deployed()
			change(p)
			n := p.askOnLemma()
			p.poll(time.Hour)
			p.said(n, 1)
			cgtest.Contains(t, p.lastPrompt(), "wallaby")
			cgtest.Lacks(t, p.lastPrompt(), "quokka")
		})
	}
}

func TestAPromptHasOnlyTheNotesThatAreDeployed(t *testing.T) {
	p := newUndeployed(t, config.Live).withLemma().deployed()
	p.CG("note", "add", lemmaKey, "--text", "Count the pouches.")
	p.CG("site", "deploy")
	p.Edit("gh-pages/notes.json", `"Count the pouches."`, `"Count the quokkas."`)
	p.CG("note", "add", lemmaKey, "--text", "Next week's hint is the numbat.")
	p.askOnLemma()
	p.poll(time.Hour)
	cgtest.Contains(t, p.lastPrompt(), "Count the pouches.")
	cgtest.Lacks(t, p.lastPrompt(), "quokka", "numbat")
}

func TestAHintIsWrittenWithoutTheSheetsSolutions(t *testing.T) {
	p := newUndeployed(t, config.Live)
	p.Write(lemmaPage, cgtest.Page(`<style>.solution { display: none }</style><h2 id="sheet">Sheet 1</h2>
		<div class="exercise" id="ex-1"><b>Exercise 1.</b> Count the pouches of a wallaby.</div>
		<div class="solution" id="sol-1"><b>Solution.</b> Count the pouches by the quokka rule.</div>
		<div class="exercise" id="ex-2"><b>Exercise 2.</b> Count them again, as in <a href="#sol-1">the last solution</a>.
			<details class="solution"><summary>Solution</summary>Count the pouches by the numbat rule.</details></div>`))
	p.deployed()
	for _, key := range []string{"ex-1", "ex-2", "marsupials/sheet"} {
		p.hub.Open("ann", "[spherical/"+key+"] A hint?", "How do I count the pouches? What is the solution of Exercise 1?")
	}
	p.poll(time.Hour)
	for _, call := range p.wantCalls(3) {
		cgtest.Contains(t, call.Prompt, "pouches of a wallaby")
		cgtest.Lacks(t, call.Prompt, "quokka", "numbat")
	}
	p.hub.Open("ann", "[spherical/sol-1] Why?", "Why does that rule hold?")
	p.poll(time.Hour)
	cgtest.Contains(t, p.lastPrompt(), "quokka")
}

func TestAQuestionWaitsForItsPage(t *testing.T) {
	p := newUndeployed(t, config.Live).withLemma()
	n := p.askOnLemma()
	cgtest.Contains(t, p.poll(time.Hour).Stderr, "no page has been deployed yet")
	p.deployed()
	p.Remove("local/published")
	p.Edit(lemmaPage, "wallaby", "quokka")
	for range 4 {
		cgtest.Contains(t, p.poll(time.Hour).Stderr, "marsupials.html", "cg site deploy")
	}
	p.wantCalls(0)
	p.wantWait(n, bot.Unanswered)

	p.Edit(lemmaPage, "quokka", "wallaby")
	p.poll(time.Hour)
	p.said(n, 1)
	cgtest.Contains(t, p.lastPrompt(), "wallaby")
}

func TestAPollNoticesADeployFromElsewhere(t *testing.T) {
	p := newUndeployed(t, config.Live).withLemma().deployed()
	p.Copy(p.Path("local/published"), "older")
	p.Edit(lemmaPage, "wallaby", "numbat")
	p.deployed()
	p.Remove("local/published")
	p.Copy(p.Path("older"), "local/published")
	p.askOnLemma()
	p.poll(time.Hour)
	cgtest.Contains(t, p.lastPrompt(), "numbat")
}

func TestACommandIsNotRefusedWhileItsPageIsMissing(t *testing.T) {
	p := newUndeployed(t, config.Publish).withLemma()
	p.Edit("cg.toml", "[site]\n", "[site]\ngit = \"site\"\n")
	pages := p.In("site")
	pages.Git("init")
	commit := func() {
		pages.Git("add", "--all")
		pages.Git("commit", "--message=Pages")
	}
	commit()
	p.CG("site", "deploy")
	n := p.askOnLemma()
	p.poll(time.Hour)

	p.Remove("site/spherical")
	p.Write("site/spherical/index.html", cgtest.Page(`<h2 id="soon">Back soon</h2>`))
	commit()
	deployed := p.head()
	p.hub.Comment(n, "ann", "/publish")
	cgtest.Contains(t, p.poll(time.Hour).Stderr, "the branch is not refreshed")
	p.said(n, 1)
	if p.head() != deployed {
		t.Error("the indexes were emptied")
	}

	pages.Git("revert", "--no-edit", "HEAD")
	p.model.Queue(claudetest.Note("Count them."))
	p.poll(time.Hour)
	p.wantNotes(lemmaKey, note{Kind: "reader", By: "ann", Text: "Count them."})
}

func TestNothingIsDecidedWhileTheBrowserCannotStart(t *testing.T) {
	const drawn = `<div id="app"></div><script>app.innerHTML = '<p id="lem-pouch">Every wallaby is finite.</p>'</script>`
	p := newProject(t, config.Publish)
	p.Write(lemmaPage, cgtest.Page(drawn))
	p.Write("browser", "#!/bin/sh\nexit 1\n")
	p.Edit("cg.toml", "[site]\n", "[site]\ngit = \"site\"\nbrowser = \""+p.Path("browser")+"\"\n")
	p.Edit("cg.toml", "[[workspace]]\n", "[[workspace]]\nrender = true\n")
	pages := p.In("site")
	for _, command := range []string{"init", "add --all", "commit --message=Pages"} {
		pages.Git(strings.Fields(command)...)
	}
	n := p.askOnLemma()
	p.hub.Comment(n, "ann", "/publish")
	for range 3 {
		cgtest.Contains(t, p.poll(time.Hour).Stdout, "waits")
	}
	p.wantCalls(0)
	p.said(n, 0)
	p.wantWait(n, bot.Unanswered)

	p.withLemma().Edit("cg.toml", "render = true", "")
	pages.Git("commit", "--all", "--message=No script")
	p.poll(time.Hour)
	cgtest.Contains(t, p.model.Calls()[0].Prompt, "wallaby")
	p.wantNotes(lemmaKey, note{Kind: "reader", By: "ann", Text: claudetest.UsualNote})
}

func TestAQuestionOnAWithdrawnBlockIsFlagged(t *testing.T) {
	p := newUndeployed(t, config.Live).withLemma().deployed()
	p.Write(lemmaPage, cgtest.Page(`<p id="def-other">Something else entirely.</p>`))
	p.deployed()
	footer := "\n\n---\n[" + lemmaKey + "](" + siteURL + strings.TrimPrefix(lemmaPage, "site/") + "#lem-pouch) · rev 2026-10-16"
	n := p.hub.Open("ann", "["+lemmaKey+"] Why?", "Why is that so?"+footer)
	p.poll(time.Hour)
	p.wantLabels(n, "needs-maintainer")
	cgtest.Lacks(t, p.lastPrompt(), "wallaby")
}
