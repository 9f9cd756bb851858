// Package workbench holds each thing that a user can do, once, as an operation
// with a typed request and a typed result. It opens resources by name.
package workbench

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
)

// Workbench is a user's store, and the resources that are open from it. It is
// safe for concurrent use.
type Workbench struct {
	home string
	// pinned are wordnets that open as they once were, as far as their changes go.
	pinned []store.Wordnet

	open    *resources // shared by a workbench and its sessions
	session bool
	// These are guarded by open.mu.
	byKey  map[string]*resource // what it holds
	former []*resource          // and still holds, though it has forgotten them
	closed bool
}

// New returns the workbench at $YUYI_HOME, or in the platform's folder for
// user data. It touches no file.
func New() *Workbench {
	home := os.Getenv("YUYI_HOME")
	if home == "" {
		home = filepath.Join(xdg.DataHome, "yuyi")
	}
	return at(home)
}

func at(home string) *Workbench {
	return &Workbench{home: home, open: &resources{byKey: map[string]*resource{}}, byKey: map[string]*resource{}}
}

// Session is a workbench for one request of many. It shares w's open resources,
// finds each as the store has it when first asked, and keeps it until Close.
func (w *Workbench) Session() *Workbench {
	return &Workbench{home: w.home, pinned: w.pinned, open: w.open, session: true, byKey: map[string]*resource{}}
}

// Close lets go of w's resources. Unless w is a session it closes them, each when no session uses it.
func (w *Workbench) Close() error {
	w.open.mu.Lock()
	held := w.held()
	w.byKey, w.former, w.closed = nil, nil, true
	w.open.mu.Unlock()
	err := w.open.release(held...)
	if w.session {
		return errors.Join(err, w.open.trim())
	}
	return errors.Join(err, w.open.retire(func(*resource) bool { return true }))
}

// Maintain closes what has lain unused or has left the store, and prunes the
// cache, until ctx ends.
func (w *Workbench) Maintain(ctx context.Context) {
	for tick := time.Tick(time.Minute); ; {
		_ = fault.Guard(func() error { w.tidy(); return nil }) // the next request meets the same damage, and reports it
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func (w *Workbench) tidy() {
	s := w.Session()
	defer s.Close()
	s.open.mu.Lock()
	var changeable []*resource
	for _, r := range s.open.byKey {
		if r.value != nil && r.current != nil {
			changeable = append(changeable, r)
		}
	}
	s.open.mu.Unlock()
	changed := slices.DeleteFunc(changeable, func(r *resource) bool { return r.current(s) })
	_ = s.open.retire(func(r *resource) bool { return slices.Contains(changed, r) })
	w.pruneTags(mostTagBytes)
	left, _ := os.ReadDir(w.tempDir()) // by a server that was killed
	for _, e := range left {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(w.tempDir(), e.Name()))
		}
	}
}

const mostTagBytes = 2 << 30

// pruneTags deletes the oldest of the senses that were tagged on demand. They
// are keyed by sentence and tagger, so nothing tells which are of no more use.
func (w *Workbench) pruneTags(most int64) {
	dir := filepath.Join(w.cacheDir(), "tags")
	entries, _ := os.ReadDir(dir) // none until something is tagged
	var runs []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			runs = append(runs, info)
		}
	}
	slices.SortFunc(runs, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, run := range runs {
		if most -= run.Size(); most < 0 {
			_ = os.Remove(filepath.Join(dir, run.Name())) // Windows keeps one that is mapped
		}
	}
}

// TempDir makes a folder for files that are on their way in or out. The caller deletes it.
func (w *Workbench) TempDir() (string, error) {
	if err := os.MkdirAll(w.tempDir(), 0o777); err != nil {
		return "", err
	}
	return os.MkdirTemp(w.tempDir(), "")
}

func (w *Workbench) tempDir() string { return filepath.Join(w.cacheDir(), "tmp") }

// cacheDir holds what can be computed again.
func (w *Workbench) cacheDir() string { return filepath.Join(w.home, "cache") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
