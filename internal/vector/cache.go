package vector

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	"github.com/gomlx/compute/dtypes/float16"
	"github.com/zeebo/xxh3"

	"yuyi/internal/pack"
)

// Cache keeps numbered vectors on disk, for any number of processes at once.
//
// The file is an array of slots, sparse where nothing was written. A slot is
// the vector in float16, then a CRC-32C of the file's name, the slot's number
// and the vector. A slot that fails its sum is absent, so a write that is torn
// by a crash or by another writer costs a recomputation and needs no lock.
// Unlike a pack file it fills in place, which is why it is not one.
type Cache struct {
	file  *os.File
	width int
	table *crc32.Table
	seed  uint32
	// readOnly is why the file cannot be written, if it cannot.
	readOnly error
	// slot gives a vector's place in the file, and what its sum is salted with.
	slot func(id uint32) (place, salt uint32)
}

// OpenCache opens or makes a cache of vectors of one width. Its name must
// cover all that the vectors depend on. If the file cannot be written, the
// error comes with a cache that gives what it can read.
func OpenCache(path string, width int) (*Cache, error) {
	c := &Cache{width: width, table: crc32.MakeTable(crc32.Castagnoli)}
	c.slot = func(id uint32) (place, salt uint32) { return id, id }
	c.seed = crc32.Checksum([]byte(filepath.Base(path)), c.table)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		c.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err != nil {
		c.readOnly = err
		c.file, _ = os.Open(path) // a nil file fails every read
	}
	return c, err
}

// Overlay makes a cache of n vectors serve a set that differs from them in a few. Call it before
// Get and Put. For an id of that set, origin gives the id of the same vector among the n or,
// if there is none, all that the vector is made from. Such vectors are kept by a hash of
// that, in a bounded run of slots after the others, where a newer may displace an older.
func (c *Cache) Overlay(n int, origin func(id uint32) (same uint32, content string)) {
	spare := uint32(min(1<<14, 256+4*n))
	var known sync.Map
	c.slot = func(id uint32) (place, salt uint32) {
		slot, ok := known.Load(id)
		if !ok {
			same, content := origin(id)
			if slot = [2]uint32{same, same}; content != "" {
				hash := xxh3.HashString(content)
				slot = [2]uint32{uint32(n) + uint32(hash)%spare, uint32(hash >> 32)}
			}
			known.Store(id, slot)
		}
		return slot.([2]uint32)[0], slot.([2]uint32)[1]
	}
}

// Close closes the file.
func (c *Cache) Close() error {
	if err := c.file.Close(); !errors.Is(err, os.ErrInvalid) {
		return err
	}
	return nil
}

// Get returns a vector, or nil if it is absent.
func (c *Cache) Get(id uint32) []float32 {
	place, salt := c.slot(id)
	slot := make([]byte, 2*c.width+4)
	if _, err := c.file.ReadAt(slot, int64(place)*int64(len(slot))); err != nil {
		return nil
	}
	data := slot[:2*c.width]
	if binary.LittleEndian.Uint32(slot[len(data):]) != c.sum(salt, data) {
		return nil
	}
	return FromHalves(pack.View[float16.Float16](data))
}

// Put stores a vector. Even if that fails it rounds v in place to what Get
// would return, so that a first run and a later one give the same results.
func (c *Cache) Put(id uint32, v []float32) error {
	halves := ToHalves(v)
	copy(v, FromHalves(halves))
	if c.readOnly != nil {
		return c.readOnly
	}
	place, salt := c.slot(id)
	slot := binary.LittleEndian.AppendUint32(pack.Raw(halves), c.sum(salt, pack.Raw(halves)))
	_, err := c.file.WriteAt(slot, int64(place)*int64(len(slot)))
	return err
}

// sum is never 0, which is what a hole in the file reads as.
func (c *Cache) sum(salt uint32, data []byte) uint32 {
	return max(crc32.Update(c.seed^salt, c.table, data), 1)
}
