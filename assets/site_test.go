package assets_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// The addresses of the example, which the tests' own sites share.
const (
	siteURL   = "https://example.github.io/proofs/"
	publicURL = "https://example.github.io/collaborative-generation/"
	repoURL   = "https://github.com/example/collaborative-generation"
	npmURL    = "https://example.github.io/npm/"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// A site is a project folder with its pages in site/, all in the workspace "w".
type site struct{ *cgtest.Folder }

// newSite writes the settings. More is added after those of the workspace.
func newSite(t testing.TB, more string) site {
	t.Helper()
	s := site{cgtest.NewFolder(t)}
	s.Write("cg.toml", `
[site]
root = "site"
url = "`+siteURL+`"
[comments]
repo = "example/collaborative-generation"
[[workspace]]
name = "w"
dir = "."
`+more)
	return s
}

// page is a whole page, with a fixed rev.
func page(head, body string) string {
	const meta = `<meta name="cg-rev" content="2026-10-16"><meta name="viewport" content="width=device-width">`
	return strings.Replace(cgtest.Page(body), "</head>", meta+head+"</head>", 1)
}

// built returns a site of one page, a.html.
func built(t testing.TB, head, body string) site {
	t.Helper()
	s := newSite(t, "")
	s.Write("site/a.html", page(head, body))
	s.CG("site", "build")
	return s
}

// A note is an entry of notes.json.
type note map[string]any

func answer(text string) note {
	return note{"issue": 1, "by": "example", "page": "a.html", "rev": "2026-10-16", "date": "2026-10-20", "text": text}
}

func (n note) with(field string, value any) note {
	n[field] = value
	return n
}

// editNotes writes notes.json as someone editing the branch would, with no build after it.
func (s site) editNotes(notes any) {
	s.T.Helper()
	data, err := json.Marshal(notes)
	cgtest.Must(s.T, err)
	s.Write("gh-pages/notes.json", string(data))
}

func (s site) addNotes(notes map[string][]note) {
	s.T.Helper()
	s.editNotes(notes)
	s.CG("site", "build")
}

type block struct{ Key, ID, Page, Kind, Title, Hash, Label string }

func (s site) blocks() (list []block) {
	s.T.Helper()
	cgtest.Must(s.T, json.Unmarshal([]byte(s.CG("site", "blocks", "--json").Stdout), &list))
	return list
}

func (s site) block(key string) block {
	s.T.Helper()
	for _, b := range s.blocks() {
		if b.Key == key {
			return b
		}
	}
	s.T.Fatalf("no block has the key %s", key)
	return block{}
}

// A reader has the site open in a tab.
type reader struct {
	*browsertest.Tab
	t    testing.TB
	root string // the site's address
}

// reader publishes the site and its build to a new tab.
func (s site) reader(t testing.TB, browser *browsertest.Browser) reader {
	t.Helper()
	tab := browser.Tab(t)
	tab.Mount(siteURL, s.Path("site"))
	tab.Mount(publicURL, s.Path("gh-pages"))
	tab.Define(`
		const $ = selector => document.querySelector(selector), $$ = selector => [...document.querySelectorAll(selector)];
		const chipOf = key => $$(".cg-chip").find(chip => chip.dataset.key == key);
		const blockOf = key => chipOf(key)?.ariaDetailsElements[0];
		const shown = () => $$(".cg-chip").filter(chip => getComputedStyle(chip).opacity != "0");
		const box = target => (target.trim ? $(target) : target).getBoundingClientRect();`)
	return reader{tab, t, siteURL}
}

// read opens a.html in a browser of its own.
func (s site) read() reader {
	s.T.Helper()
	r := s.reader(s.T, browsertest.Start(s.T))
	r.visit("a.html")
	return r
}

// visit opens a page of the site and waits for its chips.
func (r reader) visit(path string) {
	r.t.Helper()
	r.Open(r.root + path)
	r.Wait(`$(".cg-chip")`)
}

// withNotes waits for the page's notes, which come after its chips.
func (r reader) withNotes() reader {
	r.t.Helper()
	r.Wait(`$(".cg-note")`)
	return r
}

// is checks the value of a script.
func is[T any](r reader, want T, script string, args ...any) {
	r.t.Helper()
	if diff := cmp.Diff(want, browsertest.Eval[T](r.Tab, script, args...)); diff != "" {
		r.t.Errorf("%s %v (-want +got):\n%s", script, args, diff)
	}
}

// keys returns the key of each chip but that of the page as a whole, in the order of the page.
func (r reader) keys() []string {
	r.t.Helper()
	return browsertest.Eval[[]string](r.Tab, `$$(".cg-chip").map(chip => chip.dataset.key).filter(key => !key.endsWith("/page"))`)
}

// link returns the address behind one of the links of a block's chip.
func (r reader) link(key, text string) *url.URL {
	r.t.Helper()
	u, err := url.Parse(browsertest.Eval[string](r.Tab, `[...chipOf($0).querySelectorAll("a")].find(a => a.textContent == $1).href`, key, text))
	cgtest.Must(r.t, err)
	return u
}

// selects runs a script that sets the range r, makes that the selection, and waits until the page has quoted it.
func (r reader) selects(script string) {
	r.t.Helper()
	r.Run(`const r = new Range(); ` + script + `;
		new Promise(done => {
			document.addEventListener("selectionchange", () => setTimeout(done), {once: true});
			getSelection().removeAllRanges();
			getSelection().addRange(r);
		})`)
}

// quote returns what a block's comment link has before its footer.
func (r reader) quote(key string) string {
	r.t.Helper()
	quote, _, _ := strings.Cut(r.link(key, "comment").Query().Get("body"), "\n\n---\n")
	return quote
}

// catchClicks keeps links from being followed, and puts the address of the last one pressed in window.pressed.
func (r reader) catchClicks() {
	r.t.Helper()
	r.Run(`for (const type of ["click", "auxclick"]) addEventListener(type, event => {
		event.preventDefault();
		window.pressed = event.target.href;
	})`)
}

// pressed waits for a link to be pressed, and returns its query.
func (r reader) pressed() url.Values {
	r.t.Helper()
	r.Wait(`window.pressed`)
	u, err := url.Parse(browsertest.Eval[string](r.Tab, `const href = pressed; pressed = ""; href`))
	cgtest.Must(r.t, err)
	return u.Query()
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
