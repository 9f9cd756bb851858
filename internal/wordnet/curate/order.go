package curate

import (
	"cmp"
	"fmt"
	"slices"

	"yuyi/internal/wordnet"
)

// place is where a sense will lie in the file, which decides its rank: at or after one of the base's.
type place struct{ at, after int }

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.at, q.at), cmp.Compare(p.after, q.after))
}

func (e *Editor) place(ref wordnet.SenseRef) place {
	if p, moved := e.places[ref]; moved {
		return p
	}
	return place{at: int(ref)}
}

func (e *Editor) byPlace(a, b wordnet.SenseRef) int { return e.place(a).compare(e.place(b)) }

// sensesOf lists a key's own senses, in order.
func (e *Editor) sensesOf(key string) []wordnet.SenseRef {
	refs := slices.DeleteFunc(slices.Concat(e.index.Senses(key), e.newKeys[key]), func(ref wordnet.SenseRef) bool {
		return !e.alive(senseNode(ref)) || wordnet.Key(e.lex.Senses[ref].Lemma) != key
	})
	slices.SortFunc(refs, e.byPlace)
	return refs
}

// ranks gives those of a word's senses by their ids.
func (e *Editor) ranks(lemma string) map[string]int {
	ranks, last := map[string]int{}, map[wordnet.POS]int{}
	for _, ref := range e.sensesOf(wordnet.Key(lemma)) {
		s := &e.lex.Senses[ref]
		last[s.POS]++
		ranks[s.ID] = last[s.POS]
	}
	return ranks
}

// enter puts a sense last among those of its word and part of speech.
func (e *Editor) enter(ref wordnet.SenseRef) {
	s := e.sense(ref)
	last, word := e.base.Info().Senses, -1
	others := slices.DeleteFunc(e.sensesOf(wordnet.Key(s.Lemma)), func(other wordnet.SenseRef) bool { return other == ref })
	for _, other := range others {
		// CWN numbers a word's senses through all its classes.
		o := &e.lex.Senses[other]
		if o.POS == s.POS || s.Tags != nil {
			last = e.place(other).at
		}
		if entry := e.lex.Words[o.Word]; entry.Lemma == s.Lemma && entry.POS == s.POS {
			word = int(o.Word)
		}
	}
	if word < 0 {
		word = int(push(e, &e.lex.Words, wordnet.Word{Lemma: s.Lemma, POS: s.POS}))
	}
	s.Word, s.Extra = wordnet.WordRef(word), wordnet.Without(s.Extra, lmfRank)
	put(e, e.places, ref, place{last, e.applied + 1})
}

// rank gives a sense a rank, unless that is 0, by trading places with the others of its word and part of speech.
func (e *Editor) rank(ref wordnet.SenseRef, rank int) error {
	if rank == 0 {
		return nil
	}
	s := e.lex.Senses[ref]
	rivals := slices.DeleteFunc(e.sensesOf(wordnet.Key(s.Lemma)), func(other wordnet.SenseRef) bool { return e.lex.Senses[other].POS != s.POS })
	if rank < 1 || rank > len(rivals) {
		return fmt.Errorf("the rank is %d; the %s senses of %s have the ranks 1 to %d", rank, s.POS, s.Lemma, len(rivals))
	}
	places := make([]place, len(rivals))
	for i, rival := range rivals {
		places[i] = e.place(rival)
	}
	rivals = slices.DeleteFunc(rivals, func(rival wordnet.SenseRef) bool { return rival == ref })
	for i, rival := range slices.Insert(rivals, rank-1, ref) {
		put(e, e.places, rival, places[i])
		e.sense(rival).Extra = wordnet.Without(e.lex.Senses[rival].Extra, lmfRank)
	}
	return nil
}
