package mention

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// Resembling returns the statements of whose names a text has most words, in any order:
// "derived Satake" for "derived geometric Satake".
func (f *Finder) Resembling(text, from string) []Mention {
	stems, _ := nameStems(text)
	var best []Mention
	most := 2 // one word in common is chance
	for _, stem := range slices.Sorted(maps.Keys(f.byName)) {
		for _, n := range f.byName[stem] {
			shared := sharedWords(n.stems, stems)
			if shared < most || 3*shared < 2*len(n.stems) || !n.Block.IsStatement() {
				continue
			}
			if shared > most {
				best, most = nil, shared
			}
			if !slices.ContainsFunc(best, func(m Mention) bool { return m.Block == n.Block }) {
				best = append(best, n.Mention)
			}
		}
	}
	best = nearest(best, from)
	if len(best) > mostMeant {
		return nil
	}
	return best
}

// sharedWords does not count single characters, which any two Chinese texts share.
func sharedWords(name, text []string) (count int) {
	for _, stem := range name {
		if utf8.RuneCountInString(stem) > 1 && slices.Contains(text, stem) {
			count++
		}
	}
	return count
}
