package pack

import (
	"bytes"
	"io"
	"path/filepath"
)

// Cached is a container that can be compiled again whenever it is missing or damaged.
type Cached[T any] struct {
	Dir     string // of the cache; with none, it is compiled in memory each time
	Name    string // within Dir; it must cover all that the content depends on
	Format  Format
	Compile func() ([]Part, error)
	Load    func(*File) (T, error)
	// Unkept, if not nil, is told why the compiled file could not be written.
	Unkept func(error)
}

// Open loads the file from the cache, or else compiles and keeps it.
func (c Cached[T]) Open() (value T, err error) {
	path := filepath.Join(c.Dir, c.Name)
	if c.Dir != "" {
		if f, err := Open(path, c.Format); err == nil {
			if loaded, err := c.Load(f); err == nil {
				return loaded, nil
			}
			_ = f.Close()
		}
	}
	parts, err := c.Compile()
	if err != nil {
		return value, err
	}
	var compiled bytes.Buffer
	if err := Write(&compiled, c.Format, parts...); err != nil {
		return value, err
	}
	if c.Dir != "" {
		err := Replace(path, func(w io.Writer) error { _, err := w.Write(compiled.Bytes()); return err })
		if err != nil && c.Unkept != nil {
			c.Unkept(err)
		}
	}
	f, err := Parse(path, compiled.Bytes(), c.Format)
	if err != nil {
		return value, err
	}
	return c.Load(f)
}
