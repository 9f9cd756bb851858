package text

import (
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yuyi/internal/fault"
)

func decode(name, encoding string, r io.Reader) (io.Reader, error) {
	check := &checker{source: Source{Name: name}, encoding: "UTF-8", line: 1}
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		e, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fault.Invalidf("unknown encoding %q; --encoding takes names such as utf-8, big5, gb18030, utf-16le and windows-1252", encoding)
		}
		if e != unicode.UTF8 {
			decoder, check.encoding, check.replaces = e.NewDecoder(), encoding, true
		}
	}
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(decoder)), check), nil
}

// checker refuses what is not text, by line, and turns CRLF and CR into LF.
type checker struct {
	transform.NopResetter
	source   Source
	encoding string
	replaces bool // the decoder writes U+FFFD for bad bytes instead of failing
	line     int
	afterCR  bool
}

func (c *checker) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if written+utf8.UTFMax > len(dst) {
			return written, read, transform.ErrShortDst
		}
		b, afterCR := src[read], c.afterCR
		c.afterCR = b == '\r'
		switch {
		case b >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(src[read:])
			if r == utf8.RuneError && !atEOF && !utf8.FullRune(src[read:]) {
				return written, read, transform.ErrShortSrc
			}
			if r == utf8.RuneError && (size == 1 || c.replaces) {
				return written, read, c.source.Errorf(c.line,
					"bytes that are not valid %s; if this is text, name its encoding with --encoding (such as big5, gb18030 or windows-1252)", c.encoding)
			}
			written += copy(dst[written:], src[read:read+size])
			read += size
			continue
		case b == 0:
			return written, read, c.source.Errorf(c.line,
				"a NUL byte, so this is a binary file and not %s text; save it as plain text, or name its encoding with --encoding (such as utf-16le)", c.encoding)
		case b == '\n' && afterCR:
			read++
			continue
		case b == '\n' || b == '\r':
			b = '\n'
			c.line++
		}
		dst[written] = b
		written, read = written+1, read+1
	}
	return written, read, nil
}
