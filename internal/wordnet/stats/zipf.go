package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// Fit is Zipf's law for senses, in its two usual forms.
type Fit struct {
	Words int `json:"words"`

	// The share of words with k senses is k^-Exponent / ζ(Exponent), for k from 1.
	Exponent float64 `json:"exponent" doc:"of the zeta distribution, by maximum likelihood"`
	KS       float64 `json:"ks" doc:"the largest gap between the observed and the fitted cumulative shares"`

	// The word of rank r has RankScale * r^-RankExponent senses.
	RankExponent float64 `json:"rank_exponent" doc:"by least squares of log senses on log rank, with a point for each word"`
	RankScale    float64 `json:"rank_scale"`
	RankR2       float64 `json:"rank_r2"`
}

// Expected is how many words the fit gives this many senses.
func (f *Fit) Expected(senses int) float64 {
	return float64(f.Words) * math.Pow(float64(senses), -f.Exponent) / mathext.Zeta(f.Exponent, 1)
}

// AtRank is how many senses the fit gives the word of a rank, from 1.
func (f *Fit) AtRank(rank int) float64 { return f.RankScale * math.Pow(float64(rank), -f.RankExponent) }

// fit takes each word's number of senses, the highest first. It returns nil if
// they are all the same.
func fit(senses []int) *Fit {
	if len(senses) == 0 || senses[0] == senses[len(senses)-1] {
		return nil
	}
	logRanks, logSenses := make([]float64, len(senses)), make([]float64, len(senses))
	words := make([]int, senses[0]+1)
	for i, n := range senses {
		logRanks[i], logSenses[i] = math.Log(float64(i+1)), math.Log(float64(n))
		words[n]++
	}
	intercept, slope := stat.LinearRegression(logRanks, logSenses, nil, false)
	f := &Fit{
		Words: len(senses), Exponent: likeliest(stat.Mean(logSenses, nil)),
		RankExponent: -slope, RankScale: math.Exp(intercept), RankR2: stat.RSquared(logRanks, logSenses, nil, intercept, slope),
	}
	gap := 0.0
	for n := 1; n < len(words); n++ {
		gap += float64(words[n]) - f.Expected(n)
		f.KS = max(f.KS, math.Abs(gap)/float64(f.Words))
	}
	return f
}

// likeliest solves -ζ'(a)/ζ(a) = meanLog by bisection, since the left side
// falls from infinity to 0. The result is good to about eight digits.
func likeliest(meanLog float64) float64 {
	const step = 1e-5
	// The sum from 2 keeps its digits where ζ is close to 1.
	logZeta := func(a float64) float64 { return math.Log1p(mathext.Zeta(a, 2)) }
	low, high := 1.001, 64.0
	for high-low > 1e-10 {
		if a := (low + high) / 2; (logZeta(a-step)-logZeta(a+step))/(2*step) > meanLog {
			low = a
		} else {
			high = a
		}
	}
	return low
}
