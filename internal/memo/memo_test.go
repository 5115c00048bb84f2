package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachValueIsWorkedOutOnce(t *testing.T) {
	var known Map[int, int]
	var calls atomic.Int64
	var fibonacci func(n int) int
	fibonacci = func(n int) int {
		return known.Get(n, func() int {
			calls.Add(1)
			if n < 2 {
				return n
			}
			return fibonacci(n-1) + fibonacci(n-2)
		})
	}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if got := fibonacci(40); got != 102334155 {
				t.Errorf("it gave %d", got)
			}
		})
	}
	askers.Wait()
	if calls.Load() != 41 {
		t.Errorf("41 keys took %d calls", calls.Load())
	}
}
