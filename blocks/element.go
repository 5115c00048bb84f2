package blocks

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An element is a node with the attributes that matter here, read once.
type element struct {
	*html.Node
	id, class, line string
	rare            bool // it has an attribute that can hide it or make it a block
}

func readElement(n *html.Node) element {
	e := element{Node: n}
	for _, a := range n.Attr {
		switch a.Key {
		case lineAttr:
			e.line = a.Val
		case "id":
			e.id = a.Val
		case "class":
			e.class = a.Val
		case "name":
			if e.id == "" && n.DataAtom == atom.A {
				e.id = a.Val
			}
		case "hidden", "style", "role", "aria-hidden", "data-cg-block", "data-cg-key":
			e.rare = true
		}
	}
	return e
}

func (e element) lineOr(fallback int) int {
	if e.line == "" {
		return fallback
	}
	line, _ := strconv.Atoi(e.line)
	return line
}

func (e element) hasClass(name string) bool {
	if !strings.Contains(e.class, name) {
		return false
	}
	for class := range strings.FieldsSeq(e.class) {
		if class == name {
			return true
		}
	}
	return false
}

func lookupAttr(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, key string) string {
	value, _ := lookupAttr(n, key)
	return value
}

// headingRank is 1 to 6 for a heading, and 0 for anything else.
func headingRank(n *html.Node) int {
	if n.Type == html.ElementNode && len(n.Data) == 2 && n.Data[0] == 'h' && '1' <= n.Data[1] && n.Data[1] <= '6' {
		return int(n.Data[1] - '0')
	}
	return 0
}

// reachRank is headingRank, but takes a term for a heading of its descriptions.
func reachRank(n *html.Node) int {
	if n.DataAtom == atom.Dt {
		return 7
	}
	return headingRank(n)
}

// isInline reports whether an element runs on within a word or a sentence.
func isInline(n *html.Node) bool {
	switch n.DataAtom {
	case atom.A, atom.Span, atom.Em, atom.I, atom.B, atom.Strong, atom.Sub, atom.Sup, atom.Code, atom.Dfn, atom.Var, atom.U, atom.S,
		atom.Del, atom.Ins, atom.Mark, atom.Small, atom.Big, atom.Abbr, atom.Cite, atom.Q, atom.Kbd, atom.Samp, atom.Tt, atom.Font,
		atom.Label, atom.Time, atom.Img, atom.Wbr, atom.Nobr, atom.Math, atom.Bdi, atom.Strike, atom.Script:
		return true
	}
	return false
}

// isBlank reports whether a node shows nothing: white space, a comment or an empty anchor.
func isBlank(n *html.Node) bool {
	switch n.Type {
	case html.TextNode:
		return strings.TrimSpace(n.Data) == ""
	case html.ElementNode:
		if n.DataAtom != atom.A && n.DataAtom != atom.Span {
			return false
		}
		c := n.FirstChild
		return c == nil || c == n.LastChild && c.Type == html.TextNode && isBlank(c)
	}
	return true
}

// shown returns n or the first of its later siblings that is not blank.
func shown(n *html.Node) *html.Node {
	for n != nil && isBlank(n) {
		n = n.NextSibling
	}
	return n
}

// opening returns the start of an element's text, which is all that detection reads.
func opening(n *html.Node) string {
	const enough = 120
	if c := n.FirstChild; c != nil && c == n.LastChild && c.Type == html.TextNode {
		return strings.TrimSpace(c.Data)
	}
	var text []byte
	visited := 0
	for d := range n.Descendants() {
		if d.Type == html.TextNode && (len(text) == 0 || !isBlank(d)) {
			text = append(text, strings.TrimSpace(d.Data)...)
			if len(text) > 0 {
				text = append(text, ' ')
			}
		}
		if visited++; len(text) > enough || visited > enough {
			break
		}
	}
	return strings.TrimSpace(string(text))
}
