package match

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/pack"
)

// automaton is a deterministic automaton, built as it is used. It is ten times
// as fast as package regexp, and tells when a value's beginning has settled the
// matter, which then holds for all its neighbours that begin alike.
type automaton struct {
	*Pattern
	start  *state
	states map[string]*state
}

type state struct {
	waiting []uint32 // the program's instructions that want a character
	accepts bool
	settled bool // nothing that follows can change accepts
	ascii   [utf8.RuneSelf]*state
	others  map[rune]*state
}

// Beyond this many states it starts afresh, so that its memory is bounded.
const mostStates = 4096

func newAutomaton(p *Pattern) *automaton {
	a := &automaton{Pattern: p}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.states = map[string]*state{}
	a.start = a.stateAfter([]uint32{uint32(a.program.Start)})
}

// closure returns the instructions that want a character or end the match.
func (a *automaton) closure(pending []uint32) (waiting []uint32, accepts bool) {
	seen := map[uint32]bool{}
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstMatch:
			waiting, accepts = append(waiting, pc), true
		case syntax.InstFail:
		default:
			waiting = append(waiting, pc)
		}
	}
	slices.Sort(waiting)
	return waiting, accepts
}

func (a *automaton) stateAfter(instructions []uint32) *state {
	waiting, accepts := a.closure(instructions)
	key := string(pack.Raw(waiting))
	if s := a.states[key]; s != nil {
		return s
	}
	takesAnything := func(pc uint32) bool {
		if a.program.Inst[pc].Op != syntax.InstRuneAny {
			return false
		}
		next, accepts := a.closure([]uint32{a.program.Inst[pc].Out})
		return accepts && slices.Contains(next, pc)
	}
	s := &state{waiting: waiting, accepts: accepts, others: map[rune]*state{}}
	s.settled = len(waiting) == 0 || accepts && slices.ContainsFunc(waiting, takesAnything)
	a.states[key] = s
	return s
}

func (a *automaton) follow(s *state, r rune) *state {
	characters := string(r)
	if a.diacritics {
		characters = withoutDiacritics(characters)
	}
	for _, r := range characters {
		var next []uint32
		for _, pc := range s.waiting {
			if inst := &a.program.Inst[pc]; inst.Op != syntax.InstMatch && inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
		s = a.stateAfter(next)
	}
	return s
}

// run tests a value. If its first bytes settle the answer, it says how many; else -1.
func (a *automaton) run(value string) (matches bool, settledAt int) {
	if len(a.states) > mostStates {
		a.reset()
	}
	s := a.start
	for i, r := range value {
		switch {
		case s.settled:
			return s.accepts, i
		case r < utf8.RuneSelf:
			if s.ascii[r] == nil {
				s.ascii[r] = a.follow(s, r)
			}
			s = s.ascii[r]
		default:
			next := s.others[r]
			if next == nil {
				next = a.follow(s, r)
				s.others[r] = next
			}
			s = next
		}
	}
	return s.accepts, -1
}

// selectIn tests the values [from, to).
func (a *automaton) selectIn(values *corpus.Attribute, from, to int) (set Set) {
	for id := from; id < to; {
		value := values.Value(id)
		matches, settledAt := a.run(value)
		next := id + 1
		if settledAt >= 0 {
			next = corpus.Gallop(next, to, func(i int) bool { return !strings.HasPrefix(values.Value(i), value[:settledAt]) })
		} else if !matches && a.required != "" {
			at := strings.Index(values.Values(next, to), a.required)
			if at < 0 {
				break
			}
			at += values.Offset(next)
			next = corpus.Gallop(next, to, func(i int) bool { return values.Offset(i+1) > at })
		}
		if matches {
			set.Add(id, next)
		}
		id = next
	}
	return set
}
