// Command history measures how notes fare on a site's real edits. Given folders with its versions
// in order, it pins a note on every block of each and places them in the next.
//
// Whether a place is right takes a reader, so it prints each case that is open to doubt as a line of
// JSON, and the counts on standard error. With -terms it prints a sample of each version's dependencies
// on terms instead, to be read likewise. With -edits it makes seeded edits of its own. It changes none of the folders.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

var out = json.NewEncoder(os.Stdout)

func main() {
	log.SetFlags(0)
	file := flag.String("config", config.FileName, "the settings `file`, whose workspaces fit every version")
	terms := flag.Int("terms", 0, "print this `many` of the terms that blocks use, drawn at random")
	edits := flag.Int("edits", 0, "change a symbol or negate a claim this `many` times, and count the notes that are not marked")
	seed := flag.Uint64("seed", 1, "of those draws")
	flag.Parse()

	var then *pin.Site
	for _, dir := range flag.Args() {
		cfg := project(*file, dir, *edits > 0)
		now := read(cfg)
		random := rand.New(rand.NewPCG(*seed, 0))
		switch {
		case *terms > 0:
			sampleTerms(dir, now, *terms, random)
		case *edits > 0:
			seedEdits(cfg, dir, now, *edits, random)
		case then != nil:
			replay(dir, then, now)
		}
		then = now
	}
}

// project returns the settings for one version. Each has a folder of its own beside the settings, so that
// it is drawn only once. One that is to be edited is copied there.
func project(file, pages string, toEdit bool) *config.Config {
	cfg, err := config.Load(file)
	must(err)
	cfg.Site.Root, err = filepath.Abs(pages)
	must(err)
	cfg.Dir = cfg.Local("history", filepath.Base(cfg.Site.Root))
	must(os.MkdirAll(cfg.Dir, 0o700))
	if toEdit {
		cfg.Site.Root = filepath.Join(cfg.Dir, "edited")
		must(os.RemoveAll(cfg.Site.Root))
		must(os.CopyFS(cfg.Site.Root, os.DirFS(pages)))
	}
	return cfg
}

func read(cfg *config.Config) *pin.Site {
	pages, err := site.Working(context.Background(), cfg)
	must(err)
	if unread := pages.Unread(); len(unread) > 0 {
		log.Printf("%d pages could not be read, such as %s", len(unread), unread[0])
	}
	return pages.Site
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
