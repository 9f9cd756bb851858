// Package workbench holds each thing that a user can do, once, as an operation
// with a typed request and a typed result. It opens resources by name.
package workbench

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/adrg/xdg"

	"yuyi/internal/corpus/store"
)

// Workbench is a user's store, and the resources that are open from it. It is
// safe for concurrent use.
type Workbench struct {
	home string
	// pinned are wordnets that open as they once were, as far as their changes go.
	pinned []store.Wordnet

	mu        sync.Mutex
	resources map[string]*resource
	closers   []io.Closer
}

type resource struct {
	sync.Mutex
	value any
}

// New returns the workbench at $YUYI_HOME, or in the platform's folder for
// user data. It touches no file.
func New() *Workbench {
	home := os.Getenv("YUYI_HOME")
	if home == "" {
		home = filepath.Join(xdg.DataHome, "yuyi")
	}
	return &Workbench{home: home, resources: map[string]*resource{}}
}

// Close releases every open resource, the latest first.
func (w *Workbench) Close() (err error) {
	for _, c := range slices.Backward(w.closers) {
		err = errors.Join(err, c.Close())
	}
	return err
}

// cacheDir holds what can be computed again.
func (w *Workbench) cacheDir() string { return filepath.Join(w.home, "cache") }

// shared opens the resource with the given key once, and closes it with the
// workbench if it is an io.Closer. A failure is not remembered.
func shared[T any](w *Workbench, key string, open func() (T, error)) (T, error) {
	w.mu.Lock()
	r := w.resources[key]
	if r == nil {
		r = &resource{}
		w.resources[key] = r
	}
	w.mu.Unlock()

	r.Lock()
	defer r.Unlock()
	if r.value != nil {
		return r.value.(T), nil
	}
	value, err := open()
	if err != nil {
		return value, err
	}
	r.value = value
	if c, ok := r.value.(io.Closer); ok {
		w.mu.Lock()
		w.closers = append(w.closers, c)
		w.mu.Unlock()
	}
	return value, nil
}
