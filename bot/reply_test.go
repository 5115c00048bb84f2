package bot_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

func TestAReplyThatMayHaveLandedIsPostedOnce(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.hub.Advance(time.Hour)
	for _, landed := range []bool{false, true} {
		p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: "/comments", Status: 502, After: landed})
		p.Exits(75, "bot", "poll")
		p.hub.Advance(5 * time.Minute)
	}
	p.poll(time.Hour)
	p.said(n, 1)
	p.wantCalls(1)
	if drafts := p.In("local/drafts").Files(); len(drafts) > 0 {
		t.Errorf("left behind: %v", drafts)
	}
}

func TestAReplyThatLandsLateIsNotDoubled(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.hub.Advance(time.Hour)
	p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: "/comments", Status: 504, Late: 4 * time.Minute})
	p.Exits(75, "bot", "poll")
	cgtest.Contains(t, p.poll(2*time.Minute).Stdout, "may still arrive", "3 minutes")
	cgtest.Contains(t, p.Exits(75, "bot", "send", "1").Stderr, "may still arrive")
	p.said(n, 0)
	p.poll(2 * time.Minute)
	p.poll(time.Hour)
	p.said(n, 1)
}

func TestACaptivePortalsAnswerIsNoSuccess(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	portal := func(after time.Duration, method, path, body string) {
		t.Helper()
		p.hub.Advance(after)
		p.hub.Fail(githubtest.Fault{Method: method, Path: path, Status: http.StatusOK, Body: body})
		cgtest.Contains(t, p.Exits(75, "bot", "poll").Stderr, "is not GitHub's")
	}
	for _, body := range []string{"<html>Please log in</html>", "{}"} {
		portal(0, http.MethodPost, "/issues/1/labels", body)
	}
	portal(time.Hour, http.MethodPost, "/comments", "{}")
	p.poll(time.Hour)
	p.wantLabels(n, thick)
	p.said(n, 1)
	portal(15*day, http.MethodPatch, "", "{}")
	p.poll(time.Hour)
	p.wantClosed(n, true)
}

func TestAnEmptyResultIsAFailure(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.model.Queue(claudetest.Structured(struct{}{}))
	p.hub.Advance(time.Hour)
	cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "lacks the field")
	p.wantWait(n, bot.Unanswered)
	p.poll(time.Minute)
	p.said(n, 1)
}

func TestAnAnswerIsDroppedIfAPersonWasQuicker(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.model.Handle(func(claudetest.Call) claudetest.Answer {
		p.hub.Comment(n, "bob", "Because.")
		return claudetest.Usual
	})
	cgtest.Contains(t, p.poll(time.Hour).Stdout, "moved on")
	p.model.Queue(claudetest.NoReply)
	p.poll(time.Hour)
	p.said(n, 0)
	if s := p.overview().Threads[0]; s.AnsweredBy != bot.ByReader || s.Answered.Sub(s.Opened()) != time.Hour {
		t.Errorf("got %+v", s)
	}
}

func TestAMailReplyReopensAndCommandsNothing(t *testing.T) {
	p := newProject(t, config.Publish)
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
	p := newProject(t, config.Publish)
	p.recordNotifications()
	n := p.ask("ann", "This is false.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.wantLabels(n, thick, "needs-maintainer")
	p.hub.Unlabel(n, "needs-maintainer")
	p.poll(15 * day)
	p.wantLabels(n, thick)
	p.wantClosed(n, false)
	p.wantWait(n, bot.Flagged)
	p.poll(time.Hour)
	if notified := p.Read("notified"); strings.Count(notified, "#1 ") != 2 {
		t.Errorf("want one notification on each of two days: %q", notified)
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

func TestAnEditedDraftIsKeptWhenItsThreadMovesOn(t *testing.T) {
	p := newProject(t, config.Shadow)
	n := p.ask("ann", "Why?")
	p.poll(time.Hour)
	p.Write("local/drafts/1.md", "An hour of work.\n")
	p.hub.Comment(n, "bob", "And how?")
	cgtest.Contains(t, p.poll(time.Hour).Stderr, "1.unsent.md")
	p.Write("local/drafts/1.md", "As it is sent.\n")
	p.CG("bot", "send", "1")
	if files := p.In("local/drafts").Files(); len(files) != 1 || files["1.unsent.md"] != "An hour of work.\n\n" {
		t.Errorf("the drafts are %q", files)
	}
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
	p.wantCalls(4)
	if p.overview().Pause != nil {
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

func TestALabelThatAPersonPutsBackStays(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "This is false.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.hub.Comment(n, author, "It is true.")
	p.poll(time.Minute)
	p.wantLabels(n, thick)
	p.hub.Advance(time.Minute)
	p.hub.Label(n, "needs-maintainer")
	p.poll(15 * day)
	p.wantLabels(n, thick, "needs-maintainer")
	p.wantClosed(n, false)
}

func TestClosingTurnsDownAHeldNoteAndHidesNoClaimedError(t *testing.T) {
	p := newProject(t, config.Publish)
	n := p.ask("ann", "This is false.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.hub.Comment(n, "ann", "/publish")
	p.poll(time.Minute)
	p.hub.Advance(time.Minute)
	p.hub.Close(n)
	p.poll(time.Minute)
	cgtest.Lacks(t, p.CG("bot", "drafts").Stdout, "held note")
	p.wantWait(n, bot.Flagged)
	p.hub.Unlabel(n, "needs-maintainer")
	p.poll(time.Minute)
	p.wantWait(n, "")
}

func TestWithSiteGitTheModelNeverSeesTheWorkingPages(t *testing.T) {
	p := newProject(t, config.Live)
	p.Edit("cg.toml", "[site]", "[site]\ngit = \"missing.git\"")
	n := p.ask("ann", "Why?")
	p.hub.Advance(time.Hour)
	cgtest.Contains(t, p.Exits(1, "bot", "poll").Stderr, "missing.git")
	p.wantCalls(0)
	cgtest.Contains(t, p.Read("local/threads/1.md"), "Why?")

	p.Edit("cg.toml", `"live"`, `"mirror"`)
	cgtest.Contains(t, p.poll(time.Minute).Stderr, "no thread has its block")
	p.wantLabels(n)
}
