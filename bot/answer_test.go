package bot_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

func answer(text string) note { return note{Kind: "answer", By: author, Text: text} }

func TestTheEditorOpensOnTheMaintainersOwnWords(t *testing.T) {
	p := newProject(t, config.Live)
	n := p.ask("ann", "Why?")
	p.hub.Comment(n, author, "My own words.\r\n\r\nOn Mon, 2 Nov 2026, ann <notifications@github.com> wrote:\r\n> Why?")
	p.hub.Comment(n, "ann", "And then?")
	p.poll(time.Hour)
	p.said(n, 1)
	p.editor("true")
	cgtest.Contains(t, p.CG("note", "publish", "1", "--dry-run").Stdout, "My own words.")
	cgtest.Contains(t, p.Exits(1, "note", "publish", "1").Stderr, "My own words.", "--yes", "code --wait")
	p.wantNotes(thick)
	cgtest.Contains(t, p.CG("note", "publish", "1", "--yes").Stdout, "spans.html#cg-note-answer-1-")
	cgtest.Contains(t, p.CG("note", "publish", "1").Stdout, "already")
	p.Remove("local")
	p.CG("note", "publish", "1", "--text", "My own words.")
	p.wantNotes(thick, answer("My own words."))
	p.said(n, 2)
}

func TestAnAnswerOutlivesEveryFailure(t *testing.T) {
	for name, fault := range map[string]githubtest.Fault{
		"the push":                    {},
		"closing":                     {Method: http.MethodPatch, Status: 502},
		"closing, after it landed":    {Method: http.MethodPatch, Status: 502, After: true},
		"the notice":                  {Method: http.MethodPost, Status: 502},
		"the notice, after it landed": {Method: http.MethodPost, After: true},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, config.Mirror)
			n := p.ask("ann", "Why?")
			p.editor(`echo 'An hour of work.' >>"$1"`)
			if fault.Method == "" {
				p.Write("public.git/hooks/pre-receive", "#!/bin/sh\nrm \"$0\"\nexit 1\n")
			} else {
				p.hub.Fail(fault)
			}
			if r := p.Try("note", "publish", "1"); r.Status == 0 || p.Read("local/drafts/1.answer.md") != "An hour of work.\n" {
				t.Fatalf("got %+v", r)
			} else {
				cgtest.Contains(t, r.Stderr, "1.answer.md")
			}
			p.poll(5 * time.Minute)
			p.CG("note", "publish", "1")
			p.wantNotes(thick, answer("An hour of work."))
			p.wantClosed(n, true)
			p.said(n, 1)
		})
	}
}

func TestCorrectingAnUnfinishedAnswerMakesNoSecondNote(t *testing.T) {
	for _, landed := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			p := newProject(t, config.Mirror)
			n := p.ask("ann", "Why?")
			p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Status: 502, After: landed})
			p.Exits(75, "note", "publish", "1", "--text", "With a tpyo.")
			p.hub.Advance(5 * time.Minute)
			p.Write("answer.md", "\xef\xbb\xbfWithout one.\r\n")
			p.CG("note", "publish", "1", "--file", "answer.md")
			p.wantNotes(thick, answer("Without one."))
			p.said(n, 1)
		})
	}
}

func TestAQuestionAskedWhileTheEditorIsOpenKeepsTheThreadOpen(t *testing.T) {
	p := newProject(t, config.Mirror)
	n, users := p.ask("ann", "Why?"), 0
	p.hub.Intercept(func(r githubtest.Request) *githubtest.Fault {
		if r.Path == "/user" {
			users++
			if users == 2 {
				p.hub.Comment(n, "ann", "And how?")
			}
		}
		return nil
	})
	p.editor(`echo Because. >"$1"`)
	cgtest.Contains(t, p.CG("note", "publish", "1").Stdout, "stays open")
	p.wantClosed(n, false)
}

func TestWhatIsSavedWhileAnAnswerIsPublishedIsKept(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.ask("ann", "Why?")
	p.Write("local/drafts/1.answer.md", "From yesterday.\n")
	p.hub.Intercept(func(r githubtest.Request) *githubtest.Fault {
		if r.Method == http.MethodPatch {
			p.Write("local/drafts/1.answer.md", "A second thought.\n")
		}
		return nil
	})
	cgtest.Contains(t, p.CG("note", "publish", "1", "--text", "Because.").Stderr, "1.unsent.md")
	if files := p.In("local/drafts").Files(); len(files) != 1 || files["1.unsent.md"] != "From yesterday.\n\nA second thought.\n\n" {
		t.Errorf("the drafts are %q", files)
	}
}

func TestWhatIsNotPublished(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.hub.Comment(p.ask("ann", "Why?"), author, "Private.")
	p.hub.Open("ann", "No block", "")
	head := p.head()
	refused := func(want string, args ...string) {
		t.Helper()
		cgtest.Contains(t, p.Exits(1, append([]string{"note", "publish"}, args...)...).Stderr, want)
	}
	refused("no editor", "1")
	p.editor("exit 1")
	refused("nothing was published", "1")
	p.editor(`: >"$1"`)
	refused("empty", "1")
	refused("empty", "1", "--text", " ")
	refused("no such issue", "3", "--text", "Text.")
	refused("--block", "2", "--text", "Text.")
	refused("no block spherical/def-none", "2", "--text", "Text.", "--block", "spherical/def-none")
	p.Exits(2, "note", "publish", "0")
	p.Exits(2, "note", "publish", "1", "--text", "a", "--file", "b")
	if p.head() != head || len(p.writes()) > 0 {
		t.Error("something was written")
	}
	p.CG("note", "publish", "2", "--text", "Text.", "--block", "spherical/def-span")
	p.wantNotes("spherical/def-span", answer("Text."))
}
