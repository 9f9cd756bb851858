package sense

import (
	"slices"

	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// exam is how a head with some weights does on the held-out words.
type exam struct {
	trials  []trial
	hidings []hiding
	mix     mix // calibrated
	// score is the mean log-likelihood, which is a steadier guide than accuracy.
	score, accuracy float64
}

func (c *course) examine(h *Head, weights train.Weights, encoder *transformer.Encoder) (e exam, err error) {
	trying := *h
	trying.weights = weights
	scorer, err := trying.scorer(encoder)
	if err != nil {
		return e, err
	}
	defer scorer.uses.Close()
	defer scorer.senses.Close()
	for lessons := range slices.Chunk(c.heldOut, batchSize) {
		all, place := c.rows(lessons)
		senses, err := scorer.senseVectors(all)
		if err != nil {
			return e, err
		}
		uses, err := scorer.useVectors(usagesOfLessons(lessons))
		if err != nil {
			return e, err
		}
		for u, l := range lessons {
			e.add(l, func(shown []*candidate) []clues {
				q, vectors := l.query, make([][]float32, len(shown))
				for i, k := range shown {
					vectors[i] = senses[place[k.ref]]
				}
				q.candidates = shown
				return scorer.clues(&q, uses[u], vectors)
			})
		}
	}
	e.mix = calibrate(e.trials, h.Mix)
	loss, _, accuracy := e.mix.judge(e.trials)
	e.score, e.accuracy = -loss, accuracy
	return e, nil
}

// add takes the clues of a lesson's candidates: all of them, and all but one.
func (e *exam) add(l *lesson, cluesOf func([]*candidate) []clues) {
	t := trial{cluesOf(l.candidates), l.right}
	for i, prior := range l.priors {
		t.clues[i][cluePrior] = prior
	}
	e.trials = append(e.trials, t)
	right, n := slices.Index(l.right, true), len(l.right)
	if slices.Contains(l.right[right+1:], true) {
		return
	}
	without := func(i int) []clues { return cluesOf(slices.Delete(slices.Clone(l.candidates), i, i+1)) }
	wrong := (right + 1 + len(e.trials)%(n-1)) % n // each in its turn
	e.hidings = append(e.hidings, hiding{without(right), without(wrong)})
}
