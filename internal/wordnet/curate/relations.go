package curate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"yuyi/internal/graph/synsets"
	"yuyi/internal/wordnet"
)

// usage counts a type of relation in the installed wordnet, by what states it.
type usage struct{ senses, synsets int }

// sources lists what may point at each node. It may list too much, and never too little.
type sources struct {
	senses int      // of the base, whose synsets are numbered after them
	first  []uint32 // for each node of the base: 1 + a place in chain, or 0
	chain  []source
	later  map[node][]node
}

type source struct {
	node
	next uint32
}

func (s *sources) number(n node) int {
	if n.kind == wordnet.ToSynset {
		return s.senses + int(n.ref)
	}
	return int(n.ref)
}

func (e *Editor) surveyRelations() {
	s := &e.sources
	*s = sources{senses: len(e.lex.Senses), first: make([]uint32, len(e.lex.Senses)+len(e.lex.Synsets)), later: map[node][]node{}}
	s.chain, e.usage = make([]source, 0, 2*len(s.first)), map[string]usage{}
	survey := func(from node) {
		for list := range e.lists(from) {
			for _, r := range *list {
				u := e.usage[r.Type]
				if from.kind == wordnet.ToSense {
					u.senses++
				} else {
					u.synsets++
				}
				if e.usage[r.Type] = u; r.To != wordnet.ToMissing {
					first := &s.first[s.number(targetOf(r))]
					s.chain = append(s.chain, source{from, *first})
					*first = uint32(len(s.chain))
				}
			}
		}
	}
	for ref := range e.lex.Senses {
		survey(senseNode(wordnet.SenseRef(ref)))
	}
	for ref := range e.lex.Synsets {
		survey(synsetNode(wordnet.SynsetRef(ref)))
	}
}

// lists yields a node's relations: its own, then those of each facet.
func (e *Editor) lists(n node) iter.Seq[*[]wordnet.Relation] {
	return func(yield func(*[]wordnet.Relation) bool) {
		if n.kind == wordnet.ToSynset {
			yield(&e.lex.Synsets[n.ref].Relations)
			return
		}
		s := &e.lex.Senses[n.ref]
		for i, more := 0, yield(&s.Relations); more && i < len(s.Facets); i++ {
			more = yield(&s.Facets[i].Relations)
		}
	}
}

// own returns a node's own relations, to alter.
func (e *Editor) own(n node) *[]wordnet.Relation {
	if n.kind == wordnet.ToSense {
		return &e.sense(wordnet.SenseRef(n.ref)).Relations
	}
	return &e.synset(wordnet.SynsetRef(n.ref)).Relations
}

func (e *Editor) relations(n node) (all []wordnet.Relation) {
	for list := range e.lists(n) {
		all = append(all, *list...)
	}
	return all
}

// incoming lists, each once, the nodes that have a relation to one.
func (e *Editor) incoming(to node) []node {
	s := &e.sources
	candidates := slices.Clone(s.later[to])
	if to.kind == wordnet.ToSense && int(to.ref) < s.senses || to.kind == wordnet.ToSynset && s.number(to) < len(s.first) {
		for at := s.first[s.number(to)]; at > 0; at = s.chain[at-1].next {
			candidates = append(candidates, s.chain[at-1].node)
		}
	}
	slices.SortFunc(candidates, func(a, b node) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.ref, b.ref)) })
	return slices.DeleteFunc(slices.Compact(candidates), func(n node) bool {
		return !e.alive(n) || !slices.ContainsFunc(e.relations(n), func(r wordnet.Relation) bool { return targetOf(r) == to })
	})
}

func same(a, b wordnet.Relation) bool {
	return a.Type == b.Type && targetOf(a) == targetOf(b) && a.ID == b.ID
}

// state gives a node a relation, and reports whether that is new. Nothing is related to itself.
func (e *Editor) state(from node, r wordnet.Relation) bool {
	if reflexive(from, r) || slices.ContainsFunc(e.relations(from), func(old wordnet.Relation) bool { return same(old, r) }) {
		return false
	}
	list := e.own(from)
	*list = append(*list, r)
	e.sources.later[targetOf(r)] = append(e.sources.later[targetOf(r)], from)
	return true
}

// reflexive allows a relation to one of a sense's own facets.
func reflexive(from node, r wordnet.Relation) bool {
	return targetOf(r) == from && r.ID == ""
}

// drop takes some relations from a node and its facets, and returns them.
func (e *Editor) drop(from node, unwanted func(wordnet.Relation) bool) (dropped []wordnet.Relation) {
	if !slices.ContainsFunc(e.relations(from), unwanted) {
		return nil
	}
	e.own(from)
	for list := range e.lists(from) {
		*list = slices.DeleteFunc(*list, func(r wordnet.Relation) bool {
			if unwanted(r) {
				dropped = append(dropped, r)
			}
			return unwanted(r)
		})
	}
	return dropped
}

// repoint makes whatever points at one node point at another.
func (e *Editor) repoint(old, now node) {
	for _, from := range e.incoming(old) {
		e.own(from)
		e.sources.later[now] = append(e.sources.later[now], from)
		for list := range e.lists(from) {
			var kept []wordnet.Relation
			for _, r := range *list {
				moved := targetOf(r) == old
				if moved {
					r.Ref = now.ref
				}
				twin := func(other wordnet.Relation) bool { return same(other, r) }
				if !moved || !reflexive(from, r) && !slices.ContainsFunc(*list, twin) {
					kept = append(kept, r)
				}
			}
			*list = kept
		}
	}
}

// lexical lists the types that hold between words, unless the wordnet has it otherwise.
func lexical() []string {
	return []string{"antonym", "anto_gradable", "anto_simple", "anto_converse", "derivation", "pertainym", "participle", "synonym", "variant", "paranym",
		"metaphor", "has_metaphor", "metonym", "has_metonym", "simple_aspect_ip", "simple_aspect_pi", "secondary_aspect_ip", "secondary_aspect_pi"}
}

// ofSenses reports whether a new relation of a type joins senses, as all of CWN's do, or else synsets.
func (e *Editor) ofSenses(kind string) bool {
	if u := e.usage[kind]; u.senses != u.synsets {
		return u.senses > u.synsets
	}
	return slices.Contains(lexical(), kind) || e.usage["hypernym"].senses > e.usage["hypernym"].synsets
}

// connect states a relation, and its inverse unless the wordnet does without that, as Princeton's does for "entails".
func (e *Editor) connect(from node, kind string, to node) (isNew bool) {
	isNew = e.state(from, wordnet.Relation{Type: kind, To: to.kind, Ref: to.ref})
	if inverse, ok := synsets.Inverse(kind); ok && from.kind == to.kind && (e.usage[inverse] != usage{} || e.usage[kind] == usage{}) {
		isNew = e.state(to, wordnet.Relation{Type: inverse, To: from.kind, Ref: from.ref}) || isNew
	}
	return isNew
}

func (e *Editor) relate(ref wordnet.SenseRef, l Link) error {
	if _, known := synsets.Inverse(l.Type); !known && e.usage[l.Type] == (usage{}) && !slices.Contains([]string{"also", "pertainym", "participle"}, l.Type) {
		return fmt.Errorf("%q is no type of relation; use one of WN-LMF's, such as hypernym, mero_part or antonym, or one that the wordnet has", l.Type)
	}
	to, err := e.find(l.Target, wordnet.ToSense, wordnet.ToSynset)
	if err != nil {
		return err
	}
	from := senseNode(ref)
	if !e.ofSenses(l.Type) {
		from, to = e.synsetOf(from), e.synsetOf(to)
	}
	switch {
	case from == to:
		return fmt.Errorf("%s is the sense itself or a synonym, so it cannot be its %s", l.Target, l.Type)
	case !e.connect(from, l.Type, to):
		return fmt.Errorf("it has the relation %s already", l)
	}
	return nil
}

func (e *Editor) synsetOf(n node) node {
	if n.kind == wordnet.ToSense {
		return synsetNode(e.lex.Senses[n.ref].Synset)
	}
	return n
}

// unrelate takes a relation from a sense or else from its synset, with its inverse. It returns which had it.
func (e *Editor) unrelate(ref wordnet.SenseRef, l Link) (from node, dropped []wordnet.Relation, err error) {
	for _, from := range []node{senseNode(ref), e.synsetOf(senseNode(ref))} {
		dropped := e.drop(from, func(r wordnet.Relation) bool {
			return r.Type == l.Type && (r.ID == l.Target || r.ID == "" && r.To != wordnet.ToMissing && e.id(targetOf(r)) == l.Target)
		})
		inverse, _ := synsets.Inverse(l.Type)
		for _, r := range dropped {
			if r.To != wordnet.ToMissing {
				e.drop(targetOf(r), func(back wordnet.Relation) bool { return back.Type == inverse && targetOf(back) == from })
			}
		}
		if dropped != nil {
			return from, dropped, nil
		}
	}
	return from, nil, fmt.Errorf("%s has no relation %s", e.lex.Senses[ref].ID, l)
}
