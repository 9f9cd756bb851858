// Package parallel spreads work over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"yuyi/internal/fault"
)

// Workers is how many workers Each uses at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Each calls work for each i below n, and begins the calls in order. The calls
// of one worker never overlap, so its number can index their scratch space.
// The first error, returned or raised by fault.Raise, ends the work.
func Each(ctx context.Context, n int, work func(ctx context.Context, worker, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(n, Workers()) {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for i := int(next.Add(1) - 1); i < n && err == nil; i = int(next.Add(1) - 1) {
				if err = context.Cause(ctx); err == nil {
					err = work(ctx, worker, i)
				}
			}
			return err
		})
	}
	return group.Wait()
}
