package public

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// An Edit is one commit's worth of changes to the branch.
type Edit struct {
	From   *Branch
	Set    notestore.Set // what the branch has after it
	Commit string        // once it is pushed

	write  output.Files
	remove []string
}

// Unchanged returns the edit that pushes nothing.
func (b *Branch) Unchanged() *Edit { return &Edit{From: b, Set: b.Set} }

// Regenerate returns the edit that makes every file of cg's agree with the site and the set.
// The pages must be dated.
func (b *Branch) Regenerate(ctx context.Context, site *pin.Site, set notestore.Set, adopt bool) (*Edit, error) {
	if b.holdsSite(site.Index) {
		return nil, diag.Errorf("the branch %s of public.git holds the site's own pages, and cg never pushes there", b.cfg.Public.Branch).At(b.cfg.File, 0).
			Fixf("under [public], name a repository or a branch that is for the script and the notes alone")
	}
	g := output.Generator{Config: b.cfg, Site: site.Graph, Set: b.Publishable(set, site), Stored: b.Unchanged().file}
	want, err := g.All(ctx)
	if err != nil {
		return nil, err
	}
	b.addMarks(want)
	return b.editTo(want, g.Set, func(name string) bool {
		page, isIndex := output.IndexedPage(name)
		return isIndex && site.Page(page) == nil || notestore.Holds(name)
	}, adopt)
}

// addMarks keeps the branch's own .gitattributes, and claims in it what is wanted. Anyone's .nojekyll will do.
func (b *Branch) addMarks(want output.Files) {
	attributes := b.files[output.AttributesFile]
	claimed := slices.Clone(output.Marks)
	noJekyll := output.MarkOf(output.NoJekyllFile)
	if _, has := b.files[output.NoJekyllFile]; has && !output.Marked(attributes)[noJekyll] {
		delete(want, output.NoJekyllFile)
		claimed = slices.DeleteFunc(claimed, func(mark string) bool { return mark == noJekyll })
	}
	want[output.AttributesFile] = output.WithMarks(attributes, claimed)
}

// WithSet returns the edit that changes the set alone, and places no note anew.
// The list of notes takes its titles from the branch's own indexes, as its readers' pages do.
func (b *Branch) WithSet(ctx context.Context, set notestore.Set) (*Edit, error) {
	pages, err := b.Pages()
	if err != nil {
		return nil, err
	}
	notes.Render(set.Notes)
	g := output.Generator{Config: b.cfg, Site: depend.New(blocks.PublishedIndex(pages, nil), nil), Set: set}
	_ = json.Unmarshal(b.files[output.PagesFile], &g.Order) // without it the pages go by their paths
	want, err := g.OfNotes(ctx)
	if err != nil {
		return nil, err
	}
	return b.editTo(want, g.Set, notestore.Holds, false)
}

// editTo returns the edit that puts the wanted files on the branch, and removes those that
// are not wanted and that covers names. Unless adopt is set, it fails for a file in the way
// that the branch does not mark as cg's.
func (b *Branch) editTo(want output.Files, set notestore.Set, covers func(name string) bool, adopt bool) (*Edit, error) {
	e := &Edit{From: b, Set: set, write: output.Files{}}
	ours := output.Marked(b.files[output.AttributesFile])
	folders := foldersOf(want)
	var inTheWay []string
	for _, entry := range b.entries {
		name := entry.Path
		top, _, nested := strings.Cut(name, "/")
		_, wanted := want[name]
		_, topIsFile := want[top]
		stray := !wanted && covers(name)
		underFile := nested && topIsFile
		obstructs := folders[name] || underFile
		replaced := wanted || stray
		unmarked := replaced && !isShared(name) && !ours[output.MarkOf(name)]
		if obstructs || unmarked {
			inTheWay = append(inTheWay, name)
		}
		if obstructs || stray {
			e.remove = append(e.remove, name)
		}
	}
	if len(inTheWay) > 0 && !adopt {
		return nil, diag.Errorf("the branch %s has files that are not marked as cg's, and that a deploy would replace: %s", b.cfg.Public.Branch, phrase.Few(inTheWay)).
			Fixf("if they may go (git's history keeps them), run `cg site deploy --adopt`")
	}
	for name, data := range want {
		if old, ok := b.files[name]; !ok || !bytes.Equal(old, data) {
			e.write[name] = data
		}
	}
	return e, nil
}

func foldersOf(files output.Files) map[string]bool {
	folders := map[string]bool{}
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return folders
}

func (e *Edit) isEmpty() bool { return len(e.write)+len(e.remove) == 0 }

// Written returns the names of the files that the edit writes, in order.
func (e *Edit) Written() []string { return slices.Sorted(maps.Keys(e.write)) }

// Deleted returns the names of those that it removes.
func (e *Edit) Deleted() []string { return e.remove }

// file returns one of cg's files as it is once the edit is made.
func (e *Edit) file(name string) []byte {
	if data, ok := e.write[name]; ok {
		return data
	}
	return e.From.files[name]
}

// Revs returns the revs that the branch has once the edit is made.
func (e *Edit) Revs(site *blocks.Index) output.RevStore { return output.StoredRevs(site, e.file) }

// message words the commit. No text of a reader's goes into it.
func (e *Edit) message() string {
	added, edited, removed := notes.Difference(e.From.Set.Notes, e.Set.Notes)
	var parts []string
	for i, changed := range [][]notes.Note{added, edited, removed} {
		if len(changed) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", len(changed), [...]string{"added", "edited", "removed"}[i]))
		}
	}
	if parts == nil {
		return "Update the indexes"
	}
	return "Update the notes: " + strings.Join(parts, ", ")
}
