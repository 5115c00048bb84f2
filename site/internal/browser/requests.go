package browser

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/network"
)

// requests are those that a page is waiting for.
type requests struct {
	ended chan struct{} // holds a signal once one has

	mu    sync.Mutex
	open  map[network.RequestID]bool
	begun int
}

func newRequests() *requests {
	return &requests{ended: make(chan struct{}, 1), open: map[network.RequestID]bool{}}
}

func (r *requests) begin(id network.RequestID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[id] = true
	r.begun++
}

func (r *requests) end(id network.RequestID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, id)
	select {
	case r.ended <- struct{}{}:
	default:
	}
}

// await waits until none is open, and returns how many there have been.
func (r *requests) await(ctx context.Context) int {
	for {
		r.mu.Lock()
		open := len(r.open)
		begun := r.begun
		r.mu.Unlock()
		if open == 0 {
			return begun
		}
		select {
		case <-r.ended:
		case <-ctx.Done():
			return begun
		}
	}
}
