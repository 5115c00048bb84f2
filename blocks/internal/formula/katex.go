package formula

import (
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
)

// KaTeX's HTML sets whatever is not on the base line in a stack, whose rows it lists from the bottom up.

// katexAlphabets gives the variant of MathML for each class that picks an alphabet.
var katexAlphabets = map[string]string{
	"mathbb": "double-struck", "mathbf": "bold", "boldsymbol": "bold-italic", "mathcal": "script", "mathscr": "script",
	"mathfrak": "fraktur", "mathsf": "sans-serif", "mathtt": "monospace",
}

// fromKaTeX reads a span of KaTeX's HTML output.
func fromKaTeX(n *dom.Node) *element {
	rows, hangs := stackIn(n)
	switch {
	case n.IsText():
		return &element{name: "mo", text: n.Data}
	case n.HasClass("mfrac") && len(rows) == 3:
		return &element{name: "mfrac", children: []*element{fromKaTeX(rows[2]), fromKaTeX(rows[0])}}
	case n.HasClass("msupsub") && len(rows) == 2:
		return &element{name: "msubsup", children: []*element{nil, fromKaTeX(rows[0]), fromKaTeX(rows[1])}}
	case n.HasClass("msupsub") && len(rows) == 1 && hangs:
		return &element{name: "msub", children: []*element{nil, fromKaTeX(rows[0])}}
	case n.HasClass("msupsub") && len(rows) == 1:
		return &element{name: "msup", children: []*element{nil, fromKaTeX(rows[0])}}
	case n.HasClass("sqrt") && len(rows) == 2:
		return &element{name: "msqrt", children: []*element{fromKaTeX(rows[0])}}
	case n.HasClass("overline") && len(rows) == 2:
		return &element{name: "mover", children: []*element{fromKaTeX(rows[0]), {name: "mo", text: "‾"}}}
	case n.HasClass("op-limits") && len(rows) == 3:
		return &element{name: "munderover", children: []*element{fromKaTeX(rows[1]), fromKaTeX(rows[0]), fromKaTeX(rows[2])}}
	case n.HasClass("vlist-t"), n.HasClass("rlap"), n.HasClass("llap"), n.Namespace == "svg":
		return unknown
	case n.HasClass("text"):
		if n.LastChild != nil && n.FirstChild == n.LastChild && n.End-n.Pos <= 3 {
			return &element{name: "mtext", text: n.AllText()}
		}
	}
	if text, only := n.OnlyText(); only {
		return katexToken(n, text)
	}
	e := row()
	for child := range n.Children() {
		e.children = append(e.children, fromKaTeX(child))
	}
	return e
}

func katexToken(n *dom.Node, text string) *element {
	for class := range strings.FieldsSeq(n.Class) {
		if variant := katexAlphabets[class]; variant != "" {
			return &element{name: "mi", text: text, variant: variant}
		}
	}
	if n.HasClass("mop") || n.HasClass("mathrm") {
		return &element{name: "mi", text: text, variant: "normal"}
	}
	return &element{name: "mn", text: text}
}

// stackIn returns the rows of the stack with which n starts, and whether that hangs below the base line.
func stackIn(n *dom.Node) (rows []*dom.Node, hangs bool) {
	stack := n.FirstChild
	if stack == nil || !stack.HasClass("vlist-t") || stack.FirstChild == nil || stack.FirstChild.FirstChild == nil {
		return nil, false
	}
	for line := range stack.FirstChild.FirstChild.Children() {
		rows = append(rows, line)
	}
	return rows, stack.HasClass("vlist-t2")
}
