package store

import "golang.org/x/sys/windows"

// Free is the space left on the disk of a store that exists, in bytes.
func (s Store) Free() (int64, error) {
	var free uint64
	dir, err := windows.UTF16PtrFromString(string(s))
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(dir, &free, nil, nil)
	}
	return int64(free), err
}
