package workbench

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"yuyi/internal/fault"
)

// Bounds on what stays open when no request is using it.
const (
	mostResources = 96
	mostModels    = 6
	longestIdle   = 30 * time.Minute
)

// resources are the open wordnets, corpora, models and what is built on them.
// One that is out of date or one too many is retired: it is not handed out
// again, and is closed when its last user is done.
type resources struct {
	mu    sync.Mutex
	byKey map[string]*resource

	lookups        lookups
	texts, batches atomic.Int64 // see Batching
}

type resource struct {
	key     string
	opening sync.Mutex // guards value and current until they are set
	value   any
	current func(*Workbench) bool // nil if the key says all

	// These are guarded by resources.mu.
	users   int         // workbenches, and resources that need it
	needs   []*resource // what it may point into
	used    time.Time
	retired bool
}

func (r *resource) is(kinds ...string) bool {
	kind, _, _ := strings.Cut(r.key, " ")
	return slices.Contains(kinds, kind)
}

func (r *resource) isModel() bool { return r.is("encoder", "decoder") }

// standsAlone reports whether it points into no other resource. Any other kind
// is taken to need all that its workbench held when it was opened.
func (r *resource) standsAlone() bool {
	return r.isModel() || r.is(vectorsKind, "wordnet", "corpus", "database", "head", "english", "tokenizer")
}

// shared opens the resource with the given key once, and keeps it open at least
// until w closes. It is closed if it is an io.Closer. A failure is not remembered.
func shared[T any](w *Workbench, key string, open func() (T, error)) (T, error) {
	return sharedWhile(w, key, nil, open)
}

// sharedWhile is shared for what the store may change. The current that came
// with open tells later workbenches whether the resource is still the store's.
func sharedWhile[T any](w *Workbench, key string, current func(*Workbench) bool, open func() (T, error)) (value T, err error) {
	r, held, err := w.claim(key)
	if err != nil {
		return value, err
	} else if held {
		return r.value.(T), nil
	}
	kept := false
	defer func() {
		if !kept {
			_ = w.open.release(r)
		}
	}()
	opened, err := r.fill(func() error {
		value, err := open()
		if err == nil {
			r.current = current
			w.settle(r, value)
		}
		return err
	})
	if err != nil {
		return value, err
	}
	if !opened && r.current != nil && !r.current(w) {
		_ = w.open.retire(func(other *resource) bool { return other == r })
		return sharedWhile(w, key, current, open)
	}
	if r, kept = w.hold(r); r == nil {
		return value, errClosed()
	}
	return r.value.(T), nil
}

func (r *resource) fill(open func() error) (opened bool, err error) {
	r.opening.Lock()
	defer r.opening.Unlock()
	if r.value != nil {
		return false, nil
	}
	return true, open()
}

func errClosed() error { return fault.Errorf(fault.Failed, "the request is over") }

// claim finds the resource that w holds, or else adds a user to one that may be unopened.
func (w *Workbench) claim(key string) (r *resource, held bool, err error) {
	w.open.mu.Lock()
	defer w.open.mu.Unlock()
	if w.closed {
		return nil, false, errClosed()
	}
	if r = w.byKey[key]; r != nil {
		return r, true, nil
	}
	if r = w.open.byKey[key]; r == nil {
		r = &resource{key: key}
		w.open.byKey[key] = r
	}
	r.users++
	r.used = time.Now()
	return r, false, nil
}

// settle gives a resource its value, and ties it to what it was built on.
func (w *Workbench) settle(r *resource, value any) {
	w.open.mu.Lock()
	defer w.open.mu.Unlock()
	if r.value = value; r.standsAlone() {
		return
	}
	r.needs = w.held()
	for _, need := range r.needs {
		if need.users++; need.retired {
			w.open.unlist(r)
		}
	}
}

// hold returns what w has under the resource's key, and whether that took over the claim on it.
func (w *Workbench) hold(r *resource) (_ *resource, kept bool) {
	w.open.mu.Lock()
	defer w.open.mu.Unlock()
	if held := w.byKey[r.key]; held != nil || w.closed {
		return held, false
	}
	w.byKey[r.key] = r
	return r, true
}

// forget retires resources that w has changed. Whoever has the old ones may go on using them.
func (w *Workbench) forget(keys ...string) {
	w.open.lookups.recheck()
	w.open.mu.Lock()
	for key, r := range w.byKey {
		if slices.Contains(keys, key) || slices.ContainsFunc(r.needs, func(need *resource) bool { return slices.Contains(keys, need.key) }) {
			w.former = append(w.former, r)
			delete(w.byKey, key)
		}
	}
	w.open.mu.Unlock()
	_ = w.open.retire(func(r *resource) bool { return slices.Contains(keys, r.key) })
}

// held needs the lock.
func (w *Workbench) held() []*resource {
	return slices.AppendSeq(slices.Clone(w.former), maps.Values(w.byKey))
}

// unlist needs the lock.
func (s *resources) unlist(r *resource) {
	if r.retired = true; s.byKey[r.key] == r {
		delete(s.byKey, r.key)
	}
}

// retire takes the chosen resources out of use, with those that need them.
func (s *resources) retire(chosen func(*resource) bool) error {
	s.mu.Lock()
	var retired []*resource
	for more := true; more; {
		more = false
		for _, r := range s.byKey {
			if r.value != nil && (chosen(r) || slices.ContainsFunc(r.needs, func(need *resource) bool { return need.retired })) {
				s.unlist(r)
				r.users++ // for release
				retired, more = append(retired, r), true
			}
		}
	}
	s.mu.Unlock()
	return s.release(retired...)
}

// release takes a user from each resource, and closes the retired that have none left.
func (s *resources) release(list ...*resource) (err error) {
	for _, r := range list {
		s.mu.Lock()
		r.users--
		r.used = time.Now()
		if r.users == 0 && r.value == nil {
			s.unlist(r)
		}
		done := r.users == 0 && r.retired
		s.mu.Unlock()
		if !done {
			continue
		}
		if c, ok := r.value.(io.Closer); ok {
			err = errors.Join(err, c.Close())
		}
		err = errors.Join(err, s.release(r.needs...))
	}
	return err
}

// trim retires the longest unused resources, if there are too many.
func (s *resources) trim() error {
	s.mu.Lock()
	all := slices.Collect(maps.Values(s.byKey))
	slices.SortFunc(all, func(a, b *resource) int { return b.used.Compare(a.used) })
	var spare []*resource
	models := 0
	for i, r := range all {
		if r.isModel() {
			models++
		}
		if i >= mostResources || r.isModel() && models > mostModels || time.Since(r.used) > longestIdle {
			spare = append(spare, r)
		}
	}
	s.mu.Unlock()
	if len(spare) == 0 {
		return nil
	}
	return s.retire(func(r *resource) bool { return slices.Contains(spare, r) })
}
