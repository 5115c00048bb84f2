package locate

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/formula"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// The rules of this file are those of assets/script/find-words.ts, which explains them.

const (
	codeLength = 2
	codes      = 673  // the largest prime that two letters can spell
	end        = ".." // follows the last word of a block
	softHyphen = '\u00ad'
)

// A coder writes the codes of a block's first words.
type coder struct {
	doc  *dom.Document
	out  []byte
	room int // for so many more words

	hash   rune
	inWord bool
	inTeX  bool
}

func wordsOf(p *outline.Page, b *outline.Block, most int) string {
	c := coder{doc: p.Document, out: make([]byte, 0, usualWords*codeLength), room: most}
	for n, left := b.Node, b.More; n != nil && left >= 0 && c.room > 0; n = n.NextSibling {
		if n.IsElement() {
			c.element(n)
			left--
		}
	}
	if c.room > 0 {
		c.out = append(c.out, end...)
	}
	return string(c.out)
}

func (c *coder) element(n *dom.Node) {
	c.endRun()
	defer c.endRun()
	if isSilent(n) {
		return
	}
	if tex, ok := c.formula(n); ok {
		c.inTeX = true
		for _, r := range tex {
			c.rune(r)
		}
		return
	}
	for child := n.FirstChild; child != nil && c.room > 0; child = child.NextSibling {
		if child.IsElement() {
			c.element(child)
		} else if child.IsText() {
			c.text(child.Data)
		}
	}
}

func isSilent(n *dom.Node) bool {
	if n.DataAtom == atom.Script {
		return !strings.HasPrefix(n.Get("type"), "math/tex")
	}
	byMathJax := strings.HasPrefix(n.ID, "MathJax-") || n.HasClass("MathJax_Preview")
	return byMathJax || n.Is(atom.Nav, atom.Button, atom.Style, atom.Noscript, atom.Svg, atom.Template)
}

// formula returns the TeX of an element that is a formula. One that has lost it has no words.
func (c *coder) formula(n *dom.Node) (tex string, ok bool) {
	switch tex, ok := n.Lookup("data-tex"); {
	case ok:
		return tex, true
	case n.DataAtom == atom.Script:
		return n.OnlyText()
	case n.DataAtom == atom.Math, n.Data == "mjx-container", n.HasClass("katex"):
		return formula.Source(c.doc, n), true
	}
	return "", false
}

// text follows the usual delimiters. To miss one matters only where a typesetter loses the TeX.
func (c *coder) text(s string) {
	var last rune
	for i, r := range s {
		c.rune(r)
		if c.room == 0 {
			return
		}
		switch {
		case last == '\\':
			if r == '(' || r == '[' || strings.HasPrefix(s[i:], "begin{") {
				c.inTeX = true
			} else if r == ')' || r == ']' {
				c.inTeX = false
			}
			r = 0 // it escapes nothing in turn
		case r == '$' && last != '$':
			c.inTeX = !c.inTeX
		}
		last = r
	}
}

func (c *coder) rune(r rune) {
	switch {
	case r == softHyphen:
	case unicode.IsLetter(r), unicode.IsNumber(r):
		c.hash, c.inWord = (c.hash*31+r)%codes, true
	default:
		c.endWord()
		if strings.ContainsRune("-+<=>^_", r) {
			c.hash, c.inWord = r, true
			c.endWord()
		}
	}
}

func (c *coder) endRun() {
	c.endWord()
	c.inTeX = false
}

func (c *coder) endWord() {
	if c.inWord && c.room > 0 {
		first := 'a'
		if c.inTeX {
			first = 'A'
		}
		c.out = append(c.out, byte(first+c.hash/26), byte(first+c.hash%26))
		c.room--
	}
	c.hash, c.inWord = 0, false
}
