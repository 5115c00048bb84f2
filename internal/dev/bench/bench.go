package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// A bench is a generated site that has been built once.
type bench struct {
	dir, self string
	pages     int
}

func newBench(dir string, pages, notes int) *bench {
	self, err := os.Executable()
	must(errors.Join(err, writeSite(dir, pages, notes)))
	b := &bench{dir: dir, self: self, pages: pages}
	b.build()
	return b
}

// A cost is what one run of a command took.
type cost struct{ seconds, cpu, megabytes float64 }

// run runs a command in the project's folder.
func (b *bench) run(args ...string) (c cost) {
	cmd := exec.Command(b.self, append([]string{"-measure"}, args...)...)
	cmd.Dir = filepath.Join(b.dir, "project")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(err)
	_, err = fmt.Sscan(string(out), &c.seconds, &c.cpu, &c.megabytes)
	must(err)
	return c
}

func (b *bench) build() cost { return b.run(*cg, "site", "build") }

func (b *bench) coldBuild() cost {
	b.chill()
	b.warm()
	return b.build()
}

// median returns that of a figure for each of some runs.
func median(runs int, figure func(run int) float64) float64 {
	figures := make([]float64, runs)
	for i := range figures {
		figures[i] = figure(i)
	}
	slices.Sort(figures)
	return figures[runs/2]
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
	for _, pattern := range []string{"site/*/*.html", "project/gh-pages/pins.jsonl"} {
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
	name := filepath.Join(b.dir, "site", pagePath(b.pages/2))
	data, err := os.ReadFile(name)
	must(errors.Join(err, os.WriteFile(name, bytes.Replace(data, []byte("</h4>\n<p>"), []byte("</h4>\n<p>not "), 1), 0o644)))
	time.Sleep(50 * time.Millisecond) // Nobody saves a page and builds within one tick of the clock.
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
		b.run(append(git, args...)...)
	}
}

func (b *bench) regenerate() cost {
	b.rewrite(func(_ int, page []byte) []byte { return page })
	return b.build()
}

func (b *bench) regenerateWithoutLine() cost {
	b.rewrite(func(_ int, page []byte) []byte { return scriptLine.ReplaceAll(page, nil) })
	return b.build()
}
