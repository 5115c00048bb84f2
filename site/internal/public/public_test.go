package public

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// A project has a public branch, and a clone in which someone else commits to it.
type project struct {
	*testing.T
	cfg           *config.Config
	remote, clone *cgtest.Folder
}

func newProject(t *testing.T) *project {
	t.Parallel()
	top := cgtest.NewFolder(t)
	p := &project{T: t, remote: top.In("public.git"), clone: top.In("clone")}
	p.cfg = &config.Config{Dir: top.In("project").Dir, Public: config.Public{Git: p.remote.Dir, Branch: "gh-pages"}}
	p.cfg.Comments.Maintainer = "example"
	p.remote.Git("init", "--bare")
	p.clone.Git("init")
	return p
}

func (p *project) someoneCommits(name, content string) {
	p.Helper()
	if p.remote.Git("branch") != "" {
		p.clone.Git("pull", p.remote.Dir, "gh-pages")
	}
	p.clone.Write(name, content)
	p.clone.Git("add", "--all")
	p.clone.Git("commit", "--message=Edit")
	p.clone.Git("push", p.remote.Dir, "HEAD:refs/heads/gh-pages")
}

// siteOf returns a site with a lemma on each of the named pages.
func (p *project) siteOf(names ...string) *pin.Site {
	p.Helper()
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://site.test/", Name: "w", Dir: "."})
	cgtest.Must(p, err)
	var pages []*blocks.Page
	for _, name := range names {
		page, err := scanner.Scan(name+".html", []byte(cgtest.Page(fmt.Sprintf(`<p id="lem-%s">About %[1]s.</p>`, name))))
		cgtest.Must(p, err)
		page.Sum = "sum of " + name
		pages = append(pages, page)
	}
	site := pin.NewSite(depend.New(blocks.NewIndex(pages, nil), nil))
	output.Date(site.Index)
	return site
}

func (p *project) deploy(site *pin.Site, adopt bool, list ...notes.Note) (*Edit, error) {
	return Update(p.Context(), p.cfg, nil, false, func(b *Branch) (*Edit, error) {
		return b.Regenerate(p.Context(), site, notestore.Set{Notes: list}, adopt)
	})
}

func (p *project) files() string { return p.remote.Git("ls-tree", "-r", "--name-only", "gh-pages") }

func TestTheBranchSaysWhichPagesAreDeployed(t *testing.T) {
	p := newProject(t)
	_, err := p.deploy(p.siteOf("a", "b"), false)
	cgtest.Must(t, err)
	e, err := p.deploy(p.siteOf("b", "c"), false)
	cgtest.Must(t, err)
	b, err := Peek(t.Context(), p.cfg)
	cgtest.Must(t, err)
	deployed := b.Deployed()
	if !maps.Equal(deployed.Pages, e.Deployed().Pages) || len(deployed.Pages) != 2 || deployed.Pages["c.html"].Sum != "sum of c" {
		t.Errorf("the branch has %v, and the edit foresaw %v", deployed.Pages, e.Deployed().Pages)
	}
	if !b.HasBlock("c.html", "w/lem-c") || b.HasBlock("a.html", "w/lem-a") {
		t.Error("the branch's blocks are not those of the last deploy")
	}
	ever, err := Update(t.Context(), p.cfg, nil, true, func(b *Branch) (*Edit, error) {
		pages, err := b.EverIndexed(t.Context())
		if got := slices.Sorted(maps.Keys(pages)); !slices.Equal(got, []string{"a.html", "b.html", "c.html"}) {
			t.Errorf("its history has %q", got)
		}
		return b.Unchanged(), err
	})
	cgtest.Must(t, err)
	if head, err := Head(t.Context(), p.cfg); err != nil || head != e.Commit || ever.Commit != "" {
		t.Errorf("the head is %s, want %s: %v", head, e.Commit, err)
	}
}

func TestAFileOfSomeoneElsesIsReplacedOnlyByAdopting(t *testing.T) {
	p := newProject(t)
	p.someoneCommits("CNAME", "notes.test")
	p.someoneCommits("index.html", "A home page.")
	_, err := p.deploy(p.siteOf("a"), false)
	cgtest.Contains(t, fmt.Sprint(err), "not marked as cg's", "index.html")
	cgtest.Lacks(t, p.files(), "comments.js")
	_, err = p.deploy(p.siteOf("a"), true)
	cgtest.Must(t, err)
	cgtest.Contains(t, p.files(), "CNAME", "comments.js")
}

func TestAnEditStartsOverIfAnotherWriterIsFirst(t *testing.T) {
	p := newProject(t)
	plans := 0
	_, err := Update(t.Context(), p.cfg, nil, false, func(b *Branch) (*Edit, error) {
		plans++
		if plans == 1 {
			p.someoneCommits("CNAME", "notes.test")
		}
		return b.Regenerate(t.Context(), p.siteOf("a"), b.Set, false)
	})
	cgtest.Must(t, err)
	cgtest.Contains(t, p.files(), "CNAME", "blocks/a.html.json")
	if plans != 2 {
		t.Errorf("the edit was planned %d times", plans)
	}
}

func TestWithNoStateTheHistoryShowsWhatWasTakenDown(t *testing.T) {
	p := newProject(t)
	site := p.siteOf("a")
	var list []notes.Note
	for _, id := range []string{"stays", "down", "new"} {
		list = append(list, notes.Note{ID: id, Text: id, Pin: site.Pin(site.Block("w/lem-a"))})
	}
	for _, deployed := range [][]notes.Note{list[:2], list[:1]} {
		_, err := p.deploy(site, false, deployed...)
		cgtest.Must(t, err)
	}
	state, err := notestore.LoadState(p.cfg)
	cgtest.Must(t, err)
	b, err := Fetch(t.Context(), p.cfg, state)
	cgtest.Must(t, err)
	for keep, want := range map[notes.Side][]string{notes.Neither: {"new", "stays"}, notes.Local: {"down", "new", "stays"}} {
		merged, err := b.Merge(notestore.Set{Notes: list}, keep)
		cgtest.Must(t, err)
		var ids []string
		for _, n := range merged.Notes {
			ids = append(ids, n.ID)
		}
		slices.Sort(ids)
		if !slices.Equal(ids, want) {
			t.Errorf("keeping %v, the notes are %q", keep, ids)
		}
	}
}
