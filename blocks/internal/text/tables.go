package text

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// mostColumns bounds the empty cells that a colspan or a rowspan can cause.
const mostColumns = 64

// table writes rows and columns, unless the table only arranges things on the page.
func (w *writer) table(n *dom.Node) {
	rows := w.rowsOf(n)
	arranges := w.oneLine || w.holdsBlock(n) || slices.ContainsFunc(w.page.Within(n), func(inner dom.Node) bool { return inner.Is(atom.Table, atom.Pre) })
	switch {
	case w.page.Is(n, markup.Equation|markup.Display):
		for _, row := range rows {
			w.part(newItem)
			w.writeGap()
			w.glued = true
			w.onOneLine(func() { w.node(row) })
		}
	case arranges, len(rows) == 0:
		w.children(n)
	default:
		if caption := n.FirstShown(); caption.DataAtom == atom.Caption {
			w.node(caption)
		}
		w.grid(rows)
	}
}

func (w *writer) rowsOf(n *dom.Node) (rows []*dom.Node) {
	for child := range n.Children() {
		switch {
		case !w.page.IsText(child):
		case child.DataAtom == atom.Tr:
			rows = append(rows, child)
		case child.Is(atom.Thead, atom.Tbody, atom.Tfoot):
			rows = append(rows, w.rowsOf(child)...)
		}
	}
	return rows
}

// grid writes a cell that spans several in the first of them, and leaves the others empty.
func (w *writer) grid(rows []*dom.Node) {
	var coveredUntil [mostColumns]int // the first row in which each column is free again
	for r, row := range rows {
		w.reach(row.Pos)
		w.marker("|")
		column := 0
		skipCovered := func() {
			for ; column < mostColumns && coveredUntil[column] > r; column++ {
				w.out = append(w.out, " |"...)
			}
		}
		for cell := range row.Children() {
			if !cell.Is(atom.Td, atom.Th) || !w.page.IsText(cell) {
				continue
			}
			skipCovered()
			w.cell(cell)
			for c := column; c < min(column+spanOf(cell, "colspan"), mostColumns); c++ {
				coveredUntil[c] = r + spanOf(cell, "rowspan")
			}
			column++
		}
		skipCovered()
		if r == 0 {
			w.out = append(w.out, '\n')
			w.appendVolatile(w.prefix + "|" + strings.Repeat("---|", column))
		}
		w.gap, w.glued = newLine, false
	}
}

func spanOf(cell *dom.Node, key string) int {
	span, _ := strconv.Atoi(cell.Get(key))
	return min(max(span, 1), 1<<16)
}

func (w *writer) cell(n *dom.Node) {
	w.gap, w.glued = space, false
	w.onOneLine(func() { w.node(n) })
	w.out = append(w.out, " |"...)
}
