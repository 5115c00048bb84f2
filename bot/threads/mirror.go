package threads

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

// A Mirror is the threads in memory. Whoever changes it holds lock.Bot.
type Mirror struct {
	cfg      *config.Config
	index    *blocks.Index
	memories *memories
	threads  map[int]*Thread
	state    state
	saved    state
	changed  map[int]bool // since the last Save; also those that went

	authors, savedAuthors []Author
}

// state is how far GitHub has been read.
type state struct {
	Repo       string
	Maintainer github.User
	Cursor     time.Time // every change before it has been read
	Resynced   time.Time
	Remarks    bool // Comment.Remark is set; the first format has none
	ETags      struct{ User, Issues, Comments string }
}

// Open reads the mirror, with no network. One that is missing or damaged is empty, and
// the next Sync fills it.
func Open(cfg *config.Config) (*Mirror, error) {
	m, err := openThreads(cfg)
	if err != nil {
		return nil, err
	}
	return m, m.openAuthors()
}

func openThreads(cfg *config.Config) (*Mirror, error) {
	m := &Mirror{cfg: cfg, memories: newMemories(cfg.Local()), state: state{Remarks: true}, threads: map[int]*Thread{}, changed: map[int]bool{}}
	f, err := os.Open(cfg.Local(mirrorFile))
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	if !m.decode(f) || !strings.EqualFold(m.state.Repo, cfg.Comments.Repo) {
		m.state = state{}
	}
	m.saved = m.state
	if !m.state.Remarks {
		for _, t := range m.threads {
			t.findRemarks()
		}
		m.state.Remarks = true
	}
	return m, nil
}

// All returns the threads by number.
func (m *Mirror) All() []*Thread {
	return slices.SortedFunc(maps.Values(m.threads), func(a, b *Thread) int { return cmp.Compare(a.Number, b.Number) })
}

// Thread returns one thread, or nil.
func (m *Mirror) Thread(number int) *Thread { return m.threads[number] }

// Save writes what changed, and returns how many threads did. The mirror's own file goes
// last, so that a run that is killed leaves work to do again and none undone.
func (m *Mirror) Save() (int, error) {
	if err := m.cfg.MakeLocal(); err != nil {
		return 0, err
	}
	if err := errors.Join(m.saveAuthors(), m.writeFiles()); err != nil {
		return 0, err
	}
	changed := len(m.changed)
	m.state.Repo = m.cfg.Comments.Repo
	if changed == 0 && m.state == m.saved {
		return 0, nil
	}
	wanted := m.memories.wanted(m.threads)
	if _, err := m.memories.folder.Fill(wanted); err != nil {
		return 0, err
	}
	if err := atomicfile.Stream(m.cfg.Local(mirrorFile), 0o600, m.encode); err != nil {
		return 0, err
	}
	m.saved = m.state
	clear(m.changed)
	_, err := m.memories.folder.Prune(wanted)
	return changed, err
}

// Posted records a comment that cg has just posted, without waiting for the next Sync.
func (m *Mirror) Posted(t *Thread, c github.Comment) { m.upsert(t, m.comment(c)) }

// Labelled records that cg has just added a label, or removed it.
func (m *Mirror) Labelled(t *Thread, label string, has bool) {
	if t.HasLabel(label) == has {
		return
	}
	t.Labels = slices.DeleteFunc(t.Labels, func(l string) bool { return strings.EqualFold(l, label) })
	if has {
		t.Labels = append(t.Labels, label)
		slices.Sort(t.Labels)
	}
	m.changed[t.Number] = true
}
