package progress

import (
	"fmt"
	"time"
)

// RoughTime is a forecast as people say it.
func RoughTime(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f seconds", max(5, d.Round(5*time.Second).Seconds()))
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	}
	return fmt.Sprintf("%.1f hours", d.Hours())
}

// RoughBytes is a size as people say it.
func RoughBytes(n int64) string {
	size, units := float64(n)/1e3, []string{"kB", "MB", "GB", "TB"}
	for size >= 1e3 && len(units) > 1 {
		size, units = size/1e3, units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}
