package search

import (
	"context"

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
	// Left alone, bleve takes the size of the vocabulary for the length of all passages, and so
	// puts every short passage first.
	lengths := &scoring.BM25Stats{DocCount: float64(len(x.positions)), FieldCardinality: map[string]int{}}
	anyField := bleve.NewDisjunctionQuery()
	for _, field := range fields {
		lengths.FieldCardinality[field.name] = len(x.positions) * field.usualLength
		match := bleve.NewMatchQuery(text)
		match.SetField(field.name)
		match.SetBoost(field.boost)
		anyField.AddQuery(match)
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
