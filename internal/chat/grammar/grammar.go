// Package grammar says which bytes may come next in a text of a given form, so
// that a model can be held to a list of choices or to a JSON Schema.
package grammar

import (
	"encoding/binary"
	"slices"
)

// node is a state of a nondeterministic automaton over bytes. Each rule is built
// in front of the node that follows it, and lazily where it may recur, so nesting needs no stack.
type node struct {
	low, high byte
	next      *node // after a byte from low to high
	forks     []*node
	later     func() *node // makes its one fork, when that is first needed
	final     bool
	id        uint32 // given when a State first holds it
}

func span(low, high byte, next *node) *node { return &node{low: low, high: high, next: next} }

func either(forks ...*node) *node { return &node{forks: forks} }

func lazily(build func() *node) *node { return &node{later: build} }

func literal(s string, next *node) *node {
	for i := len(s) - 1; i >= 0; i-- {
		next = span(s[i], s[i], next)
	}
	return next
}

// repeat has from least to most of a rule. A negative most has no end.
func repeat(least, most int, rule func(next *node) *node, next *node) *node {
	switch {
	case most == 0:
		return next
	case least > 0:
		return lazily(func() *node { return rule(repeat(least-1, most-1, rule, next)) })
	case most > 0:
		return either(next, lazily(func() *node { return rule(repeat(0, most-1, rule, next)) }))
	}
	loop := either(next)
	loop.forks = append(loop.forks, lazily(func() *node { return rule(loop) }))
	return loop
}

// State is a place in a text. States are made as they are reached, so those of
// one grammar are not safe for concurrent use.
type State struct {
	*automaton
	nodes []*node
	final bool
	next  map[byte]*State
}

type automaton struct {
	states map[string]*State // by their nodes' ids
	nodes  uint32
}

func start(n *node) *State { return (&automaton{states: map[string]*State{}}).state([]*node{n}) }

// state is nil if the nodes lead nowhere.
func (a *automaton) state(pending []*node) *State {
	s, seen := &State{automaton: a, next: map[byte]*State{}}, map[*node]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if seen[n] {
			continue
		}
		if seen[n] = true; n.later != nil {
			n.forks, n.later = []*node{n.later()}, nil
		}
		if pending = append(pending, n.forks...); n.next != nil || n.final {
			if n.id == 0 {
				a.nodes++
				n.id = a.nodes
			}
			s.nodes, s.final = append(s.nodes, n), s.final || n.final
		}
	}
	if s.nodes == nil {
		return nil
	}
	slices.SortFunc(s.nodes, func(x, y *node) int { return int(x.id) - int(y.id) })
	var key []byte
	for _, n := range s.nodes {
		key = binary.LittleEndian.AppendUint32(key, n.id)
	}
	if a.states[string(key)] == nil {
		a.states[string(key)] = s
	}
	return a.states[string(key)]
}

// After is the state that more text leads to, or nil if that text may not follow.
func (s *State) After(text string) *State {
	for i := 0; i < len(text) && s != nil; i++ {
		b := text[i]
		next, known := s.next[b]
		if !known {
			var nodes []*node
			for _, n := range s.nodes {
				if n.next != nil && n.low <= b && b <= n.high {
					nodes = append(nodes, n.next)
				}
			}
			next = s.state(nodes)
			s.next[b] = next
		}
		s = next
	}
	return s
}

// Complete reports whether the text may end here.
func (s *State) Complete() bool { return s != nil && s.final }

// Ended reports whether it must.
func (s *State) Ended() bool { return s.Complete() && len(s.nodes) == 1 }

// OneOf begins a text that is one of the choices.
func OneOf(choices []string) *State { return start(literals(choices, &node{final: true})) }

func literals(choices []string, next *node) *node {
	n := either()
	for _, c := range choices {
		n.forks = append(n.forks, literal(c, next))
	}
	return n
}
