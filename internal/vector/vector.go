// Package vector computes with and stores vectors of float32.
package vector

import (
	"math"

	"gonum.org/v1/gonum/blas/blas32"
)

// Dot is the inner product of two vectors of the same length.
func Dot(a, b []float32) float32 {
	return blas32.Implementation().Sdot(len(a), a, 1, b, 1)
}

// AddScaled adds scale times v to sum.
func AddScaled(sum, v []float32, scale float32) {
	blas32.Implementation().Saxpy(len(sum), scale, v, 1, sum, 1)
}

// Normalise scales v to length 1, in place, and returns it. Zero stays zero.
func Normalise(v []float32) []float32 {
	if squared := Dot(v, v); squared > 0 {
		blas32.Implementation().Sscal(len(v), float32(1/math.Sqrt(float64(squared))), v, 1)
	}
	return v
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float64) {
	highest, sum := math.Inf(-1), 0.0
	for _, s := range scores {
		highest = max(highest, s)
	}
	for i, s := range scores {
		scores[i] = math.Exp(s - highest)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
