package words

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/cjk"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
)

// meaningless matches the TeX that only lays a formula out, and the ending of a possessive.
var meaningless = regexp.MustCompile(`\\(?:math[a-z]+|text[a-z]*|operatorname|begin|end|left|right|big{1,2}[lr]?|q?quad|[cl]?dots|frac)\b|'s\b`)

// CompoundLabel matches a label such as T3-b or Q1-L2-L3. To a search it is one word, since its pieces say nothing.
var CompoundLabel = regexp.MustCompile(`\b\pL{1,3}\d+(?:-\pL{1,3}\d*)+\b`)

// searchFilters serve every language, since a reader may ask in another than the page's.
// Each stemmer leaves the other's alphabet alone.
var searchFilters = []analysis.TokenFilter{cjk.NewCJKBigramFilter(true), en.NewEnglishStemmerFilter(), ru.NewRussianStemmerFilter()}

// Stems returns the words of a text for a search, in a form that their endings and accents do not
// affect. Small English words are left out. Chinese and Japanese also come as pairs of characters.
func Stems(text string) (stems []string) {
	for _, t := range Analyze(text) {
		stems = append(stems, string(t.Term))
	}
	return stems
}

// Analyze is Stems for a bleve index.
func Analyze(text string) analysis.TokenStream {
	text = meaningless.ReplaceAllString(Fold(text), " ")
	text = CompoundLabel.ReplaceAllStringFunc(text, func(label string) string { return strings.ReplaceAll(label, "-", "") })
	tokens := tokenize(normalize(text))
	stopWords := grammars[English].stopWords()
	tokens = slices.DeleteFunc(tokens, func(t *analysis.Token) bool { return stopWords[string(t.Term)] })
	for _, filter := range searchFilters {
		tokens = filter.Filter(tokens)
	}
	return tokens
}
