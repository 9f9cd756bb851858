package cwngraph

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This reads the part of Python's pickle, protocols 0 to 5, that builds
// containers and primitives. It has no instruction that names or calls anything.
// The Go libraries for pickle allocate whatever length a file claims.
//
// A value is a string, a *container, or nil for None and for what the image has
// no use for: numbers and truth values.

// container is a list, a tuple, a set, or a dict as its keys and values in turn.
type container struct {
	items []any
	dict  bool
}

// An instruction makes at most one value, so this bounds memory.
const maxInstructions = 16 << 20

type unpickler struct {
	rest        string
	stack, memo []any
	marks       []int
	err         error
}

var (
	errCut       = errors.New("it ends too soon; copy or download it again")
	errMalformed = errors.New("it is not a well-formed pickle; copy or download it again")
)

func unpickle(data string) (any, error) {
	u, at := &unpickler{rest: data}, 0
	for n := 0; u.err == nil; n++ {
		at = len(data) - len(u.rest)
		switch op := byte(u.number(1)); {
		case n == maxInstructions:
			u.fail(fmt.Errorf("it holds over %d million values, far more than the Chinese Wordnet", maxInstructions>>20))
		case op != '.':
			u.step(op)
		default:
			if top := u.pop(1); u.err == nil {
				return top[0], nil
			}
		}
	}
	return nil, fmt.Errorf("byte %d: %w", at, u.err)
}

func (u *unpickler) step(op byte) {
	switch op {
	case 0x80: // PROTO
		u.take(1)
	case 0x95: // FRAME
		u.take(8)
	case '(':
		u.marks = append(u.marks, len(u.stack))
	case ']', ')', 0x8f, '}': // EMPTY_LIST, _TUPLE, _SET, _DICT
		u.push(&container{dict: op == '}'})
	case 'l', 't', 0x91, 'd': // LIST, TUPLE, FROZENSET, DICT
		u.push(&container{u.popMarked(), op == 'd'})
	case 0x85, 0x86, 0x87: // TUPLE1 to 3
		u.push(&container{items: u.pop(int(op - 0x84))})
	case 'a': // APPEND
		u.extend(u.pop(1), false)
	case 's': // SETITEM
		u.extend(u.pop(2), true)
	case 'e', 0x90, 'u': // APPENDS, ADDITEMS, SETITEMS
		u.extend(u.popMarked(), op == 'u')
	case 0x94: // MEMOIZE
		u.put(uint64(len(u.memo)))
	case 'p', 'q', 'r': // PUT, BINPUT, LONG_BINPUT
		u.put(u.place(op - 'p'))
	case 'g', 'h', 'j': // GET, BINGET, LONG_BINGET
		if place := u.place(op - 'g'); place < uint64(len(u.memo)) {
			u.push(u.memo[place])
		} else {
			u.fail(errMalformed)
		}
	case 'c', 'i', 0x93, 0x82, 0x83, 0x84, 'R', 'b', 'o', 0x81, 0x92, 'P', 'Q':
		u.fail(fmt.Errorf("it asks for Python code%s, and yuyi reads only data; use CwnGraph's own image, or pickle plain dicts, lists and strings", u.global(op)))
	default:
		u.push(u.primitive(op))
	}
}

func (u *unpickler) primitive(op byte) any {
	switch op {
	case 0x8c, 'C': // SHORT_BINUNICODE, SHORT_BINBYTES
		return strings.ToValidUTF8(u.take(u.number(1)), "\ufffd")
	case 'X', 'B':
		return strings.ToValidUTF8(u.take(u.number(4)), "\ufffd")
	case 0x8d, 0x8e:
		return strings.ToValidUTF8(u.take(u.number(8)), "\ufffd")
	case 'V':
		return unescape(u.line())
	case 'N', 0x88, 0x89: // NONE, NEWTRUE, NEWFALSE
	case 'I', 'L', 'F':
		u.line()
	case 'K':
		u.take(1)
	case 'M':
		u.take(2)
	case 'J':
		u.take(4)
	case 'G':
		u.take(8)
	case 0x8a: // LONG1
		u.take(u.number(1))
	default:
		u.fail(errMalformed)
	}
	return nil
}

// global names what the instruction asks for, where that is at hand.
func (u *unpickler) global(op byte) string {
	var module, name string
	if op == 'c' || op == 'i' {
		module, name = u.line(), u.line()
	} else if n := len(u.stack); op == 0x93 && n >= 2 {
		module, _ = u.stack[n-2].(string)
		name, _ = u.stack[n-1].(string)
	}
	if name == "" {
		return ""
	}
	return fmt.Sprintf(" (%.80q)", module+"."+name)
}

func (u *unpickler) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

func (u *unpickler) take(n uint64) (s string) {
	if n > uint64(len(u.rest)) {
		u.fail(errCut)
		return ""
	}
	s, u.rest = u.rest[:n], u.rest[n:]
	return s
}

func (u *unpickler) line() string {
	line, rest, ok := strings.Cut(u.rest, "\n")
	if u.rest = rest; !ok {
		u.fail(errCut)
	}
	return line
}

func (u *unpickler) number(size uint64) (n uint64) {
	for i, b := range []byte(u.take(size)) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

// place reads a place in the memo: form 0 is a line, 1 a byte, and any other four.
func (u *unpickler) place(form byte) uint64 {
	switch form {
	case 0:
		n, err := strconv.ParseUint(u.line(), 10, 32)
		if err != nil {
			u.fail(errMalformed)
		}
		return n
	case 1:
		return u.number(1)
	}
	return u.number(4)
}

// put relies on Python's filling the memo in order.
func (u *unpickler) put(place uint64) {
	if len(u.stack) == 0 || place != uint64(len(u.memo)) {
		u.fail(errMalformed)
		return
	}
	u.memo = append(u.memo, u.stack[len(u.stack)-1])
}

func (u *unpickler) push(v any) { u.stack = append(u.stack, v) }

func (u *unpickler) pop(n int) (items []any) {
	if n < 0 || n > len(u.stack) {
		u.fail(errMalformed)
		return nil
	}
	from := len(u.stack) - n
	items, u.stack = slices.Clone(u.stack[from:]), u.stack[:from]
	return items
}

func (u *unpickler) popMarked() []any {
	last := len(u.marks) - 1
	if last < 0 {
		u.fail(errMalformed)
		return nil
	}
	n := len(u.stack) - u.marks[last]
	u.marks = u.marks[:last]
	return u.pop(n)
}

func (u *unpickler) extend(items []any, dict bool) {
	if n := len(u.stack); n > 0 {
		if c, ok := u.stack[n-1].(*container); ok && c.dict == dict {
			c.items = append(c.items, items...)
			return
		}
	}
	u.fail(errMalformed)
}

var escape = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}`)

// unescape decodes protocol 0's strings: Latin-1, with escapes for the rest and for the backslash.
func unescape(s string) string {
	var latin strings.Builder
	for i := range len(s) {
		latin.WriteRune(rune(s[i]))
	}
	return escape.ReplaceAllStringFunc(latin.String(), func(e string) string {
		n, _ := strconv.ParseInt(e[2:], 16, 32) // out of range gives U+FFFD
		return string(rune(n))
	})
}
