package threads

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

// The mirror is one file, so that the threads and the point up to which they were read
// can never disagree. It is a gob stream, a state and then each Thread, since every poll
// reads all of it and JSON would take ten times as long.
const (
	mirrorFile    = "mirror.gob"
	mirrorVersion = 1
)

// A Mirror is the threads in memory. Whoever changes it holds lock.Bot.
type Mirror struct {
	cfg     *config.Config
	index   *blocks.Index
	threads map[int]*Thread
	state   state
	saved   state
	changed map[int]bool // since the last Save; also those that went
}

type state struct {
	Version    int
	Repo       string
	Threads    int // how many follow
	Maintainer github.User
	Cursor     time.Time // every change before it has been read
	Resynced   time.Time
	ETags      struct{ User, Issues, Comments string }
}

// Open reads the mirror, with no network. One that is missing or damaged is empty, and
// the next Sync fills it.
func Open(cfg *config.Config) (*Mirror, error) {
	m := &Mirror{cfg: cfg, threads: map[int]*Thread{}, changed: map[int]bool{}}
	f, err := os.Open(cfg.Local(mirrorFile))
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	if !m.decode(gob.NewDecoder(bufio.NewReaderSize(f, 1<<18))) || !strings.EqualFold(m.state.Repo, cfg.Comments.Repo) {
		m.state = state{}
	}
	m.saved = m.state
	return m, nil
}

func (m *Mirror) decode(d *gob.Decoder) bool {
	if d.Decode(&m.state) != nil || m.state.Version != mirrorVersion {
		return false
	}
	for range m.state.Threads {
		t := new(Thread)
		if d.Decode(t) != nil || len(t.Comments) == 0 {
			return false
		}
		m.threads[t.Number] = t
	}
	return true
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
	if err := m.writeFiles(); err != nil {
		return 0, err
	}
	changed := len(m.changed)
	m.state.Version, m.state.Repo, m.state.Threads = mirrorVersion, m.cfg.Comments.Repo, len(m.threads)
	if changed == 0 && m.state == m.saved {
		return 0, nil
	}
	if err := m.encode(); err != nil {
		return 0, err
	}
	m.saved = m.state
	clear(m.changed)
	return changed, nil
}

// encode streams, where atomicfile would hold a second copy of every comment. It does not
// sync: a file cut short by a power cut fails to decode, and is pulled again.
func (m *Mirror) encode() error {
	f, err := os.OpenFile(m.cfg.Local(mirrorFile+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	e := gob.NewEncoder(w)
	err = e.Encode(m.state)
	for _, t := range m.All() {
		err = cmp.Or(err, e.Encode(t))
	}
	if err := errors.Join(err, w.Flush(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), m.cfg.Local(mirrorFile))
}

// Posted records a comment that cg has just posted, without waiting for the next Sync.
func (m *Mirror) Posted(t *Thread, c github.Comment) { m.upsert(t, m.comment(c)) }

// Labelled records that cg has just added a label, or removed it.
func (m *Mirror) Labelled(t *Thread, label string, has bool) {
	if t.HasLabel(label) == has {
		return
	}
	if t.Labels = slices.DeleteFunc(t.Labels, func(l string) bool { return strings.EqualFold(l, label) }); has {
		t.Labels = append(t.Labels, label)
		slices.Sort(t.Labels)
	}
	m.changed[t.Number] = true
}
