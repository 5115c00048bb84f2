package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// A project is a site of two pages, a.html and b/index.html, with its settings.
type project struct {
	*cgtest.Folder
	cfg *config.Config
}

func lemma(id, text string) string {
	return cgtest.Page(fmt.Sprintf(`<p id="lem-%s">%s</p>`, id, text))
}

func newProject(t *testing.T, inWorkspace string) *project {
	t.Parallel()
	top := cgtest.NewFolder(t)
	cfg, err := config.Parse(top.In("project").Path("cg.toml"), []byte(`[site]
root = "../site"
url = "https://site.test/"
[comments]
repo = "example/comments"
[[workspace]]
name = "w"
dir = "."
`+inWorkspace))
	cgtest.Must(t, err)
	p := &project{top.In("site"), cfg}
	p.Write("a.html", lemma("a", "Trees have leaves."))
	p.Write("b/index.html", lemma("b", "Cycles have none."))
	return p
}

func (p *project) list() *Listing {
	p.T.Helper()
	found, err := Working(p.cfg).List()
	cgtest.Must(p.T, err)
	return found
}

func (p *project) scan() *Pages {
	p.T.Helper()
	pages, err := p.list().Scan(p.T.Context())
	cgtest.Must(p.T, err)
	return pages
}

func want(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}

func TestWhichFilesArePages(t *testing.T) {
	p := newProject(t, `exclude = ["Old", "**/*.draft.html"]`)
	for _, name := range []string{"C.HTM", ".hidden/x.html", "node_modules/x.html", "old/x.html", "older/x.html", "b/x.draft.html", "x.txt"} {
		p.Write(name, lemma("x", "Text."))
	}
	want(t, "the pages", p.list().Paths(), "C.HTM", "a.html", "b/index.html", "older/x.html")
}

func TestAPatternIsRelativeToTheWorkspaceOrToTheSite(t *testing.T) {
	w := &workspace{Workspace: config.Workspace{Dir: "deep/book"}}
	for pattern, matches := range map[string]bool{
		"drafts/**": true, "deep/book/drafts": true, "DRAFTS/*.html": true, "**/e\u0301.html": true, "**": true,
		"draft": false, "*.html": false, "book/drafts/**": false,
	} {
		if w.match(pattern, "deep/book/drafts/é.html") != matches {
			t.Errorf("%q matches: %t", pattern, !matches)
		}
	}
}

func TestAPageIsKnownByItsContent(t *testing.T) {
	p := newProject(t, "")
	line := p.scan().Block("w/lem-a").Line
	p.Write("b/index.html", p.Read("b/index.html"))
	p.Edit("a.html", "</head>", scriptline.Tag("https://example.github.io/comments/comments.js")+"\n</head>")
	pages := p.scan()
	if got := pages.Block("w/lem-a").Line; pages.Parsed() != 0 || got != line+1 {
		t.Errorf("after a generator's run, %d pages were parsed and the lemma went from line %d to %d", pages.Parsed(), line, got)
	}
	p.Edit("a.html", "leaves", "leafes")
	if edited := p.scan(); edited.Parsed() != 1 || edited.Block("w/lem-a").Hash == pages.Block("w/lem-a").Hash {
		t.Errorf("after an edit, %d pages were parsed", edited.Parsed())
	}
}

func TestWhichPagesBreakOff(t *testing.T) {
	for page, broken := range map[string]bool{
		"<html><body><p>Whole.</p></body></html>":                                  false,
		"<html><body></body><!-- " + strings.Repeat("long ", 200) + "-->":          false,
		"<html><title>Minified</title><p>Its end tags are left out.<div>x</div>\n": false,
		"<!doctype html><p>It never opens html":                                    false,
		"<html><body><p>In the middle of a wo":                                     true,
		`<html><body><p class="lem`:                                                true,
		"<html><body><div><p>Between two paragraphs.</p>":                          true,
	} {
		if breaksOff([]byte(page)) != broken {
			t.Errorf("%q breaks off: %t", page, !broken)
		}
	}
}

func TestAPageThatIsNotWholeIsUnread(t *testing.T) {
	p := newProject(t, "")
	p.Write("c.html", "<!doctype html><html><body><p id=lem-c>Each of")
	p.Write("d.html", cgtest.Page(strings.Repeat("<div>", 5000)))
	pages := p.scan()
	want(t, "unread", pages.Unread(), "c.html", "d.html")
	for page, why := range map[string]string{"a.html": "<nil>", "c.html": "breaks off", "d.html": "has a fault"} {
		cgtest.Contains(t, fmt.Sprint(pages.Waiting(page)), why)
	}
}

func TestADraftIsOneUntilGitTracksIt(t *testing.T) {
	p := newProject(t, "")
	drafts := func() []string {
		found := p.list()
		paths, err := found.Drafts(t.Context())
		cgtest.Must(t, err)
		cgtest.Must(t, found.RememberDrafts())
		return paths
	}
	want(t, "with no repository", drafts())
	p.Git("init")
	p.Write(".gitignore", "b/\n")
	want(t, "while git tracks no page", drafts())
	p.Git("add", "a.html")
	want(t, "once it tracks one", drafts(), "b/index.html")
	p.Remove(".gitignore")
	want(t, "no longer ignored", drafts(), "b/index.html")
	p.Git("add", "b")
	want(t, "tracked", drafts())
}

func TestAPageLoadsNothingThatIsPrivate(t *testing.T) {
	p := newProject(t, "")
	p.Write(".gitignore", "drafts/\n")
	for _, name := range []string{"data.json", "drafts/data.json", ".env", "../beside.json"} {
		p.Write(name, "{}")
	}
	p.Git("init")
	p.Git("add", "a.html")
	found := p.list()
	_, err := found.Drafts(t.Context())
	cgtest.Must(t, err)
	pages, err := found.WithoutDrafts().Read(t.Context())
	cgtest.Must(t, err)
	for name, isPublic := range map[string]bool{"data.json": true, "drafts/data.json": false, ".env": false, "../beside.json": false} {
		if _, err := pages.ReadFile(name); (err == nil) != isPublic {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestThePublishedCopyHasOnlyWhatWasDeployed(t *testing.T) {
	p := newProject(t, "")
	published := func() *Pages {
		pages, err := Published(t.Context(), p.cfg)
		cgtest.Must(t, err)
		return pages
	}
	if pages := published().Pages(); len(pages) > 0 {
		t.Errorf("before a deploy there are %d pages", len(pages))
	}
	working, deployed := p.scan(), Deployed{Commit: "1", Pages: map[string]Indexed{}}
	for _, page := range working.Pages() {
		deployed.Pages[page.Path] = Indexed{Sum: page.Sum}
	}
	cgtest.Must(t, working.KeepAsPublished(t.Context(), deployed))
	p.Edit("a.html", "leaves", "quokkas")
	p.Write("new.html", lemma("new", "Quokkas."))
	if pages := published(); len(pages.Pages()) != 2 || pages.Block("w/lem-a").Hash != working.Block("w/lem-a").Hash {
		t.Error("the working pages show in the copy")
	}

	p.Remove("../project/local")
	cgtest.Must(t, Restore(t.Context(), p.cfg, deployed, func(string, string) bool { return false }))
	pages := published()
	want(t, "unread after the copy was lost", pages.Unread(), "a.html")
	if pages.Block("w/lem-a") != nil || pages.Block("w/lem-new") != nil || pages.Block("w/lem-b") == nil {
		t.Error("the copy was not restored from just the page that is as deployed")
	}
}

func TestEndlessRoutesStopAtALimitThatIsStated(t *testing.T) {
	for limit, route := range map[string]func(n int) string{
		"more than 300 routes":  func(n int) string { return fmt.Sprint("?month=", n) },
		"longer than 120 bytes": func(n int) string { return "#" + strings.Repeat("/up", n) },
	} {
		t.Run(limit, func(t *testing.T) {
			pages := newProject(t, "").scan()
			f := pages.files["a.html"]
			f.drawing = f.toDraw()
			c := newCrawl(pages, nil)
			for due, n := []*drawn.Page{f.drawing}, 1; len(due) > 0; n++ {
				if n > 2*mostRoutes {
					t.Fatal("the routes do not stop")
				}
				due[0].Links = []string{"a.html\x00" + route(n)}
				due = c.next(due)
			}
			_, findings := c.pages()
			cgtest.Contains(t, fmt.Sprint(findings), limit, "not read")
		})
	}
}

func FuzzBreaksOff(f *testing.F) {
	f.Add([]byte("<html><body><div><p class=a>x</div><!-- </html>"))
	f.Fuzz(func(t *testing.T, page []byte) {
		breaksOff(page)
		if breaksOff(append(page, "</html>\n"...)) {
			t.Errorf("%q breaks off though it is closed", page)
		}
	})
}
