package fault

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

type raised struct{ error }

// Raise abandons the work in hand, up to the nearest Recover. It is for inner
// loops over mapped files, where an error returned with each number would cost
// more than the work, and one left unchecked would be a wrong result.
func Raise(err error) { panic(raised{err}) }

// Recover must be deferred. It turns what Raise was given into the function's error.
// Any other panic goes on, unless Outlast was called.
func Recover(err *error) {
	switch r := recover().(type) {
	case nil:
	case raised:
		*err = r.error
	default:
		if !outlasting.Load() {
			panic(r)
		}
		*err = &Bug{r, debug.Stack()}
	}
}

var outlasting atomic.Bool

// Outlast makes Recover turn any panic into a Bug, so that one request cannot end a server.
func Outlast() { outlasting.Store(true) }

// Bug is a panic, as an error.
type Bug struct {
	Value any
	Stack []byte
}

func (b *Bug) Error() string {
	return fmt.Sprintf("a fault in yuyi itself: %v; please report it with the request", b.Value)
}

// Guard returns what do returns or raises. A goroutine's work goes through it, or through Recover.
func Guard(do func() error) (err error) {
	defer Recover(&err)
	return do()
}
