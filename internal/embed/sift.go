package embed

import (
	"context"

	"yuyi/internal/cluster/kernel"
	"yuyi/internal/parallel"
	"yuyi/internal/vector"
)

// sift finds what scan does, for many queries of a dense space. It compares in full only the pairs that could be among the best.
func (s *Stored) sift(ctx context.Context, search Search, queries []Query, probes [][]float32) ([][]vector.Neighbour, error) {
	const tile = kernel.SieveRows
	sieve := kernel.NewSieve(len(probes), s.Dim, func(q int) []float32 { return probes[q] }, false)
	best, memory := make([][]*vector.Best, parallel.Workers()), make([]kernel.Sifting, parallel.Workers())
	for worker := range best {
		for range queries {
			best[worker] = append(best[worker], vector.NewBest(search.K))
		}
	}
	err := parallel.Each(ctx, (search.Among+tile-1)/tile, func(_ context.Context, worker, t int) error {
		own, ids, unit := best[worker], make([]int, 0, tile), make([]float32, s.Dim)
		for id := t * tile; id < min((t+1)*tile, search.Among); id++ {
			if s.allows(&search, id) {
				ids = append(ids, id)
			}
		}
		row := func(i int) []float32 {
			norm := s.norms.at(ids[i])
			for d, x := range s.Vector(ids[i]) {
				unit[d] = x / norm
			}
			return unit
		}
		for i, e := range sieve.Sift(&memory[worker], len(ids), row, func(q int) float32 { return own[q].Floor() }) {
			for q := range e.Reaching(-e.Error) {
				if id, v := ids[i], s.Vector(ids[i]); !queries[q].has(id) {
					own[q].Add(id, cosine(kernel.Dots(probes[q], &kernel.Four{v, v, v, v})[0], s.norms.at(id)))
				}
			}
		}
		return nil
	})
	found := make([][]vector.Neighbour, len(queries))
	for q, all := range best[0] {
		for _, other := range best[1:] {
			all.Join(other[q])
		}
		found[q] = all.Sorted()
	}
	return found, err
}
