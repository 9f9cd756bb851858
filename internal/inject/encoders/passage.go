package encoders

import (
	"math/rand/v2"
	"slices"

	"yuyi/internal/inject"
	"yuyi/internal/subword"
	"yuyi/internal/text"
)

// stretch is the subwords [from, to) of a passage, and the entity that they name, if any.
type stretch struct {
	from, to, entity int
	replaced         bool // by WKLM
}

// passage is a text as the encoder reads it.
type passage struct {
	ids      []int32
	mentions []stretch // in order
	units    []stretch // that masking hides whole, of which it chooses some
	salient  bool      // it chooses one
	answers  []answer
}

// answer is a subword to predict, whether or not it is masked.
type answer struct {
	at int
	id int32
}

// covering finds the subwords that a span of their text touches.
func covering(tokens []subword.Token, span text.Span) stretch {
	from, to := subword.Covering(tokens, span)
	return stretch{from: from, to: max(from, to), entity: inject.NoEntity}
}

func passageOf(tokens []subword.Token, mentions []inject.Mention) (p passage) {
	for _, t := range tokens {
		p.ids = append(p.ids, t.ID)
	}
	end := 0
	for _, m := range mentions {
		// Two mentions may share a subword.
		if s := covering(tokens, m.Span); s.from >= end && s.from < s.to {
			s.entity, end = m.Entity, s.to
			p.mentions = append(p.mentions, s)
		}
	}
	return p
}

// join lays passages end to end, and drops their units.
func join(passages ...passage) (all passage) {
	for _, p := range passages {
		for _, m := range p.mentions {
			m.from, m.to = m.from+len(all.ids), m.to+len(all.ids)
			all.mentions = append(all.mentions, m)
		}
		for _, a := range p.answers {
			all.answers = append(all.answers, answer{a.at + len(all.ids), a.id})
		}
		all.ids = append(all.ids, p.ids...)
	}
	return all
}

// asks reports whether any of the stretch is to be predicted.
func (p passage) asks(s stretch) bool {
	return slices.ContainsFunc(p.answers, func(a answer) bool { return s.from <= a.at && a.at < s.to })
}

// chunk is sentences that follow each other, and are read together.
type chunk []passage

// example is a chunk, or two of them.
type example struct {
	first, second chunk
	apart         bool // the second does not follow the first
}

// examples has each chunk once. Of pairs, half have another pair's second.
func examples(documents [][]chunk, pairs bool, r *rand.Rand) (all []example) {
	for _, chunks := range documents {
		for i := 0; i < len(chunks); i++ {
			e := example{first: chunks[i]}
			if pairs && i+1 < len(chunks) {
				i++
				e.second = chunks[i]
			}
			all = append(all, e)
		}
	}
	var last *example
	for _, i := range r.Perm(len(all)) {
		if e := &all[i]; e.second != nil && r.IntN(2) == 0 {
			if last != nil {
				e.second, last.second, e.apart, last.apart = last.second, e.second, true, true
			}
			last = e
		}
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
