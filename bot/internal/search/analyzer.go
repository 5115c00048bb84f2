package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/token/edgengram"
	"github.com/blevesearch/bleve/v2/analysis/token/shingle"
	"github.com/blevesearch/bleve/v2/analysis/token/stop"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// One analyzer serves every language, since generators declare English whatever a page is
// written in, and a reader may ask in another.
const analyzerName = "cg"

func init() {
	_ = registry.RegisterAnalyzer(analyzerName, func(map[string]any, *registry.Cache) (analysis.Analyzer, error) { return analyzer{}, nil })
}

type analyzer struct{}

// Analyze gives each word's stem, the first letters of that, and each pair of neighbours. So a
// passage with the very phrase matches best, then one with its words, then one with their
// relatives. First letters join the forms of a word where no stemmer does: grupa and grupach.
func (analyzer) Analyze(text []byte) analysis.TokenStream {
	stems := words.Analyze(string(text))
	pairs := shingle.NewShingleFilter(2, 2, false, " ", "").Filter(stems)
	pairs = slices.DeleteFunc(pairs, spansStopWord)
	stems = askingWords().Filter(stems)
	beginnings := edgengram.NewEdgeNgramFilter(edgengram.FRONT, 4, 5).Filter(stems)
	return slices.Concat(stems, beginnings, pairs)
}

// spansStopWord reports whether one half of a pair is the gap that a small word left.
func spansStopWord(pair *analysis.Token) bool {
	return len(strings.Fields(string(pair.Term))) < 2
}

// askingWords takes out the words that people ask with. They are rare in a book, which would
// make them count for most. Within a pair, such as "mean value", they still count.
var askingWords = sync.OnceValue(func() analysis.TokenFilter {
	const list = `mean remind remember forget forgot understand confused explain think thought heard know get just really sorry please thanks
		question need use allowed difference different same step here again bedeutet warum pourquoi signifie почему значит
		什么 怎么 为什么 意思 这里 这个 这一步 是不是 请问 可以 区别 关系`
	stems := analysis.NewTokenMap()
	for _, stem := range words.Stems(list) {
		stems.AddToken(stem)
	}
	return stop.NewStopTokensFilter(stems)
})
