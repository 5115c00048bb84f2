// Command bench times a cg binary on a generated site, and prints each figure beside its target.
// It times whole processes, in rounds. A ratio is taken within each round and then its median, so
// that a machine that slows down slows both sides alike.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/sync/errgroup"
)

var (
	cg     = flag.String("cg", "bin/cg", "the binary to time")
	pages  = flag.Int("pages", 1000, "the size of the site")
	rounds = flag.Int("rounds", 7, "how often to run each build")
	only   = flag.String("only", "", "run just one `part`: builds, prompts or scaling")
	keep   = flag.String("write", "", "only write the site into this `folder`, for profiling")
	noted  = flag.Int("notes", 0, "how many notes -write gives the site, if not one for two pages")
	parse  = flag.String("parse", "", "only parse the pages in this `folder`: the yardstick")
	sized  = flag.Bool("measure", false, "only run the arguments, and print their time, CPU time and peak memory")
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
		runParts()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func runParts() {
	dir, err := os.MkdirTemp("", "cg-bench")
	must(err)
	defer os.RemoveAll(dir)
	*cg, err = filepath.Abs(*cg)
	must(err)
	fmt.Printf("%d cores, %s/%s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, part := range []struct {
		name string
		run  func(dir string)
	}{{"builds", timeBuilds}, {"prompts", timePrompts}, {"scaling", compareSizes}} {
		if *only == "" || *only == part.name {
			part.run(filepath.Join(dir, part.name))
		}
	}
}

func must(err error) {
	if err != nil {
		panic(err) // A panic lets the deferred clean-up run.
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
	cmd := exec.Command(args[0], args[1:]...)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	elapsed := time.Since(start)
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	fmt.Println(elapsed.Seconds(), cpu.Seconds(), peak/1e6)
	return nil
}
