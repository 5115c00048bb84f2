package blocks

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// finish turns the candidates into blocks, now that the whole page is known.
func (w *walker) finish() {
	// Stable, so that the first of several elements with one id stays first, as for a browser.
	slices.SortStableFunc(w.ids, func(a, b foundID) int { return strings.Compare(a.id, b.id) })
	named := map[string]*candidate{}
	for _, c := range w.found {
		if e, ok := precedingAnchor(c.Node); c.id == "" && ok {
			c.id, c.idNode = e.id, e.Node
		}
		w.retarget(c, named)
		w.admit(c)
	}
	w.locate()

	p := w.page
	p.anchors = make([]anchor, 0, len(w.ids))
	for i, found := range w.ids {
		if i == 0 || w.ids[i-1].id != found.id {
			p.anchors = append(p.anchors, anchor{found.id, indexOf(found.in)})
		}
	}
	for _, c := range w.found {
		if c.block == nil {
			continue
		}
		w.seal(c)
		if first, _ := w.withID(c.id); first != nil && first.Node == c.idNode { // an anchor before the block belongs to it
			i, _ := p.findAnchor(c.id)
			p.anchors[i].block = c.index
		}
	}
	p.links = make([]link, len(w.links))
	for i, found := range w.links {
		p.links[i] = found.link
		p.links[i].block = indexOf(found.in)
	}
	p.Dynamic = w.isDynamic()
	p.Hash = w.pageHash()
	p.Warnings.Sort()
}

func indexOf(c *candidate) int {
	if c == nil {
		return -1
	}
	return c.index
}

// withID returns the first element with the id, and whether there are more.
func (w *walker) withID(id string) (first *foundID, repeated bool) {
	i, ok := slices.BinarySearchFunc(w.ids, id, func(f foundID, id string) int { return strings.Compare(f.id, id) })
	if !ok {
		return nil, false
	}
	return &w.ids[i], i+1 < len(w.ids) && w.ids[i+1].id == id
}

// retarget gives a proof the earlier statement that its title names, by a link or as in
// "Proof of Theorem 2", and gives a step its proof's.
func (w *walker) retarget(c *candidate, named map[string]*candidate) {
	switch around := c.around.orAround(); {
	case isStatement(c.kind):
		named[nameIn(c.title)] = c
	case isStep(c.kind) && around != nil && !isStatement(around.kind):
		c.statement = around.statement
	case c.kind != Proof:
	case c.remote && len(c.title) > len("Proof of"):
		c.statement = nil
	default:
		if target, _ := w.withID(c.proves); target != nil && target.in != nil && isStatement(target.in.kind) && target.in.block != nil {
			c.statement = target.in
		} else if _, rest := cutWord(c.title); rest != "" {
			if name := nameIn(rest); name != "" && named[name] != nil {
				c.statement = named[name]
			}
		}
	}
}

// nameIn returns the first kind and number in a title, as "theorem 2.1".
func nameIn(title string) string {
	for rest := title; rest != ""; {
		word, after := cutWord(strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) }))
		if number, _ := cutNumber(trimSpace(after)); number != "" && wordKinds[word] != "" {
			return wordKinds[word] + " " + number
		}
		rest = after
	}
	return ""
}

// admit makes a candidate a block if it can have a key, and else warns of it.
func (w *walker) admit(c *candidate) {
	c.index = indexOf(c.around)
	first, repeated := w.withID(c.id)
	reachable := first != nil && first.Node == c.idNode
	key := w.keyOf(c, repeated)
	switch {
	case c.kind == Section && repeated && !reachable && !c.rare:
		w.warn(diag.Warnf("this section has the id %q, which line %d has too, so it gets no chip", c.id, first.line).Fixf("give it an id of its own"), c.line)
		return
	case c.kind == Proof && c.statement == nil && (!c.remote || key == ""):
		w.warn(diag.Warnf("this proof has no statement before it in its section").
			Fixf(`name the statement in its heading, as in "Proof of Theorem 2", with a link`), c.line)
	case key == "" && c.kind == Proof: // the warning about its statement covers it
	case key == "" && c.kind != Section:
		w.page.Unnamed = append(w.page.Unnamed, diag.Warnf("this %s has no id, so readers cannot comment on it", c.kind).
			At(w.page.Path, c.line).Fixf("give it an id, or a label in its source"))
	}
	if key == "" {
		return
	}
	b := &Block{Key: key, ID: c.id, Page: w.page.Path, Line: c.line, Kind: c.kind, Title: c.title, Label: Label(key), more: c.more, parent: -1}
	if number, rest := cutNumber(b.Title); b.Title == "" || hasDigit(number) && rest == "" {
		if n, ok := strings.CutPrefix(c.id, c.kind+"-"); ok && number == "" && isStep(c.kind) { // a list shows the number, and the id repeats it
			number, _ = cutNumber(n)
		}
		b.Title = strings.TrimSpace(capitalise(c.kind) + " " + number)
	}
	if s := c.statement; s != nil && s.block != nil {
		b.Statement, b.Anchor = s.block.Key, s.block.Anchor
	} else if c.index >= 0 {
		b.Anchor = w.page.Blocks[c.index].Anchor
	}
	if reachable && (c.id != Proof || !repeated) || c.id != "" && c.kind != Proof {
		b.Anchor = c.id
	}
	if c.index >= 0 {
		if b.parent = c.index; w.page.Blocks[c.index].Kind == Section {
			b.parent = w.page.Blocks[c.index].parent
		}
	}
	c.block, c.index = b, len(w.page.Blocks)
	w.page.Blocks = append(w.page.Blocks, b)
}

// seal works out a block's hashes.
func (w *walker) seal(c *candidate) {
	b := c.block
	b.Hash = w.canon.hash(c.canon, c.holes(canonSpan))
	if c.kind == Section {
		b.OwnHash = w.canon.hash(c.canon, c.stretches(canonSpan, func(inner *candidate) bool { return inner.block != nil }))
	}
	end := c.canon.end
	if holes := c.holes(canonSpan); len(holes) > 0 && holes[0].end == end {
		end = holes[0].start
	}
	b.stock = isStock(w.canon.out[c.canon.start:end])
}

func canonSpan(c *candidate) span { return c.canon }

// holes returns the stretches that lie within a block and are not part of it: a statement's proofs.
func (c *candidate) holes(of func(*candidate) span) []span {
	if !isStatement(c.kind) {
		return nil
	}
	return c.stretches(of, func(inner *candidate) bool { return inner.kind == Proof })
}

// stretches returns the stretches of the outermost candidates within c that match.
func (c *candidate) stretches(of func(*candidate) span, match func(*candidate) bool) (spans []span) {
	for _, inner := range c.children {
		if match(inner) {
			spans = append(spans, of(inner))
		} else {
			spans = append(spans, inner.stretches(of, match)...)
		}
	}
	return spans
}

func capitalise(word string) string {
	runes := []rune(word)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}
