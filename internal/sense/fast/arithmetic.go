package fast

import "math"

// Every width is a multiple of this, so the loops have no remainder.
const lanes = 16

func plainDot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func plainAdd(sum, v []float32, scale float32) {
	for i := range sum {
		sum[i] += scale * v[i]
	}
}

// normalise scales v to length 1. Zero stays zero.
func normalise(v []float32) []float32 {
	if squared := dot(v, v); squared > 0 {
		add(v, v, 1/sqrt(squared)-1)
	}
	return v
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
