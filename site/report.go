package site

import (
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// Counts is the size of a site.
type Counts struct {
	Pages  int `json:"pages"`
	Blocks int `json:"blocks"`
	Notes  int `json:"notes"`
	Stale  int `json:"stale"`
}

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
	c := Counts{Pages: len(pages.Pages()), Blocks: pages.Len(), Notes: len(list)}
	for _, n := range list {
		if n.Stale != notes.Current {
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
	return diag.List{diag.Warnf("with no hash, and no rev such as 2026-10-16, these notes can never be marked stale: %s", some(names)).
		At(cfg.Output(notesFile), 0).Fixf("pin each with `cg note confirm N`")}
}

// summary returns the pages' warnings in a few lines. Check lists them one by one.
func (p *Pages) summary() diag.List {
	list := p.Faults.Only(diag.Warning)
	statements, unnamed, dynamic := 0, 0, 0
	var others diag.List
	for _, page := range p.Pages() {
		unnamed += len(page.Unnamed)
		others = append(others, p.placed(page.Warnings)...)
		for _, b := range page.Blocks {
			if b.IsStatement() {
				statements++
			}
		}
		if page.Dynamic {
			dynamic++
		}
	}
	const giveIDs = "give each an id, or a label in its source"
	switch {
	case statements == 0 && unnamed > 0:
		list = append(list, diag.Warnf("no statement has an id, so readers can comment on sections only; found %d without one", unnamed).
			Fixf("%s; `cg site check` lists them", giveIDs))
	case statements == 0 && dynamic == 0:
		list = append(list, diag.Warnf("no statement with an id was found, so readers can comment on sections only").
			Fixf("`cg site blocks --skipped` shows the ids that were passed over"))
	case unnamed > 0:
		list = append(list, diag.Warnf("readers cannot comment on %s with no id", diag.Count(unnamed, "block")).Fixf("%s; `cg site check` lists them", giveIDs))
	}
	if dynamic > 0 {
		list = append(list, diag.Warnf("the blocks of %s seem to be drawn by script: there, headings with an id get chips as they appear, and any edit of the page marks its notes",
			diag.Count(dynamic, "page")).Fixf("to give chips to more than headings, set the workspace's blocks in cg.toml"))
	}
	const few = 3
	if len(others) > few+1 {
		others = append(others[:few], diag.Warnf("there are %d more warnings", len(others)-few).Fixf("`cg site check` lists them"))
	}
	return append(list, others...)
}
