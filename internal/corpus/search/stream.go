package search

import (
	"context"
	"sync"

	"yuyi/internal/parallel"
)

const batchHits = 1 << 13

// selected passes on the matches that the strategy picks, until take returns false.
func (s *Search) selected(ctx context.Context, take func([]Hit) bool) (err error) {
	selectors, wanted := s.selectors(), true
	buffers := make([][]Hit, len(selectors))
	pass := func(hits []Hit, last bool) bool {
		for i, selector := range selectors {
			if buffers[i], err = selector.safely(buffers[i][:0], hits, last); err != nil {
				return false
			}
			hits = buffers[i]
		}
		wanted = take(hits)
		return wanted
	}
	if failure := s.matches(ctx, func(hits []Hit) bool { return pass(hits, false) }); failure != nil {
		return failure
	}
	if err == nil && wanted {
		pass(nil, true)
	}
	return err
}

// matches passes on the windows' matches in order, until take returns false.
func (s *Search) matches(ctx context.Context, take func([]Hit) bool) error {
	// A window gets its channel when the reader is near, which holds the workers back.
	ahead := 4 * parallel.Workers()
	open, lanes := make([]chan struct{}, s.windows()), make([]chan []Hit, ahead)
	for window := range open {
		if open[window] = make(chan struct{}); window < ahead {
			lanes[window] = make(chan []Hit, s.window/batchHits+2)
			close(open[window])
		}
	}
	spare := make(chan []Hit, 8*ahead)

	ctx, cancel := context.WithCancelCause(ctx)
	var working sync.WaitGroup
	defer working.Wait() // the workers read mapped files, which the caller may then close
	defer cancel(nil)
	working.Go(func() {
		err := s.each(ctx, func(r *run, window int) error {
			select {
			case <-open[window]:
				r.send(window, lanes[window%ahead], spare)
			case <-r.ctx.Done():
			}
			return context.Cause(r.ctx)
		})
		if err != nil {
			cancel(err)
		}
	})
	for window := 0; window < len(open); {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case hits := <-lanes[window%ahead]:
			switch {
			case hits == nil:
				if window++; window-1+ahead < len(open) {
					close(open[window-1+ahead])
				}
			case !take(hits):
				return nil
			case len(spare) < cap(spare):
				spare <- hits[:0]
			}
		}
	}
	return nil
}

// send sends a window's matches in batches, and then nil.
func (r *run) send(window int, lane chan<- []Hit, spare <-chan []Hit) {
	pass := func(hits []Hit) {
		select {
		case lane <- hits:
		case <-r.ctx.Done():
			r.stop()
		}
	}
	r.full = func() {
		pass(r.hits)
		select {
		case r.hits = <-spare:
		default:
			r.hits = make([]Hit, 0, len(r.hits))
		}
	}
	if r.find(window); len(r.hits) > 0 {
		r.full()
	}
	pass(nil)
}
