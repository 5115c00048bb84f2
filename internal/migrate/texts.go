package migrate

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// nearlyAll is the share of a text's words that shows where it is, whatever the markup there.
const nearlyAll = 0.9

// says reports whether the kept text of a version shows that a statement is unedited, at its home or in a faithful copy.
func (m *migration) says(b *blocks.Block, v pin.Version) bool {
	if v.Text == "" {
		return false
	}
	printings := slices.DeleteFunc(slices.Clone(m.Copies(b)), func(c *blocks.Block) bool { return c.Differs || c.Page != v.Page })
	return slices.ContainsFunc(append(printings, m.Home(b)), func(printed *blocks.Block) bool {
		return m.Says(printed, v) || m.liesIn(printed, v)
	})
}

// liesIn reports whether a block is a part of a version's text, all of which is still on the page.
// The earlier reading then took no less for the block than today's does.
func (m *migration) liesIn(b *blocks.Block, v pin.Version) bool {
	if b.IsSection() || !m.isOnItsPage(v) {
		return false
	}
	body := m.essenceOn(b.Page, m.Page(b.Page).Body(b))
	return body != "" && strings.Contains(m.essenceOn(v.Page, v.Text), body)
}

// isOnItsPage reports whether a version's page has its text, in one piece.
func (m *migration) isOnItsPage(v pin.Version) bool {
	if v.Text == "" || !m.IsRead(v.Page) {
		return false
	}
	page := m.essences.Get(v.Page, func() string { return m.essenceOn(v.Page, m.Page(v.Page).Text) })
	return strings.Contains(page, m.essenceOn(v.Page, v.Text))
}

// essenceOn returns the essence of a text of a page without that page's lists of backlinks, which a reading may keep or drop.
func (m *migration) essenceOn(path, text string) string {
	return m.backlinks.Get(path, func() *strings.Replacer { return withoutBacklinks(m.Page(path)) }).Replace(pin.Essence(text))
}

func withoutBacklinks(page *blocks.Page) *strings.Replacer {
	var lists []string
	for _, link := range page.Links {
		i, _ := slices.BinarySearchFunc(page.Volatile, link.Span.Start+1, func(s blocks.Span, at int) int { return s.End - at })
		if link.List == blocks.Backlinks && i < len(page.Volatile) && page.Volatile[i].Start <= link.Span.Start {
			lists = append(lists, page.Text[page.Volatile[i].Start:page.Volatile[i].End])
		}
	}
	slices.SortStableFunc(lists, func(a, b string) int { return len(b) - len(a) }) // One may start as another does.
	var pairs []string
	for _, list := range slices.Compact(lists) {
		pairs = append(pairs, pin.Essence(list), "")
	}
	return strings.NewReplacer(pairs...)
}

// A statement is one at its home, with the essence of its text without the title.
type statement struct {
	block   *blocks.Block
	essence string
}

func (m *migration) listStatements() []statement {
	list := slices.DeleteFunc(slices.Collect(m.All()), func(b *blocks.Block) bool {
		return !b.IsStatement() || b.SameAs != "" || b.Stock || !m.IsRead(b.Page) || m.Page(b.Page).Draft
	})
	return parallel.Map(list, func(b *blocks.Block) statement { return statement{b, pin.Essence(m.Page(b.Page).Body(b))} })
}

// wordCounts say how often a text has each word.
type wordCounts struct {
	of    map[string]int
	total int
}

func countWords(text string) wordCounts {
	list := words.Split(text)
	counts := wordCounts{of: map[string]int{}, total: len(list)}
	for _, word := range list {
		counts.of[word]++
	}
	return counts
}

// countIn returns how many of the words another text has too.
func (w wordCounts) countIn(other wordCounts) (count int) {
	if len(other.of) < len(w.of) {
		w, other = other, w
	}
	for word, n := range w.of {
		count += min(n, other.of[word])
	}
	return count
}

func (w wordCounts) shareIn(other wordCounts) float64 {
	return float64(w.countIn(other)) / float64(max(w.total, 1))
}

// blockWords are those of a block's text, with its formulas and without.
type blockWords struct{ all, prose wordCounts }

func (m *migration) wordsOf(b *blocks.Block) blockWords {
	return m.blockWords.Get(b, func() blockWords {
		text := m.TextOf(b)
		return blockWords{countWords(text), countWords(pin.Prose(text))}
	})
}

// likeness is 1 if a block has all of some earlier words and no other prose, and 0 if it has none of them.
// It may have other formulas, since the earlier reading may have lost those.
func (m *migration) likeness(was wordCounts, b *blocks.Block) float64 {
	is := m.wordsOf(b)
	return float64(was.countIn(is.all)+is.prose.countIn(was)) / float64(max(was.total+is.prose.total, 1))
}
