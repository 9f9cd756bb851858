package text

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"yuyi/internal/fault"
)

// Source is a user's input. Open may be called once for standard input, and
// any number of times otherwise.
type Source struct {
	Name     string // for messages; its extension tells compression and format
	Encoding string // "" is UTF-8
	Live     bool   // a pipe or a terminal, which may keep a reader waiting
	Sent     bool   // by a client, so Name is no path, and it may decompress only so far
	Raw      func() (io.ReadCloser, error)

	most int64 // bytes, once decompressed; 0 is no limit
	size int64 // of the file, if Peek has hidden it
}

// Held is the source for a reader that keeps all of it in memory. It refuses over 2 GB.
func (s Source) Held() Source { return s.AtMost(2 << 30) }

// AtMost is the source, but fails if it holds more bytes: at once if it is a plain file.
func (s Source) AtMost(bytes int64) Source {
	s.most = bytes
	return s
}

func (s Source) tooLarge() error {
	return fault.Invalidf("%s holds over %d MB, more than yuyi reads at once; check that it is the right file, or divide it", s.Name, s.most>>20)
}

type boundedReader struct {
	countedReader
	source Source
}

func (r *boundedReader) Read(p []byte) (int, error) {
	n, err := r.countedReader.Read(p)
	if r.n > r.source.most {
		return 0, r.source.tooLarge()
	}
	return n, err
}

// File is the source at a path.
func File(path string) Source {
	return Source{Name: path, Raw: func() (io.ReadCloser, error) {
		f, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fault.Errorf(fault.NotFound, "%s: no such file; check the path", path)
		}
		return f, err
	}}
}

// String is a source that holds s.
func String(name, s string) Source {
	return Source{Name: name, Raw: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(s)), nil }}
}

var decompressors = map[string]func(io.Reader) (io.Reader, error){
	".gz":  func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	".tgz": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	".xz":  func(r io.Reader) (io.Reader, error) { return xz.NewReader(bufio.NewReader(r)) },
	// With one decoder zstd starts no goroutine, so it needs no Close.
	".zst": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
}

// Ext is the lower-case extension under any compression: ".jsonl" for a.JSONL.gz.
func (s Source) Ext() string {
	name := strings.ToLower(s.Name)
	ext := filepath.Ext(name)
	switch {
	case ext == ".tgz":
		return ".tar"
	case decompressors[ext] != nil:
		return filepath.Ext(strings.TrimSuffix(name, ext))
	}
	return ext
}

type readCloser struct {
	io.Reader
	io.Closer
}

// Bytes opens the source, decompressed but not decoded.
func (s Source) Bytes() (io.ReadCloser, error) {
	r, err := s.unpacked()
	if err != nil || s.most == 0 {
		return r, err
	}
	if max(s.size, sizeOf(r)) > s.most {
		_ = r.Close()
		return nil, s.tooLarge()
	}
	return readCloser{&boundedReader{countedReader{Reader: r}, s}, r}, nil
}

// sizeOf is 0 unless r is a file.
func sizeOf(r io.Reader) int64 {
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

func (s Source) unpacked() (io.ReadCloser, error) {
	raw, err := s.Raw()
	decompress := decompressors[strings.ToLower(filepath.Ext(s.Name))]
	if err != nil || decompress == nil {
		return raw, err
	}
	packed := &countedReader{Reader: raw}
	r, err := decompress(packed)
	if err != nil {
		_ = raw.Close()
		return nil, brokenArchive(s.Name, err)
	}
	if s.Sent {
		r = &swellGuard{countedReader{Reader: r}, packed}
	}
	return readCloser{archiveReader{r, s.Name}, raw}, nil
}

type countedReader struct {
	io.Reader
	n int64
}

func (r *countedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.n += int64(n)
	return n, err
}

// swellGuard keeps a small upload from filling the memory or the disk.
type swellGuard struct {
	countedReader
	packed *countedReader
}

var errSwollen = errors.New("it grows over 100 times")

func (g *swellGuard) Read(p []byte) (int, error) {
	if g.n > 16<<20+100*g.packed.n {
		return 0, errSwollen
	}
	return g.countedReader.Read(p)
}

type archiveReader struct {
	io.Reader
	name string
}

func (r archiveReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = brokenArchive(r.name, err)
	}
	return n, err
}

func brokenArchive(name string, err error) error {
	if errors.Is(err, errSwollen) {
		return fault.Invalidf("%s cannot be decompressed (%s); send it uncompressed", name, err.Error())
	}
	return fault.Invalidf("%s cannot be decompressed (%s); it is cut short or wrongly named, so copy or download it again",
		name, err.Error())
}

// Open opens the source as valid UTF-8 with "\n" line ends and no byte-order mark.
func (s Source) Open() (io.ReadCloser, error) { return s.open(false) }

// OpenLax is Open for a reader that sets bad rows aside. It must Check each row.
func (s Source) OpenLax() (io.ReadCloser, error) { return s.open(true) }

func (s Source) open(lax bool) (io.ReadCloser, error) {
	raw, err := s.Bytes()
	if err != nil {
		return nil, err
	}
	r, err := decode(s, raw, lax)
	if err != nil {
		_ = raw.Close()
		return nil, err
	}
	return readCloser{r, raw}, nil
}

// MaxLine is the longest line of a line-based format, in bytes.
const MaxLine = 64 << 20

// Line is a line without its end.
type Line struct {
	Number int // from 1
	Text   string
}

// Lines yields the source's lines. An error ends the sequence.
func (s Source) Lines() iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		r, err := s.Open()
		if err != nil {
			yield(Line{}, err)
			return
		}
		defer r.Close()
		s.LinesOf(r)(yield)
	}
}

// LinesOf is Lines for a source that is already open.
func (s Source) LinesOf(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := bufio.NewReaderSize(r, 64<<10)
		var long []byte
		for number := 1; ; {
			part, err := lines.ReadSlice('\n')
			long = append(long, part...)
			switch {
			case len(long) > MaxLine:
				yield(Line{}, s.longLine(number))
				return
			case errors.Is(err, bufio.ErrBufferFull):
				continue
			case err != nil && !errors.Is(err, io.EOF):
				yield(Line{}, err)
				return
			case len(long) == 0 || !yield(Line{number, strings.TrimSuffix(string(long), "\n")}, nil) || err != nil:
				return
			}
			number, long = number+1, long[:0]
		}
	}
}

// Errorf reports bad input at a line of the source.
func (s Source) Errorf(line int, format string, args ...any) error {
	return fault.Invalidf("%s:%d: %w", s.Name, line, fmt.Errorf(format, args...))
}

// Unglobbed is the pattern for filepath.Glob that matches only the path.
func Unglobbed(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path)
}
