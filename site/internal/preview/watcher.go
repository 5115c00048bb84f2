package preview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// A watcher notices changes by looking at the files' stats again and again. The system's own
// notifications would need a watch on every folder above the site to outlast its deletion,
// and on a Mac a watch opens each file of its folder.
type watcher struct {
	cfg  *config.Config
	last fileStates // at the start of the last build

	mu     sync.Mutex
	served map[string]cache.Stat // the files that watch has added, as they were then
}

// A fileStates is the state of the files that a build reads, and of those that were served.
type fileStates struct {
	inputs, served cache.Stamp
	pages          int
}

func (s *fileStates) equal(other *fileStates) bool {
	return s.inputs.Equal(&other.inputs) && s.served.Equal(&other.served)
}

// How long the files must stay as they are, after a save and while a generator is at work,
// and how long a generator may put off a build.
const (
	afterSave      = 100 * time.Millisecond
	afterGenerator = time.Second
	longestWait    = 30 * time.Second
)

// reset takes the files as they are now for unchanged.
func (w *watcher) reset(cfg *config.Config) {
	w.mu.Lock()
	for file := range w.served {
		w.served[file] = cache.StatOf(file)
	}
	w.mu.Unlock()
	w.cfg = cfg
	w.last = w.look()
}

// watch adds a file that a browser or the build has asked for, whether or not it exists. A style
// sheet, a script's data or a page may lie outside the workspaces.
func (w *watcher) watch(file string) {
	const most = 5000
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.served == nil {
		w.served = map[string]cache.Stat{}
	}
	if _, known := w.served[file]; !known && len(w.served) < most {
		w.served[file] = cache.StatOf(file)
	}
}

func (w *watcher) look() (s fileStates) {
	if found, err := source.Working(w.cfg).List(); err == nil {
		found.AddTo(&s.inputs)
		s.inputs.Add(found.Faults().Error(), cache.Stat{})
		s.pages = len(found.Paths())
	}
	for _, file := range []string{w.cfg.File, w.cfg.Output(), w.cfg.Output(notestore.NotesFile)} {
		s.inputs.Add(file, cache.StatOf(file))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, file := range slices.Sorted(maps.Keys(w.served)) {
		if now := cache.StatOf(file); now != w.served[file] {
			s.served.Add(file, now)
		}
	}
	return s
}

// awaitChange returns true when files have changed and writing has settled, and false when ctx ends.
func (w *watcher) awaitChange(ctx context.Context) bool {
	var first, latest time.Time // of the changes
	seen := w.last
	quiet := afterSave
	pause := afterSave
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		start := time.Now()
		now := w.look()
		pause = min(max(afterSave, 10*time.Since(start)), afterGenerator) // a large site must not keep a core busy
		if !now.equal(&seen) {
			// A save is one change, to a page that was there.
			if isSave := first.IsZero() && now.pages == seen.pages && now.pages > 0; !isSave {
				quiet = afterGenerator
			}
			seen = now
			first = cmp.Or(first, start)
			latest = start
		}
		if settled := start.Sub(latest) >= quiet || start.Sub(first) >= longestWait; settled && !first.IsZero() {
			return true
		}
	}
}
