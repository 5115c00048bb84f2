package assets_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/worddiff"
)

// TestStyledSites goes over every block of three pages of each site in the folder that CG_STYLED
// names: built sites of other people's, with their themes. CG_SCREENSHOTS names a folder for pictures.
func TestStyledSites(t *testing.T) {
	if os.Getenv("CG_STYLED") == "" {
		t.Skip("CG_STYLED names no folder of built sites")
	}
	dirs, err := filepath.Glob(filepath.Join(os.Getenv("CG_STYLED"), "*"))
	cgtest.Must(t, err)
	browser := browsertest.Start(t)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			s := newStyledCopy(t, dir)
			for _, mode := range []string{"wide-light", "phone-light", "wide-dark", "phone-dark"} {
				t.Run(mode, func(t *testing.T) {
					size, theme, _ := strings.Cut(mode, "-")
					r := s.reader(t, browser)
					r.Resize(1280, 800)
					if size == "phone" {
						r.Phone()
					}
					r.Media("screen", theme)
					t.Cleanup(func() {
						if t.Failed() {
							r.photograph(filepath.Base(dir) + "-" + mode + "-failed")
						}
					})
					shapes := map[string]int{}
					for i, name := range s.pages {
						r.goOver(name, size == "phone", shapes, fmt.Sprintf("%s-%s-%d", filepath.Base(dir), mode, i))
					}
					t.Log(s.pages, shapes)
				})
			}
		})
	}
}

// goOver turns to each block of a page, and counts the shapes of their chips.
func (r reader) goOver(page string, tap bool, shapes map[string]int, picture string) {
	r.t.Helper()
	r.visit(strings.TrimSuffix(page, "index.html"))
	r.Wait(`$(".cg-orphans")`)
	r.catchClicks() // a finger is drawn to a link near it
	r.Run(`Promise.resolve(window.MathJax?.startup?.promise ?? (window.MathJax?.Hub && new Promise(done => MathJax.Hub.Queue(done)))).then(() => 0)`)
	r.Run(`$$(".cg-button").forEach(button => button.click())`)
	r.Wait(`$$(".cg-diff").length == $$(".cg-button").length`)
	is(r, true, `$$(".cg-sign").every(sign => box(sign).right <= document.documentElement.scrollWidth)`)
	noted := browsertest.Eval[[]string](r.Tab, `$$(".cg-chip").filter(chip =>
		$$(".cg-note").some(note => note.ariaDetailsElements?.[0] == chip.ariaDetailsElements[0])).map(chip => chip.dataset.key)`)
	for _, key := range r.keys() {
		r.Run(`if (!blockOf($0).checkVisibility()) location.hash = chipOf($0).firstChild.hash`, key) // which unfolds it
		shapes[cmp.Or(r.turnTo(key, tap), "out of reach: "+key)]++
		if i := slices.Index(noted, key); i >= 0 {
			r.photograph(fmt.Sprint(picture, "-note-", i))
		}
	}
	r.Run(`$(".cg-orphans").scrollIntoView({block: "center", behavior: "instant"})`)
	r.photograph(picture + "-orphan")
}

func (r reader) photograph(name string) {
	r.t.Helper()
	if dir := os.Getenv("CG_SCREENSHOTS"); dir != "" {
		r.Run(`new Promise(done => setTimeout(done, 400))`) // for the signs, and the page's own animations
		cgtest.Must(r.t, os.WriteFile(filepath.Join(dir, name+".png"), r.Screenshot(), 0o644))
	}
}

// A styledCopy is a build of three pages of a site, each with a note in every state.
type styledCopy struct {
	site
	original string // the folder of the whole site
	root     string // its address
	pages    []string
}

func newStyledCopy(t *testing.T, dir string) styledCopy {
	t.Helper()
	s := styledCopy{site: site{cgtest.NewFolder(t)}, original: dir, pages: richPages(t, os.DirFS(dir))}
	for _, name := range s.pages {
		s.Write("site/"+name, (&cgtest.Folder{T: t, Dir: dir}).Read(name))
	}
	s.root = rootOf(dir, s.Read("site/"+s.pages[0]))
	s.CG("init", "site", "--repo", "example/collaborative-generation", "--site-url", s.root)
	s.CG("site", "build")
	all := s.blocks()
	s.pages = slices.DeleteFunc(s.pages, func(name string) bool { // an index names theorems too
		return !slices.ContainsFunc(all, func(b block) bool { return b.Page == name && b.Kind != "section" })
	})
	if len(s.pages) < 3 {
		t.Fatalf("only %v have statements", s.pages)
	}
	s.pages = s.pages[:3]
	s.annotate()
	return s
}

// rootOf returns the address that a site was made for, if its page links to a style sheet by a whole path.
func rootOf(dir, page string) string {
	for _, link := range regexp.MustCompile(`href="(/[^/"]+/)([^"]+\.css)"`).FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat(filepath.Join(dir, link[2])); err == nil {
			return "https://example.github.io" + link[1]
		}
	}
	return siteURL
}

// annotate writes the marks itself, since no one edit would bring them about on every site.
func (s styledCopy) annotate() {
	const text = "It helps to try $n = 2$ first, where\n\n$$\\sum_{i=1}^n x_i^2 \\ge 0$$\n\n- holds *term by term*, and\n- see [the errata](https://example.org/)."
	notes, checks, all := map[string][]note{}, map[string][]note{}, s.blocks()
	for i, name := range s.pages {
		keys := []string{fmt.Sprint("w/gone-", i)}
		for _, b := range all {
			if b.Page == name && b.Kind != "section" && len(keys) < 3 {
				keys = append(keys, b.Key)
			}
		}
		for j, n := range []note{
			answer("It follows from the lemma.").with("block_title", "Lemma 7"),
			answer(text).with("question", "Why is $n$ finite?"),
			answer("The bound is sharp.").with("by", "reader"),
			answer("The case $n = 0$ is allowed."),
		} {
			key := keys[min(j, len(keys)-1)]
			notes[key] = append(notes[key], n.with("page", name).with("issue", 4*i+j+1).with("rev", "2999-01-01"))
		}
		checks[keys[len(keys)-1]] = []note{{"state": "proven", "by": "SymPy", "date": "2026-10-20"}}
	}
	s.addNotes(notes)

	cgtest.Must(s.T, json.Unmarshal([]byte(s.Read("gh-pages/notes.json")), &notes))
	for _, list := range notes {
		for _, n := range list {
			if text, _ := n["text"].(string); strings.Contains(text, "sharp") {
				n.with("stale", "upstream").with("because", []note{{"key": "w/def", "title": "Definition 2 (Norm)", "href": "a.html"}})
			} else if strings.Contains(text, "allowed") {
				n.with("stale", "changed").with("changes", "edit")
			}
		}
	}
	s.editNotes(notes)
	changes, err := json.Marshal(note{"changes": []note{{"html": worddiff.HTML("", "For all $n > 0$ the sum is finite.", `For all $n \ge 0$ the sum is finite.`)}}})
	cgtest.Must(s.T, err)
	s.Write("gh-pages/kept/edit.json", string(changes))
	data, err := json.Marshal(checks)
	cgtest.Must(s.T, err)
	s.Write("gh-pages/checks.json", string(data))
	for _, name := range s.pages {
		index := path.Join("gh-pages/blocks", name) + ".json"
		s.Write(index, `{"checks":true,`+s.Read(index)[1:])
	}
}

// richPages returns the few pages whose count of words such as "theorem" is nearest to that of a short chapter.
func richPages(t *testing.T, site fs.FS) []string {
	t.Helper()
	const chapter = 40
	statement := regexp.MustCompile(`(?i)(class="[^"]*|>)(theorem|lemma|definition|proof|example|定理|证明)`)
	var pages []string
	off := map[string]int{}
	cgtest.Must(t, fs.WalkDir(site, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".html") {
			data, _ := fs.ReadFile(site, name)
			count := len(statement.FindAllIndex(data, -1))
			pages, off[name] = append(pages, name), max(count-chapter, 2*(chapter-count))
		}
		return err
	}))
	slices.SortStableFunc(pages, func(a, b string) int { return off[a] - off[b] })
	return pages[:min(8, len(pages))]
}

// reader serves the built pages over the rest of their site, and the renderers in place of their usual hosts.
func (s styledCopy) reader(t *testing.T, browser *browsertest.Browser) reader {
	t.Helper()
	r, modules := s.site.reader(t, browser), cgtest.NodeModule(t, "formula")
	r.root = s.root
	r.Mount("https://example.github.io/", s.original)
	r.Mount(s.root, s.original)
	for _, name := range s.pages {
		r.Handle(s.root+strings.TrimSuffix(name, "index.html"), s.builtOver(name))
	}
	r.Mount(publicURL, s.Path("gh-pages"))
	for prefix, module := range map[string]string{
		"https://cdn.jsdelivr.net/npm/mathjax@3/":              "mathjax3",
		"https://cdn.jsdelivr.net/npm/mathjax@4/":              "mathjax4",
		"https://cdn.jsdelivr.net/npm/katex@0.15.2/":           "katex",
		"https://cdnjs.cloudflare.com/ajax/libs/KaTeX/0.16.8/": "katex/dist",
		"https://mathjax.rstudio.com/latest/":                  "mathjax2",
	} {
		r.Mount(prefix, filepath.Join(modules, module))
	}
	r.Handle("https://cdn.jsdelivr.net/npm/@mathjax/", http.HandlerFunc(func(w http.ResponseWriter, font *http.Request) {
		font.URL.Path = regexp.MustCompile(`@[\d.]+`).ReplaceAllString(font.URL.Path, "") // whichever version it wants
		browsertest.Folder(filepath.Join(modules, "@mathjax")).ServeHTTP(w, font)
	}))
	// Only our scripts have no excuse, and React, which must find the page as its server wrote it.
	r.Object(`collaborative-generation/|React error|[Hh]ydrat`)
	return r
}

// builtOver serves a built page. Where its address is a folder's, the other files in that are the site's own.
func (s styledCopy) builtOver(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			w.Header().Set("Content-Type", "text/html")
			_, _ = w.Write([]byte(strings.ReplaceAll(s.Read("site/"+name), " integrity=", " data-integrity="))) // our KaTeX is another version
			return
		}
		browsertest.Folder(filepath.Join(s.original, path.Dir(name))).ServeHTTP(w, r)
	}
}
