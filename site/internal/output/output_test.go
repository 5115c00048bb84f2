package output

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func lemmaPage(t *testing.T, name, text string) *blocks.Page {
	t.Helper()
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://site.test/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	page, err := scanner.Scan(name+".html", []byte(cgtest.Page(fmt.Sprintf(`<p id="lem-%s">%s</p>`, name, text))))
	cgtest.Must(t, err)
	page.Sum = text
	return page
}

func generator(cfg *config.Config, pages ...*blocks.Page) Generator {
	site := depend.New(blocks.NewIndex(pages, nil), nil)
	Date(site.Index, RevsOnDisk(cfg, site.Index))
	return Generator{Config: cfg, Site: site, Stored: OnDisk(cfg)}
}

func write(t *testing.T, g Generator) int {
	t.Helper()
	written, err := g.Write(t.Context(), LoadCache(g.Config))
	cgtest.Must(t, err)
	return written
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir()}
	write(t, generator(cfg, lemmaPage(t, "a", "Yes."), lemmaPage(t, "b", "No.")))
	if n := write(t, generator(cfg, lemmaPage(t, "a", "Yes."), lemmaPage(t, "b", "No."))); n != 0 {
		t.Errorf("with nothing changed, %d files were written", n)
	}
	if n := write(t, generator(cfg, lemmaPage(t, "a", "Yes."), lemmaPage(t, "b", "Never."))); n != 1 {
		t.Errorf("after one edit, %d files were written", n)
	}

	cgtest.Must(t, os.WriteFile(cfg.Output(IndexFile("a.html")), []byte("damaged"), 0o600))
	cgtest.Must(t, os.WriteFile(cfg.Output("CNAME"), []byte("notes.test"), 0o600))
	write(t, generator(cfg, lemmaPage(t, "a", "Yes.")))
	read := OnDisk(cfg)
	cgtest.Contains(t, string(read(IndexFile("a.html"))), "w/lem-a")
	if read(IndexFile("b.html")) != nil || read("CNAME") == nil {
		t.Error("want the index of the page that is gone deleted, and nothing else")
	}
}

func TestAnUnreadPageKeepsItsIndexAndItsStatements(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir()}
	write(t, generator(cfg, lemmaPage(t, "a", "A forest with an edge has two vertices of degree one.")))
	index := string(OnDisk(cfg)(IndexFile("a.html")))
	write(t, generator(cfg, lemmaPage(t, "a", "A for").AsUnread()))
	if now := string(OnDisk(cfg)(IndexFile("a.html"))); now != index {
		t.Errorf("the index became %s", now)
	}
	cgtest.Contains(t, string(OnDisk(cfg)(statementsFile)), "w/lem-a")
}

func TestTheStatementsAreTheSameWithTheCacheAsWithout(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir()}
	const forest = "A forest with an edge has two vertices of degree one."
	write(t, generator(cfg, lemmaPage(t, "a", forest), lemmaPage(t, "b", "Every cycle has as many edges as vertices.")))
	g := generator(cfg, lemmaPage(t, "a", forest), lemmaPage(t, "b", "Every tree has fewer edges than vertices."))
	write(t, g)
	files, err := g.All(t.Context())
	cgtest.Must(t, err)
	cached := string(OnDisk(cfg)(statementsFile))
	if cached != string(files[statementsFile]) {
		t.Errorf("with the cache %s, and without %s", cached, files[statementsFile])
	}
	cgtest.Contains(t, cached, "w/lem-a", "w/lem-b")
}

func TestARevStaysUntilThePageChanges(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir()}
	g := generator(cfg, lemmaPage(t, "a", "Yes."), lemmaPage(t, "b", "No."))
	Date(g.Site.Index, func(*blocks.Page) string { return "2020-02-02" })
	write(t, g)
	site := generator(cfg, lemmaPage(t, "a", "Yes."), lemmaPage(t, "b", "Never.")).Site
	if same, edited := site.Page("a.html").Rev, site.Page("b.html").Rev; same != "2020-02-02" || edited <= same {
		t.Errorf("the same page has the rev %s, and the edited one %s", same, edited)
	}
}

func TestMarksAreAddedToWhatIsThere(t *testing.T) {
	const theirs = "*.pdf binary\r\nindex.html -linguist-generated"
	if Marked([]byte(theirs))[MarkOf(ListFile)] || MarksIndexes([]byte(theirs)) {
		t.Error("someone else's files count as cg's")
	}
	ours := WithMarks([]byte(theirs), Marks)
	if !strings.HasPrefix(string(ours), theirs+"\n") || !MarksIndexes(ours) || string(WithMarks(ours, Marks)) != string(ours) {
		t.Errorf("the file became %q", ours)
	}
}

func FuzzIndexNames(f *testing.F) {
	for _, route := range []string{"#/part/cycles", "?id=b&x=%", "#/线性表", "#/../../up", "#/~23 <a>"} {
		f.Add(route)
	}
	f.Fuzz(func(t *testing.T, route string) {
		if !strings.HasPrefix(route, "#/") && !strings.HasPrefix(route, "?") {
			return
		}
		name := IndexFile("d/p.html" + route)
		if page, ok := IndexedPage(name); !ok || page != "d/p.html"+route || strings.Count(name, "/") != 2 {
			t.Errorf("the index of %q is %q, which is that of %q", route, name, page)
		}
	})
}
