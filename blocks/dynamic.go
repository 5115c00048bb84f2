package blocks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// scripts collects the signs of a page that draws its blocks after loading.
type scripts struct {
	sources []string // the address or the text of each script that might draw
	mount   bool     // there is an empty element for one to draw into
}

var rendererScript = regexp.MustCompile(`(?i)mathjax|katex|polyfill|comments\.js`)

func (w *walker) script(e element, ctx context) {
	text := ""
	if e.FirstChild != nil {
		text = e.FirstChild.Data
	}
	switch src := attr(e.Node, "src"); {
	case strings.HasPrefix(attr(e.Node, "type"), "math/tex"):
		if ctx.muted == "" {
			w.canon.tex(text)
			w.say(`\(`+text+`\)`, ctx)
		}
	case src == "":
		w.scripts.sources = append(w.scripts.sources, text)
	case !rendererScript.MatchString(src):
		w.scripts.sources = append(w.scripts.sources, src)
	}
}

func (s *scripts) noteMount(e element) {
	switch e.DataAtom {
	case atom.Div, atom.Section, atom.Article, atom.Main:
		const placeholder = 40 // "Loading…"
		c := shown(e.FirstChild)
		empty := c == nil || c.Type == html.TextNode && shown(c.NextSibling) == nil && len(strings.TrimSpace(c.Data)) < placeholder
		s.mount = s.mount || empty && (e.id != "" || e.DataAtom == atom.Main)
	}
}

// isDynamic guesses, unless the settings say so: the page runs a script, has next to no
// text, and has no blocks but sections.
func (w *walker) isDynamic() bool {
	if matchesAny(w.rules.Dynamic, w.inWorkspace(w.page.Path)) {
		return true
	}
	const nearlyEmpty, shell = 80, 1000
	return len(w.scripts.sources) > 0 && (w.canon.len() < nearlyEmpty || w.scripts.mount && w.canon.len() < shell) &&
		!slices.ContainsFunc(w.found, func(c *candidate) bool { return c.kind != Section })
}

// pageHash covers the scripts of a dynamic page too, since its mathematics is in them.
func (w *walker) pageHash() string {
	if w.page.Dynamic {
		for _, source := range w.scripts.sources {
			w.canon.boundary()
			w.canon.text(source, false, true)
		}
	}
	return w.canon.hash(span{0, w.canon.len()}, nil)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, name) })
}
