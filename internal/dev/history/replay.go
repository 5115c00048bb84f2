package main

import (
	"log"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// An outcome is what became of a note, or that a block got none.
type outcome string

const (
	stayed   outcome = "stayed"   // same key, same text
	moved    outcome = "moved"    // to the one block with its text
	twin     outcome = "twin"     // to another of several with its text
	edited   outcome = "edited"   // under another text
	orphaned outcome = "orphaned" // wrongly, if one of the added blocks is its own
	added    outcome = "added"
	decision outcome = "decision" // It is no note, but an edit that marks some.
)

type side struct {
	Key  string `json:"key"`
	Page string `json:"page"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	Text string `json:"text"`
}

type doubt struct {
	Version string  `json:"version"`
	Outcome outcome `json:"outcome"`
	Was     *side   `json:"was,omitempty"`
	Is      *side   `json:"is,omitempty"`
	Marks   int     `json:"marks,omitempty"`
}

// replay judges a note on each block of one version in the next.
func replay(version string, then, now *pin.Site) {
	olds := homes(then)
	pins := parallel.Map(olds, then.Pin)
	counts := map[outcome]int{}
	taken := map[*blocks.Block]bool{}
	marked := 0
	report := func(d doubt) {
		counts[d.Outcome]++
		d.Version = version
		if d.Outcome != stayed {
			must(out.Encode(d))
		}
	}
	var edits [][]pin.Edit
	for i, j := range parallel.Map(pins, now.Judge) {
		taken[j.Block] = true
		report(doubt{Outcome: outcomeOf(pins[i], j), Was: sideOf(then, olds[i]), Is: sideOf(now, j.Block)})
		if len(j.Edits) > 0 {
			edits = append(edits, j.Edits)
			marked++
		}
	}
	for _, b := range homes(now) {
		if !taken[b] {
			report(doubt{Outcome: added, Is: sideOf(now, b)})
		}
	}
	for _, d := range now.Decisions(edits) {
		report(doubt{Outcome: decision, Was: &side{Text: d.Before}, Is: &side{Key: d.Key, Kind: string(d.Kind), Name: d.Name, Text: d.After}, Marks: len(d.Marks)})
	}
	log.Printf("%s: of %d notes %d are marked, and %d texts are gone: %v", version, len(pins), marked, textsGone(then, now), counts)
}

// textsGone counts the blocks, equations, macros and figures whose text the later version has nowhere.
// It takes no following, and so is a measure for the decisions.
func textsGone(then, now *pin.Site) (count int) {
	own := func(b *blocks.Block) string {
		if b.IsSection() {
			return b.OwnHash
		}
		return b.Hash
	}
	said := map[string]bool{}
	for b := range now.All() {
		said[own(b)] = true
	}
	for _, b := range homes(then) {
		if !said[own(b)] {
			count++
		}
	}
	for _, t := range then.Notation() {
		if len(now.WithHash(t.Hash)) == 0 {
			count++
		}
	}
	return count
}

// homes returns the blocks that can have a note: neither a copy, nor the second of two with one key.
func homes(x *pin.Site) []*blocks.Block {
	return slices.DeleteFunc(slices.Collect(x.All()), func(b *blocks.Block) bool { return x.Block(b.Key) != b || b.SameAs != "" })
}

func outcomeOf(p pin.Pin, j pin.Judgement) outcome {
	switch {
	case j.Block == nil:
		return orphaned
	case j.State == pin.Changed:
		return edited
	case j.Block.Key == p.Key:
		return stayed
	case p.Shared:
		return twin
	}
	return moved
}

func sideOf(x *pin.Site, b *blocks.Block) *side {
	if b == nil {
		return nil
	}
	return &side{b.Key, b.Page, b.Kind, b.Name, x.BlockVersion(b).Text}
}
