package compose

import (
	"regexp"
	"slices"
	"strings"
)

// Scripts without spaces have no words, so there a few characters stand for one.
var searchWord = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]{2,4}|\pL{3,}`)

// locate returns where a quote stands in a text, or -1. In a page's source, markup and
// escapes come between the quote's words, so it looks for where most of them lie close together.
func locate(text, quote string) int {
	const mostWords, mostHits, reach = 40, 500, 1_000
	if at := strings.Index(text, strings.TrimSpace(quote)); at > 0 {
		return at
	}
	type hit struct{ at, word int }
	var hits []hit
	var weights []float64 // a rare word says more
	for i, word := range slices.Compact(slices.Sorted(slices.Values(searchWord.FindAllString(quote, mostWords)))) {
		count := strings.Count(text, word)
		weights = append(weights, 1/float64(max(count, 1)))
		for at := 0; count <= mostHits; at += len(word) {
			next := strings.Index(text[at:], word)
			if next < 0 {
				break
			}
			at += next
			hits = append(hits, hit{at, i})
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return a.at - b.at })

	best, bestScore := -1, 0.0
	for i, first := range hits {
		var seen [mostWords]bool
		score := 0.0
		for _, h := range hits[i:] {
			if h.at > first.at+reach {
				break
			}
			if !seen[h.word] {
				seen[h.word], score = true, score+1+weights[h.word]
			}
		}
		if score > bestScore {
			best, bestScore = first.at, score
		}
	}
	return best
}
