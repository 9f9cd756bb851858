package sense

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// Senses are encoded this many at a time: enough to batch by length, with
// bounded memory and little to lose to an interruption.
const senseBlock = 512

// senseVectors reads vectors from the cache, and computes those that it lacks.
func (r *reader) senseVectors(ctx context.Context, refs []wordnet.SenseRef) (map[wordnet.SenseRef][]float32, error) {
	vectors := map[wordnet.SenseRef][]float32{}
	cached := func(ref wordnet.SenseRef) bool {
		vectors[ref] = r.cache.Get(uint32(ref))
		return vectors[ref] != nil
	}
	slices.Sort(refs)
	missing := slices.DeleteFunc(slices.Compact(refs), cached)
	if len(missing) == 0 {
		return vectors, nil
	}
	r.filling.Lock()
	defer r.filling.Unlock()
	return vectors, r.compute(ctx, slices.DeleteFunc(missing, cached), func(ref wordnet.SenseRef, v []float32) error {
		if err := r.cache.Put(uint32(ref), v); err != nil {
			noticeUncached(ctx, err)
		}
		vectors[ref] = v
		return nil
	})
}

// Prepare computes every vector that tagging can need, and returns how many were new.
func (t *Tagger) Prepare(ctx context.Context) (computed int, err error) {
	for n, r := range t.readers {
		if r.scorer == nil {
			continue
		}
		var refs []wordnet.SenseRef
		if n == 0 && t.JudgesUnlisted() {
			for ref := range wordnet.SenseRef(t.Info().Senses) {
				refs = append(refs, ref)
			}
		} else if refs, err = t.ambiguous(); err != nil {
			return computed, err
		}
		refs = slices.DeleteFunc(refs, func(ref wordnet.SenseRef) bool { return r.cache.Get(uint32(ref)) != nil })
		if err := r.compute(ctx, refs, func(ref wordnet.SenseRef, v []float32) error { return r.cache.Put(uint32(ref), v) }); err != nil {
			return computed, err
		}
		computed += len(refs)
	}
	return computed, nil
}

// ambiguous lists the senses that have a rival.
func (l lexicon) ambiguous() (refs []wordnet.SenseRef, err error) {
	for word := range l.index.Words() {
		rivalries, err := l.rivalries(word)
		if err != nil {
			return nil, err
		}
		for _, c := range slices.Concat(rivalries...) {
			refs = append(refs, c.ref)
		}
		// A plural's own senses are rivals of its singular's.
		if forms := l.index.BaseForms(word, wordnet.Noun); len(forms) > 1 {
			for _, form := range forms {
				refs = append(refs, l.index.Senses(form)...)
			}
		}
	}
	slices.Sort(refs)
	return slices.Compact(refs), nil
}

func (r *reader) compute(ctx context.Context, refs []wordnet.SenseRef, found func(wordnet.SenseRef, []float32) error) error {
	return r.eachBlock(ctx, refs, func(block []wordnet.SenseRef) error {
		evidence, err := r.evidence(ctx, r.pool, block)
		if err != nil {
			return err
		}
		vectors, err := r.scorer.senseVectors(evidence)
		for i := 0; err == nil && i < len(block); i++ {
			err = found(block[i], vectors[i])
		}
		return err
	})
}

// eachBlock passes on the senses in blocks, with those of one synset together,
// since they share their texts.
func (l lexicon) eachBlock(ctx context.Context, refs []wordnet.SenseRef, use func([]wordnet.SenseRef) error) error {
	synsets := make(map[wordnet.SenseRef]wordnet.SynsetRef, len(refs))
	for _, ref := range refs {
		sense, err := l.Sense(ref)
		if err != nil {
			return err
		}
		synsets[ref] = sense.Synset
	}
	slices.SortStableFunc(refs, func(a, b wordnet.SenseRef) int { return cmp.Compare(synsets[a], synsets[b]) })
	task := progress.Start(ctx, "new sense vectors", int64(len(refs)), progress.Items)
	defer task.Done()
	for block := range slices.Chunk(refs, senseBlock) {
		if err := use(block); err != nil {
			return err
		}
		task.Add(int64(len(block)))
	}
	return nil
}
