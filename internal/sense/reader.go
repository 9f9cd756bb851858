package sense

import (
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

// scorer is a way to compare a word in use with its senses.
type scorer interface {
	senseVectors([]evidence) ([][]float32, error)
	useVectors([]usage) ([][]float32, error)
	clues(q *query, use []float32, senses [][]float32) []clues
}

// traits are what a reader must know of its scorer.
type traits struct {
	layers []int  // of the encoder
	width  int    // of a sense's vector
	key    string // changes whenever such vectors may
	mix    mix
	doubt  *doubt // nil if it cannot tell that a sense is unlisted
}

// usage is the encoder's states of a word, of its sentence, and of the sentences
// before that. A wordnet's example has only the first.
type usage struct {
	word, sentence []float32
	before         [][]float32
}

// reader is an encoder, a scorer of its states, and their sense vectors.
type reader struct {
	lexicon
	traits
	encoder *transformer.Encoder
	pool    pooler
	scorer  scorer
	cache   *vector.Cache
	filling sync.Mutex // so that two batches do not compute the same senses

	pairs *transformer.Classifier // of a cross-encoder, which has no scorer and no vectors
	fast  *fastReader             // which has no encoder either
}

// portraitVersion is part of the cache's key. Raise it with any change to the
// texts or the sums that sense vectors are made from.
const portraitVersion = 2

func newReader(ctx context.Context, l lexicon, encoder *transformer.Encoder, head *Head, cacheDir string) (*reader, error) {
	m := newMatcher(l, encoder)
	r := &reader{lexicon: l, traits: m.traits, encoder: encoder, scorer: m}
	if head != nil {
		s, err := head.scorer(encoder)
		if err != nil {
			return nil, err
		}
		r.traits, r.scorer = s.traits, s
	}
	if err := l.checkEncoder(encoder); err != nil {
		return nil, err
	}
	encoderKey, err := encoder.CacheKey(ctx)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(fmt.Appendln(nil, portraitVersion, l.Base().Digest(), encoderKey, r.layers, r.width, r.key))
	r.pool = newPooler(encoder, r.layers)
	if r.cache, err = vector.OpenCache(filepath.Join(cacheDir, "senses", fmt.Sprintf("%x.f16", key[:16])), r.width); err != nil {
		noticeUncached(ctx, err)
	}
	return r, l.shareWithBase(r.cache)
}

func (l lexicon) checkEncoder(encoder *transformer.Encoder) error {
	if l.lang == text.Chinese && !encoder.ReadsChinese() {
		return fault.Invalidf("model %s lacks most Chinese characters, so it could only guess their senses; choose another, or name it for English alone with --model en=%[1]s", encoder.Name())
	}
	return nil
}

func noticeUncached(ctx context.Context, err error) {
	progress.Noticef(ctx, "sense vectors cannot be kept, so each run computes them again (%v); free some space, or set YUYI_HOME to a folder that you can write", err)
}

// read gives the clues of each query's candidates.
func (r *reader) read(ctx context.Context, queries []*query) ([][]clues, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	if r.fast != nil {
		return r.fast.read(queries)
	}
	if r.pairs != nil {
		return r.readPairs(ctx, r.pairs, queries)
	}
	var refs []wordnet.SenseRef
	for _, q := range queries {
		for _, c := range q.candidates {
			refs = append(refs, c.ref)
		}
	}
	senses, err := r.senseVectors(ctx, refs)
	if err != nil {
		return nil, err
	}
	usages, err := usagesOf(ctx, r.pool, queries, r.mix[clueTopic] != 0)
	if err != nil {
		return nil, err
	}
	uses, err := r.scorer.useVectors(usages)
	if err != nil {
		return nil, err
	}
	all := make([][]clues, len(queries))
	var vectors [][]float32
	for i, q := range queries {
		vectors = vectors[:0]
		for _, c := range q.candidates {
			vectors = append(vectors, senses[c.ref])
		}
		all[i] = r.scorer.clues(q, uses[i], vectors)
	}
	return all, nil
}

// Remembered is the most sentences before a word's own that are read for its topic.
const Remembered = 12

// usagesOf encodes the queries' sentences, and perhaps those before them. A text
// that comes twice is encoded once, so that costs little but at the start of a batch.
func usagesOf(ctx context.Context, pool pooler, queries []*query, remember bool) (usages []usage, _ error) {
	whole := func(s string) transformer.Passage {
		return transformer.Passage{Text: s, Spans: []text.Span{{End: len(s)}}}
	}
	var passages []transformer.Passage
	var own []int // the passages that have queries; each follows those that precede it
	for i, q := range queries {
		if s := q.sentence; i == 0 || s != queries[i-1].sentence {
			for n := max(len(s.Before)-Remembered, 0); remember && n < len(s.Before); n++ {
				passages = append(passages, whole(s.Before[n]))
			}
			own, passages = append(own, len(passages)), append(passages, whole(s.Context))
		}
		last := &passages[len(passages)-1]
		last.Spans = append(last.Spans, q.span)
	}
	states, err := pool(ctx, passages)
	if err != nil {
		return nil, err
	}
	next := 0
	for _, n := range own {
		before := slices.Concat(states[next:n]...)
		for _, word := range states[n][1:] {
			usages = append(usages, usage{word, states[n][0], before})
		}
		next = n + 1
	}
	return usages, nil
}
