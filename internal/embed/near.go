package embed

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"yuyi/internal/cluster/kernel"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/vector"
)

// Cosine is that of the angle between two vectors, and 0 if either is zero.
func Cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if aa*bb == 0 {
		return 0
	}
	return ab / math.Sqrt(aa*bb)
}

// Unit returns a copy of length 1.
func Unit(v []float32) []float32 { return vector.Normalise(slices.Clone(v)) }

// Cosines compares each of some vectors of length 1 with the items [from, to).
func (s *Stored) Cosines(ctx context.Context, units [][]float32, from, to int) (cosines [][]float32, err error) {
	if s.IsSparse() {
		cosines, err = s.Matrix(from, to).Dots(ctx, units)
	} else {
		cosines, err = s.dots(ctx, units, from, to)
	}
	norms := s.norms.slice(from, to)
	for _, row := range cosines {
		for i, norm := range norms {
			if norm > 0 {
				row[i] = cosine(row[i], norm)
			}
		}
	}
	return cosines, err
}

// cosine keeps within the limits that rounding could pass.
func cosine(dot, norm float32) float32 { return max(-1, min(dot/norm, 1)) }

func (s *Stored) dots(ctx context.Context, queries [][]float32, from, to int) ([][]float32, error) {
	const tile = 64 // items, which stay in the cache while the queries go by
	dots := make([][]float32, len(queries))
	for q := range dots {
		dots[q] = make([]float32, to-from, to-from+3)
	}
	return dots, parallel.Each(ctx, (to-from+tile-1)/tile, func(_ context.Context, _, t int) error {
		fours := make([]kernel.Four, 0, tile/4)
		for id := from + t*tile; id < min(from+(t+1)*tile, to); id += 4 {
			fours = append(fours, kernel.FourOf(id, to, s.Vector))
		}
		for q, query := range queries {
			for f := range fours {
				*(*[4]float32)(dots[q][t*tile+4*f:][:4]) = kernel.Dots(query, &fours[f])
			}
		}
		return nil
	})
}

// Query asks for what is like some terms and unlike others. None of them is found.
type Query struct{ Positive, Negative []Term }

// String is such as "king + woman - man".
func (q Query) String() (s string) {
	for _, t := range q.Positive {
		s += " + " + t.Item
	}
	for _, t := range q.Negative {
		s += " - " + t.Item
	}
	return strings.TrimPrefix(s, " + ")
}

func (q Query) has(id int) bool {
	is := func(t Term) bool { return t.ID == id }
	return slices.ContainsFunc(q.Positive, is) || slices.ContainsFunc(q.Negative, is)
}

func (q Query) units() (units [][]float32) {
	for _, t := range slices.Concat(q.Positive, q.Negative) {
		units = append(units, Unit(t.Vector))
	}
	return units
}

// direction is the sum of the terms at length 1, the negative ones subtracted.
func (q Query) direction() ([]float32, error) {
	units := q.units()
	sum := make([]float32, len(units[0]))
	for i, unit := range units {
		sign := float32(1)
		if i >= len(q.Positive) {
			sign = -1
		}
		vector.AddScaled(sum, unit, sign)
	}
	if vector.Dot(sum, sum) < 1e-12 {
		return nil, fault.Invalidf("the vector of %.200q is zero, so nothing is nearer to it than anything else; ask for other items", q)
	}
	return vector.Normalise(sum), nil
}

// Search says which neighbours are wanted.
type Search struct {
	K     int
	Among int               // only the first so many items; 0 for all
	Keep  func(id int) bool // if not nil, says which may be found
	// Multiply scores by 3CosMul (Levy and Goldberg 2014), not by the cosine with the terms' sum.
	Multiply bool
	// Index, if not nil, is searched in place of the space. It cannot Multiply.
	Index *vector.Index
}

// MulEpsilon keeps 3CosMul from dividing by zero. It is gensim's.
const MulEpsilon = 1e-6

// Near returns the neighbours of each query, the nearest first. An item whose vector is zero is none.
func (s *Stored) Near(ctx context.Context, search Search, queries ...Query) (found [][]vector.Neighbour, err error) {
	search.Among, search.K = min(cmp.Or(search.Among, s.Len()), s.Len()), min(search.K, s.Len())
	// A sparse query is widened, and each has a row of cosines.
	size, near := 256, s.scan
	if search.Index != nil {
		near = s.probe
	} else if !s.IsSparse() && !search.Multiply && len(queries) >= kernel.WorthASieve {
		size, near = 4096, s.sift
	}
	for group := range slices.Chunk(queries, size) {
		var probes [][]float32
		for _, q := range group {
			direction, err := q.direction()
			if err != nil {
				return nil, err
			}
			if search.Multiply {
				probes = append(probes, q.units()...)
			} else {
				probes = append(probes, direction)
			}
		}
		some, err := near(ctx, search, group, probes)
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
	}
	return found, nil
}

func (s *Stored) allows(search *Search, id int) bool {
	return id < search.Among && s.norms.at(id) > 0 && (search.Keep == nil || search.Keep(id))
}

func (s *Stored) scan(ctx context.Context, search Search, queries []Query, probes [][]float32) ([][]vector.Neighbour, error) {
	const stretch = 1 << 14
	best, found := make([]*vector.Best, len(queries)), make([][]vector.Neighbour, len(queries))
	for q := range best {
		best[q] = vector.NewBest(search.K)
	}
	for from := 0; from < search.Among; from += stretch {
		cosines, err := s.Cosines(ctx, probes, from, min(from+stretch, search.Among))
		if err != nil {
			return nil, err
		}
		for q, query := range queries {
			scores, used := cosines[0], 1
			if search.Multiply {
				used = len(query.Positive) + len(query.Negative)
				scores = multiply(cosines[:len(query.Positive)], cosines[len(query.Positive):used])
			}
			for i, score := range scores {
				if best[q].Admits(score) && !query.has(from+i) && s.allows(&search, from+i) {
					best[q].Add(from+i, score)
				}
			}
			cosines = cosines[used:]
		}
	}
	for q := range found {
		found[q] = best[q].Sorted()
	}
	return found, nil
}

// multiply shifts each cosine to lie from 0 to 1.
func multiply(positive, negative [][]float32) []float32 {
	product := func(rows [][]float32, i int) float32 {
		p := float32(1)
		for _, row := range rows {
			p *= (1 + row[i]) / 2
		}
		return p
	}
	scores := make([]float32, len(positive[0]))
	for i := range scores {
		scores[i] = product(positive, i) / (product(negative, i) + MulEpsilon)
	}
	return scores
}

func (s *Stored) probe(ctx context.Context, search Search, queries []Query, probes [][]float32) ([][]vector.Neighbour, error) {
	wanted := vector.Search{K: search.K}
	for _, q := range queries {
		wanted.K = max(wanted.K, search.K+len(q.Positive)+len(q.Negative))
	}
	if search.Keep != nil || search.Among < s.Len() {
		wanted.Keep = func(id int) bool { return s.allows(&search, id) }
	}
	found, err := search.Index.Nearest(ctx, wanted, probes...)
	for q := range found {
		found[q] = slices.DeleteFunc(found[q], func(n vector.Neighbour) bool { return queries[q].has(n.ID) || s.norms.at(n.ID) == 0 })
		found[q] = found[q][:min(search.K, len(found[q]))]
	}
	return found, err
}

// IndexedFrom is the size from which a scan takes about a tenth of a second.
const IndexedFrom = 300_000

// WorthAnIndex reports whether an index would save more than the time to open it.
func (s *Stored) WorthAnIndex() bool { return !s.IsSparse() && s.Len() >= IndexedFrom }

// BuildIndex writes an index of the space for Search.
func (s *Stored) BuildIndex(ctx context.Context, path string) error {
	return vector.BuildIndex(ctx, path, vector.IndexOptions{Width: s.Dim, Metric: vector.Cosine, Seed: 1}, func(yield func([]float32, error) bool) {
		for id := range s.Len() {
			if !yield(s.Vector(id), nil) {
				return
			}
		}
	})
}
