package worddiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// The colours of symbols that went and that came. Both can be read on light and on dark paper.
const goneColour, newColour = "#e0383e", "#1a9650"

// markFormulas returns two formulas with the symbols that differ in colour. The TeX that it adds
// means the same to KaTeX and to every MathJax, whether \color is a switch or takes an argument.
func markFormulas(before, after string) (was, is string) {
	a := parseFormula(before)
	b := parseFormula(after)
	if keyOf(a) == keyOf(b) {
		return before, after
	}
	return markLists(a, b)
}

// A side is one of two lists of atoms, with the TeX that each atom is to be shown as.
type side struct {
	atoms  []atom
	shown  []string
	colour string
	saying []int // The positions of the atoms that have a key.
	keys   []string
}

func newSide(atoms []atom, colour string) *side {
	s := &side{atoms: atoms, colour: colour}
	for i, a := range atoms {
		s.shown = append(s.shown, a.source())
		if a.key != "" {
			s.saying = append(s.saying, i)
			s.keys = append(s.keys, a.key)
		}
	}
	return s
}

func markLists(before, after []atom) (was, is string) {
	a, b := compareLists(before, after)
	return join(a.shown...), join(b.shown...)
}

func compareLists(before, after []atom) (a, b *side) {
	a = newSide(before, goneColour)
	b = newSide(after, newColour)
	for _, edit := range lcs.DiffLines(a.keys, b.keys) {
		gone := a.saying[edit.Start:edit.End]
		added := b.saying[edit.ReplStart:edit.ReplEnd]
		for _, i := range gone {
			at := slices.IndexFunc(added, func(j int) bool { return sameFrame(before[i], after[j]) })
			if at < 0 {
				a.mark(i)
				continue
			}
			for _, j := range added[:at] {
				b.mark(j)
			}
			a.shown[i], b.shown[added[at]] = markWithin(before[i], after[added[at]])
			added = added[at+1:]
		}
		for _, j := range added {
			b.mark(j)
		}
	}
	return a, b
}

// sameFrame reports whether two atoms differ only in the formulas within them.
func sameFrame(a, b atom) bool {
	if a.head == `\begin{CD}` {
		return false // Its arrows are spelt in letters and signs that may not be parted.
	}
	return len(a.parts) > 0 && len(a.parts) == len(b.parts) && a.head == b.head && a.tail == b.tail
}

// inRows matches the environments whose rows are lines of a calculation, and not of a matrix.
var inRows = regexp.MustCompile(`^\\begin\s*\{(align|gather|eqnarray|flalign|split)`)

func markWithin(a, b atom) (was, is string) {
	before := make([]string, len(a.parts))
	after := make([]string, len(a.parts))
	for i := range a.parts {
		x, y := compareLists(a.parts[i], b.parts[i])
		if inRows.MatchString(a.head) {
			x.foldRows()
			y.foldRows()
		}
		before[i] = join(x.shown...)
		after[i] = join(y.shown...)
	}
	return a.around(before), b.around(after)
}

func (s *side) mark(i int) {
	a := s.atoms[i]
	coloured := func(formula string) string { return `{\color{` + s.colour + `}{` + formula + `}}` }
	command := texToken.FindString(a.head)
	switch {
	case structure[command], strings.HasPrefix(command, `\\`), strings.HasPrefix(command, `\end`):
	case a.head == "^", a.head == "_":
		s.shown[i] = a.head + coloured(sourceOf(a.parts[0]))
	case strings.HasPrefix(command, `\begin`) && inRows.MatchString(command), topLevel.MatchString(command):
		// A group around these would be an error, and the whole formula is marked anyway.
	case operators[command]:
		s.shown[i] = `\mathop` + coloured(command) + strings.TrimPrefix(a.head, command)
	default:
		// In a group a sign would lose the space around it, unless it has something on either side.
		var left, right string
		if i > 0 {
			left = "{}"
		}
		if i < len(s.atoms)-1 {
			right = "{}"
		}
		if s.atoms[min(i+1, len(s.atoms)-1)].isScript() {
			right = ""
		}
		s.shown[i] = coloured(left + a.source() + right)
	}
}

var topLevel = regexp.MustCompile(`^\\begin\s*\{(equation|multline|displaymath|CD)`)

func (a atom) isScript() bool { return a.head == "^" || a.head == "_" }

// foldRows puts dots for the rows that are neither changed, next to a change, nor the first.
func (s *side) foldRows() {
	starts := []int{0}
	for i, a := range s.atoms {
		if strings.HasPrefix(a.head, `\\`) {
			starts = append(starts, i+1)
		}
	}
	starts = append(starts, len(s.atoms))
	rows := len(starts) - 1
	isChanged := func(row int) bool {
		return 0 <= row && row < rows && strings.Contains(strings.Join(s.shown[starts[row]:starts[row+1]], ""), s.colour)
	}
	isWanted := make([]bool, rows)
	for row := range rows {
		isWanted[row] = row == 0 || isChanged(row-1) || isChanged(row) || isChanged(row+1)
	}
	if !slices.Contains(isWanted[1:], true) {
		return // Rows came or went on the other side alone, and these show where.
	}
	for row := 1; row < rows; row++ {
		end := row
		for end < rows && !isWanted[end] {
			end++
		}
		if end-row >= 2 {
			dots := `\quad\vdots \\`
			if slices.ContainsFunc(s.atoms, func(a atom) bool { return a.head == "&" }) {
				dots = "&" + dots
			}
			if end == rows {
				dots = strings.TrimSuffix(dots, `\\`)
			}
			clear(s.shown[starts[row]:starts[end]])
			s.shown[starts[row]] = dots
		}
		row = end
	}
}

// likeness is the share of their tokens that two formulas have in common.
func likeness(a, b string) float64 {
	x := Words(a)
	y := Words(b)
	differing := 0
	for _, edit := range lcs.DiffLines(x, y) {
		differing += edit.End - edit.Start + edit.ReplEnd - edit.ReplStart
	}
	return 1 - float64(differing)/float64(max(1, len(x)+len(y)))
}
