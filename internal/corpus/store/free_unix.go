//go:build !windows

package store

import "golang.org/x/sys/unix"

// Free is the space left on the disk of a store that exists, in bytes.
func (s Store) Free() (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(string(s), &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err
}
