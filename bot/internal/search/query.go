package search

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/blevesearch/bleve/v2"
	scoring "github.com/blevesearch/bleve/v2/search"
	"github.com/blevesearch/bleve/v2/search/query"
)

// A Hit is a passage that was found. A better one has a higher score.
type Hit struct {
	Position int // in the list of passages
	Score    float64
}

// fields are those of a Passage. A title or a name counts beside the text, and its shortness favours it already.
var fields = []struct {
	name        string
	boost       float64
	usualLength int // in terms
}{{"text", 1, 600}, {"title", 0.6, 40}, {"names", 0.6, 40}}

// Search returns up to limit passages that share words with a text, the best first. Nothing in
// the text is query syntax. If positions are given, it looks at those passages alone.
func (x *Index) Search(ctx context.Context, text string, limit int, among ...int) ([]Hit, error) {
	terms, err := x.rarestIn(text)
	if err != nil || len(terms) == 0 {
		return nil, err
	}
	// Left alone, bleve takes the size of the vocabulary for the length of all passages, and so
	// puts every short passage first.
	lengths := &scoring.BM25Stats{DocCount: float64(len(x.positions)), FieldCardinality: map[string]int{}}
	anyField := bleve.NewDisjunctionQuery()
	for _, field := range fields {
		lengths.FieldCardinality[field.name] = len(x.positions) * field.usualLength
		anyTerm := bleve.NewDisjunctionQuery()
		for _, term := range terms {
			match := bleve.NewTermQuery(term)
			match.SetField(field.name)
			match.SetBoost(field.boost)
			anyTerm.AddQuery(match)
		}
		anyField.AddQuery(anyTerm)
	}
	request := bleve.NewSearchRequestOptions(x.limited(anyField, among), limit, 0, false)
	request.SortBy([]string{"-_score", "_id"})
	result, err := x.bleve.SearchInContext(context.WithValue(ctx, scoring.BM25StatsKey, lengths), request)
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(result.Hits))
	for i, found := range result.Hits {
		hits[i] = Hit{x.positions[found.ID], found.Score}
	}
	return hits, nil
}

// rarestIn returns the terms of a text, and of a long text only the rarest. The common ones
// cost the most to look up, and add the least to a score.
func (x *Index) rarestIn(text string) ([]string, error) {
	const most = 60 // A word gives up to four.
	var terms []string
	for _, token := range (analyzer{}).Analyze([]byte(text)) {
		terms = append(terms, string(token.Term))
	}
	slices.Sort(terms)
	terms = slices.Compact(terms)
	if len(terms) <= most {
		return terms, nil
	}
	counts := map[string]uint64{}
	for _, term := range terms {
		entries, err := x.bleve.FieldDictRange("text", []byte(term), []byte(term))
		if err != nil {
			return nil, err
		}
		entry, err := entries.Next()
		if err := errors.Join(err, entries.Close()); err != nil {
			return nil, err
		}
		if entry != nil {
			counts[term] = entry.Count
		}
	}
	terms = slices.DeleteFunc(terms, func(term string) bool { return counts[term] == 0 })
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
	return terms[:min(len(terms), most)], nil
}

func (x *Index) limited(q query.Query, among []int) query.Query {
	if len(among) == 0 {
		return q
	}
	ids := make([]string, len(among))
	for i, position := range among {
		ids[i] = x.ids[position]
	}
	only := bleve.NewDocIDQuery(ids)
	only.SetBoost(0)
	return bleve.NewConjunctionQuery(only, q)
}
