// Package words cuts a text into words, and says which words are forms of one another. Terms,
// copies, names and searches all go by it. It knows nothing of pages.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/char/asciifolding"
	tokenizer "github.com/blevesearch/bleve/v2/analysis/tokenizer/unicode"
	"golang.org/x/text/unicode/norm"
)

// A Word is one word of a text, in lower case and with its ligatures undone.
type Word struct {
	Text   string
	Before string // the spaces and signs between it and the word before it
}

// Scan returns the words of a text, and the signs that follow the last of them. Each Chinese
// character is a word, and so is the name of a TeX command.
func Scan(text string) (list []Word, rest string) {
	text = normalize(text)
	tokens := tokenize(text)
	list = make([]Word, len(tokens))
	done := 0
	for i, t := range tokens {
		list[i] = Word{Text: text[t.Start:t.End], Before: text[done:t.Start]}
		done = t.End
	}
	return list, text[done:]
}

// Split returns the words that Scan finds.
func Split(text string) []string {
	found, _ := Scan(text)
	list := make([]string, len(found))
	for i, w := range found {
		list[i] = w.Text
	}
	return list
}

// Fold returns a text in the form in which to compare it with what somebody typed: in lower
// case, without accents and ligatures, and with plain quotes and dashes.
func Fold(text string) string {
	return string(asciifolding.New().Filter([]byte(strings.ToLower(norm.NFKC.String(text)))))
}

// IsUnspaced reports whether a word is in a script that puts no spaces between words.
func IsUnspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Set returns the words of a list that white space parts.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// joiners are the signs that Unicode counts as part of a word and mathematics does not, as in
// x_i, Zorn's and l'espace. A soft hyphen only says where a word may be broken.
var joiners = strings.NewReplacer("_", " ", "'", " ", "’", " ", "\u00ad", "")

func normalize(text string) string { return joiners.Replace(strings.ToLower(norm.NFKC.String(text))) }

func tokenize(normalized string) analysis.TokenStream {
	return tokenizer.NewUnicodeTokenizer().Tokenize([]byte(normalized))
}
