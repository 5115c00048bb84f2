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

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// A Mirror is the threads in memory. Whoever changes it holds lock.Bot.
type Mirror struct {
	cfg     *config.Config
	site    *Locator
	records *pin.File
	threads map[int]*Thread
	state   state
	saved   state
	changed map[int]bool // the threads that changed or went since the last Save

	authors, savedAuthors []Author
}

// state is how far GitHub has been read.
type state struct {
	Repo       string
	Maintainer github.User
	Cursor     time.Time // every change before it has been read
	Resynced   time.Time
	Remarks    bool // Comment.Remark is set; the first format has none
	Pins       bool // Thread.Pin is set; the first two formats have none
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
	m := &Mirror{cfg: cfg, records: pin.NewFile(nil), state: state{Remarks: true, Pins: true}, threads: map[int]*Thread{}, changed: map[int]bool{}}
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
	m.readPins()
	return m, nil
}

// readPins gives the threads' pins their records, which are private like all of local/.
func (m *Mirror) readPins() {
	data, _ := os.ReadFile(m.cfg.Local(pin.FileName)) // Without it a thread follows only the same text, or an id of the author's.
	m.records = pin.NewFile(data)
	for _, t := range m.threads {
		t.Pin = t.Pin.WithRecords(m.records.Records())
	}
	if m.state.Pins {
		return
	}
	for number, old := range migrate.Threads(m.cfg.Local()) {
		if t := m.threads[number]; t != nil {
			t.Pin = old.Pin
			t.Names = Names{Claim: old.Claim, Labels: old.Labels}
		}
	}
	m.state.Pins = true
}

func (m *Mirror) writePins() error {
	var pins []pin.Pin
	for _, t := range m.threads {
		pins = append(pins, t.Pin)
	}
	if m.records.Serves(pins) {
		return nil
	}
	_, err := atomicfile.Write(m.cfg.Local(pin.FileName), pin.Marshal(pins), 0o600)
	return err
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
	if err := m.writePins(); err != nil {
		return 0, err
	}
	if err := atomicfile.Stream(m.cfg.Local(mirrorFile), 0o600, m.encode); err != nil {
		return 0, err
	}
	migrated := !m.saved.Pins
	m.saved = m.state
	clear(m.changed)
	if migrated {
		return changed, migrate.RemoveThreadFiles(m.cfg.Local())
	}
	return changed, nil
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
