package mention

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// A name is what a title calls its block: "Rolle" in "Theorem 4.2 (Rolle's theorem)".
type name struct {
	printed string
	stems   []string
	proper  bool // it is a result's name, as "Rolle's theorem" is and "Sequences" is not
}

type named struct {
	Mention
	stems []string
}

var (
	formula   = regexp.MustCompile(`\\\(.*?\\\)`)
	nameBreak = regexp.MustCompile(`[()\[\]（）;：,，/|]| [—–-] |[.:] `)
	// eponyms are Chapman–Kolmogorov, in whatever title.
	eponyms = regexp.MustCompile(`\p{Lu}\p{Ll}+(?:(?:--|[-–—])\p{Lu}\p{Ll}+)+`)

	// resultWords are left out of a name, since people leave them out or take another.
	resultWords = sync.OnceValue(func() []string {
		return words.Stems("theorem thm lemma proposition corollary definition equation inequality formula identity rule law test principle criterion satz théorème teorema теорема лемма")
	})
)

// nameStems also reports whether it left out one of resultWords. Of Chinese it keeps the single characters.
func nameStems(text string) (stems []string, result bool) {
	for _, stem := range words.Stems(text) {
		first, size := utf8.DecodeRuneInString(stem)
		switch {
		case slices.Contains(resultWords(), stem):
			result = true
		case size == len(stem), !unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana):
			stems = append(stems, stem)
		}
	}
	return stems, result
}

// namesIn passes over words that run on into a formula, since nobody would type them so.
func namesIn(title string) (list []name) {
	title = formula.ReplaceAllLiteralString(title, "$")
	for _, printed := range append(nameBreak.Split(title, -1), eponyms.FindAllString(title, -1)...) {
		printed = strings.Trim(printed, " .:`")
		if printed == "" || strings.Contains(printed, "$") || blocks.KindNamed(printed) != "" {
			continue
		}
		if stems, result := nameStems(printed); len(strings.Join(stems, "")) > 2 {
			list = append(list, name{printed, stems, result || len(stems) > 1 || isLabel(stems[0])})
		}
	}
	return list
}

// results are the kinds whose one-word title is a name. That of an example or a section is a topic.
var results = []string{"theorem", "lemma", "proposition", "corollary", "definition", "axiom", "conjecture"}

func (f *Finder) addNames(p *blocks.Page, b *blocks.Block, names []name) {
	for _, n := range names {
		if b.Kind != blocks.Proof && (n.proper || slices.Contains(results, b.Kind)) {
			f.byName[n.stems[0]] = append(f.byName[n.stems[0]], named{Mention{n.printed, p, b}, n.stems})
		}
	}
}

// namesIn takes the longest name at each word, so that "normal subgroup" does not also bring "subgroup".
func (f *Finder) namesIn(text, from string) (list []Mention) {
	stems, _ := nameStems(text)
	proper := properStems(text)
	for len(stems) > 0 {
		could, length := f.longestAt(stems)
		if length == 1 && !proper[stems[0]] && !isLabel(stems[0]) {
			could = slices.DeleteFunc(could, func(m Mention) bool { return m.Block.Kind != "definition" })
		}
		if statements := slices.DeleteFunc(slices.Clone(could), func(m Mention) bool { return !m.Block.IsStatement() }); len(statements) > 0 {
			could = statements
		}
		could = slices.CompactFunc(nearest(could, from), func(a, b Mention) bool { return a.Block == b.Block })
		if len(could) <= mostMeant {
			list = append(list, could...)
		}
		stems = stems[length:]
	}
	return list
}

// isLabel reports whether a word has both letters and digits, as no word of a language has.
func isLabel(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}

var capitalised = regexp.MustCompile(`\p{Lu}\pL+`)

// properStems returns the words of a text that could be a name by themselves: "Rolle" and the
// "ratio" of "ratio test" are, and that of "the ratio" is not.
func properStems(text string) map[string]bool {
	proper := map[string]bool{}
	stems := words.Stems(text)
	for _, stem := range words.Stems(strings.Join(capitalised.FindAllString(text, -1), " ")) {
		proper[stem] = true
	}
	for i := 1; i < len(stems); i++ {
		if slices.Contains(resultWords(), stems[i]) {
			proper[stems[i-1]] = true
		}
	}
	return proper
}

// longestAt returns the blocks with the longest name that the stems start with, and its length, or 1.
func (f *Finder) longestAt(stems []string) (list []Mention, length int) {
	length = 1
	for _, n := range f.byName[stems[0]] {
		if len(n.stems) < length || len(n.stems) > len(stems) || !slices.Equal(n.stems, stems[:len(n.stems)]) {
			continue
		}
		if len(n.stems) > length {
			list = nil
			length = len(n.stems)
		}
		list = append(list, n.Mention)
	}
	return list, length
}
