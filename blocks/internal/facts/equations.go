package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// An Equation is a formula to which a link or an \eqref can refer.
type Equation struct {
	Name   string // an id or a label
	IsID   bool
	TeX    string
	Row    int    // how many labels of the same display come before its own
	Number string // as printed, if the page has it
	Block  int    // the innermost that holds it, by position; or -1
	After  int    // how many blocks start before it
}

// Digest covers what the equation says, and not its name or number. Notes store it.
func (e Equation) Digest() string { return text.Hash([]byte(strconv.Itoa(e.Row) + tex.Plain(e.TeX))) }

// Equation returns the page's equation with an id or a label, or nil.
func (f *Facts) Equation(name string) *Equation {
	for _, prefix := range [...]string{"mjx-eqn:", "mjx-eqn-"} { // MathJax makes these ids of labels
		name = strings.TrimPrefix(name, prefix)
	}
	i, ok := slices.BinarySearchFunc(f.Equations, name, func(e Equation, name string) int { return strings.Compare(e.Name, name) })
	if !ok {
		return nil
	}
	return &f.Equations[i]
}

// labels notes the equations that a text labels, and those that it refers to.
func (r *reader) labels(n *dom.Node, source string) {
	_, referred := tex.Labels(source)
	for _, name := range referred {
		r.mention(n, Mention{Kind: Reference, Name: name})
	}
	if !n.IsText() {
		source = outline.Delimited(source, true)
	}
	for piece := range tex.Pieces(source) {
		given, _ := tex.Labels(piece.Text)
		for row, name := range given {
			if piece.Formula {
				r.addEquation(n, Equation{Name: name, TeX: piece.Text, Row: row})
			}
		}
	}
}

var tag = regexp.MustCompile(`\\tag\*?\s*\{\(?([^{}()]+)\)?\}`)

func (r *reader) addEquation(n *dom.Node, e Equation) {
	if tags := tag.FindAllStringSubmatch(e.TeX, e.Row+1); e.Row < len(tags) {
		e.Number = tags[e.Row][1]
	}
	e.Block = r.holder(n)
	e.After = r.blocksBefore(n)
	r.Equations = append(r.Equations, e)
}

// equationAt notes an element with an id if it holds a display and its number, or is an anchor just before one.
func (r *reader) equationAt(n *dom.Node) {
	if n.ID == "" || !r.IsText(n) || r.isBlockID(n) {
		return
	}
	e := Equation{Name: n.ID, IsID: true}
	if isAnchor := n.IsBlank(); isAnchor {
		e.TeX = r.displayAfter(n)
	} else if !r.Is(n, markup.Formula) || r.Formula(n).Display {
		e.TeX, e.Number = r.onlyFormulas(n)
	}
	if e.TeX != "" {
		r.addEquation(n, e)
	}
}

func (r *reader) isBlockID(n *dom.Node) bool {
	b := r.Innermost(n)
	return b != nil && b.IDNode == n
}

var equationNumber = regexp.MustCompile(`^[\s\x{a0}.,;]*(?:[(\[]([^\s()]{1,12})[)\]])?[\s\x{a0}#¶]*$`)

// onlyFormulas returns the formulas in an element and the number beside them, or nothing if it has words too.
func (r *reader) onlyFormulas(element *dom.Node) (formulas, number string) {
	var list []string
	for pos := element.Pos; pos < element.End; pos++ {
		n := &r.Nodes[pos]
		if r.Is(n, markup.Counted) {
			number = cmp.Or(number, strings.Trim(r.Line(n, 40), "()[] "))
			pos = n.End - 1
			continue
		}
		for piece := range tex.Pieces(r.said(n)) {
			if piece.Formula {
				list = append(list, piece.Text)
			} else if m := equationNumber.FindStringSubmatch(piece.Text); m != nil {
				number = cmp.Or(number, m[1])
			} else {
				return "", ""
			}
		}
	}
	return strings.Join(list, " "), number
}

// displayAfter returns the display that is the next thing to read after an anchor, or "".
func (r *reader) displayAfter(anchor *dom.Node) string {
	const reach = 30 // nodes
	for pos := anchor.End; pos < min(anchor.End+reach, len(r.Nodes)); pos++ {
		n := &r.Nodes[pos]
		for piece := range tex.Pieces(r.said(n)) {
			if piece.Display {
				return piece.Text
			}
			if strings.TrimSpace(piece.Text) != "" {
				return ""
			}
		}
	}
	return ""
}

// said returns what a node itself adds to the readable text, with a formula in delimiters.
func (r *reader) said(n *dom.Node) string {
	switch {
	case !r.IsText(n):
	case n.IsText():
		return n.Data
	case r.Is(n, markup.Formula):
		return outline.Delimited(r.Formula(n).TeX, r.Formula(n).Display)
	}
	return ""
}
