package status

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/words"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A query is what was typed into a search field. Letter case and accents do not count, and a
// number is never found at the end of a longer one: 5.1 is not in "Theorem 25.1".
type query []queryWord

type queryWord struct{ begun, whole *regexp.Regexp }

// How well a text fits a query, from the worst.
const (
	fitsNot = iota
	fitsInPart
	fitsWhole
)

func newQuery(typed string) (q query) {
	for _, word := range strings.Fields(words.Fold(strings.ToValidUTF8(typed, " "))) {
		pattern := regexp.QuoteMeta(word)
		if '0' <= word[0] && word[0] <= '9' {
			pattern = `(?:^|[^0-9.]|[^0-9]\.)` + pattern
		}
		q = append(q, queryWord{regexp.MustCompile(pattern), regexp.MustCompile(pattern + `(?:$|[^\pL\pN.]|\.(?:$|\PN))`)})
	}
	return q
}

// fit says how well the texts together have all of the query's words.
func (q query) fit(texts ...string) int {
	text := words.Fold(strings.Join(texts, "\n"))
	fit := fitsWhole
	for _, word := range q {
		if !word.begun.MatchString(text) {
			return fitsNot
		}
		if !word.whole.MatchString(text) {
			fit = fitsInPart
		}
	}
	return fit
}

// Search returns the blocks that best fit some typed words. One that they name comes first. Then
// names count most, then keys, then the pages' titles. Among equals, those on the page near come
// first, since few things move far. If no block has the words, it returns those that they may misspell.
func (s *Snapshot) Search(pages *site.Pages, typed, near string, most int) (found []Place) {
	if pages == nil {
		return nil
	}
	type hit struct {
		*blocks.Block
		rank []int
	}
	var hits []hit
	q := newQuery(typed)
	for b := range pages.All() {
		fit := q.fit(b.Name, b.Key, pages.PageTitle(b.Page))
		if fit == fitsNot || b.SameAs != "" {
			continue
		}
		nearness := 0
		if b.Page == near {
			nearness = 1
		}
		hits = append(hits, hit{b, []int{q.fit(b.Title), q.fit(b.Name), q.fit(b.Name, b.Key), fit, nearness}})
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return slices.Compare(b.rank, a.rank) })
	var best []*blocks.Block
	if named, err := pages.Lookup(typed); err == nil {
		best = append(best, named)
	}
	for _, h := range hits {
		if len(best) < most && !slices.Contains(best, h.Block) {
			best = append(best, h.Block)
		}
	}
	if best == nil {
		best = pages.Nearest(typed, most)
	}
	for _, b := range best {
		found = append(found, s.PlaceIn(pages, b.Key))
	}
	return found
}

// A Filter picks threads. A field that is zero picks all.
type Filter struct {
	Block      string // a key
	Unplaced   bool   // those without a block
	Page       string
	Week       string // in which they were opened: its Monday, as in Week.Start
	AnsweredBy bot.Answerer
	Reader     string // the login of anyone who wrote in them
	Words      string // all of which are in them, or in their blocks' titles
}

// Select returns the threads that a filter picks, the one with the latest comment first. A thread
// whose number was asked for comes before those, as do threads that have the words whole.
func (s *Snapshot) Select(f Filter) (list []*bot.ThreadState) {
	q := newQuery(f.Words)
	fit := map[int]int{}
	for i := range s.threads {
		t := &s.threads[i]
		if !s.picks(f, t) {
			continue
		}
		switch {
		case len(q) == 0:
			fit[t.Number] = fitsWhole
		case strings.Trim(f.Words, " #") == strconv.Itoa(t.Number):
			fit[t.Number] = fitsWhole + 1
		default:
			fit[t.Number] = q.fit(s.searchable(t.Thread)...)
		}
		if fit[t.Number] != fitsNot {
			list = append(list, t)
		}
	}
	slices.SortFunc(list, func(a, b *bot.ThreadState) int {
		return cmp.Or(fit[b.Number]-fit[a.Number], b.Last().Created.Compare(a.Last().Created), b.Number-a.Number)
	})
	return list
}

// picks applies all of a filter but its words.
func (s *Snapshot) picks(f Filter, t *bot.ThreadState) bool {
	key := s.KeyOf(t.Thread)
	byReader := func(c threads.Comment) bool { return strings.EqualFold(c.Author.Login, f.Reader) }
	switch {
	case f.Block != "" && key != f.Block,
		f.Unplaced && key != "",
		f.Page != "" && s.Place(key).Page != f.Page,
		f.Week != "" && weekOf(t.Opened()) != f.Week,
		f.AnsweredBy != "" && t.AnsweredBy != f.AnsweredBy,
		f.Reader != "" && !slices.ContainsFunc(t.Comments, byReader):
		return false
	}
	return true
}

func (s *Snapshot) searchable(t *threads.Thread) []string {
	texts := []string{t.Title, s.Place(s.KeyOf(t)).Name}
	for i := range t.Comments {
		texts = append(texts, t.Comments[i].Author.Login, t.Comments[i].Text())
	}
	return texts
}
