package httpapi

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"yuyi/internal/workbench"
)

const mostWaiting = 1024

// turns lets only so many work at once, and fewer of one user. A free place goes
// to the user who has fewest, and then to the one whose last turn is longest ago.
type turns struct {
	places, each int

	mu      sync.Mutex
	running int
	users   map[string]*share // those who are running or waiting
	waiting []*waiter
	clock   int
}

type share struct{ running, present, last int }

type waiter struct {
	*share
	start chan struct{}
}

func newTurns(places, each int) *turns {
	return &turns{places: places, each: each, users: map[string]*share{}}
}

// take waits for a turn, which done ends.
func (t *turns) take(ctx context.Context, user string) (done func(), err error) {
	t.mu.Lock()
	if len(t.waiting) >= mostWaiting {
		t.mu.Unlock()
		return nil, refuse(http.StatusTooManyRequests, "%d requests are waiting; try again in a moment", mostWaiting)
	}
	if t.users[user] == nil {
		t.users[user] = &share{}
	}
	w := &waiter{t.users[user], make(chan struct{})}
	w.present++
	t.waiting = append(t.waiting, w)
	t.fill()
	t.mu.Unlock()

	done = func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if i := slices.Index(t.waiting, w); i >= 0 {
			t.waiting = slices.Delete(t.waiting, i, i+1)
		} else {
			t.running--
			w.running--
		}
		if w.present--; w.present == 0 {
			delete(t.users, user)
		}
		t.fill()
	}
	select {
	case <-w.start:
		return done, nil
	case <-ctx.Done():
		done()
		return nil, context.Cause(ctx)
	}
}

func (t *turns) fill() {
	for t.running < t.places {
		var next *waiter
		for _, w := range t.waiting {
			if w.running < t.each && (next == nil || w.running < next.running || w.running == next.running && w.last < next.last) {
				next = w
			}
		}
		if next == nil {
			return
		}
		t.waiting = slices.DeleteFunc(t.waiting, func(w *waiter) bool { return w == next })
		t.running, t.clock = t.running+1, t.clock+1
		next.running, next.last = next.running+1, t.clock
		close(next.start)
	}
}

func (t *turns) count() (running, waiting int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.running, len(t.waiting)
}

// Turn waits until a request may run, for this or a mounted face. Look-ups and
// short texts have a queue of their own, so they never wait behind a corpus or a model.
func (s *Server) Turn(ctx context.Context, op workbench.Operation, size int64) (done func(), err error) {
	const short = 64 << 10
	quick := []string{
		"version", "tag", "segment", "corpus list", "corpus info", "sense history", "sense labels add", "sense labels undo",
		"wordnet list", "wordnet show", "wordnet relations", "wordnet path", "wordnet similarity", "wordnet graph",
	}
	if size <= short && slices.Contains(quick, op.Name) {
		return s.quick.take(ctx, userOf(ctx))
	}
	return s.heavy.take(ctx, userOf(ctx))
}
