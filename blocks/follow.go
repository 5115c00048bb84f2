package blocks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/match"
)

// A Memory is a block as it was, with all that Follow needs to find it again. It is stored as JSON.
type Memory = match.Memory

// Known returns the memory of a block of which only the key and the hash are known. Without a
// hash it stands for whichever block has the key.
func Known(key, hash string) *Memory { return &Memory{Trace: match.Trace{Key: key, Hash: hash}} }

// Recall returns the memory of a block, or nil if its text is not at hand.
func (x *Index) Recall(b *Block) *Memory {
	if !x.has(b) || !x.HasText(b) {
		return nil
	}
	return x.matcher().Recall(x.matcher().Position(b.Key))
}

// Follow is the one rule by which notes, threads and impact find which of today's blocks is an
// earlier one. It returns nil if no block is convincingly that one.
func (x *Index) Follow(m *Memory) *Block {
	for _, key := range [...]string{x.alias(m.Key), m.Key} {
		if b := x.keyed(key); b != nil && !x.has(b) && x.byPath[b.Page].mayHide(m.Hash) { // all that is known of a dynamic page's block is its key
			return b
		}
	}
	return x.matcher().block(x.matcher().Follow(m, x.todaysKey))
}

// Successor is Follow for a block of an earlier version that is at hand.
func (x *Index) Successor(then *Index, old *Block) *Block {
	if !then.has(old) {
		return nil
	}
	earlier := then.matcher().Site
	return x.matcher().block(x.matcher().Successor(earlier, earlier.Position(old.Key), x.todaysKey))
}

// among returns which of some blocks is what became of an earlier one that was cited or defined a term, or nil.
func (x *Index) among(keys []string, was Use) *Block {
	var list []int
	for _, key := range keys {
		if i := x.matcher().Position(key); i != match.None && !slices.Contains(list, i) {
			list = append(list, i)
		}
	}
	return x.matcher().block(x.matcher().Among(list, match.Trace{Key: x.alias(was.Key), Title: was.Title, Text: was.text}))
}

// Outdated reports whether a memory of b, whose text is as it was, should be made again, since
// the blocks that could be mistaken for b are others. It reads no page.
func (x *Index) Outdated(m *Memory, b *Block) bool {
	return x.has(b) && x.matcher().Outdated(m, x.matcher().Position(b.Key))
}

// Unmistakable reports whether no memory of b, whose text is as it was, could have become Outdated.
func (x *Index) Unmistakable(b *Block) bool {
	return x.has(b) && x.matcher().Unmistakable(x.matcher().Position(b.Key))
}

// Shared reports whether another block of b's workspace has the same text.
func (x *Index) Shared(b *Block) bool {
	return x.has(b) && x.matcher().Shared(x.matcher().Position(b.Key))
}

// Holds reports whether some block has a hash.
func (x *Index) Holds(hash string) bool { return x.matcher().Holds(hash) }

// has is false for the block of a dynamic page, and for the second of two with one key.
func (x *Index) has(b *Block) bool { return x.Block(b.Key) == b }

// todaysKey follows the author's aliases, and turns a key from before cg into today's.
func (x *Index) todaysKey(key string) string {
	if key = x.alias(key); x.Block(key) != nil {
		return key
	}
	if b := x.withID(key); b != nil && !x.isCounted(b) {
		return b.Key
	}
	return key
}

// A matcher is the index as package match sees it.
type matcher struct {
	*match.Site
	blocks []*Block // by position
	series func() map[string]int
}

func (m *matcher) block(position int) *Block {
	if position == match.None {
		return nil
	}
	return m.blocks[position]
}

func (x *Index) newMatcher() *matcher {
	site := match.NewSite(x.positions, match.Source{
		Block:   func(i int) match.Block { return x.blocks[i].toMatch() },
		Text:    func(i int) string { return x.TextOf(x.blocks[i]) },
		Cites:   func(i int) []string { return x.citedDigests(x.blocks[i]) },
		Counted: func(i int) bool { return x.isCounted(x.blocks[i]) },
	})
	return &matcher{site, x.blocks, sync.OnceValue(x.countSeries)}
}

func (b *Block) toMatch() match.Block {
	return match.Block{
		Key: b.Key, Page: b.Page, Title: b.Title, Role: b.role(),
		Hash: b.Hash, Landmark: cmp.Or(b.OwnHash, b.Hash), Sketch: &b.Sketch, Statement: b.Statement, Stock: b.Stock,
	}
}

func (b *Block) role() match.Role {
	switch {
	case b.IsStatement():
		return match.Statement
	case b.Kind == Section:
		return match.Section
	case b.Kind == Proof:
		return match.Proof
	}
	return match.Step
}

func (x *Index) citedDigests(b *Block) (digests []string) {
	for _, cited := range x.RestsOn(b) {
		digests = append(digests, x.Digest(cited))
	}
	slices.Sort(digests)
	return digests
}

// isCounted reports whether a block's key may pass to another block when one is put in before it.
func (x *Index) isCounted(b *Block) bool {
	switch statement, name := x.Block(b.Statement), path.Base(b.Key); {
	case statement != nil && b.Key == b.Statement+".proof":
		return x.isCounted(statement)
	case statement != nil && strings.HasPrefix(b.Key, b.Statement+".proof"):
		return true
	case b.ID == path.Base(x.byPath[b.Page].Scope): // the page is named after it, as for Gerby's tags
		return false
	case b.ID == "" || !strings.HasSuffix(b.Key, spell(b.ID)): // by its kind and number, unless by data-cg-key
		return strings.HasPrefix(name, spell(b.Kind)+"-")
	}
	return b.hasCounterID() || x.isNumbered(b.ID)
}

// numberedID matches an id that ends in a number, as lem-3, Thmtheorem2 and S1.E4a do. A LaTeX
// label such as lem:3.2 is left out: nobody renumbers those.
var numberedID = regexp.MustCompile(`^[^:]*\d[a-z]?$`)

// isNumbered reports whether the number at the end of an id counts something. Authors renumber
// their own ids too, but lem-sl2 is a label unless there is a lem-sl3.
func (x *Index) isNumbered(id string) bool {
	if !numberedID.MatchString(id) {
		return false
	}
	words := seriesOf(id)
	return !strings.Contains(words, " ") || x.matcher().series()[words] > 1
}

// seriesOf returns the words of an id that stand before its last number.
func seriesOf(id string) string {
	stem := id[:max(strings.LastIndexAny(id, "0123456789"), 0)]
	return strings.Join(strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// countSeries counts the ids of each series.
func (x *Index) countSeries() map[string]int {
	counts := map[string]int{}
	for b := range x.All() {
		counts[seriesOf(b.ID)]++
	}
	return counts
}
