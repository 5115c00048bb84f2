package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	var numbers, doubled []int
	for n := range 1000 {
		numbers, doubled = append(numbers, n), append(doubled, 2*n)
	}
	if !slices.Equal(Map(numbers, func(n int) int { return 2 * n }), doubled) {
		t.Error("the results are out of order")
	}
}

func TestEachStopsAtAnErrorOrAnInterrupt(t *testing.T) {
	failure := errors.New("failed")
	if err := Each(t.Context(), make([]int, 100), func(int) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Each(ctx, make([]int, 100), func(int) error { return failure }); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}
