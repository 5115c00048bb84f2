package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress is a bar that appears only on a terminal, and only once the work has proved slow.
type progress struct {
	terminal io.Writer // nil if there is none
	title    string
	start    time.Time

	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newProgress(w io.Writer, title string) *progress {
	p := &progress{title: title, start: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		p.terminal = w
	}
	return p
}

func (p *progress) update(done, total int) {
	const patience = 400 * time.Millisecond
	if p.terminal == nil || time.Since(p.start) < patience {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(p.title),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done)
}

func (p *progress) finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
