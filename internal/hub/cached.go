package hub

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Repository is a model in the cache.
type Repository struct {
	ID, Revision   string // the revision is main's, or else any that is there
	Path, Snapshot string // the folders of all its files, and of that revision's
}

// Cached lists the models in the cache, whichever program put them there.
func Cached() (all []Repository, err error) {
	entries, err := os.ReadDir(cacheDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name, ok := strings.CutPrefix(entry.Name(), "models--")
		if !ok {
			continue
		}
		r := Repository{ID: strings.Replace(name, "--", "/", 1), Path: filepath.Join(cacheDir(), entry.Name())}
		if main, err := os.ReadFile(filepath.Join(r.Path, "refs", "main")); err == nil {
			r.Revision = strings.TrimSpace(string(main))
		} else if snapshots, _ := os.ReadDir(filepath.Join(r.Path, "snapshots")); len(snapshots) > 0 {
			r.Revision = snapshots[0].Name()
		}
		r.Snapshot = filepath.Join(r.Path, "snapshots", r.Revision)
		all = append(all, r)
	}
	return all, err
}
