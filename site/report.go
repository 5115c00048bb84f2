package site

import (
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// Counts is the size of a site.
type Counts struct {
	Pages  int `json:"pages"`
	Blocks int `json:"blocks"`
	Notes  int `json:"notes"`
	Stale  int `json:"stale"`
	Coverage
}

// Coverage counts the blocks by what they are.
type Coverage = source.Coverage

// A Report is what a build found and did.
type Report struct {
	Counts
	Parsed   int       `json:"parsed"`   // pages that were not in the cache
	Injected int       `json:"injected"` // pages that got the line
	Written  int       `json:"written"`  // files of gh-pages/ that were written or deleted
	Moves    []Move    `json:"moves,omitempty"`
	Warnings diag.List `json:"warnings,omitempty"`
}

// A Move is a note that changed its state or its key.
type Move struct {
	Note  string `json:"note"`
	State string `json:"state"`
	Why   string `json:"why"`
}

func moves(before, after []notes.Note) (list []Move) {
	was := map[string]notes.Note{}
	for _, n := range before {
		was[n.ID] = n
	}
	for _, n := range after {
		switch old, known := was[n.ID]; {
		case old.Stale != n.Stale:
			list = append(list, Move{n.String(), n.Stale.String(), n.Why()})
		case known && old.Key != n.Key:
			list = append(list, Move{n.String(), n.Stale.String(), "it moved with its block from " + old.Key})
		}
	}
	return list
}

func count(pages *Pages, list []notes.Note) Counts {
	c := Counts{Pages: len(pages.Pages()), Blocks: pages.Len(), Notes: len(list), Coverage: pages.Coverage()}
	for _, n := range list {
		if n.Stale != pin.Current {
			c.Stale++
		}
	}
	return c
}

func unpinned(cfg *config.Config, list []notes.Note) diag.List {
	var names []string
	for _, n := range list {
		if n.Unpinned() {
			names = append(names, n.String())
		}
	}
	if names == nil {
		return nil
	}
	return diag.List{diag.Warnf("with no hash, and no rev such as 2026-10-16, these notes can never be marked stale: %s", phrase.Few(names)).
		At(cfg.Output(notestore.NotesFile), 0).Fixf("pin each with `cg note confirm N`")}
}
