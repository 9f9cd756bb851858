// Package sense tags words with the senses of a wordnet.
//
// The encoder reads a sentence once. Each word's vector is then compared with
// a vector for each of its senses, which is made from what the wordnet says of
// that sense and kept on disk.
package sense

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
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
	Labels  []Label // in order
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

	lang   text.Lang        // of the wordnet
	sense  wordnet.SenseRef // the likeliest
	target bool
}

// NoListedSense stands in place of a sense's id when none of a word's senses fits.
const NoListedSense = "no-listed-sense"

// Answer is the likeliest sense or, with the probability Unlisted, NoListedSense
// if that is likelier still. A target always gets a sense.
func (l *Label) Answer() Choice {
	if !l.target && l.Unlisted > (1-l.Unlisted)*l.Choices[0].P {
		return Choice{ID: NoListedSense, P: l.Unlisted}
	}
	return l.Choices[0]
}

// Choice is a sense, and its probability given that one of the word's listed senses is right.
type Choice struct {
	ID         string
	P          float64
	Definition string
	// Prior is what P would be before the context is read. It sums to 1 over the word's senses.
	Prior float64
}

// scorer is a way to compare a word in use with its senses.
type scorer interface {
	// shape gives the encoder's layers that it reads, the size of a sense's
	// vector, and a key that changes whenever such vectors may.
	shape() (layers []int, width int, key string)
	senseVectors([]evidence) ([][]float32, error)
	useVectors(states [][]float32) ([][]float32, error)
	// scores are log-probabilities of the candidates, but for a constant.
	scores(q *query, use []float32, senses [][]float32) []float64
}

// Tagger tags the words of one language. It is safe for concurrent use.
type Tagger struct {
	lexicon
	encoder *transformer.Encoder
	pool    pooler
	scorer  scorer
	cache   *vector.Cache
	filling sync.Mutex // so that two batches do not compute the same senses
}

// portraitVersion is part of the cache's key. Raise it with any change to the
// texts or the sums that sense vectors are made from.
const portraitVersion = 2

// New returns a tagger that keeps sense vectors under cacheDir. With no head it
// works from the wordnet alone.
func New(ctx context.Context, wn *wordnet.Wordnet, encoder *transformer.Encoder, head *Head, cacheDir string) (*Tagger, error) {
	l, err := newLexicon(wn)
	if err != nil {
		return nil, err
	}
	t := &Tagger{lexicon: l, encoder: encoder, scorer: newMatcher(l, encoder)}
	if head != nil {
		if t.scorer, err = head.scorer(encoder); err != nil {
			return nil, err
		}
	}
	if l.lang == text.Chinese && !encoder.ReadsChinese() {
		return nil, fault.Invalidf("model %s lacks most Chinese characters, so it could only guess their senses; choose another, or name it for English alone with --model en=%[1]s", encoder.Name())
	}
	encoderKey, err := encoder.CacheKey(ctx)
	if err != nil {
		return nil, err
	}
	layers, width, scorerKey := t.scorer.shape()
	key := sha256.Sum256(fmt.Appendln(nil, portraitVersion, wn.Digest(), encoderKey, layers, width, scorerKey))
	t.pool = newPooler(encoder, layers)
	if t.cache, err = vector.OpenCache(filepath.Join(cacheDir, "senses", fmt.Sprintf("%x.f16", key[:16])), width); err != nil {
		noticeUncached(ctx, err)
	}
	return t, nil
}

func noticeUncached(ctx context.Context, err error) {
	progress.Noticef(ctx, "sense vectors cannot be kept, so each run computes them again (%v); free some space, or set YUYI_HOME to a folder that you can write", err)
}

// Close closes the cache.
func (t *Tagger) Close() error { return t.cache.Close() }

// Tag adds a label, with its top likeliest senses, to each word of the
// wordnet's language that the wordnet has.
func (t *Tagger) Tag(ctx context.Context, sentences []*Sentence, top int) error {
	var doubtful []query
	var passages []transformer.Passage
	finder := t.finder()
	for _, s := range sentences {
		queries, err := finder.queries(s)
		if err != nil {
			return err
		}
		p := transformer.Passage{Text: s.Context}
		for _, q := range queries {
			if len(q.candidates) > 1 {
				doubtful, p.Spans = append(doubtful, q), append(p.Spans, q.span)
			} else if err := t.label(&q, []float64{1}, top); err != nil {
				return err
			}
		}
		passages = append(passages, p)
	}
	if err := t.decide(ctx, doubtful, passages, top); err != nil {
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

// decide labels the queries, which are the passages' spans in order.
func (t *Tagger) decide(ctx context.Context, queries []query, passages []transformer.Passage, top int) error {
	if len(queries) == 0 {
		return nil
	}
	var refs []wordnet.SenseRef
	for _, q := range queries {
		for _, c := range q.candidates {
			refs = append(refs, c.ref)
		}
	}
	senses, err := t.senseVectors(ctx, refs)
	if err != nil {
		return err
	}
	states, err := t.pool(ctx, passages)
	if err != nil {
		return err
	}
	uses, err := t.scorer.useVectors(slices.Concat(states...))
	if err != nil {
		return err
	}
	var vectors [][]float32
	for i := range queries {
		vectors = vectors[:0]
		for _, c := range queries[i].candidates {
			vectors = append(vectors, senses[c.ref])
		}
		p := t.scorer.scores(&queries[i], uses[i], vectors)
		vector.Softmax(p)
		if err := t.label(&queries[i], p, top); err != nil {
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
	baseline := q.candidates[0]
	if t.lang == text.Chinese {
		baseline = slices.MaxFunc(q.candidates, byCount)
	}
	q.Baseline, q.lang, q.sense, q.target = baseline.ID, t.lang, best.ref, q.sentence.Targets != nil
	q.sentence.Labels = append(q.sentence.Labels, q.Label)
	return nil
}
