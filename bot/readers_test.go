package bot_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func TestASummaryIsRebuiltKeptOutOfNotesAndForgotten(t *testing.T) {
	const summary = "A topologist who is meeting Hecke algebras for the first time."
	p := newProject(t, config.Publish)
	n := p.ask("ann", "Why?")
	p.model.Queue(claudetest.Summary(summary))
	cgtest.Contains(t, p.CG("reader", "rebuild", "Ann").Stdout, "# ann · updated", "from #1", summary)
	cgtest.Contains(t, p.Exits(1, "reader", "rebuild", "bob").Stderr, "opened no thread")

	p.hub.Comment(n, "ann", "/summary")
	p.poll(time.Hour)
	cgtest.Contains(t, p.wantCalls(2)[1].Prompt, summary)
	p.hub.Comment(n, "ann", "/publish\n\n> meeting Hecke algebras\n\nAnd you said: "+summary)
	p.poll(time.Minute)
	for _, call := range p.model.Calls()[2:] {
		cgtest.Contains(t, call.Prompt, "And you said")
		cgtest.Lacks(t, call.Prompt, "Hecke")
	}
	p.wantNotes(thick, note{Kind: "reader", By: "ann", Text: claudetest.UsualNote})
	p.model.Queue(claudetest.NoReply)
	p.poll(time.Hour)
	p.poll(time.Minute)
	cgtest.Contains(t, p.CG("reader", "history", "ann").Stdout, claudetest.UsualSummary+"\n\n# ann", summary)

	p.CG("reader", "forget", "ann")
	before := len(p.model.Calls())
	n = p.ask("ann", "And why this?")
	p.poll(time.Hour)
	p.hub.Close(n)
	p.poll(time.Hour)
	cgtest.Lacks(t, p.wantCalls(before + 1)[before].Prompt, claudetest.UsualSummary)
	cgtest.Lacks(t, fmt.Sprint(p.In("local").Files()), claudetest.UsualSummary)
}

func TestTheDocumentedWorkflowPollsFromAnEmptyRunner(t *testing.T) {
	docs := cgtest.Folder{T: t, Dir: cgtest.Root()}
	step := regexp.MustCompile(`(?s)chmod \+x cg\n(.*?)\n\n`).FindStringSubmatch(docs.Read("docs/reference/scheduling.md"))[1]

	p := newProject(t, config.Publish)
	pages := p.In("site")
	pages.Git("init", "--quiet")
	pages.Git("add", "--all")
	pages.Git("commit", "--quiet", "--message=Publish")
	p.Git("clone", "--quiet", "--bare", "site", "site.git")
	p.Edit("cg.toml", "[site]", "[site]\ngit = \"site.git\"")
	for _, laptops := range []string{"site", "gh-pages", "local"} {
		p.Remove(laptops)
	}
	p.Write("cg", "#!/bin/sh\nexec '"+cgtest.Binary(t)+"' \"$@\"\n")
	run := func(send string) string {
		p.hub.Advance(time.Hour)
		cmd := exec.Command("sh", "-ec", step)
		cmd.Dir, cmd.Env = p.Dir, slices.Concat(p.Env, []string{"SEND=" + send})
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}

	n := p.ask("ann", "Why?")
	run("")
	cgtest.Contains(t, p.wantCalls(1)[0].Prompt, "no nonzero vector is orthogonal")
	p.Remove("local") // the cache is evicted
	run("")
	p.said(n, 1)

	p.hub.Comment(n, "ann", "/publish")
	p.model.Queue(claudetest.Note("Held back.", "needs-maintainer"))
	cgtest.Contains(t, run(""), "Held back.")
	p.wantNotes(thick)
	run("1")
	p.wantNotes(thick, note{Kind: "reader", By: "ann", Text: "Held back."})
}
