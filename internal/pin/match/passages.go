package match

import (
	"cmp"
	"slices"
)

// Passage returns the position of the one of a block's passages that is clearly what became of
// an earlier one, or None. others are the texts of the passages that stood beside that one.
func Passage(was string, others, today []string) int {
	own := newBag("", was)
	stays := setOf(today)
	had := setOf(others)
	rivals := make([]rival, len(others))
	for i, text := range others {
		words := newBag("", text)
		rivals[i] = rival{words: words, likeness: own.likeness(words), gone: !stays[text]}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(b.likeness, a.likeness) })
	frame := frameOf(rivals[:min(len(rivals), mostRivals)])
	var alike []candidate
	for i, text := range today {
		if had[text] {
			continue
		}
		words := newBag("", text)
		likeness := own.likeness(words)
		standsOut := likeness >= nearlySame && (len(rivals) == 0 || likeness > rivals[0].likeness)
		if !standsOut && own.without(frame).likeness(words.without(frame)) < alikeOnPage {
			continue
		}
		if !slices.ContainsFunc(rivals, func(r rival) bool { return r.gone && r.words.likeness(words) >= likeness }) {
			alike = append(alike, candidate{at: i, likeness: likeness})
		}
	}
	return clearlyBest(alike)
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
