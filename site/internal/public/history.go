package public

import (
	"context"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// findBase works out what the branch and the working set last had in common. A branch without
// notes.json, such as one that was deleted and made again, has deleted nothing.
//
// A note that is gone from the branch was deleted there only if the branch's history leads
// through the notes as they were last seen. After a reset or a forced push it does not.
func (b *Branch) findBase(ctx context.Context, state *notestore.State) (err error) {
	if _, ok := b.files[notestore.NotesFile]; !ok {
		return nil
	}
	if !state.KnowsBranch() || state.Base == nil {
		return b.findTakenDown(ctx)
	}
	b.base, err = state.LastSeen()
	if err != nil {
		return err
	}
	_, edited, removed := notes.Difference(b.base.Notes, b.Set.Notes)
	if len(edited)+len(removed) == 0 {
		return nil
	}
	intact, err := b.onceHad(ctx, b.base.Notes)
	if !intact {
		b.lost = slices.Concat(removed, edited)
	}
	return err
}

// findTakenDown stands in for a base that is lost, so that a note which was taken down on the
// branch is not taken for a new one. An orphan is left out, since a deploy may have brought it home.
func (b *Branch) findTakenDown(ctx context.Context) error {
	seen := b.Set.Notes
	err := b.eachVersion(ctx, func(then []notes.Note) bool {
		gone := notestore.Set{Notes: then}.Without(seen).Notes
		seen = slices.Concat(seen, gone)
		b.takenDown = append(b.takenDown, slices.DeleteFunc(gone, func(n notes.Note) bool { return n.Stale == pin.Orphaned })...)
		return true
	})
	b.base = notestore.Set{Notes: b.takenDown}
	return err
}

func (b *Branch) onceHad(ctx context.Context, list []notes.Note) (had bool, err error) {
	err = b.eachVersion(ctx, func(then []notes.Note) bool {
		_, edited, removed := notes.Difference(list, then)
		had = len(edited)+len(removed) == 0
		return !had
	})
	return had, err
}

func (b *Branch) downloadHistory(ctx context.Context) error {
	return b.download(ctx, "--depth=2147483647") // --unshallow fails for a history of one commit.
}

// eachVersion gives visit the notes of each commit that changed them, the latest first, until it returns false.
func (b *Branch) eachVersion(ctx context.Context, visit func([]notes.Note) bool) error {
	if err := b.downloadHistory(ctx); err != nil {
		return err
	}
	versions, err := b.repo.Versions(ctx, b.Commit, notestore.NotesFile)
	if err != nil {
		return err
	}
	for i := range versions {
		versions[i].Path = versions[i].Object
	}
	const atOnce = 32
	for some := range slices.Chunk(versions, atOnce) {
		files, err := b.repo.Read(ctx, some)
		if err != nil {
			return err
		}
		for _, version := range some {
			then, err := notestore.ParseNotes(notestore.NotesFile, files[version.Path])
			if err == nil && !visit(then) {
				return nil
			}
		}
	}
	return nil
}

// EverIndexed returns the pages of which some commit of the branch has an index.
func (b *Branch) EverIndexed(ctx context.Context) (map[string]bool, error) {
	if err := b.downloadHistory(ctx); err != nil {
		return nil, err
	}
	names, err := b.repo.EverHad(ctx, b.Commit)
	pages := map[string]bool{}
	for _, name := range names {
		if page, ok := output.IndexedPage(name); ok {
			pages[page] = true
		}
	}
	return pages, err
}

func (b *Branch) lostHistory() error {
	return diag.Errorf("the branch %s has lost history, as by a reset or a forced push, and with it %s:\n  %s",
		b.cfg.Public.Branch, diag.Count(len(b.lost), "note"), strings.Join(notestore.Describe("", b.lost), "\n  ")).
		Fixf("put yours back with `cg site deploy --keep local`, or take the branch as it is with `cg site deploy --keep branch`")
}
