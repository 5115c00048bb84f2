package main

import (
	"log"
	"math/rand/v2"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

type termUse struct {
	Term       string `json:"term"`
	Block      *side  `json:"block"`
	Definition *side  `json:"definition"`
}

func sampleTerms(version string, x *pin.Site, most int, random *rand.Rand) {
	var list []termUse
	for _, b := range homes(x) {
		for _, t := range x.Uses(b) {
			if t.Kind == depend.Term {
				list = append(list, termUse{t.Label, sideOf(x, b), sideOf(x, x.Block(t.Key))})
			}
		}
	}
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	for _, u := range list[:min(most, len(list))] {
		must(out.Encode(u))
	}
	log.Printf("%s: %d blocks use terms %d times", version, x.Len(), len(list))
}
