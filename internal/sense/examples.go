package sense

import (
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/vector"
	"yuyi/internal/wordnet"
)

// TagExamples tests the tagger on a wordnet that has no labelled corpus. For
// each of some words drawn at random, it takes one example from every sense
// that has two, and tags those with vectors made from the rest. Every sense has
// its turn, so counts are not used, and neither are Chinese tags.
func (t *Tagger) TagExamples(ctx context.Context, words int, seed uint64, result func(label *Label, gold string) error) error {
	if t.IsFast() {
		return fault.Invalidf("the fast tagger learns from the wordnet's examples, so they cannot test it; score it on labelled text, or see what 'yuyi train wsd --method fast --examples' holds out")
	}
	if t.readers[0].pairs != nil {
		return fault.Invalidf("the wordnet's examples are in the glosses that a cross-encoder reads, so they cannot test it; score it on labelled text")
	}
	if head, ok := t.readers[0].scorer.(*headScorer); ok && head.Examples {
		return fault.Invalidf("the head was trained on the wordnet's examples, so they cannot test it; add --no-head, or score it on labelled text")
	}
	r := rand.New(rand.NewPCG(seed, 0))
	all := slices.Collect(t.index.Words())
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	task := progress.Start(ctx, "words", int64(words), progress.Items)
	defer task.Done()
	for _, word := range all {
		rivalries, err := t.rivalries(word)
		if err != nil {
			return err
		}
		tested := false
		for _, rivals := range rivalries {
			err := t.tagHeldOut(ctx, rivals, r, func(label *Label, gold string) error {
				tested = true
				return result(label, gold)
			})
			if err != nil {
				return err
			}
		}
		if tested {
			task.Add(1)
			if words--; words == 0 {
				break
			}
		}
	}
	return nil
}

func (t *Tagger) tagHeldOut(ctx context.Context, rivals []*candidate, r *rand.Rand, result func(*Label, string) error) error {
	refs, testable := make([]wordnet.SenseRef, len(rivals)), false
	for i, c := range rivals {
		p, err := t.portrait(c.ref)
		if err != nil {
			return err
		}
		refs[i], testable = c.ref, testable || len(p.examples) > 1
	}
	if !testable {
		return nil
	}
	reader := t.readers[0]
	all, err := t.evidence(ctx, reader.pool, refs)
	if err != nil {
		return err
	}
	var usages []usage
	var gold []string
	for i, e := range all {
		if len(e.examples) > 1 {
			held := r.IntN(len(e.examples))
			usages, gold = append(usages, usage{word: e.examples[held]}), append(gold, rivals[i].ID)
			all[i].examples = slices.Delete(e.examples, held, held+1)
		}
	}
	senses, err := reader.scorer.senseVectors(all)
	if err != nil {
		return err
	}
	uses, err := reader.scorer.useVectors(usages)
	if err != nil {
		return err
	}
	for i, use := range uses {
		q := query{sentence: &Sentence{}, candidates: rivals, evenPrior: true}
		p := reader.mix.scores(reader.scorer.clues(&q, use, senses))
		vector.Softmax(p)
		if err := t.label(&q, p, 1); err != nil {
			return err
		}
		if err := result(&q.Label, gold[i]); err != nil {
			return err
		}
	}
	return nil
}

// Rarity tells of some senses whether none is the Baseline of its word, and
// whether the wordnet's counts have none of them.
func (t *Tagger) Rarity(ids []string) (later, uncounted bool, _ error) {
	later, uncounted = true, true
	for _, id := range ids {
		ref, found, err := t.SenseByID(id)
		if err != nil {
			return false, false, err
		}
		if !found {
			continue
		}
		sense, err := t.Sense(ref)
		if err != nil {
			return false, false, err
		}
		rivals, err := t.finder().senses(sense.Lemma)
		if err != nil {
			return false, false, err
		}
		rivals = keep(rivals, func(c *candidate) bool { return t.lang == text.Chinese || c.fits(sense.POS) })
		later = later && len(rivals) > 0 && t.baseline(rivals).ref != ref
		uncounted = uncounted && sense.Count == 0 && !sense.CountLost()
	}
	return later, uncounted, nil
}

// rivalries sorts a word's senses into the sets that a tagger chooses among: by
// part of speech, except in Chinese. A sense with no rival is left out.
func (l lexicon) rivalries(word string) (sets [][]*candidate, err error) {
	if len(l.index.Senses(word)) < 2 {
		return nil, nil
	}
	all, err := l.finder().senses(word)
	if l.lang == text.Chinese {
		return [][]*candidate{all}, err
	}
	for pos := wordnet.Noun; pos <= wordnet.Other; pos++ {
		rivals := keep(all, func(c *candidate) bool { return c.fits(pos) })
		// Senses with no class join every set, and make one by themselves only if there is no other.
		if len(rivals) > 1 && (slices.ContainsFunc(rivals, func(c *candidate) bool { return !c.classless() }) || pos == wordnet.Other && sets == nil) {
			sets = append(sets, rivals)
		}
	}
	return sets, err
}
