package lm

import (
	"math"
	"reflect"
	"testing"
)

// distanceFromExact is the total variation between the samples of "___ b ___ ___" and its 27 fillings' true shares.
func distanceFromExact(t *testing.T, g Gibbs) (distance float64) {
	const n = 20000
	counts := map[[3]int32]float64{}
	err := g.Run(t.Context(), ring(), ParseTemplate("___ b ___ ___"), n, func(d Draw) {
		if d.Sample {
			counts[[3]int32(d.IDs)]++
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	exact, total, inside := map[[3]int32]float64{}, 0.0, 0.0
	for i := range int32(27) {
		ids := [3]int32{i/9 + 1, i/3%3 + 1, i%3 + 1}
		exact[ids] = math.Pow(pairs([]int32{ids[0], 2, ids[1], ids[2]}), 1/g.Temperature)
		total += exact[ids]
	}
	for ids, weight := range exact {
		distance, inside = distance+math.Abs(weight/total-counts[ids]/n)/2, inside+counts[ids]
	}
	if inside != n {
		t.Fatalf("%v of %d samples are free of special tokens", inside, n)
	}
	return distance
}

// Chance alone leaves 20,000 independent samples at about 0.01.
func TestGibbsReachesTheExactDistribution(t *testing.T) {
	for _, g := range []Gibbs{
		{Chains: 20000, BurnIn: 10, Thin: 1, Temperature: 1, Seed: 1},
		{Chains: 7, BurnIn: 10, Thin: 4, Temperature: 1, Seed: 2},
		{Chains: 100, BurnIn: 10, Thin: 3, Temperature: 2, Seed: 3},
	} {
		if d := distanceFromExact(t, g); d > 0.02 {
			t.Errorf("%+v is off by %.3f", g, d)
		}
	}
	for _, g := range []Gibbs{
		{Chains: 20000, Thin: 1, Temperature: 1, Seed: 1},
		{Chains: 100, BurnIn: 10, Thin: 1, Temperature: 1, TopK: 2, Seed: 1},
	} {
		if d := distanceFromExact(t, g); d < 0.05 {
			t.Errorf("%+v should miss the distribution, but is off by only %.3f", g, d)
		}
	}
}

func TestAChainDependsOnTheSeedAlone(t *testing.T) {
	first := func(chains int, seed uint64) (draws []Draw) {
		g := Gibbs{Chains: chains, BurnIn: 20, Thin: 1, Temperature: 1, Seed: seed}
		if err := g.Run(t.Context(), ring(), ParseTemplate("___ b ___ ___"), chains, func(d Draw) {
			if d.Chain == 1 {
				draws = append(draws, d)
			}
		}); err != nil {
			t.Fatal(err)
		}
		return draws
	}
	if one := first(1, 5); len(one) != 21 || !reflect.DeepEqual(one, first(9, 5)) || reflect.DeepEqual(one, first(1, 6)) {
		t.Errorf("got %v", one)
	}
}
