package blocks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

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

	printings map[string]int // how many statements have a text, by its hash
}

// findCopies gives each copy the key of its home. Proofs and steps go by their statements, and so come last.
func findCopies(x *Index) {
	for b := range x.All() {
		b.SameAs, b.Differs = "", false
	}
	g := grouping{
		Index: x, joined: map[*Block]*Block{}, restated: map[*Block]bool{}, stated: map[*Block]bool{},
		pairs: map[string]map[string]bool{}, printings: map[string]int{},
	}
	for _, b := range x.blocks {
		if b.IsStatement() {
			g.printings[b.BodyHash]++
		}
	}
	g.joinAsStated()
	var arguments [][]*Block
	for _, twins := range g.twins() {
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
}

// twins returns the lists of blocks that have the same text below their titles.
func (g grouping) twins() [][]*Block {
	type text struct {
		hash               string
		statement, section bool
	}
	candidates := slices.DeleteFunc(slices.Clone(g.blocks), func(b *Block) bool { return b.StatedSameAs != "" || g.inDraft(b) })
	return sharing(candidates, func(b *Block) text { return text{b.BodyHash, b.IsStatement(), b.IsSection()} })
}

// length counts the letters and signs of b's text after its title. A Chinese character says as much as three.
func (g grouping) length(b *Block) (n int) {
	if g.byPath[b.Page].Unread {
		return b.Span.End - b.Span.Start - len(b.Title) // Its text is blank, and should not lose it its copies.
	}
	for _, r := range g.byPath[b.Page].Body(b) {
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

func (g grouping) inDraft(b *Block) bool { return g.byPath[b.Page].Draft }

// join leaves out a draft's block, which would take a published one's notes, or give it its own.
func (g grouping) join(a, b *Block) {
	if g.inDraft(a) || g.inDraft(b) {
		return
	}
	a = g.root(a)
	b = g.root(b)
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
	g.joinByNeighbour(twins, -1)
	g.joinByNeighbour(twins, +1)
	if twins[0].Stock || g.differInProofs(twins) {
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

// joinByNeighbour joins short statements that stand beside one text, if nothing else tells them apart.
// A text that also stands beside others, as a setting that many pages repeat does, says nothing of them.
func (g grouping) joinByNeighbour(twins []*Block, step int) {
	neighbours := map[*Block]string{}
	counts := map[string]int{}
	for _, b := range twins {
		if next := g.neighbour(b, step); next != nil && next.BodyHash != b.BodyHash && !next.Stock {
			neighbours[b] = next.BodyHash
			counts[next.BodyHash]++
		}
	}
	g.joinAlike(twins, func(b *Block) string {
		neighbour := neighbours[b]
		if neighbour == "" || counts[neighbour] < g.printings[neighbour] {
			return ""
		}
		proof := ""
		if found := g.proofOf(b); found != nil {
			proof = found.BodyHash
		}
		return fmt.Sprint(b.Title, neighbour, proof, b.SiteLabels, b.StatedUses)
	})
}

// spokenID returns b's id if that is made of words, as lem-leaf is, and else "". Pages may well share lem-1 by chance.
func (b *Block) spokenID() string {
	if strings.ContainsAny(b.ID, "-:_") && !strings.ContainsAny(b.ID, "0123456789") && !b.HasCounterID() {
		return b.ID
	}
	return ""
}

// neighbour returns the statement just before or after b on its page, or nil.
func (g grouping) neighbour(b *Block, step int) *Block {
	const reach = 8 // This many proofs, steps and headings may lie between them.
	list := g.byPath[b.Page].Blocks
	for n := 1; n <= reach; n++ {
		if i := b.Position + n*step; 0 <= i && i < len(list) && list[i].IsStatement() {
			return list[i]
		}
	}
	return nil
}

// differInProofs reports whether some statements have proofs that say different things.
func (g grouping) differInProofs(twins []*Block) bool {
	proofs := map[string]bool{}
	for _, b := range twins {
		if proof := g.proofOf(b); proof != nil {
			proofs[proof.BodyHash] = true
		}
	}
	return len(proofs) > 1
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
func (g grouping) fullTitle(b *Block) string {
	if b.Parent < 0 {
		return b.Title
	}
	return b.Title + " in " + g.byPath[b.Page].Blocks[b.Parent].Title
}

// twiceOnOnePage reports whether one page has a text under two titles.
func (g grouping) twiceOnOnePage(twins []*Block) bool {
	for i := 1; i < len(twins); i++ {
		if twins[i].Page == twins[i-1].Page && g.fullTitle(twins[i]) != g.fullTitle(twins[i-1]) {
			return true
		}
	}
	return false
}

// partByCitations parts blocks whose links lead to different texts. "The converse of Lemma 2 holds"
// and the same of Lemma 3 have one hash, since a hash leaves numbers out. A copy that has merely lost some links stays with the rest.
func (g grouping) partByCitations(twins []*Block) [][]*Block {
	var parts [][]*Block
	positions := map[string]int{}
	counts := map[int]bool{}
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
	if !b.IsStatement() {
		return nil
	}
	for _, l := range g.ownLinks(b) {
		target := g.printedAt(l)
		if l.List == NoList && target != nil && target.IsStatement() && target.BodyHash != b.BodyHash {
			hashes = append(hashes, target.BodyHash)
		}
	}
	return hashes
}

// joinArguments joins proofs or steps with the same text that belong to one statement. Where they
// have none, the text has to be enough.
func (g grouping) joinArguments(twins []*Block) {
	length := g.length(twins[0])
	seen := map[string]int{}
	g.joinAlike(twins, func(b *Block) string {
		statement := g.Block(b.Statement)
		switch {
		case statement == nil && length >= substantial:
			return b.Kind
		case statement == nil || g.joined[statement] == nil:
			return ""
		case length >= substantial:
			// Two steps of one proof are two steps, even in the same words.
			within := b.Kind + " " + b.Statement + " " + b.Page
			seen[within]++
			return b.Kind + " " + g.root(statement).Key + " " + strconv.Itoa(seen[within])
		}
		// Short steps may repeat within a proof. The same one stands equally far from its statement.
		return b.Kind + " " + g.root(statement).Key + " " + strconv.Itoa(b.Position-statement.Position)
	})
}
