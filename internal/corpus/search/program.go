package search

import "slices"

import "yuyi/internal/fault"

// instruction is a step of a pattern, as in Thompson's construction. Its kind is
// that of a pattern or one of those below. A choice prefers next to other.
type instruction struct {
	*pattern
	kind        kind
	next, other int32
	joined      bool // paths that were apart may be the same here
}

const (
	acceptKind kind = pickKind + 1 + iota
	closeKind       // ends a capture
	leaveKind       // ends a region
)

type program struct {
	code  []instruction // the first accepts
	entry int32
}

const mostInstructions = 200_000

func compile(p *pattern) (c program) {
	c.entry = c.add(p, c.emit(instruction{kind: acceptKind}))
	entered := make([]bool, len(c.code))
	enter := func(pc int32, merges bool) {
		c.code[pc].joined, entered[pc] = c.code[pc].joined || entered[pc] || merges, true
	}
	enter(c.entry, false)
	for _, i := range c.code[1:] {
		// A step that sets a slot may wipe out what told two paths apart.
		if enter(i.next, i.kind != tokenKind && i.kind != assertKind && i.kind != choiceKind); i.kind == choiceKind {
			enter(i.other, false)
		}
	}
	return c
}

func (c *program) emit(i instruction) int32 {
	if len(c.code) == mostInstructions {
		fault.Raise(fault.Invalidf("the query has over %d steps once its repeats are written out; use * or + for the longest", mostInstructions))
	}
	c.code = append(c.code, i)
	return int32(len(c.code) - 1)
}

func (c *program) either(next, other int32) int32 {
	return c.emit(instruction{kind: choiceKind, next: next, other: other})
}

// add compiles a pattern that goes on to next, and returns where it begins.
func (c *program) add(p *pattern, next int32) int32 {
	switch p.kind {
	case sequenceKind:
		for _, part := range slices.Backward(p.parts) {
			next = c.add(part, next)
		}
		return next
	case choiceKind:
		first := c.add(p.parts[len(p.parts)-1], next)
		for i := len(p.parts) - 2; i >= 0; i-- {
			first = c.either(c.add(p.parts[i], next), first)
		}
		return first
	case repeatKind:
		first := next
		if p.max == endless {
			first = c.either(0, next)
			body := c.add(p.parts[0], first)
			c.code[first].next = body
		} else {
			for range p.max - p.min {
				first = c.either(c.add(p.parts[0], first), next)
			}
		}
		for range p.min {
			first = c.add(p.parts[0], first)
		}
		return first
	case captureKind:
		next = c.add(p.parts[0], c.emit(instruction{pattern: p, kind: closeKind, next: next}))
	case regionKind:
		next = c.add(p.parts[0], c.emit(instruction{pattern: p, kind: leaveKind, next: next}))
	default:
	}
	return c.emit(instruction{pattern: p, kind: p.kind, next: next})
}
