package outline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// The rules read titles, and the starts and ends of paragraphs, as plain lines.

// Line returns what a node says as one line without styles. It stops soon after so many bytes.
func (p *Page) Line(n *dom.Node, most int) string {
	l := line{Page: p, most: most, out: make([]byte, 0, 64)}
	l.add(n)
	return strings.TrimSpace(string(l.out))
}

// opening returns the start of what a node says.
func (p *Page) opening(n *dom.Node) string { return p.Line(n, 120) }

// TitleOf returns the text of a title, which may go on in the elements after head, as a short line.
func (p *Page) TitleOf(head *dom.Node) string {
	const longest = 160
	title := strings.TrimRight(p.headText(head, utf8.UTFMax*longest), ".: ")
	if utf8.RuneCountInString(title) > longest {
		return string([]rune(title)[:longest-1]) + "…"
	}
	return title
}

// headText is Line for a title, whose last word may go on in the next elements.
func (p *Page) headText(head *dom.Node, most int) string {
	l := line{Page: p, most: most, out: make([]byte, 0, 64)}
	for n, last := head, p.lastOfHead(head); n != nil && n.Pos <= last.Pos; n = n.NextSibling {
		l.add(n)
	}
	return strings.TrimSpace(string(l.out))
}

// lastOfHead returns the last of the elements over which a ligature or small capitals have split a title.
func (p *Page) lastOfHead(head *dom.Node) *dom.Node {
	for head.IsInline() && head.NextSibling != nil && head.NextSibling.DataAtom == head.DataAtom {
		before, only := head.OnlyText()
		after, _ := head.NextSibling.OnlyText()
		last, _ := utf8.DecodeLastRuneInString(before)
		first, _ := utf8.DecodeRuneInString(after)
		if !only || !unicode.IsLetter(last) || !unicode.IsLetter(first) || markup.WordKind(strings.ToLower(before)) == strings.ToLower(before) {
			break
		}
		head = head.NextSibling
	}
	return head
}

type line struct {
	*Page
	most int
	out  []byte
}

func (l *line) add(n *dom.Node) {
	switch {
	case len(l.out) >= l.most, !l.IsText(n), l.Is(n, markup.NoteMark|markup.InlineNote):
	case n.IsText():
		l.text(n.Data)
	case l.Is(n, markup.Formula):
		l.text(Delimited(l.Formula(n).TeX, l.Formula(n).Display))
	case n.Is(atom.Sub, atom.Sup) && n.FirstChild != nil:
		l.between(map[atom.Atom]string{atom.Sub: "_{", atom.Sup: "^{"}[n.DataAtom], n, "}")
	case n.IsInline():
		l.between("", n, "")
	case n.IsElement():
		l.between(" ", n, " ")
	}
}

func (l *line) between(before string, n *dom.Node, after string) {
	l.text(before)
	for child := n.FirstChild; child != nil && len(l.out) < l.most; child = child.NextSibling {
		l.add(child)
	}
	l.text(after)
}

func (l *line) text(s string) {
	s = strings.TrimLeftFunc(s, func(r rune) bool { return l.last() == ' ' && unicode.IsSpace(r) })
	if room := max(l.most-len(l.out), 1) + utf8.UTFMax; len(s) > room {
		s = strings.ToValidUTF8(s[:room], "")
	}
	s = lex.Normalize(s)
	if lex.IsSpacedByStyle(l.last(), s) {
		l.out = append(l.out, ' ')
	}
	for i := range len(s) {
		if s[i] > ' ' {
			l.out = append(l.out, s[i])
		} else if l.last() != ' ' {
			l.out = append(l.out, ' ')
		}
	}
}

func (l *line) last() byte {
	if len(l.out) == 0 {
		return ' '
	}
	return l.out[len(l.out)-1]
}

// Delimited returns a formula between TeX's delimiters, unless it has its own.
func Delimited(tex string, display bool) string {
	switch {
	case strings.HasPrefix(tex, "$"), strings.HasPrefix(tex, `\(`), strings.HasPrefix(tex, `\[`):
		return tex
	case display:
		return `\[` + tex + `\]`
	}
	return `\(` + tex + `\)`
}

// ending returns the end of what a node says.
func (p *Page) ending(n *dom.Node) string {
	const enough = 60
	var pieces []string
	for pos, length := n.End-1, 0; pos >= n.Pos && length < enough; pos-- {
		inner, piece := &p.Nodes[pos], ""
		switch {
		case !p.IsText(inner):
		case p.Is(inner, markup.Tombstone):
			piece = "∎"
		case p.Is(inner, markup.Formula):
			piece = Delimited(p.Formula(inner).TeX, false)
		case inner.IsText():
			piece = strings.TrimSpace(inner.Data)
		}
		if piece != "" {
			pieces = append(pieces, piece[max(0, len(piece)-enough):])
			length += len(piece)
		}
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, " ")
}

// saysBetween reports whether the nodes from one position up to another hold a word, a formula or an image.
func (p *Page) saysBetween(from, to int) bool { return from < to && p.said[to] > p.said[from] }

func (p *Page) saysIn(n *dom.Node) bool { return p.saysBetween(n.Pos, n.End) }

// says is saysBetween for one node of the text, without what is in it.
func (p *Page) says(n *dom.Node) bool {
	if n.IsText() {
		return n.Parent.Namespace != "svg" && strings.TrimLeftFunc(n.Data, isPunctuation) != ""
	}
	return p.Is(n, markup.Formula) || n.Is(atom.Img, atom.Object)
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }

// saysBesideLinks reports whether a node says anything outside its links.
func (p *Page) saysBesideLinks(n *dom.Node) bool {
	for pos := n.Pos; pos < n.End; pos++ {
		if inner := &p.Nodes[pos]; inner.DataAtom == atom.A {
			pos = inner.End - 1
		} else if p.saysBetween(pos, pos+1) {
			return true
		}
	}
	return false
}
