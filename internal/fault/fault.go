// Package fault sorts errors into a few kinds, which each face translates
// once: to an exit status, an HTTP status or a protocol error.
//
// A message says what was found, what was wanted and what to do, in the form
// "place: cause; remedy".
package fault

import (
	"errors"
	"fmt"
	"io/fs"
)

// Kind is the class of an error.
type Kind int

// The kinds of error.
const (
	Failed      Kind = iota // anything else: a full disk, a bug
	Invalid                 // wrong usage or bad input
	NotFound                // a named file or resource does not exist
	Unsupported             // well-formed, but not something yuyi can run
	Damaged                 // a stored or downloaded file is cut short or altered
	Unavailable             // a server cannot be reached, or refuses
)

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf with a kind.
func Errorf(kind Kind, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

// Invalidf reports wrong usage or bad input, the commonest kind.
func Invalidf(format string, args ...any) error {
	return Errorf(Invalid, format, args...)
}

// KindOf returns the outermost kind in err's chain.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[kindError](err); ok {
		return e.kind
	}
	if errors.Is(err, fs.ErrNotExist) {
		return NotFound
	}
	return Failed
}
