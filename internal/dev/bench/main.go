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
	rounds = flag.Int("rounds", 21, "how often to run each")
	keep   = flag.String("write", "", "only write the site into this `folder`, for profiling")
	noted  = flag.Int("notes", 0, "how many notes -write gives the site, if not one for two pages")
	parse  = flag.String("parse", "", "only parse the pages in this `folder`: the yardstick")
	sized  = flag.Bool("measure", false, "only run the arguments, and print their time and peak memory")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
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
	b := &bench{dir: dir, self: self, samples: map[string][]float64{}}
	b.run("", *cg, "site", "build")
	return b
}

func (b *bench) run(name string, args ...string) {
	cmd := exec.Command(b.self, append([]string{"-measure"}, args...)...)
	cmd.Dir, cmd.Stderr = filepath.Join(b.dir, "project"), os.Stderr
	out, err := cmd.Output()
	must(err)
	var seconds, megabytes float64
	_, err = fmt.Sscan(string(out), &seconds, &megabytes)
	must(err)
	b.samples[name] = append(b.samples[name], seconds)
	b.samples[name+" MB"] = append(b.samples[name+" MB"], megabytes)
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[len(sorted)/2]
}

// chill takes away the cache and all generated files, leaving the notes and their kept texts. It moves them aside,
// since a file system is slow to make files just after thousands were deleted.
func (b *bench) chill() {
	aside, err := os.MkdirTemp(b.dir, "aside")
	must(err)
	names, err := filepath.Glob(filepath.Join(b.dir, "project", "gh-pages", "*"))
	must(err)
	for _, name := range append(names, filepath.Join(b.dir, "project", "local")) {
		if base := filepath.Base(name); base != "notes.json" && base != "kept" {
			must(os.Rename(name, filepath.Join(aside, filepath.Base(name))))
		}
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

const largeEvery = 3 // rounds

func compare() error {
	dir, err := os.MkdirTemp("", "cg-bench")
	must(err)
	defer os.RemoveAll(dir)
	*cg, err = filepath.Abs(*cg)
	must(err)
	b, large := newBench(filepath.Join(dir, "1"), *pages, *pages/2), newBench(filepath.Join(dir, "10"), 10**pages, 5**pages)
	crowds := []*crowd{newCrowd(filepath.Join(dir, "5"), 5**pages), newCrowd(filepath.Join(dir, "50"), 50**pages)}
	git := []string{"git", "-C", "../site", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "commit.gpgsign=false"}
	for _, args := range [][]string{{"init"}, {"add", "--all"}, {"commit", "--no-verify", "--message", "Pages"}} {
		b.run("", append(git, args...)...)
	}

	var warm map[string]string
	for round := range *rounds {
		b.chill()
		b.warm()
		b.run("check", *cg, "site", "check")
		b.run("parse", b.self, "-parse", "../site")
		b.run("cold", *cg, "site", "build")
		if warm != nil && !maps.Equal(warm, b.output()) {
			return errors.New("the build after an edit and the cold build differ")
		}
		b.run("same", *cg, "site", "build")
		b.edit()
		b.run("impact", *cg, "site", "impact")
		b.edit()
		b.run("edit", *cg, "site", "build")
		warm = b.output()
		if round%largeEvery == 0 {
			large.chill()
			large.warm()
			large.run("cold", *cg, "site", "build")
			for _, c := range crowds {
				c.shift()
			}
		}
	}
	b.composePrompts()
	return report(b, large, crowds)
}

func report(b, large *bench, crowds []*crowd) error {
	fmt.Printf("%d pages, %d cores, %s/%s, medians of %d; the bare parse takes %.3f s\n\n", *pages, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, *rounds, median(b.samples["parse"]))
	table := targets.NewTable(os.Stdout)
	ratio := func(work string, seconds []float64, every int, of string, target float64) {
		ratios := make([]float64, len(seconds))
		for i := range seconds {
			ratios[i] = seconds[i] / b.samples[of][i*every]
		}
		table.Row(work, fmt.Sprintf("%.3f s", median(seconds)), median(ratios), target, "of "+of)
	}
	ratio("cold build", b.samples["cold"], 1, "parse", 1.8)
	ratio("check", b.samples["check"], 1, "parse", 1.8)
	ratio("nothing changed", b.samples["same"], 1, "cold", 0.1)
	ratio("one page edited", b.samples["edit"], 1, "cold", 0.2)
	ratio("impact of that edit", b.samples["impact"], 1, "cold", 1.0/3)
	table.Row("peak memory, cold", "", median(b.samples["cold MB"]), 150, "MB")
	ratio("ten times the pages", large.samples["cold"], largeEvery, "cold", 12)
	table.Row("its peak memory", "", median(large.samples["cold MB"]), 600, "MB")
	ratio(fmt.Sprint(crowds[0].notes, " notes, every counter shifted"), crowds[0].samples["shifted"], largeEvery, "cold", 1+1)
	ratio("ten times the notes", crowds[1].samples["shifted"], largeEvery, "cold", 1+12)
	table.Row("a prompt", "", median(b.samples["prompt"]), 1, "s")
	table.Row("the first, which builds the index", fmt.Sprintf("%.0f MB", b.samples["index MB"][0]), b.samples["index"][0], 120, "s")
	return table.Finish()
}
