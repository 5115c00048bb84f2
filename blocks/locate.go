package blocks

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// locate tells the script how to find each block that getElementById would not give it.
// It counts from the nearest id, so that an edit elsewhere on the page does no harm.
func (w *walker) locate() {
	var counted []*candidate
	positions := map[string][]int{} // of the elements that match a selector
	for _, c := range w.found {
		if c.block == nil {
			continue
		}
		first, repeated := w.withID(c.id)
		reachable := first != nil && first.Node == c.idNode && attr(c.idNode, "id") != "" && (!repeated || c.kind != Proof)
		if reachable && c.idNode == c.Node {
			continue
		}
		c.block.at.Selector = w.selectorOf(c)
		if reachable && w.closest(c.idNode, c.block.at.Selector) == c.Node {
			continue
		}
		counted, positions[c.block.at.Selector] = append(counted, c), nil
	}
	if len(counted) == 0 {
		return
	}
	for i, n := range w.elements {
		for _, selector := range w.selectorsOf(readElement(n)) {
			if list, wanted := positions[selector]; wanted {
				positions[selector] = append(list, i)
			}
		}
	}
	origins := w.origins()
	for _, c := range counted {
		at, list := &c.block.at, positions[c.block.at.Selector]
		at.N, _ = slices.BinarySearch(list, c.position)
		// The last origin before the block; for a proof that is usually its statement.
		if i, _ := slices.BinarySearchFunc(origins, c.position, func(o *foundID, p int) int { return o.position - p }); i > 0 {
			skipped, _ := slices.BinarySearch(list, origins[i-1].position+1)
			at.After, at.N = origins[i-1].id, at.N-skipped
		} else {
			at.fromTop = true
		}
	}
}

// origins returns the ids that a count may start from: the unique ones of blocks, in the
// order of the page.
func (w *walker) origins() (origins []*foundID) {
	for _, c := range w.found {
		if first, repeated := w.withID(c.id); c.block != nil && first != nil && !repeated && attr(first.Node, "id") != "" {
			origins = append(origins, first)
		}
	}
	slices.SortStableFunc(origins, func(a, b *foundID) int { return a.position - b.position })
	return origins
}

func (w *walker) closest(n *html.Node, selector string) *html.Node {
	for n != nil && (n.Type != html.ElementNode || !slices.Contains(w.selectorsOf(readElement(n)), selector)) {
		n = n.Parent
	}
	return n
}

func (w *walker) selectorOf(c *candidate) string {
	selectors := w.selectorsOf(c.element)
	return selectors[max(0, slices.Index(selectors, c.Data+"."+c.class))]
}

// selectorsOf remembers its answers, since the elements of a page are of a few sorts.
func (w *walker) selectorsOf(e element) []string {
	_, classed := lookupAttr(e.Node, "class")
	_, keyed := lookupAttr(e.Node, "data-cg-key")
	sort := elementSort{e.Data, e.class, classed, keyed}
	selectors := w.selectors[sort]
	if selectors == nil {
		selectors = sort.selectors()
		w.selectors[sort] = selectors
	}
	return selectors
}

type elementSort struct {
	tag, class     string
	classed, keyed bool
}

// selectors lists those of ours that match, the narrowest first.
func (e elementSort) selectors() (selectors []string) {
	tag := e.tag
	if !isIdentifier(tag) {
		tag = "*"
	}
	if e.keyed {
		selectors = append(selectors, "[data-cg-key]")
	}
	for class := range strings.FieldsSeq(e.class) {
		if isIdentifier(class) {
			selectors = append(selectors, tag+"."+class)
		}
	}
	if !e.classed {
		selectors = append(selectors, tag+":not([class])")
	}
	return append(selectors, tag)
}

func isIdentifier(s string) bool {
	for i := range len(s) {
		if !isNameByte(s[i]) {
			return false
		}
	}
	return isLetter(s[0])
}
