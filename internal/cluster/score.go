package cluster

import (
	"math"
	"slices"
)

// Graded is a clustering in which an item may be in several clusters, or in none: each
// item's weight in each cluster. All rows are as long. The scores are those of Jurgens
// and Klapaftis (2013) as their scorer computes them, with an item's largest weight scaled to 1.
type Graded [][]float64

func (g Graded) scaled() Graded {
	scaled := make(Graded, len(g))
	for i, row := range g {
		scaled[i] = make([]float64, len(row))
		for c, weight := range row {
			if weight > 0 {
				scaled[i][c] = weight / slices.Max(row)
			}
		}
	}
	return scaled
}

// agreement is how alike two items' weights are in the clusters that they share.
func agreement(a, b []float64) (sum float64) {
	for c := range a {
		if a[c] > 0 && b[c] > 0 {
			sum += 1 - math.Abs(a[c]-b[c])
		}
	}
	return sum
}

// FuzzyBCubed compares pairs of items. Precision is how far those that found puts together are
// together in gold, and recall the reverse. The official scorer prints each under the other's name.
func FuzzyBCubed(gold, found Graded) (precision, recall float64) {
	gold, found = gold.scaled(), found.scaled()
	return pairsKept(found, gold), pairsKept(gold, found)
}

func pairsKept(in, by Graded) (mean float64) {
	for i := range in {
		sum, pairs := 0.0, 0.0
		for j := range in {
			if together := agreement(in[i], in[j]); i != j && together > 0 {
				sum, pairs = sum+min(together, agreement(by[i], by[j]))/together, pairs+1
			}
		}
		mean += sum / max(pairs, 1) / float64(len(in))
	}
	return mean
}

// FuzzyNMI is the mutual information of two clusterings over the larger of their entropies.
// Two that tell nothing, such as one cluster each, score 0.
func FuzzyNMI(gold, found Graded) float64 {
	a, b := gold.scaled().columns(), found.scaled().columns()
	entropyA, explainedA := explained(a, b)
	entropyB, explainedB := explained(b, a)
	if max(entropyA, entropyB) == 0 {
		return 0
	}
	return (explainedA + explainedB) / 2 / max(entropyA, entropyB)
}

// columns gives each cluster's weight for each item.
func (g Graded) columns() (columns [][]float64) {
	for _, row := range g {
		if columns == nil {
			columns = make([][]float64, len(row))
		}
		for c, weight := range row {
			columns[c] = append(columns[c], weight)
		}
	}
	return columns
}

// explained sums the entropies of clusters, and what the best of the others tells of each.
func explained(clusters, others [][]float64) (entropy, told float64) {
	for _, x := range clusters {
		own, best := jointEntropy(x, x), 0.0
		for _, y := range others {
			if !opposed(x, y) {
				best = max(best, own+jointEntropy(y, y)-jointEntropy(x, y))
			}
		}
		entropy, told = entropy+own, told+best
	}
	return entropy, told
}

// jointEntropy sorts weights into ten bins, the first of which is [0, 0.1].
func jointEntropy(x, y []float64) (entropy float64) {
	const bins = 10
	bin := func(weight float64) (b int) {
		for weight > float64(b+1)/bins {
			b++
		}
		return b
	}
	var counts [bins * bins]int
	for i := range x {
		counts[bin(x[i])*bins+bin(y[i])]++
	}
	for _, n := range counts {
		entropy += information(n, len(x))
	}
	return entropy
}

// opposed reports whether one cluster is nearer to the other's complement, which would tell as much of it.
func opposed(x, y []float64) bool {
	counts := map[[2]bool]int{}
	for i := range x {
		counts[[2]bool{x[i] > 0, y[i] > 0}]++
	}
	h := func(inX, inY bool) float64 { return information(counts[[2]bool{inX, inY}], len(x)) }
	return h(true, true)+h(false, false) < h(true, false)+h(false, true)
}

func information(n, of int) float64 {
	if n == 0 {
		return 0
	}
	p := float64(n) / float64(of)
	return -p * math.Log(p)
}
