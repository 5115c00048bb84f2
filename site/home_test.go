package site_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// add writes the note with the number 1.
func (p *project) add(text string, where ...string) {
	p.T.Helper()
	p.CG(append([]string{"note", "add", "--text", text}, where...)...)
	p.Edit("gh-pages/notes.json", `"issue": 0`, `"issue": 1`)
}

func (p *project) rewrite(text string, flags ...string) {
	p.T.Helper()
	p.CG("note", "edit", "1", "--text", text)
	p.CG(append([]string{"note", "confirm", "1"}, flags...)...)
}

func TestNoWordsForAnUnpushedEditGoOutBeforeIt(t *testing.T) {
	const secret = "Compare the dingo."
	edit := func(p *project) { p.site.Edit("a.html", " line.", " plane.") }
	for name, write := range map[string]func(*project, *cgtest.Folder){
		"a new note that rests on it": func(p *project, _ *cgtest.Folder) {
			edit(p)
			p.add(secret, "w/thm-b")
		},
		"a new note that is reworded for it": func(p *project, _ *cgtest.Folder) {
			p.add("Old words.", "w/def-a")
			edit(p)
			p.rewrite(secret)
		},
		"a note that readers see marked": func(p *project, repo *cgtest.Folder) {
			p.add("Old words.", "w/def-a")
			p.deploy()
			p.site.Edit("a.html", "every", "each")
			push(repo)
			p.deploy()
			edit(p)
			p.rewrite(secret)
		},
		"an orphan that is given the block": func(p *project, repo *cgtest.Folder) {
			p.add("Old words.", "w/thm-b.proof")
			p.deploy()
			p.site.Edit("b/index.html", `<p class="proof">There is a line.</p>`, "")
			push(repo)
			p.deploy()
			edit(p)
			p.rewrite(secret, "--block", "w/def-a")
		},
		"a note whose paragraph goes": func(p *project, repo *cgtest.Folder) {
			p.site.Edit("a.html", "</body>", "<h2>Lines</h2><p>They are straight.</p><p>They are long.</p></body>")
			push(repo)
			p.add("Old words.", "a.html", "--quote", "long")
			p.deploy()
			p.site.Edit("a.html", "<p>They are long.</p>", "")
			p.rewrite(secret)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			repo := p.publishSite()
			p.deploy()
			write(p, repo)
			cgtest.Contains(t, p.deploy().Stderr, "1 note at home")
			cgtest.Lacks(t, p.history(), "dingo")
			push(repo)
			p.deploy()
			cgtest.Contains(t, p.onBranch("notes.json"), secret)
			p.wantOnBranch(pin.Current)
		})
	}
}

func TestTheFirstDeployKeepsANoteOnWordsThatWereUndone(t *testing.T) {
	p := newProject(t)
	p.publishSite()
	p.site.Edit("a.html", "every line", "every plane")
	p.add("Compare the dingo.", "w/def-a")
	p.site.Edit("a.html", "every plane", "every line")
	cgtest.Contains(t, p.Exits(1, "note", "confirm", "1", "--published").Stderr, "run `cg site deploy` first")
	p.deploy()
	cgtest.Lacks(t, p.history(), "dingo")
}

func TestAMarkedNoteGoesAlongToAnotherBranch(t *testing.T) {
	p := newProject(t)
	p.add("Old words.", "w/def-a")
	p.deploy()
	p.site.Edit("a.html", "every line", "every plane")
	p.deploy()
	p.remote = p.top.In("other.git")
	p.remote.Git("init", "--bare")
	p.Edit("cg.toml", "public.git", "other.git")
	p.deploy()
	p.wantOnBranch(pin.Changed)
}

const twoParagraphs = "<h2>Lines</h2><p>They are straight.</p><p>They are long.</p>"

// removals each take away something that a note stands at or rests on, where c.html has twoParagraphs.
var removals = map[string]struct {
	where  []string
	remove func(*project)
}{
	"of its paragraph": {[]string{"c.html", "--quote", "long"}, func(p *project) { p.site.Edit("c.html", "<p>They are long.</p>", "") }},
	"of a cited page":  {[]string{"w/thm-b"}, func(p *project) { p.site.Remove("a.html") }},
}

func TestWordsThatWereWrittenForARemovalGoOut(t *testing.T) {
	for name, c := range removals {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("c.html", cgtest.Page(twoParagraphs))
			p.add("Old words.", c.where...)
			p.deploy()
			c.remove(p)
			p.rewrite("New words.")
			p.deploy()
			cgtest.Contains(t, p.onBranch("notes.json"), "New words.")
			p.wantOnBranch(pin.Current)
		})
	}
}

func TestANoteOnTextThatPublishingRewrites(t *testing.T) {
	for name, where := range map[string][]string{"its block": {"w/def-a"}, "its paragraph": {"w/def-a", "--quote", "every"}, "what it cites": {"w/thm-b"}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			repo := p.publishSite()
			publish := func() {
				working := p.site.Read("a.html")
				p.site.Write("a.html", strings.Replace(working, "{{space}}", "the plane", 1))
				push(repo)
				p.site.Write("a.html", working)
			}
			p.site.Edit("a.html", "every line", "every line of {{space}}")
			publish()
			p.add("Compare the dingo.", where...)
			cgtest.Contains(t, p.deploy().Stderr, "kept 1 note at home", "--published")

			p.CG("note", "confirm", "1", "--published")
			for range 2 {
				cgtest.Lacks(t, p.deploy().Stderr, "at home")
				p.wantOnBranch(pin.Current)
				p.wantStates(pin.Current)
			}
			cgtest.Lacks(t, p.history(), "{{space}}")
			p.site.Edit("a.html", "every line", "no line")
			publish()
			p.deploy()
			if n := parseNotes(t, p.onBranch("notes.json"))[0]; n.Stale == pin.Current {
				t.Error("a later edit does not mark the note")
			}
		})
	}
}

func TestANoteIsNotConfirmedForAParagraphThatReadersLack(t *testing.T) {
	p := newProject(t)
	p.site.Edit("a.html", "</body>", "<h2>Lines</h2><p>They are straight.</p></body>")
	p.publishSite()
	p.deploy()
	p.site.Edit("a.html", "</body>", "<p>The numbat is new.</p></body>")
	p.add("Compare the dingo.", "a.html", "--quote", "numbat")
	cgtest.Contains(t, p.Exits(1, "note", "confirm", "1", "--published").Stderr, "the published pages lack the words")
	p.CG("note", "confirm", "1", "--published", "--block", "w/a/lines")
	p.deploy()
	p.wantOnBranch(pin.Current)
	cgtest.Lacks(t, p.history(), "numbat")
}

func TestWordsForARemovalGoOutOnceTheyAreConfirmedForThePublishedText(t *testing.T) {
	for name, c := range removals {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.site.Write("c.html", cgtest.Page(twoParagraphs))
			p.publishSite()
			p.add("Old words.", c.where...)
			p.deploy()
			c.remove(p)
			p.rewrite("New words.")
			cgtest.Contains(t, p.deploy().Stderr, "1 note at home", "--published")
			p.CG("note", "confirm", "1", "--published")
			p.deploy()
			cgtest.Contains(t, p.onBranch("notes.json"), "New words.")
			p.wantOnBranch(pin.Current)
		})
	}
}

func TestANoteWaitsThoughTheEditThatItRestsOnIsEditedAgain(t *testing.T) {
	p := newProject(t)
	repo := p.publishSite()
	p.deploy()
	p.site.Edit("a.html", " line.", " plane.")
	p.add("Compare the dingo.", "w/thm-b")
	p.site.Edit("a.html", "every", "each")
	p.deploy()
	cgtest.Lacks(t, p.history(), "dingo")
	push(repo)
	p.deploy()
	p.wantOnBranch(pin.Upstream)
}
