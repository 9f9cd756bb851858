package vector

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Search says which neighbours are wanted.
type Search struct {
	K int // at least 1
	// Keep, if not nil, says which ids may be found. Several goroutines call it.
	// The fewer it keeps the further the search goes, so K are found if K exist.
	Keep func(id int) bool
	// Effort multiplies the number of vectors that a large index looks at. 0 means 1.
	Effort float64
	// Exhaustive makes a large index compare each query with every vector.
	Exhaustive bool
}

// Nearest returns the neighbours of each query, the nearest first. A score is
// always exact, and a query's result depends on neither the others nor the cores.
func (x *Index) Nearest(ctx context.Context, s Search, queries ...[]float32) (found [][]Neighbour, err error) {
	defer fault.Recover(&err)
	if s.K < 1 {
		return nil, fault.Invalidf("%d neighbours were asked for; ask for at least 1", s.K)
	}
	admitted := make([][]float32, len(queries))
	for i, q := range queries {
		if admitted[i], err = x.admit(nil, q); err != nil {
			return nil, fault.Invalidf("query %d: %w", i, err)
		}
	}
	if s.Exhaustive || x.Exact() {
		return x.exact(ctx, s, admitted)
	}
	return x.approximate(ctx, s, admitted)
}

// approximate gives each core groups of queries, which share the reading of a
// list. A lone query that has much to read shares its lists among the cores.
func (x *Index) approximate(ctx context.Context, s Search, queries [][]float32) ([][]Neighbour, error) {
	const largestGroup, worthACore = 512, 1 << 24 // queries; dimensions to read
	// More neighbours lie further away.
	wanted := max(float64(x.Budget)*math.Sqrt(max(float64(s.K)/10, 1))*cmp.Or(s.Effort, 1), 4*float64(s.K))
	budget, shares := int(min(wanted, float64(x.Vectors))), 1
	if len(queries) == 1 {
		shares = min(1+budget*x.Width/worthACore, parallel.Workers())
	}
	found, size := make([][]Neighbour, len(queries)), min(len(queries)/parallel.Workers()+1, largestGroup)
	return found, each(ctx, (len(queries)+size-1)/size, func(ctx context.Context, _, g int) error {
		group := queries[g*size : min((g+1)*size, len(queries))]
		probes := make([]*probe, len(group))
		for i, scores := range x.scoreLists(group) {
			probes[i] = x.newProbe(s, group[i], scores, budget)
		}
		shortlists := make([][]shortlist, shares)
		err := each(ctx, shares, func(_ context.Context, _, share int) error {
			shortlists[share] = sweep(probes, share, shares)
			return nil
		})
		for i := 0; i < len(probes) && err == nil; i++ {
			for _, other := range shortlists[1:] {
				shortlists[0][i].join(&other[i])
			}
			found[g*size+i] = probes[i].rerank(&shortlists[0][i])
		}
		return err
	})
}

// each is parallel.Each, but spares a single job the waking of another core.
func each(ctx context.Context, n int, work func(ctx context.Context, worker, i int) error) error {
	if n == 1 && ctx.Err() == nil {
		return work(ctx, 0, 0)
	}
	return parallel.Each(ctx, n, work)
}

// scoreLists compares queries with every centroid. Their scores hold until the next are yielded.
func (x *Index) scoreLists(queries [][]float32) iter.Seq2[int, []float32] {
	const few = 16 // that share the reading of a panel
	return func(yield func(int, []float32) bool) {
		scores, _ := x.scratch.Get().(*[few][]float32)
		if scores == nil {
			scores = new([few][]float32)
		}
		defer x.scratch.Put(scores)
		for first := 0; first < len(queries); first += few {
			some := queries[first:min(first+few, len(queries))]
			for i := range some {
				scores[i] = slices.Grow(scores[i][:0], x.Lists)
			}
			x.panels.Scores(scores[:], some, x.Metric == Euclidean)
			for i := range some {
				if !yield(first+i, scores[i]) {
					return
				}
			}
		}
	}
}
