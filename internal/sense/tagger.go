// Package sense tags words with the senses of a wordnet.
//
// The encoder reads a sentence once. Each word's vector is then compared with
// a vector for each of its senses, which is made from what the wordnet says of
// that sense and kept on disk.
package sense

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// Sentence is an analysed sentence, and the senses found in it.
type Sentence struct {
	text.Sentence
	// Context is Text as the encoder should read it, with the same offsets.
	Context string
	// Targets, if not nil, are the tokens as the user gave them: each is tagged
	// if at all possible, and a lemma or a POS that was given is respected.
	Targets []text.Token
	// Before are the sentences that precede it in its document, in order. The last Remembered give its topic.
	Before []string
	// Hidden are the ids of senses to leave out, as if the wordnet lacked them.
	Hidden []string
	Labels []Label // in order
}

// Label is the likeliest senses of a token or a multiword.
type Label struct {
	text.Multiword
	Choices []Choice // listed senses only, the likeliest first
	// Unlisted is the probability that none of the word's listed senses fits. It
	// is 0 if the tagger cannot tell.
	Unlisted float64
	// Baseline is the sense to choose without reading the context: the first
	// or, in Chinese, whose senses are not in order of frequency, the commonest.
	Baseline string
	Facets   []Facet // of the likeliest sense, once a FacetScorer has seen it
	// Overruled is the tagger's own answer if a chat model decided, even where that agreed.
	Overruled string

	lang   text.Lang        // of the wordnet
	sense  wordnet.SenseRef // the likeliest
	target bool
}

// Choice is a sense, and its probability given that one of the word's listed senses is right.
type Choice struct {
	ID         string
	P          float64
	Definition string
	// Prior is what P would be before the context is read. It sums to 1 over the word's senses.
	Prior float64
}

// Tagger tags the words of one language. It is safe for concurrent use.
type Tagger struct {
	lexicon
	readers []*reader // the first alone says whether a sense is unlisted
	weights []float64 // of their scores
	prior   float64   // is added to the weight that they give the prior
}

// New returns a tagger that keeps sense vectors under cacheDir. With no head it
// works from the wordnet alone.
func New(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder, head *Head, cacheDir string) (*Tagger, error) {
	l, err := newLexicon(wn)
	if err != nil {
		return nil, err
	}
	r, err := newReader(ctx, l, encoder, head, cacheDir)
	if err != nil {
		return nil, err
	}
	return &Tagger{l, []*reader{r}, []float64{1}, 0}, nil
}

// Close closes the cache.
func (t *Tagger) Close() error { return t.readers[0].cache.Close() }

// JudgesUnlisted reports whether labels have a probability that no listed sense fits.
func (t *Tagger) JudgesUnlisted() bool { return t.readers[0].doubt != nil }

// Tag adds a label, with its top likeliest senses, to each word of the
// wordnet's language that the wordnet has.
func (t *Tagger) Tag(ctx context.Context, sentences []*Sentence, top int) error {
	var doubtful []*query
	finder := t.finder()
	for _, s := range sentences {
		queries, err := finder.queries(s)
		if err != nil {
			return err
		}
		for _, q := range queries {
			if len(q.candidates) > 1 || t.JudgesUnlisted() {
				doubtful = append(doubtful, &q)
			} else if err := t.label(&q, []float64{1}, top); err != nil {
				return err
			}
		}
	}
	if err := t.decide(ctx, doubtful, top); err != nil {
		return err
	}
	for _, s := range sentences {
		slices.SortFunc(s.Labels, func(a, b Label) int { return cmp.Or(a.From-b.From, b.To-a.To) })
		// A Chinese term, such as AI模型, may hold a word that the English tagger has labelled.
		end := 0
		s.Labels = slices.DeleteFunc(s.Labels, func(l Label) bool {
			inside := l.From < end
			if !inside {
				end = l.To
			}
			return inside
		})
	}
	return nil
}

func (t *Tagger) decide(ctx context.Context, queries []*query, top int) error {
	scores := make([][]float64, len(queries))
	for i, q := range queries {
		scores[i] = make([]float64, len(q.candidates))
		for j, c := range q.candidates {
			scores[i][j] = t.prior * q.logPrior(c)
		}
	}
	for n, r := range t.readers {
		var asked []*query
		var sums [][]float64
		for i, q := range queries {
			if n == 0 || len(q.candidates) > 1 {
				asked, sums = append(asked, q), append(sums, scores[i])
			}
		}
		all, err := r.read(ctx, asked)
		if err != nil {
			return err
		}
		for i, candidates := range all {
			floats.AddScaled(sums[i], t.weights[n], r.mix.scores(candidates))
			if n == 0 && r.doubt != nil {
				asked[i].Unlisted = unlisted(*r.doubt, signs(r.mix, candidates))
			}
		}
	}
	for i, q := range queries {
		vector.Softmax(scores[i])
		if err := t.label(q, scores[i], top); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tagger) label(q *query, p []float64, top int) error {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[b], p[a]) })
	priors := t.priors(q)
	for _, i := range order[:min(top, len(order))] {
		definition, err := t.Definition(q.candidates[i].Sense)
		if err != nil {
			return err
		}
		q.Choices = append(q.Choices, Choice{q.candidates[i].ID, p[i], definition, priors[i]})
	}
	best := q.candidates[order[0]]
	if t.lang == text.English && q.given().POS == "" && best.POS != wordnet.POSOf(q.POS) && best.POS != wordnet.Other {
		q.POS = best.POS.UPOS()
	}
	// A Chinese word's lemma stays Traditional, even if its wordnet is not.
	if q.given().Lemma == "" && (q.To > q.From+1 || t.lang == text.English && wordnet.Key(best.Lemma) != wordnet.Key(q.Lemma)) {
		q.Lemma = best.Lemma // a multiword, or a sense found under another form
	}
	q.Baseline, q.sense, q.target = t.baseline(q.candidates).ID, best.ref, q.sentence.Targets != nil
	q.sentence.Labels = append(q.sentence.Labels, q.Label)
	return nil
}

func (l lexicon) baseline(candidates []*candidate) *candidate {
	if l.lang == text.Chinese {
		return slices.MaxFunc(candidates, byCount)
	}
	return candidates[0]
}
