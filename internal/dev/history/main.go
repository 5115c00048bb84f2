// Command history measures how notes fare on a site's real edits. Given folders with its versions
// in order, it pins a note on every block of each and places them in the next.
//
// Whether a place is right takes a reader, so it prints each case that is open to doubt as a
// line of JSON, and the counts on standard error. With -terms it prints a sample of each
// version's dependencies on terms instead, to be read likewise. It changes no page.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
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
)

type side struct {
	Key  string `json:"key"`
	Page string `json:"page"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

type doubt struct {
	Version string  `json:"version"`
	Outcome outcome `json:"outcome"`
	Was     *side   `json:"was,omitempty"`
	Is      *side   `json:"is,omitempty"`
}

func main() {
	log.SetFlags(0)
	file := flag.String("config", config.FileName, "the settings `file`, whose workspaces fit every version")
	terms := flag.Int("terms", 0, "print this `many` of the terms that blocks use, drawn at random")
	seed := flag.Uint64("seed", 1, "of that draw")
	flag.Parse()
	cfg, err := config.Load(*file)
	if err != nil {
		log.Fatal(err)
	}
	counts, out := map[outcome]int{}, json.NewEncoder(os.Stdout)
	var then *pin.Site
	for _, dir := range flag.Args() {
		pages, err := site.InFolder(context.Background(), cfg, dir)
		if err != nil {
			log.Fatal(err)
		}
		if *terms > 0 {
			list := termUses(pages.Site)
			rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
			for _, u := range list[:min(*terms, len(list))] {
				_ = out.Encode(u)
			}
			log.Printf("%s: %d blocks use terms %d times", dir, pages.Len(), len(list))
			continue
		}
		for _, d := range follow(then, pages.Site) {
			if d.Version = dir; d.Outcome != stayed && d.Outcome != moved {
				_ = out.Encode(d)
			}
			counts[d.Outcome]++
		}
		then = pages.Site
	}
	if *terms == 0 {
		log.Printf("%d pairs of versions: %v", flag.NArg()-1, counts)
	}
}

type termUse struct {
	Term       string `json:"term"`
	Block      *side  `json:"block"`
	Definition *side  `json:"definition"`
}

func termUses(x *pin.Site) (list []termUse) {
	for _, b := range distinct(x) {
		for _, u := range x.Uses(b) {
			if u.Kind == depend.Term {
				list = append(list, termUse{u.Label, &side{b.Key, b.Page, b.Kind, x.Page(b.Page).OwnText(b)}, sideOf(x, x.Block(u.Key))})
			}
		}
	}
	return list
}

func follow(then, now *pin.Site) (list []doubt) {
	if then == nil {
		return nil
	}
	taken := map[*blocks.Block]bool{}
	for _, old := range distinct(then) {
		n := then.Pin(old)
		b := now.Follow(n)
		taken[b] = true
		list = append(list, doubt{Outcome: outcomeOf(n, b), Was: sideOf(then, old), Is: sideOf(now, b)})
	}
	for _, b := range distinct(now) {
		if !taken[b] {
			list = append(list, doubt{Outcome: added, Is: sideOf(now, b)})
		}
	}
	return list
}

// distinct leaves out the second of two blocks with one key, on which there can be no note.
func distinct(x *pin.Site) []*blocks.Block {
	return slices.DeleteFunc(slices.Collect(x.All()), func(b *blocks.Block) bool { return x.Block(b.Key) != b })
}

func outcomeOf(n pin.Pin, b *blocks.Block) outcome {
	switch {
	case b == nil:
		return orphaned
	case b.Hash != n.Hash:
		return edited
	case b.Key == n.Key:
		return stayed
	case n.Shared:
		return twin
	}
	return moved
}

func sideOf(x *pin.Site, b *blocks.Block) *side {
	if b == nil {
		return nil
	}
	return &side{b.Key, b.Page, b.Kind, x.TextOf(b)}
}
