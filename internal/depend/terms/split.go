package terms

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// These stand among the words of a text for what is no word.
const (
	formula = "$" // All formulas are alike, so that a $q$-group is a $p$-group.
	pause   = "," // No term reaches across punctuation.
	stop    = "." // This is the punctuation at the end of a sentence.
)

// image matches what stands in a block's text for a picture. Its words are not the author's prose.
var image = regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|\[(?:image|figure)\b[^\]]*\]`)

// split returns the words of a text in lower case.
func split(text string) (list []string) {
	if strings.Contains(text, "![") || strings.Contains(text, "[image") || strings.Contains(text, "[figure") {
		text = image.ReplaceAllString(text, pause)
	}
	for piece := range tex.Pieces(text) {
		if piece.Formula {
			list = append(list, formula)
			continue
		}
		found, rest := words.Scan(piece.Text)
		for _, w := range found {
			list = appendSigns(list, strings.TrimSuffix(w.Before, `\`))
			if strings.HasSuffix(w.Before, `\`) { // This is TeX without delimiters.
				list = append(list, formula)
			} else {
				list = append(list, w.Text)
			}
		}
		list = appendSigns(list, rest)
	}
	return list
}

// appendSigns adds what stands for the signs between two words. Hyphens and emphasis part no term.
func appendSigns(list []string, signs string) []string {
	switch {
	case strings.ContainsAny(signs, ".!?。"):
		return append(list, stop)
	case strings.Trim(signs, " \t\n-‐‑–*") != "", strings.Contains(signs, "\n\n"):
		return append(list, pause)
	}
	return list
}

// isContentWord tells a word that names something from a symbol, a number or a particle.
func isContentWord(word string) bool {
	const shortest = 3
	spelt := utf8.RuneCountInString(word) >= shortest && strings.IndexFunc(word, unicode.IsLetter) == 0
	return !particles[word] && (spelt || words.IsUnspaced(word))
}

// lowerProse puts a text in lower case outside its formulas.
func lowerProse(text string) string {
	var out strings.Builder
	for piece := range tex.Pieces(text) {
		if piece.Formula {
			out.WriteString(piece.Text)
		} else {
			out.WriteString(strings.ToLower(piece.Text))
		}
	}
	return out.String()
}
