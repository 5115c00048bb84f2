package blocks

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// A walker makes the one pass over a page. It writes the page's text into the canon, of
// which each block is a stretch, and notes the candidates, ids and links that it meets.
type walker struct {
	*Scanner
	page     *Page
	source   []byte
	base     *url.URL // what links are relative to
	hasBase  bool
	withText bool

	canon canon
	prose prose
	line  int

	stack, found []*candidate
	reaching     []reaching // those on the stack that go on after their element
	last         *candidate // the statement that a proof here would prove
	classes      map[string]traits
	selectors    map[elementSort][]string
	elements     []*html.Node // all but inline ones, in order
	ids          []foundID
	links        []foundLink
	scripts      scripts
}

type foundID struct {
	element
	line, position int
	in             *candidate
	muted          string
}

type foundLink struct {
	link
	in *candidate
}

// context is what an element inherits from those around it.
type context struct {
	muted    string     // why nothing here is text or a block; "" if it is
	ignored  bool       // muted by the settings, which no mark overrides
	cites    bool       // muted, but in a list of citations
	margin   bool       // in the page's header or footer
	article  bool       // in main, article or section, where a header is the text's own
	folded   bool       // in the hidden part of a block, which counts as its text
	head     *candidate // in this one's title
	verbatim bool       // in code, where a dollar sign is a dollar sign
}

// The reasons that --skipped gives for a whole subtree.
const (
	inNavigation = "it is part of the navigation"
	inFurniture  = "it is part of the interface"
	inHidden     = "it is hidden"
	inIgnored    = "it matches the workspace's ignore"
)

// walkers keeps the lists and tables of one page's walk for the next, which spares making them again.
var walkers = sync.Pool{New: func() any { return new(walker) }}

func newWalker(s *Scanner, page *Page, withText bool) *walker {
	w := walkers.Get().(*walker)
	base := *s.site
	base.Path, base.RawPath = base.Path+page.Path, ""
	w.Scanner, w.page, w.base, w.withText, w.line = s, page, &base, withText, 1
	const mostRemembered = 1000 // some generators make up a class for each element
	if w.classes == nil || len(w.classes)+len(w.selectors) > mostRemembered {
		w.classes, w.selectors = map[string]traits{}, map[elementSort][]string{}
	}
	return w
}

func (w *walker) release() {
	*w = walker{
		canon: canon{out: w.canon.out[:0]}, prose: prose{w.prose.out[:0]}, classes: w.classes, selectors: w.selectors,
		found: emptied(w.found), elements: emptied(w.elements), ids: emptied(w.ids), links: emptied(w.links),
	}
	walkers.Put(w)
}

func emptied[T any](list []T) []T {
	clear(list) // or it would keep the page's nodes alive
	return list[:0]
}

func (w *walker) children(parent *html.Node, ctx context) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.ElementNode:
			before := w.canon.len()
			w.element(n, ctx)
			w.countSibling(n, w.canon.len() > before)
		case n.Type == html.TextNode && ctx.muted == "":
			w.canon.text(n.Data, ctx.head != nil, ctx.verbatim)
			w.say(n.Data, ctx)
		}
		if len(w.reaching) > 0 {
			w.passed(n)
		}
	}
}

// say adds to the readable text, which an ordinary scan needs for titles only.
func (w *walker) say(text string, ctx context) {
	if ctx.head != nil && text != "" && isDigit(text[0]) {
		w.prose.separate() // a style sheet does that for <span>Lemma</span><span>4</span>
	}
	if w.withText || ctx.head != nil {
		w.prose.write(text)
	}
}

func (w *walker) element(n *html.Node, ctx context) {
	e := readElement(n)
	t := w.traitsOf(e)
	w.line = e.lineOr(w.line)
	inline := isInline(n)
	if !inline || e.rare {
		w.elements = append(w.elements, n)
	}
	if n.DataAtom == atom.Footer && ctx.head == nil {
		w.closeAtFooter(n)
	}
	ctx = w.narrow(e, t, ctx)
	if !inline && ctx.muted == "" {
		w.boundary(ctx)
	}
	awaited := w.top() != nil && w.top().head == n // the title of the open block, and no block itself
	if ctx.muted == "" && ctx.head == nil && !awaited {
		w.closeHeadings(reachRank(n))
	}

	depth, opened := len(w.stack), false
	if !ctx.ignored && !awaited && (!inline || e.id != "" || e.rare || w.blocks != nil) {
		if c := w.detect(e, t, ctx); c != nil {
			if opened = w.open(c, e); opened {
				depth, ctx.muted, ctx.margin = len(w.stack)-1, "", false
			}
		}
	}
	top := w.top()
	isHead := top != nil && top.head == n && ctx.head == nil
	title := w.prose.len()
	if isHead {
		ctx.head = top
	}
	if e.id != "" {
		w.ids = append(w.ids, foundID{e, w.line, len(w.elements) - 1, top, ctx.muted})
		if ctx.muted == "" || ctx.head != nil && isPermalink(e) {
			w.offerID(e, ctx.head != nil)
		}
	}

	w.content(e, t, ctx)

	if isHead {
		top.title, top.body = w.prose.title(title), w.canon.len()
	}
	if opened && reachRank(n) == 0 {
		w.closeOrReach(depth, ctx)
	} else if !inline {
		w.leave(n)
	}
	if !inline && ctx.muted == "" {
		w.boundary(ctx)
	}
}

func (w *walker) boundary(ctx context) {
	w.canon.boundary()
	if w.withText || ctx.head != nil {
		w.prose.newLine()
	}
}

// narrow returns the context within an element.
func (w *walker) narrow(e element, t traits, ctx context) context {
	switch {
	case ctx.ignored:
	case w.ignore != nil && w.ignore.Match(e.Node), e.DataAtom == atom.Template:
		ctx.muted, ctx.ignored, ctx.cites = inIgnored, true, false
		if e.DataAtom == atom.Template {
			ctx.muted = inHidden
		}
	case ctx.muted != "":
		ctx.cites = ctx.cites || t.is(usesList) && ctx.muted != inNavigation && !isHeaded(e.Node, "used")
	case t.is(navigation) && t.kind == "":
		ctx.muted = inNavigation
	case t.is(furniture) && (t.kind == "" || isInline(e.Node) || e.DataAtom == atom.Button || e.DataAtom == atom.Dialog), isPermalink(e):
		ctx.muted = inFurniture
	case t.is(hidden):
		// What a reader can unfold is text, and so is a folded proof. A hidden statement is a copy.
		proof := t.kind == Proof && (w.last != nil || w.innermost() != nil)
		ctx.folded = proof || !isInline(e.Node) && t.kind == "" && e.Namespace == "" && w.innermost() != nil && !isStatementID(e.id)
		if !ctx.folded {
			ctx.muted, ctx.cites = inHidden, t.is(usesList)
		}
	case ctx.folded && !isInline(e.Node) && (t.kind != "" && isStatement(t.kind) || isStatementID(e.id)) && w.seen(e.id):
		ctx.muted = inHidden
	}
	switch e.DataAtom {
	case atom.Main, atom.Article, atom.Section:
		ctx.article = true
	case atom.Header, atom.Footer:
		ctx.margin = ctx.margin || !ctx.article && w.innermost() == nil
	case atom.Code, atom.Pre:
		ctx.verbatim = true
	}
	return ctx
}

func isStatementID(id string) bool { kind := idKind(id); return kind != "" && isStatement(kind) }

// seen reports whether a statement with the id is open or was the last one.
func (w *walker) seen(id string) bool {
	return id == "" || w.last != nil && w.last.id == id || w.innermost() != nil && w.innermost().id == id
}

// isHeaded reports whether the text beside a list starts with the word, as in "Used by".
func isHeaded(list *html.Node, word string) bool {
	first, _ := cutWord(opening(list.Parent))
	return first == word
}

// content handles what is in an element, and what the element itself says.
func (w *walker) content(e element, t traits, ctx context) {
	switch e.DataAtom {
	case atom.Script:
		w.script(e, ctx)
		return
	case atom.Title, atom.Meta, atom.Base:
		w.metadata(e)
		return
	case atom.Template:
		w.inert(e.Node)
		return
	case atom.A:
		if ctx.muted == "" || ctx.cites {
			w.link(e, ctx)
			return
		}
	}
	if ctx.muted != "" {
		w.children(e.Node, ctx)
		return
	}
	if t.is(formula) || e.DataAtom == atom.Math || e.Data == "mjx-container" {
		w.formula(e, ctx)
		return
	}
	if t.is(numbering) || e.DataAtom == atom.Figcaption || e.DataAtom == atom.Caption {
		w.canon.lead = lead{active: true, anyWord: t.is(numbering), bare: t.is(numbering)}
	}
	w.picture(e, ctx)
	w.scripts.noteMount(e)
	mark, open, shut := styleMarks(e.DataAtom)
	if mark == 0 || e.FirstChild == nil { // an empty <i> is an icon
		w.children(e.Node, ctx)
		return
	}
	if (mark == markSub || mark == markSup) && w.canon.lead.words > 0 { // an index, as in Sp₄; alone it is a footnote's number
		w.canon.lead.active = false
	}
	w.canon.mark(mark)
	w.say(open, ctx)
	w.children(e.Node, ctx)
	w.canon.mark(markEnd)
	w.say(shut, ctx)
}

// styleMarks returns how the canon and the readable text show an element that changes meaning.
func styleMarks(tag atom.Atom) (mark byte, open, shut string) {
	switch tag {
	case atom.Sub:
		return markSub, "_{", "}"
	case atom.Sup:
		return markSup, "^{", "}"
	case atom.Em, atom.I, atom.Dfn, atom.Var, atom.U:
		return markEmphasis, "", ""
	case atom.B, atom.Strong:
		return markStrong, "", ""
	case atom.S, atom.Del, atom.Strike:
		return markStruck, "~~", "~~"
	}
	return 0, "", ""
}

// inert notes the ids in a template, which --skipped explains and no link can reach.
func (w *walker) inert(template *html.Node) {
	for n := range template.Descendants() {
		if e := readElement(n); e.id != "" && w.withText {
			w.ids = append(w.ids, foundID{element: e, line: e.lineOr(w.line), muted: inHidden})
		}
	}
}

func (w *walker) metadata(e element) {
	switch {
	case e.Namespace != "":
	case e.DataAtom == atom.Title:
		w.page.Title = cmp.Or(w.page.Title, strings.Join(strings.Fields(opening(e.Node)), " "))
	case e.DataAtom == atom.Base:
		if base, err := w.base.Parse(attr(e.Node, "href")); err == nil && !w.hasBase {
			w.base, w.hasBase = base, true
		}
	case strings.EqualFold(attr(e.Node, "name"), "cg-rev"):
		rev := strings.TrimSpace(attr(e.Node, "content"))
		if w.page.StatedRev = Day(rev); w.page.StatedRev == "" {
			w.warn(diag.Warnf("cg-rev is %q, which is no date, so it is ignored", rev).Fixf("write it as 2026-10-16"), w.line)
		}
	}
}

func (w *walker) warn(d diag.Diagnostic, line int) {
	w.page.Warnings = append(w.page.Warnings, d.At(w.page.Path, line))
}
