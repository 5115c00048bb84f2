package scriptline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// Edits is what came of a Rewrite.
type Edits struct {
	Changed int
	Busy    []string // the pages that were left alone, since another program was writing them

	lost map[string][]string // the pages that could not keep something, by what it is
}

// Warnings says what the edited pages have lost.
func (e Edits) Warnings() (list diag.List) {
	for _, what := range slices.Sorted(maps.Keys(e.lost)) {
		list = append(list, diag.Warnf("a page is replaced by a new file, so these could not keep their %s: %s", what, phrase.Few(slices.Sorted(slices.Values(e.lost[what])))).
			Fixf("to leave the files alone, put the line in your generator's template"))
	}
	return list
}

// Rewrite edits the pages under root by With or Without. It reads each one afresh, and leaves
// alone one that another program is writing.
func Rewrite(ctx context.Context, root string, pages []string, edit func(page string, data []byte) []byte) (Edits, error) {
	edits := Edits{lost: map[string][]string{}}
	const atOnce = 500 // Both versions of so many pages are in memory.
	for some := range slices.Chunk(pages, atOnce) {
		if err := ctx.Err(); err != nil {
			return edits, err
		}
		rewrites := parallel.Map(some, func(page string) *rewrite { return planRewrite(root, page, edit) })
		var due []*atomicfile.Replacement
		for _, r := range rewrites {
			if r.old != nil {
				due = append(due, &r.Replacement)
			}
		}
		atomicfile.ReplaceAll(due)
		var failure error
		for _, r := range rewrites {
			failure = cmp.Or(failure, edits.add(r))
		}
		if failure != nil {
			return edits, failure
		}
	}
	return edits, nil
}

// A rewrite is the edit of one page.
type rewrite struct {
	atomicfile.Replacement
	page string
	old  fs.FileInfo // nil if there is nothing to replace
}

func planRewrite(root, page string, edit func(page string, data []byte) []byte) *rewrite {
	r := &rewrite{page: page}
	r.Path = filepath.Join(root, page)
	r.Was, r.Err = os.ReadFile(r.Path)
	if r.Err != nil {
		return r
	}
	r.Data = edit(page, r.Was)
	if bytes.Equal(r.Data, r.Was) {
		return r
	}
	r.old, r.Err = os.Stat(r.Path)
	if r.Err == nil {
		atomicfile.AwaitQuiet(r.old, patience(r.Was))
	}
	return r
}

// add enters what came of a page, and returns its failure if that is one to stop for.
func (e *Edits) add(r *rewrite) error {
	switch {
	case errors.Is(r.Err, atomicfile.ErrChanged), errors.Is(r.Err, fs.ErrNotExist):
		e.Busy = append(e.Busy, r.page)
	case r.Err != nil:
		return diag.Errorf("the page is left as it was, since it cannot be replaced: %v", r.Err).At(r.Path, 0).
			Fixf("make it readable and its folder writable, or add it to exclude in cg.toml")
	case r.old != nil:
		e.Changed++
		if what := atomicfile.Loses(r.old); what != "" {
			e.lost[what] = append(e.lost[what], r.page)
		}
	}
	return nil
}

// patience is how long a page must have been left alone to count as finished. A generator may
// pause between the pieces of one, and only its last tag shows that no more are to come.
func patience(page []byte) time.Duration {
	const tail = 512 // room for a generator's closing comment
	if bytes.Contains(bytes.ToLower(page[max(0, len(page)-tail):]), []byte("</html>")) {
		return 100 * time.Millisecond
	}
	return 2 * time.Second
}
