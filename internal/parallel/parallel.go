// Package parallel spreads a list of small jobs over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls do for each item, on every core, and stops at the first error.
func Each[T any](ctx context.Context, items []T, do func(T) error) error {
	return eachIndex(ctx, len(items), func(i int) error { return do(items[i]) })
}

func eachIndex(ctx context.Context, count int, do func(int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(count) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := do(int(i)); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// Map returns what f makes of each item, in order. It works on every core.
func Map[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	_ = eachIndex(context.Background(), len(items), func(i int) error {
		results[i] = f(items[i])
		return nil
	})
	return results
}

// All is Each for work that cannot fail.
func All[T any](items []T, do func(T)) {
	_ = eachIndex(context.Background(), len(items), func(i int) error {
		do(items[i])
		return nil
	})
}

// Do runs some jobs side by side, and returns when all are done.
func Do(jobs ...func()) { All(jobs, func(job func()) { job() }) }
