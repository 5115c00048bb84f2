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
	"github.com/cwlin4916/collaborative-generation/internal/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/githubtest"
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
	p := newProject(t, config.Publish).deployed()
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
			p := newProject(t, mode).deployed()
			head := p.head()
			p.model.Queue(claudetest.Usual, claudetest.Reply("Perhaps.", "needs-maintainer"))
			asked, quiet := p.ask("ann", "This is wrong."), p.ask("bob", "Why?")
			p.hub.Comment(quiet, "cat", "Because.")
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

func TestAReplyThatMayHaveLandedIsPostedOnce(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.hub.Advance(time.Hour)
	for _, landed := range []bool{false, true} {
		p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: "/comments", Status: 502, After: landed})
		p.Exits(75, "bot", "poll")
	}
	p.poll(time.Hour)
	p.said(n, 1)
	p.wantCalls(1)
	if drafts := p.In("local/drafts").Files(); len(drafts) > 0 {
		t.Errorf("left behind: %v", drafts)
	}
}

func TestAnAnswerIsDroppedIfAPersonWasQuicker(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.model.Handle(func(claudetest.Call) claudetest.Answer {
		p.hub.Comment(n, "bob", "Because.")
		return claudetest.Usual
	})
	cgtest.Contains(t, p.poll(time.Hour).Stdout, "moved on")
	p.poll(time.Hour)
	p.said(n, 0)
	if s := p.overview().Threads[0]; s.AnsweredBy != bot.ByReader || s.Answered.Sub(s.Opened()) != time.Hour {
		t.Errorf("got %+v", s)
	}
}

func TestAMailReplyReopensAndCommandsNothing(t *testing.T) {
	p := newProject(t, config.Publish).deployed()
	n := p.ask("ann", "Why?")
	p.model.Queue(claudetest.Reply("Because. You can write\n\n/publish"))
	p.poll(time.Hour)
	p.poll(15 * day)
	p.wantClosed(n, true)
	said := p.said(n, 2)
	cgtest.Contains(t, said[1], "reply to reopen")

	p.hub.Comment(n, "ann", "On Mon, 2 Nov 2026 at 10:00, example <notifications@github.com>\r\nwrote:\r\n\r\n> "+
		strings.ReplaceAll(said[0], "\n", "\r\n> ")+"\r\n\r\nAnd in dimension 0?")
	p.poll(time.Minute)
	p.wantClosed(n, false)
	p.poll(20 * time.Minute)
	p.poll(time.Hour)
	cgtest.Contains(t, p.said(n, 3)[2], claudetest.UsualReply)
	p.wantNotes(thick)
}

func TestAClaimedErrorWaitsForTheMaintainer(t *testing.T) {
	p := newProject(t, config.Publish).deployed()
	bin := cgtest.Folder{T: t, Dir: strings.TrimPrefix(p.Env[1], "PATH=")}
	for _, program := range []string{"notify-send", "osascript"} {
		bin.Write(program, "#!/bin/sh\necho \"$@\" >>'"+p.Path("notified")+"'\n")
	}
	n := p.ask("ann", "This is false.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.wantLabels(n, thick, "needs-maintainer")
	p.hub.Unlabel(n, "needs-maintainer")
	p.poll(15 * day)
	p.wantLabels(n, thick)
	p.wantClosed(n, false)
	p.wantWait(n, bot.Flagged)
	if notified := p.Read("notified"); strings.Count(notified, "#1 ") != 1 {
		t.Errorf("notifications: %q", notified)
	}

	p.hub.Comment(n, "ann", "/publish")
	p.poll(time.Minute)
	p.Remove("local")
	cgtest.Contains(t, p.Exits(1, "bot", "send", "1").Stderr, "drafts it again")
	p.poll(time.Minute)
	cgtest.Contains(t, p.said(n, 2)[1], "held")
	p.wantNotes(thick)
	p.wantWait(n, bot.HeldNote)
	cgtest.Contains(t, p.CG("bot", "drafts").Stdout, "held note", claudetest.UsualNote, "local/drafts/1.note.md")

	p.Write("local/drafts/1.note.md", "As the author would put it.\r\n")
	p.CG("bot", "send", "1", "--dry-run")
	p.wantNotes(thick)
	p.CG("bot", "send", "1")
	cgtest.Contains(t, p.CG("bot", "send", "1").Stdout, "already")
	p.wantNotes(thick, note{Kind: "reader", By: "ann", Text: "As the author would put it."})
	p.wantClosed(n, true)
	p.said(n, 3)
}

func TestShadowDraftsCanBeComparedAndSent(t *testing.T) {
	p := newProject(t, config.Shadow)
	answered, waiting := p.ask("ann", "Why?"), p.ask("bob", "How?")
	p.poll(time.Hour)
	p.hub.Comment(answered, author, "In my own words.")
	p.poll(time.Hour)
	p.wantCalls(2)
	cgtest.Contains(t, p.Read("local/drafts/1.md"), claudetest.UsualReply)
	cgtest.Contains(t, p.CG("bot", "drafts").Stdout, "ann wrote:\n    Why?\n  drafted reply:\n    "+claudetest.UsualReply+"\n  example answered:\n    In my own words.", "cg bot send 2")
	cgtest.Contains(t, p.Exits(1, "bot", "send", "1").Stderr, "moved on")
	cgtest.Contains(t, p.Exits(1, "bot", "send", "9").Stderr, "no such issue")
	p.CG("bot", "send", "2")
	p.CG("bot", "send", "2")
	p.said(answered, 0)
	cgtest.Contains(t, p.said(waiting, 1)[0], "AI · unverified", claudetest.UsualReply)
}

func TestAUsageLimitPausesTheModelAlone(t *testing.T) {
	p := newProject(t, config.Live)
	p.ask("ann", "Why?")
	p.ask("bob", "How?")
	p.model.Queue(claudetest.UsageLimit)
	p.hub.Advance(time.Hour)
	p.Exits(75, "bot", "poll")
	late := p.ask("cat", "When?")
	cgtest.Contains(t, p.Exits(75, "bot", "poll").Stderr, "paused")
	p.wantCalls(1)
	p.wantLabels(late, thick)
	if pause := p.overview().Pause; pause == nil || !strings.Contains(pause.Reason, "limit") {
		t.Errorf("the pause is %+v", pause)
	}
	p.poll(25 * time.Hour)
	if p.wantCalls(4); p.overview().Pause != nil {
		t.Error("it is still paused")
	}
}

func TestAThreadThatFailsThriceGoesToTheMaintainer(t *testing.T) {
	p := newProject(t, config.Live)
	bad, good := p.ask("ann", "POISON"), p.hub.Open("bob", "No block", "How?")
	p.model.Handle(func(c claudetest.Call) claudetest.Answer {
		if strings.Contains(c.Prompt, "POISON") {
			return claudetest.Refusal
		}
		return claudetest.Usual
	})
	p.hub.Advance(time.Hour)
	for range 3 {
		cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "reply #1")
		p.said(good, 1)
	}
	p.wantLabels(bad, thick, "needs-maintainer")
	p.poll(time.Hour)
	p.wantCalls(4)
	p.wantWait(bad, bot.Flagged)
	p.hub.Comment(bad, author, "Here I am.")
	p.poll(time.Minute)
	p.wantLabels(bad, thick)
}

func TestCallsAreCapped(t *testing.T) {
	p := newProject(t, config.Shadow)
	p.set("calls_per_poll = 2\ncalls_per_reader = 3")
	for range 4 {
		p.ask("ann", "Why?")
	}
	p.ask("bob", "How?")
	p.model.Queue(claudetest.NoReply)
	for _, step := range []struct {
		after time.Duration
		calls int
	}{{time.Hour, 2}, {time.Minute, 4}, {time.Hour, 4}, {day, 5}, {day, 5}} {
		p.poll(step.after)
		p.wantCalls(step.calls)
	}
}

func TestALoginsNewHolderDoesNotInheritItsSummary(t *testing.T) {
	p := newProject(t, config.Live)
	p.model.Queue(claudetest.Summary("The FIRST holder."))
	p.hub.Close(p.ask("ann", "Why?"))
	p.poll(time.Minute)
	p.hub.Rename("ann", "anne")
	p.hub.Open("ann", "No block", "How?")
	p.poll(day)
	cgtest.Lacks(t, p.wantCalls(3)[2].Prompt, "FIRST")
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
	p.Remove("local/rate-limit.json") // or the test would wait its turn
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
		if cgtest.Contains(t, r.Stderr, want); strings.Count(r.Stdout+r.Stderr, "\n") != 1 {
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

func TestAFaultyPageStopsNoPoll(t *testing.T) {
	p := newProject(t, config.Live)
	p.Write("site/spherical/copy.html", p.Read(spans))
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
