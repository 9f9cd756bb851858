package corpus

import (
	"os"
	"path/filepath"
	"slices"
)

// CacheDir is the folder, within a cache, for what is computed from this segment.
func (s *Segment) CacheDir(cache string) string {
	return filepath.Join(cache, "segments", s.Digest()[:32])
}

// SweepCache deletes what was computed from segments that are gone. It calls
// inUse only if there is anything, and deletes nothing if that fails.
func SweepCache(cache string, inUse func() (dirs []string, err error)) {
	// Listed first, so that the folder of a segment that is added meanwhile is spared.
	entries, _ := os.ReadDir(filepath.Join(cache, "segments"))
	if len(entries) == 0 {
		return
	}
	kept, err := inUse()
	for _, entry := range entries {
		if dir := filepath.Join(cache, "segments", entry.Name()); err == nil && !slices.Contains(kept, dir) {
			_ = os.RemoveAll(dir) // what is still mapped on Windows goes next time
		}
	}
}
