package public

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// Deployed returns what the branch's indexes say of the site.
func (b *Branch) Deployed() source.Deployed { return b.Unchanged().Deployed() }

// Deployed returns what the branch's indexes say of the site once the edit is made.
func (e *Edit) Deployed() source.Deployed {
	d := source.Deployed{Commit: cmp.Or(e.Commit, e.From.Commit), Pages: map[string]source.Indexed{}, Links: map[string]string{}}
	files := maps.Clone(e.From.files)
	maps.Copy(files, e.write)
	for _, name := range e.remove {
		delete(files, name)
	}
	for name, data := range files {
		page, isIndex := output.IndexedPage(name)
		var index struct {
			source.Indexed
			Link string `json:"link"`
		}
		switch {
		case !isIndex || !filepath.IsLocal(page) || json.Unmarshal(data, &index) != nil: // A damaged index vouches for nothing.
		case index.Link != "":
			d.Links[page] = index.Link
		default:
			d.Pages[page] = index.Indexed
		}
	}
	return d
}

// HasBlock reports whether the branch's index of a page has a key, so that readers would see a note under it.
func (b *Branch) HasBlock(page, key string) bool {
	type block struct{ Key string }
	var index struct{ Blocks []block }
	_ = json.Unmarshal(b.files[output.IndexFile(page)], &index) // An index that is missing or damaged has none.
	return slices.Contains(index.Blocks, block{key})
}

// PublicMacros returns a function that reports whether the branch shows a definition of a macro.
func (b *Branch) PublicMacros() func(name, definition string) bool {
	var file struct{ Sets []map[string]string }
	_ = json.Unmarshal(b.files[output.MacrosFile], &file) // A file that is missing or damaged shows none.
	shown := map[[2]string]bool{}
	for _, set := range file.Sets {
		for name, definition := range set {
			shown[[2]string{name, definition}] = true
		}
	}
	return func(name, definition string) bool { return shown[[2]string{name, definition}] }
}

// Head returns the branch's commit without fetching it, or "" if there is no branch.
func Head(ctx context.Context, cfg *config.Config) (string, error) {
	ref := "refs/heads/" + cfg.Public.Branch
	heads, err := git.Repo{Dir: cfg.Dir}.Heads(ctx, cfg.Public.Git, ref)
	return heads[ref], err
}
