package blocks

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// formula handles mathematics that is not TeX in the text: MathML, and what KaTeX or
// MathJax rendered before the page was published.
func (w *walker) formula(e element, ctx context) {
	alt := attr(e.Node, "alttext")
	tex := alt
	if tex == "" {
		tex = annotation(e.Node)
	}
	if tex != "" {
		w.canon.tex(tex)
		w.say(`\(`+strings.TrimSpace(tex)+`\)`, ctx)
	}
	// An alttext may be written by hand and fall behind, so the MathML counts beside it.
	if tex == "" || alt != "" {
		w.canon.lead.active, w.canon.math = false, true
		w.shape(e.Node, ctx, tex == "")
		w.canon.math = false
	}
}

// annotation returns the TeX that a formula carries along, if any.
func annotation(formula *html.Node) string {
	for n := range formula.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if n.Data == "annotation" && n.FirstChild != nil && strings.Contains(strings.ToLower(attr(n, "encoding")), "tex") {
			return n.FirstChild.Data
		}
		if n.Data == "mjx-math" {
			return attr(n, "data-latex")
		}
	}
	return ""
}

// katexShapes are the classes by which KaTeX's HTML shows structure and alphabet.
var katexShapes = set("msupsub vlist-t2 pstrut mfrac sqrt overline underline accent op-limits " +
	"mathbb mathbf mathcal mathfrak mathscr mathsf mathtt mathrm boldsymbol")

// shape adds the symbols of a rendered formula and how they are arranged, so that x² is not x₂.
func (w *walker) shape(parent *html.Node, ctx context, aloud bool) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type == html.TextNode {
			w.canon.text(n.Data, false, true)
			if aloud {
				w.say(n.Data, ctx)
			}
		}
		if n.Type != html.ElementNode {
			continue
		}
		structure := ""
		switch n.Data {
		case "annotation", "annotation-xml", "defs", "mjx-assistive-mml":
			continue
		case "mi", "mn", "mo", "mtext":
			structure = attr(n, "mathvariant")
		case "mrow", "mstyle", "mpadded", "mspace", "semantics":
		case "span":
			e := readElement(n)
			if e.hasClass("tag") {
				continue
			}
			for class := range strings.FieldsSeq(e.class) {
				if katexShapes[class] {
					structure += class
				}
			}
		case "mjx-c":
			structure = attr(n, "class")
		default:
			structure = cmp.Or(attr(n, "data-c"), attr(n, "data-mml-node"), n.Data)
		}
		if structure != "" {
			w.canon.reference(structure)
		}
		w.shape(n, ctx, aloud)
		if structure != "" || n.Data == "mrow" {
			w.canon.mark(markEnd)
		}
		if sign := scriptSigns[parent.Data]; aloud && sign != "" && nextElement(n) != nil {
			w.say(sign, ctx)
		}
	}
}

var scriptSigns = map[string]string{"msup": "^", "msub": "_", "mfrac": "/"}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

// geometry lists the attributes that draw an SVG picture.
var geometry = [...]string{"d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "transform"}

// picture adds what identifies an image, or a formula that the page's script will draw.
func (w *walker) picture(e element, ctx context) {
	switch {
	case e.Namespace == "svg":
		for _, name := range geometry {
			if value, ok := lookupAttr(e.Node, name); ok {
				w.canon.reference(name + "=" + strings.Join(strings.Fields(value), " "))
			}
		}
	case e.DataAtom == atom.Img, e.DataAtom == atom.Object, e.DataAtom == atom.Embed, e.DataAtom == atom.Iframe:
		alt := attr(e.Node, "alt")
		if alt != "" && (strings.Contains(e.class, "math") || strings.Contains(e.class, "latex") && strings.Contains(alt, `\`)) {
			w.canon.tex(alt) // the file of a formula is named by a counter
			w.say(alt, ctx)
			return
		}
		// Without its leading dots the address survives a move of the page to another folder.
		w.canon.reference(strings.TrimLeft(strings.TrimSpace(cmp.Or(attr(e.Node, "src"), attr(e.Node, "data"))), "./"))
		w.say(strings.TrimSuffix("[image: "+alt, ": ")+"]", ctx)
	case e.FirstChild == nil:
		if tex := cmp.Or(attr(e.Node, "data-tex"), attr(e.Node, "data-latex")); tex != "" {
			w.canon.tex(tex)
			w.say(`\(`+tex+`\)`, ctx)
		}
	}
}
