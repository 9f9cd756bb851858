package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSieveKeepsWithinItsBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, byDistance := rapid.IntRange(1, 70).Draw(t, "width"), rapid.Bool().Draw(t, "distance")
		random, scale := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), math.Pow(10, rapid.Float64Range(-25, 12).Draw(t, "scale"))
		shift, outlier := rapid.SampledFrom([]float64{0, 1000}).Draw(t, "shift"), rapid.SampledFrom([]float32{1, 300}).Draw(t, "outlier")
		draw := func(n int) [][]float32 {
			vectors := make([][]float32, n)
			for i := range vectors {
				for range width {
					vectors[i] = append(vectors[i], float32(scale*(shift+random.NormFloat64())))
				}
				vectors[i][0] *= outlier
			}
			return vectors
		}
		rows, vectors, pairs := draw(rapid.IntRange(0, 20).Draw(t, "rows")), draw(rapid.IntRange(1, 300).Draw(t, "vectors")), 0
		sieve := NewSieve(len(vectors), width, func(i int) []float32 { return vectors[i] }, byDistance)
		for i, e := range sieve.Sift(&Sifting{}, len(rows), func(i int) []float32 { return rows[i] }, nil) {
			for j, value := range e.Values {
				v := vectors[e.First+j]
				want := Dots(rows[i], &Four{v, v, v, v})[0]
				if pairs++; byDistance {
					want = -Distances(rows[i], &Four{v, v, v, v})[0] / 2
				}
				if !(math.Abs(float64(value+e.Offset-want)) <= float64(e.Error)) {
					t.Fatalf("got %v ± %v, want %v", value+e.Offset, e.Error, want)
				}
			}
		}
		if pairs != len(rows)*len(vectors) {
			t.Fatalf("%d pairs were estimated", pairs)
		}
	})
}

func TestEstimatesAreScannedAsByPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := Estimates{First: 256, Values: rapid.SliceOfN(rapid.Float32Range(-1, 1), 1, 70).Draw(t, "values")}
		if e.Highest() != slices.Max(e.Values) {
			t.Fatalf("the highest is not %v", e.Highest())
		}
		threshold := rapid.SampledFrom(e.Values).Draw(t, "threshold")
		e.Values[rapid.IntRange(0, len(e.Values)-1).Draw(t, "no number")] = float32(math.NaN())
		var want []int
		for i, x := range e.Values {
			if !(x < threshold) {
				want = append(want, 256+i)
			}
		}
		if got := slices.Collect(e.Reaching(threshold)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
