// Package keyness measures how typical an item is of one text beside another.
package keyness

import (
	"math"

	"yuyi/internal/corpus/collocation"
	"yuyi/internal/corpus/frequency"
)

// SimpleMaths is Kilgarriff's ratio of the counts per million, with n added to each.
func SimpleMaths(c frequency.Contrast, n float64) float64 {
	return (frequency.PerMillion(c.Count, c.Tokens) + n) / (frequency.PerMillion(c.ReferenceCount, c.ReferenceTokens) + n)
}

// LogRatio is Hardie's binary logarithm of the ratio of the relative
// frequencies. A count of 0 is taken as 0.5.
func LogRatio(c frequency.Contrast) float64 {
	return math.Log2(max(float64(c.Count), 0.5) * float64(c.ReferenceTokens) / (max(float64(c.ReferenceCount), 0.5) * float64(c.Tokens)))
}

// LogLikelihood is G² over the four cells. It has no sign.
func LogLikelihood(c frequency.Contrast) float64 {
	return collocation.Table{
		O: float64(c.Count), FA: float64(c.Tokens), FB: float64(c.Count + c.ReferenceCount), N: float64(c.Tokens + c.ReferenceTokens),
	}.LogLikelihood()
}

// Named returns a measure: "log-ratio", "log-likelihood", or else simple maths with the given n.
func Named(name string, n float64) func(frequency.Contrast) float64 {
	switch name {
	case "log-ratio":
		return LogRatio
	case "log-likelihood":
		return LogLikelihood
	}
	return func(c frequency.Contrast) float64 { return SimpleMaths(c, n) }
}
