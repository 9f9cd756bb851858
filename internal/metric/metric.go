// Package metric scores predictions against gold labels.
package metric

import "math"

// Counts tallies predictions against a gold standard. Where every gold item is
// answered, precision, recall and F1 all equal accuracy.
type Counts struct{ Correct, Predicted, Gold int }

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Correct += other.Correct
	c.Predicted += other.Predicted
	c.Gold += other.Gold
}

// Precision is the share of predictions that are right.
func (c Counts) Precision() float64 { return share(c.Correct, c.Predicted) }

// Recall is the share of gold items that were found.
func (c Counts) Recall() float64 { return share(c.Correct, c.Gold) }

// F1 is the harmonic mean of precision and recall.
func (c Counts) F1() float64 { return share(2*c.Correct, c.Predicted+c.Gold) }

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Calibration compares stated probabilities with how often they came true, in
// ten bins of equal width.
type Calibration struct {
	gap [10]float64 // in each bin, the number right less the sum of p
	n   int
}

// Add records a prediction made with probability p.
func (c *Calibration) Add(p float64, right bool) {
	bin := min(int(p*float64(len(c.gap))), len(c.gap)-1)
	c.gap[bin] -= p
	if right {
		c.gap[bin]++
	}
	c.n++
}

// Expected is the expected calibration error: the mean over predictions of
// the distance between their bin's accuracy and its mean probability.
func (c *Calibration) Expected() float64 {
	var sum float64
	for _, gap := range c.gap {
		sum += math.Abs(gap)
	}
	return sum / float64(max(c.n, 1))
}

// Z is the normal quantile of a 95% interval.
const Z = 1.959963984540054

// Wilson is the 95% score interval of the share that hits are of n independent trials.
func Wilson(hits, n int) (low, high float64) {
	return WilsonShare(float64(hits)/float64(n), float64(n))
}

// WilsonShare is Wilson for an effective number of trials, which need not be whole.
func WilsonShare(share, trials float64) (low, high float64) {
	const z = Z
	k := share * trials
	high = (k + z*z/2 + z*math.Sqrt(k*(trials-k)/trials+z*z/4)) / (trials + z*z)
	// The bounds are the roots of a quadratic, and this form of the lower is exact at 0.
	return k * k / (trials * (trials + z*z) * high), min(high, 1)
}
