package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// privateSign is the marker of a summary or a notice, or the first line of a summary.
var privateSign = regexp.MustCompile(`<!--\s*cg\b[^>]*\b(summary|notice)\b|· updated \d{4}-\d\d-\d\d`)

// withoutPrivateQuotes drops each quote that shows itself to be of a summary or a notice.
func withoutPrivateQuotes(lines []string) []string {
	var rest []string
	for len(lines) > 0 {
		n := max(1, quoteLength(lines))
		if !quoted(lines[0]) || !slices.ContainsFunc(lines[:n], privateSign.MatchString) {
			rest = append(rest, lines[:n]...)
		}
		lines = lines[n:]
	}
	return rest
}

// The numbers of tokens in a row that two texts do not share by chance: anywhere, and as
// a whole line, such as a mail program leaves unmarked when it wraps a quote.
const (
	copiedRun  = 8
	copiedLine = 4
)

// Without returns text without what it has copied from the sources, however that was
// wrapped or marked up: a line that is a piece of one, and any long run of its words.
func Without(text string, sources []string) string {
	if len(sources) == 0 {
		return text
	}
	var whole strings.Builder
	runs := map[[copiedRun]string]bool{}
	for _, source := range sources {
		words, _ := tokens(visible(source))
		whole.WriteString(" " + strings.Join(words, " ") + " \n")
		for i := range len(words) - copiedRun + 1 {
			runs[[copiedRun]string(words[i:])] = true
		}
	}

	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		words, _ := tokens(line)
		return (quoted(line) && len(words) > 0 || len(words) >= copiedLine) && strings.Contains(whole.String(), " "+strings.Join(words, " ")+" ")
	})
	text = strings.Join(lines, "\n")

	var out strings.Builder
	words, places := tokens(text)
	done := 0 // the bytes of text that are written or dropped
	last := -copiedRun - 1
	for i := range len(words) - copiedRun + 1 {
		if !runs[[copiedRun]string(words[i:])] {
			continue
		}
		if i > last+copiedRun {
			out.WriteString(text[done:places[i][0]] + "[…]")
		}
		last, done = i, places[i+copiedRun-1][1]
	}
	return tidy(strings.Split(out.String()+text[done:], "\n"))
}

// tokens returns the words of a text in lower case, and the offsets at which each starts and ends.
// In a script that has no spaces, each character is a word.
func tokens(text string) (words []string, places [][2]int) {
	inWord := false
	for at, r := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		switch {
		case alone:
			places = append(places, [2]int{at, at + size})
			inWord = false
		case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			inWord = false
		case inWord:
			places[len(places)-1][1] = at + size
		default:
			places = append(places, [2]int{at, at + size})
			inWord = true
		}
	}
	for _, p := range places {
		words = append(words, strings.ToLower(text[p[0]:p[1]]))
	}
	return words, places
}
