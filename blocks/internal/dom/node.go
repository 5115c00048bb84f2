package dom

import (
	"iter"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Node is an element, a text or a comment, with its place in the page.
type Node struct {
	*html.Node
	Parent, FirstChild, LastChild, PrevSibling, NextSibling *Node

	// These repeat the parsed node's, so that a pass over the list need not leave it.
	Type     html.NodeType
	DataAtom atom.Atom

	Pos, End  int // Document.Nodes[Pos:End] is the node and all in it
	Line      int
	ID, Class string // an <a> may have its id from a name
	Styled    bool   // it has style, role, hidden or aria-hidden
}

// IsElement reports whether n is an element.
func (n *Node) IsElement() bool { return n.Type == html.ElementNode }

// IsText reports whether n is a text.
func (n *Node) IsText() bool { return n.Type == html.TextNode }

// Is reports whether n is an element with one of the tags.
func (n *Node) Is(tags ...atom.Atom) bool { return slices.Contains(tags, n.DataAtom) }

// Lookup returns an attribute's value, and whether n has it.
func (n *Node) Lookup(key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

// Get returns an attribute's value, or "".
func (n *Node) Get(key string) string {
	value, _ := n.Lookup(key)
	return value
}

// HasClass reports whether name is among n's classes.
func (n *Node) HasClass(name string) bool {
	if !strings.Contains(n.Class, name) {
		return false
	}
	for class := range strings.FieldsSeq(n.Class) {
		if class == name {
			return true
		}
	}
	return false
}

// Rank is 1 to 6 for a heading, and 0 for anything else.
func (n *Node) Rank() int {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(n.Data[1] - '0')
	}
	return 0
}

// IsInline reports whether an element runs on within a word or a sentence.
func (n *Node) IsInline() bool {
	switch n.DataAtom {
	case atom.A, atom.Span, atom.Em, atom.I, atom.B, atom.Strong, atom.Sub, atom.Sup, atom.Code, atom.Dfn, atom.Var, atom.U, atom.S,
		atom.Del, atom.Ins, atom.Mark, atom.Small, atom.Big, atom.Abbr, atom.Cite, atom.Q, atom.Kbd, atom.Samp, atom.Tt, atom.Font,
		atom.Label, atom.Time, atom.Img, atom.Wbr, atom.Nobr, atom.Math, atom.Bdi, atom.Strike, atom.Script:
		return true
	}
	return false
}

// IsEmphasis reports whether an element is bold or italic by its tag.
func (n *Node) IsEmphasis() bool { return n.Is(atom.B, atom.Strong, atom.Em, atom.I) }

// IsBlank reports whether a node shows nothing: white space, a comment or an empty anchor.
func (n *Node) IsBlank() bool {
	switch {
	case n.IsText():
		return strings.TrimSpace(n.Data) == ""
	case !n.IsElement():
		return true
	case !n.Is(atom.A, atom.Span):
		return false
	case n.FirstChild == nil:
		return true
	}
	text, only := n.OnlyText()
	return only && strings.TrimSpace(text) == ""
}

// OnlyText returns what is in n, if that is one text and nothing else.
func (n *Node) OnlyText() (string, bool) {
	if c := n.FirstChild; c != nil && c == n.LastChild && c.IsText() {
		return c.Data, true
	}
	return "", false
}

// FirstShown returns the first child that is not blank, or nil.
func (n *Node) FirstShown() *Node { return skipBlanks(n.FirstChild) }

// NextShown returns the first later sibling that is not blank, or nil.
func (n *Node) NextShown() *Node { return skipBlanks(n.NextSibling) }

// PreviousShown returns the last earlier sibling that is not blank, or nil.
func (n *Node) PreviousShown() *Node {
	for n = n.PrevSibling; n != nil && n.IsBlank(); {
		n = n.PrevSibling
	}
	return n
}

// Holds reports whether other is n or lies within it. A nil node holds nothing.
func (n *Node) Holds(other *Node) bool { return n != nil && n.Pos <= other.Pos && other.Pos < n.End }

// Closest returns the nearest node that matches, from n outwards, or nil.
func (n *Node) Closest(match func(*Node) bool) *Node {
	for n != nil && !match(n) {
		n = n.Parent
	}
	return n
}

// ChildAround returns the child of n that holds a node within n.
func (n *Node) ChildAround(inner *Node) *Node {
	return inner.Closest(func(c *Node) bool { return c.Parent == n })
}

func skipBlanks(n *Node) *Node {
	for n != nil && n.IsBlank() {
		n = n.NextSibling
	}
	return n
}

// Children yields the nodes directly in n.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.FirstChild; c != nil && yield(c); {
			c = c.NextSibling
		}
	}
}

// AllText returns the texts in n, one after the other.
func (n *Node) AllText() string {
	if text, only := n.OnlyText(); only {
		return text
	}
	return goquery.NewDocumentFromNode(n.Node).Text()
}

// IsImage reports whether an element shows another file.
func (n *Node) IsImage() bool { return n.Is(atom.Img, atom.Object, atom.Embed, atom.Iframe) }
