package perceptron

import (
	"cmp"
	"math/bits"
	"slices"
)

// bounds is the range that a row's bytes must cover. Adding one number to all
// classes changes no prediction, but a lone weight has to keep its zero.
func (r *row) bounds() (low, high int64) {
	if len(r.totals) == 1 {
		size := max(r.totals[0], -r.totals[0])
		return -size, size
	}
	return slices.Min(r.totals), slices.Max(r.totals)
}

// ranked returns the features that have weights, the most useful first: those
// that part the classes most and, to a lesser degree, occur most.
func (t *trainer) ranked() []int32 {
	var rows []int32
	use := make([]int64, len(t.rows))
	for n, r := range t.rows {
		if r.totals != nil {
			rows = append(rows, int32(n))
			low, high := r.bounds()
			use[n] = (high - low) * int64(bits.Len64(uint64(r.count)))
		}
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(use[b], use[a]), cmp.Compare(a, b)) })
	return rows
}

// model rounds the averaged weights to bytes. Where a bucket overflows, which
// befalls 4 features in 1,000, it drops the least useful.
func (t *trainer) model(labels []string, ranked []int32) *Model {
	buckets := make([][]*row, max(len(ranked), 1))
	widest := int64(1)
	for _, n := range ranked {
		r := &t.rows[n]
		b := &buckets[r.feature.bucket(len(buckets))]
		if len(*b) < bucketSize {
			*b = append(*b, r)
			low, high := r.bounds()
			widest = max(widest, high-low)
		}
	}
	m := &Model{labels: labels, starts: []uint32{0}}
	for _, bucket := range buckets {
		for _, r := range bucket {
			m.checks = le.AppendUint16(m.checks, r.feature.check())
			low, high := r.bounds()
			middle := (low + high) / 2
			for _, total := range r.totals {
				m.weights = append(m.weights, byte(((total-middle)*252+widest*zeroWeight+widest/2)/widest))
			}
		}
		m.starts = append(m.starts, uint32(len(m.checks)/2))
	}
	m.checks = append(m.checks, make([]byte, 2*bucketSize)...)
	m.weights = append(m.weights, make([]byte, 8)...)
	return m
}
