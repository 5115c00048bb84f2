package blocks

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// layoutIDs name the frame of a page, whatever heading comes first in it.
	layoutIDs = set("main content contents container wrapper page app root body article main-content page-content")
	// partNames end the ids of a block's own parts: proof-content, thm-title.
	partNames = set("content contents title header heading body toggle button btn label number text statement")
)

// detect decides whether an element is a block, and of which kind.
// The surest signs come first: the author's mark, a class, an id, the first word.
func (w *walker) detect(e element, t traits, ctx context) *candidate {
	if forced, kind := w.marked(e); forced {
		head := w.findHead(e, true)
		if head != nil && t.kind == "" && kind == "" {
			kind, _ = headingKind(opening(head))
		}
		fallback := "block"
		if headingRank(e.Node) > 0 {
			fallback = Section
		}
		return &candidate{kind: cmp.Or(kind, t.kind, idKind(e.id), fallback), head: head}
	}
	if ctx.muted != "" || !canBeBlock(e) {
		return nil
	}
	if isInline(e.Node) { // <dfn id="def-thick">, in running text
		if kind := cmp.Or(t.kind, idKind(e.id)); kind != "" && e.id != "" && !isBlank(e.Node) && e.DataAtom != atom.A && ctx.head == nil && w.innermost() == nil && !ctx.margin {
			if _, certain := headingKind(opening(e.Node)); certain && isRunIn(e) { // <b id="thm-a">Theorem 1.</b>, in no paragraph
				return &candidate{kind: kind, head: e.Node}
			}
			return &candidate{kind: kind}
		}
		return nil
	}
	if ctx.head != nil {
		return nil
	}
	if t.kind != "" {
		return w.byClass(e, t)
	}
	if ctx.margin {
		return nil
	}
	return w.byName(e, t)
}

// marked reports whether the author or the settings call the element a block.
func (w *walker) marked(e element) (bool, string) {
	if e.rare {
		if kind, ok := lookupAttr(e.Node, "data-cg-block"); ok {
			if kind = strings.ToLower(strings.TrimSpace(kind)); kind == "true" {
				kind = ""
			}
			return true, cmp.Or(codeKinds[kind], kind)
		}
	}
	return w.blocks != nil && w.blocks.Match(e.Node) || e.rare && attr(e.Node, "data-cg-key") != "" && !w.looksLikeSection(e), ""
}

func (w *walker) looksLikeSection(e element) bool {
	t := w.traitsOf(e)
	if t.kind != "" || isInline(e.Node) {
		return false
	}
	c := w.byName(e, t)
	return c != nil && c.kind == Section
}

func canBeBlock(e element) bool {
	switch e.DataAtom {
	case atom.Html, atom.Head, atom.Body, atom.Main, atom.Title, atom.Meta, atom.Link, atom.Br, atom.Hr, atom.Img, atom.Input,
		atom.Header, atom.Summary, atom.Label, atom.Math, atom.Script, atom.Canvas, atom.Iframe:
		return false
	}
	return e.Namespace == "" || e.FirstChild != nil
}

func (w *walker) byClass(e element, t traits) *candidate {
	c := &candidate{kind: t.kind, class: t.class, generated: t.is(generated), head: w.findHead(e, true)}
	if c.head == nil {
		return c
	}
	head, text := readElement(c.head), opening(c.head)
	kind, certain := headingKind(text)
	// Quarto and bookdown write the heading in the book's language, which we may not know.
	c.generated = c.generated || head.hasClass("theorem-title") || head.hasClass("proof-title") || head.hasClass(t.class)
	switch word, _ := cutWord(text); {
	case t.is(namedByHead) && kind != "":
		c.kind = kind
	case t.is(namedByHead) && c.kind == "statement" && word != "":
		c.kind = word
	case c.kind == "theorem" && certain && isStatement(kind): // one style for every statement
		c.kind = kind
	case kind == "" && !c.generated && isRunIn(head) && !w.traitsOf(head).is(titled):
		c.head = nil // the statement starts with an emphasised word
	}
	return c
}

// byName recognises an element by its id or by the first word of its heading.
func (w *walker) byName(e element, t traits) *candidate {
	head := w.findHead(e, false)
	if head == nil && e.id == "" {
		return nil
	}
	isSection := head != nil && headingRank(head) > 0 && (head == e.Node || e.id != "" || attr(e.Node, "data-cg-key") != "")
	if head != nil && head != e.Node && (layoutIDs[e.id] || !w.ownsHead(e, head)) {
		head, isSection = nil, t.is(sectionClass) && e.id != ""
	}
	around := w.innermost()
	// A generator's sections and statements are what it says they are, whatever their titles,
	// unless the author chose an id such as def-thick.
	prefix, _ := cutWord(e.id)
	chosen := idKind(e.id) != "" && idKind(e.id) != prefix
	generatedSection := isSection && !chosen && (t.is(sectionClass) || hasPermalinkClass(head))
	if !generatedSection && (around == nil || !around.generated) {
		if kind := w.namedKind(e, head, around); kind != "" {
			return &candidate{kind: kind, head: head}
		}
		if around != nil && around.kind == Proof && e.DataAtom == atom.Li && e.Parent.DataAtom == atom.Ol && e.id != "" {
			return &candidate{kind: Step}
		}
	}
	if isSection {
		return &candidate{kind: Section, head: cmp.Or(head, w.findHead(e, false))}
	}
	return nil
}

func (w *walker) namedKind(e element, head *html.Node, around *candidate) string {
	text := opening(cmp.Or(head, e.Node))
	kind, certain := headingKind(text)
	if head == nil && (!certain || shown(e.FirstChild) == nil || shown(e.FirstChild).Type != html.TextNode) {
		kind = ""
	}
	id := e.id
	if head != nil {
		id = cmp.Or(id, attr(head, "id"))
		bare := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) < 0
		if isSlug(id, text) && (!certain || bare && (kind != Proof || w.last == nil)) {
			return "" // a title such as "Example" or "Definition lists", and the id made from it
		}
		if !certain && (isRunIn(readElement(head)) || id == "") || id == "" && headingRank(head) == 1 {
			kind = ""
		}
	}
	if byID := idKind(e.id); byID != "" && !isPartOf(around, e.id, byID) && saysSomething(e.Node) {
		if certain && isStatement(kind) && isStatement(byID) {
			return cmp.Or(kind, byID) // ex-3 may be an example or an exercise
		}
		return byID
	}
	if id == "" && isStep(kind) {
		return "" // "Step 1." in a proof, with nothing to link to
	}
	return kind
}

// saysSomething tells a block from a place that a script fills, or a drawing with its buttons.
func saysSomething(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Img, atom.Math, atom.Object:
		return true
	case atom.Svg:
		return n.Parent.Data == "mjx-container"
	case atom.Button, atom.Style, atom.Select:
		return false
	case atom.Script:
		return strings.HasPrefix(attr(n, "type"), "math/tex")
	}
	for c := range n.ChildNodes() {
		if saysSomething(c) {
			return true
		}
	}
	return n.Type == html.TextNode && !isBlank(n) || reachRank(n) > 0
}

// isPartOf reports whether an id that looks like a block's names a piece of the block around it.
func isPartOf(around *candidate, id, kind string) bool {
	if around == nil {
		return false
	}
	if partNames[id[strings.LastIndexAny(id, "-_")+1:]] {
		return true
	}
	rest, extends := strings.CutPrefix(id, around.id)
	return extends && around.id != "" && rest != "" && !isAlnum(rest[0]) && kind == idKind(around.id) && !isStep(kind)
}

func isSlug(id, title string) bool {
	letters := func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	return id != "" && strings.Map(letters, id) == strings.Map(letters, title)
}

func hasPermalinkClass(heading *html.Node) bool {
	last := heading.LastChild
	return last != nil && last.Type == html.ElementNode && readElement(last).hasClass("headerlink")
}

func isRunIn(e element) bool {
	return e.DataAtom == atom.B || e.DataAtom == atom.Strong || e.DataAtom == atom.Em || e.DataAtom == atom.I
}

// findHead returns the element that holds a block's title: the first thing in it, if that
// is a heading, a title or emphasised. In what is known to be a block it looks deeper.
func (w *walker) findHead(e element, known bool) *html.Node {
	if headingRank(e.Node) > 0 {
		return e.Node
	}
	const deepest = 6
	for n, depth := shown(e.FirstChild), 0; n != nil && n.Type == html.ElementNode && depth < deepest; depth++ {
		child := readElement(n)
		t := w.traitsOf(child)
		switch {
		case t.is(furniture|navigation) || isPermalink(child) || known && !isInline(n) && !saysSomething(n):
			n = shown(n.NextSibling)
			continue
		case t.kind != "" && !isInline(n):
			return nil // that is another block's
		case headingRank(n) > 0, isRunIn(child), n.DataAtom == atom.Summary, n.DataAtom == atom.Legend, t.kind != "":
			return n
		case t.is(titled) || n.DataAtom == atom.Header:
			if inner := shown(n.FirstChild); inner != nil && headingRank(inner) > 0 {
				return inner
			}
			return n
		case !known && n.DataAtom != atom.Span && n.DataAtom != atom.Hgroup && n.DataAtom != atom.A && (n.DataAtom != atom.P || child.id != ""):
			return nil
		}
		n = shown(n.FirstChild)
	}
	return nil
}

// ownsHead reports whether a heading is the title of the whole element, and not just of
// the first of several things in it.
func (w *walker) ownsHead(e element, head *html.Node) bool {
	top := head
	for top.Parent != e.Node {
		top = top.Parent
	}
	rank := headingRank(head)
	if rank == 0 && top.DataAtom == atom.P && e.id == "" && e.class == "" && e.DataAtom == atom.Div {
		return false
	}
	for n := top.NextSibling; n != nil; n = n.NextSibling {
		if r := headingRank(n); r > 0 && (r <= rank || rank == 0 && top.DataAtom == atom.P) {
			if kind, _ := headingKind(opening(n)); kind != Proof && !isStep(kind) || e.id == "" {
				return false
			}
		}
		if n.DataAtom == atom.P && top.DataAtom == atom.P {
			if other := w.findHead(readElement(n), false); other != nil {
				if kind, certain := headingKind(opening(other)); certain && isStatement(kind) {
					return false
				}
			}
		}
	}
	return rank == 0 || shown(top.NextSibling) != nil
}

// isPermalink recognises the link with which a page offers its own anchors.
func isPermalink(e element) bool {
	if e.DataAtom != atom.A || e.FirstChild == nil || e.FirstChild != e.LastChild || e.FirstChild.Type != html.TextNode {
		return false
	}
	text := strings.TrimSpace(e.FirstChild.Data)
	return text != "" && strings.Trim(text, "#¶§🔗⚓↩↑\ufe0e\ufe0f") == ""
}
