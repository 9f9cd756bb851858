package curate

import (
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/graph/synsets"
	"yuyi/internal/wordnet"
)

// step is a hypernym relation, whichever of its ends states it.
type step struct {
	below, above node
	kind         string
}

// steps lists those that a node is an end of.
func (e *Editor) steps(n node) (steps []step) {
	for _, from := range append(e.incoming(n), n) {
		for _, r := range e.relations(from) {
			inverse, _ := synsets.Inverse(r.Type)
			switch to := targetOf(r); {
			case r.To == wordnet.ToMissing || from != n && to != n:
			case slices.Contains(synsets.Upward, r.Type):
				steps = append(steps, step{from, to, r.Type})
			case slices.Contains(synsets.Upward, inverse):
				steps = append(steps, step{to, from, inverse})
			}
		}
	}
	return steps
}

// concept is a node's place in the taxonomy, as package validate sees it: its synset, unless yuyi only inferred that.
func (e *Editor) concept(n node) node {
	if synset := e.synsetOf(n); !e.lex.Synsets[synset.ref].Inferred() {
		return synset
	}
	return n
}

func (e *Editor) parents(concept node) (parents []node) {
	ends := []node{concept}
	if concept.kind == wordnet.ToSynset && !e.lex.Synsets[concept.ref].Inferred() {
		for _, ref := range e.lex.Synsets[concept.ref].Senses {
			ends = append(ends, senseNode(ref))
		}
	}
	for _, end := range ends {
		for _, s := range e.steps(end) {
			if s.below == end && !slices.Contains(parents, e.concept(s.above)) {
				parents = append(parents, e.concept(s.above))
			}
		}
	}
	return parents
}

// cycle names the way up from a sense's place back to it, or is "".
func (e *Editor) cycle(ref wordnet.SenseRef) string {
	for _, start := range slices.Compact([]node{e.concept(senseNode(ref)), e.synsetOf(senseNode(ref))}) {
		child := map[node]node{}
		for queue := []node{start}; len(queue) > 0; queue = queue[1:] {
			for _, parent := range e.parents(queue[0]) {
				if _, seen := child[parent]; !seen {
					child[parent], queue = queue[0], append(queue, parent)
				}
			}
		}
		if n, found := child[start]; found {
			way := []string{e.describe(start)}
			for ; n != start; n = child[n] {
				way = append(way, e.describe(n))
			}
			slices.Reverse(way[1:])
			return strings.Join(append(way, way[0]), " > ")
		}
	}
	return ""
}

func (e *Editor) describe(n node) string {
	if n.kind == wordnet.ToSynset {
		members := e.lex.Synsets[n.ref].Senses
		if len(members) == 0 {
			return e.id(n)
		}
		n = senseNode(members[0])
	}
	return e.lex.Senses[n.ref].Lemma + " (" + e.id(n) + ")"
}

// checkTaxonomy refuses what makes a sense a kind of itself, or of something in another part of speech.
func (e *Editor) checkTaxonomy(ref wordnet.SenseRef) error {
	if way := e.cycle(ref); way != "" {
		return fmt.Errorf("the hypernyms would form a cycle: %s; first take one of these relations away with 'yuyi sense edit --unrelate'", way)
	}
	// Relations between senses cross classes in CWN, whose adjectives are verbs.
	for _, s := range e.steps(e.synsetOf(senseNode(ref))) {
		if s.below.kind != wordnet.ToSynset || s.above.kind != wordnet.ToSynset {
			continue
		}
		if below, above := e.lex.Synsets[s.below.ref].POS, e.lex.Synsets[s.above.ref].POS; below != above && max(below, above) != wordnet.Other {
			return fmt.Errorf("the %s %s would be a kind of the %s %s; give another part of speech, or do without that relation", below, e.describe(s.below), above, e.describe(s.above))
		}
	}
	return nil
}

// retire deletes a node with every relation to it. Its hyponyms move up to its hypernyms.
func (e *Editor) retire(n node) {
	steps := e.steps(n)
	for _, from := range e.incoming(n) {
		e.drop(from, func(r wordnet.Relation) bool { return targetOf(r) == n })
	}
	moved := 0
	for _, down := range steps {
		for _, up := range steps {
			if down.above == n && up.below == n && down.below != n && up.above != n && e.connect(down.below, down.kind, up.above) {
				moved++
			}
		}
	}
	if moved > 0 {
		e.notef("the hyponyms of %s move up to its hypernyms, by %d new relations", e.id(n), moved)
	}
	put(e, e.gone, n, "")
}
