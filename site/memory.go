package site

import (
	"bytes"
	"encoding/gob"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// memory is what the last build knew. It lets the next one skip all its work if nothing
// changed, and else what would come out the same. It is only a cache: a part that
// describes a file counts while that file has the same stat.
type memory struct {
	Inputs   string
	Report   Report
	Indexes  map[string]builtIndex // by page
	Rendered map[string]rendering  // by a note's text
	Script   []byte

	cfg *config.Config
	mu  sync.Mutex
}

type rendering struct{ HTML, For string }

type builtIndex struct {
	Stat     stat
	Sum, Rev string
	Cites    uint64
}

func loadMemory(cfg *config.Config) *memory {
	m := &memory{cfg: cfg}
	if data := readSealed(cfg, "build"); data == nil || gob.NewDecoder(bytes.NewReader(data)).Decode(m) != nil || m.Indexes == nil {
		return &memory{cfg: cfg, Indexes: map[string]builtIndex{}}
	}
	return m
}

func (m *memory) save() {
	writeSealed(m.cfg, "build", func(out io.Writer) error { return gob.NewEncoder(out).Encode(m) })
}

// render is notes.Render for the texts that the last build did not have.
func (m *memory) render(list []notes.Note) {
	known := m.Rendered
	m.Rendered = make(map[string]rendering, len(list))
	for i := range list {
		n := &list[i]
		if r, ok := known[n.Text]; ok {
			n.HTML, n.HTMLFor = r.HTML, r.For
		} else {
			notes.Render(list[i : i+1])
		}
		m.Rendered[n.Text] = rendering{n.HTML, n.HTMLFor}
	}
}

// inputs names everything that a build reads, its own output included. It is "" if a
// change might not show.
func inputs(cfg *config.Config, found *listing, inject bool) string {
	var all []byte
	blind := false
	add := func(name string, s stat) {
		all = s.appendTo(appendField(all, name))
		blind = blind || s == stat{}
	}
	for _, f := range found.files {
		add(f.path, f.stat)
	}
	_ = filepath.WalkDir(cfg.Output(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		s := statOf(name)
		if s.isCoarse() || filepath.Base(name) == notesFile {
			s = s.settled()
		}
		add(name, s)
		return nil
	})
	if blind {
		return ""
	}
	return digest(cfg.Site.Root, found.faults, inject, string(all))
}

// known returns what a page's index was built from, if the file is still as it was written.
func (m *memory) known(page string) (builtIndex, bool) {
	m.mu.Lock()
	built := m.Indexes[page]
	m.mu.Unlock()
	return built, built.Stat.matches(statOf(m.cfg.Output(indexFile(page))))
}

// isCurrent reports whether writing a page's index would change nothing. All in an index
// but its rev and its citations follows from the page's own bytes and the settings.
func (m *memory) isCurrent(p *blocks.Page) bool {
	built, ok := m.known(p.Path)
	return ok && built == builtIndex{built.Stat, p.Sum, p.Rev, citations(p)}
}

func (m *memory) wrote(p *blocks.Page) {
	built := builtIndex{statOf(m.cfg.Output(indexFile(p.Path))), p.Sum, p.Rev, citations(p)}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Indexes[p.Path] = built
}

func citations(p *blocks.Page) uint64 {
	var all []byte
	for _, b := range p.Blocks {
		for _, key := range b.Cites {
			all = append(append(all, key...), ' ')
		}
		all = append(all, '\n')
	}
	sum := fnv.New64a()
	_, _ = sum.Write(all)
	return sum.Sum64()
}

// revs returns the revs stored in gh-pages/.
func (m *memory) revs(site *blocks.Index) revStore {
	files := storedRevs(site, func(name string) []byte {
		data, _ := os.ReadFile(m.cfg.Output(name))
		return data
	})
	return func(p *blocks.Page) string {
		if built, ok := m.known(p.Path); ok && built.Sum == p.Sum {
			return built.Rev
		}
		return files(p)
	}
}
