package prevalence

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"yuyi/internal/metric"
)

// margin is how far an interval reaches below and above its estimate.
type margin struct{ below, above float64 }

// and joins the margins of independent errors, each side apart (Zou and Donner's MOVER).
func (m margin) and(o margin) margin {
	return margin{math.Hypot(m.below, o.below), math.Hypot(m.above, o.above)}
}

func (m margin) around(share float64) Interval {
	return Interval{max(share-m.below, 0), min(share+m.above, 1)}
}

// binomial is Wilson's margin for a share whose variance is share(1-share) times noise.
func binomial(share, noise float64) margin {
	if noise <= 0 {
		return margin{}
	}
	low, high := metric.WilsonShare(share, 1/noise)
	return margin{max(share-low, 0), max(high-share, 0)}.forFew(share, noise)
}

// forFew reaches to Poisson's bound for a sense that a handful of uses have, or
// lack. A score interval stops too short there (Brown, Cai and DasGupta 2001).
func (m margin) forFew(share, noise float64) margin {
	const handful = 4
	reach := func(share float64) float64 {
		if count := share / noise; count < 0.5 {
			return share
		} else if count < handful {
			return share - mathext.GammaIncRegInv(count, 0.025)*noise
		}
		return 0
	}
	if noise <= 0 {
		return m
	}
	return margin{max(m.below, reach(share)), max(m.above, reach(1-share))}
}

// score is the margin for the mean of values that lie in [least, most], where
// noise is 1/n for n independent ones.
//
// It takes in the mean of every distribution that Pearson's test would not
// reject, also those with weight on an extreme that the sample missed. So it
// stays wide where a tagger happened to make no error, or a sense was not
// seen. For zeros and ones it is Wilson's interval, and for -1, 0 and 1 Tango's.
func score(values []float64, least, most, noise float64) margin {
	if noise <= 0 {
		return margin{}
	}
	mean, limit := stat.Mean(values, nil), 1+metric.Z*metric.Z*noise
	return margin{max(mean+furthest(values, -1, -least, limit), 0), max(furthest(values, 1, most, limit)-mean, 0)}
}

// furthest is the largest mean of sign times the values. By duality it is the
// least, over η ≥ edge, of η - mean(√(η - value))² / limit, which is convex.
func furthest(values []float64, sign, edge, limit float64) float64 {
	n, bound := float64(len(values)), 0.0
	low, high := -30.0, 12.0 // of log(η - edge)
	for range 24 {
		middle := (low + high) / 2
		eta, roots, inverses := edge+math.Exp(middle), 0.0, 0.0
		for _, v := range values {
			root := math.Sqrt(eta - sign*v)
			roots, inverses = roots+root/n, inverses+1/root/n
		}
		if bound = eta - roots*roots/limit; roots*inverses > limit {
			low = middle
		} else {
			high = middle
		}
	}
	return bound
}

func square(x float64) float64 { return x * x }
