package fault

type raised struct{ error }

// Raise abandons the work in hand, up to the nearest Recover. It is for inner
// loops over mapped files, where an error returned with each number would cost
// more than the work, and one left unchecked would be a wrong result.
func Raise(err error) { panic(raised{err}) }

// Recover must be deferred. It turns what Raise was given into the function's error.
// Any other panic goes on.
func Recover(err *error) {
	switch r := recover().(type) {
	case nil:
	case raised:
		*err = r.error
	default:
		panic(r)
	}
}
