//go:build goexperiment.simd

package attention

import "gonum.org/v1/gonum/blas/blas32"

// Sight says which keys each query sees. Nothing is computed for the others, whose shares are 0.
type Sight struct {
	Queries, Keys int // at most so many are real, and the rest padding
	Causal        bool
}

func (s Sight) within(pairs Matrix) Sight {
	return Sight{min(s.Queries, pairs.Rows), min(s.Keys, pairs.Columns), s.Causal}
}

func (s Sight) keys(query int) int {
	switch {
	case query >= s.Queries:
		return 0
	case s.Causal:
		return min(query+1, s.Keys)
	}
	return s.Keys
}

// blockKeys is the most that any query of a block sees.
func (s Sight) blockKeys(first int) int {
	return s.keys(max(first, min(first+blockRows, s.Queries)-1))
}

// scores sets each row of dst from that of a·bᵀ.
func (s *Memory) scores(dst, a, b Matrix, sight Sight, finish func(query int, padded []float32, seen int)) {
	sight = sight.within(dst)
	b.Rows = sight.Keys
	s.pack(b.T())
	for i := range dst.Rows {
		if i%blockRows == 0 {
			multiply(s, a, i, 0, a.Columns, sight.blockKeys(i))
		}
		seen := sight.keys(i)
		if seen > 0 {
			finish(i, s.result(i), seen)
		}
		clear(dst.row(i)[copy(dst.row(i), s.result(i)[:seen]):])
	}
}

// Shares sets how much of its attention each query gives to each key.
func (s *Memory) Shares(dst, queries, keys Matrix, sight Sight, scale float32) {
	s.scores(dst, queries, keys, sight, func(_ int, row []float32, seen int) { softmax(row, seen, scale) })
}

// ScoreGradient sets the gradient of queries·keysᵀ, from that of shares·values.
func (s *Memory) ScoreGradient(dst, gradient, values, shares Matrix, sight Sight, scale float32) {
	s.scores(dst, gradient, values, sight, func(i int, row []float32, seen int) { softmaxGradient(row, shares.row(i)[:seen], scale) })
}

// ByQuery sets dst to weights·x, where weights are Shares or ScoreGradient, and x has a row for each key.
func (s *Memory) ByQuery(dst, weights, x Matrix, sight Sight) {
	sight = sight.within(weights)
	x.Rows = sight.Keys
	s.pack(x)
	for i := range dst.Rows {
		if i%blockRows == 0 {
			multiply(s, weights, i, 0, sight.blockKeys(i), x.Columns)
		}
		copy(dst.row(i), s.result(i))
	}
}

// ByKey sets dst to weightsᵀ·x, or adds that, where x has a row for each query.
func (s *Memory) ByKey(dst, weights, x Matrix, sight Sight, add bool) {
	sight = sight.within(weights)
	x.Rows = sight.Queries
	s.pack(x)
	for i := range dst.Rows {
		if i%blockRows == 0 {
			from := 0
			if sight.Causal {
				from = i
			}
			multiply(s, weights.T(), i, from, sight.Queries, x.Columns)
		}
		if add {
			blas32.Implementation().Saxpy(dst.Columns, 1, dst.row(i), 1, s.result(i), 1)
		}
		copy(dst.row(i), s.result(i))
	}
}
