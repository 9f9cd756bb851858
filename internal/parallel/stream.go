package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"yuyi/internal/fault"
)

// guardedItems ends with an error where items would raise one.
func guardedItems[T any](items iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := fault.Guard(func() error { items(yield); return nil }); err != nil {
			yield(*new(T), err)
		}
	}
}

// Stream works on items on all cores, and yields them in their order. Only a
// few are in hand at a time, so memory does not grow with the input.
func Stream[T any](ctx context.Context, items iter.Seq2[T, error], work func(context.Context, T) error) iter.Seq2[T, error] {
	type job struct {
		item T
		done chan error
	}
	return func(yield func(T, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		// Workers use mapped files, so they must end before the caller closes those.
		// The reader is not waited for: it may be blocked on a pipe.
		var working sync.RWMutex
		defer func() {
			cancel()
			working.Lock()
			defer working.Unlock()
		}()
		jobs := make(chan job, runtime.GOMAXPROCS(0))
		go func() {
			defer close(jobs)
			for item, err := range guardedItems(items) {
				j := job{item, make(chan error, 1)}
				select {
				case jobs <- j:
				case <-ctx.Done():
					return
				}
				go func() {
					working.RLock()
					defer working.RUnlock()
					if err == nil && ctx.Err() == nil {
						err = fault.Guard(func() error { return work(ctx, item) })
					}
					j.done <- err
				}()
			}
		}()
		for {
			var j job
			var err error
			select {
			case j = <-jobs:
			case <-ctx.Done():
			}
			if j.done != nil {
				err = <-j.done
			}
			if err == nil {
				err = ctx.Err()
			}
			if j.done == nil && err == nil || !yield(j.item, err) || err != nil {
				return
			}
		}
	}
}
