package outline

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A List is some links under a label such as "Uses" or "Used by", with that label.
type List struct {
	Pos, End  int         // as a node's
	Role      markup.Role // Uses or Backlinks
	OnlyLinks bool        // it says nothing that is the page's own: no more than its label and its links, or what its backlinks are
}

// ListAt returns the list that a node lies in, or nil.
func (p *Page) ListAt(n *dom.Node) *List {
	i, _ := slices.BinarySearchFunc(p.Lists, n.Pos+1, func(l List, pos int) int { return l.Pos - pos })
	if i > 0 && n.Pos < p.Lists[i-1].End {
		return &p.Lists[i-1]
	}
	return nil
}

func (p *Page) findLists() {
	for pos := 0; pos < len(p.Nodes); pos++ {
		n := &p.Nodes[pos]
		var list List
		switch visibility := p.Visibility(n); {
		case visibility == markup.Unread, visibility == markup.InNavigation, visibility == markup.InIgnored:
		case p.Is(n, markup.Backlinks):
			list = List{n.Pos, n.End, markup.Backlinks, true}
		case p.Is(n, markup.Uses) && p.Box(n) == nil:
			list = List{n.Pos, n.End, markup.Uses, p.wordsBesideLinks(n.Pos, n.End) <= fewWords}
		case n.IsText() && !n.IsBlank():
			list = p.listLabelledBy(n)
		}
		if list.Role != 0 {
			p.Lists = append(p.Lists, list)
			pos = list.End - 1
		}
	}
}

// fewWords is how many a list may have beside its links, such as "and" or "none yet".
const fewWords = 4

// listLabelledBy returns the list whose label is a text, if any.
func (p *Page) listLabelledBy(text *dom.Node) List {
	line := text
	for line.IsText() || line.IsInline() {
		if line.PreviousShown() != nil || line.DataAtom == atom.A {
			return List{}
		}
		line = line.Parent
	}
	role, rest := markup.CutListLabel(text.Data)
	if role == 0 {
		return List{}
	}
	end := line.End
	if labelOnly := rest == "" && p.wordsBesideLinks(text.End, line.End) == 0 && !p.hasLink(text.End, line.End); labelOnly {
		end = p.endOfListAfter(line)
	}
	beside := len(strings.Fields(rest)) + p.wordsBesideLinks(text.End, end)
	list := List{line.Pos, end, role, beside <= fewWords}
	isField := end == line.End || line.DataAtom == atom.Dt
	if role == markup.Uses && isField && p.hasLink(text.End, end) || list.OnlyLinks && (isField || p.hasLink(text.End, end)) {
		return list
	}
	if next := line.NextShown(); end > line.End && next != nil && p.listsLinks(next) {
		list.OnlyLinks = role == markup.Backlinks
		return list
	}
	return List{}
}

// listsLinks reports whether n is a list whose items all start with a link, whatever they say about it.
func (p *Page) listsLinks(n *dom.Node) bool {
	if !n.Is(atom.Ul, atom.Ol) || n.FirstShown() == nil {
		return false
	}
	for item := n.FirstShown(); item != nil; item = item.NextShown() {
		if leadingLink(item) == nil {
			return false
		}
	}
	return true
}

// endOfListAfter returns the position after the list that a label on a line of its own heads.
func (p *Page) endOfListAfter(label *dom.Node) int {
	if label.DataAtom == atom.Li || label.Parent == nil {
		return label.End
	}
	for label.Parent.DataAtom == atom.Header {
		label = label.Parent
	}
	next := label.NextShown()
	if next == nil || next.Rank() > 0 {
		return label.End
	}
	for next.DataAtom == atom.Dd && next.NextShown() != nil && next.NextShown().DataAtom == atom.Dd {
		next = next.NextShown()
	}
	return next.End
}

func (p *Page) hasLink(from, to int) bool {
	return slices.ContainsFunc(p.Nodes[from:to], func(n dom.Node) bool { return n.DataAtom == atom.A })
}

// wordsBesideLinks counts the words and formulas from one position up to another that are in no link.
func (p *Page) wordsBesideLinks(from, to int) (count int) {
	for pos := from; pos < to; pos++ {
		switch n := &p.Nodes[pos]; {
		case n.Is(atom.A, atom.Button):
			pos = n.End - 1
		case p.Is(n, markup.Formula):
			count += fewWords + 1
			pos = n.End - 1
		case n.IsText():
			count += len(strings.FieldsFunc(n.Data, isPunctuation))
		}
	}
	return count
}
