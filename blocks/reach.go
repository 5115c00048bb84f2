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

// reach returns the last of the later siblings that belong to the open block c, or nil.
func (w *walker) reach(c *candidate, ctx context) (last *html.Node) {
	runIn := c.head == c.Node && isRunIn(c.element)
	if c.DataAtom != atom.P && !runIn || c.kind == Section || c.kind == Proof && endsProof(c.Node) {
		return nil
	}
	open := c.kind == Proof && c.class == ""                                                // only a word starts it, so nothing says where it ends
	takesAll := open && c.around.orAround() != nil && isStatement(c.around.orAround().kind) // the rest of its statement
	runsOn, inParagraph, previous := true, !runIn, c.Node
	for n := shown(c.NextSibling); n != nil; previous, n = n, shown(n.NextSibling) {
		interrupts, isStep := w.interrupts(n, ctx)
		if interrupts || isStep && !open {
			break
		}
		runsOn = runsOn && (continues(n, previous) || previous == c.Node && isOnlyTitle(c)) || isStep || inParagraph && isStrayEnd(n)
		inParagraph = inParagraph && n.DataAtom != atom.P
		takesAll = takesAll || isStep && headingRank(n) > 0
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

// interrupts reports whether n starts something new, and else whether it is a step.
func (w *walker) interrupts(n *html.Node, ctx context) (interrupts, step bool) {
	if n.Type != html.ElementNode {
		return false, false
	}
	kindOf := func(n *html.Node) string {
		e := readElement(n)
		if isRunIn(e) && n.Parent.DataAtom != atom.P {
			if kind, certain := headingKind(opening(n)); certain {
				return kind
			}
		}
		if isInline(n) && !e.rare {
			return ""
		} else if c := w.detect(e, w.traitsOf(e), ctx); c != nil {
			return c.kind
		} else if headingRank(n) > 0 {
			return Section
		}
		return ""
	}
	if kind := kindOf(n); kind != "" {
		return !isStep(kind), isStep(kind)
	}
	if slices.Contains([]atom.Atom{atom.Hr, atom.Section, atom.Article, atom.Footer, atom.Main}, n.DataAtom) || w.traitsOf(readElement(n)).is(navigation) {
		return true, false
	}
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && !isInline(d) {
			kind := kindOf(d)
			if kind != "" && !isStep(kind) {
				return true, false
			}
		}
	}
	return false, false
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
