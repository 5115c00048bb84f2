package main

import (
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

// timeBuilds sets the builds that users meet against a bare parse of the same pages.
func timeBuilds(dir string) {
	b := newBench(dir, *pages, *pages/2)
	b.commit()
	costs := map[string][]cost{} // by work, then by round
	record := func(work string, c cost) { costs[work] = append(costs[work], c) }
	var afterEdit map[string]string
	for range *rounds {
		b.chill()
		b.warm()
		record("check", b.run(*cg, "site", "check"))
		record("parse", b.run(b.self, "-parse", "../site"))
		record("cold", b.build())
		if afterEdit != nil && !maps.Equal(afterEdit, b.output()) {
			must(errors.New("the build after an edit and the cold build differ"))
		}
		record("unchanged", b.build())
		record("regenerated", b.regenerate())
		record("regenerated without the line", b.regenerateWithoutLine())
		b.edit()
		record("impact of one edit", b.run(*cg, "site", "impact"))
		b.edit()
		record("one edit", b.build())
		afterEdit = b.output()
	}

	parses := costs["parse"]
	fmt.Printf("\n%d pages, medians of %d; the bare parse takes %.3f s\n", *pages, *rounds, median(*rounds, func(i int) float64 { return parses[i].seconds }))
	table := targets.NewTable(os.Stdout)
	inParses := func(work string, target float64) {
		runs := costs[work]
		seconds := median(*rounds, func(i int) float64 { return runs[i].seconds })
		byCPU := median(*rounds, func(i int) float64 { return runs[i].cpu / parses[i].cpu })
		byClock := median(*rounds, func(i int) float64 { return runs[i].seconds / parses[i].seconds })
		table.Row(work, fmt.Sprintf("%.3f s, %.2f parses of CPU", seconds, byCPU), byClock, target, "parses")
	}
	inParses("regenerated", 0.6)
	inParses("regenerated without the line", 2)
	inParses("one edit", 0.35)
	inParses("unchanged", 0.1)
	inParses("cold", 2)
	table.Row("its peak memory", "", median(*rounds, func(i int) float64 { return costs["cold"][i].megabytes }), 200, "MB")
	inParses("check", 2)
	inParses("impact of one edit", 2.0/3)
	must(table.Finish())
}
