package httpapi

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/workbench"
)

const (
	mostWaiting = 1024
	mostAside   = 96 // each holds some memory; a class of 40 may have 80
)

// turns lets only so many work at once, and fewer of one user. A free place goes
// to the user who has fewest, and then to the one whose last turn is longest ago.
type turns struct {
	places, each int

	mu      sync.Mutex
	running int // but for those that are aside
	aside   int
	users   map[string]*share // those who are running or waiting
	waiting []*waiter
	clock   int
}

type share struct {
	name                   string
	running, present, last int
}

type waiter struct {
	*share
	start chan struct{}
	aside bool // it has given up its place
}

func newTurns(places, each int) *turns {
	return &turns{places: places, each: each, users: map[string]*share{}}
}

// take waits for a turn, which done ends.
func (t *turns) take(ctx context.Context, user string) (done func(), err error) {
	w, err := t.wait(ctx, user)
	return func() { t.end(w) }, err
}

func (t *turns) wait(ctx context.Context, user string) (*waiter, error) {
	t.mu.Lock()
	if len(t.waiting) >= mostWaiting {
		t.mu.Unlock()
		return nil, refuse(http.StatusTooManyRequests, "%d requests are waiting; try again in a moment", mostWaiting)
	}
	if t.users[user] == nil {
		t.users[user] = &share{name: user}
	}
	w := &waiter{share: t.users[user], start: make(chan struct{})}
	w.present++
	t.waiting = append(t.waiting, w)
	t.fill()
	t.mu.Unlock()
	select {
	case <-w.start:
		return w, nil
	case <-ctx.Done():
		t.end(w)
		return nil, context.Cause(ctx)
	}
}

func (t *turns) end(w *waiter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.Index(t.waiting, w); i >= 0 {
		t.waiting = slices.Delete(t.waiting, i, i+1)
	} else if w.running--; w.aside {
		t.aside--
	} else {
		t.running--
	}
	if w.present, w.aside = w.present-1, true; w.present == 0 {
		delete(t.users, w.name)
	}
	t.fill()
}

// stepAside frees a turn's place, though it still counts as one of its user's.
func (t *turns) stepAside(w *waiter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !w.aside && t.aside < mostAside {
		w.aside, t.running, t.aside = true, t.running-1, t.aside+1
		t.fill()
	}
}

// paced is take for work that may be long. Once it comes to its batches, those take
// turns with everyone's, and it leaves its place here to a request that may be short.
func (t *turns) paced(ctx context.Context, user string, batches *turns) (_ context.Context, done func(), err error) {
	w, err := t.wait(ctx, user)
	return parallel.WithPace(ctx, func(ctx context.Context) (func(), error) {
		t.stepAside(w)
		return batches.take(ctx, user)
	}), func() { t.end(w) }, err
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
	return t.running + t.aside, len(t.waiting)
}

// Turn waits until a request may run, for this or a mounted face. Look-ups and short
// texts never wait behind a corpus, nor a search behind a model. The request must use the context.
func (s *Server) Turn(ctx context.Context, op ops.Operation, size int64) (_ context.Context, done func(), err error) {
	const short = 64 << 10
	quick := []string{
		"version", "tag", "segment", "corpus list", "corpus info", "model list", "sense history", "sense labels add", "sense labels undo",
		"wordnet list", "wordnet show", "wordnet relations", "wordnet path", "wordnet similarity", "wordnet graph",
	}
	switch noun, _, _ := strings.Cut(op.Name, " "); {
	case size <= short && slices.Contains(quick, op.Name):
		done, err = s.quick.take(ctx, userOf(ctx))
		return ctx, done, err
	case slices.Contains([]string{"search", "corpus", "sense", "wordnet"}, noun) && op.Name != workbench.SenseDraft.Name:
		return s.heavy.paced(ctx, userOf(ctx), s.batches)
	}
	return s.models.paced(ctx, userOf(ctx), s.batches)
}
