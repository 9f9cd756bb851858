package prevalence

import (
	"gonum.org/v1/gonum/stat/distuv"

	"yuyi/internal/metric"
)

// documents is how a sample's uses fall into documents.
type documents struct {
	of    []int     // for each use, numbered from 0
	sizes []float64 // in uses
	// effective is Kish's number of equal documents that would tell as much.
	effective float64
}

func documentsOf(uses []Use) (d documents) {
	numbers := map[int]int{}
	for _, u := range uses {
		number, seen := numbers[u.Doc]
		if !seen {
			number, numbers[u.Doc], d.sizes = len(d.sizes), len(d.sizes), append(d.sizes, 0)
		}
		d.of = append(d.of, number)
		d.sizes[number]++
	}
	squares := 0.0
	for _, size := range d.sizes {
		squares += size * size
	}
	d.effective = float64(len(uses)*len(uses)) / squares
	return d
}

// excess is what drawing whole documents adds to an estimate's variance, given
// each use's influence on it. It is the limit of resampling documents, with
// Bell and McCaffrey's correction for large ones.
func (d documents) excess(influence []float64) (variance float64) {
	if len(d.sizes) < 2 {
		return 0
	}
	sums, n := make([]float64, len(d.sizes)), float64(len(influence))
	for i, u := range influence {
		sums[d.of[i]] += u
		variance -= u * u / (1 - 1/n)
	}
	for doc, sum := range sums {
		variance += sum * sum / (1 - d.sizes[doc]/n)
	}
	return variance
}

// A sample with few documents, or few that have a sense, cannot show how much
// it keeps to documents. So the correlation within documents is drawn towards
// that of the word's other senses, and theirs towards a usual one.
const (
	usualCorrelation = 0.2
	usualWeight      = 0.5
	wordWeight       = 1
)

// noises gives each sense's variance between samples of documents, over
// share(1-share): one over the effective number of uses.
func (d documents) noises(senses []estimate) []float64 {
	n, noises := float64(len(d.of)), make([]float64, len(senses))
	// With a correlation of 1, each document counts as one use.
	worst := 1/d.effective - 1/n
	correlation := func(excess, spread, towards, weight float64) float64 {
		own := min(max(excess/max(worst*spread, 1e-12), 0), 1)
		known := (d.effective - 1) * spread
		return max(own, (known*own+weight*towards)/(known+weight))
	}
	excess, spread := 0.0, 0.0
	for _, e := range senses {
		excess, spread = excess+e.excess, spread+e.spread()
	}
	ofWord := correlation(excess, spread, usualCorrelation, usualWeight)
	// Korn and Graubard's allowance for a variance that rests on few documents.
	doubt := distuv.StudentsT{Sigma: 1, Nu: max(d.effective-1, 0.5)}.Quantile(0.975) / metric.Z
	for s, e := range senses {
		noises[s] = min((1/n+worst*correlation(e.excess, e.spread(), ofWord, wordWeight))*doubt*doubt, 1/d.effective)
	}
	return noises
}
