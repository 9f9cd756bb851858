package train

import "math/rand/v2"

// DropoutMask has n factors with a mean of 1, each 0 with the given probability.
func DropoutMask(n int, dropout float64, r *rand.Rand) []float32 {
	mask := make([]float32, n)
	for i := range mask {
		if r.Float64() >= dropout {
			mask[i] = float32(1 / (1 - dropout))
		}
	}
	return mask
}
