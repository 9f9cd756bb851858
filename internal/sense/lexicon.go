package sense

import (
	"context"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// lexicon is a wordnet with its word index at hand.
type lexicon struct {
	*wordnet.Wordnet
	index *wordnet.Index
	lang  text.Lang
}

func newLexicon(wn *wordnet.Wordnet) (lexicon, error) {
	index, err := wn.Index()
	return lexicon{wn, index, wn.Info().Lang}, err
}

// evidence is a portrait as the encoder saw it. What a sense lacks is nil.
type evidence struct {
	word     []float32   // the word, in front of its definition
	gloss    []float32   // that whole text
	related  []float32   // the words of related senses
	examples [][]float32 // the word in each example

	ownExamples int
	lexfile     string
}

func (l lexicon) evidence(ctx context.Context, pool pooler, refs []wordnet.SenseRef) ([]evidence, error) {
	portraits := make([]portrait, len(refs))
	var passages []transformer.Passage
	for i, ref := range refs {
		p, err := l.portrait(ref)
		if err != nil {
			return nil, err
		}
		portraits[i], passages = p, append(append(passages, p.gloss, p.related), p.examples...)
	}
	vectors, err := pool(ctx, passages)
	if err != nil {
		return nil, err
	}
	all := make([]evidence, len(refs))
	for i, p := range portraits {
		all[i] = evidence{word: vectors[0][0], gloss: vectors[0][1], related: mean(vectors[1]), ownExamples: p.ownExamples, lexfile: p.lexfile}
		for _, example := range vectors[2:][:len(p.examples)] {
			all[i].examples = append(all[i].examples, example[0])
		}
		vectors = vectors[2+len(p.examples):]
	}
	return all, nil
}

// mean is nil if there are no vectors.
func mean(vectors [][]float32) (m []float32) {
	for _, v := range vectors {
		if m == nil {
			m = make([]float32, len(v))
		}
		vector.AddScaled(m, v, 1/float32(len(vectors)))
	}
	return m
}

// pooler returns the encoder's state for each span of each passage.
type pooler func(context.Context, []transformer.Passage) ([][][]float32, error)

func newPooler(e *transformer.Encoder, layers []int) pooler {
	return func(ctx context.Context, passages []transformer.Passage) ([][][]float32, error) {
		return poolOnce(ctx, e, passages, layers)
	}
}

// poolOnce is Encoder.Pool for passages among which texts repeat.
func poolOnce(ctx context.Context, e *transformer.Encoder, passages []transformer.Passage, layers []int) ([][][]float32, error) {
	type place struct{ passage, span int }
	var distinct []transformer.Passage
	seen, places := map[string]int{}, make([]place, len(passages))
	for i, p := range passages {
		d, ok := seen[p.Text]
		if !ok {
			d, seen[p.Text] = len(distinct), len(distinct)
			distinct = append(distinct, transformer.Passage{Text: p.Text})
		}
		places[i] = place{d, len(distinct[d].Spans)}
		distinct[d].Spans = append(distinct[d].Spans, p.Spans...)
	}
	pooled, err := e.Pool(ctx, distinct, layers)
	if err != nil {
		return nil, err
	}
	vectors := make([][][]float32, len(passages))
	for i, at := range places {
		vectors[i] = pooled[at.passage][at.span:][:len(passages[i].Spans)]
	}
	return vectors, nil
}
