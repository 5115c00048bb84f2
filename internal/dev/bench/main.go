// Command bench times a cg binary on a generated site, and prints the table of
// docs/performance.md. It times whole processes, in rounds. A ratio is taken within each
// round and then its median, so that a machine that slows down slows both sides alike.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

var (
	cg     = flag.String("cg", "bin/cg", "the binary to time")
	pages  = flag.Int("pages", 1000, "the size of the site")
	rounds = flag.Int("rounds", 11, "how often to run each build")
	short  = flag.Bool("short", false, "a tenth of the pages and three rounds: enough to see that it runs, and too little to judge by")
	keep   = flag.String("write", "", "only write the site into this `folder`, for profiling")
	noted  = flag.Int("notes", 0, "how many notes -write gives the site, if not one for two pages")
	parse  = flag.String("parse", "", "only parse the pages in this `folder`: the yardstick")
	sized  = flag.Bool("measure", false, "only run the arguments, and print their time and peak memory")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *short {
		*pages, *rounds = max(1, *pages/10), 3
	}
	var err error
	switch {
	case *parse != "":
		err = parseAll(*parse)
	case *keep != "":
		err = writeSite(*keep, *pages, cmp.Or(*noted, *pages/2))
	case *sized:
		err = measure(flag.Args())
	default:
		err = compare()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseAll(dir string) error {
	names, err := filepath.Glob(filepath.Join(dir, "*", "*.html"))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range names {
		group.Go(func() error {
			data, err := os.ReadFile(name)
			if err == nil {
				_, err = goquery.NewDocumentFromReader(bytes.NewReader(data))
			}
			return err
		})
	}
	return errors.Join(err, group.Wait())
}

// measure is a small process of its own, because on Linux a child's peak memory starts at its parent's.
func measure(args []string) error {
	cmd, start := exec.Command(args[0], args[1:]...), time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	elapsed, peak := time.Since(start), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(elapsed.Seconds(), peak/1e6)
	return nil
}

// A bench is a generated site and what has been measured on it, by name.
type bench struct {
	dir, self string
	pages     int
	samples   map[string][]float64
}

func must(err error) {
	if err != nil {
		panic(err) // so that the deferred clean-up runs
	}
}

func newBench(dir string, pages, notes int) *bench {
	self, err := os.Executable()
	must(errors.Join(err, writeSite(dir, pages, notes)))
	b := &bench{dir: dir, self: self, pages: pages, samples: map[string][]float64{}}
	b.run("", *cg, "site", "build")
	return b
}

// run times a command, and returns its seconds.
func (b *bench) run(name string, args ...string) float64 {
	cmd := exec.Command(b.self, append([]string{"-measure"}, args...)...)
	cmd.Dir, cmd.Stderr = filepath.Join(b.dir, "project"), os.Stderr
	out, err := cmd.Output()
	must(err)
	var seconds, megabytes float64
	_, err = fmt.Sscan(string(out), &seconds, &megabytes)
	must(err)
	b.samples[name] = append(b.samples[name], seconds)
	b.samples[name+" MB"] = append(b.samples[name+" MB"], megabytes)
	return seconds
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[len(sorted)/2]
}

// chill takes away the cache and all generated files, leaving the notes and the texts that they remember.
func (b *bench) chill() {
	names, err := filepath.Glob(filepath.Join(b.dir, "project", "gh-pages", "*"))
	must(err)
	b.moveAside(slices.DeleteFunc(append(names, filepath.Join(b.dir, "project", "local")), func(name string) bool {
		return slices.Contains([]string{"notes.json", "kept", "pins.jsonl"}, filepath.Base(name))
	})...)
}

// moveAside takes the place of deleting, since a file system is slow to make files just after thousands were deleted.
func (b *bench) moveAside(names ...string) {
	aside, err := os.MkdirTemp(b.dir, "aside")
	must(err)
	for _, name := range names {
		must(os.Rename(name, filepath.Join(aside, filepath.Base(name))))
	}
	syscall.Sync()
}

// warm reads the pages and the kept texts. The system may have dropped some from memory since
// the last round, and a ratio must not set a build that waits for the disk against one that does not.
func (b *bench) warm() {
	for _, pattern := range []string{"site/*/*.html", "project/gh-pages/kept/*"} {
		names, err := filepath.Glob(filepath.Join(b.dir, pattern))
		must(err)
		for _, name := range names {
			_, err := os.ReadFile(name)
			must(err)
		}
	}
}

// edit changes a word of the first definition on a page in the middle of the site.
func (b *bench) edit() {
	name := filepath.Join(b.dir, "site", pagePath(*pages/2))
	data, err := os.ReadFile(name)
	must(errors.Join(err, os.WriteFile(name, bytes.Replace(data, []byte("</h4>\n<p>"), []byte("</h4>\n<p>not "), 1), 0o644)))
	time.Sleep(50 * time.Millisecond) // nobody saves a page and builds within one tick of the clock
}

func (b *bench) output() map[string]string {
	files := map[string]string{}
	must(filepath.WalkDir(filepath.Join(b.dir, "project", "gh-pages"), func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(name)
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// rewrite writes every page again, as a generator does.
func (b *bench) rewrite(edit func(n int, page []byte) []byte) {
	for n := range b.pages {
		name := filepath.Join(b.dir, "site", pagePath(n))
		page, err := os.ReadFile(name)
		must(err)
		must(os.WriteFile(name, edit(n, page), 0o644))
	}
	syscall.Sync()
	time.Sleep(200 * time.Millisecond) // cg leaves a page alone that may still be growing.
}

var scriptLine = regexp.MustCompile(`<script src="[^"]*comments.js" defer></script>\n`)

func (b *bench) commit() {
	git := []string{"git", "-C", "../site", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "commit.gpgsign=false"}
	for _, args := range [][]string{{"init"}, {"add", "--all"}, {"commit", "--no-verify", "--message", "Pages"}} {
		b.run("", append(git, args...)...)
	}
}

func compare() error {
	dir, err := os.MkdirTemp("", "cg-bench")
	must(err)
	defer os.RemoveAll(dir)
	*cg, err = filepath.Abs(*cg)
	must(err)
	b := newBench(filepath.Join(dir, "builds"), *pages, *pages/2)
	b.commit()
	b.timeBuilds()
	b.composePrompts()
	fmt.Printf("%d pages, %d cores, %s/%s, medians of %d; the bare parse takes %.3f s\n\n",
		*pages, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, *rounds, median(b.samples["parse"]))
	table := targets.NewTable(os.Stdout)
	b.report(table)
	compareSizes(dir, table)
	return table.Finish()
}

func (b *bench) timeBuilds() {
	var afterEdit map[string]string
	for range *rounds {
		b.chill()
		b.warm()
		b.run("check", *cg, "site", "check")
		b.run("parse", b.self, "-parse", "../site")
		b.run("cold", *cg, "site", "build")
		if afterEdit != nil && !maps.Equal(afterEdit, b.output()) {
			must(errors.New("the build after an edit and the cold build differ"))
		}
		b.run("unchanged", *cg, "site", "build")
		b.rewrite(func(_ int, page []byte) []byte { return page })
		b.run("regenerated", *cg, "site", "build")
		b.rewrite(func(_ int, page []byte) []byte { return scriptLine.ReplaceAll(page, nil) })
		b.run("regenerated without the line", *cg, "site", "build")
		b.edit()
		b.run("impact of one edit", *cg, "site", "impact")
		b.edit()
		b.run("one edit", *cg, "site", "build")
		afterEdit = b.output()
	}
}

func (b *bench) report(table *targets.Table) {
	inParses := func(work string, target float64) {
		ratios := slices.Clone(b.samples[work])
		for i := range ratios {
			ratios[i] /= b.samples["parse"][i]
		}
		table.Row(work, fmt.Sprintf("%.3f s", median(b.samples[work])), median(ratios), target, "parses")
	}
	inParses("regenerated", 0.6)
	inParses("regenerated without the line", 2)
	inParses("one edit", 0.35)
	inParses("unchanged", 0.1)
	inParses("cold", 2)
	table.Row("its peak memory", "", median(b.samples["cold MB"]), 200, "MB")
	inParses("check", 2)
	inParses("impact of one edit", 2.0/3)
	table.Row("a prompt", "", median(b.samples["prompt"]), 1, "s")
	table.Row("the first, which builds the index", fmt.Sprintf("%.0f MB", b.samples["index MB"][0]), b.samples["index"][0], 120, "s")
}

// compareSizes does each piece of work once on some input, and once on ten times as much.
func compareSizes(dir string, table *targets.Table) {
	row := func(work, unit string, small, large float64) {
		table.Row("ten times: "+work, fmt.Sprintf("%.3g and %.3g %s", small, large, unit), large/small, 12, "times")
	}
	sites := map[int]*bench{} // by their number of pages
	ofSize := func(pages int) *bench {
		if sites[pages] == nil {
			sites[pages] = newBench(filepath.Join(dir, fmt.Sprint("pages-", pages)), pages, pages/2)
		}
		return sites[pages]
	}
	for _, s := range scalings() {
		row(s.work, s.unit, s.cost(ofSize(s.pages)), s.cost(ofSize(10*s.pages)))
	}
	row("peak memory, cold", "MB", ofSize(*pages).samples["cold MB"][0], ofSize(10 * *pages).samples["cold MB"][0])
	few, many := newCrowd(filepath.Join(dir, "few"), 5**pages), newCrowd(filepath.Join(dir, "many"), 50**pages)
	few.shift()
	many.shift()
	row("the notes, every counter shifted", "s", few.samples["shifted"][0], many.samples["shifted"][0])
}
