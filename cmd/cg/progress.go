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

// drawingProgress shows a bar for each run of the browser. Without a terminal it announces a long run.
func (a *app) drawingProgress() func(done, total int) {
	var mu sync.Mutex // the desk may read two versions of the site at once
	var bar *progress
	return func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		const many = 50
		if bar == nil {
			bar = newProgress(a.err, "Drawing pages")
			if bar.terminal == nil && total >= many {
				a.notef("Drawing %d pages in a browser. Later runs draw only those that change.", total)
			}
		}
		bar.update(done, total)
		if done == total {
			bar.finish()
			bar = nil
		}
	}
}
