package desk_test

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// typed is what the author writes in each field. mark finds it in whatever becomes of it.
const (
	mark  = "An hour of work."
	typed = mark + " " + hostile
)

// An action is one thing that the author does, in thread 1 or to the one note.
type action struct {
	mode   string
	setUp  func(*project) // after ann has asked
	page   string         // without one, the thread
	ready  func(*deskTab) // after typing
	field  string         // that is typed in, if any
	button string
	writes []string            // the methods of its requests to GitHub, and "push"
	effect func(*project) bool // whether it has happened, and just once
}

func drafted(p *project) { p.model.Queue(claudetest.Reply("A draft.")); p.poll() }
func held(p *project)    { p.holdNote(1, "A held note.") }

func isNote(p *project, want note) bool { return slices.Equal(p.published()[thick], []note{want}) }

// notesOfTheEdit is the page that goes through the notes which an edit of thick marks.
const notesOfTheEdit = "stale?of=" + thick

func staleNote(p *project) {
	p.CG("note", "add", thick, "--text", hostile)
	p.CG("site", "deploy")
	p.Edit(spans, "of unit vectors is <em>", "of &lt;img src=x&gt; vectors is <em>")
	p.poll()
}

// deploysTo reports whether a deploy leaves just these notes under a block.
func deploysTo(p *project, key string, want ...note) bool {
	p.CG("site", "deploy")
	return slices.Equal(p.published()[key], want)
}

var actions = map[string]action{
	"reply": {
		mode: "mirror", field: "#reply textarea", button: "#reply .primary", writes: []string{http.MethodPost},
		effect: func(p *project) bool { return p.comments(mark) == 1 && p.comments("cg:") == 0 },
	},
	"close": {
		mode: "mirror", setUp: func(p *project) { p.hub.Label(1, "needs-maintainer"); p.poll() },
		button: `[action="do/close"] button`, writes: []string{http.MethodDelete, http.MethodPatch},
		effect: func(p *project) bool {
			return p.hub.Issue(1).Closed && strings.Contains(p.CG("status").Stdout, "No thread waits")
		},
	},
	"send a draft": {
		mode: "shadow", setUp: drafted, field: "form.draft textarea", button: "form.draft .primary", writes: []string{http.MethodPost},
		effect: func(p *project) bool { return p.comments(mark) == 1 && p.comments("AI · unverified") == 1 },
	},
	"edit a draft": {
		mode: "shadow", setUp: drafted, field: "form.draft textarea", button: `[formaction="do/save-draft"]`,
		effect: func(p *project) bool {
			return strings.Contains(p.CG("bot", "drafts").Stdout, mark) && p.comments(mark) == 0
		},
	},
	"discard a draft": {
		mode: "shadow", setUp: drafted, button: `[formaction="do/discard-draft"]`,
		effect: func(p *project) bool {
			return p.CG("bot", "drafts").Stdout == "" && len(p.model.Calls()) == 1 && strings.Contains(p.CG("status").Stdout, "1 unanswered")
		},
	},
	"publish": {
		mode: "mirror", page: "waiting?thread=1&write=note", field: ".compose textarea", button: ".compose .primary", writes: []string{"push", http.MethodPatch, http.MethodPost},
		effect: func(p *project) bool {
			return isNote(p, note{Kind: "answer", By: author, Text: typed}) && p.hub.Issue(1).Closed && p.comments("event=answered") == 1
		},
	},
	"release a note": {
		mode: "publish", setUp: held, field: "form.held textarea", button: "form.held .primary", writes: []string{"push", http.MethodPatch, http.MethodPost},
		effect: func(p *project) bool {
			return isNote(p, note{Kind: "reader", By: "ann", Text: typed}) && p.hub.Issue(1).Closed && p.comments("event=published") == 1
		},
	},
	"refuse a note": {
		mode: "publish", setUp: held, button: `[formaction="do/refuse"]`, writes: []string{http.MethodPost},
		effect: func(p *project) bool {
			return len(p.published()) == 0 && p.comments("event=refused") == 1 && strings.Contains(p.CG("status").Stdout, "wait: 1 flagged\n")
		},
	},
	"add a note": {
		mode: "mirror", page: "notes?note=new&under=" + thick, field: ".writing textarea", button: ".writing .primary",
		effect: func(p *project) bool { return deploysTo(p, thick, note{Kind: "answer", By: author, Text: typed}) },
	},
	"wave an edit through": {
		mode: "mirror", setUp: staleNote, page: "stale", button: "#judge .primary",
		effect: func(p *project) bool { return deploysTo(p, thick, note{Kind: "answer", By: author, Text: hostile}) },
	},
	"keep a note": {
		mode: "mirror", setUp: staleNote, page: notesOfTheEdit, button: "[data-key=y]",
		effect: func(p *project) bool { return deploysTo(p, thick, note{Kind: "answer", By: author, Text: hostile}) },
	},
	"edit a note": {
		mode: "mirror", setUp: staleNote, page: notesOfTheEdit + "&write=note", field: "#edit textarea", button: "#edit .primary",
		effect: func(p *project) bool { return deploysTo(p, thick, note{Kind: "answer", By: author, Text: typed}) },
	},
	"move a note": {
		mode: "mirror", setUp: staleNote, page: notesOfTheEdit + "&write=block", button: "#decide .primary",
		ready: func(s *deskTab) { s.Click(`[value="spherical/def-span"]`) },
		effect: func(p *project) bool {
			return deploysTo(p, "spherical/def-span", note{Kind: "answer", By: author, Text: hostile})
		},
	},
	"remove a note": {
		mode: "mirror", setUp: staleNote, page: notesOfTheEdit, button: "[data-key=x]",
		effect: func(p *project) bool {
			return deploysTo(p, thick) && strings.Count(p.Read("local/removed-notes.json"), "onerror") == 1
		},
	},
	"deploy": {
		mode: "mirror", setUp: staleNote, page: "deploy", button: "#pane .primary", writes: []string{"push"},
		effect: func(p *project) bool {
			return isNote(p, note{Kind: "answer", By: author, Text: hostile, Stale: "changed"}) && strings.TrimSpace(p.Git("-C", "public.git", "rev-list", "--count", "gh-pages")) == "3"
		},
	},
}

// try runs a subtest at the desk with the action ready to be done. In the end it must have happened
// once, and a poll must not undo or repeat it.
func (a action) try(t *testing.T, name string, test func(*project, *deskTab)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		p := newProject(t, a.mode)
		p.ask("ann", "Why?", hostile)
		if a.setUp == nil {
			p.poll()
		} else {
			a.setUp(p)
		}
		s := p.openDesk()
		s.visit(cmp.Or(a.page, "waiting?thread=1"))
		if a.field != "" {
			s.fill(a.field, typed)
		}
		if a.ready != nil {
			a.ready(s)
		}
		test(p, s)
		s.wantHarmless()
		p.poll()
		if !a.effect(p) {
			t.Errorf("it has not happened just once: %+v, %+v", p.hub.Issue(1), p.published())
		}
	})
}

// again reloads the page after a failure, finds the text there, and tries once more.
func (a action) again(p *project, s *deskTab) {
	s.t.Helper()
	s.reload()
	if a.field != "" && s.value(a.field) != typed {
		s.t.Errorf("after a reload the field holds %q", s.value(a.field))
	}
	p.hub.Advance(6 * time.Minute) // a comment that failed can no longer land
	s.do(a.button)
}

func TestEachActionOutlivesEveryFailure(t *testing.T) {
	t.Parallel()
	for name, a := range actions {
		for _, write := range a.writes {
			for when, after := range map[string]bool{"before": false, "after": true} {
				a.try(t, name+"/"+when+" "+write, func(p *project, s *deskTab) {
					if write == "push" {
						p.failPush(after)
					} else {
						p.hub.Fail(githubtest.Fault{Method: write, Status: http.StatusBadGateway, After: after})
					}
					// A push that broke off is looked into at once, and may turn out to have landed.
					if failure := s.try(a.button); failure != "" {
						a.again(p, s)
					} else if write != "push" || !after {
						s.t.Error("the page does not say that it failed")
					}
				})
			}
		}
	}
}

func TestEachActionWaitsForAPollAndHappensOnce(t *testing.T) {
	t.Parallel()
	for name, a := range actions {
		a.try(t, name, func(p *project, s *deskTab) {
			// Each request is made twice, as by a second tab.
			s.Run(`const once = fetch; window.statuses = [];
				window.fetch = async (url, options) => {
					if (!String(url).includes("do/")) return once(url, options);
					const both = await Promise.all([once(url, options), once(url, options)]);
					statuses.push(...both.map(response => response.status));
					return both[0];
				}`)
			p.duringAPoll(func() {
				s.start(a.button)
				s.await("form[aria-busy=true], #toast div")
			})
			if failure, statuses := s.outcome(), browsertest.Eval[[]int](s.Tab, "statuses"); failure != "" || !slices.Equal(statuses, []int{200, 200}) {
				s.t.Errorf("got %v: %s", statuses, failure)
			}
		})
	}
}

func TestNothingIsSentToAThreadThatMovedOn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"reply", "close", "publish", "release a note", "refuse a note"} {
		a := actions[name]
		a.try(t, name, func(p *project, s *deskTab) {
			p.hub.Comment(1, "bob", "Wait, I have found it.")
			p.hub.Requests()
			cgtest.Contains(s.t, s.try(a.button), "moved on")
			cgtest.Contains(s.t, s.Texts(".fresh")[0], "I have found it")
			if slices.ContainsFunc(p.hub.Requests(), githubtest.Request.Writes) || len(p.published()) > 0 {
				s.t.Error("something was written")
			}
			if name == "release a note" {
				p.hub.Comment(1, author, "Good.") // Otherwise bob's words would keep the thread open.
			}
			a.again(p, s)
		})
	}
}

func TestACommentThatLandsLateIsNotSentAgain(t *testing.T) {
	t.Parallel()
	a := actions["reply"]
	a.try(t, "reply", func(p *project, s *deskTab) {
		p.hub.Fail(githubtest.Fault{Method: http.MethodPost, Status: http.StatusBadGateway, Late: time.Minute})
		s.try(a.button)
		cgtest.Contains(s.t, s.try(a.button), "may still arrive")
		p.poll()
		p.hub.Comment(1, "ann", "Thanks.")
		a.again(p, s)
	})
}

func TestTypedTextOutlivesItsDraftAndTheDesk(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shadow")
	p.ask("ann", "Why?", "?")
	drafted(p)
	s := p.openDesk()
	s.Tolerate("ERR_CONNECTION|status of 403")
	s.visit("")
	s.fill("form.draft textarea", typed)
	s.fill("#reply textarea", "My own reply.")
	p.hub.Comment(1, "ann", "Never mind.")
	cgtest.Contains(t, s.try("form.draft .primary"), "moved on")
	if got := s.value(".unsent textarea"); got != typed || p.comments(mark) > 0 {
		t.Errorf("the edited draft became %q", got)
	}

	s.stop()
	cgtest.Contains(t, s.try("#reply .primary"), "cg desk")
	s.address, _ = p.serve("--no-open", "--addr", s.host())
	s.visit("")
	s.await(".row.typed")
	s.do("#reply .primary")
	s.Click(".unsent button")
	s.reload()
	if p.comments("My own reply.") != 1 || s.value("#reply textarea") != "" || len(s.Texts(".unsent")) > 0 {
		t.Errorf("the thread has %+v, and the page still has a text", p.hub.Issue(1).Comments)
	}
}

func TestThePreviewIsWhatBecomesPublic(t *testing.T) {
	t.Parallel()
	p := newProject(t, "live")
	p.hub.Open("ann", "Is that all?", "Of no block.")
	p.model.Queue(claudetest.Reply("Yes, since **every** vector has one."))
	p.poll()
	s := p.openDesk()
	s.visit("threads")
	s.Click(".by-bot .make")
	s.awaitText(".caution", "a model’s words")
	s.fill("[name=question]", "Is <b>that</b> all?")
	s.fill("[name=find]", "thick definition")
	s.awaitText(".choices label:first-child", "Definition 2")
	s.press("\r")
	s.awaitText(".public .label", "Definition 2")
	shown := s.Texts(".public :is(.question, .prose)")
	cgtest.Contains(t, s.Texts(".public .voice")[0], "answer from the author · "+author)
	if len(p.published()) > 0 || !slices.Equal(shown, []string{"Is <b>that</b> all?", "Yes, since every vector has one."}) {
		t.Fatalf("the preview has %q, and the branch %v", shown, p.published())
	}
	s.do(".compose .primary")
	if !isNote(p, note{Kind: "answer", By: author, Question: shown[0], Text: "Yes, since **every** vector has one."}) {
		t.Errorf("the branch has %+v", p.published())
	}
	s.awaitText(".published", "Yes, since")
}

func TestAFailedPublishIsNotSentLaterUnread(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.ask("ann", "Why?", "?")
	p.poll()
	s := p.openDesk()
	s.visit("waiting?thread=1&write=note")
	s.fill("[name=question]", "A private question?")
	s.fill(".compose textarea", "Words that the author thought better of.")
	p.failPush(false)
	if s.try(".compose .primary") == "" {
		t.Fatal("the push did not fail")
	}
	p.poll()
	p.Write("editor", "#!/bin/sh\n: > \"$1\"\n") // The author sees the old words, and deletes them.
	for _, editor := range []string{"", p.Path("editor")} {
		p.Env = append(p.Env, "EDITOR="+editor)
		p.Try("note", "publish", "1", "--question", "")
		p.CG("site", "deploy")
		if len(p.published()) > 0 || len(p.hub.Issue(1).Comments) > 0 {
			t.Fatalf("the branch has %+v, and the thread %+v", p.published(), p.hub.Issue(1).Comments)
		}
	}
}

func TestANoteStandsAtTheParagraphThatWasSelected(t *testing.T) {
	t.Parallel()
	const section = "spherical/trees/leaves"
	p := newProject(t, "mirror")
	p.Write("site/spherical/trees.html", cgtest.Page(`<h2 id="leaves">Leaves</h2><p>Every finite tree has a leaf.</p><p>An infinite one, such as $\mathbb{Z}$, may have none.</p>`))
	p.CG("site", "deploy")
	for _, login := range []string{"ann", "bob"} {
		p.hub.Open(login, "["+section+"] Why?", "> such as $\\mathbb{Z}$, may have\n\nWhy is that a tree?")
	}
	p.poll()
	s := p.openDesk()
	s.visit("waiting?thread=1&write=note")
	s.await(".block mark .katex")
	s.fill(".compose textarea", "At the paragraph.")
	s.do(".compose .primary")
	s.awaitText("#toast", "It stands at the paragraph “An infinite one")
	s.follow(".published a")
	s.awaitText(".block mark", "An infinite one")

	s.visit("waiting?thread=2&write=note")
	s.fill(".compose textarea", "Under the section.")
	s.Click("[name=whole]")
	s.do(".compose .primary")
	p.Edit("site/spherical/trees.html", "has a leaf", "has two leaves")
	if !deploysTo(p, section, note{Kind: "answer", By: author, Text: "At the paragraph."}, note{Kind: "answer", By: author, Text: "Under the section.", Stale: "changed"}) {
		t.Errorf("the branch has %+v", p.published())
	}
}

func TestANoteIsOfferedTheQuestionThatItAnswers(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.ask("ann", "The first question", "Why?")
	p.hub.Comment(1, author, "Since $`a_1`$ is small.")
	p.hub.Comment(1, "bob", "> small\n\nAnd if $a_1 = 0$?")
	p.hub.Comment(1, "cat", "Thanks. My phone is 555 0100.")
	p.poll()
	s := p.openDesk()
	want := func(question, text string) {
		t.Helper()
		if unasked := s.value("[name=question]"); unasked != "" {
			t.Errorf("the question starts as %q", unasked)
		}
		s.Click(".asked")
		s.awaitText(".public .question", question[:6])
		if q, n := s.value("[name=question]"), s.value(".compose textarea"); q != question || n != text {
			t.Errorf("the note starts as %q: %q, want %q: %q", q, n, question, text)
		}
	}
	s.visit("waiting?thread=1&write=note")
	want(`And if \(a_1 = 0\)?`, "")
	s.Click(".by-author .make")
	s.awaitText(".caution", "still waits")
	want("The first question", "Since $a_1$ is small.")
}

func TestAReplyGoesOutInGitHubsFormAndShowsInTheSites(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.Edit(spans, "<main>", `<main><div hidden>\(\newcommand{\norm}[1]{\|#1\|}\)</div>`)
	p.Edit(spans, "if no nonzero vector", `if \begin{eqnarray} \norm{s} &=& 1 \label{eq:unit} \end{eqnarray} and by \eqref{eq:unit} no nonzero vector`)
	p.CG("site", "deploy")
	p.ask("ann", "Why?", "?")
	p.poll()
	s := p.openDesk()
	s.visit("")
	s.await(".block .katex-display")
	cgtest.Contains(t, s.Texts(".block")[0], "by (eq-unit) no")
	s.press("r")
	s.press(`So $\norm{s_1} = 1$.`)
	s.await(".echo .katex")
	s.do("#reply .primary")
	if p.hub.Issue(1).Comments[0].Body != "So $`\\|s_1\\| = 1`$." {
		t.Errorf("GitHub got %+v", p.hub.Issue(1).Comments)
	}
	s.await(".by-author .katex")
	s.awaitText(".settled", "Nothing more waits")
}

func TestStrayKeysDoNothingThatCannotBeUndone(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shadow")
	p.ask("ann", "Why?", "?")
	drafted(p)
	s := p.openDesk()
	s.visit("")
	p.hub.Requests()
	s.press("this is basic, so x is 0 as c")
	s.awaitText("#toast", "again to close")
	if slices.ContainsFunc(p.hub.Requests(), githubtest.Request.Writes) || len(s.Texts("form.draft")) != 1 {
		t.Fatal("something was done")
	}
	s.key("ss")
	s.key("cc")
	if !p.hub.Issue(1).Closed || p.comments("A draft.") != 1 {
		t.Errorf("the thread is %+v", p.hub.Issue(1))
	}
}
