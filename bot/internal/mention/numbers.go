package mention

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// A label is a word and a number, as in "Theorem 9.3". The word is in lower case, and may be missing.
type label struct{ word, number string }

// A numbered is a block or page that has a number, with the word before it.
type numbered struct {
	Mention
	word string
}

const (
	number = `(?:(?:[IVX]+\.|[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z]?|[IVX]+|[A-Z])\b`
	and    = `\s*(?:,|&|、|和|与|\b(?:and|or|und|et|y|e)\b|и)\s*`
)

var (
	aNumber        = regexp.MustCompile(number)
	labels         = regexp.MustCompile(`(\pL+|§)\.?[\s\p{Zs}~_#(-]*(` + number + `(?:` + and + number + `)*)`)
	ordinal        = regexp.MustCompile(`第\s*(\d+(?:\.\d+)*)\s*(\p{Han})`) // 第3章 has its word after the number
	titleLabel     = regexp.MustCompile(`^(?:(\pL+|§)\.?[\s\p{Zs}]*)??\(?(\d+(?:[.-]\d+)*[a-z]?\b|(?:[IVX]+|[A-Z])(?:\.?\d+)+\b)|^(\pL+)[\s\p{Zs}]+(` + number + `)`)
	startsCompound = regexp.MustCompile(`^` + words.CompoundLabel.String())
	zeros          = regexp.MustCompile(`\b0+(\d)`)
)

func newLabel(word, number string) label {
	return label{strings.ToLower(word), zeros.ReplaceAllString(strings.ReplaceAll(number, "-", "."), "$1")}
}

// cutLabel splits a title after its number.
func cutLabel(title string) (l label, rest string) {
	m := titleLabel.FindStringSubmatch(ordinal.ReplaceAllString(title, "$2 $1"))
	if m == nil || startsCompound.MatchString(title) {
		return label{}, title
	}
	return newLabel(m[1]+m[3], m[2]+m[4]), strings.TrimPrefix(title, m[0])
}

// labelsIn also reads "Lemmas 2.1 and 2.2".
func labelsIn(text string) (list []label) {
	text = words.CompoundLabel.ReplaceAllString(text, " ")
	for _, m := range labels.FindAllStringSubmatch(ordinal.ReplaceAllString(text, " $2 $1 "), -1) {
		for _, number := range aNumber.FindAllString(m[2], -1) {
			if l := newLabel(lastWord(m[1]), number); !slices.Contains(list, l) {
				list = append(list, l)
			}
		}
	}
	return list
}

// lastWord finds the kind's name at the end of a run of Chinese or Japanese, which has no spaces.
func lastWord(run string) string {
	for at, r := range run {
		if unicode.In(r, unicode.Han, unicode.Katakana) && blocks.KindNamed(run[at:]) != "" {
			return run[at:]
		}
	}
	return run
}

// addPageNumbers knows "Sheet 4" by a page's title or by the name of its file.
func (f *Finder) addPageNumbers(p *blocks.Page) {
	file := path.Base(strings.TrimSuffix(strings.TrimSuffix(p.Path, path.Ext(p.Path)), "/index"))
	for _, l := range labelsIn(p.Title + " | " + file) {
		f.byNumber[l.number] = append(f.byNumber[l.number], numbered{Mention{Page: p}, l.word})
	}
}

// divisions are what people call a section whose title has just a number.
var divisions = strings.Fields("section subsection chapter lecture part appendix § abschnitt kapitel chapitre capítulo sección раздел глава 章 节 節")

func (n numbered) isCalled(word string) bool {
	switch {
	case sameWord(word, n.word):
		return true
	case n.Block == nil:
		return false
	case n.Block.Kind == blocks.Section:
		isDivision := func(word string) bool {
			return slices.ContainsFunc(divisions, func(division string) bool { return sameWord(word, division) })
		}
		return isDivision(word) && (n.word == "" || isDivision(n.word))
	}
	return blocks.KindNamed(word) == n.Block.Kind || sameWord(word, n.Block.Kind)
}

// sameWord allows for abbreviations, plurals and cases: sec, Lemmas, теореме.
func sameWord(typed, printed string) bool {
	const shortestAbbreviation, shortestStem = 2, 5
	a := []rune(typed)
	b := []rune(printed)
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	whole := common == min(len(a), len(b)) && common >= shortestAbbreviation
	return typed == printed || whole || common >= shortestStem || typed == "q" && common == 1
}

// called returns all that a label could mean. People misremember whether 9.3 is a theorem or
// a proposition, so if nothing is called so, a statement with so telling a number will do.
func (f *Finder) called(l label) (list []Mention) {
	var statements []Mention
	for _, n := range f.byNumber[l.number] {
		n.Words = l.word + " " + l.number
		if n.isCalled(l.word) {
			list = append(list, n.Mention)
		} else if n.Block != nil && n.Block.IsStatement() {
			statements = append(statements, n.Mention)
		}
	}
	if list == nil && strings.Contains(l.number, ".") && blocks.KindNamed(l.word) != "" {
		return statements
	}
	return list
}

func (f *Finder) numbersIn(text, from string) (list []Mention) {
	const mostLabels = 40
	var meanings [][]Mention
	for _, l := range labelsIn(text) {
		if could := f.called(l); could != nil && len(meanings) < mostLabels {
			meanings = append(meanings, could)
		}
	}
	for i, could := range meanings {
		// "Sheet 4" settles which "Question 3" is meant, whichever comes first.
		beside := slices.Concat(slices.Concat(meanings[max(0, i-1):i]...), slices.Concat(meanings[i+1:min(i+2, len(meanings))]...))
		if settled := within(could, beside); settled != nil {
			could = settled
		}
		could = nearest(could, from)
		if len(could) <= mostMeant {
			list = append(list, could...)
		}
	}
	// A statement is of more use than the whole sheet that it is on.
	slices.SortStableFunc(list, func(a, b Mention) int { return breadth(a) - breadth(b) })
	return list
}

func breadth(m Mention) int {
	if m.Block == nil || m.Block.Kind == blocks.Section {
		return 1
	}
	return 0
}

// within returns the blocks of a list that lie in one of the places. Of those after a section's
// heading or a statement, the first is the one in it, or in its proof.
func within(list, places []Mention) (inside []Mention) {
	byPage := map[*blocks.Page][]Mention{}
	for _, m := range list {
		if m.Block != nil {
			byPage[m.Page] = append(byPage[m.Page], m)
		}
	}
	for _, place := range places {
		start := slices.Index(place.Page.Blocks, place.Block)
		for _, m := range byPage[place.Page] {
			if holds(place, m) && slices.Index(m.Page.Blocks, m.Block) > start {
				inside = append(inside, m)
				break
			}
		}
	}
	return inside
}

// holds reports whether a place is of a sort that m could lie in.
func holds(place, m Mention) bool {
	isStep := m.Block.Kind == blocks.Step || m.Block.Kind == blocks.Case
	return breadth(place) > breadth(m) || isStep && place.Block.IsStatement()
}
