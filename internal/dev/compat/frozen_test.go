package compat

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// The first release recorded these folders. They are never regenerated: if this fails, the code has to change.
func TestEachGeneratorsReleasedKeysCitationsAndNotesHold(t *testing.T) {
	formats, today := filepath.Join(cgtest.Root(), "testdata", "formats"), cgtest.Binary(t)
	p := &project{Folder: cgtest.NewFolder(t)}
	p.Copy(filepath.Join(formats, "v1-markup"), ".")
	p.Copy(filepath.Join(formats, "v1-markup-indexes"), "gh-pages/blocks")
	p.Write("gh-pages/notes.json", p.Read("notes.json"))
	stored, released := p.entries(false), cgtest.Decoded[[]block](t, p.Read("blocks.json"))

	// The second build goes by what the first has stored.
	for range 2 {
		p.run(today, "site", "build", "--no-inject")
	}
	blocks := p.blocks(today)
	homes := p.checkKeys(released, blocks)
	p.compare("after the upgrade", stored, p.entries(false), homes)
	for _, was := range released {
		i := slices.IndexFunc(blocks, func(b block) bool { return b.Key == was.Key })
		if i < 0 || blocks[i].Label != was.Label {
			t.Errorf("the key or the label of %s is gone", was.Key)
			continue
		}
		cites := blocks[i].Cites
		for _, proof := range those(blocks, func(b block) bool { return b.Key == was.Key+".proof" }) {
			cites = append(cites, proof.Cites...) // A list of "uses" cites from the proof.
		}
		for _, cited := range was.Cites {
			if !slices.Contains(cites, homes[cited]) {
				t.Errorf("%s does not cite %s", was.Key, cited)
			}
		}
	}
	if len(stored) < 100 {
		t.Errorf("there are only %d notes", len(stored))
	}
}

// The third format has pins.jsonl, notes on paragraphs, errata and copies. Its hashes are h2, so
// this also fails if the reading of these pages changes and blocks.Reading does not.
func TestAProjectOfTheThirdFormatOpensWhole(t *testing.T) {
	frozen, today := &cgtest.Folder{T: t, Dir: filepath.Join(cgtest.Root(), "testdata", "formats", "v3")}, cgtest.Binary(t)
	for _, lost := range []string{"nothing", "gh-pages", "local"} {
		t.Run(lost+" lost", func(t *testing.T) {
			t.Parallel()
			p := newProject(t, frozen.Path("site"))
			p.restore(frozen)
			stored, replies := p.entries(false), p.comments()
			p.Remove(lost)
			p.publish(today)
			p.poll(today)
			homes := p.checkKeys(nil, p.blocks(today))
			p.compare("at home", stored, p.entries(false), homes)
			p.compare("on the branch", stored, p.entries(true), homes)
			if got := p.comments(); got != replies || len(stored) != 14 {
				t.Errorf("there are %d notes and checks; the threads had %d comments, and have %d", len(stored), replies, got)
			}
			cgtest.Contains(t, p.Read("gh-pages/notes.json"), `"passage": "Stars take`, `"question": "Why stars?"`, `"kind": "erratum"`, `"fixed": "`)

			p.Edit("site/uses.html", "a little more work", "much more work")
			p.Edit("site/basics.html", "{N}", "{Z}")
			cgtest.Contains(t, p.run(today, "note", "list"), "[-nonempty-]", "{+or more+}", "{+much+}", "[-N-]{+Z+}")
		})
	}
}

// restore gives the project the files, the branch and the threads of a frozen one.
func (p *project) restore(frozen *cgtest.Folder) {
	p.Copy(frozen.Path("project"), ".")
	p.useStandIns()
	p.Edit("gh-pages/.cg-state.json", "/public.git", p.Path("public.git"))
	p.Copy(frozen.Path("branch"), "branch")
	branch := p.In("branch")
	branch.Git("init", "--quiet")
	branch.Git("add", "--all")
	branch.Git("commit", "--quiet", "--message", "Deploy")
	branch.Git("push", "--quiet", "../public.git", "HEAD:refs/heads/gh-pages")
	issues := cgtest.Decoded[[]githubtest.Issue](p.T, frozen.Read("issues.json"))
	for _, issue := range issues {
		p.hub.Label(p.hub.Open(issue.Author, issue.Title, issue.Body), issue.Labels[0])
	}
	p.hub.Advance(time.Hour)
	for _, issue := range issues {
		p.hub.Comment(issue.Number, issue.Comments[0].Author, issue.Comments[0].Body)
	}
}
