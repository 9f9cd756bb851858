package vector

import (
	"context"
	"slices"

	"yuyi/internal/cluster/kernel"
	"yuyi/internal/parallel"
)

// exact gives each core tiles of vectors, which stay in its cache while the queries go by.
func (x *Index) exact(ctx context.Context, s Search, queries [][]float32) ([][]Neighbour, error) {
	const tile = kernel.SieveRows
	var sieve *kernel.Sieve
	if len(queries) >= kernel.WorthASieve {
		sieve = kernel.NewSieve(len(queries), x.Width, func(q int) []float32 { return queries[q] }, x.Metric == Euclidean)
	}
	scans := make([]scan, parallel.Workers())
	for worker := range scans {
		scans[worker] = scan{Index: x, queries: queries}
		for range queries {
			scans[worker].best = append(scans[worker].best, NewBest(s.K))
		}
	}
	err := parallel.Each(ctx, (x.Vectors+tile-1)/tile, func(_ context.Context, worker, t int) error {
		ids := make([]int, 0, tile)
		for id := t * tile; id < min((t+1)*tile, x.Vectors); id++ {
			if s.Keep == nil || s.Keep(id) {
				ids = append(ids, id)
			}
		}
		if sieve != nil {
			scans[worker].sift(sieve, ids)
		} else {
			scans[worker].compare(ids)
		}
		return nil
	})
	found := make([][]Neighbour, len(queries))
	for q, all := range scans[0].best {
		for _, other := range scans[1:] {
			all.Join(other.best[q])
		}
		found[q] = all.Sorted()
	}
	return found, err
}

// scan is one core's share of an exact search.
type scan struct {
	*Index
	queries [][]float32
	best    []*Best
	memory  kernel.Sifting
	passed  []int
}

func (s *scan) compare(ids []int) {
	for some := range slices.Chunk(ids, 4) {
		four := kernel.FourOf(0, len(some), func(i int) []float32 { return s.Vector(some[i]) })
		for q, query := range s.queries {
			scores := s.Metric.scores(query, &four)
			for i, id := range some {
				s.best[q].Add(id, scores[i])
			}
		}
	}
}

// sift scores in full only the pairs that could reach the query's floor. The metrics are symmetric to the bit.
func (s *scan) sift(sieve *kernel.Sieve, ids []int) {
	share := float32(1)
	if s.Metric == Euclidean {
		share = 0.5
	}
	row := func(i int) []float32 { return s.Vector(ids[i]) }
	for i, e := range sieve.Sift(&s.memory, len(ids), row, func(q int) float32 { return share * s.best[q].floor }) {
		s.passed = s.passed[:0]
		for q := range e.Reaching(-e.Offset - e.Error) {
			s.passed = append(s.passed, q)
		}
		for some := range slices.Chunk(s.passed, 4) {
			four := kernel.FourOf(0, len(some), func(j int) []float32 { return s.queries[some[j]] })
			scores := s.Metric.scores(row(i), &four)
			for j, q := range some {
				s.best[q].Add(ids[i], scores[j])
			}
		}
	}
}
