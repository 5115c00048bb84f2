package main

import (
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// falsehoods change a symbol or negate a claim.
var falsehoods = [][2]string{
	{" is ", " is not "}, {" are ", " are not "}, {" has ", " has no "}, {"every ", "some "},
	{"+", "-"}, {"=", "≠"}, {"0", "1"}, {"^", "_"},
}

// seedEdits falsifies one statement after another, and waves each edit through before it makes the next.
// Every note on the statement, or on a block that rests on it, has to be marked for it.
func seedEdits(cfg *config.Config, version string, now *pin.Site, count int, random *rand.Rand) {
	pins := parallel.Map(homes(now), now.Pin)
	due, missed := 0, 0
	for made, tries := 0, 0; made < count; tries++ {
		if tries > 1000*count {
			log.Fatalf("%s: only %d statements could be edited", version, made)
		}
		b := drawStatement(now, random)
		if !falsify(filepath.Join(cfg.Site.Root, b.Page), now.BlockVersion(b).Text, random) {
			continue
		}
		made++
		reached := now.Reach(now.Of(b))
		then := now
		now = read(cfg)
		successor := now.Successor(then, b)
		isThisEdit := func(e pin.Edit) bool { return successor != nil && e.Block == successor }
		for i, j := range parallel.Map(pins, now.Judge) {
			if old := then.Follow(pins[i]); old == b || reached[old] != nil {
				due++
				if !slices.ContainsFunc(j.Edits, isThisEdit) {
					missed++
					must(out.Encode(doubt{Version: version, Outcome: stayed, Was: sideOf(then, b), Is: sideOf(now, j.Block)}))
				}
			}
			// One edit of each two is left as it is, so that the next is also waved through beside another.
			if len(j.Edits) > 0 && made%2 == 0 {
				for _, e := range j.Edits {
					pins[i] = now.Accept(pins[i], e.Key)
				}
			}
			pins[i] = now.Place(pins[i])
		}
	}
	log.Printf("%s: %d edits were to mark notes %d times, and failed to %d times", version, count, due, missed)
}

// drawStatement prefers one that more than its own proof rests on.
func drawStatement(x *pin.Site, random *rand.Rand) *blocks.Block {
	statements := slices.DeleteFunc(homes(x), func(b *blocks.Block) bool { return !b.IsStatement() })
	a := statements[random.IntN(len(statements))]
	b := statements[random.IntN(len(statements))]
	if len(x.CitedBy(b)) > len(x.CitedBy(a)) {
		return b
	}
	return a
}

// falsify edits a page at some words of a text that the file has just once. It reports whether it found such a place.
func falsify(file, text string, random *rand.Rand) bool {
	const around = 12 // bytes
	change := falsehoods[random.IntN(len(falsehoods))]
	from := random.IntN(len(text) + 1)
	at := from + strings.Index(text[from:], change[0])
	if at < from || at < 4*around || at+around > len(text) { // The title is left alone, since its number does not count.
		return false
	}
	data, err := os.ReadFile(file)
	must(err)
	context := text[at-around : at+around]
	if strings.Count(string(data), context) != 1 {
		return false
	}
	falsified := context[:around] + change[1] + context[around+len(change[0]):]
	must(os.WriteFile(file, []byte(strings.Replace(string(data), context, falsified, 1)), 0o644))
	return true
}
