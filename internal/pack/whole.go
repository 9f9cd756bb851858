package pack

import "io"

// Verify checks every block.
func (f *File) Verify() error {
	for name := range f.sections {
		if _, err := f.Bytes(name); err != nil {
			return err
		}
	}
	return nil
}

// Size is the length in bytes of a file that Open mapped.
func (f *File) Size() int64 { return int64(len(f.mapping.Data)) }

// Copy writes a file that Open mapped, even one that has since been deleted.
func (f *File) Copy(w io.Writer) error {
	_, err := w.Write(f.mapping.Data)
	return err
}
