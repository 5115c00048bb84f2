package setup_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
)

func TestInviting(t *testing.T) {
	github := nothing
	github.Nobody, github.Collaborators = []string{"nobody"}, []string{"old"}
	l := newLaptop(t, github)
	cgtest.Contains(t, l.Exits(1, "reader", "invite", "ann").Stderr, "cg setup")
	l.CG("setup", "--yes")
	cgtest.Contains(t, l.Exits(2, "reader", "invite", "ann@example.org").Stderr, "not a GitHub login")

	l.Hub.Fail(githubtest.Fault{Method: http.MethodPut, Status: http.StatusOK, Body: "{}"}) // a captive portal
	cgtest.Contains(t, l.Exits(75, "reader", "invite", "ann").Stderr, "is not GitHub's")

	r := l.Exits(1, "reader", "invite", "@ann", "nobody", "bob", "old", githubtest.Owner)
	cgtest.Contains(t, r.Stdout, "ann is invited", "bob is invited", "old can comment already", siteURL, "example/comments/invitations", "No AI model")
	cgtest.Contains(t, r.Stderr, "no account nobody")
	l.Hub.Accept("bob")
	l.Hub.Requests()
	cgtest.Contains(t, l.CG("reader", "invite", "Ann").Stdout, "has not accepted")
	if len(l.writes()) > 0 {
		t.Error("she was invited twice")
	}
	out := l.CG("doctor").Stdout
	cgtest.Contains(t, out, "ann has not accepted")
	cgtest.Lacks(t, out, "bob")

	l.Hub.Advance(8 * 24 * time.Hour)
	cgtest.Contains(t, l.CG("doctor").Stdout, "has expired", "cg reader invite ann")
	l.Write("cg.toml", strings.Replace(l.Read("cg.toml"), `mode = "mirror"`, "mode = \"publish\"\nsince = 2026-01-01T00:00:00Z", 1))
	cgtest.Contains(t, l.CG("reader", "invite", "ann").Stdout, "ann is invited", "Claude", "after 20 minutes", "/publish")
	cgtest.Lacks(t, l.Try("doctor").Stdout, "has expired")
}

func TestInvitingStopsAtTheDailyLimitAndGoesOn(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo})
	command := []string{"reader", "invite"}
	for n := range 53 {
		command = append(command, fmt.Sprint("student", n))
	}
	l.Hub.Invited(command[2:50]...)
	r := l.Exits(75, command...)
	cgtest.Contains(t, r.Stdout, "student49 is invited")
	cgtest.Contains(t, r.Stderr, "no more invitations today", "student50, student51", "the same command")
	if writes := l.writes(); len(writes) != 3 {
		t.Errorf("want two invitations and one refusal, got %v", writes)
	}

	l.Hub.Advance(25 * time.Hour)
	cgtest.Contains(t, l.CG(command...).Stdout, "student49 was invited before", "student50 is invited", "student52 is invited")
}

func TestChangingTheMode(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo})
	l.Write("cg.toml", l.Read("cg.toml")+"claude = '"+l.Model.Path+"' # my own\n")
	l.Hub.Open("ann", "Older", "Why?")
	l.CG("bot", "pull")
	l.Hub.Advance(time.Hour)
	before := l.Read("cg.toml")

	l.Exits(2, "bot", "mode", "loud")
	r := l.Exits(1, "bot", "mode", "shadow")
	cgtest.Contains(t, r.Stdout+r.Stderr, "Sent to Anthropic", "1 older unanswered thread", "--yes")
	cgtest.Contains(t, l.Exits(1, "bot", "mode", "publish", "--yes").Stderr, "cg site deploy")
	if l.Read("cg.toml") != before {
		t.Fatal("cg.toml was changed")
	}

	l.CG("bot", "mode", "shadow", "--yes")
	shadow := strings.Replace(before, `mode = "mirror"`, `mode = "shadow"`, 1) + "since = 2026-11-02T10:00:00Z\n"
	if got := l.Read("cg.toml"); got != shadow {
		t.Errorf("got\n%s", got)
	}
	l.Hub.Open("bob", "Newer", "How?")
	l.Hub.Advance(time.Hour)
	cgtest.Contains(t, l.CG("bot", "poll").Stdout, "draft #2")
	cgtest.Contains(t, l.CG("bot", "mode", "live", "--yes").Stdout, "under your login", "includes 1 thread")
	cgtest.Contains(t, l.Read("cg.toml"), "T10:00:00Z")
	l.CG("bot", "mode", "live", "--from-now")
	cgtest.Contains(t, l.Read("cg.toml"), "T11:00:00Z")

	l.Model.Queue(claudetest.NotLoggedIn)
	l.Hub.Requests()
	l.CG("bot", "mode", "mirror")
	if len(l.Hub.Requests()) > 0 {
		t.Error("going down used the network")
	}
	cgtest.Contains(t, l.Exits(1, "bot", "mode", "shadow", "--yes").Stderr, "not logged in")
	cgtest.Contains(t, l.CG("bot", "mode").Stdout, "In the mode mirror", "No model is called")
}

func TestRaisingTheModeTellsOfNotesThatWillBePublished(t *testing.T) {
	l := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo})
	l.Write("cg.toml", l.Read("cg.toml")+"claude = '"+l.Model.Path+"'\n")
	l.CG("site", "deploy")
	l.CG("bot", "mode", "shadow", "--yes")
	l.Hub.Advance(time.Minute)
	l.Hub.Comment(l.Hub.Open("ann", "Why?", "I see."), "ann", "/publish")
	l.CG("bot", "pull")
	cgtest.Contains(t, l.Exits(1, "bot", "mode", "publish").Stdout, "A /publish is waiting in 1 thread")
	cgtest.Lacks(t, l.CG("bot", "mode", "live", "--yes").Stdout, "is waiting")
}

func TestWithALocalModelEverybodyIsToldWhereTheTextGoes(t *testing.T) {
	l, server := newLaptop(t, githubtest.Setup{PublicRepo: notesRepo}), modeltest.New(t)
	settings := l.Read("cg.toml")
	for line, want := range map[string]string{"server = '127.0.0.1:11434'": "not a web address", "server = '" + server.URL + "'": "needs bot.model"} {
		l.Write("cg.toml", settings+line+"\n")
		cgtest.Contains(t, l.Try("bot", "mode").Stderr, want)
	}
	l.Write("cg.toml", settings+fmt.Sprintf("server = %q\nmodel = %q\ncontext = 32768\n", server.URL, modeltest.Name))
	out := l.CG("bot", "mode", "shadow", "--yes").Stdout + l.Try("doctor").Stdout + l.CG("reader", "invite", "ann").Stdout
	cgtest.Contains(t, out, "Sent to the model tiny at "+server.Address+", on this machine", "has 32768 tokens", "tiny, on a server that I chose")
	cgtest.Lacks(t, out, "Anthropic", "laude")
}
