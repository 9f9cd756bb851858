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

	// Where two runs are in one state at one position, the second ends as the
	// first did. Without that, "the" []* "end" would take quadratic time.
	first    int // the position of trail[0]
	trail    []visit
	outcomes []outcome
	older    int32 // outcomes of earlier windows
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

type visit struct{ state, outcome int32 }

// outcome is the end that a run found, and the last that it was allowed.
type outcome struct{ end, limit int }

// Beyond this many steps the automaton starts afresh, so that its memory is bounded.
const mostSteps = 1 << 17

func (a *automaton) forget(first int) {
	a.first, a.older, a.outcomes = first, a.older+int32(len(a.outcomes)), a.outcomes[:0]
	if a.older > 1<<30 {
		a.older, a.trail = 0, nil
	}
}

func (a *automaton) run(r *run) {
	if a.entry == nil {
		a.reset(r)
	}
	s, pos, limit := a.entry, r.start, r.to
	shares := r.shares && r.from == pos+r.least
	for {
		if s.accepts && r.first && r.found(pos) {
			break
		}
		// Most runs are over in a few steps, and would gain nothing.
		if shares && pos-r.start > 6 && a.joins(r, s, pos) {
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
		a.outcomes = append(a.outcomes, outcome{r.end, limit})
	}
}

// joins reports whether an earlier run was here, and takes its outcome. Else it leaves a trace.
func (a *automaton) joins(r *run, s *state, pos int) bool {
	if a.trail == nil {
		a.trail = make([]visit, r.window+farthest)
	}
	if pos-a.first >= len(a.trail) || pos < r.from {
		return false
	}
	v := &a.trail[pos-a.first]
	if v.state == s.number && v.outcome >= a.older {
		if earlier := a.outcomes[v.outcome-a.older]; earlier.limit == r.to {
			if earlier.end >= pos {
				r.end = earlier.end
			}
			return true
		}
	}
	*v = visit{s.number, a.older + int32(len(a.outcomes))}
	return false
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
