package blocks

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// Signs are what a page's file shows of what its scripts may draw.
type Signs struct {
	Text     int    // the length of its own text
	Scripts  bool   // it has one that might draw
	Mount    string // a selector of the first empty element that one might draw the text into; or ""
	Likely   bool   // a script writes into such an element or is one that makes text, or the settings say so
	Shell    bool   // it has next to no text of its own, or the settings say that a script draws it
	Family   string // the same for pages that load the same scripts
	Redirect bool   // it is a stub that only leads to another page
}

// MayDraw reports whether a browser could show other blocks than the page's file has.
func (p *Page) MayDraw() bool { return p.Signs.Scripts }

// SeemsDrawn guesses that a script draws some of the page's text, even beside plenty that is static.
func (p *Page) SeemsDrawn() bool { return p.Signs.Shell || p.AwaitsText() }

// HidesBlocks reports whether a script seems to draw the page, and no browser has. Its own block then stands for all on it.
func (p *Page) HidesBlocks() bool { return p.Signs.Shell && p.Drawing == "" }

// AwaitsText is SeemsDrawn for a better reason than that the page is short.
func (p *Page) AwaitsText() bool {
	onlySections := !slices.ContainsFunc(p.Blocks, func(b *Block) bool { return !b.IsSection() })
	return p.Signs.Likely || p.Signs.Mount != "" && onlySections && textMount.MatchString(p.Signs.Mount)
}

// drawing is the signs of a page that draws its blocks after loading.
type drawing struct {
	scripts []string    // the address or the text of each script that might draw
	files   []string    // the names of those that have an address
	mounts  []*dom.Node // the empty elements that one might draw into
	refresh bool        // the page tells the browser to go to another
	named   bool        // the workspace's selector names one of the mounts
}

var (
	rendererScript = regexp.MustCompile(`(?i)mathjax|katex|polyfill|comments\.js`)
	markdownScript = regexp.MustCompile(`(?i)^(marked|markdown|showdown|commonmark|remarkable|markdeep|texme|strapdown|docsify|md-block|asciidoctor)`)
	leavingScript  = regexp.MustCompile(`\blocation(\.href)?\s*=[^=]|\blocation\.(replace|assign)\(`)
	writingScript  = regexp.MustCompile(`innerHTML|document\.write|insertAdjacent|textContent|\.(append|prepend|replaceChildren|html|load)\w*\(|(?i:render|mount)\w*\(`)

	// The ids of empty elements that themes fill with something else than text, and of those that are usually filled with text.
	widgetMount = regexp.MustCompile(`(?i)search|result|toc\b|nav|menu|side|comment|disqus|giscus|foot|head|modal|cookie|banner|overlay|backdrop|` +
		`progress|tooltip|popup|plot|chart|graph|map|canvas|fig|jxg|ggb|applet|player|widget|loading|spinner|\btop\b`)
	textMount = regexp.MustCompile(`(?i)^(main|#(app|root|docs?|main|page|post|article|text|body|notes?|md|markdown|out(put)?|([a-z]+[-_])?content))$`)
)

func signsOfDrawing(o *outline.Page) (signs drawing) {
	for i := range o.Nodes {
		switch n := &o.Nodes[i]; {
		case n.DataAtom == atom.Script && o.Visibility(n) != markup.Unread && !o.Is(n, markup.Formula):
			signs.addScript(n)
		case n.DataAtom == atom.Meta:
			signs.refresh = signs.refresh || isRefresh(n)
		case n.Is(atom.Div, atom.Section, atom.Article, atom.Main) && o.IsText(n) && isMount(n):
			signs.mounts = append(signs.mounts, n)
		}
	}
	return signs
}

func isRefresh(meta *dom.Node) bool {
	return strings.EqualFold(meta.Get("http-equiv"), "refresh") && strings.ContainsAny(meta.Get("content"), ";,")
}

func (d *drawing) addScript(script *dom.Node) {
	source, _ := script.OnlyText()
	switch src := script.Get("src"); {
	case src == "":
		d.scripts = append(d.scripts, source)
	case !rendererScript.MatchString(src):
		d.scripts = append(d.scripts, src)
		d.files = append(d.files, path.Base(src))
	}
}

func isMount(n *dom.Node) bool {
	const placeholder = 40 // "Loading…"
	if n.ID == "" && n.DataAtom != atom.Main {
		return false
	}
	first := n.FirstShown()
	if first == nil {
		return true
	}
	return first.IsText() && first.NextShown() == nil && len(strings.TrimSpace(first.Data)) < placeholder
}

var waitingText = regexp.MustCompile(`(?i)^\s*(loading.*|.*(…|\.\.\.))?\s*$`)

// takeAsMount reports whether the workspace's selector has named an empty element, and notes it if so.
// That is no block, since its hash would stay whatever a script put into it.
func (a *assembly) takeAsMount(found *outline.Block) bool {
	n := found.Node
	if !a.settings.Blocks.Match(n.Node) || isMarked(n) || len(a.drawing.scripts) == 0 {
		return false
	}
	said, only := n.OnlyText()
	waits := only && isMount(n) && waitingText.MatchString(said)
	if empty := n.FirstShown() == nil && found.More == 0; !empty && !waits {
		return false
	}
	a.drawing.named = true
	return true
}

// The most text that a page has if it is next to empty, and if it is a shell around a mount.
const nearlyEmpty, shell = 80, 1000

// looksDrawn guesses that a page is all drawn by script: it runs one, has next to no text, and has no blocks but sections.
func (d drawing) looksDrawn(o *outline.Page, length int) bool {
	most := nearlyEmpty
	if d.mounts != nil {
		most = shell
	}
	return len(d.scripts) > 0 && length < most && statesNothing(o)
}

func (d drawing) signs(o *outline.Page, length int) Signs {
	s := Signs{Text: length, Scripts: len(d.scripts) > 0}
	if d.mounts == nil && s.Text < shell {
		leavesByScript := s.Text < nearlyEmpty && slices.ContainsFunc(d.scripts, onlyLeaves)
		s.Redirect = d.refresh || leavesByScript
		s.Scripts = s.Scripts && !d.refresh
	}
	for _, mount := range d.mounts {
		if !s.Scripts || isWidget(mount) {
			continue
		}
		selector := "main"
		if mount.ID != "" {
			selector = "#" + mount.ID
		}
		if s.Mount == "" || textMount.MatchString(selector) {
			s.Mount = selector
		}
		s.Likely = s.Likely || slices.ContainsFunc(d.scripts, func(script string) bool { return writesInto(script, mount.ID) })
	}
	if s.Scripts {
		s.Family = strconv.Itoa(len(d.scripts)) + " " + strings.Join(d.files, " ")
		s.Likely = s.Likely || statesNothing(o) && (slices.ContainsFunc(d.files, markdownScript.MatchString) || slices.ContainsFunc(d.scripts, holdsStatement))
	}
	return s
}

// isWidget reports whether an empty element is the theme's, by its name or its place.
func isWidget(mount *dom.Node) bool {
	return widgetMount.MatchString(mount.ID) || mount.Closest(func(n *dom.Node) bool { return n.Is(atom.A, atom.Footer) }) != nil
}

func statesNothing(o *outline.Page) bool {
	return !slices.ContainsFunc(o.Blocks, func(b *outline.Block) bool { return !b.IsSection() })
}

// holdsStatement looks for a statement's title in Markdown or HTML. A script may have megabytes, too many for a regular expression.
func holdsStatement(script string) bool {
	for _, name := range [...]string{"Theorem", "Lemma", "Proposition", "Definition"} {
		if strings.Contains(script, "**"+name) || strings.Contains(script, ">"+name) {
			return true
		}
	}
	return false
}

func onlyLeaves(script string) bool {
	return leavingScript.MatchString(script) && !writingScript.MatchString(script)
}

func writesInto(script, id string) bool {
	names := func(before string) bool {
		return strings.Contains(script, before+id+`"`) || strings.Contains(script, before+id+"'")
	}
	return id != "" && slices.ContainsFunc([]string{`"`, "'", "#"}, names) && writingScript.MatchString(script)
}

// readSigns works out what the page's scripts may draw, given the length of its own text.
func (a *assembly) readSigns(length int) {
	signs := a.drawing.signs(a.outline, length)
	bySettings := matchesAny(a.rules.Dynamic, a.inWorkspace(a.page.Path)) || a.drawing.named
	signs.Shell = bySettings || a.drawing.looksDrawn(a.outline, length) && !signs.Redirect
	signs.Likely = signs.Likely || bySettings
	a.page.Signs = signs
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, name) })
}
