package workbench

import (
	"context"
	"iter"
	"runtime"
	"sync"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Bytes of text that a worker takes at once: enough sentences to batch by length.
const batchBytes = 32 << 10

// batched groups the records that read adds, by size. Read may also flush what
// it has added. Both functions report whether more is wanted. The records
// before an error come before it.
func batched(ctx context.Context, read func(add func(Record) bool, flush func() bool) error) iter.Seq2[[]Record, error] {
	return func(yield func([]Record, error) bool) {
		task := progress.Start(ctx, "text", -1, progress.Bytes)
		defer task.Done()
		var batch []Record
		size, wanted := 0, true
		flush := func() bool {
			if wanted && len(batch) > 0 {
				task.Add(int64(size))
				wanted = yield(batch, nil)
				batch, size = make([]Record, 0, len(batch)), 0
			}
			return wanted
		}
		err := read(func(r Record) bool {
			batch, size = append(batch, r), size+len(r.Text)+len(r.fields)+1
			return wanted && (size < batchBytes || flush())
		}, flush)
		if flush() && err != nil {
			yield(nil, err)
		}
	}
}

// guardedItems ends with an error where items would raise one.
func guardedItems[T any](items iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err := fault.Guard(func() error { items(yield); return nil }); err != nil {
			yield(*new(T), err)
		}
	}
}

// inOrder works on items on all cores, and yields them in their order. Only a
// few are in hand at a time, so memory does not grow with the input.
func inOrder[T any](ctx context.Context, items iter.Seq2[T, error], work func(context.Context, T) error) iter.Seq2[T, error] {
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
