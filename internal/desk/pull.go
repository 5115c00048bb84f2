package desk

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

// A puller fetches the news from GitHub. Nobody has to wait for that: whatever else the author
// does interrupts it, and it is then due again.
type puller struct {
	mu     sync.Mutex
	last   time.Time // when it last started
	cancel context.CancelFunc
}

// start ends any earlier fetch, and returns the context for a new one.
func (p *puller) start(ctx context.Context) (context.Context, context.CancelFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancel != nil {
		p.cancel()
	}
	ctx, p.cancel = context.WithCancel(ctx)
	p.last = time.Now()
	return ctx, p.cancel
}

func (p *puller) interrupt() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancel != nil {
		p.cancel()
	}
}

func (p *puller) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Time{}
}

// due leaves the fetching to the scheduled poll, where there is one.
func (p *puller) due(polled time.Time) bool {
	const fresh = 5 * time.Minute
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Since(polled) > fresh && time.Since(p.last) > fresh
}

func pull(ctx context.Context, r request) (outcome, error) {
	ctx, done := r.desk.puller.start(ctx)
	defer done()
	report, err := bot.Pull(ctx, r.cfg, false)
	switch {
	case err != nil && ctx.Err() != nil:
		r.desk.puller.forget()
		return outcome{}, nil
	case errors.Is(err, lock.ErrHeld):
		return said("A poll is fetching the news just now.", nil), nil
	case err != nil:
		return outcome{}, fmt.Errorf("the threads are shown as they were last fetched: %w", err)
	case report.Changed == 0:
		return said("Nothing is new on GitHub.", report.Warnings), nil
	}
	return said(diag.Count(report.Changed, "thread")+" changed on GitHub.", report.Warnings), nil
}
