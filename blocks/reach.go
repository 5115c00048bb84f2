package blocks

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A paragraph cannot hold a list, a display or a second paragraph, so a block that is one
// goes on after its element ends. How far is part of the h1 format.

type reaching struct {
	depth int // in the stack
	last  *html.Node
}

// closeOrReach ends the candidate at a depth with its element, unless it goes on after that.
func (w *walker) closeOrReach(depth int, ctx context) {
	w.closeDownTo(depth + 1)
	if len(w.stack) > depth {
		ctx.head = nil
		if last := w.reach(w.top(), ctx); last != nil {
			w.reaching = append(w.reaching, reaching{depth, last})
			return
		}
	}
	w.closeDownTo(depth)
}

// passed ends the candidates that reach as far as n, and any within them.
func (w *walker) passed(n *html.Node) {
	if i := slices.IndexFunc(w.reaching, func(r reaching) bool { return r.last == n }); i >= 0 {
		w.closeDownTo(w.reaching[i].depth)
	}
}

// countSibling notes that the candidates which stand for what follows them have met n.
func (w *walker) countSibling(n *html.Node, hasText bool) {
	for _, c := range slices.Backward(w.stack) {
		if c.Parent != n.Parent {
			return
		}
		if c.Node != n && c.kind != Section {
			if c.siblings++; hasText && !c.inProof {
				c.more = c.siblings
			}
		}
	}
}

// reach returns the last of the later siblings that belong to the open block c, or nil.
func (w *walker) reach(c *candidate, ctx context) (last *html.Node) {
	if next := shown(c.NextSibling); c.generated && next != nil && attr(next, "id") == "hk-"+c.id {
		return next // where PreTeXt used to put the text of a folded block
	}
	runIn := c.head == c.Node && isRunIn(c.element)
	if c.DataAtom != atom.P && !runIn || c.kind == Section || c.kind == Proof && endsProof(c.Node) {
		return nil
	}
	around := c.around.orAround()
	open := c.kind == Proof && c.class == ""                      // only a word starts it, so nothing says where it ends
	takesAll := open && around != nil && isStatement(around.kind) // the rest of its statement
	runsOn, inParagraph, previous := true, !runIn, c.Node
	for n := shown(c.NextSibling); n != nil; previous, n = n, shown(n.NextSibling) {
		kind := w.starts(n, ctx)
		if kind != "" && (!open || !isStep(kind)) {
			break
		}
		runsOn = runsOn && (continues(n, previous) || previous == c.Node && isOnlyTitle(c))
		runsOn = runsOn || isStep(kind) || inParagraph && isStrayEnd(n)
		inParagraph = inParagraph && n.DataAtom != atom.P
		takesAll = takesAll || isStep(kind) && headingRank(n) > 0
		switch {
		case open && endsProof(n):
			return n
		case runsOn || takesAll:
			last = n
		case !open && !inParagraph:
			return last
		}
	}
	return last
}

// starts returns the kind of what n starts, or "" if that is nothing new. Steps within n do not count.
func (w *walker) starts(n *html.Node, ctx context) string {
	if n.Type != html.ElementNode {
		return ""
	}
	if kind := w.kindAhead(readElement(n), ctx); kind != "" {
		return kind
	}
	for d := range n.Descendants() {
		if d.Type != html.ElementNode || isInline(d) {
			continue
		}
		if kind := w.kindAhead(readElement(d), ctx); kind != "" && !isStep(kind) {
			return kind
		}
	}
	return ""
}

// kindAhead is detect for an element that the walk has not reached. All that parts the text counts as a section.
func (w *walker) kindAhead(e element, ctx context) string {
	if isRunIn(e) {
		if kind, certain := headingKind(opening(e.Node)); certain {
			return kind
		}
	}
	if isInline(e.Node) && !e.rare {
		return ""
	}
	t := w.traitsOf(e)
	if c := w.detect(e, t, ctx); c != nil {
		return c.kind
	}
	if headingRank(e.Node) > 0 || t.is(navigation) || slices.Contains([]atom.Atom{atom.Hr, atom.Section, atom.Article, atom.Footer, atom.Main}, e.DataAtom) {
		return Section
	}
	return ""
}

// continues reports whether n goes on with the sentence before it.
func continues(n, previous *html.Node) bool {
	switch n.DataAtom {
	case atom.Ol, atom.Ul, atom.Dl, atom.Table, atom.Pre, atom.Blockquote:
		return true
	case atom.P, atom.Div, atom.Center:
		first, _ := utf8.DecodeRuneInString(opening(n))
		return isDisplay(n) || unicode.IsLower(first) && (previous.DataAtom != atom.P || isDisplay(previous))
	}
	return n.Type == html.TextNode || isInline(n) || isDisplay(n)
}

var (
	displayClass = regexp.MustCompile(`(?i)(^|\s)(display|displaymath|math|equation|eq|eqn|formula|katex-display|math-display)($|\s)`)
	proofEnd     = regexp.MustCompile(`(?i)([∎□■◻◼▪▫☐]|\bq\.? ?e\.? ?d|\\(qed|qedhere|square|blacksquare|box))(\\[)\]]|[\s.$}])*$`)
)

func isDisplay(n *html.Node) bool {
	for ; n != nil && n.Type == html.ElementNode; n = shown(n.FirstChild) {
		if attr(n, "display") != "" || strings.Contains(attr(n, "type"), "mode=display") ||
			(!isInline(n) || strings.Contains(attr(n, "class"), "display")) && displayClass.MatchString(attr(n, "class")) {
			return true
		}
	}
	if n == nil {
		return false
	}
	text := trimSpace(n.Data)
	return strings.HasPrefix(text, "$$") || strings.HasPrefix(text, `\[`) || strings.HasPrefix(text, `\begin`)
}

// isStrayEnd recognises the empty paragraph that the parser makes of the </p> in
// <p>…<ol>…</ol></p>. An empty one of the author's would have its line.
func isStrayEnd(n *html.Node) bool {
	return n.DataAtom == atom.P && n.FirstChild == nil && len(n.Attr) == 0
}

// isOnlyTitle reports whether a block's element has no text but its heading and a name in brackets.
func isOnlyTitle(c *candidate) bool {
	if c.head == nil {
		return false
	}
	rest, ok := strings.CutPrefix(opening(c.Node), opening(c.head))
	rest = strings.Trim(rest, ".: ")
	return ok && (rest == "" || rest[0] == '(' && strings.IndexByte(rest, ')') == len(rest)-1)
}

// endsProof reports whether n ends with a tombstone.
func endsProof(n *html.Node) bool {
	for n != nil && n.Type == html.ElementNode {
		for n = n.LastChild; n != nil && isBlank(n) && !readElement(n).hasClass("qed"); {
			n = n.PrevSibling
		}
		if n != nil && readElement(n).hasClass("qed") {
			return true
		}
	}
	const longest = 40
	return n != nil && proofEnd.MatchString(n.Data[max(0, len(strings.TrimRightFunc(n.Data, unicode.IsSpace))-longest):])
}
