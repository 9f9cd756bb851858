package text

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yuyi/internal/fault"
)

func decode(s Source, r io.Reader, lax bool) (io.Reader, error) {
	check := &checker{source: s, lax: lax, line: 1}
	var decoder transform.Transformer = transform.Nop
	if s.Encoding != "" {
		e, err := htmlindex.Get(s.Encoding)
		if err != nil {
			return nil, fault.Invalidf("unknown encoding %q; --encoding takes names such as utf-8, big5, gb18030, utf-16le and windows-1252", s.Encoding)
		}
		if e != unicode.UTF8 {
			decoder, check.replaces = e.NewDecoder(), true
		}
	}
	return transform.NewReader(transform.NewReader(bufio.NewReaderSize(r, 32<<10), unicode.BOMOverride(decoder)), check), nil
}

// Check refuses a row from OpenLax that Open would have refused.
func (s Source) Check(line int, row string) error {
	encoding := cmp.Or(s.Encoding, "UTF-8")
	switch {
	case !utf8.ValidString(row) && s.Encoding != "":
		return s.Errorf(line, "bytes that are not valid %s; name another --encoding or, since it holds for every file that has no byte-order mark, save all the files as UTF-8", encoding)
	case !utf8.ValidString(row):
		return s.Errorf(line, "bytes that are not valid %s; if this is text, name its encoding with --encoding (such as big5, gb18030 or windows-1252)", encoding)
	case strings.IndexByte(row, 0) >= 0:
		return s.Errorf(line, "a NUL byte, so this is a binary file and not %s text; save it as plain text, or name its encoding with --encoding (such as utf-16le)", encoding)
	}
	return nil
}

// checker refuses what is not text, by line, and turns CRLF and CR into LF.
type checker struct {
	transform.NopResetter
	source   Source
	lax      bool // pass on what is not text, for Check to find
	replaces bool // the decoder writes U+FFFD for bad bytes instead of failing
	line     int
	afterCR  bool
}

func (c *checker) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	read = c.sound(src[:min(len(src), len(dst))])
	written = c.copyLines(dst, src[:read])
	for read < len(src) {
		if written+utf8.UTFMax > len(dst) {
			return written, read, transform.ErrShortDst
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		r, size := utf8.DecodeRune(src[read:])
		character, undecoded := src[read:read+size], r == utf8.RuneError && (size == 1 || c.replaces)
		if undecoded {
			character = []byte{0xff}
		}
		if (undecoded || r == 0) && !c.lax {
			return written, read, c.source.Check(c.line, string(character))
		}
		written, read = written+c.copyLines(dst[written:], character), read+size
	}
	return written, read, nil
}

// sound is the size of b up to its last character, if all that is text, and else 0.
func (c *checker) sound(b []byte) int {
	n := max(len(b)-1, 0)
	for n > 0 && !utf8.RuneStart(b[n]) {
		n--
	}
	if b = b[:n]; !utf8.Valid(b) || bytes.IndexByte(b, 0) >= 0 || c.replaces && bytes.Contains(b, []byte("\uFFFD")) {
		return 0
	}
	return n
}

func (c *checker) copyLines(dst, src []byte) (written int) {
	for len(src) > 0 {
		if c.afterCR && src[0] == '\n' {
			src = src[1:]
		}
		var line []byte
		line, src, c.afterCR = bytes.Cut(src, []byte{'\r'})
		if written += copy(dst[written:], line); c.afterCR {
			dst[written] = '\n'
			written++
		}
	}
	c.line += bytes.Count(dst[:written], []byte{'\n'})
	return written
}
