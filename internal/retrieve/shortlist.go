package retrieve

import (
	"context"
	"math"
	"slices"

	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// shortlist picks the n meanings likeliest to fit a query, from the encoder's
// table of embeddings alone, which costs a thousandth of running it. Two
// rankings take turns, since each finds what the other misses.
func shortlist(ctx context.Context, e *transformer.Encoder, query []int32, meanings []meaning, n int) ([]meaning, error) {
	s := newSketch(e, query, meanings)
	covers, resembles := make([]float32, len(meanings)), make([]float32, len(meanings))
	_, err := inBlocks(ctx, len(meanings), func(from, to int) (struct{}, error) {
		sum, best := make([]float32, e.Width()), make([]float32, len(query))
		for i := from; i < to; i++ {
			covers[i] = s.coverage(meanings[i].subwords, best)
			resembles[i] = vector.Dot(s.mean, s.average(meanings[i].subwords, sum))
		}
		return struct{}{}, nil
	})
	if err != nil {
		return nil, err
	}
	byCoverage, byMean := vector.NewBest(n), vector.NewBest(n)
	for i := range meanings {
		byCoverage.Add(i, covers[i])
		byMean.Add(i, resembles[i])
	}
	rankings := [][]vector.Neighbour{byCoverage.Sorted(), byMean.Sorted()}
	chosen, taken := make([]meaning, 0, n), map[int]bool{}
	for turn := 0; len(chosen) < n; turn++ {
		if i := rankings[turn%2][turn/2].ID; !taken[i] {
			chosen, taken[i] = append(chosen, meanings[i]), true
		}
	}
	return chosen, nil
}

// sketch compares glosses with one query, subword by subword.
type sketch struct {
	query    []int32
	subwords []subword // by id
	mean     []float32 // of the query
}

type subword struct {
	unit    []float32 // its embedding, less the mean one, at length 1
	weight  float32   // its inverse document frequency
	cosines []float32 // with each subword of the query
}

func newSketch(e *transformer.Encoder, query []int32, meanings []meaning) *sketch {
	s := &sketch{query: query, subwords: make([]subword, e.Vocabulary)}
	uses := make([]int, e.Vocabulary)
	for _, m := range meanings {
		for _, id := range m.subwords {
			uses[id]++
		}
	}
	for _, id := range query {
		uses[id]++
	}
	var used []int32
	centre := make([]float32, e.Width())
	for id, n := range uses {
		if n > 0 {
			used = append(used, int32(id))
			vector.AddScaled(centre, e.Embedding(int32(id)), 1)
		}
	}
	for _, id := range used {
		unit := slices.Clone(e.Embedding(id))
		vector.AddScaled(unit, centre, -1/float32(len(used)))
		s.subwords[id] = subword{unit: vector.Normalise(unit), weight: float32(math.Log1p(float64(len(meanings)) / float64(uses[id])))}
	}
	for _, id := range used {
		w := &s.subwords[id]
		w.cosines = make([]float32, len(query))
		for q, other := range query {
			w.cosines[q] = vector.Dot(w.unit, s.subwords[other].unit)
		}
	}
	s.mean = s.average(query, make([]float32, e.Width()))
	return s
}

// average writes a text's weighted mean embedding, at length 1, to sum.
func (s *sketch) average(ids []int32, sum []float32) []float32 {
	clear(sum)
	for _, id := range ids {
		vector.AddScaled(sum, s.subwords[id].unit, s.subwords[id].weight)
	}
	return vector.Normalise(sum)
}

// coverage sums, over the query's subwords, the weighted cosine of the nearest
// one in a gloss: 1 for a word in common. best is its working space.
func (s *sketch) coverage(ids []int32, best []float32) (sum float32) {
	clear(best)
	for _, id := range ids {
		for q, cosine := range s.subwords[id].cosines {
			best[q] = max(best[q], cosine)
		}
	}
	for q, id := range s.query {
		sum += best[q] * s.subwords[id].weight
	}
	return sum
}
