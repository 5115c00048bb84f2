package bot_test

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

func TestLosingLocalChangesNothing(t *testing.T) {
	p := newProject(t, config.Live)
	p.ask("ann", "Why?\r\nAnd how?")
	p.hub.Open("", "[../../escape] "+thick, "")
	p.hub.Open("bob", "[SPHERICAL/Def-Thick]", "---\n[../../escape](file:///etc) · rev ../x")
	outside := p.In("site").Files()
	p.poll(time.Hour)
	before := p.In("local/threads").Files()
	cgtest.Contains(t, before["2.md"], "author: ghost", "block: none")
	cgtest.Contains(t, before["3.md"], "block: "+thick, "rev: none")

	p.Remove("local")
	p.hub.Requests()
	p.poll(time.Hour)
	if diff := cmp.Diff(before, p.In("local/threads").Files()) + cmp.Diff(outside, p.In("site").Files()); diff != "" || len(p.writes()) > 0 {
		t.Errorf("something was written:\n%s", diff)
	}
	p.wantCalls(3)
	if info, err := os.Stat(p.Path("local")); err != nil || info.Mode().Perm() != 0o700 || p.Read("local/.gitignore") != "*\n" {
		t.Errorf("local/ is not private: %v", err)
	}
}

func TestAPollWithNothingDueIsCheap(t *testing.T) {
	p := newProject(t, config.Publish)
	p.ask("ann", "Answered.")
	p.hub.Advance(time.Hour)
	p.ask("bob", "Not due.")
	p.poll(0)
	starts, head := len(p.model.Starts()), p.head()
	for range 2 {
		p.hub.Requests()
		p.poll(2 * time.Minute)
		log := p.hub.Requests()
		for _, r := range log {
			if len(log) > 3 || !r.Conditional || r.Writes() {
				t.Fatalf("requests: %+v", log)
			}
		}
	}
	if len(p.model.Starts()) != starts || p.head() != head {
		t.Error("the model was started, or the branch moved")
	}
}

func TestEachModeWritesOnlyWhatItMay(t *testing.T) {
	for mode, comments := range map[config.Mode]int{config.Mirror: 0, config.Shadow: 0, config.Live: 3} {
		t.Run(string(mode), func(t *testing.T) {
			p := newProject(t, mode)
			head := p.head()
			p.model.Queue(claudetest.Usual, claudetest.Reply("Perhaps.", "needs-maintainer"))
			asked, quiet := p.ask("ann", "This is wrong."), p.ask("bob", "Why?")
			p.hub.Comment(quiet, author, "Because.")
			p.hub.Comment(asked, "ann", "/publish")
			p.hub.Comment(asked, "ann", "/summary")
			p.poll(15 * day)
			p.poll(time.Minute)
			p.said(asked, comments)
			p.wantClosed(quiet, mode == config.Live)
			if p.head() != head {
				t.Error("the public branch moved")
			}
			if mode == config.Live {
				return
			}
			p.wantLabels(asked, thick)
			for _, r := range p.writes() {
				if !strings.HasSuffix(r.Path, "/labels") {
					t.Errorf("%+v", r)
				}
			}
		})
	}
}

func TestADryRunOnlyPrintsThePlan(t *testing.T) {
	p := newProject(t, config.Publish)
	p.set("calls_per_poll = 1")
	p.ask("ann", "Why?")
	p.hub.Comment(p.ask("bob", "How?"), "bob", "/publish")
	p.hub.Advance(time.Hour)
	cgtest.Contains(t, p.CG("bot", "poll", "--dry-run").Stdout,
		"planned label #1: it is about "+thick, "planned reply #1: ann has waited for 60 minutes", "waits   reply #2", "calls_per_poll")
	var report bot.Report
	cgtest.Must(t, json.Unmarshal([]byte(p.CG("bot", "poll", "--dry-run", "--json").Stdout), &report))
	if len(report.Steps) != 4 || len(p.writes())+len(p.model.Starts())+len(p.overview().Threads) > 0 {
		t.Errorf("something happened: %+v", report)
	}
}

func TestLabelling(t *testing.T) {
	p := newProject(t, config.Mirror)
	refused, retitled := p.ask("ann", "Why?"), p.hub.Open("bob", "[spherical/def-span]", "")
	p.hub.Fail(githubtest.Fault{Path: "/issues/1/labels", Status: 422})
	cgtest.Contains(t, p.poll(0).Stderr, "#1 cannot have the label")
	p.hub.Retitle(retitled, "[spherical/thm-main]")
	p.poll(time.Minute)
	p.wantLabels(refused)
	p.wantLabels(retitled, "spherical/thm-main")
	p.hub.Unlabel(retitled, "spherical/thm-main")
	p.poll(time.Minute)
	p.wantLabels(retitled)

	for range 23 {
		p.ask("ann", "A backlog.")
	}
	cgtest.Contains(t, p.poll(time.Minute).Stdout, "3 left for later polls")
	p.wantLabels(25, thick)
	p.wantLabels(3)
}

func TestAPollThatCannotRunSaysWhyInOneLine(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.ask("ann", "Why?")
	p.poll(0)
	oneLine := func(want string) {
		t.Helper()
		r := p.Exits(75, "bot", "poll")
		cgtest.Contains(t, r.Stderr, want)
		if strings.Count(r.Stdout+r.Stderr, "\n") != 1 {
			t.Errorf("got %q", r.Stdout+r.Stderr)
		}
	}
	release, err := lock.Bot(t.Context(), p.Dir, 0)
	cgtest.Must(t, err)
	oneLine("lock")
	release()

	p.hub.Fail(githubtest.Fault{})
	p.Write("local/bot.log", strings.Repeat("An old line.\n", 100_000))
	oneLine("cannot reach GitHub")
	if polls := p.overview().Polls; !strings.Contains(polls.Failure, "cannot reach") || polls.LastSuccess.IsZero() {
		t.Errorf("got %+v", polls)
	}
	if log := p.Read("local/bot.log") + p.Read("local/bot.log.1"); len(log) > 600_000 || !strings.Contains(log, "failed: cannot reach") {
		t.Errorf("the log has %d bytes: %.200s", len(log), log)
	}

	p.hub.Fail(githubtest.Fault{Status: 429, Header: http.Header{"Retry-After": {"600"}}})
	p.hub.Requests()
	oneLine("rate limit")
	oneLine("rate limit")
	if log := p.hub.Requests(); len(log) != 1 {
		t.Errorf("requests: %+v", log)
	}
}

func TestALostScriptLineIsToldOnce(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.recordNotifications()
	for losses := range 2 {
		p.CG("site", "build")
		p.poll(time.Minute)
		p.Edit(spans, "comments.js", "other.js")
		p.poll(time.Minute)
		p.poll(2 * day)
		if notified := p.Read("notified"); strings.Count(notified, "lost the script line") != losses+1 {
			t.Fatalf("notifications: %q", notified)
		}
	}
}

func TestAFaultyPageStopsNoPoll(t *testing.T) {
	p := newProject(t, config.Live)
	p.Write("site/spherical/copy.html", p.Read(spans))
	p.Edit("cg.toml", "[site]", "[site]\ngit = \"site\"")
	for _, command := range []string{"init", "add --all", "commit --message=Pages"} {
		p.In("site").Git(strings.Fields(command)...)
	}
	n := p.ask("ann", "Why?")
	cgtest.Contains(t, p.poll(time.Hour).Stderr, "cg site check")
	p.said(n, 1)
}

func TestOnePushCarriesTheNotesAndTheRefresh(t *testing.T) {
	p := newProject(t, config.Publish)
	p.CG("site", "build")
	pages := p.In("site")
	pages.Git("init", "--quiet")
	publish := func() {
		pages.Git("add", "--all")
		pages.Git("commit", "--quiet", "--message=Edit")
		pages.Git("push", "--quiet", "../site.git", "HEAD:gh-pages")
	}
	p.Git("init", "--quiet", "--bare", "site.git")
	publish()
	p.Edit("cg.toml", "[site]", "[site]\ngit = \"site.git\"")
	p.deployed().ask("ann", "Why?")
	p.CG("note", "publish", "1", "--text", "An answer.")

	p.Edit(spans, "of unit vectors is <em>thick", "of vectors is <em>thick")
	publish()
	p.Edit(spans, `id="def-span"`, `id="def-UNPUSHED"`)
	p.set("refresh = false")
	head := p.head()
	cgtest.Contains(t, p.poll(time.Minute).Stderr, "a deploy is due")
	p.Edit("cg.toml", "refresh = false", "")
	cgtest.Contains(t, p.CG("bot", "poll", "--dry-run").Stdout, "planned refresh")

	for _, reader := range []string{"bob", "cat"} {
		p.hub.Comment(p.hub.Open(reader, "[spherical/def-span]", "Why?"), reader, "/publish")
	}
	p.poll(time.Minute)
	p.poll(time.Minute)
	p.wantNotes(thick, note{Kind: "answer", By: author, Text: "An answer.", Stale: "changed"})
	p.wantNotes("spherical/def-span", note{Kind: "reader", By: "bob", Text: claudetest.UsualNote}, note{Kind: "reader", By: "cat", Text: claudetest.UsualNote})
	if commits := p.Git("-C", "public.git", "rev-list", "--count", head+"..gh-pages"); commits != "1" {
		t.Errorf("%s commits", commits)
	}
	cgtest.Lacks(t, p.Git("-C", "public.git", "log", "--patch", "gh-pages"), "UNPUSHED")
}
