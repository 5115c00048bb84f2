package facts

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// Definition is the kind of block that defines terms.
const Definition = "definition"

const longestTerm = 80 // bytes, with its formulas

// readTerms notes the words that each definition sets off, or else the name in its title.
func (r *reader) readTerms() {
	for _, b := range r.Blocks {
		if !b.Is(Definition) {
			continue
		}
		found := r.setOff(b)
		if len(found) == 0 && TitleName(b.Title) != "" {
			found = []string{TitleName(b.Title)}
		}
		for _, term := range found {
			r.mention(b.Node, Mention{Kind: Term, Name: term})
		}
	}
}

var titleName = regexp.MustCompile(`[(（]([^()（）]+)[)）]$`)

// TitleName returns the name in a title such as "Definition 2 (Thick set)", or "".
func TitleName(title string) string {
	title = strings.TrimRight(title, ". ")
	if !strings.HasSuffix(title, ")") && !strings.HasSuffix(title, "）") {
		return ""
	}
	if m := titleName.FindStringSubmatch(title); m != nil {
		return m[1]
	}
	return ""
}

// setOff returns the short stretches of a definition that are bold or italic.
func (r *reader) setOff(b *outline.Block) (list []string) {
	for pos := b.Node.Pos + 1; pos < b.End; pos++ {
		n := &r.Nodes[pos]
		if !r.isSetOff(n) || !r.isBody(n, b) {
			continue
		}
		// Some generators close and open the style between two words.
		text := r.words(n)
		last := n
		for next := n.NextShown(); next != nil && next.DataAtom == n.DataAtom && next.Class == n.Class && r.isSetOff(next); next = next.NextShown() {
			last = next
			if len(text) <= longestTerm {
				text += " " + r.words(next)
			}
		}
		if len(text) > longestTerm || r.hasWithin(n) {
			continue
		}
		pos = last.End - 1
		switch line, mark := laterLineOpenedBy(n), markAfter(last, text); {
		case line != nil && (mark == ':' || mark == '：'): // "Note:" starts an aside, whose bold words are stressed ones
			pos = max(pos, line.End-1)
		case line != nil && mark == '.': // a heading that runs in
		default:
			list = append(list, text)
		}
	}
	return list
}

// markAfter returns the punctuation in which a set-off text ends or which follows it, and else its last letter.
func markAfter(last *dom.Node, text string) rune {
	if next := last.NextShown(); next != nil && next.IsText() {
		if r, _ := utf8.DecodeRuneInString(next.Data); unicode.IsPunct(r) {
			return r
		}
	}
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// laterLineOpenedBy returns the list item that starts with a node, or the paragraph if it follows another; or nil.
func laterLineOpenedBy(n *dom.Node) *dom.Node {
	for n.IsInline() && n.PreviousShown() == nil {
		n = n.Parent
	}
	before := n.PreviousShown()
	follows := before != nil && !before.IsInline() && before.Rank() == 0
	if n.Is(atom.Li) || n.Is(atom.P) && (follows || n.Parent.Is(atom.Li)) {
		return n
	}
	return nil
}

// hasWithin reports whether an italic sentence sets off words of its own.
func (r *reader) hasWithin(outer *dom.Node) bool {
	for pos := outer.Pos + 1; pos < outer.End; pos++ {
		if inner := &r.Nodes[pos]; r.isSetOff(inner) && r.words(inner) != r.words(outer) {
			return true
		}
	}
	return false
}

func (r *reader) words(n *dom.Node) string { return r.Line(n, 2*longestTerm) }

func (r *reader) isBody(n *dom.Node, b *outline.Block) bool {
	return r.IsText(n) && !b.Head.Holds(n) && r.Innermost(n) == b && n.Closest(isStruckOut) == nil
}

func isStruckOut(n *dom.Node) bool { return n.Is(atom.Del, atom.S, atom.Strike) }

func (r *reader) isSetOff(n *dom.Node) bool {
	return n.IsInline() && !n.Is(atom.Var, atom.U) && r.Is(n, markup.Bold|markup.Italic) && !r.Is(n, markup.Formula)
}
