// Command drawn times a cg binary on a generated site whose pages are drawn by script, against
// loading the same pages in the same browser.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

var (
	cg      = flag.String("cg", "bin/cg", "the binary to time")
	browser = flag.String("browser", "chromium", "the browser, by name or path")
	pages   = flag.Int("pages", 200, "the size of the site")
	rounds  = flag.Int("rounds", 3, "how often to run each")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// A bench is the generated site and what has been measured on it, by name.
type bench struct {
	dir     string
	samples map[string][]float64
}

func run() (err error) {
	b := &bench{samples: map[string][]float64{}}
	b.dir, err = os.MkdirTemp("", "cg-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	*browser, err = exec.LookPath(*browser)
	if err != nil {
		return fmt.Errorf("%w; name one with -browser", err)
	}
	*cg, err = filepath.Abs(*cg)
	if err != nil {
		return err
	}
	if err := writeSite(b.dir, *pages, *browser); err != nil {
		return err
	}
	for round := range *rounds {
		if err := b.round(round); err != nil {
			return err
		}
	}
	return b.report()
}

func (b *bench) round(n int) error {
	if err := errors.Join(os.RemoveAll(filepath.Join(b.dir, "local")), os.RemoveAll(filepath.Join(b.dir, "gh-pages"))); err != nil {
		return err
	}
	if err := errors.Join(b.time("load", b.load), b.time("draw", b.build), b.time("same", b.build)); err != nil {
		return err
	}
	b.samples["ratio"] = append(b.samples["ratio"], b.samples["draw"][n]/b.samples["load"][n])
	name := filepath.Join(b.dir, "site", pagePath(*pages/2))
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name, bytes.Replace(data, []byte(".** "), []byte(".** Not "), 1), 0o644), b.time("edit", b.build))
}

// time notes how long some work takes, and how often cg starts the browser in it.
func (b *bench) time(name string, work func() error) error {
	starts := func() int {
		data, _ := os.ReadFile(filepath.Join(b.dir, startsFile))
		return len(data)
	}
	before := starts()
	start := time.Now()
	err := work()
	b.samples[name] = append(b.samples[name], time.Since(start).Seconds())
	b.samples[name+" starts"] = append(b.samples[name+" starts"], float64(starts()-before))
	return err
}

func (b *bench) build() error {
	cmd := exec.Command(*cg, "site", "build")
	cmd.Dir = b.dir
	out, err := cmd.CombinedOutput()
	if want := fmt.Sprintf(" %d steps", *pages*stepsPerPage); err != nil || !bytes.Contains(out, []byte(want)) {
		return errors.Join(err, fmt.Errorf("cg site build did not find%s:\n%s", want, out))
	}
	return nil
}

// load is the yardstick: it opens each page from a server on loopback and waits for the load event, in a tab for each core.
func (b *bench) load() error {
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(b.dir, "site"))))
	defer server.Close()
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(*browser), chromedp.DisableGPU, chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()
	ctx, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(ctx); err != nil {
		return err
	}
	var tabs errgroup.Group
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		tabs.Go(func() error {
			loaded := make(chan struct{}, 1)
			tab, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
				if _, ok := event.(*page.EventLoadEventFired); ok {
					select {
					case loaded <- struct{}{}:
					default:
					}
				}
			}))
			defer closeTab()
			err := chromedp.Do(tab)
			for n := first; n < *pages && err == nil; n += count {
				_, err = chromedp.Call(tab, page.Navigate, page.NavigateParams{URL: server.URL + "/" + pagePath(n)})
				if err == nil {
					<-loaded
				}
			}
			return err
		})
	}
	return tabs.Wait()
}

func (b *bench) report() error {
	median := func(name string) float64 { return slices.Sorted(slices.Values(b.samples[name]))[*rounds/2] }
	seconds := func(name string) string { return fmt.Sprintf("%.3f s", median(name)) }
	fmt.Printf("%d drawn pages, %d cores, medians of %d; loading them takes %.1f s\n\n", *pages, runtime.NumCPU(), *rounds, median("load"))
	table := targets.NewTable(os.Stdout)
	table.Row("drawing every page", seconds("draw"), median("ratio"), 1.5, "of loading")
	table.Row("nothing changed", seconds("same"), slices.Max(b.samples["same starts"]), 0, "browsers started")
	table.Row("one drawn page edited", seconds("edit"), median("edit"), 3, "s")
	return table.Finish()
}
