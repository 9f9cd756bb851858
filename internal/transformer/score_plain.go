//go:build !goexperiment.simd

package transformer

import "slices"

// exponentials returns the highest logit, and addExponentials of all.
func exponentials(logits []float32) (most, sum, moment float64) {
	top := slices.Max(logits)
	sum, moment = addExponentials(logits, top)
	return float64(top), sum, moment
}
