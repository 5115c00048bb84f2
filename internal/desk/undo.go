package desk

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
)

// mostSteps is how far back one can undo.
const mostSteps = 100

// A step is something that was done on this machine alone, and can be taken back.
type step struct {
	ID    int
	Label string // what was done
	At    string // the address of the page on which it was

	ofNotes bool // a deploy publishes it, and it is then no longer offered
	undo    func(context.Context, *config.Config) error
}

// A history holds the steps, the latest last.
type history struct {
	mu    sync.Mutex
	steps []step
	count int
}

func (h *history) add(s step) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count++
	s.ID = h.count
	h.steps = append(h.steps[max(0, len(h.steps)+1-mostSteps):], s)
}

// latest returns the step that would be undone next, or nil.
func (h *history) latest() *step {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.steps) == 0 {
		return nil
	}
	return new(h.steps[len(h.steps)-1])
}

func (h *history) drop(picks func(step) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.steps = slices.DeleteFunc(h.steps, picks)
}

// undoable remembers how to take back what a request has done, and offers that with its outcome.
func (r request) undoable(o outcome, s step) outcome {
	s.At = r.Get("at")
	o.Undo = true
	r.desk.history.add(s)
	return o
}

// undo takes back the step that the page showed. One that can no longer be undone is dropped,
// so that it does not stand before the earlier ones.
func undo(ctx context.Context, r request) (outcome, error) {
	s := r.desk.history.latest()
	if s == nil || strconv.Itoa(s.ID) != r.Get("step") {
		return outcome{}, errors.New("that is no longer the last thing done, so nothing was undone")
	}
	err := s.undo(ctx, r.cfg)
	if !errors.Is(err, lock.ErrHeld) {
		r.desk.history.drop(func(other step) bool { return other.ID == s.ID })
	}
	return said("Undone: "+s.Label+".", nil), err
}
