package worddiff

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// These say what is folded, in units.
const (
	nearEdit      = 8    // So many stay in sight on each side of an edit, and the rest of their sentence.
	longSentence  = 40   // A sentence is cut if it goes on for longer than this.
	shortestFold  = 25   // Fewer are not worth a fold.
	longestFolded = 1500 // More are counted, and left out.
)

// HTML returns the difference between two texts in Markdown with TeX, for a reader who has just
// seen their title. Words that went are in <del>, and those that came in <ins>. A formula is
// never cut: it is shown twice, with the symbols that differ in colour, in the markup that a note's
// formulas have. Long stretches without a change are folded. The result is safe whoever wrote the
// texts, and is "" if they say the same.
func HTML(title, before, after string) string {
	a, b := withoutTitle(title, unitsOf(before), unitsOf(after))
	edits := editsOf(a, b)
	if len(edits) == 0 {
		return ""
	}
	var w writer
	at := 0 // This is a position in b.
	for i, edit := range edits {
		w.unchanged(b[at:edit.ReplStart], i > 0, true)
		w.edit(a[edit.Start:edit.End], b[edit.ReplStart:edit.ReplEnd])
		at = edit.ReplEnd
	}
	w.unchanged(b[at:], true, false)
	w.endLine()
	return `<div class="cg-diff">` + w.String() + `</div>`
}

func keysOf(units []unit) []string {
	keys := make([]string, len(units))
	for i, u := range units {
		keys[i] = u.key()
	}
	return keys
}

// editsOf is like joinClose, but keeps an edit of one formula apart, so that it stands beside its earlier form.
func editsOf(a, b []unit) (edits []lcs.Diff) {
	swapsFormula := func(e lcs.Diff) bool {
		return e.End-e.Start == 1 && e.ReplEnd-e.ReplStart == 1 && a[e.Start].formula && b[e.ReplStart].formula
	}
	separates := func(u unit) bool { return u.formula || u.startsLine }
	for _, e := range lcs.DiffLines(keysOf(a), keysOf(b)) {
		if len(edits) > 0 {
			last := &edits[len(edits)-1]
			between := a[last.End:e.Start]
			if len(between) <= chanceWords && !slices.ContainsFunc(between, separates) && !swapsFormula(*last) && !swapsFormula(e) {
				last.End, last.ReplEnd = e.End, e.ReplEnd
				continue
			}
		}
		edits = append(edits, e)
	}
	return edits
}

// withoutTitle drops the title that the texts start with, unless it is what changed.
func withoutTitle(title string, a, b []unit) (before, after []unit) {
	x := titleLength(title, a)
	y := titleLength(title, b)
	if len(a) > 0 && len(b) > 0 && !slices.Equal(keysOf(a[:x]), keysOf(b[:y])) {
		return a, b
	}
	return a[x:], b[y:]
}

var hasLetter = regexp.MustCompile(`\pL`)

// titleLength counts the units at the start of a text that say no more than its title does.
func titleLength(title string, units []unit) (length int) {
	words := Words(strings.ToLower(title))
	for i, u := range units {
		if i > 0 && (u.startsLine || u.style != units[i-1].style && !u.formula && !units[i-1].formula) {
			length = i
		}
		isWord := !u.formula && hasLetter.MatchString(u.text)
		if i > 0 && u.startsLine || i == 0 && !isWord || isWord && !slices.Contains(words, strings.ToLower(u.text)) {
			break
		}
		if u.text == "." || u.text == ":" && u.style == "" {
			return i + 1
		}
	}
	return length
}

type writer struct {
	strings.Builder
	inLine bool
}

func (w *writer) endLine() {
	if w.inLine {
		w.WriteString("</p>")
	}
	w.inLine = false
}

// edit writes what went and then what came.
func (w *writer) edit(gone, added []unit) {
	gone = slices.Clone(gone)
	added = slices.Clone(added)
	markAlikeFormulas(gone, added)
	if len(gone) > 0 && len(added) > 0 {
		isShort := len(gone) <= longSentence && !slices.ContainsFunc(gone[1:], func(u unit) bool { return u.startsLine })
		added[0].startsLine = !isShort || gone[0].display || added[0].display
		added[0].spaced = true
	}
	w.run(gone, "del")
	w.run(added, "ins")
}

// markAlikeFormulas marks the symbols in each formula that came in place of a similar one.
func markAlikeFormulas(gone, added []unit) {
	const alike, mostTried = 0.4, 8
	for i := range gone {
		if !gone[i].formula {
			continue
		}
		best := -1
		bestLikeness := alike
		tried := 0
		for j := 0; j < len(added) && tried < mostTried; j++ {
			if !added[j].formula {
				continue
			}
			tried++
			if l := likeness(gone[i].text, added[j].text); l > bestLikeness {
				best, bestLikeness = j, l
			}
		}
		if best >= 0 {
			gone[i].text, added[best].text = markFormulas(gone[i].text, added[best].text)
			added = added[best+1:]
		}
	}
}

// unchanged writes units that both texts have, and folds those that are far from the edits around them.
func (w *writer) unchanged(units []unit, afterEdit, beforeEdit bool) {
	from := 0
	to := len(units)
	if afterEdit {
		from = min(nearEdit, len(units))
		for from < min(len(units), longSentence) && !startsSentence(units, from) {
			from++
		}
	}
	if beforeEdit {
		to = max(len(units)-nearEdit, 0)
		for to > max(0, len(units)-longSentence) && !startsSentence(units, to) {
			to--
		}
	}
	if to-from < shortestFold {
		w.run(units, "")
		return
	}
	w.run(units[:from], "")
	w.endLine()
	folded := units[from:to]
	words := 0
	for _, u := range folded {
		if u.formula || hasLetter.MatchString(u.text) {
			words++
		}
	}
	fmt.Fprintf(w, `<details><summary>%d unchanged words</summary>`, words)
	if len(folded) > longestFolded {
		folded = slices.Concat(folded[:longestFolded/2], []unit{{text: "…", startsLine: true}}, folded[len(folded)-longestFolded/2:])
	}
	w.run(folded, "")
	w.endLine()
	w.WriteString(`</details>`)
	w.run(units[to:], "")
}

func startsSentence(units []unit, i int) bool {
	last := units[i-1].text
	return units[i].startsLine || last == "。" || last == "." && units[i].spaced
}

// run writes units, each line of them within an element if one is named.
func (w *writer) run(units []unit, element string) {
	for len(units) > 0 {
		length := 1
		for length < len(units) && !units[length].startsLine {
			length++
		}
		if units[0].startsLine {
			w.endLine()
		}
		if !w.inLine {
			w.WriteString("<p>")
		} else if units[0].spaced {
			w.WriteByte(' ')
		}
		w.inLine = true
		w.WriteString(within(element, styled(units[:length])))
		if units[0].display {
			w.endLine()
		}
		units = units[length:]
	}
}

func within(element, content string) string {
	if element == "" {
		return content
	}
	return "<" + element + ">" + content + "</" + element + ">"
}

func styled(units []unit) string {
	var line, stretch strings.Builder
	for i, u := range units {
		stretch.WriteString(u.html())
		isLast := i == len(units)-1
		if isLast || units[i+1].style != u.style {
			line.WriteString(within(u.style, stretch.String()))
			stretch.Reset()
		}
		switch {
		case isLast || !units[i+1].spaced:
		case stretch.Len() > 0:
			stretch.WriteByte(' ')
		default:
			line.WriteByte(' ')
		}
	}
	return line.String()
}

// numbered matches the environments that would take a number from the page's own count.
var numbered = regexp.MustCompile(`(\\(?:begin|end)\s*\{(?:equation|align|alignat|gather|multline|eqnarray|flalign))\}`)

func (u unit) html() string {
	switch {
	case !u.formula:
		return html.EscapeString(u.text)
	case tex.UnsafeCommand(u.text) != "":
		return "<code>" + html.EscapeString(u.text) + "</code>"
	}
	class := "cg-math"
	if u.display {
		class += " cg-display"
	}
	return `<span class="` + class + `">` + html.EscapeString(numbered.ReplaceAllString(u.delimited(), `$1*}`)) + `</span>`
}
