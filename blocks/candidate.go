package blocks

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A candidate is something on the page that is a block if it turns out to have a key.
type candidate struct {
	kind      string
	class     string     // the class that gave the kind
	head      *html.Node // holds the title
	generated bool       // found by a generator's convention

	element
	line     int
	position int    // among the walker's elements
	id       string // its own, or that of an anchor in or before it
	idNode   *html.Node
	title    string
	proves   string // the id on this page that a proof's title links to
	remote   bool   // a proof's title links to another page

	rank       int        // of a heading that stands for what follows it; else 0
	within     *html.Node // the element with which such a heading's reach ends
	siblings   int        // the elements after its own that it has met
	more       int        // how many of those hold its text, up to a proof of it
	inProof    bool       // such a proof has started
	canon      span
	prose      span
	body       int // where in the canon the text after the head starts
	around     *candidate
	children   []*candidate
	statement  *candidate // what a proof or a step rests on
	lastBefore *candidate // the walker's last statement when this one opened
	proved     bool       // a proof of it has ended
	proofs     int        // how many proofs have taken their key from this one
	block      *Block
	index      int // of block in the page, or of the nearest block around it; or -1
}

type span struct{ start, end int }

// counterID matches the ids that generators number through, and that shift with every edit.
var counterID = regexp.MustCompile(`^(a\d{10}|id\d+|index-\d+|LWR.*\d)$|(auto(page|index|sec)|unnamed-chunk|unlabeled-div)-\d+$`)

func isCounter(id string) bool {
	return id != "" && isDigit(id[len(id)-1]) && counterID.MatchString(id)
}

// repeats reports whether c is the open block over again: a box in its box, as in
// <div id="thm-a"><div class="theorem">, or the body under a title that folds it.
func (w *walker) repeats(c *candidate, e element) bool {
	switch around := w.top(); {
	case around == nil, around.kind == Section, e.rare && attr(e.Node, "data-cg-key") != "":
		return false
	case around.canon.start == w.canon.len():
		return (c.kind == around.kind || isStatement(c.kind) && isStatement(around.kind)) && (e.id == "" || around.id == "")
	case around.body != w.canon.len(), e.id != "":
		return false
	default:
		return c.kind == Proof && around.kind == Proof || c.class != "" && c.class == around.class && (c.head == nil || isRunIn(readElement(c.head)))
	}
}

// open starts a candidate, unless it repeats the block around it.
func (w *walker) open(c *candidate, e element) bool {
	if around := w.top(); w.repeats(c, e) {
		if around.head == nil {
			around.head = c.head
		}
		if around.id == "" && e.id != "" {
			around.id, around.idNode = e.id, e.Node
		}
		return false
	}
	if c.kind == Section && c.head != nil && c.head != e.Node {
		w.closeHeadings(headingRank(c.head))
	}
	c.element, c.line, c.position, c.around = e, w.line, len(w.elements)-1, w.top()
	if c.id = e.id; e.id != "" {
		c.idNode = e.Node
	}
	if c.rank = reachRank(e.Node); c.rank > 0 {
		c.within = e.Parent
	}
	c.canon.start, c.body, c.prose.start = w.canon.len(), w.canon.len(), w.prose.len()
	if c.around != nil {
		c.around.children = append(c.around.children, c)
		c.around.inProof = c.around.inProof || c.kind == Proof && isStatement(c.around.kind)
	}
	c.statement, c.lastBefore = w.statementFor(c), w.last
	if c.kind == Section || c.kind == Proof {
		w.last = nil
	}
	w.stack, w.found = append(w.stack, c), append(w.found, c)
	w.canon.lead = lead{active: true, anyWord: c.generated}
	return true
}

// statementFor finds what a proof or a step is about, going by its place.
func (w *walker) statementFor(c *candidate) *candidate {
	if isStatement(c.kind) || c.kind == Section {
		return nil
	}
	around := w.innermost()
	switch last := w.last; {
	case around != nil && (isStep(c.kind) || last == nil || last.canon.start < around.canon.start):
		if isStatement(around.kind) {
			return around
		}
		return around.statement
	case last != nil && last.kind == "remark" && last.lastBefore != nil && last.lastBefore.kind != "remark" && !last.lastBefore.proved:
		return last.lastBefore // a remark between a theorem and its proof
	case last != nil && last.id == "" && last.around != nil && isStatement(last.around.kind):
		return last.around // the box around the words of a statement that has the id
	default:
		return last
	}
}

// closeDownTo ends the open candidates until depth are left.
func (w *walker) closeDownTo(depth int) {
	for len(w.reaching) > 0 && w.reaching[len(w.reaching)-1].depth >= depth {
		w.reaching = w.reaching[:len(w.reaching)-1]
	}
	for len(w.stack) > depth {
		c := w.top()
		w.stack = w.stack[:len(w.stack)-1]
		c.canon.end, c.prose.end = w.canon.len(), w.prose.len()
		switch {
		case isStatement(c.kind):
			w.last = c
		case c.kind == Section:
			w.last = nil
		default:
			w.last = c.lastBefore
			if c.kind == Proof && c.statement != nil {
				c.statement.proved = true
			}
		}
	}
}

// closeHeadings ends the reach of the headings that one of the given rank succeeds.
func (w *walker) closeHeadings(rank int) {
	for c := w.top(); c != nil && rank > 0 && c.rank >= rank; c = w.top() {
		w.closeDownTo(len(w.stack) - 1)
	}
}

// closeAtFooter keeps a page's "last updated" out of its last section.
func (w *walker) closeAtFooter(footer *html.Node) {
	for c := w.top(); c != nil && c.within == footer.Parent; c = w.top() {
		w.closeDownTo(len(w.stack) - 1)
	}
}

// leave ends the reach of the headings in an element that ends, unless it only wraps them.
func (w *walker) leave(n *html.Node) {
	for c := w.top(); c != nil && c.within == n; c = w.top() {
		if c.body == w.canon.len() || n.DataAtom == atom.Header || n.DataAtom == atom.Hgroup {
			c.within = n.Parent
			return
		}
		w.closeDownTo(len(w.stack) - 1)
	}
}

// offerID lets the open candidate take the id of an element near its start.
func (w *walker) offerID(e element, inHead bool) {
	c := w.top()
	if c == nil || c.idNode == c.Node || c.id != "" && (!isCounter(c.id) || isCounter(e.id)) {
		return
	}
	atStart := c.body == w.canon.len() && c.kind != Section
	// Pandoc leaves an empty span wherever the \label stood.
	isLabel := e.DataAtom == atom.Span && c.id == "" && c.kind != Section && (attr(e.Node, "label") != "" || idKind(e.id) != "")
	inHead = inHead || atStart && c.head != nil && c.head.Parent == e.Node
	if inHead && !strings.HasPrefix(e.id, "fn") && e.DataAtom != atom.Math || isBlank(e.Node) && (atStart || isLabel) {
		c.id, c.idNode = e.id, e.Node
	}
}

// precedingAnchor returns the empty anchor that stands just before n, as in
// <a name="intro"></a><h2>.
func precedingAnchor(n *html.Node) (element, bool) {
	for n = n.PrevSibling; n != nil && (isBlank(n) || n.DataAtom == atom.Div && shown(n.FirstChild) == nil); n = n.PrevSibling {
		if n.Type == html.ElementNode {
			e := readElement(n)
			return e, e.id != "" && !isCounter(e.id) && (isInline(n) || idKind(e.id) != "" && e.class == "" && !e.rare)
		}
	}
	return element{}, false
}

func (w *walker) top() *candidate {
	if len(w.stack) == 0 {
		return nil
	}
	return w.stack[len(w.stack)-1]
}

// innermost returns the nearest open candidate that is no section.
func (w *walker) innermost() *candidate { return w.top().orAround() }

func (c *candidate) orAround() *candidate {
	for c != nil && c.kind == Section {
		c = c.around
	}
	return c
}
