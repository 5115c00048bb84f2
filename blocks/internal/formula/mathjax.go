package formula

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
)

// MathJax keeps the names of MathML's elements in what it draws, but wraps them, and puts some in another order.

// fromSVG reads a group of MathJax's SVG output.
func fromSVG(n *dom.Node) *element {
	e := &element{name: n.Get("data-mml-node"), node: n}
	if isToken(e.name) {
		e.text = glyphs(n)
		e.variant = fontOf(n)
		return e
	}
	e.children = parts(n, func(inner *dom.Node) bool { return inner.Get("data-mml-node") != "" }, fromSVG)
	last := len(e.children) - 1
	switch {
	case e.name == "mfrac" && n.LastChild != nil && n.LastChild.Data != "rect":
		e.name = "atop"
	case e.name == "msubsup" && last == 2:
		e.children[1], e.children[2] = e.children[2], e.children[1]
	case e.name == "msqrt" && last >= 0:
		e.children = e.children[:last] // The last is the radical sign.
	case e.name == "mroot" && last >= 2:
		e.children = []*element{row(e.children[:last-1]...), e.children[last-1]}
	case e.name == "munderover" && last == 2 && isAbove(e.children[1].node, e.children[2].node):
		e.children[1], e.children[2] = e.children[2], e.children[1] // Limits beside their operator are drawn as scripts.
	case e.name == "mmultiscripts", e.name == "menclose":
		return unknown
	}
	return e
}

// isAbove reports whether one part of a drawing is moved further up than another.
func isAbove(a, b *dom.Node) bool {
	height := func(n *dom.Node) float64 {
		_, rest, _ := strings.Cut(n.Get("transform"), ",")
		y, _, _ := strings.Cut(rest, ")")
		value, _ := strconv.ParseFloat(strings.TrimSpace(y), 64)
		return value
	}
	return a != nil && b != nil && height(a) > height(b)
}

// layoutTags are those of MathJax's HTML output that start as MathML's do, and only arrange things.
var layoutTags = []string{"mjx-mid", "mjx-mark"}

// fromCHTML reads an element of MathJax's HTML output.
func fromCHTML(n *dom.Node) *element {
	e := &element{name: strings.TrimPrefix(n.Data, "mjx-"), node: n}
	if isToken(e.name) {
		e.text = glyphs(n)
		e.variant = fontOf(n)
		return e
	}
	e.children = parts(n, isCHTMLPart, fromCHTML)
	last := len(e.children) - 1
	hasScripts := n.LastChild != nil && n.LastChild.Data == "mjx-script"
	switch {
	case e.name == "texatom":
		e.name = "mrow"
	case e.name == "mfrac" && n.FirstChild != nil && n.FirstChild.Get("atop") != "":
		e.name = "atop"
	case hasScripts && last == 2:
		e.children[1], e.children[2] = e.children[2], e.children[1]
	case hasScripts:
	case e.name == "mover" && last == 1:
		slices.Reverse(e.children)
	case e.name == "munderover" && last == 1 && len(e.children[1].children) == 2: // The upper limit, and a munder.
		upper, under := e.children[0], e.children[1]
		e.children = []*element{under.children[0], under.children[1], upper}
	case e.name == "msqrt" && last >= 0:
		e.children = e.children[1:] // The first is the radical sign.
	case e.name == "mroot" && last >= 2:
		e.children = []*element{row(e.children[2:]...), e.children[0]}
	case e.name == "mmultiscripts", e.name == "menclose":
		return unknown
	}
	return e
}

func isCHTMLPart(n *dom.Node) bool {
	return n.Data == "mjx-texatom" || strings.HasPrefix(n.Data, "mjx-m") && !slices.Contains(layoutTags, n.Data)
}

// parts reads the outermost nodes in n that stand for an element of MathML.
func parts(n *dom.Node, isPart func(*dom.Node) bool, read func(*dom.Node) *element) (list []*element) {
	for child := range n.Children() {
		switch {
		case !child.IsElement():
		case isPart(child):
			list = append(list, read(child))
		default:
			list = append(list, parts(child, isPart, read)...)
		}
	}
	return list
}

// glyphs returns the characters that a token draws.
func glyphs(token *dom.Node) string {
	var text []rune
	var collect func(n *dom.Node)
	collect = func(n *dom.Node) {
		if r := codePoint(n); r != 0 {
			text = append(text, r)
			return
		}
		if n.IsText() {
			text = append(text, []rune(n.Data)...)
		}
		for child := range n.Children() {
			collect(child)
		}
	}
	collect(token)
	for _, piece := range text {
		if whole, ok := stretched[piece]; ok {
			return whole
		}
	}
	return string(text)
}

// fontOf returns the alphabet of a token whose characters don't show it. Calligraphic capitals have the codes of upright ones.
func fontOf(token *dom.Node) string {
	if glyph := token.FirstChild; glyph != nil && calligraphic.MatchString(token.Class+" "+glyph.Class+" "+glyph.Get("href")) {
		return "script"
	}
	return ""
}

var calligraphic = regexp.MustCompile(`\b[A-Z]{3}-C\b`)

// codePoint returns the character that a node names by its number, or 0.
func codePoint(n *dom.Node) rune {
	code := n.Get("data-c")
	if _, class, ok := strings.Cut(n.Class, "mjx-c"); ok {
		code, _, _ = strings.Cut(class, " ")
	}
	value, err := strconv.ParseInt(code, 16, 32)
	if err != nil {
		return 0
	}
	return rune(value)
}

// stretched gives a tall bracket by a piece that only it is built from.
var stretched = map[rune]string{'⎛': "(", '⎞': ")", '⎡': "[", '⎤': "]", '⎧': "{", '⎫': "}"}
