package site

import (
	"cmp"
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A NewNote is a note to be published.
type NewNote struct {
	ID         string // the same on every attempt, so that it is added once
	Key, Hash  string // find its block
	Issue      int
	By         string
	Kind       notes.Kind
	Text       string
	Date       string // "" is today
	WrittenFor string // the block's hash when the text was drafted; "" is its hash on the branch
	Corrects   bool   // it takes the place of a note that has its ID and another text
}

// An Amendment is what the branch's second writer wants changed.
type Amendment struct {
	Add     []NewNote
	Refresh *Pages // the Published pages, to bring the indexes and marks up to date with; or nil
	DryRun  bool
}

// An Outcome is what came of an Amendment.
type Outcome struct {
	Added     map[string]string // by note id, the URL of its block; also if it was there already
	Refused   map[string]error  // by note id
	Refreshed bool              // in a dry run: a refresh is due
	Commit    string            // "" if nothing was pushed
	Warnings  diag.List
}

// Amend adds notes and refreshes the branch, in at most one commit. It reads the branch and
// the published pages only, so none of the maintainer's undeployed work goes out with it.
// It uses no network if there is nothing to add and the pages have not moved.
func Amend(ctx context.Context, cfg *config.Config, a Amendment) (*Outcome, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	s, err := loadState(cfg)
	if err != nil {
		return nil, err
	}
	var warnings diag.List
	switch {
	case a.Refresh == nil:
	case cfg.Site.Git == "", a.Refresh.root == cfg.Site.Root, s.Remote == remoteName(cfg) && s.Pages == a.Refresh.fingerprint():
		a.Refresh = nil
	case a.Refresh.sound() != nil:
		warnings = append(warnings, diag.Warnf("the branch is not refreshed, since the published pages have a fault: %v", a.Refresh.sound()))
		a.Refresh = nil
	}
	out := &Outcome{Warnings: warnings}
	if len(a.Add) == 0 && a.Refresh == nil {
		return out, nil
	}

	e, err := onBranch(ctx, cfg, a.DryRun, func(b *branch) (*edit, error) {
		out.Added, out.Refused = map[string]string{}, map[string]error{}
		if a.Refresh == nil {
			return b.addOnly(a.Add, out)
		}
		site := a.Refresh.Index
		setRevs(site, b.revs(site), loadMemory(cfg).revs(site))
		return b.regenerate(a.Refresh, b.withNotes(site, a.Add, out), false)
	})
	if err != nil || a.DryRun {
		out.Refreshed = err == nil && a.Refresh != nil
		return out, err
	}
	out.Commit, out.Refreshed = e.commit, a.Refresh != nil && e.commit != ""
	out.Warnings = append(out.Warnings, s.foreignScript(e)...)
	if err := s.follow(cfg, a.Refresh, e); err != nil {
		out.Warnings = append(out.Warnings, diag.Warnf("gh-pages/ does not have the branch's notes yet: %v", err))
	}
	return out, nil
}

// addOnly returns the edit that adds notes against the branch's own indexes.
func (b *branch) addOnly(add []NewNote, out *Outcome) (*edit, error) {
	if !b.isIndexed() {
		return nil, diag.Errorf("the branch %s has no index of the pages yet, so a note has no place there", b.cfg.Public.Branch).
			Fixf("run `cg site build && cg site deploy` first")
	}
	pages, err := b.pages()
	if err != nil {
		return nil, err
	}
	list := b.withNotes(blocks.NewIndex(pages, b.cfg.Aliases), add, out)
	if slices.EqualFunc(list, b.notes, func(a, b notes.Note) bool { return a.Text == b.Text }) {
		return &edit{from: b, notes: list}, nil
	}
	site, want := blocks.NewIndex(pages, nil), files{} // a new alias is undeployed work too
	list = ready(site, list)
	if err := want.addNotes(b.cfg, site, list); err != nil {
		return nil, err
	}
	e, err := b.editTo(want, false, false)
	if err == nil {
		e.setNotes(list)
	}
	return e, err
}

// withNotes returns the branch's notes and those new ones that it lacks.
func (b *branch) withNotes(site *blocks.Index, add []NewNote, out *Outcome) []notes.Note {
	list := slices.Clone(b.notes)
	for _, a := range add {
		block := site.Find(a.Key, a.Hash)
		i := slices.IndexFunc(list, func(n notes.Note) bool { return n.ID == a.ID })
		if i >= 0 && (!a.Corrects || list[i].Text == a.Text) {
			block = cmp.Or(list[i].Block(site), &blocks.Block{Page: list[i].Page})
			out.Added[a.ID] = b.cfg.Site.URL + block.Href()
			continue
		}
		err := notes.Check(a.Text)
		if block == nil {
			err = diag.Errorf("the deployed index has no block %s", a.Key).Fixf("run `cg site deploy` if the block is new, or name another block")
		}
		if err != nil {
			out.Refused[a.ID] = err
			continue
		}
		n := notes.Note{ID: a.ID, Issue: a.Issue, By: a.By, Kind: a.Kind, Text: a.Text, Date: cmp.Or(a.Date, today())}
		n.Pin(site, block)
		n.Hash = cmp.Or(a.WrittenFor, n.Hash)
		if i >= 0 {
			list = slices.Delete(list, i, i+1)
		}
		list, out.Added[a.ID] = append(list, n), b.cfg.Site.URL+block.Href()
	}
	return list
}

// follow takes what an amendment left on the branch into the working file, where that
// needs no decision of the maintainer's. Otherwise the next deploy asks for it.
func (s *state) follow(cfg *config.Config, refreshed *Pages, e *edit) error {
	local, err := s.workingNotes(cfg)
	if err != nil || s.NotesFor != cfg.Public.URL {
		return err
	}
	base, err := s.base(cfg)
	if err != nil {
		return err
	}
	if _, had := e.from.files[notesFile]; !had {
		base = nil
	}
	if s.Remote != remoteName(cfg) {
		s.Remote, s.Base, s.Pages, s.Script = remoteName(cfg), nil, "", ""
	}
	if refreshed != nil {
		s.generated(refreshed, e)
	}
	if _, conflicts := notes.Merge(base, local, e.notes, notes.Neither); len(conflicts) > 0 {
		_, err = s.save(cfg)
		return err
	}
	return s.catchUp(cfg, base, e.notes)
}
