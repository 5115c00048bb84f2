package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/blevesearch/bleve/v2"
	scoring "github.com/blevesearch/bleve/v2/search"
	"github.com/blevesearch/bleve/v2/search/searcher"
)

// A Hit is a passage that was found. A better one has a higher score.
type Hit struct {
	Passage
	Score float64
}

const (
	mostTerms  = 24  // of a question, the rarest: the others cost most of the time and change little
	titleBoost = 0.6 // a title or a name counts beside the text, and its shortness favours it already
	faintBoost = 0.3
	pairBoost  = 0.3 // for each pair of the question's words that also stand together in the passage
	mostPairs  = 3
)

// Beyond ten clauses bleve merges their passages through a heap. A question has so few that a plain list is quicker.
func init() { searcher.DisjunctionHeapTakeover = 3 * mostTerms }

// Search returns up to limit passages that share words with a text. Nothing in the text is query syntax.
func (x *Index) Search(ctx context.Context, text string, limit int) ([]Hit, error) {
	terms, err := x.rarestTerms(ctx, text)
	if err != nil || len(terms) == 0 {
		return nil, err
	}
	query := bleve.NewDisjunctionQuery()
	for _, term := range terms {
		boost := 1.0
		if isFaint(term) {
			boost = faintBoost
		}
		for field, weight := range map[string]float64{"text": 1, "title": titleBoost, "names": titleBoost} {
			q := bleve.NewTermQuery(term)
			q.SetField(field)
			q.SetBoost(boost * weight)
			query.AddQuery(q)
		}
	}
	request := bleve.NewSearchRequestOptions(query, limit, 0, false)
	request.Fields = []string{"*"}
	request.SortBy([]string{"-_score", "_id"})
	result, err := x.bleve.SearchInContext(x.withUsualLengths(ctx), request)
	if err != nil {
		return nil, err
	}
	asked := pairs(text)
	hits := make([]Hit, len(result.Hits))
	for i, found := range result.Hits {
		field := func(name string) string { value, _ := found.Fields[name].(string); return value }
		p := Passage{Page: field("page"), Key: field("key"), Next: field("next"), Title: field("title"), Text: field("text")}
		together := 0
		for pair := range pairs(p.Title + "\n" + p.Text) {
			if asked[pair] {
				together++
			}
		}
		hits[i] = Hit{p, found.Score * (1 + pairBoost*float64(min(together, mostPairs)))}
	}
	return hits, nil
}

// withUsualLengths tells BM25 how many terms a field may have before its length counts against
// it. Left alone, bleve divides the size of the vocabulary by the number of passages, and so
// puts every short passage first.
func (x *Index) withUsualLengths(ctx context.Context) context.Context {
	const text, title = 900, 30
	count, _ := x.bleve.DocCount() // the search will meet the same error
	n := int(count)
	return context.WithValue(ctx, scoring.BM25StatsKey, &scoring.BM25Stats{DocCount: float64(n), FieldCardinality: map[string]int{"text": n * text, "title": n * title, "names": n * title}})
}

// rarestTerms returns those of a text's terms that the fewest passages have, but some do.
func (x *Index) rarestTerms(ctx context.Context, text string) ([]string, error) {
	index, err := x.bleve.Advanced()
	if err != nil {
		return nil, err
	}
	reader, err := index.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	passages := map[string]uint64{}
	for _, t := range (analyzer{}).Analyze([]byte(text)) {
		if _, counted := passages[string(t.Term)]; counted || asking()[string(t.Term)] {
			continue
		}
		for _, field := range []string{"text", "title"} {
			postings, err := reader.TermFieldReader(ctx, t.Term, field, false, false, false)
			if err != nil {
				return nil, err
			}
			passages[string(t.Term)] += postings.Count()
			_ = postings.Close()
		}
	}
	maps.DeleteFunc(passages, func(_ string, count uint64) bool { return count == 0 })
	terms := slices.SortedFunc(maps.Keys(passages), func(a, b string) int { return cmp.Or(cmp.Compare(passages[a], passages[b]), cmp.Compare(a, b)) })
	return terms[:min(len(terms), mostTerms)], nil
}

func pairs(text string) map[[2]string]bool {
	stems, found := slices.DeleteFunc(Stems(text), isFaint), map[[2]string]bool{}
	for i := 1; i < len(stems); i++ {
		found[[2]string{root(stems[i-1]), root(stems[i])}] = true
	}
	return found
}
