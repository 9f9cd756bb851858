package metric

import "math"

// Finite is nil for what JSON cannot hold, such as the logarithm of a probability of zero.
func Finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}

// Rounded is a probability or a cosine as it is reported: further digits are noise.
func Rounded(p float64) float64 { return math.Round(p*1e4) / 1e4 }
