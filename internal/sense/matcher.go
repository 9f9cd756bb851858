package sense

import (
	"slices"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// matcher scores senses with nothing trained, so it serves any wordnet and
// encoder. A sense is two vectors: its word in its examples, and its gloss.
type matcher struct {
	layers []int
	width  int // of one of the two
	matchWeights
}

// matchWeights turn cosines and counts into log-probabilities. They are
// logistic regressions; docs/tagging.md gives their data.
type matchWeights struct {
	examples, gloss float64
	prior           float64
	// For a sense that has the word's CKIP tag, as the user gave it or as yuyi
	// found it, and for one that has its coarse class.
	givenTag, foundTag, class float64
}

const (
	wordInGloss    = 0.4
	relatedInGloss = 0.15
	// Most of a cosine between uses of one word is the word itself. Taking out
	// what its senses share leaves what tells them apart; taking out all of it
	// would make any two senses exact opposites.
	sharedOut = 0.8
)

func newMatcher(l lexicon, e *transformer.Encoder) *matcher {
	m := &matcher{width: e.Width(), examples: 1.1, gloss: 4.1, prior: l.priorPower()}
	if l.lang == text.Chinese {
		m.matchWeights = matchWeights{examples: 7.4, gloss: 9.1, prior: l.priorPower(), givenTag: 2.2, foundTag: 0.26, class: 0.33}
	}
	for layer := max(e.Depth()-2, 1); layer <= e.Depth(); layer++ {
		m.layers = append(m.layers, layer)
	}
	return m
}

func (m *matcher) shape() ([]int, int, string) { return m.layers, 2 * m.width, "matcher" }

// fold averages a state's layers.
func (m *matcher) fold(state []float32) []float32 {
	return mean(slices.Collect(slices.Chunk(state, m.width)))
}

func (m *matcher) senseVectors(all []evidence) (vectors [][]float32, _ error) {
	for _, e := range all {
		gloss := slices.Clone(e.gloss)
		vector.AddScaled(gloss, e.word, wordInGloss)
		vector.AddScaled(gloss, firstOf(e.related, e.gloss), relatedInGloss)
		vectors = append(vectors, slices.Concat(m.fold(firstOf(mean(e.examples), e.word)), m.fold(gloss)))
	}
	return vectors, nil
}

func firstOf(v, otherwise []float32) []float32 {
	if v == nil {
		return otherwise
	}
	return v
}

func (m *matcher) useVectors(states [][]float32) (vectors [][]float32, _ error) {
	for _, state := range states {
		vectors = append(vectors, m.fold(state))
	}
	return vectors, nil
}

func (m *matcher) scores(q *query, use []float32, senses [][]float32) []float64 {
	shared, own := mean(senses), make([]float32, 2*m.width)
	use = slices.Clone(use)
	vector.AddScaled(use, shared[:m.width], -sharedOut)
	vector.Normalise(use)
	cosine := func(v []float32) float64 { return float64(vector.Dot(use, vector.Normalise(v))) }
	tagWeight := m.foundTag
	if q.given().POS != "" {
		tagWeight = m.givenTag
	}
	scores := make([]float64, len(senses))
	for i, c := range q.candidates {
		copy(own, senses[i])
		vector.AddScaled(own, shared, -sharedOut)
		scores[i] = m.examples*cosine(own[:m.width]) + m.gloss*cosine(own[m.width:]) + m.prior*q.logPrior(c)
		if q.POS == "" {
			continue
		}
		if slices.Contains(c.Tags, q.POS) || q.POS == "Nv" && slices.Contains(c.Tags, "nom") { // CWN's name for it
			scores[i] += tagWeight
		}
		if pos := wordnet.POSOf(q.POS); c.POS == pos || slices.ContainsFunc(c.Tags, func(tag string) bool { return wordnet.POSOf(tag) == pos }) {
			scores[i] += m.class
		}
	}
	return scores
}
