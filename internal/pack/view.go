package pack

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"yuyi/internal/fault"
)

// Mapping is a file mapped read-only.
type Mapping struct{ Data mmap.MMap }

// Map maps the whole file at path.
func Map(path string) (*Mapping, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fault.Invalidf("%s is a folder; name a file", path)
	case info.Size() == 0: // the system refuses to map nothing
		return &Mapping{}, nil
	}
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return &Mapping{data}, nil
}

// Close unmaps the file.
func (m *Mapping) Close() error {
	if m.Data == nil {
		return nil
	}
	return m.Data.Unmap()
}

// Number is an element of a stored array.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// View reads bytes as an array, without copying. Every platform that yuyi is
// built for is little-endian and allows unaligned loads.
func View[T Number](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(zero)))
}

// Raw is the inverse of View.
func Raw[T Number](v []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), len(v)*int(unsafe.Sizeof(zero)))
}

// Array returns the whole of the named section as a checked, read-only array.
func Array[T Number](f *File, name string) ([]T, error) {
	b, err := f.Bytes(name)
	return View[T](b), err
}
