package bot_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// copied returns the project as it would be on a second machine, with the same GitHub and model.
func (p *project) copied() *project {
	other := &project{cgtest.NewFolder(p.T), p.hub, p.model}
	other.Env = append(other.Env, "GH_TOKEN="+githubtest.Token)
	other.Copy(p.Dir, ".")
	return other
}

func TestASecondMachineLeavesTheWritingToTheFirst(t *testing.T) {
	first := newProject(t, config.Live)
	first.poll(0)
	second := first.copied()
	second.recordNotifications()
	n := first.ask("ann", "Why?")
	first.hub.Requests()
	for range 2 {
		cgtest.Contains(t, second.poll(time.Hour).Stderr, "another machine", "--take-over")
	}
	if len(second.writes()) > 0 || second.overview().Polls.LeftTo == "" || strings.Count(second.Read("notified"), "another machine") != 1 {
		t.Errorf("it wrote, or did not say once that it would not: %q", second.Read("notified"))
	}
	second.wantCalls(0)
	cgtest.Contains(t, second.Read("local/threads/1.md"), "Why?")

	first.Remove("local/journal.json")
	first.poll(0)
	first.said(n, 1)

	n = first.ask("bob", "How?")
	cgtest.Lacks(t, second.CG("bot", "poll", "--take-over").Stderr, "another machine")
	cgtest.Contains(t, first.poll(time.Hour).Stderr, "another machine")
	first.said(n, 0)
	second.poll(0)
	first.said(n, 1)
}

func TestAMachineStaysTheWriterWhenItsFolderMoves(t *testing.T) {
	p := newProject(t, config.Live)
	p.poll(0)
	moved := cgtest.TempDir(t) + "/moved"
	cgtest.Must(t, os.Rename(p.Dir, moved))
	p.Dir = moved
	cgtest.Lacks(t, p.poll(0).Stderr, "another machine")
}

func TestEachRunOfAWorkflowIsTheSameMachine(t *testing.T) {
	p := newProject(t, config.Live)
	for range 2 {
		run := p.copied()
		run.Env = append(run.Env, "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY=example/bot")
		cgtest.Lacks(t, run.poll(0).Stderr, "another machine")
	}
	cgtest.Contains(t, p.poll(0).Stderr, "GitHub Actions")
}
