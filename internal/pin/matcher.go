package pin

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A matcher is a site as package match sees it: its blocks without their copies.
type matcher struct {
	*match.Site
	index   *blocks.Index
	blocks  []*blocks.Block // by position
	series  func() map[string]int
	counted memo.Map[*blocks.Block, bool]
}

func (s *Site) newMatcher() *matcher {
	m := &matcher{index: s.Index, blocks: make([]*blocks.Block, 0, s.Len())}
	plain := make([]match.Block, 0, s.Len())
	for b := range s.All() {
		if b.SameAs != "" || s.Block(b.Key) != b {
			continue
		}
		seen := match.Block{
			Key: b.Key, Page: b.Page, Title: b.Title, Role: roleOf(b), Hash: b.Hash, Landmark: cmp.Or(b.OwnHash, b.Hash),
			Label: b.LentLabel(), Stock: b.Stock, Copied: len(s.Copies(b)) > 0,
		}
		if statement := s.statementOf(b); statement != nil {
			seen.Statement = statement.Key
		}
		m.blocks = append(m.blocks, b)
		plain = append(plain, seen)
	}
	m.series = sync.OnceValue(m.countSeries)
	m.Site = match.NewSite(len(plain), match.Source{
		Block:   func(i int) match.Block { return plain[i] },
		Text:    func(i int) string { return s.textOf(m.blocks[i]) },
		Cites:   func(i int) []string { return s.citedDigests(m.blocks[i]) },
		Counted: func(i int) bool { return m.isCounted(m.blocks[i]) },
	})
	return m
}

func (s *Site) citedDigests(b *blocks.Block) (digests []string) {
	for _, cited := range s.Cited(b) {
		digests = append(digests, s.Digest(s.Of(cited)))
	}
	slices.Sort(digests)
	return digests
}

func (m *matcher) block(position int) *blocks.Block {
	if position == match.None {
		return nil
	}
	return m.blocks[position]
}

// firstWith returns the first block that has a hash, or nil.
func (m *matcher) firstWith(hash string) *blocks.Block {
	if found := m.WithHash(hash); len(found) > 0 {
		return m.blocks[found[0]]
	}
	return nil
}

// isShared reports whether another block of b's workspace has the same text, and is no copy of it.
func (m *matcher) isShared(b *blocks.Block) bool {
	position := m.Position(b.Key)
	return position != match.None && m.Shared(position)
}

// among returns which of some blocks is what became of an earlier one that was cited or defined a term, or nil.
func (m *matcher) among(keys []string, was Version) *blocks.Block {
	var list []int
	for _, key := range keys {
		if i := m.Position(key); i != match.None && !slices.Contains(list, i) {
			list = append(list, i)
		}
	}
	return m.block(m.Among(list, match.Trace{Key: m.index.Alias(was.Key), Title: was.Title, Text: was.Text}))
}

// isCounted reports whether a block's key may pass to another block when one is put in before it.
func (m *matcher) isCounted(b *blocks.Block) bool {
	return m.counted.Get(b, func() bool { return m.hasCountedKey(b) })
}

func (m *matcher) hasCountedKey(b *blocks.Block) bool {
	switch statement := m.index.Block(b.Statement); {
	case statement != nil && b.Key == b.Statement+".proof":
		return m.isCounted(statement)
	case statement != nil && strings.HasPrefix(b.Key, b.Statement+".proof"):
		return true
	case b.ID == path.Base(m.index.Page(b.Page).Scope): // The page is named after it, as for Gerby's tags.
		return false
	case !b.IsKeyedByID():
		return b.IsKeyedByKind()
	}
	return b.HasCounterID() || m.isNumbered(b.ID)
}

// numberedID matches an id that ends in a number, as lem-3, Thmtheorem2 and S1.E4a do. A LaTeX
// label such as lem:3.2 is left out: nobody renumbers those.
var numberedID = regexp.MustCompile(`^[^:]*\d[a-z]?$`)

// isNumbered reports whether the number at the end of an id counts something. Authors renumber
// their own ids too, but lem-sl2 is a label unless there is a lem-sl3.
func (m *matcher) isNumbered(id string) bool {
	if !numberedID.MatchString(id) {
		return false
	}
	words := seriesOf(id)
	return !strings.Contains(words, " ") || m.series()[words] > 1
}

// seriesOf returns the words of an id that stand before its last number.
func seriesOf(id string) string {
	stem := id[:max(strings.LastIndexAny(id, "0123456789"), 0)]
	return strings.Join(strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// countSeries counts the ids of each series.
func (m *matcher) countSeries() map[string]int {
	counts := map[string]int{}
	for _, b := range m.blocks {
		counts[seriesOf(b.ID)]++
	}
	return counts
}
