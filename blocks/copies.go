package blocks

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// Home returns the block of which b is a copy, or else b.
func (x *Index) Home(b *Block) *Block {
	if b.SameAs == "" {
		return b
	}
	return cmp.Or(x.Block(b.SameAs), b)
}

// Copies returns the copies of b's home, in the order of the site.
func (x *Index) Copies(b *Block) []*Block { return x.copies[x.Home(b)] }

// The lengths of a text, in letters and signs, from which it is taken for one statement wherever it stands.
const (
	substantial      = 50
	substantialNamed = 35  // This is enough where the titles agree in a number or a name.
	substantialTwice = 150 // This is needed where one page has the text under two titles.
)

// A grouping joins the blocks that print one statement.
type grouping struct {
	*Index
	joined   map[*Block]*Block          // towards the block that stands for each group
	restated map[*Block]bool            // those that say of themselves that they are copies
	stated   map[*Block]bool            // those that a data-cg-same-as names
	pairs    map[string]map[string]bool // the pairs of words in a text, by its hash
	links    map[*Page][][]Hyperlink    // those in each statement of a page
}

// findCopies gives each copy the key of its home. Proofs and steps go by their statements, and so come last.
func (x *Index) findCopies() {
	x.copies = map[*Block][]*Block{}
	for _, p := range x.pages {
		for _, b := range p.Blocks {
			if p.Scanned {
				b.SameAs, b.Differs = "", false
			}
		}
	}
	g := grouping{
		Index: x, joined: map[*Block]*Block{}, restated: map[*Block]bool{}, stated: map[*Block]bool{},
		pairs: map[string]map[string]bool{}, links: map[*Page][][]Hyperlink{},
	}
	g.joinAsStated()
	var arguments [][]*Block
	for _, twins := range x.twins() {
		if first := twins[0]; first.IsStatement() || first.IsSection() {
			g.joinByText(twins)
		} else {
			arguments = append(arguments, twins)
		}
	}
	g.joinByLabel()
	g.joinByLink()
	for _, twins := range arguments {
		g.joinArguments(twins)
	}
	g.chooseHomes()
	for _, b := range x.blocks {
		if home := x.Home(b); home != b {
			x.copies[home] = append(x.copies[home], b)
		}
	}
}

// mayBeCopy reports whether b takes part in the search for copies.
func (x *Index) mayBeCopy(b *Block) bool { return b.StatedSameAs == "" && x.byPath[b.Page].Scanned }

// twins returns the lists of blocks that have the same text below their titles.
func (x *Index) twins() [][]*Block {
	type text struct {
		hash               string
		statement, section bool
	}
	candidates := slices.DeleteFunc(slices.Clone(x.blocks), func(b *Block) bool { return !x.mayBeCopy(b) })
	return sharing(candidates, func(b *Block) text { return text{b.BodyHash, b.IsStatement(), b.IsSection()} })
}

// length counts the letters and signs of b's text after its title. A Chinese character says as much as three.
func (x *Index) length(b *Block) (n int) {
	if x.byPath[b.Page].Unread {
		return b.Span.End - b.Span.Start - len(b.Title) // Its text is blank, and should not lose it its copies.
	}
	for _, r := range x.byPath[b.Page].Body(b) {
		switch {
		case unicode.Is(unicode.Han, r):
			n += 3
		case !unicode.IsSpace(r) && !strings.ContainsRune(`*#$\(){}.`, r):
			n++
		}
	}
	return n
}

func (g grouping) root(b *Block) *Block {
	for g.joined[b] != nil && g.joined[b] != b {
		g.joined[b] = g.joined[g.joined[b]]
		b = g.joined[b]
	}
	return b
}

func (g grouping) join(a, b *Block) {
	a, b = g.root(a), g.root(b)
	g.joined[a], g.joined[b] = a, a
}

// joinAlike joins the blocks that have the same key, unless that is "".
func (g grouping) joinAlike(list []*Block, key func(*Block) string) {
	first := map[string]*Block{}
	for _, b := range list {
		switch k := key(b); {
		case k == "":
		case first[k] == nil:
			first[k] = b
		default:
			g.join(first[k], b)
		}
	}
}

func (g grouping) joinAsStated() {
	for _, b := range g.blocks {
		if b.StatedSameAs == "" {
			continue
		}
		if home := g.statedBlock(b, b.StatedSameAs); home != nil && home != b {
			g.join(home, b)
			g.restated[b], g.stated[home] = true, true
		}
	}
}

// joinByText joins statements or sections with the same text, if that is enough to tell them by.
// A short one such as "The map is injective." needs more: the same name, or the same neighbour.
func (g grouping) joinByText(twins []*Block) {
	length := g.length(twins[0])
	if length == 0 {
		return
	}
	for _, same := range g.partByCitations(twins) {
		titled := twins[0].IsSection() || differInTitles(same) || length < substantialTwice && g.twiceOnOnePage(same)
		switch {
		case length >= substantial && !titled:
			g.joinAlike(same, func(*Block) string { return "all" })
		case length >= substantial:
			g.joinAlike(same, func(b *Block) string { return "title " + g.fullTitle(b) })
		case twins[0].IsStatement():
			g.joinShort(same, length)
		}
	}
}

func (g grouping) joinShort(twins []*Block, length int) {
	for _, step := range [...]int{-1, 1} {
		g.joinAlike(twins, func(b *Block) string {
			if next := g.neighbour(b, step); next != nil && next.BodyHash != b.BodyHash && !next.Stock {
				return b.Title + next.BodyHash
			}
			return ""
		})
	}
	if twins[0].Stock {
		return
	}
	g.joinAlike(twins, func(b *Block) string { return b.spokenID() })
	if length >= substantialNamed {
		g.joinAlike(twins, func(b *Block) string {
			if b.hasBareTitle() {
				return ""
			}
			return b.Title
		})
	}
}

// spokenID returns b's id if that is made of words, as lem-leaf is, and else "". Pages may well share lem-1 by chance.
func (b *Block) spokenID() string {
	if strings.ContainsAny(b.ID, "-:_") && !strings.ContainsAny(b.ID, "0123456789") && !b.HasCounterID() {
		return b.ID
	}
	return ""
}

// neighbour returns the statement just before or after b on its page, or nil.
func (x *Index) neighbour(b *Block, step int) *Block {
	const reach = 8 // This many proofs, steps and headings may lie between them.
	list := x.byPath[b.Page].Blocks
	for n := 1; n <= reach; n++ {
		if i := b.Position + n*step; 0 <= i && i < len(list) && list[i].IsStatement() {
			return list[i]
		}
	}
	return nil
}

// differInTitles reports whether the titles of some blocks state different things.
func differInTitles(twins []*Block) bool {
	first := ""
	for _, b := range twins {
		stated := b.statedInTitle()
		first = cmp.Or(first, stated)
		if stated != "" && stated != first {
			return true
		}
	}
	return false
}

// fullTitle returns b's title, with that of the statement or proof that it is part of.
func (x *Index) fullTitle(b *Block) string {
	if b.Parent < 0 {
		return b.Title
	}
	return b.Title + " in " + x.byPath[b.Page].Blocks[b.Parent].Title
}

// twiceOnOnePage reports whether one page has a text under two titles.
func (x *Index) twiceOnOnePage(twins []*Block) bool {
	for i := 1; i < len(twins); i++ {
		if twins[i].Page == twins[i-1].Page && x.fullTitle(twins[i]) != x.fullTitle(twins[i-1]) {
			return true
		}
	}
	return false
}

// partByCitations parts blocks whose links lead to different texts. "The converse of Lemma 2 holds"
// and the same of Lemma 3 have one hash, since a hash leaves numbers out. A copy that has merely lost some links stays with the rest.
func (g grouping) partByCitations(twins []*Block) [][]*Block {
	var parts [][]*Block
	positions, counts := map[string]int{}, map[int]bool{}
	conflict := false
	for _, b := range twins {
		cited := g.linkedTexts(b)
		key := strings.Join(cited, " ")
		if positions[key] == 0 {
			conflict = conflict || counts[len(cited)]
			counts[len(cited)] = true
			parts = append(parts, nil)
			positions[key] = len(parts)
		}
		parts[positions[key]-1] = append(parts[positions[key]-1], b)
	}
	if conflict {
		return parts
	}
	return [][]*Block{twins}
}

// linkedTexts returns the hashes of the other statements that the links in a statement's own prose lead to, in order.
func (g grouping) linkedTexts(b *Block) (hashes []string) {
	p := g.byPath[b.Page]
	if g.links[p] == nil {
		g.links[p] = make([][]Hyperlink, len(p.Blocks))
		for _, l := range p.Links {
			if l.Block >= 0 && l.List == NoList && p.Blocks[l.Block].IsStatement() {
				g.links[p][l.Block] = append(g.links[p][l.Block], l)
			}
		}
	}
	for _, l := range g.links[p][b.Position] {
		if _, target := g.Target(l.Path, l.ID); target != nil && target.IsStatement() && target.BodyHash != b.BodyHash {
			hashes = append(hashes, target.BodyHash)
		}
	}
	return hashes
}

// joinByLabel joins the main statements of pages that lie in one folder and have one label, even if one has drifted.
func (g grouping) joinByLabel() {
	type place struct{ folder, label string }
	groups := map[place][]*Block{}
	var places []place
	for _, p := range g.pages {
		b := g.main[p]
		if b == nil || !g.mayBeCopy(b) {
			continue
		}
		for _, label := range slices.Concat(b.SiteLabels, []string{g.titles[p.Path].label, b.spokenID(), b.lead()}) {
			at := place{path.Dir(p.Path), label}
			if label == "" || slices.Contains(groups[at], b) {
				continue
			}
			if groups[at] == nil {
				places = append(places, at)
			}
			groups[at] = append(groups[at], b)
		}
	}
	for _, at := range places {
		g.joinLabelled(groups[at], at.label)
	}
}

// How alike the texts must be for a label or a link to make one block a copy of another. See likeness.
const (
	alike         = 0.5
	alikeInFolder = 0.15 // This is enough in a folder that is named after the label.
)

func (g grouping) joinLabelled(list []*Block, label string) {
	const most = 8 // More pages than this share the name of a course, and not that of a statement.
	if len(list) < 2 || len(list) > most {
		return
	}
	// Each of a course's sheets has its "Lemma 1". One number is one statement only where just one page proves it.
	if label == list[0].lead() && len(slices.DeleteFunc(slices.Clone(list), func(b *Block) bool { return !g.hasProof(b) })) != 1 {
		return
	}
	for i, a := range list {
		for _, b := range list[:i] {
			needed := alike
			if strings.EqualFold(label, path.Base(path.Dir(a.Page))) && a.lead() == b.lead() {
				needed = alikeInFolder
			}
			if g.root(a) != g.root(b) && g.likeness(a, b) >= needed {
				g.join(a, b)
			}
		}
	}
}

// hasProof reports whether b's page proves it.
func (x *Index) hasProof(b *Block) bool {
	const reach = 8
	after := x.byPath[b.Page].Blocks[b.Position+1:]
	return slices.ContainsFunc(after[:min(len(after), reach)], func(proof *Block) bool { return proof.Statement == b.Key })
}

// joinByLink joins a statement to the one that its title, or the heading above it, is a link to.
func (g grouping) joinByLink() {
	for _, p := range g.pages {
		for _, l := range p.Links {
			for _, b := range p.headedBy(l) {
				if home := g.restatedBy(b, l); home != nil && g.mayBeCopy(b) {
					g.join(home, b)
					g.restated[b] = true
				}
			}
		}
	}
}

// headedBy returns the statement whose kind or number a link is, or the first few in the section whose heading starts with it.
func (p *Page) headedBy(l Hyperlink) (list []*Block) {
	const few, marks = 4, len("###### **")
	if l.Block < 0 || l.List != NoList || l.Span.IsEmpty() || l.Span.Start < p.Blocks[l.Block].Span.Start {
		return nil
	}
	b := p.Blocks[l.Block]
	offset := l.Span.Start - b.Span.Start
	if offset > len(b.Title)+marks {
		return nil
	}
	before := strings.Trim(p.Text[b.Span.Start:l.Span.Start], "#* \n")
	switch {
	case b.IsStatement() && b.statedInTitle() == "" && (before == "" || KindNamed(before) != "") && strings.Contains(cmp.Or(b.lead(), b.kindWord()), p.wordsOf(l)):
		return []*Block{b}
	case b.IsSection() && before == "":
		for _, inner := range p.Blocks[b.Position+1 : min(b.Position+1+few, len(p.Blocks))] {
			if inner.Around == b.Position && inner.IsStatement() {
				list = append(list, inner)
			}
		}
	}
	return list
}

// restatedBy returns the statement at the end of a link that b repeats, or nil.
func (g grouping) restatedBy(b *Block, l Hyperlink) (best *Block) {
	const few = 8
	p, target := g.Target(l.Path, l.ID)
	var candidates []*Block
	switch {
	case l.ID != "" && target != nil:
		candidates = []*Block{target}
	case l.ID == "" && p != nil && p.Path != b.Page:
		candidates = p.statements()
	}
	highest := alike
	for _, c := range candidates[:min(len(candidates), few)] {
		sameTitle := b.hasBareTitle() || b.Kind == c.Kind && b.lead() == c.lead()
		if c == b || !c.IsStatement() || !sameTitle || b.Kind != c.Kind && b.BodyHash != c.BodyHash {
			continue
		}
		if likeness := g.likeness(b, c); likeness >= highest {
			best, highest = c, likeness
		}
	}
	return best
}

// joinArguments joins proofs or steps with the same text that belong to one statement. Where they
// have none, the text has to be enough.
func (g grouping) joinArguments(twins []*Block) {
	length := g.length(twins[0])
	g.joinAlike(twins, func(b *Block) string {
		statement := g.Block(b.Statement)
		switch {
		case statement == nil && length >= substantial:
			return b.Kind
		case statement == nil || g.joined[statement] == nil:
			return ""
		case length >= substantial:
			return b.Kind + " " + g.root(statement).Key
		}
		// Short steps may repeat within a proof. The same one stands equally far from its statement.
		return b.Kind + " " + g.root(statement).Key + " " + strconv.Itoa(b.Position-statement.Position)
	})
}

// likeness returns the share of the shorter text's pairs of words that the other has too, from 0 to 1.
func (g grouping) likeness(a, b *Block) float64 {
	const few = 8 // A text with fewer pairs is counted as if it had this many, or any would be like it.
	if a.BodyHash == b.BodyHash {
		return 1
	}
	first, second := g.pairsOf(a), g.pairsOf(b)
	shared := 0
	for pair := range first {
		if second[pair] {
			shared++
		}
	}
	return float64(shared) / float64(max(min(len(first), len(second)), few))
}

func (g grouping) pairsOf(b *Block) map[string]bool {
	if g.pairs[b.BodyHash] == nil {
		pairs, list := map[string]bool{}, words.Split(g.byPath[b.Page].Body(b))
		for i := 1; i < len(list); i++ {
			pairs[list[i-1]+" "+list[i]] = true
		}
		g.pairs[b.BodyHash] = pairs
	}
	return g.pairs[b.BodyHash]
}
