// Package vector computes with vectors of float32, stores them, and finds their nearest neighbours.
package vector

import (
	"math"

	"github.com/gomlx/compute/dtypes/float16"
	"gonum.org/v1/gonum/blas/blas32"
)

// Dot is the inner product of two vectors of the same length. It is not
// gonum's, whose order of sums, and so last digit, depends on a's address.
func Dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i := range a {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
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

// ToHalves rounds v to float16, which halves its size on disk.
func ToHalves(v []float32) []float16.Float16 {
	halves := make([]float16.Float16, len(v))
	for i, x := range v {
		halves[i] = float16.FromFloat32(x)
	}
	return halves
}

// FromHalves widens float16 to float32.
func FromHalves(halves []float16.Float16) []float32 {
	v := make([]float32, len(halves))
	for i, half := range halves {
		v[i] = half.Float32()
	}
	return v
}
