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
	if rows, hangs := rowsOf(n.FirstChild); rows != nil {
		return fromStack(n, rows, hangs)
	}
	switch {
	case n.IsText():
		return &element{name: "mo", text: n.Data}
	case n.HasClass("sqrt") && n.FirstChild != nil && n.FirstChild.HasClass("root"):
		return fromRoot(n)
	case n.HasClass("mtable"):
		return fromColumns(n)
	case n.HasClass("tag"):
		return &element{name: "tag", text: strings.Trim(n.AllText(), "()")}
	case n.HasClass("rlap") && n.AllText() == katexSlash, n.HasClass("llap") && n.AllText() == "/":
		return &element{name: "slash", node: n}
	case n.HasClass("vlist-t"), n.HasClass("rlap"), n.HasClass("llap"), n.Namespace == "svg":
		return unknown
	case strings.Contains(n.Get("style"), "color:transparent"):
		return &element{name: "mphantom"}
	case n.HasClass("mspace") && isDigits(n.PrevSibling) && isDigits(n.NextSibling):
		return &element{name: "mspace"}
	case isWords(n):
		return &element{name: "mtext", text: n.AllText()}
	case n.FirstChild != nil && n.FirstChild.IsText(): // A letter that needs a margin has a span of its own.
		return katexToken(n, n.AllText())
	case n.HasClass("delimcenter") && strings.TrimSpace(n.AllText()) != "" && n.End-n.Pos <= 3:
		return &element{name: "mo", text: n.AllText()}
	}
	e := row()
	for child := range n.Children() {
		e.children = append(e.children, fromKaTeX(child))
	}
	e.children = negated(e.children)
	return e
}

func isDigits(n *dom.Node) bool {
	if n == nil {
		return false
	}
	text, _ := n.OnlyText()
	return text != "" && strings.Trim(text, "0123456789.") == ""
}

// isWords reports whether n is a run of the words in a \text, and no formula between them.
func isWords(n *dom.Node) bool {
	_, only := n.OnlyText()
	return only && n.Parent.HasClass("text") && n.HasClass("mord") && !strings.Contains(n.Class, "math")
}

// katexSlash is the character that KaTeX's fonts draw over the sign after it.
const katexSlash = "\ue020"

// negated puts each slash on the sign that it is drawn over.
func negated(list []*element) (kept []*element) {
	for _, e := range list {
		inner := e
		for len(inner.children) == 1 && inner.name == "mrow" {
			inner = inner.children[0]
		}
		switch last := len(kept) - 1; {
		case inner.name == "mrow" && len(inner.children) == 0:
		case inner.name == "slash" && inner.node.HasClass("llap") && last >= 0:
			kept = append(kept[:last], &element{name: "not"}, kept[last])
		case inner.name == "slash" && inner.node.HasClass("rlap"):
			kept = append(kept, &element{name: "not"})
		default:
			kept = append(kept, e)
		}
	}
	return kept
}

// fromStack reads a span that starts with a stack.
func fromStack(n *dom.Node, rows []*dom.Node, hangs bool) *element {
	of := func(name string, order ...int) *element {
		e := &element{name: name}
		if n.HasClass("msupsub") {
			e.children = []*element{nil}
		}
		for _, i := range order {
			e.children = append(e.children, fromKaTeX(rows[i]))
		}
		return e
	}
	with := func(e *element, sign string) *element {
		e.children = append(e.children, &element{name: "mo", text: sign})
		return e
	}
	switch count := len(rows); {
	case n.HasClass("mfrac") && count == 3:
		return of("mfrac", 2, 0)
	case n.HasClass("mfrac") && count == 2:
		return of("atop", 1, 0)
	case n.HasClass("msupsub") && count == 2:
		return of("msubsup", 0, 1)
	case n.HasClass("msupsub") && count == 1 && hangs:
		return of("msub", 0)
	case n.HasClass("msupsub") && count == 1:
		return of("msup", 0)
	case count == 3 && n.HasClass("op-limits"):
		return of("munderover", 1, 0, 2)
	case count != 2:
	case n.HasClass("sqrt"):
		return of("msqrt", 0)
	case n.HasClass("overline"):
		return with(of("mover", 0), "‾")
	case n.HasClass("underline"):
		return with(of("munder", 1), "_")
	case n.HasClass("accent"):
		return of("mover", 0, 1)
	case n.HasClass("op-limits") && isSmall(rows[0]):
		return of("munder", 1, 0)
	case n.HasClass("op-limits"):
		return of("mover", 0, 1)
	}
	return unknown
}

// isSmall reports whether a row of a stack is set in the size of a script.
func isSmall(line *dom.Node) bool { return line.LastChild != nil && line.LastChild.HasClass("sizing") }

// fromRoot reads a root with an index.
func fromRoot(n *dom.Node) *element {
	index, _ := rowsOf(n.FirstChild.FirstChild)
	rows, _ := rowsOf(n.FirstChild.NextSibling)
	if len(index) != 1 || len(rows) != 2 {
		return unknown
	}
	return &element{name: "mroot", children: []*element{fromKaTeX(rows[0]), fromKaTeX(index[0])}}
}

// fromColumns reads a table, whose columns are stacks that list their rows from the top down.
func fromColumns(n *dom.Node) *element {
	table := &element{name: "mtable"}
	for column := range n.Children() {
		cells, _ := rowsOf(column.FirstChild)
		if cells == nil {
			continue
		}
		if table.children == nil {
			for range cells {
				table.children = append(table.children, &element{name: "mtr"})
			}
		}
		if len(cells) != len(table.children) { // Nothing says which rows lack a cell.
			return unknown
		}
		for i, cell := range cells {
			table.children[i].children = append(table.children[i].children, fromKaTeX(cell))
		}
	}
	if table.children == nil {
		return unknown
	}
	return table
}

func katexToken(n *dom.Node, text string) *element {
	for class := range strings.FieldsSeq(n.Class) {
		if variant := katexAlphabets[class]; variant != "" {
			return &element{name: "mi", text: text, variant: variant}
		}
	}
	switch {
	case n.HasClass("mop"), n.HasClass("mathrm"):
		return &element{name: "mi", text: text, variant: "normal"}
	case n.HasClass("mopen"), n.HasClass("mclose"):
		return &element{name: "mo", text: text}
	}
	return &element{name: "mn", text: text}
}

// rowsOf returns the rows of a node that is a stack, and whether that hangs below the base line.
func rowsOf(stack *dom.Node) (rows []*dom.Node, hangs bool) {
	if stack == nil || !stack.HasClass("vlist-t") || stack.FirstChild == nil || stack.FirstChild.FirstChild == nil {
		return nil, false
	}
	for line := range stack.FirstChild.FirstChild.Children() {
		rows = append(rows, line)
	}
	return rows, stack.HasClass("vlist-t2")
}
