package sense

import (
	"slices"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// matcher scores senses with nothing trained, so it serves any wordnet and
// encoder. A sense is two vectors: its word in its examples, and its gloss.
type matcher struct {
	traits
	half int // the width of one of the two
}

const (
	wordInGloss    = 0.4
	relatedInGloss = 0.15
	// Most of a cosine between uses of one word is the word itself. Taking out
	// what its senses share leaves what tells them apart; taking out all of it
	// would make any two senses exact opposites.
	sharedOut = 0.8
)

// matcherMix is a logistic regression; docs/tagging.md gives its data.
func (l lexicon) matcherMix() mix {
	if l.lang == text.Chinese {
		return mix{clueExamples: 7.4, clueGloss: 9.1, cluePrior: l.priorPower(), clueTag: 1}
	}
	return mix{clueExamples: 1.1, clueGloss: 4.1, cluePrior: l.priorPower()}
}

func newMatcher(l lexicon, e *transformer.Encoder) *matcher {
	m := &matcher{traits{width: 2 * e.Width(), key: "matcher", mix: l.matcherMix()}, e.Width()}
	for layer := max(e.Depth()-2, 1); layer <= e.Depth(); layer++ {
		m.layers = append(m.layers, layer)
	}
	// Fitted to CWN's examples. Other wordnets and encoders give cosines of other sizes.
	if l.Info().ID == "cwn" && strings.HasPrefix(e.Name(), DefaultModel(text.Chinese)+"@") {
		m.doubt = &doubt{2.88, -1.96, -0.572, 0.215}
	}
	return m
}

// fold averages a state's layers.
func (m *matcher) fold(state []float32) []float32 {
	return mean(slices.Collect(slices.Chunk(state, m.half)))
}

func (m *matcher) senseVectors(all []evidence) (vectors [][]float32, _ error) {
	for _, e := range all {
		vectors = append(vectors, m.senseVector(e.word, e.gloss, e.related, mean(e.examples)))
	}
	return vectors, nil
}

func (m *matcher) senseVector(word, gloss, related, examples []float32) []float32 {
	sum := slices.Clone(gloss)
	vector.AddScaled(sum, word, wordInGloss)
	vector.AddScaled(sum, firstOf(related, gloss), relatedInGloss)
	return slices.Concat(m.fold(firstOf(examples, word)), m.fold(sum))
}

func firstOf(v, otherwise []float32) []float32 {
	if v == nil {
		return otherwise
	}
	return v
}

func (m *matcher) useVectors(uses []usage) (vectors [][]float32, _ error) {
	for _, u := range uses {
		vectors = append(vectors, m.fold(u.word))
	}
	return vectors, nil
}

func (m *matcher) clues(q *query, use []float32, senses [][]float32) []clues {
	shared, own := mean(senses), make([]float32, 2*m.half)
	use = slices.Clone(use)
	vector.AddScaled(use, shared[:m.half], -sharedOut)
	vector.Normalise(use)
	cosine := func(v []float32) float64 { return float64(vector.Dot(use, vector.Normalise(v))) }
	all := make([]clues, len(senses))
	for i, c := range q.candidates {
		copy(own, senses[i])
		vector.AddScaled(own, shared, -sharedOut)
		all[i] = q.wordClues(c)
		all[i][clueExamples], all[i][clueGloss] = cosine(own[:m.half]), cosine(own[m.half:])
	}
	return all
}

// wordClues are those that need no encoder.
func (q *query) wordClues(c *candidate) clues {
	return clues{cluePrior: q.logPrior(c), clueCase: q.caseClash(c), clueTag: q.tagScore(c)}
}

// tagScore favours a sense that has a Chinese word's CKIP tag, more if the user
// gave the tag than if yuyi found it, and one that has its coarse class.
func (q *query) tagScore(c *candidate) (score float64) {
	const givenTag, foundTag, class = 2.2, 0.26, 0.33
	if q.POS == "" || q.lang != text.Chinese {
		return 0
	}
	if slices.Contains(c.Tags, q.POS) || q.POS == "Nv" && slices.Contains(c.Tags, "nom") { // CWN's name for it
		if score = foundTag; q.given().POS != "" {
			score = givenTag
		}
	}
	if pos := wordnet.POSOf(q.POS); c.POS == pos || slices.ContainsFunc(c.Tags, func(tag string) bool { return wordnet.POSOf(tag) == pos }) {
		score += class
	}
	return score
}
