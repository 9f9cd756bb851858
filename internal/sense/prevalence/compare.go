package prevalence

import (
	"cmp"
	"math"
	"slices"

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
	// V is Cramér's, from 0 to 1, with the groups weighing the same. Beyond is V
	// less what chance alone would give.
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
	rest, kinds := make([]Share, len(groups)), 0
	var effect, chance float64
	add := func(shares []Share) (Test, float64) {
		t, pooled, trend := homogeneity(shares)
		if t.DF > 0 {
			e, b := spread(shares)
			c.Chi2, kinds, effect, chance = c.Chi2+(1-pooled)*t.Chi2, kinds+1, effect+e, chance+b
		}
		return t, trend
	}
	for k := range groups[0] {
		shares := make([]Share, len(groups))
		var own Contrast
		for g := range groups {
			if shares[g] = groups[g][k]; shares[g].Value < shares[own.Least].Value {
				own.Least = g
			} else if shares[g].Value > shares[own.Most].Value {
				own.Most = g
			}
		}
		own.H = 2 * (math.Asin(math.Sqrt(shares[own.Most].Value)) - math.Asin(math.Sqrt(shares[own.Least].Value)))
		if own.Test, own.Trend = add(shares); own.DF == 0 {
			for g, s := range shares {
				rest[g].Value, rest[g].Noise = rest[g].Value+s.Value, max(rest[g].Noise, s.Noise)
			}
		}
		c.Senses = append(c.Senses, own)
	}
	add(rest)
	if c.DF = max(kinds-1, 0) * (len(groups) - 1); c.DF == 0 {
		c.Chi2, effect, chance, kinds = 0, 0, 0, 0
		for k := range groups[0] { // the groups may differ all the same
			shares := make([]Share, len(groups))
			for g := range groups {
				shares[g] = groups[g][k]
			}
			e, b := spread(shares)
			if effect, chance = effect+e, chance+b; e > 0 {
				kinds++
			}
		}
	}
	scale := float64(max(min(kinds, len(groups))-1, 1))
	c.V, c.Beyond = math.Sqrt(min(effect/scale, 1)), math.Sqrt(min(max(effect-chance, 0)/scale, 1))
	return c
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
		t.Chi2 += math.Pow(s.Value-pooled, 2) / s.Noise / variance
		trend, ranks = trend+(float64(g)-rank)*(s.Value-pooled)/s.Noise, ranks+math.Pow(float64(g)-rank, 2)/s.Noise
	}
	t.DF = len(shares) - 1
	return t, pooled, trend / math.Sqrt(variance*ranks)
}

// spread is a sense's part of φ² between equal groups, and the part that chance is expected to give.
func spread(shares []Share) (effect, chance float64) {
	n, mean := float64(len(shares)), 0.0
	for _, s := range shares {
		mean += s.Value / n
	}
	if mean == 0 {
		return 0, 0
	}
	for _, s := range shares {
		effect, chance = effect+math.Pow(s.Value-mean, 2)/mean/n, chance+(1-mean)*s.Noise*(1-1/n)/n
	}
	return effect, chance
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
