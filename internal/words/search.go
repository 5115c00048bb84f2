package words

import (
	"regexp"
	"slices"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/cjk"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
)

// meaningless matches the TeX that only lays a formula out, and the ending of a possessive.
var meaningless = regexp.MustCompile(`\\(?:math[a-z]+|text[a-z]*|operatorname|begin|end|left|right|big{1,2}[lr]?|q?quad|[cl]?dots|frac)\b|'s\b`)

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
	tokens := tokenize(normalize(meaningless.ReplaceAllString(Fold(text), " ")))
	stopWords := grammars[English].stopWords()
	tokens = slices.DeleteFunc(tokens, func(t *analysis.Token) bool { return stopWords[string(t.Term)] })
	for _, filter := range searchFilters {
		tokens = filter.Filter(tokens)
	}
	return tokens
}
