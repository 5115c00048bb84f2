// Package search finds the passages of a site that bear on a question. It keeps a full-text
// index in one folder, which it may throw away at any time. The index stores no text, so a
// search returns nothing but passages that its caller has just handed in.
package search

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// format changes with all that decides what the index holds for a passage.
const format = 4

// A Passage is a stretch of a page.
type Passage struct {
	Title string `json:"title"` // what it stands under
	Names string `json:"names"` // the words that it sets in bold or italics, as one does where a word is introduced
	Text  string `json:"text"`
}

// id names a passage by its content, so that an edit costs only the passages that it changes.
func (p Passage) id() string {
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(p.Title+"\x00"+p.Names+"\x00"+p.Text)))
}

// An Index is an open index of a list of passages.
type Index struct {
	bleve     bleve.Index
	ids       []string       // of each passage in the list
	positions map[string]int // in the list, by id
}

// contents says what an index holds. It is written after the index is closed, and removed
// before it is changed, so an index that a kill or a full disk cut short has none.
type contents struct {
	Format   int              `json:"format"`
	Passages []string         `json:"passages"` // their ids
	Files    map[string]int64 `json:"files"`    // their sizes
}

// With brings the index in dir up to date with a list of passages, and lends it to use.
func With(ctx context.Context, dir string, passages []Passage, use func(*Index) error) error {
	const patience = 2 * time.Minute // Another run may be building it.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := lock.TryLockContext(wait, 50*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	x := &Index{ids: parallel.Map(passages, Passage.id), positions: make(map[string]int, len(passages))}
	for i, id := range slices.Backward(x.ids) {
		x.positions[id] = i
	}
	f := folder{index: filepath.Join(dir, "index"), contents: filepath.Join(dir, "contents.json")}
	err := f.update(ctx, passages, x.positions)
	if err != nil {
		return err
	}
	x.bleve, err = bleve.OpenUsing(f.index, map[string]any{"read_only": true})
	if err != nil {
		return errors.Join(err, os.Remove(f.contents)) // The next use builds it anew.
	}
	return errors.Join(use(x), x.bleve.Close())
}

type folder struct{ index, contents string }

// held returns the ids in the index, and whether the index can be trusted.
func (f folder) held() ([]string, bool) {
	var c contents
	data, err := os.ReadFile(f.contents)
	if err != nil || json.Unmarshal(data, &c) != nil || c.Format != format || !maps.Equal(c.Files, f.files()) {
		return nil, false
	}
	return c.Passages, true
}

func (f folder) files() map[string]int64 {
	sizes := map[string]int64{}
	tree := os.DirFS(f.index)
	_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error {
		if info, err := fs.Stat(tree, name); err == nil && !info.IsDir() {
			sizes[name] = info.Size()
		}
		return nil
	})
	return sizes
}

func (f folder) update(ctx context.Context, passages []Passage, positions map[string]int) error {
	held, trusted := f.held()
	missing := maps.Clone(positions)
	var outdated []string
	for _, id := range held {
		if _, stays := missing[id]; !stays {
			outdated = append(outdated, id)
		}
		delete(missing, id)
	}
	if trusted && len(missing)+len(outdated) == 0 {
		return nil
	}

	if err := os.RemoveAll(f.contents); err != nil {
		return err
	}
	index, err := f.openToWrite(trusted)
	if err != nil {
		return err
	}
	var added []Passage
	for _, position := range slices.Sorted(maps.Values(missing)) {
		added = append(added, passages[position])
	}
	if err := errors.Join(replace(ctx, index, outdated, added), index.Close()); err != nil {
		return err
	}
	data, err := json.Marshal(contents{format, slices.Collect(maps.Keys(positions)), f.files()})
	if err != nil {
		return err
	}
	_, err = atomicfile.Write(f.contents, data, 0o600)
	return err
}

func (f folder) openToWrite(trusted bool) (bleve.Index, error) {
	if trusted {
		return bleve.Open(f.index)
	}
	if err := os.RemoveAll(f.index); err != nil {
		return nil, err
	}
	m := bleve.NewIndexMapping()
	m.DefaultAnalyzer = analyzerName
	m.ScoringModel = "bm25"
	m.DefaultMapping = bleve.NewDocumentStaticMapping()
	for _, field := range fields {
		m.DefaultMapping.AddFieldMappingsAt(field.name, &mapping.FieldMapping{Type: "text", Index: true})
	}
	return bleve.New(f.index, m)
}

func replace(ctx context.Context, index bleve.Index, outdated []string, added []Passage) error {
	const batchSize = 1_000
	deletions := index.NewBatch()
	for _, id := range outdated {
		deletions.Delete(id)
	}
	if err := index.Batch(deletions); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(added, batchSize) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			batch := index.NewBatch()
			for _, p := range some {
				if err := batch.Index(p.id(), p); err != nil {
					return err
				}
			}
			return index.Batch(batch)
		})
	}
	return group.Wait()
}
