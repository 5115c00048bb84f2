package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

// timePrompts times `cg bot try --show-prompt`: once with no index to search, and then with one.
// The site has so few different words that each is in most passages, which is the search's worst case.
func timePrompts(dir string) {
	const questions = 5
	b := newBench(dir, *pages, *pages/2)
	random := rand.New(rand.NewPCG(1, 2))
	first := b.prompt(random)
	fmt.Printf("\nPrompts on %d pages\n", *pages)
	table := targets.NewTable(os.Stdout)
	table.Row("a prompt", "", median(questions, func(int) float64 { return b.prompt(random).seconds }), 1, "s")
	table.Row("the first, which builds the index", fmt.Sprintf("%.0f MB", first.megabytes), first.seconds, 120, "s")
	must(table.Finish())
}

func (b *bench) prompt(random *rand.Rand) cost {
	question := fmt.Sprintf("I thought that Theorem %d.3 said: %s. Why?", random.IntN(b.pages), words(random, 12))
	return b.run(*cg, "bot", "try", fmt.Sprintf("book/theorem-%d-5", random.IntN(b.pages)), question, "--show-prompt")
}
