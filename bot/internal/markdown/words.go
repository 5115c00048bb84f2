package markdown

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/notes"
)

// Past these lengths, in characters, a word or a formula counts again: else a text of any
// length could pass as one word.
const (
	longWord    = 30
	longFormula = 120
)

var (
	address   = regexp.MustCompile(`\]\([^\s()]*\)`)
	bareURL   = regexp.MustCompile(`https?://\S{1,200}`)
	textInTeX = regexp.MustCompile(`\\(?:text\w*|mbox)\s*\{([^{}]*)\}`)
)

// Words counts the words of Markdown as a reader would feel them. A formula is one word,
// and so are two characters of Chinese or Japanese, or four letters of Thai and its like.
func Words(markdown string) int {
	var plain strings.Builder
	for _, s := range notes.Segments(markdown) {
		if !s.IsFormula() {
			plain.WriteString(bareURL.ReplaceAllString(address.ReplaceAllString(s.Source, "]"), "x"))
			continue
		}
		plain.WriteString("x" + strings.Repeat(" x", utf8.RuneCountInString(s.TeX)/longFormula))
		for _, m := range textInTeX.FindAllStringSubmatch(s.TeX, -1) {
			if strings.Contains(strings.TrimSpace(m[1]), " ") || strings.ContainsFunc(m[1], func(r rune) bool { return share(r) > 0 }) {
				plain.WriteString(" " + m[1] + " ")
			}
		}
	}

	total, letters := 0.0, 0
	for _, r := range plain.String() {
		switch {
		case share(r) > 0:
			total += share(r)
			letters = 0
		case unicode.IsSpace(r), r == '—':
			letters = 0
		case unicode.IsLetter(r), unicode.IsNumber(r), unicode.Is(unicode.So, r):
			if letters%longWord == 0 {
				total++
			}
			letters++
		}
	}
	return int(math.Ceil(total))
}

// share is how much of a word a letter is, in a script without spaces; otherwise 0.
func share(r rune) float64 {
	switch {
	case r < 0xE00 || !unicode.IsLetter(r):
		return 0
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana), r == 'ー':
		return 0.5
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return 0.25
	}
	return 0
}
