package wndb

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// An archive is read in memory. WordNet 3.0 has 36 MB.
const (
	maxKept    = 256 << 20 // of the database's own files
	maxArchive = 1 << 30   // of a whole tar file, decompressed
)

// ErrNone says that a path holds no database, as against a broken one.
var ErrNone = errors.New("no WordNet database")

// fileNames lists the files that are read. The first eight must be there.
var fileNames = []string{
	"data.noun", "data.verb", "data.adj", "data.adv", "index.noun", "index.verb", "index.adj", "index.adv",
	"noun.exc", "verb.exc", "adj.exc", "adv.exc", "index.sense", "cntlist.rev",
}

// Find locates the database in a folder, in the folder's dict/, or anywhere in
// a zip or tar archive.
func Find(path string) (*Database, error) {
	d := &Database{path: path, files: map[string]text.Source{}}
	stat, err := os.Stat(path)
	switch ext := text.File(path).Ext(); {
	case err != nil:
	case stat.IsDir():
		if d.addFolder(path); len(d.files) == 0 {
			d.addFolder(filepath.Join(path, "dict"))
		}
	case ext == ".zip":
		err = (&unpacker{Database: d}).zip()
	case ext == ".tar":
		err = (&unpacker{Database: d}).tar()
	}
	if err != nil {
		return nil, err
	}
	if len(d.files) == 0 {
		return nil, fault.Invalidf("%s: %w", path, ErrNone)
	}
	for _, name := range fileNames[:8] {
		if _, ok := d.files[name]; !ok {
			return nil, fault.Invalidf("%s has no %s; %s", path, name, remedy)
		}
	}
	return d, nil
}

func (d *Database) addFolder(dir string) {
	for _, name := range fileNames {
		if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, os.ErrNotExist) {
			d.files[name] = text.File(filepath.Join(dir, name))
		}
	}
}

type unpacker struct {
	*Database
	dir  string // in the archive
	kept int64
}

func (u *unpacker) zip() error {
	archive, err := zip.OpenReader(u.path)
	if err != nil {
		return u.broken(err)
	}
	defer archive.Close()
	for _, f := range archive.File {
		if !f.Mode().IsRegular() {
			continue
		}
		// The reader fails if the content is not of the stated size.
		if err := u.keep(f.Name, f.FileInfo().Size(), f.Open); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar() error {
	raw, err := text.File(u.path).Bytes()
	if err != nil {
		return err
	}
	defer raw.Close()
	stream := &io.LimitedReader{R: raw, N: maxArchive}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		switch {
		case stream.N == 0:
			return u.tooLarge(maxArchive)
		case errors.Is(err, io.EOF):
			// Only the end of the stream shows a compressor's checksum.
			_, err = io.Copy(io.Discard, stream)
			return err
		case err != nil:
			return u.broken(err)
		case header.Typeflag == tar.TypeReg:
			if err := u.keep(header.Name, header.Size, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }); err != nil {
				return err
			}
		}
	}
}

// keep reads a member into memory if it is one of the database's files.
func (u *unpacker) keep(member string, size int64, open func() (io.ReadCloser, error)) error {
	dir, name := path.Split(path.Clean(member))
	// Princeton's dbfiles/ holds the lexicographers' sources, with their own lists.
	if !slices.Contains(fileNames, name) || path.Base(dir) == "dbfiles" {
		return nil
	}
	if len(u.files) > 0 && dir != u.dir {
		return fault.Invalidf("%s holds databases in both %s and %s; unpack it and name one folder", u.path, u.dir, dir)
	}
	if size < 0 || size > maxKept-u.kept {
		return u.tooLarge(maxKept)
	}
	u.dir, u.kept = dir, u.kept+size
	r, err := open()
	if err != nil {
		return u.broken(err)
	}
	defer r.Close()
	var content strings.Builder
	if _, err := io.Copy(&content, r); err != nil {
		return u.broken(err)
	}
	u.files[name] = text.String(fmt.Sprintf("%s/%s%s", u.path, dir, name), content.String())
	return nil
}

func (u *unpacker) broken(err error) error {
	if fault.KindOf(err) == fault.Invalid { // the decompressor has said it already
		return err
	}
	return fault.Invalidf("%s cannot be unpacked (%w); %s", u.path, err, remedy)
}

func (u *unpacker) tooLarge(limit int) error {
	return fault.Invalidf("%s unpacks to more than %d MB; unpack it yourself and name the folder", u.path, limit>>20)
}
