package text

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// list writes each item after the number or letter that a reader sees.
func (w *writer) list(n *dom.Node) {
	around := newParagraph
	if n.Parent.DataAtom == atom.Li {
		around = newItem
	}
	style := styleOf(n)
	step := 1
	number, err := strconv.Atoi(n.Get("start"))
	if _, reversed := n.Lookup("reversed"); reversed {
		step = -1
	}
	if err != nil {
		number = max(1, -step*countItems(n))
	}
	w.part(around)
	for item := range n.Children() {
		if item.DataAtom != atom.Li || !w.page.IsText(item) {
			w.node(item)
			continue
		}
		if value, err := strconv.Atoi(item.Get("value")); err == nil {
			number = value
		}
		w.item(item, markerOf(style, number))
		number += step
	}
	w.part(around)
}

func countItems(list *dom.Node) (count int) {
	for item := range list.Children() {
		if item.DataAtom == atom.Li {
			count++
		}
	}
	return count
}

func (w *writer) item(n *dom.Node, marker string) {
	w.reach(n.Pos)
	if !w.glued {
		w.part(newItem)
	}
	if w.hasOwnMarker(n) {
		marker = ""
	}
	w.marker(marker)
	w.indented(strings.Repeat(" ", max(len(marker), 2)), func() {
		if w.page.Is(n, markup.Listing) {
			w.listing(n)
		} else {
			w.children(n)
		}
	})
	w.gap = min(w.gap, newItem)
	w.part(newItem)
}

// hasOwnMarker reports whether an item shows no marker, or starts with the one that its generator wrote.
func (w *writer) hasOwnMarker(item *dom.Node) bool {
	if listStyleIn(item) == "none" || listStyleIn(item.Parent) == "none" {
		return true
	}
	first := item.FirstShown()
	return first != nil && w.page.Is(first, markup.Counted)
}

// listStyles gives the value of the attribute "type" for the names by which styles and classes say the same.
var listStyles = map[string]string{
	"decimal": "1", "arabic": "1", "lower-alpha": "a", "lower-latin": "a", "loweralpha": "a", "upper-alpha": "A", "upper-latin": "A",
	"upperalpha": "A", "lower-roman": "i", "lowerroman": "i", "upper-roman": "I", "upperroman": "I", "lower-greek": "α",
}

func styleOf(list *dom.Node) string {
	if style := listStyles[listStyleIn(list)]; style != "" {
		return style
	}
	if list.DataAtom == atom.Ul {
		return "-"
	}
	for class := range strings.FieldsSeq(list.Class) {
		if style := listStyles[class]; style != "" {
			return style
		}
	}
	return list.Get("type")
}

func listStyleIn(n *dom.Node) string {
	_, declaration, _ := strings.Cut(n.Get("style"), "list-style")
	_, value, _ := strings.Cut(declaration, ":")
	value, _, _ = strings.Cut(value, ";")
	return strings.TrimSpace(value)
}

func markerOf(style string, number int) string {
	const letters, greek, mostRoman = 26, "αβγδεζηθικλμνξοπρστυφχψω", 399
	text := strconv.Itoa(number)
	switch lower := strings.ToLower(style); {
	case style == "-":
		return "- "
	case number < 1:
	case lower == "a":
		for text = ""; number > 0; number = (number - 1) / letters {
			text = string(rune('a'+(number-1)%letters)) + text
		}
	case lower == "i" && number <= mostRoman:
		text = strings.Repeat("c", number/100) + romanTens[number/10%10] + romanOnes[number%10]
	case style == "α" && number <= len([]rune(greek)):
		text = string([]rune(greek)[number-1])
	}
	if style == "A" || style == "I" {
		text = strings.ToUpper(text)
	}
	return text + ". "
}

var (
	romanOnes = [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
	romanTens = [...]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}
)
