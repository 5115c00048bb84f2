package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// privateSign is the marker of a summary or a notice, or the first line of a summary.
var privateSign = regexp.MustCompile(`<!--\s*cg\b[^>]*\b(summary|notice)\b|· updated \d{4}-\d\d-\d\d`)

// withoutPrivateQuotes drops each quote that shows itself to be of a summary or a notice.
func withoutPrivateQuotes(lines []string) []string {
	var kept []string
	for len(lines) > 0 {
		n := max(1, quoteLength(lines))
		if !quoted(lines[0]) || !slices.ContainsFunc(lines[:n], privateSign.MatchString) {
			kept = append(kept, lines[:n]...)
		}
		lines = lines[n:]
	}
	return kept
}

// A token is a word, or one character of a script that has no spaces.
var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\p{Han}\p{Hiragana}\p{Katakana}\p{P}\p{S}\p{Z}\p{C}]+`)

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

func tokens(text string) (words []string, places [][]int) {
	places = token.FindAllStringIndex(text, -1)
	for _, p := range places {
		words = append(words, strings.Map(unicode.ToLower, text[p[0]:p[1]]))
	}
	return words, places
}
