package ngram

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"yuyi/internal/lm"
	"yuyi/internal/lm/vocab"
)

func TestDrawsFollowTheWholeDistribution(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		size := rapid.SampledFrom([]int{3, 6, 120}).Draw(r, "size")
		sentence := rapid.SliceOfN(rapid.Int32Range(0, int32(size-1)), 0, 12)
		sentences := rapid.SliceOfN(sentence, 1, 20).Draw(r, "sentences")
		o := Options{Order: rapid.IntRange(1, 4).Draw(r, "order"), Smoothing: rapid.SampledFrom([]Smoothing{KneserNey, AddK, MLE}).Draw(r, "smoothing"), K: 0.5}
		m, temperature := estimated(t, vocab.Numbered(size, sentences), o), rapid.SampledFrom([]float64{1, 0.5, 3, 0.01}).Draw(r, "temperature")
		ids := slices.Concat([]int32{m.Start()}, sentences[0], sentence.Draw(r, "more"))
		ids = ids[:rapid.IntRange(1, len(ids)).Draw(r, "length")]

		var logProbs []float32
		succeeds(m.Predict(t.Context(), []lm.Query{{IDs: append(slices.Clip(ids), lm.None), At: []int{len(ids)}}},
			lm.Want{Distribution: func(_, _ int, all []float32) { logProbs = slices.Clone(all) }}))
		want := make([]float64, m.Size())
		for id := range want {
			want[id] = float64(logProbs[id]) / temperature
		}
		want[m.Unknown()], want[m.Start()] = math.Inf(-1), math.Inf(-1)
		total := floats.LogSumExp(want)

		const tries = 3000
		draw, random, counts := m.Sampler(), rand.New(rand.NewPCG(1, 2)), make([]float64, len(want))
		for range tries {
			if id, logProb, ok := draw(ids, temperature, random); ok {
				if counts[id]++; !near(logProb, float64(logProbs[id])) {
					r.Fatalf("id %d has the log-probability %v, want %v", id, logProb, logProbs[id])
				}
			}
		}
		drawn := floats.Sum(counts)
		if temperature == 1 && o.Smoothing == KneserNey && drawn < tries {
			r.Fatalf("only %v draws succeeded", drawn)
		}
		for id, count := range counts {
			// Five standard deviations, and some slack where the count is small.
			if p := math.Exp(want[id] - total); math.Abs(count-drawn*p) > 5*math.Sqrt(drawn*p*(1-p))+3 || p == 0 && count > 0 {
				r.Fatalf("id %d was drawn %v times of %v, want %v", id, count, drawn, drawn*p)
			}
		}
	})
}
