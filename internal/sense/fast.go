package sense

import (
	"slices"
	"strings"
	"sync/atomic"

	"yuyi/internal/sense/fast"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// fastReader stands in for an encoder, a scorer and their cache.
type fastReader struct {
	lexicon
	model  *fast.Model
	senses []atomic.Pointer[fast.Sense] // by reference; each is made when first met
}

// NewFast returns a tagger that needs no encoder, since its head IsFast.
func NewFast(wn *wordnet.Wordnet, head *Head) (*Tagger, error) {
	l, err := newLexicon(wn)
	if err != nil {
		return nil, err
	}
	return &Tagger{l, []*reader{{lexicon: l, mix: head.Mix, cache: &vector.Cache{}, fast: l.fastReader(head.fast)}}, []float64{1}, 0}, nil
}

func (l lexicon) fastReader(m *fast.Model) *fastReader {
	return &fastReader{l, m, make([]atomic.Pointer[fast.Sense], l.Info().Senses)}
}

// describe adds nothing to the portrait but what Edits also watches.
func (l lexicon) describe(c *candidate, p portrait) fast.Description {
	comma, colon := l.punctuation()
	synonyms, definition, _ := strings.Cut(p.gloss.Text, colon)
	nearest, _, _ := strings.Cut(p.related.Text, comma) // mostly its hypernym
	d := fast.Description{ID: c.ID, Lemma: c.Lemma, Definition: definition, Kin: synonyms + comma + p.related.Text}
	for _, e := range p.examples[:min(len(p.examples), maxExamples)] {
		d.Examples = append(d.Examples, e.Text)
	}
	for _, trait := range slices.Concat([]string{p.lexfile, c.Position}, c.Tags, c.Frames) {
		if trait != "" {
			d.Traits = append(d.Traits, trait)
		}
	}
	if nearest != "" {
		d.Traits = append(d.Traits, p.lexfile+" "+nearest)
	}
	return d
}

func (r *fastReader) sense(c *candidate) (*fast.Sense, error) {
	if s := r.senses[c.ref].Load(); s != nil {
		return s, nil
	}
	p, err := r.portrait(c.ref)
	if err != nil {
		return nil, err
	}
	s := r.model.Describe(new(r.describe(c, p)))
	r.senses[c.ref].Store(s)
	return s, nil
}

func (r *fastReader) read(queries []*query) ([][]clues, error) {
	all, scorer, earlier := make([][]clues, len(queries)), &fast.Scorer{Model: r.model}, map[string]fast.Text{}
	var sentence fast.Text
	var topic fast.Topic
	var senses []*fast.Sense
	for i, q := range queries {
		if s := q.sentence; i == 0 || s != queries[i-1].sentence {
			sentence, topic = r.model.Read(s.Context), fast.Topic{}
			for _, before := range s.Before[max(len(s.Before)-Remembered, 0):] {
				if earlier[before] == nil {
					earlier[before] = r.model.Read(before)
				}
				topic.Add(r.model, earlier[before])
			}
		}
		senses = senses[:0]
		for _, c := range q.candidates {
			s, err := r.sense(c)
			if err != nil {
				return nil, err
			}
			senses = append(senses, s)
		}
		all[i] = make([]clues, len(senses))
		for j, s := range scorer.Score(sentence, q.span, &topic, senses) {
			c := q.wordClues(q.candidates[j])
			c[clueLearnt], c[clueExamples], c[clueGloss], c[clueTopic] = float64(s.Network), float64(s.Collocations), float64(s.Sentence), float64(s.Topic)
			all[i][j] = c
		}
	}
	return all, nil
}

// IsFast reports whether NewFast made the tagger.
func (t *Tagger) IsFast() bool { return t.readers[0].fast != nil }
