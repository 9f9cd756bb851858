//go:build goexperiment.simd

package transformer

import (
	"simd"
	"slices"

	"github.com/gomlx/compute/support/simdmath"
)

// exponentials returns the highest logit, and addExponentials of all.
func exponentials(logits []float32) (most, sum, moment float64) {
	tops := simd.BroadcastFloat32s(logits[0])
	n := tops.Len()
	whole, lanes := len(logits)/n*n, make([]float32, 2*n)
	for i := 0; i < whole; i += n {
		tops = tops.Max(simd.LoadFloat32s(logits[i:]))
	}
	tops.Store(lanes)
	top := slices.Max(append(lanes[:n], logits[whole:]...))
	// The floor keeps clear of subnormal numbers, which are slow. A float32 sums only a stretch.
	tops, floor := simd.BroadcastFloat32s(top), simd.BroadcastFloat32s(-60)
	for from := 0; from < whole; from += 64 * n {
		var sums, moments simd.Float32s
		for i := from; i < min(from+64*n, whole); i += n {
			x := simd.LoadFloat32s(logits[i:]).Sub(tops)
			e := simdmath.ExpFloat32(floor.IfElse(x.Less(floor), x))
			sums, moments = sums.Add(e), x.MulAdd(e, moments)
		}
		sums.Store(lanes)
		moments.Store(lanes[n:])
		for i := range n {
			sum, moment = sum+float64(lanes[i]), moment+float64(lanes[n+i])
		}
	}
	restSum, restMoment := addExponentials(logits[whole:], top)
	return float64(top), sum + restSum, moment + restMoment
}
