package search

import (
	"slices"

	"yuyi/internal/pack"
)

// automaton runs a program that needs no labels. It is deterministic, and built
// as it is used: each state has a tree of the tests that lead to the next.
type automaton struct {
	entry  *state
	states map[string]*state
	made   int32 // states so far, forgotten ones too
	steps  int

	trails
}

type state struct {
	number  int32
	waiting []int32 // instructions
	accepts bool    // whatever the tests say
	tree    *step
}

// step is a test and what follows each answer or, with no test, a leaf.
type step struct {
	test    class
	answers [2]*step
	accepts bool   // a match ends before the token
	next    *state // after the token; nil if no match can go on
}

// Beyond this many steps the automaton starts afresh, so that its memory is bounded.
const mostSteps = 1 << 17

func (a *automaton) run(r *run) {
	if a.entry == nil {
		a.reset(r)
	}
	s, pos, limit := a.entry, r.start, r.to
	shares := r.shares && r.from == pos+r.least && limit-pos > min(r.window, 256)
	for !s.accepts || !r.first || !r.found(pos) {
		// Most runs are over in a few steps, and would gain nothing.
		if shares && pos-r.start > 6 && a.joins(r, s.number, pos) {
			break
		}
		at := s.tree
		for at != nil && at.test != nil {
			if at.test.holds(r, pos) {
				at = at.answers[1]
			} else {
				at = at.answers[0]
			}
		}
		if at == nil {
			at = a.learn(r, s, pos)
		}
		if at.accepts && r.found(pos) || at.next == nil || pos == limit {
			break
		}
		s, pos = at.next, pos+1
		r.check()
	}
	if shares && pos-r.start > 6 {
		a.finish(outcome{r.end, limit})
	}
}

func (a *automaton) reset(r *run) {
	a.states, a.steps = map[string]*state{}, 0
	a.entry = a.stateOf(r, []int32{r.entry})
}

func (a *automaton) stateOf(r *run, waiting []int32) *state {
	if len(waiting) == 0 {
		return nil
	}
	slices.Sort(waiting)
	waiting = slices.Compact(waiting)
	key := string(pack.Raw(waiting))
	if a.states[key] == nil {
		_, accepts := r.advance(waiting, func(class) bool { return false })
		a.made, a.steps = a.made+1, a.steps+len(waiting)
		a.states[key] = &state{number: a.made, waiting: waiting, accepts: accepts}
	}
	return a.states[key]
}

// learn takes a step by the program, and adds its tests to the state's tree.
func (a *automaton) learn(r *run, s *state, pos int) *step {
	if a.steps > mostSteps {
		a.reset(r)
	}
	at, known := &s.tree, map[class]bool{anywhere{}: true}
	next, accepts := r.advance(s.waiting, func(c class) bool {
		holds, asked := known[c]
		if asked {
			return holds
		}
		if *at == nil {
			*at, a.steps = &step{test: c}, a.steps+1
		}
		if known[c] = c.holds(r, pos); known[c] {
			at = &(*at).answers[1]
		} else {
			at = &(*at).answers[0]
		}
		return known[c]
	})
	*at = &step{accepts: accepts, next: a.stateOf(r, next)}
	return *at
}

// advance returns the instructions that are reached by taking one token, and
// whether a match ends before it. The same answers bring the same questions.
func (c *program) advance(waiting []int32, holds func(class) bool) (next []int32, accepts bool) {
	seen, pending := map[int32]bool{}, slices.Clone(waiting)
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch i := &c.code[pc]; i.kind {
		case acceptKind:
			accepts = true
		case tokenKind:
			if holds(i.class) {
				next = append(next, i.next)
			}
		case choiceKind:
			pending = append(pending, i.other, i.next)
		default:
			if i.kind != assertKind || holds(i.class) {
				pending = append(pending, i.next)
			}
		}
	}
	return next, accepts
}
