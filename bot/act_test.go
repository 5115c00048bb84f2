package bot_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// TestMain keeps the caller's login and git settings from the acts that run in this process.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GH_TOKEN": githubtest.Token, "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	browsertest.Main(m)
}

type verb = func(context.Context, *config.Config, bot.Act) (*bot.Sent, error)

// do does what a button at the desk does.
func (p *project) do(v verb, a bot.Act) (*bot.Sent, error) {
	return v(p.T.Context(), p.settings(), a)
}

func (p *project) must(v verb, a bot.Act) *bot.Sent {
	p.T.Helper()
	sent, err := p.do(v, a)
	cgtest.Must(p.T, err)
	return sent
}

// view returns a thread as the desk shows it.
func (p *project) view(number int) *bot.Conversation {
	return p.overview().Threads[number-1].Conversation(p.settings())
}

func (p *project) ref(number int) bot.Ref { return bot.Ref{Thread: number, Seen: p.view(number).Seen} }

// count returns how many comments of a thread hold a text.
func (p *project) count(number int, text string) (n int) {
	for _, c := range p.hub.Issue(number).Comments {
		if strings.Contains(c.Body, text) {
			n++
		}
	}
	return n
}

func (p *project) failNextPush() {
	p.Write("public.git/hooks/pre-receive", "#!/bin/sh\nrm \"$0\"\nexit 1\n")
}

func TestAFailedPublishAtTheDeskIsNotFinishedUnread(t *testing.T) {
	p := newProject(t, config.Mirror)
	n := p.ask("ann", "Why?")
	p.poll(0)
	p.failNextPush()
	if _, err := p.do(bot.PublishAnswer, bot.Act{Thread: n, Seen: p.view(n).Seen, Text: "OLD words.", Question: "A PRIVATE question?"}); err == nil {
		t.Fatal("the push did not fail")
	}
	for _, flags := range [][]string{nil, {"--question", ""}} {
		cgtest.Contains(t, p.Exits(1, append([]string{"note", "publish", "1"}, flags...)...).Stderr, "no editor", "1.answer.md")
	}
	p.editor(`cat "$1" >offered; echo 'New words.' >"$1"`)
	p.CG("note", "publish", "1")
	cgtest.Contains(t, p.Read("offered"), "OLD words.")
	p.wantNotes(thick, answer("New words."))
	cgtest.Lacks(t, p.Git("-C", "public.git", "log", "--patch", "gh-pages"), "OLD", "PRIVATE")
}

func TestAnOldFailedCommandOpensTheEditorAgain(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.ask("ann", "Why?")
	p.failNextPush()
	p.Try("note", "publish", "1", "--text", "OLD words.", "--question", "A PRIVATE question?")
	p.hub.Advance(3 * day)
	p.editor("true")
	cgtest.Contains(t, p.Exits(1, "note", "publish", "1", "--question", "").Stderr, "OLD words.", "--yes")
	p.wantNotes(thick)
	p.CG("note", "publish", "1", "--yes")
	cgtest.Lacks(t, p.Git("-C", "public.git", "log", "--patch", "gh-pages"), "PRIVATE")
}

func TestAnEmptiedDraftIsNotSent(t *testing.T) {
	p := newProject(t, config.Shadow)
	n := p.ask("ann", "Why?")
	p.poll(time.Hour)
	p.Write("local/drafts/1.md", " \n")
	cgtest.Contains(t, p.Exits(1, "bot", "send", "1").Stderr, "1.md is empty")

	p.Edit("cg.toml", `"shadow"`, `"publish"`)
	cgtest.Contains(t, p.poll(time.Minute).Stdout, "emptied")
	p.poll(time.Hour)
	p.said(n, 0)
	p.wantWait(n, bot.Unanswered)

	p.hub.Label(n, "needs-maintainer")
	p.hub.Comment(n, "ann", "/publish")
	p.poll(time.Minute)
	p.Write("local/drafts/1.note.md", "")
	cgtest.Contains(t, p.Exits(1, "bot", "send", "1").Stderr, "1.note.md is empty")
	p.wantNotes(thick)
}

func TestADiscardedDraftComesBackWithItsEdits(t *testing.T) {
	p := newProject(t, config.Shadow)
	n := p.ask("ann", "Why?")
	p.poll(time.Hour)
	act := bot.Act{Thread: n, Seen: p.view(n).Seen}
	edit := act
	edit.Text = "As I would put it."
	p.must(bot.SaveDraft, edit)
	p.must(bot.DiscardDraft, act)
	if p.view(n).Draft != nil {
		t.Fatal("the draft is still there")
	}
	p.must(bot.RestoreDraft, act)
	if d := p.view(n).Draft; d == nil || d.Text != edit.Text || !d.Edited {
		t.Fatalf("the draft is %+v", d)
	}
	p.CG("bot", "send", "1")
	cgtest.Lacks(t, p.said(n, 1)[0], claudetest.UsualReply)
}

func TestReopeningUndoesAClose(t *testing.T) {
	p := newProject(t, config.Mirror)
	n := p.ask("ann", "Why?")
	p.poll(0)
	p.must(bot.Close, bot.Act{Thread: n, Seen: p.view(n).Seen})
	p.wantWait(n, "")
	act := bot.Act{Thread: n, Seen: p.view(n).Seen}
	if p.must(bot.Reopen, act).Already || !p.must(bot.Reopen, act).Already {
		t.Error("only the second time was it done already")
	}
	p.wantClosed(n, false)
	p.wantWait(n, bot.Unanswered)
}

func TestTheAuthorsOwnReplyIsNoNews(t *testing.T) {
	p := newProject(t, config.Mirror)
	n := p.ask("ann", "Why?")
	p.poll(0)
	seen := p.view(n).Seen
	p.must(bot.Reply, bot.Act{Thread: n, Seen: seen, Text: "Because $x>0$."})
	p.must(bot.PublishAnswer, bot.Act{Thread: n, Seen: seen, Text: "Because $x>0$."})
	p.wantClosed(n, true)
	cgtest.Lacks(t, p.said(n, 1)[0], "Because") // The thread has that text already.
}

func TestOneReplyGoesToSeveralThreadsOnceEach(t *testing.T) {
	p := newProject(t, config.Mirror)
	for _, reader := range []string{"ann", "bob", "cat"} {
		p.ask(reader, "Why?")
	}
	p.poll(0)
	act := bot.Act{Thread: 1, Seen: p.view(1).Seen, Also: []bot.Ref{p.ref(2), p.ref(3), p.ref(2)}, Text: "Because.", Close: true}
	p.hub.Comment(3, "cat", "And how?")
	if _, err := p.do(bot.Reply, act); !errors.Is(err, bot.ErrMovedOn) || p.count(1, "Because.") > 0 {
		t.Fatalf("with news in the last thread: %v", err)
	}
	act.Also[1] = p.ref(3)
	p.hub.Fail(
		githubtest.Fault{Method: http.MethodPatch, Path: "/issues/1", Status: 502},
		githubtest.Fault{Method: http.MethodPost, Path: "/issues/2/comments", Status: 502, After: true},
	)
	for range 2 {
		if _, err := p.do(bot.Reply, act); err == nil {
			t.Fatal("it did not fail")
		}
	}
	if p.must(bot.Reply, act).Already || !p.must(bot.Reply, act).Already {
		t.Error("only the last time was it done already")
	}
	for n := 1; n <= 3; n++ {
		p.wantClosed(n, true)
		if got := p.count(n, "Because."); got != 1 {
			t.Errorf("#%d has the reply %d times", n, got)
		}
	}
}

func TestOneNoteAnswersSeveralThreads(t *testing.T) {
	p := newProject(t, config.Mirror)
	for _, reader := range []string{"ann", "bob", "cat"} {
		p.ask(reader, "Why?")
	}
	command := []string{"note", "publish", "1", "2", "3", "--text", "So that $v$ has an angle."}
	p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Path: "/issues/2/comments", Status: 502, After: true})
	p.Exits(75, command...)
	p.Remove("local/journal.json")
	p.CG(command...)
	cgtest.Contains(t, p.CG(command...).Stdout, "already")
	p.wantNotes(thick, answer("So that $v$ has an angle."))
	for n := 1; n <= 3; n++ {
		p.wantClosed(n, true)
		cgtest.Contains(t, p.said(n, 1)[0], "#cg-note-answer-1-", "So that $`v`$ has an angle.")
	}
}

func TestALaterThreadIsToldOfANoteThatIsThereAlready(t *testing.T) {
	p := withBea(t, config.Publish)
	p.hub.Comment(p.ask("ann", "Why?"), "bea", "/publish\n\nWith a tpyo.")
	p.poll(time.Minute)
	p.CG("note", "edit", "1", "--text", "Without one.")
	p.hub.Comment(1, "ann", "Thanks.")
	late := p.deployed().ask("bob", "Why?")
	cgtest.Contains(t, p.CG("note", "publish", "1", "2").Stdout, "#2 has been told, and is closed")
	cgtest.Contains(t, p.CG("note", "publish", "1", "2").Stdout, "already")
	p.said(1, 1)
	cgtest.Contains(t, p.said(late, 1)[0], "Without one.")
	p.wantNotes(thick, note{Kind: "answer", By: "bea", Text: "Without one."})
}
