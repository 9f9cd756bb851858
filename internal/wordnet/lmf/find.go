package lmf

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Files are read in memory, so what they may unpack to is bounded. Real
// wordnets have up to about 150 MB of XML, which compresses some 20 times.
const (
	largest = 1 << 30
	ratio   = 100
	slack   = 4 << 20
)

// File is an XML file in memory.
type File struct{ Name, Content string }

// Find reads an XML file, or the WN-LMF files in a folder or in a zip or tar
// archive. It returns nil if there is none. Nothing is unpacked to disk.
func Find(name string) ([]File, error) {
	stat, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if stat.IsDir() {
		return inFolder(name)
	}
	f := &finder{name: name, left: min(slack+ratio*stat.Size(), largest)}
	if !stat.Mode().IsRegular() { // a pipe has no size
		f.left = largest
	}
	switch source := text.File(name); source.Ext() {
	case ".zip":
		err = f.zip()
	case ".tar":
		err = f.tar()
	case ".xml", ".lmf":
		err = f.keep(name, source.Bytes)
		return f.files, err
	}
	return onlyLMF(f.files), err
}

func onlyLMF(files []File) (kept []File) {
	for _, f := range files {
		if strings.Contains(f.Content, "<LexicalResource") {
			kept = append(kept, f)
		}
	}
	return kept
}

func inFolder(dir string) (files []File, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if !e.IsDir() && isXML(e.Name(), text.File(e.Name()).Ext()) {
			more, err := Find(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, onlyLMF(more)...)
		}
	}
	return files, err
}

// isXML passes over the files "._name" that macOS adds.
func isXML(name, ext string) bool {
	return strings.EqualFold(ext, ".xml") && !strings.HasPrefix(path.Base(name), ".")
}

type finder struct {
	name  string
	left  int64 // bytes that may still be kept
	files []File
}

func (f *finder) keep(name string, open func() (io.ReadCloser, error)) error {
	r, err := open()
	if err != nil {
		return f.broken(err)
	}
	defer r.Close()
	var content strings.Builder
	if stat, err := os.Stat(name); err == nil && name == f.name {
		content.Grow(int(min(stat.Size(), f.left)))
	}
	n, err := io.Copy(&content, io.LimitReader(r, f.left+1))
	if f.left -= n; f.left < 0 {
		return f.tooLarge()
	}
	f.files = append(f.files, File{name, content.String()})
	return f.broken(err)
}

func (f *finder) zip() error {
	archive, err := zip.OpenReader(f.name)
	if err != nil {
		return f.broken(err)
	}
	defer archive.Close()
	for _, m := range archive.File {
		if m.Mode().IsRegular() && isXML(m.Name, path.Ext(m.Name)) {
			if err := f.keep(f.name+"/"+m.Name, m.Open); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) tar() error {
	raw, err := text.File(f.name).Bytes()
	if err != nil {
		return err
	}
	defer raw.Close()
	stream := &io.LimitedReader{R: raw, N: f.left}
	for archive := tar.NewReader(stream); err == nil; {
		var m *tar.Header
		if m, err = archive.Next(); err == nil && m.Typeflag == tar.TypeReg && isXML(m.Name, path.Ext(m.Name)) {
			err = f.keep(f.name+"/"+m.Name, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil })
		}
	}
	if errors.Is(err, io.EOF) { // only the end of the stream shows a compressor's checksum
		_, err = io.Copy(io.Discard, stream)
	}
	if stream.N == 0 {
		return f.tooLarge()
	}
	return f.broken(err)
}

func (f *finder) tooLarge() error {
	return fault.Invalidf("%s unpacks to over %d times its size or over %d MB; unpack it yourself, and name one lexicon's file", f.name, ratio, largest>>20)
}

func (f *finder) broken(err error) error {
	if err == nil || fault.KindOf(err) != fault.Failed || errors.Is(err, os.ErrPermission) {
		return err
	}
	return fault.Invalidf("%s cannot be read (%w); copy or download it again", f.name, err)
}

var declaration = regexp.MustCompile(`^<\?xml[^>]*encoding=["']([\w.-]+)`)

// scanner decodes the file as it declares.
func (f File) scanner(encoding string) (s scanner, err error) {
	s = scanner{source: text.String(f.Name, f.Content), in: f.Content}
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if m := declaration.FindStringSubmatch(s.in[:min(len(s.in), 200)]); m != nil && !strings.HasPrefix(strings.ToLower(m[1]), "utf") {
		s.source.Encoding = m[1]
	}
	s.source.Encoding = cmp.Or(encoding, s.source.Encoding)
	// Most files need no second copy.
	if s.source.Encoding != "" || !strings.HasPrefix(s.in, "<") || strings.Contains(s.in, "\r") || strings.Contains(s.in, "\x00") || !utf8.ValidString(s.in) {
		s.source.Name = strings.TrimSuffix(f.Name, compression(f.Name))
		s.in, err = input.All(s.source)
		s.source.Name = f.Name
	}
	return s, err
}

// compression is the extension that a file in memory no longer deserves, or "".
func compression(name string) string {
	if ext := filepath.Ext(name); !strings.EqualFold(ext, text.File(name).Ext()) {
		return ext
	}
	return ""
}
