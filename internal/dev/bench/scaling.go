package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

// A task is some work whose cost may grow with the site, and no faster.
type task struct {
	name string
	run  func(*bench) cost
}

func command(line string) task {
	return task{"cg " + line, func(b *bench) cost { return b.run(append([]string{*cg}, strings.Fields(line)...)...) }}
}

// everyCommand has each that reads the site. They run in this order on one site, and each leaves it as the next needs it.
var everyCommand = []task{
	{"cg init", (*bench).initAgain},
	{"a regenerated build", (*bench).regenerate},
	{"one without the line", (*bench).regenerateWithoutLine},
	command("site check"),
	command("site blocks"),
	command("site blocks --json"),
	command("site blocks --skipped"),
	command("site verify"),
	{"the first deploy", (*bench).firstDeploy},
	command("note add book/theorem-0-0 --text Hint"),
	command("site deploy"),
	{"the first prompt", func(b *bench) cost { return b.prompt(rand.New(rand.NewPCG(1, 2))) }},
	{"impact, every block edited", (*bench).impactOfEditingAll},
	{"the build after that", (*bench).build},
	command("status"),
	command("note list"),
	command("note confirm --all"),
	command("site eject"),
}

// compareSizes does each piece of work once on some input, and once on ten times as much. It goes
// by CPU time, since a single run's time by the clock depends on what else the machine does.
func compareSizes(dir string) {
	fmt.Printf("\nTen times the input, in CPU time\n")
	table := targets.NewTable(os.Stdout)
	row := func(work, unit string, small, large float64) {
		table.Row(work, fmt.Sprintf("%.3g and %.3g %s", small, large, unit), large/small, 12, "times")
	}
	pair := func(name string, pages int) (small, large *bench) {
		return newBench(filepath.Join(dir, name, "small"), pages, pages/2), newBench(filepath.Join(dir, name, "large"), 10*pages, 5*pages)
	}
	label := func(work string, small *bench) string { return fmt.Sprintf("%s, from %d pages", work, small.pages) }

	small, large := pair("builds", *pages)
	for _, t := range []task{{"a cold build", (*bench).coldBuild}, {"the first build with older notes", (*bench).buildWithOlderNotes}} {
		less := t.run(small)
		more := t.run(large)
		row(label(t.name, small), "s", less.cpu, more.cpu)
		row("its peak memory", "MB", less.megabytes, more.megabytes)
	}

	small, large = pair("commands", max(2, *pages/10))
	for _, t := range everyCommand {
		row(label(t.name, small), "s", t.run(small).cpu, t.run(large).cpu)
	}

	small, large = pair("macros", max(2, *pages/10))
	row(label("macros.json, a macro on each page", small), "MB", small.sizeOfMacros(), large.sizeOfMacros())

	few := newCrowd(filepath.Join(dir, "few"), 2**pages)
	many := newCrowd(filepath.Join(dir, "many"), 20**pages)
	row(fmt.Sprintf("every counter shifted, from %d notes", few.notes), "s", few.shift().cpu, many.shift().cpu)
	table.Row("the notes that it marks", "", float64(few.marked+many.marked), 0, "notes")
	must(table.Finish())
}

func (b *bench) initAgain() cost {
	return b.run(*cg, "--config", "../again/cg.toml", "init", "../site", "--site-url", siteURL, "--repo", "example/comments")
}

func (b *bench) firstDeploy() cost {
	b.run("git", "init", "--bare", "../public.git")
	return b.run(*cg, "site", "deploy")
}

// buildWithOlderNotes makes gh-pages/ look as if an earlier reading had written it.
func (b *bench) buildWithOlderNotes() cost {
	for name, data := range b.output() {
		must(os.WriteFile(name, []byte(strings.ReplaceAll(data, blocks.Reading+":", "h1:")), 0o644))
	}
	b.moveAside(filepath.Join(b.dir, "project", "local"))
	b.warm()
	return b.build()
}

func (b *bench) impactOfEditingAll() cost {
	b.commit()
	b.rewrite(func(_ int, page []byte) []byte { return bytes.ReplaceAll(page, []byte("<p>"), []byte("<p>not ")) })
	return b.run(*cg, "site", "impact")
}

// sizeOfMacros gives every page the same hundred macros, and one of its own.
func (b *bench) sizeOfMacros() float64 {
	var shared strings.Builder
	for i := range 100 {
		fmt.Fprintf(&shared, `\newcommand{\m%c%c}{\mathcal{M}_{%d}}`, 'a'+i/10, 'a'+i%10, i)
	}
	b.rewrite(func(n int, page []byte) []byte {
		preamble := fmt.Sprintf(`<main><div hidden>\(%s\)</div><p>\(\newcommand{\own}{x_{%d}}\)</p>`, &shared, n)
		return bytes.Replace(page, []byte("<main>"), []byte(preamble), 1)
	})
	b.build()
	info, err := os.Stat(filepath.Join(b.dir, "project", "gh-pages", "macros.json"))
	must(err)
	return float64(info.Size()) / 1e6
}
