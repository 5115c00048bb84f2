// Package formula gives the TeX of a formula that is an element: MathML, what MathJax or KaTeX
// rendered before the page was published, an image, or a script.
//
// It takes the author's TeX where the element carries it along. Otherwise it reads the element
// as a tree of MathML, and writes that as TeX. It never flattens what it does not understand.
package formula

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
)

// A Formula is what an element says.
type Formula struct {
	TeX     string // without delimiters, unless the page has its own; "" if it cannot be read
	Display bool
}

// Read returns the formula that an element of a page stands for.
func Read(doc *dom.Document, n *dom.Node) Formula {
	f := Formula{TeX: Source(doc, n)}
	var mathML, drawing *dom.Node
	for pos := n.Pos; pos < n.End && mathML == nil; pos++ {
		inner := &doc.Nodes[pos]
		f.Display = f.Display || isDisplay(inner)
		if inner.DataAtom == atom.Math {
			mathML = inner
		} else if drawing == nil && inner.IsElement() && startsDrawing(inner) {
			drawing = inner
		}
	}
	switch {
	case f.TeX != "":
	case mathML != nil:
		f.TeX = toTeX(fromMathML(mathML))
	case drawing == nil:
	case drawing.Namespace == "svg":
		f.TeX = toTeX(fromSVG(drawing))
	case drawing.DataAtom == atom.Span:
		f.TeX = toTeX(fromKaTeX(drawing))
	default:
		f.TeX = toTeX(fromCHTML(drawing))
	}
	f.TeX = strings.TrimSpace(f.TeX)
	return f
}

func startsDrawing(n *dom.Node) bool {
	return n.Data == "mjx-math" || n.Get("data-mml-node") == "math" || n.HasClass("katex-html")
}

func isDisplay(n *dom.Node) bool {
	if n.DataAtom == atom.Script {
		return strings.Contains(n.Get("type"), "mode=display")
	}
	value := cmp.Or(n.Get("display"), n.Get("data-display"))
	return value == "block" || value == "true" || value == "1"
}

// Source returns the author's TeX, if the element of a formula carries it along.
func Source(doc *dom.Document, n *dom.Node) string {
	if n.IsImage() {
		return n.Get("alt")
	}
	if source := cmp.Or(n.Get("data-tex"), n.Get("data-latex")); source != "" {
		return source
	}
	if text, only := n.OnlyText(); only && n.DataAtom != atom.Math {
		return text
	}
	for pos := n.Pos; pos < n.End; pos++ {
		if source := sourceAt(&doc.Nodes[pos]); source != "" {
			return source
		}
	}
	return ""
}

func sourceAt(n *dom.Node) string {
	if !n.IsElement() {
		return ""
	}
	switch n.Data {
	case "annotation":
		if text, _ := n.OnlyText(); strings.Contains(strings.ToLower(n.Get("encoding")), "tex") {
			return text
		}
	case "math":
		// Any other alttext may be written by hand, in words or for an earlier version.
		if alt := n.Get("alttext"); n.HasClass("ltx_Math") || strings.Contains(alt, `\`) {
			return alt
		}
		return n.Get("data-latex")
	case "mjx-math":
		return n.Get("data-latex")
	case "g":
		if n.Get("data-mml-node") == "math" {
			return n.Get("data-latex")
		}
	case "span":
		if n.Class == "mjx-math" {
			return n.Get("aria-label")
		}
	}
	return ""
}

// An element is a node of MathML, from whichever rendering it was read.
type element struct {
	name     string
	text     string // of a token
	variant  string // its alphabet, unless node has that
	children []*element
	node     *dom.Node // has its attributes; may be nil
}

func (e *element) attribute(key string) string {
	if e.node == nil {
		return ""
	}
	return e.node.Get(key)
}

func isToken(name string) bool {
	return name == "mi" || name == "mn" || name == "mo" || name == "mtext" || name == "ms"
}

func row(children ...*element) *element { return &element{name: "mrow", children: children} }

// unknown stands for a part that cannot be read, and makes the whole formula unreadable.
var unknown = &element{name: "unknown"}

func fromMathML(n *dom.Node) *element {
	e := &element{name: n.Data, node: n}
	if isToken(e.name) {
		e.text = n.AllText()
		return e
	}
	for child := range n.Children() {
		switch {
		case child.IsText() && !child.IsBlank():
			e.children = append(e.children, &element{name: "mo", text: child.Data})
		case child.IsElement() && !strings.HasPrefix(child.Data, "annotation"):
			e.children = append(e.children, fromMathML(child))
		}
	}
	return e
}
