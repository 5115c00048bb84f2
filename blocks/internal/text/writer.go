package text

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// A writer lays out Markdown. White space and the marks of emphasis wait until there is something
// to write after them, so that no empty element leaves a trace.
type writer struct {
	*Text
	page *outline.Page
	out  []byte

	edges   []bool // by position: a block starts or ends here
	reached int    // how many nodes have their entry in to
	started int    // and in from

	gap     gap
	glued   bool     // the last thing written is a marker, which nothing may part from what follows
	prefix  string   // starts each line, within lists and quotations
	oneLine bool     // in a heading or a cell
	wanted  []string // the marks of emphasis that the next words have
	open    []string // those that the last words had

	inTitle, inCode bool
	inDisplay       bool // a text has opened a displayed formula, and a later one will close it

	// Elements whose numbers or whole texts are volatile. Their stretches are known only at the end.
	numbered, links, layout, setOff []*dom.Node
}

// A gap is what parts the next words from the last.
type gap uint8

const (
	none gap = iota
	space
	newLine
	newItem
	newParagraph
)

func newWriter(page *outline.Page) *writer {
	size := len(page.Nodes) + 1
	w := &writer{Text: &Text{from: make([]int32, size), to: make([]int32, size), ends: map[int]int{}}, page: page, edges: make([]bool, size)}
	length := 0
	for pos := range page.Nodes {
		if n := &page.Nodes[pos]; n.IsText() && page.IsText(n) {
			length += len(n.Data)
		}
	}
	w.out = make([]byte, 0, length+length/8)
	for _, b := range page.Blocks {
		w.edges[b.Node.Pos] = true
		w.edges[b.End] = true
	}
	return w
}

// reach notes that all before a position has been written.
func (w *writer) reach(position int) {
	for ; w.reached <= position; w.reached++ {
		if w.edges[w.reached] {
			w.closeDownTo(0)
		}
		w.to[w.reached] = int32(len(w.out))
	}
}

func (w *writer) finish() {
	w.closeDownTo(0)
	w.reach(len(w.page.Nodes))
	w.start()
}

// start notes that the nodes which have been reached and have written nothing yet start here.
func (w *writer) start() {
	for ; w.started < w.reached; w.started++ {
		w.from[w.started] = int32(len(w.out))
	}
}

// part asks for at least a gap before the next words.
func (w *writer) part(g gap) {
	if g > newLine {
		w.closeDownTo(0)
		w.inDisplay = false
	}
	w.gap = max(w.gap, g)
}

func (w *writer) closeDownTo(depth int) {
	for _, mark := range slices.Backward(w.open[depth:]) {
		w.out = append(w.out, mark...)
	}
	w.open = w.open[:depth]
}

// begin writes all that has waited for the next words.
func (w *writer) begin() {
	if i := slices.IndexFunc(w.open, func(mark string) bool { return !slices.Contains(w.wanted, mark) }); i >= 0 {
		w.closeDownTo(i)
	}
	w.writeGap()
	w.start()
	for _, mark := range w.wanted {
		if !slices.Contains(w.open, mark) {
			w.out = append(w.out, mark...)
			w.open = append(w.open, mark)
		}
	}
}

func (w *writer) writeGap() {
	switch {
	case len(w.out) == 0:
		w.Breaks = append(w.Breaks, 0)
	case w.glued, w.gap == none:
	case w.gap == space, w.oneLine:
		w.out = append(w.out, ' ')
	default:
		if w.gap == newParagraph {
			w.out = append(w.out, '\n')
		}
		w.out = append(w.out, '\n')
		if w.gap > newLine {
			w.Breaks = append(w.Breaks, len(w.out))
		}
		w.appendVolatile(w.prefix)
	}
	w.gap, w.glued = none, false
}

// write adds some text as it is.
func (w *writer) write(s string) {
	w.begin()
	w.out = append(w.out, s...)
}

// marker adds what only shows the layout or the count, such as "2. ", and keeps the next words beside it.
func (w *writer) marker(s string) {
	w.closeDownTo(0)
	w.writeGap()
	w.start()
	w.appendVolatile(s)
	w.glued = true
}

func (w *writer) appendVolatile(s string) {
	if s != "" {
		w.Volatile = append(w.Volatile, Span{len(w.out), len(w.out) + len(s)})
		w.out = append(w.out, s...)
	}
}

// words adds a text, with one space for each run of white space.
func (w *writer) words(s string) {
	if s == "" {
		return
	}
	trimmed := strings.TrimSpace(s)
	spacedByStyle := w.inTitle && len(w.out) > 0 && lex.IsSpacedByStyle(w.out[len(w.out)-1], s)
	if s[0] <= ' ' || spacedByStyle {
		w.part(space)
	}
	if trimmed == "" {
		return
	}
	w.begin()
	copied := 0
	for i := 0; i < len(trimmed)-1; i++ {
		if trimmed[i] > ' ' || trimmed[i] == ' ' && trimmed[i+1] > ' ' {
			continue
		}
		w.out = append(append(w.out, trimmed[copied:i]...), ' ')
		for i < len(trimmed) && trimmed[i] <= ' ' {
			i++
		}
		copied = i
	}
	w.out = append(w.out, trimmed[copied:]...)
	if s[len(s)-1] <= ' ' {
		w.part(space)
	}
}

// styled writes something with one more mark of emphasis.
func (w *writer) styled(mark string, write func()) {
	w.wanted = append(w.wanted, mark)
	write()
	w.wanted = w.wanted[:len(w.wanted)-1]
}

// enclosed writes something between two signs, with no white space or open emphasis just inside them.
func (w *writer) enclosed(before string, write func(), after string) {
	w.write(before)
	depth := len(w.open)
	oneLine := w.oneLine
	w.glued, w.oneLine = true, true
	write()
	w.closeDownTo(min(depth, len(w.open)))
	w.out = append(w.out, after...)
	w.gap = min(w.gap, space)
	w.glued = false
	w.oneLine = oneLine
}
