package prevalence

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Test is a χ² test. With no degrees of freedom, nothing could be tested.
type Test struct {
	Chi2 float64
	DF   int
}

// P is the chance of so large a statistic if the groups do not differ.
func (t Test) P() float64 {
	if t.DF == 0 {
		return 1
	}
	return mathext.GammaIncRegComp(float64(t.DF)/2, t.Chi2/2)
}

// Comparison says how groups differ in their shares.
type Comparison struct {
	Test
	// V is Cramér's, from 0 to 1. Beyond is V less what chance alone would give.
	V, Beyond float64
	Senses    []Contrast
}

// Contrast compares the groups in one sense.
type Contrast struct {
	Test
	Least, Most int     // the groups with the lowest and the highest share
	H           float64 // Cohen's, between those two
	// Trend is Cochran and Armitage's z over the groups' ranks: above 0 for a rise.
	Trend float64
}

// leastExpected is the effective count, in a group of usual size, under which χ² misleads.
const leastExpected = 2

// Compare tests two or more groups with each share's effective size in place of
// its count, as Rao and Scott do. So it allows for documents, for sampling and
// for the audit. Senses that are too rare to test count as one.
func Compare(groups [][]Share) (c Comparison) {
	rest, kinds := make([]Share, len(groups)), make([][]Share, len(groups))
	tested := 0
	add := func(shares []Share, t Test, pooled float64) {
		for g, s := range shares {
			kinds[g] = append(kinds[g], s)
		}
		if t.DF > 0 {
			c.Chi2, tested = c.Chi2+(1-pooled)*t.Chi2, tested+1
		}
	}
	for k := range groups[0] {
		shares := make([]Share, len(groups))
		for g := range groups {
			shares[g] = groups[g][k]
		}
		own, pooled := contrast(shares)
		if c.Senses = append(c.Senses, own); own.DF > 0 {
			add(shares, own.Test, pooled)
			continue
		}
		for g, s := range shares {
			if s.Value > 0 || rest[g].Value == 0 { // Noise is the mean over its uses
				rest[g].Noise += (s.Noise - rest[g].Noise) * cmp.Or(s.Value, 1) / cmp.Or(rest[g].Value+s.Value, 1)
				rest[g].Value += s.Value
			}
		}
	}
	t, pooled, _ := homogeneity(rest)
	add(rest, t, pooled)
	if c.DF = max(tested-1, 0) * (len(groups) - 1); c.DF == 0 {
		c.Chi2, kinds = 0, groups
	}
	c.V, c.Beyond = cramer(kinds)
	return c
}

func contrast(shares []Share) (c Contrast, pooled float64) {
	for g, s := range shares {
		if s.Value < shares[c.Least].Value {
			c.Least = g
		} else if s.Value > shares[c.Most].Value {
			c.Most = g
		}
	}
	c.H = 2 * (math.Asin(math.Sqrt(shares[c.Most].Value)) - math.Asin(math.Sqrt(shares[c.Least].Value)))
	c.Test, pooled, c.Trend = homogeneity(shares)
	return c, pooled
}

// homogeneity tests one sense against all the others.
func homogeneity(shares []Share) (t Test, pooled, trend float64) {
	var size, rank float64
	for g, s := range shares {
		if s.Noise <= 0 { // it is exact, so chance has no part
			return t, 0, 0
		}
		size, pooled, rank = size+1/s.Noise, pooled+s.Value/s.Noise, rank+float64(g)/s.Noise
	}
	pooled, rank = pooled/size, rank/size
	if pooled*size < leastExpected*float64(len(shares)) || pooled > 1-1e-9 {
		return t, pooled, 0
	}
	variance, ranks := pooled*(1-pooled), 0.0
	for g, s := range shares {
		t.Chi2 += square(s.Value-pooled) / s.Noise / variance
		trend, ranks = trend+(float64(g)-rank)*(s.Value-pooled)/s.Noise, ranks+square(float64(g)-rank)/s.Noise
	}
	t.DF = len(shares) - 1
	return t, pooled, trend / math.Sqrt(variance*ranks)
}

// cramer weighs groups by their effective sizes or, if one is exact, all the same.
func cramer(groups [][]Share) (v, beyond float64) {
	weights := make([]float64, len(groups))
	for g, shares := range groups {
		for _, s := range shares {
			weights[g] += s.Value * s.Noise
		}
		weights[g] = 1 / weights[g]
	}
	if math.IsInf(floats.Sum(weights), 0) {
		weights = slices.Repeat([]float64{1}, len(groups))
	}
	floats.Scale(1/floats.Sum(weights), weights)
	var phi2, chance float64
	senses := 0
	for k := range groups[0] {
		mean := 0.0
		for g, w := range weights {
			mean += w * groups[g][k].Value
		}
		if mean == 0 {
			continue
		}
		senses++
		for g, w := range weights {
			s := groups[g][k]
			phi2, chance = phi2+w*square(s.Value-mean)/mean, chance+w*(1-w)*max(1-mean, 0)*s.Noise
		}
	}
	scale := float64(max(min(senses, len(groups))-1, 1))
	return math.Sqrt(min(phi2/scale, 1)), math.Sqrt(min(max(phi2-chance, 0)/scale, 1))
}

// FalseDiscovery gives Benjamini and Hochberg's q for each of some p.
func FalseDiscovery(p []float64) []float64 {
	order, q := make([]int, len(p)), make([]float64, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	least := 1.0
	for rank, i := range slices.Backward(order) {
		least = min(least, p[i]*float64(len(p))/float64(rank+1))
		q[i] = least
	}
	return q
}
